// Which labels are drawn, and where. The chosen word and its neighbours always get one; the rest fill what is left.

const FONTS = {
  chosen: { size: 15, weight: 700 },
  neighbour: { size: 13, weight: 600 },
  region: { size: 13, weight: 700 },
  word: { size: 12, weight: 400 },
};
const LAST_ZOOM_WITH_REGIONS = 3.5;
const FIRST_ZOOM_WITH_WORDS = 1.3;
const PIXELS_A_WORD = 2200; // of the canvas, for each word that is named up close
const DIRECTIONS = 16;
const RING_STEP = 12;

const fontOf = (style, family) => `${style.weight} ${style.size}px ${family}`;

function overlap(a, b, gap) {
  return Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap && Math.abs(a.y - b.y) < (a.height + b.height) / 2 + gap;
}

/** Hands out room on the canvas. A box has its middle's x and y, a width and a height. */
class Labeller {
  constructor(context, family, camera, taken) {
    this.context = context;
    this.family = family;
    this.camera = camera;
    this.taken = [...taken];
    this.labels = [];
  }

  measured(text, style) {
    if (this.style !== style) this.context.font = fontOf(style, this.family);
    this.style = style;
    return { text, style, width: this.context.measureText(text).width + 8, height: style.size + 5 };
  }

  fits(box, gap) {
    const isInside = this.camera.shows(box.x - box.width / 2, box.y - box.height / 2)
      && this.camera.shows(box.x + box.width / 2, box.y + box.height / 2);
    return isInside && !this.taken.some((other) => overlap(box, other, gap));
  }

  add(label) {
    this.taken.push(label);
    this.labels.push(label);
  }

  /** At the nearest free spot, and by choice in the given direction. A point out of sight is named at the edge. */
  addNear(label, direction) {
    const x = clamp(label.point[0], 0, this.camera.width);
    const y = clamp(label.point[1], 0, this.camera.height);
    for (let ring = 9; ring < this.camera.width + this.camera.height; ring += RING_STEP) {
      for (let turn = 0; turn < DIRECTIONS; turn++) {
        const steps = turn % 2 ? (turn + 1) / 2 : -turn / 2;
        const angle = direction + (2 * Math.PI * steps) / DIRECTIONS;
        label.x = x + Math.cos(angle) * (ring + label.width / 2);
        label.y = y + Math.sin(angle) * (ring + label.height / 2);
        if (this.fits(label, 1)) return this.add(label);
      }
    }
  }
}

function labelMarks(labeller, marks) {
  for (const { point } of marks) labeller.taken.push({ x: point[0], y: point[1], width: 10, height: 10 });
  for (const mark of marks) {
    const isChosen = mark.kind === "chosen";
    const label = { ...mark, ...labeller.measured(mark.text, isChosen ? FONTS.chosen : FONTS.neighbour) };
    const outwards = Math.atan2(mark.point[1] - marks[0].point[1], mark.point[0] - marks[0].point[0]);
    labeller.addNear(label, isChosen ? -Math.PI / 2 : outwards);
  }
}

function labelRegions(labeller, regions) {
  for (const region of regions) {
    const [x, y] = labeller.camera.toScreen(region.x, region.y);
    const label = { ...labeller.measured(region.text, FONTS.region), kind: "region", x, y, point: [x, y] };
    if (!labeller.camera.shows(x, y)) continue;
    label.x = clamp(x, label.width / 2 + 1, labeller.camera.width - label.width / 2 - 1);
    if (labeller.fits(label, 6)) labeller.add(label);
  }
}

function labelWords(labeller, scene, limit) {
  const { points, pixels, marks } = scene;
  const marked = new Set(marks.map((mark) => mark.word));
  let named = 0;
  for (const row of points.labelOrder) {
    if (named >= limit) return;
    const point = [pixels[2 * row], pixels[2 * row + 1]];
    const word = points.words[row];
    const smallest = { x: point[0], y: point[1] - 11, width: 12, height: FONTS.word.size };
    if (marked.has(word) || !labeller.fits(smallest, 2)) continue;
    const label = { ...smallest, ...labeller.measured(word, FONTS.word), kind: "word", word, point };
    if (labeller.fits(label, 2)) {
      labeller.add(label);
      named++;
    }
  }
}

/** From afar the regions are named, and the closer one comes, the more words are. */
function placeLabels(context, scene) {
  const { camera, zoom, time } = scene;
  const labeller = new Labeller(context, scene.theme.font, camera, scene.covered);
  labelMarks(labeller, scene.marks);
  if (!Number.isInteger(time)) return labeller.labels;
  if (zoom < LAST_ZOOM_WITH_REGIONS) labelRegions(labeller, scene.points.regions[time]);
  const share = clamp((zoom - FIRST_ZOOM_WITH_WORDS) / LAST_ZOOM_WITH_REGIONS, 0, 1);
  labelWords(labeller, scene, (share * camera.width * camera.height) / PIXELS_A_WORD);
  return labeller.labels;
}
