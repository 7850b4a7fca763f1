// Painting a scene on the canvas.

/** The canvas gets a size in whole pixels, or its text would be blurred. */
function blankContext(canvas, width, height) {
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Those with the highest shade go on top. */
function paintPoints(context, scene, rows, opacity) {
  const { camera, pixels, points } = scene;
  const { shades, palette } = points.colourings[scene.colouring];
  const spacing = Math.sqrt((camera.width * camera.height) / scene.count) * scene.zoom;
  const radius = clamp(0.7 * Math.sqrt(spacing), 1.3, 3.5);
  context.globalAlpha = opacity;
  palette.forEach((colour, shade) => {
    context.fillStyle = colour;
    for (const row of rows) {
      if (Number(shades[row]) !== shade || !camera.shows(pixels[2 * row], pixels[2 * row + 1])) continue;
      context.beginPath();
      context.arc(pixels[2 * row], pixels[2 * row + 1], radius, 0, 2 * Math.PI);
      context.fill();
    }
  });
  context.globalAlpha = 1;
}

function paintOutline(context, corners, colour) {
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  context.closePath();
  context.strokeStyle = colour;
  context.lineWidth = 1.5;
  context.setLineDash([5, 4]);
  context.stroke();
  context.setLineDash([]);
}

function paintMark(context, label, theme) {
  context.beginPath();
  context.moveTo(...label.point);
  context.lineTo(label.x, label.y);
  context.strokeStyle = label.colour;
  context.lineWidth = 1;
  context.stroke();

  context.beginPath();
  context.arc(...label.point, label.kind === "chosen" ? 7 : 4.5, 0, 2 * Math.PI);
  context.fillStyle = label.colour;
  context.strokeStyle = theme.background;
  context.lineWidth = 1.5;
  context.fill();
  context.stroke();
}

/** A mark's name stands in a box of its colour. Other labels have a halo, to part them from the points. */
function paintLabel(context, label, theme) {
  const isChosen = label.kind === "chosen";
  context.font = fontOf(label.style, theme.font);
  if (label.colour) {
    context.beginPath();
    context.roundRect(label.x - label.width / 2, label.y - label.height / 2, label.width, label.height, 4);
    context.fillStyle = isChosen ? label.colour : theme.background;
    context.strokeStyle = label.colour;
    context.lineWidth = label.kind === "kept" ? 1 : 2;
    context.setLineDash(label.kind === "lost" ? [4, 2] : []);
    context.fill();
    context.stroke();
    context.setLineDash([]);
  } else {
    context.strokeStyle = theme.background;
    context.lineWidth = 4;
    context.strokeText(label.text, label.x, label.y);
  }
  context.fillStyle = isChosen ? "#fff" : theme.text;
  context.globalAlpha = label.colour ? 1 : 0.8;
  context.fillText(label.text, label.x, label.y);
  context.globalAlpha = 1;
}

const backdrop = { canvas: document.createElement("canvas"), key: "" };

/** The points take most of the time, so their picture is kept while only the labels change. */
function paintedBackdrop(scene) {
  const { camera, theme, lassoed, points, colouring, count, time } = scene;
  const key = JSON.stringify([points.id, colouring, count, time, camera, lassoed, theme, devicePixelRatio]);
  if (key !== backdrop.key) {
    const context = blankContext(backdrop.canvas, camera.width, camera.height);
    context.fillStyle = theme.background;
    context.fillRect(0, 0, camera.width, camera.height);
    paintPoints(context, scene, [...Array(count).keys()], lassoed.length ? 0.15 : 0.55);
    paintPoints(context, scene, lassoed, 1);
    backdrop.key = key;
  }
  return backdrop.canvas;
}

function paint(context, scene, labels) {
  const { camera, theme } = scene;
  context.drawImage(paintedBackdrop(scene), 0, 0, camera.width, camera.height);
  paintOutline(context, scene.outline, theme.text);

  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  const marks = labels.filter((label) => label.colour).reverse(); // the chosen word goes on top
  for (const label of labels.filter((label) => !label.colour)) paintLabel(context, label, theme);
  for (const label of marks) paintMark(context, label, theme);
  for (const label of marks) paintLabel(context, label, theme);
}
