// A map and a concordance that select in each other at once. The server is told afterwards.

const WIDTH = 400;
const HEIGHT = 300;
const MARGIN = 16;
const REACH = 14; // how near a click must be to a dot
const HINT = "Click a dot or a line, or draw around some dots.";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function swatch(colour) {
  const dot = element("i");
  dot.style.background = colour;
  return dot;
}

function isInside([x, y], corners) {
  let inside = false;
  corners.forEach(([x1, y1], index) => {
    const [x2, y2] = corners[(index + 1) % corners.length];
    if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
  });
  return inside;
}

class Concordance {
  constructor(root) {
    this.root = root;
    this.svg = root.querySelector("svg");
    this.dotLayer = root.querySelector(".al-dots");
    this.list = root.querySelector(".al-lines");
    this.clear = root.querySelector(".al-status button");
    this.picked = new Set();
    this.sent = null;
    this.clear.onclick = () => this.pick([]);
    this.svg.onpointerdown = event => this.startLasso(event);
    this.svg.onpointermove = event => this.extendLasso(event);
    this.svg.onpointercancel = () => this.drawLasso(null);
    this.svg.onpointerup = event => this.endLasso(event);
    this.list.onkeydown = event => this.step(event);
  }

  update(data, send) {
    this.send = send;
    const isNewSample = data.sample !== this.data?.sample;
    const content = JSON.stringify([data.sample, data.kinds, data.lines]);
    this.data = data;
    if (isNewSample) this.makeDots();
    if (content !== this.content) this.makeLines();
    this.content = content;
    this.placeDots();

    // Until the server has had the last click, its selection is an older one.
    if (isNewSample || this.sent === null || this.sent === data.answered) {
      const isOurs = this.sent !== null && !isNewSample;
      this.sent = null;
      if (!isOurs && String(data.picked) !== String(this.pickedRows())) this.onlyPicked = data.picked.length > 1;
      this.picked = new Set(data.picked);
    }
    this.showPicked();
    if (isNewSample) this.scrollTo(data.picked[0]);
  }

  pickedRows() {
    return [...this.picked].sort((a, b) => a - b);
  }

  makeDots() {
    const radius = Math.min(7, Math.max(2.5, 45 / Math.sqrt(this.data.lines.length)));
    this.dots = this.data.lines.map(() => {
      const dot = document.createElementNS(this.svg.namespaceURI, "circle");
      dot.setAttribute("r", radius);
      dot.append(document.createElementNS(this.svg.namespaceURI, "title"));
      return dot;
    });
    this.dotLayer.replaceChildren(...this.dots);
  }

  placeDots() {
    const { places, space, spaceColour } = this.data;
    this.points = places[space].map(([x, y]) => [
      MARGIN + x * (WIDTH - 2 * MARGIN),
      HEIGHT - MARGIN - y * (HEIGHT - 3 * MARGIN),
    ]);
    this.points.forEach(([x, y], row) => (this.dots[row].style.transform = `translate(${x}px, ${y}px)`));
    const badge = this.root.querySelector(".al-space");
    badge.textContent = space === "before" ? "Before" : "After";
    badge.style.background = spaceColour;
  }

  makeLines() {
    const { kinds, lines } = this.data;
    this.lines = new Map(lines.map(line => [line.row, this.makeLine(line, kinds[line.kind])]));
    this.list.replaceChildren(...this.lines.values());

    const buttons = kinds.map((kind, index) => {
      const rows = lines.filter(line => line.kind === index).map(line => line.row);
      const onclick = () => this.pick(rows, true);
      return element("button", { type: "button", onclick }, swatch(kind.colour), `${kind.name} (${kind.size})`);
    });
    this.root.querySelector(".al-legend").replaceChildren(...buttons);
  }

  makeLine({ row, parts: [left, word, right], note }, kind) {
    const dot = this.dots[row];
    dot.setAttribute("fill", kind.colour);
    dot.firstChild.textContent = `${left}[${word}]${right}\n${kind.name}`;
    const line = element(
      "div",
      { className: "al-line", role: "option", dir: "auto", title: kind.name },
      swatch(kind.colour),
      element("span", { className: "al-left" }, left),
      element("b", {}, word),
      element("span", { className: "al-right" }, right),
      element("small", { title: note }, note),
    );
    line.onclick = event => this.toggle(row, event);
    line.onpointerenter = () => dot.classList.add("al-pointed");
    line.onpointerleave = () => dot.classList.remove("al-pointed");
    return line;
  }

  showPicked() {
    const isNarrowed = Boolean(this.onlyPicked) && this.picked.size > 0;
    for (const [row, line] of this.lines) {
      const isPicked = String(this.picked.has(row));
      line.hidden = isNarrowed && !this.picked.has(row);
      line.setAttribute("aria-selected", isPicked);
      this.dots[row].setAttribute("aria-selected", isPicked);
    }
    this.dotLayer.classList.toggle("al-some", this.picked.size > 0);
    this.clear.hidden = this.picked.size === 0;
    const status = `${this.picked.size} of ${this.lines.size} selected. Shift-click adds or removes one.`;
    this.root.querySelector("[role=status]").textContent = this.picked.size ? status : HINT;
  }

  pick(rows, onlyPicked = false) {
    this.picked = new Set(rows);
    this.onlyPicked = onlyPicked;
    this.showPicked();
    if (onlyPicked) this.list.scrollTop = 0;
    this.sent = Math.random();
    this.send("request", { number: this.sent, sample: this.data.sample, rows: this.pickedRows() });
  }

  toggle(row, event) {
    const others = this.pickedRows().filter(other => other !== row);
    if (event.shiftKey || event.ctrlKey || event.metaKey) {
      this.pick(this.picked.has(row) ? others : [...others, row], this.onlyPicked);
    } else {
      this.pick(this.picked.has(row) && others.length === 0 ? [] : [row]);
    }
    this.scrollTo(row);
  }

  step(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const rows = [...this.lines.keys()];
    const row = rows[rows.findIndex(other => this.picked.has(other)) + move];
    if (row === undefined) return;
    this.pick([row]);
    this.scrollTo(row);
  }

  // Only the list scrolls, never the page.
  scrollTo(row) {
    const line = this.lines.get(row);
    if (!line || line.hidden) return;
    const top = line.offsetTop - this.list.scrollTop;
    if (top < 0 || top + line.offsetHeight > this.list.clientHeight) {
      this.list.scrollTop = line.offsetTop - (this.list.clientHeight - line.offsetHeight) / 2;
    }
  }

  placeOf(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  drawLasso(corners) {
    this.lasso = corners;
    this.root.querySelector(".al-lasso").setAttribute("points", (corners ?? []).join(" "));
  }

  startLasso(event) {
    if (event.button !== 0) return;
    this.svg.setPointerCapture(event.pointerId);
    this.drawLasso([this.placeOf(event)]);
  }

  extendLasso(event) {
    if (this.lasso) this.drawLasso([...this.lasso, this.placeOf(event)]);
  }

  endLasso(event) {
    const corners = this.lasso;
    if (!corners) return;
    this.drawLasso(null);
    const [x, y] = corners[0];
    const distanceTo = ([otherX, otherY]) => Math.hypot(otherX - x, otherY - y);
    if (corners.some(corner => distanceTo(corner) > REACH)) {
      this.pick([...this.points.keys()].filter(row => isInside(this.points[row], corners)), true);
      return;
    }
    const distances = this.points.map(distanceTo);
    const nearest = distances.indexOf(Math.min(...distances));
    if (distances[nearest] <= REACH) this.toggle(nearest, event);
    else this.pick([]);
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".al-concordance");
  root.concordance ??= new Concordance(root);
  root.concordance.update(data, setStateValue);
}
