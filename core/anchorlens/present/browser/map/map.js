// The map's state. A change shows at once, and is then sent to the page, which keeps it in the address.

const REFRAME_MILLISECONDS = 350;
const SETTLE_MILLISECONDS = 300; // after the last turn of the wheel, before the frame is sent
const MAX_LASSO_CORNERS = 24;

const pointSets = new Map(); // they outlast a visit to another page
const mounted = new WeakMap();

const asText = (numbers, digits) => numbers.map((number) => Number(number.toFixed(digits))).join(",");

function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

class WordMap {
  constructor(root) {
    this.root = root;
    this.canvas = root.querySelector("canvas");
    this.slider = root.querySelector("input");
    this.tip = root.querySelector(".al-map-tip");
    this.buttons = Object.fromEntries([...root.querySelectorAll("button")].map((button) => [button.name, button]));
    this.unanswered = null; // the changes that were sent, until the page has taken them
    this.draftFrame = null; // while the visitor is dragging or zooming
    this.sketch = null; // the lasso's corners in pixels, while it is in hand
    this.timeline = new Timeline();
    this.reframing = null;
    this.resizing = new ResizeObserver(() => this.fitStage());
    this.resizing.observe(this.canvas.parentElement);
    if (document.fonts.status !== "loaded") document.fonts.ready.then(() => this.drawSoon());
    listenToCanvas(this);
    listenToControls(this);
  }

  /** An answer that is behind the visitor's latest change does not undo it. */
  update(data, points, send) {
    if (data.answered === this.unanswered?.number) this.unanswered = null;
    if (this.scene && this.state.zoom && data.marks[0].word !== this.data.marks[0].word) this.startReframing();
    this.data = data;
    this.points = points;
    this.send = send;
    this.state = { ...data.state, ...this.unanswered?.changes };
    this.draw();
  }

  request(changes) {
    Object.assign(this.state, changes);
    const number = Math.max(Date.now(), (this.unanswered?.number ?? 0) + 1);
    this.unanswered = { number, changes: { ...this.unanswered?.changes, ...changes } };
    this.send("request", this.unanswered);
    this.drawSoon();
  }

  close() {
    this.resizing.disconnect();
    clearTimeout(this.settling);
    cancelAnimationFrame(this.nextDrawing);
  }

  choose(found) {
    if (found && found.kind !== "chosen") this.request({ word: found.word });
  }

  // Moving between the views.

  get restingTime() {
    return Math.max(VIEWS.indexOf(this.state.at), 0);
  }

  goTo(time) {
    this.timeline.jump(this.timeline.timeAt(performance.now(), this.restingTime), time);
    this.request({ at: time ? VIEWS[time] : "" });
  }

  playOrStop() {
    if (this.timeline.isPlaying) return this.goTo(Math.round(this.scene.time));
    this.timeline.play(this.scene.time);
    this.request({ at: VIEWS.at(-1) });
  }

  holdAt(time) {
    this.timeline.hold(time);
    this.drawSoon();
  }

  // Moving about in one view.

  get isZoomedIn() {
    return Boolean(this.state.zoom && !this.state.frame && !this.draftFrame);
  }

  frameAt(clock, time, whole) {
    if (this.draftFrame) return this.draftFrame;
    let frame = whole;
    if (this.state.frame) frame = this.state.frame.split(",").map(Number);
    else if (this.state.zoom) frame = focusFrame(whole, this.data.marks, time);
    if (this.reframing && clock < this.reframing.began + REFRAME_MILLISECONDS) {
      return mixAll(this.reframing.from, frame, (clock - this.reframing.began) / REFRAME_MILLISECONDS);
    }
    this.reframing = null;
    return frame;
  }

  startReframing() {
    this.reframing = { from: this.scene.camera.frame, began: performance.now() };
  }

  reframe(changes) {
    clearTimeout(this.settling);
    this.draftFrame = null;
    this.startReframing();
    this.request(changes);
  }

  /** Zoom by a factor around a pixel, by default the middle one, and drag. Zooming right out shows the whole map. */
  move(factor, dragX, dragY, pixel) {
    const { camera: drawn, whole } = this.scene;
    const camera = new Camera(this.draftFrame ?? drawn.frame, drawn.width, drawn.height);
    const zoom = widthOf(whole) / widthOf(camera.frame);
    const isWhole = factor < 1 && zoom * factor <= 1;
    const [x, y] = pixel ?? [camera.width / 2, camera.height / 2];
    this.draftFrame = isWhole ? whole : camera.moved(Math.min(factor, MAX_ZOOM / zoom), x, y, dragX, dragY);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      const frame = isWhole ? "" : asText(this.draftFrame, 4);
      this.draftFrame = null;
      this.request({ frame, zoom: "" });
    }, SETTLE_MILLISECONDS);
    this.drawSoon();
  }

  // The lasso.

  toggleLasso() {
    this.sketch = this.sketch ? null : [];
    this.drawSoon();
  }

  extendLasso(last, now) {
    if (!this.sketch.length) this.sketch.push(last);
    this.sketch.push(now);
    this.drawSoon();
  }

  finishLasso() {
    const step = Math.ceil(this.sketch.length / MAX_LASSO_CORNERS);
    const kept = this.sketch.filter((_, index) => index % step === 0);
    this.toggleLasso();
    if (kept.length >= 3) this.sendLasso(kept);
  }

  lassoView() {
    const { width, height } = this.scene.camera;
    this.sendLasso([[0, 0], [width, 0], [width, height], [0, height]]);
  }

  sendLasso(pixels) {
    const corners = pixels.flatMap((pixel) => this.scene.camera.toMap(...pixel));
    this.request({ lasso: `${VIEWS[Math.round(this.scene.time)]},${asText(corners, 3)}` });
  }

  outlineAt(time, camera) {
    if (this.sketch?.length) return this.sketch;
    const [view, ...numbers] = this.state.lasso.split(",");
    const corners = [];
    for (let i = 0; view === VIEWS[time] && i < numbers.length; i += 2) {
      corners.push(camera.toScreen(Number(numbers[i]), Number(numbers[i + 1])));
    }
    return corners;
  }

  // Pointing.

  /** The word whose label is at a pixel, or else the nearest point within reach. */
  wordAt(pixel, reach) {
    const spot = { x: pixel[0], y: pixel[1], width: 0, height: 0 };
    const label = this.labels.find((label) => label.word && overlap(label, spot, 0));
    if (label) return label;
    const { pixels, count, points, marks } = this.scene;
    let nearest = null;
    const consider = (found) => {
      if (distance(found.point, pixel) < (nearest ? distance(nearest.point, pixel) : reach)) nearest = found;
    };
    marks.forEach(consider);
    for (let row = 0; row < count; row++) {
      consider({ word: points.words[row], point: [pixels[2 * row], pixels[2 * row + 1]] });
    }
    return nearest;
  }

  showTip(found) {
    this.canvas.classList.toggle("al-pointing", Boolean(found));
    this.tip.hidden = !found || !this.scene.camera.shows(...found.point);
    if (this.tip.hidden) return;
    const count = this.points.counts[this.points.words.indexOf(found.word)];
    this.tip.textContent = count ? `${found.word} · ${count.toLocaleString("en")} in the corpus` : found.word;
    this.tip.style.left = `${found.point[0]}px`;
    this.tip.style.top = `${found.point[1]}px`;
  }

  save() {
    const link = document.createElement("a");
    link.download = `map-${VIEWS[Math.round(this.scene.time)]}.png`;
    link.href = this.canvas.toDataURL();
    link.click();
  }

  // Drawing.

  fitStage() {
    const { clientWidth, clientHeight } = this.canvas.parentElement;
    if (clientWidth !== this.scene?.camera.width || clientHeight !== this.scene?.camera.height) this.drawSoon();
  }

  drawSoon() {
    delete this.root.dataset.drawn;
    cancelAnimationFrame(this.nextDrawing);
    this.nextDrawing = requestAnimationFrame(() => this.draw());
  }

  /** `data-drawn` names the chosen word once the map is at rest. */
  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas.parentElement;
    if (!width || !height) return;
    const clock = performance.now();
    const time = this.timeline.timeAt(clock, this.restingTime);
    showControls(this, time);
    this.scene = this.sceneAt(clock, time, width, height);
    const context = blankContext(this.canvas, width, height);
    this.labels = placeLabels(context, this.scene);
    paint(context, this.scene, this.labels);
    if (this.timeline.isMoving || this.reframing) return this.drawSoon();
    listLabels(this.canvas, this.labels);
    this.root.dataset.drawn = this.data.marks[0].word;
  }

  sceneAt(clock, time, width, height) {
    const { data, points } = this;
    const whole = wholeFrame(points.bounds, data.marks);
    const camera = new Camera(this.frameAt(clock, time, whole), width, height);
    const count = Math.min(data.count, points.words.length);
    const marks = [];
    for (const mark of data.marks) {
      const place = placeOfMark(mark, time);
      if (place) marks.push({ ...mark, point: camera.toScreen(...place) });
    }
    const corner = this.buttons.closer.parentElement;
    return {
      time, whole, camera, count, marks, points,
      zoom: widthOf(whole) / widthOf(camera.frame),
      pixels: camera.project(points.places, count, time),
      colouring: data.colouring,
      lassoed: this.state.lasso ? data.lassoed : [],
      outline: this.outlineAt(time, camera),
      covered: [{ x: width, y: height, width: 2 * corner.offsetWidth + 16, height: 2 * corner.offsetHeight + 16 }],
      theme: themeOf(this.root),
    };
  }
}

export default function ({ parentElement, data, setStateValue }) {
  if (data.points) pointSets.set(data.pointsId, { ...data.points, places: data.points.places.map(unpacked) });
  const root = parentElement.querySelector(".al-map");
  if (pointSets.has(data.pointsId)) {
    if (!mounted.has(root)) mounted.set(root, new WordMap(root));
    mounted.get(root).update(data, pointSets.get(data.pointsId), setStateValue);
  } else {
    setStateValue("missing", Date.now());
  }
  return () => mounted.get(root)?.close();
}
