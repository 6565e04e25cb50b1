/* global decodeFile, element */
/* exported Picture, PictureLoader, addressOf, valueText, findDifferences */
"use strict";

/**
 * @typedef {"golden" | "candidate" | "diff" | "ids"} PictureKind
 * @typedef {Partial<Record<PictureKind, Picture>>} Pictures
 * @typedef {[x: number, y: number, width: number, height: number]} Region
 * @typedef {{x: number, y: number}} Point
 * @typedef {{channel: string, exposure: number, black: number}} Look the channel is empty for colour; the exposure is in stops
 * @typedef {{region: Region, worst: Point, heat: number}} Difference
 *
 * @typedef {object} PictureSource
 * @property {string} file in the results folder
 * @property {string} [element] the id of the element that holds the file
 * @property {string} [preview] or that of one that holds a small copy
 * @property {[number, number]} [size]
 */

const SRGB_STEPS = 4095;
const SRGB_LEVELS = Uint8Array.from({ length: SRGB_STEPS + 1 }, (_, step) => {
  const light = step / SRGB_STEPS;
  return Math.round(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055));
});

/** The shortest text that tells a float from its neighbours. @param {number} value */
function valueText(value) {
  if (Object.is(value, -0)) return "-0";
  if (Number.isSafeInteger(value) || !Number.isFinite(value) || Math.fround(value) !== value) return String(value);
  for (let digits = 1; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
}

/** A picture to draw, and its values if they could be read. */
class Picture {
  /** @type {Values | null} */
  values = null;
  /** @type {CanvasImageSource | null} */
  image = null;
  isPreview = false;
  drawnLook = "";

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.width = width;
    this.height = height;
  }

  /** @param {Values} values */
  static of(values) {
    return Object.assign(new Picture(values.width, values.height), { values });
  }

  /** @param {number} x @param {number} y @returns {number[]} */
  at(x, y) {
    const { values } = this;
    if (!values || this.isPreview || x < 0 || y < 0 || x >= this.width || y >= this.height) return [];
    return values.channels.map((_, c) => values.data[(y * this.width + x) * values.channels.length + c]);
  }

  /** The indices of the channels that a look shows. @param {string} channel */
  shownChannels(channel) {
    const channels = this.values?.channels ?? [];
    return channels.includes(channel) ? [channels.indexOf(channel)] : [...channels.keys()].slice(0, 3);
  }

  /** The sizes of the finite values but 0, from a sample of the pixels, in rising order. @param {string} channel */
  magnitudes(channel) {
    const { data = [], channels = [] } = this.values ?? {};
    const shown = this.shownChannels(channel);
    /** @type {(stride: number) => Float64Array} */
    const sample = (stride) => {
      const found = [];
      for (let at = 0; at < data.length; at += stride * channels.length) {
        for (const c of shown) if (data[at + c] && Number.isFinite(data[at + c])) found.push(Math.abs(data[at + c]));
      }
      return Float64Array.from(found).sort();
    };
    const few = sample(data.length > 400_000 ? 61 : 1);
    return few.length > 0 ? few : sample(1);
  }

  /** NaN and infinities are magenta. In a single channel, what is negative is red. @param {Look} look */
  drawn({ channel, exposure, black }) {
    if (!this.values || this.drawnLook === `${channel} ${exposure} ${black}`) return this.image;
    const { data, width, height, channels, kind, opaque = 1 } = this.values;
    const shown = this.shownChannels(channel);
    const scale = 2 ** exposure / opaque;
    /** @type {(value: number) => number} */
    const level = kind === "floats" ? (value) => SRGB_LEVELS[Math.round(SRGB_STEPS * Math.min(value * scale, 1))] : (value) => 255 * value * scale;
    const pixels = new ImageData(width, height);
    const out = pixels.data;
    for (let at = 0, to = 0; to < out.length; at += channels.length, to += 4) {
      const first = data[at + shown[0]];
      let sum = 0;
      for (let c = 0; c < shown.length; c++) {
        sum += data[at + shown[c]];
        out[to + c] = level(Math.max(data[at + shown[c]] - black, 0));
      }
      if (!Number.isFinite(sum)) out.set([255, 0, 255], to);
      else if (shown.length === 1 && first < 0) out[to] = level(-first);
      else if (shown.length === 1) out[to + 1] = out[to + 2] = out[to];
      out[to + 3] = kind === "levels" && shown.length > 1 ? (255 * data[at + 3]) / opaque : 255;
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
    this.drawnLook = `${channel} ${exposure} ${black}`;
    return (this.image = canvas);
  }
}

/**
 * The places where a heat map shows wrong pixels, worst first. Those in neighbouring cells of a grid are one place.
 * @param {Values} heatMap
 * @returns {Difference[]}
 */
function findDifferences({ data, width, height }) {
  const side = 8;
  const across = Math.ceil(width / side) + 2; // with a margin, so that the neighbours of a cell never wrap
  /** @type {Map<number, {left: number, top: number, right: number, bottom: number, worst: Point, heat: number}>} */
  const cells = new Map();
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at += 4) {
      if (data[at] < 200) continue; // only wrong pixels are so red, and they grow lighter with the error
      const heat = data[at + 1] === 0 ? Infinity : data[at] + data[at + 1] + data[at + 2];
      const key = Math.floor(y / side) * across + Math.floor(x / side);
      const cell = cells.get(key) ?? { left: x, top: y, right: x, bottom: y, worst: { x, y }, heat };
      [cell.left, cell.right, cell.bottom] = [Math.min(cell.left, x), Math.max(cell.right, x), y];
      if (heat > cell.heat) [cell.worst, cell.heat] = [{ x, y }, heat];
      cells.set(key, cell);
    }
  }
  const places = [];
  for (const [key, place] of cells) {
    for (const open = [key]; open.length > 0; ) {
      const here = open.pop() ?? 0;
      for (const step of [-across - 1, -across, -across + 1, -1, 0, 1, across - 1, across, across + 1]) {
        const cell = cells.get(here + step);
        if (!cell) continue;
        cells.delete(here + step);
        open.push(here + step);
        [place.left, place.top] = [Math.min(place.left, cell.left), Math.min(place.top, cell.top)];
        [place.right, place.bottom] = [Math.max(place.right, cell.right), Math.max(place.bottom, cell.bottom)];
        if (cell.heat > place.heat) [place.worst, place.heat] = [cell.worst, cell.heat];
      }
    }
    /** @type {Region} */
    const region = [place.left, place.top, place.right - place.left + 1, place.bottom - place.top + 1];
    places.push({ region, worst: place.worst, heat: place.heat });
  }
  return places.sort((a, b) => Number(b.heat > a.heat) - Number(b.heat < a.heat));
}

/** From the page. @param {RunData} run @param {string} file in its folder */
function addressOf(run, file) {
  return `${run.folder}/${file}`.split("/").map(encodeURIComponent).join("/");
}

/** Gets a picture from the page itself, or else from its results folder, or else makes do with its preview. */
class PictureLoader {
  /** What the reader has opened, since a page from a disk may show files beside it but not read them. @type {File[]} */
  openedFiles = [];

  /** @param {string} id */
  async embedded(id) {
    const text = atob(element(`#${id}`, HTMLElement).textContent ?? "");
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return Picture.of(await decodeFile(bytes));
  }

  /** @param {string} file @param {RunData} run */
  async fromFolder(file, run) {
    const address = addressOf(run, file);
    const matches = this.openedFiles.filter((opened) => `/${opened.webkitRelativePath}`.endsWith(`/${file}`));
    /** @type {Blob | undefined} */
    let blob = matches.length === 1 ? matches[0] : matches.find((opened) => opened.webkitRelativePath.endsWith(`${run.folderName}/${file}`));
    if (!blob && location.protocol !== "file:") {
      const response = await fetch(address).catch(() => null);
      if (response?.ok) blob = await response.blob();
    }
    if (blob) return Picture.of(await decodeFile(new Uint8Array(await blob.arrayBuffer())));
    if (!file.endsWith(".png")) throw new Error(`${file} cannot be read from here`);
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    return Object.assign(new Picture(image.naturalWidth, image.naturalHeight), { image });
  }

  /** @param {PictureSource} source @param {RunData} run */
  async load(source, run) {
    if (source.element) return this.embedded(source.element);
    try {
      return await this.fromFolder(source.file, run);
    } catch {
      if (!source.preview || !source.size) throw new Error(`${source.file} is not beside this page`);
      const { values } = await this.embedded(source.preview);
      return Object.assign(new Picture(...source.size), { values, isPreview: true });
    }
  }
}
