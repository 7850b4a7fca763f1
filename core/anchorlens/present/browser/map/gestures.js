// The mouse, fingers and keys on the canvas.

const DRAG_PIXELS = 6; // a press that moves less is a click or a tap
const REACH_PIXELS = { mouse: 12, pen: 16, touch: 24 };
const KEY_PIXELS = 60;
const ZOOM_STEP = 1.7;
const KEY_MOVES = {
  ArrowLeft: [1, KEY_PIXELS, 0],
  ArrowRight: [1, -KEY_PIXELS, 0],
  ArrowUp: [1, 0, KEY_PIXELS],
  ArrowDown: [1, 0, -KEY_PIXELS],
  "+": [ZOOM_STEP, 0, 0],
  "=": [ZOOM_STEP, 0, 0],
  "-": [1 / ZOOM_STEP, 0, 0],
};

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function listenToCanvas(map) {
  const canvas = map.canvas;
  const pressed = new Map(); // where each finger, or the mouse, was last
  let isDragging = false;
  const pixelOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const wordAt = (event) => map.wordAt(pixelOf(event), REACH_PIXELS[event.pointerType] ?? REACH_PIXELS.mouse);

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !map.scene) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pixelOf(event));
    isDragging = pressed.size > 1;
    map.showTip(null);
  };

  canvas.onpointermove = (event) => {
    const now = pixelOf(event);
    const last = pressed.get(event.pointerId);
    if (!last) {
      if (map.scene) map.showTip(wordAt(event));
      return;
    }
    const isUpOrDown = Math.abs(now[1] - last[1]) > Math.abs(now[0] - last[0]);
    const isScrolling = event.pointerType === "touch" && isUpOrDown && !map.sketch;
    if (!isDragging && (isScrolling || distance(now, last) < DRAG_PIXELS)) return;
    isDragging = true;
    pressed.delete(event.pointerId);
    const [other] = pressed.values();
    pressed.set(event.pointerId, now);
    if (other) {
      const factor = Math.max(distance(now, other), 1) / Math.max(distance(last, other), 1);
      map.move(factor, (now[0] - last[0]) / 2, (now[1] - last[1]) / 2, mixAll(last, other, 0.5));
    } else if (map.sketch) {
      map.extendLasso(last, now);
    } else {
      map.move(1, now[0] - last[0], now[1] - last[1]);
    }
  };

  canvas.onpointerup = (event) => {
    const last = pressed.get(event.pointerId);
    if (!pressed.delete(event.pointerId) || pressed.size) return;
    if (isDragging && map.sketch) map.finishLasso();
    if (!isDragging && distance(pixelOf(event), last) < 2 * DRAG_PIXELS) map.choose(wordAt(event));
  };
  canvas.onpointercancel = (event) => pressed.delete(event.pointerId); // the page has begun to scroll
  canvas.onpointerleave = () => map.showTip(null);

  const keepTwoFingers = (event) => event.touches.length > 1 && event.cancelable && event.preventDefault();
  canvas.addEventListener("touchmove", keepTwoFingers, { passive: false });

  canvas.onwheel = (event) => {
    if (!map.scene || (event.deltaY > 0 && map.scene.zoom <= 1.001 && !event.ctrlKey)) return; // the page scrolls
    event.preventDefault();
    map.showTip(null);
    const speed = event.ctrlKey ? 0.01 : 0.003; // a touchpad's pinch comes as a wheel with Ctrl
    map.move(Math.exp(-clamp(event.deltaY, -120, 120) * speed), 0, 0, pixelOf(event));
  };

  canvas.onkeydown = (event) => {
    if (!map.scene || !KEY_MOVES[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    map.move(...KEY_MOVES[event.key]);
  };
}

function listenToControls(map) {
  const buttons = map.buttons;
  buttons.play.onclick = () => map.playOrStop();
  VIEWS.forEach((view, time) => (buttons[view].onclick = () => map.goTo(time)));
  map.slider.oninput = () => map.holdAt(map.slider.valueAsNumber);
  map.slider.onchange = () => map.goTo(Math.round(map.slider.valueAsNumber));
  map.slider.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    map.goTo(clamp(map.restingTime + step, 0, 2));
  };
  buttons.zoom.onclick = () => map.reframe({ zoom: map.isZoomedIn ? "" : "1", frame: "" });
  buttons.whole.onclick = () => map.reframe({ zoom: "", frame: "" });
  buttons.closer.onclick = () => map.move(ZOOM_STEP, 0, 0);
  buttons.further.onclick = () => map.move(1 / ZOOM_STEP, 0, 0);
  buttons.lasso.onclick = () => map.toggleLasso();
  buttons.list.onclick = () => map.lassoView();
  buttons.clear.onclick = () => map.request({ lasso: "" });
  buttons.save.onclick = () => map.save();
}
