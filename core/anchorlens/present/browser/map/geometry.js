// Where things are. These scripts are joined into one module, in the order that __init__.py gives.
// A time runs from 0 (before) through 1 (after) to 2 (the guide). A frame is [left, bottom, right, top] on the map.

const VIEWS = ["before", "after", "guide"];
const MAX_ZOOM = 200;
const MAX_FOCUS_ZOOM = 28;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mix = (from, to, share) => from + (to - from) * share;
const mixAll = (from, to, share) => from.map((value, index) => mix(value, to[index], share));
const widthOf = (frame) => frame[2] - frame[0];
const heightOf = (frame) => frame[3] - frame[1];

/** The views on either side of a time, and how far it is between them, eased. */
function between(time) {
  const from = Math.floor(time);
  return { from, to: Math.ceil(time), share: (1 - Math.cos(Math.PI * (time - from))) / 2 };
}

/** A mark's place, or null while it is in or next to a view that lacks its word. */
function placeOfMark(mark, time) {
  const { from, to, share } = between(time);
  return mark.places[from] && mark.places[to] && mixAll(mark.places[from], mark.places[to], share);
}

function frameAround(x, y, width, height) {
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

function scaled(frame, factor) {
  const x = mix(frame[0], frame[2], 0.5);
  const y = mix(frame[1], frame[3], 0.5);
  return frameAround(x, y, widthOf(frame) * factor, heightOf(frame) * factor);
}

function boundsOf(places) {
  const xs = places.map((place) => place[0]);
  const ys = places.map((place) => place[1]);
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** The bulk of the points, and the marks even if they lie on a far island. */
function wholeFrame(bounds, marks) {
  const places = marks.flatMap((mark) => mark.places).filter(Boolean);
  return scaled(boundsOf([bounds.slice(0, 2), bounds.slice(2), ...places]), 1.06);
}

/** The marks with room for their labels, in the shape of the whole frame. */
function focusFrame(whole, marks, time) {
  const inView = (view) => {
    const places = marks.map((mark) => mark.places[view]).filter(Boolean);
    if (!places.length) return whole;
    const bounds = boundsOf(places);
    const needed = 1.5 * Math.max(widthOf(bounds) / widthOf(whole), heightOf(bounds) / heightOf(whole));
    const share = Math.max(needed, 1 / MAX_FOCUS_ZOOM);
    if (share >= 1) return whole;
    const x = mix(bounds[0], bounds[2], 0.5);
    const y = mix(bounds[1], bounds[3], 0.5);
    return frameAround(x, y, widthOf(whole) * share, heightOf(whole) * share);
  };
  const { from, to, share } = between(time);
  return mixAll(inView(from), inView(to), share);
}

/** Turns places on the map into pixels of the canvas, and back. */
class Camera {
  constructor(frame, width, height) {
    this.frame = frame;
    this.width = width;
    this.height = height;
    this.scaleX = width / widthOf(frame);
    this.scaleY = height / heightOf(frame);
  }

  toScreen(x, y) {
    return [(x - this.frame[0]) * this.scaleX, (this.frame[3] - y) * this.scaleY];
  }

  toMap(x, y) {
    return [this.frame[0] + x / this.scaleX, this.frame[3] - y / this.scaleY];
  }

  shows(x, y) {
    return x >= 0 && x <= this.width && y >= 0 && y <= this.height;
  }

  /** The frame after zooming by a factor around a pixel, and then dragging by some pixels. */
  moved(factor, x, y, dragX, dragY) {
    const [fixedX, fixedY] = this.toMap(x, y);
    const left = fixedX - (x + dragX) / this.scaleX / factor;
    const top = fixedY + (y + dragY) / this.scaleY / factor;
    return [left, top - heightOf(this.frame) / factor, left + widthOf(this.frame) / factor, top];
  }

  /** Each of the first `count` points in pixels, as x, y, x, y. A word that the guide lacks is NaN there. */
  project(places, count, time) {
    const { from, to, share } = between(time);
    const pixels = new Float32Array(2 * count);
    for (let i = 0; i < 2 * count; i += 2) {
      pixels[i] = (mix(places[from][i], places[to][i], share) - this.frame[0]) * this.scaleX;
      pixels[i + 1] = (this.frame[3] - mix(places[from][i + 1], places[to][i + 1], share)) * this.scaleY;
    }
    return pixels;
  }
}
