// What surrounds the canvas: its buttons and key, and a list of its labels for screen readers.

function themeOf(root) {
  const style = getComputedStyle(root);
  return { text: style.color, background: style.getPropertyValue("--st-background-color"), font: style.fontFamily };
}

function showControls(map, time) {
  const { buttons, state, data } = map;
  const nearest = Math.round(time);
  map.slider.value = time;
  map.slider.ariaValueText = buttons[VIEWS[nearest]].textContent;
  VIEWS.forEach((view, index) => (buttons[view].ariaCurrent = index === nearest));
  buttons.play.textContent = map.timeline.isPlaying ? "■ Stop" : "▶ Play";
  buttons.zoom.ariaPressed = map.isZoomedIn;
  buttons.whole.hidden = !(state.zoom || state.frame || map.draftFrame);
  buttons.lasso.ariaPressed = Boolean(map.sketch);
  buttons.clear.hidden = !state.lasso;
  map.canvas.classList.toggle("al-lassoing", Boolean(map.sketch));
  showKey(map.root, map.points, map.points.colourings[data.colouring]);
}

function showKey(root, points, colouring) {
  for (const dot of root.querySelectorAll(".al-map-key i")) dot.style.background = points.colours[dot.dataset.kind];
  const scale = root.querySelector(".al-map-scale");
  scale.hidden = !colouring.title;
  const [low, bar, high] = scale.children;
  low.textContent = `${colouring.title}: ${colouring.low}`;
  bar.style.background = `linear-gradient(to right, ${colouring.palette})`;
  high.textContent = colouring.high;
}

function listLabels(canvas, labels) {
  const items = labels.map((label) => {
    const item = document.createElement("li");
    item.textContent = label.text;
    item.dataset.kind = label.kind;
    item.dataset.box = [label.x, label.y, label.width, label.height];
    item.dataset.point = label.point;
    return item;
  });
  canvas.firstElementChild.replaceChildren(...items);
}
