// Finds the font, size and weight of a line in a picture, by drawing its words and laying them over its ink.

/**
 * @typedef {{family: string, weight: number, italic: boolean, own: boolean}} Face `own`: the project has it.
 *
 * @typedef {object} Line
 * @property {string} text
 * @property {number} width
 * @property {number} height
 * @property {string} coverage A byte for each pixel, as base64.
 * @property {number[]} box Left, top, right and bottom of its ink.
 * @property {boolean} light Whether it is lighter than its ground. A browser draws such text thinner.
 */

const GENERIC = ["sans-serif", "serif", "monospace", "system-ui"];
const WEIGHTS = [100, 200, 300, 400, 500, 600, 700, 800, 900];
/** Pixels. A browser rounds the bounds of small text, so they are measured at this size. */
const LARGE = 200;
/** Pixels that a stretch of a line may lie to either side, as rasterisers round and kern differently. */
const DRIFT = 2;
/** What a fit loses for each em of letter spacing that it needs: most text has none. */
const SPACING_COST = 1.5;
/** The cap on that loss, as text that is spaced out on purpose may be spaced by any amount. */
const MAX_SPACING_COST = 0.1;
/** What a fit loses if its strokes are e times as thick as the ink's. */
const THICKNESS_COST = 0.5;
/** In a longer line, a missed space changes too little to matter. */
const FEW_LETTERS = 20;
/** The correlation that an added space must gain. */
const SPACE_GAIN = 0.02;
/** A line that fits less well even with a space has misread letters. */
const GOOD_FIT = 0.9;
const USUAL_WEIGHTS = [400, 700];
/** What a fit loses in another weight, and twice in italics, so that a near tie goes to the usual one. */
const RARITY_COST = 0.025;
const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })
);

/** Loads the project's fonts, and lists their faces and the system's. @param {string} css @param {string} letters @returns {Promise<Face[]>} */
export async function install(css, letters) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
  const own = [...document.fonts].flatMap(({ family, weight, style }) => {
    const [low, high = low] = weight.replace("normal", "400").replace("bold", "700").split(" ").map(Number);
    const face = { family: family.replace(/^"|"$/g, ""), italic: style !== "normal", own: true };
    return WEIGHTS.filter((step) => low <= step && step <= high).map((step) => ({ ...face, weight: step }));
  });
  const unique = [...new Map(own.map((face) => [fontOf(face, 16), face])).values()];
  const loads = await Promise.allSettled(unique.map((face) => document.fonts.load(fontOf(face, 16), letters)));
  const system = GENERIC.flatMap((family) =>
    [400, 700].flatMap((weight) => [false, true].map((italic) => ({ family, weight, italic, own: false }))),
  );
  return [...unique.filter((_, n) => loads[n].status === "fulfilled" && loads[n].value.length), ...system];
}

/** @param {Face} face @param {number} size */
const fontOf = ({ family, weight, italic, own }, size) =>
  `${italic ? "italic " : ""}${weight} ${size}px ${own ? JSON.stringify(family) : family}`;

/** @param {Face} face @param {number} size @param {CanvasTextRendering} textRendering */
function dip(face, size, spacing = 0, textRendering = "geometricPrecision") {
  Object.assign(pen, { font: fontOf(face, size), letterSpacing: `${spacing}px`, textRendering, fontKerning: "normal" });
}

/** A text's metrics in ems. @param {string} text @param {Face} face */
function measure(text, face) {
  dip(face, LARGE);
  const metrics = pen.measureText(text);
  return {
    bearing: -metrics.actualBoundingBoxLeft / LARGE,
    width: (metrics.actualBoundingBoxLeft + metrics.actualBoundingBoxRight) / LARGE,
    rise: metrics.actualBoundingBoxAscent / LARGE,
    height: (metrics.actualBoundingBoxAscent + metrics.actualBoundingBoxDescent) / LARGE,
    advance: metrics.width / LARGE,
    ascent: metrics.fontBoundingBoxAscent / LARGE,
    descent: metrics.fontBoundingBoxDescent / LARGE,
  };
}

/** @param {Line} line */
const inkOf = ({ coverage }) => Float32Array.from(atob(coverage), (byte) => byte.charCodeAt(0) / 255);

/** Draws the line, and returns its coverage. @param {Line} line @param {number} x @param {number} baseline */
function draw({ text, width, height, light }, x, baseline) {
  pen.clearRect(0, 0, width, height);
  pen.fillStyle = light ? "#fff" : "#000";
  pen.fillText(text, x, baseline);
  const { data } = pen.getImageData(0, 0, width, height);
  const coverage = new Float32Array(width * height);
  for (let n = 0; n < coverage.length; n++) coverage[n] = data[4 * n + 3] / 255;
  return coverage;
}

/** Softened, so that half a pixel's offset costs little. @param {Float32Array} coverage @param {number} width */
function blurred(coverage, width) {
  let from = coverage;
  for (const step of [1, width]) {
    const to = new Float32Array(from.length);
    for (let n = step; n < from.length - step; n++) to[n] = (from[n - step] + 4 * from[n] + from[n + step]) / 6;
    from = to;
  }
  return from;
}

/** Their correlation, with each stretch of the line at its best offset. @param {Float32Array} ink @param {Float32Array} drawn @param {Line} line */
function likeness(ink, drawn, { width, height }) {
  let [shared, inkEnergy, drawnEnergy] = [0, 0, 0];
  for (let start = 0; start < width; start += 2 * height) {
    const end = Math.min(start + 2 * height, width);
    let best = 0;
    for (let shift = -DRIFT; shift <= DRIFT; shift++) {
      let sum = 0;
      for (let row = width; row < ink.length - width; row += width)
        for (let n = row + start; n < row + end; n++) sum += ink[n] * drawn[n + shift];
      best = Math.max(best, sum);
    }
    shared += best;
  }
  for (let n = 0; n < ink.length; n++) {
    inkEnergy += ink[n] ** 2;
    drawnEnergy += drawn[n] ** 2;
  }
  return shared / Math.sqrt(inkEnergy * drawnEnergy) || 0;
}

/** The coverage at the heart of the strokes, and the sum of all. @param {Float32Array} coverage */
function strokesOf(coverage) {
  const inked = coverage.filter((share) => share > 0.2).sort();
  return { peak: inked[Math.floor(inked.length * 0.9)] ?? 1, mass: inked.reduce((sum, share) => sum + share, 0) };
}

/** Sets a line in one face, at the sizes that its ink's height and width suggest. @param {Line} line @param {Face} face @param {{soft: Float32Array, peak: number, mass: number}} ink @param {boolean} thorough */
function fit(line, face, ink, thorough) {
  const [left, top, right, bottom] = line.box;
  const em = measure(line.text, face);
  const [byHeight, byWidth] = [(bottom - top) / em.height, (right - left) / em.width];
  const joints = Math.max([...line.text].length - 1, 1);
  const isNear = Math.abs(byWidth - byHeight) < 1 + byHeight / 10;
  const steps = (thorough ? [-1, 0, 1] : [0]).map((step) => byHeight + step);
  const sizes = new Set([...steps, ...(isNear ? [byWidth] : [])].map(Math.round).filter((size) => size > 0));
  const fits = [...sizes].filter(Number.isFinite).flatMap((size) => {
    const stretch = (right - left - em.width * size) / joints;
    dip(face, size, 0, "auto");
    const hinted = stretch - (pen.measureText(line.text).width - em.advance * size) / joints;
    const middle = (top + bottom) / 2 + (em.rise - em.height / 2) * size;
    const x = left - em.bearing * size;
    const baselines = thorough ? [Math.floor(middle), Math.floor(middle) + 1] : [Math.round(middle)];
    // A design tool places letters to a fraction of a pixel. A browser may round each one's width.
    const ways = (thorough ? [false, true] : [false]).flatMap((isHinted) =>
      baselines.map((baseline) => ({ isHinted, baseline })),
    );
    return ways.map(({ isHinted, baseline }) => {
      const spacing = isHinted ? hinted : stretch;
      dip(face, size, spacing, isHinted ? "auto" : "geometricPrecision");
      const drawn = draw(line, x, baseline);
      const { peak, mass } = strokesOf(drawn);
      const like = likeness(ink.soft, blurred(drawn, line.width), line);
      const thickness = Math.abs(Math.log(ink.mass / ink.peak / (mass / peak || 1)));
      const rarity = Number(!USUAL_WEIGHTS.includes(face.weight)) + 2 * Number(face.italic);
      const shape = like - THICKNESS_COST * thickness - RARITY_COST * rarity;
      const score = like - Math.min((SPACING_COST * Math.abs(spacing)) / size, MAX_SPACING_COST);
      const advance = em.advance * size + stretch * joints;
      return { score, shape, like, size, spacing, stretch, x, baseline, advance, peak, em };
    });
  });
  // Needing letter spacing counts against a size, but must not favour a weight, as a bolder face is also wider.
  const [best] = fits.sort((a, b) => b.score - a.score);
  return best && { ...best, shape: Math.max(...fits.map(({ shape }) => shape)) };
}

/** @param {Line} line */
function prepare(line) {
  if (pen.canvas.width < line.width) pen.canvas.width = line.width;
  if (pen.canvas.height < line.height) pen.canvas.height = line.height;
  const coverage = inkOf(line);
  return { soft: blurred(coverage, line.width), ...strokesOf(coverage) };
}

/** How well each face suits each line, as JSON. @param {string} json Lines. @param {Face[]} faces */
export function rank(json, faces) {
  const scores = /** @type {Line[]} */ (JSON.parse(json)).map((line) => {
    const ink = prepare(line);
    return faces.map((face) => fit(line, face, ink, false)?.shape ?? -1);
  });
  return JSON.stringify(scores);
}

/** Where each word starts and ends, and the sum of its coverage. @param {Line} line @param {Face} face @param {ReturnType<typeof fit>} found */
function wordsOf(line, face, { size, stretch, x, baseline }) {
  dip(face, size, stretch);
  const drawn = draw(line, x, baseline);
  return [...line.text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const [start, end] = [index, index + word.length].map((length) =>
      Math.round(x + pen.measureText(line.text.slice(0, length)).width),
    );
    const { peak, mass } = strokesOf(drawn.filter((_, n) => start - 1 <= n % line.width && n % line.width <= end));
    return { text: word, start: Math.max(start - 1, 0), end: end + 1, peak, mass };
  });
}

/** Its text, with the space that the recogniser missed if one makes it fit clearly better. @param {Line} line @param {Face} face @param {ReturnType<typeof prepare>} ink @param {ReturnType<typeof fit>} found */
function respaced(line, face, ink, found) {
  const letters = [...line.text];
  if (letters.length > FEW_LETTERS || found.like > 1 - SPACE_GAIN) return line.text;
  const tried = letters.slice(1).map((_, n) => {
    const text = letters.toSpliced(n + 1, 0, " ").join("");
    return { text, like: fit({ ...line, text }, face, ink, false)?.like ?? 0 };
  });
  const [best] = tried.sort((a, b) => b.like - a.like);
  return best?.like > Math.max(found.like + SPACE_GAIN, GOOD_FIT) ? best.text.replace(/ +/g, " ") : line.text;
}

/** The best fit of each line among its own faces, as JSON. @param {string} json Lines. @param {Face[][]} faces */
export function settle(json, faces) {
  const fits = /** @type {Line[]} */ (JSON.parse(json)).map((line, n) => {
    const ink = prepare(line);
    const tried = faces[n].map((face) => ({ face, found: fit(line, face, ink, true) })).filter(({ found }) => found);
    if (!tried.length) return null;
    const [{ face, found: first }] = tried.sort((a, b) => b.found.shape - a.found.shape);
    const text = respaced(line, face, ink, first);
    const found = text === line.text ? first : fit({ ...line, text }, face, ink, true);
    const { like, size, spacing, x, baseline, advance, em } = found;
    const words = wordsOf({ ...line, text }, face, found);
    return { text, face, like, size, spacing, x, baseline, advance, ascent: em.ascent, descent: em.descent, words };
  });
  return JSON.stringify(fits);
}
