/* exported decodeFile */
"use strict";

// Readers of the files in a results folder, which frameproof has written itself and so in one form each.

/**
 * @typedef {object} Values
 * @property {number} width
 * @property {number} height
 * @property {string[]} channels
 * @property {ArrayLike<number>} data pixel after pixel
 * @property {"levels" | "floats" | "integers"} kind
 * @property {number} [opaque] the highest level
 *
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 */

/**
 * What a PNG filter adds to a byte, from the bytes to its left, above it, and above the left one.
 * @type {((left: number, above: number, corner: number) => number)[]}
 */
const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  (left, above, corner) => {
    const fromLeft = Math.abs(above - corner);
    const fromAbove = Math.abs(left - corner);
    const fromCorner = Math.abs(left + above - 2 * corner);
    if (fromLeft <= fromAbove && fromLeft <= fromCorner) return left;
    return fromAbove <= fromCorner ? above : corner;
  },
];

/** @param {Bytes[]} parts */
async function inflate(parts) {
  const stream = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Bytes} bytes @param {number} start @param {number} end */
function textOf(bytes, start, end) {
  return new TextDecoder().decode(bytes.subarray(start, end));
}

/** @param {number} code */
function fromHalf(code) {
  const [exponent, mantissa] = [(code >> 10) & 31, code & 1023];
  const special = mantissa ? NaN : Infinity;
  const magnitude = exponent === 31 ? special : (mantissa + (exponent ? 1024 : 0)) * 2 ** (Math.max(exponent, 1) - 25);
  return code >> 15 ? -magnitude : magnitude;
}

/** By NumPy's codes. @type {Record<string, (view: DataView, at: number) => number>} */
const READERS = {
  f2: (view, at) => fromHalf(view.getUint16(at, true)),
  f4: (view, at) => view.getFloat32(at, true),
  f8: (view, at) => view.getFloat64(at, true),
  u1: (view, at) => view.getUint8(at),
  u2: (view, at) => view.getUint16(at, true),
  u4: (view, at) => view.getUint32(at, true),
  u8: (view, at) => Number(view.getBigUint64(at, true)),
  i1: (view, at) => view.getInt8(at),
  i2: (view, at) => view.getInt16(at, true),
  i4: (view, at) => view.getInt32(at, true),
  i8: (view, at) => Number(view.getBigInt64(at, true)),
};

/**
 * RGB or RGBA, in 8 or 16 bits. The browser's own decoder would premultiply them, and the values of translucent pixels
 * would then not be those that were compared.
 * @param {Bytes} bytes
 * @returns {Promise<Values>}
 */
async function decodePng(bytes) {
  const view = new DataView(bytes.buffer);
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + view.getUint32(at)) {
    if (textOf(bytes, at + 4, at + 8) === "IDAT") parts.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const rows = await inflate(parts);
  const [width, height, size, stored] = [view.getUint32(16), view.getUint32(20), bytes[24] / 8, bytes[25] === 6 ? 4 : 3];
  const [step, pitch, opaque] = [size * stored, 1 + size * stored * width, 256 ** size - 1];
  const data = new (size === 1 ? Uint8Array : Uint16Array)(4 * width * height).fill(opaque);
  for (let y = 0, to = 0; y < height; y++) {
    const predict = PREDICTORS[rows[y * pitch]];
    const first = y * pitch + 1;
    for (let at = first; at < first + pitch - 1; at++) {
      const hasLeft = at - first >= step;
      rows[at] += predict(hasLeft ? rows[at - step] : 0, y ? rows[at - pitch] : 0, hasLeft && y ? rows[at - pitch - step] : 0);
    }
    for (let at = first; at < first + pitch - 1; to += 4) {
      for (let c = 0; c < stored; c++, at += size) data[to + c] = size === 1 ? rows[at] : (rows[at] << 8) | rows[at + 1];
    }
  }
  return { width, height, channels: [..."RGBA"], data, kind: "levels", opaque };
}

/** The channels, and where the blocks' offsets start. @param {Bytes} bytes */
function readExrHeader(bytes) {
  const view = new DataView(bytes.buffer);
  let at = 8;
  const text = () => textOf(bytes, at, (at = bytes.indexOf(0, at) + 1) - 1);
  const header = { width: 0, height: 0, channels: /** @type {{name: string, type: string}[]} */ ([]), end: 0 };
  for (let name = text(); name; name = text()) {
    text();
    const end = at + 4 + view.getUint32(at, true);
    at += 4;
    if (name === "dataWindow") [header.width, header.height] = [8, 12].map((offset) => view.getInt32(at + offset, true) + 1);
    for (let channel; name === "channels" && (channel = text()); at += 16) {
      header.channels.push({ name: channel, type: ["u4", "f2", "f4"][bytes[at]] });
    }
    at = end;
  }
  return { ...header, end: at };
}

/** A ZIP block holds the differences of neighbouring bytes, the even ones first. @param {Bytes} stream */
async function unzipExrBlock(stream) {
  const split = await inflate([stream]);
  const block = new Uint8Array(split.length);
  for (let start = 0, from = 0, sum = 128; start < 2; start++) {
    for (let to = start; to < block.length; to += 2) block[to] = sum = (sum + split[from++] - 128) & 255;
  }
  return block;
}

/** Scan lines, in ZIP blocks of 16. @param {Bytes} bytes @returns {Promise<Values>} */
async function decodeExr(bytes) {
  const view = new DataView(bytes.buffer);
  const { width, height, channels, end } = readExrHeader(bytes);
  /** Layer by layer, in RGBA order. @param {string} name */
  const rank = (name) => name.replace(/(^|\.)([RGBXYA])$/, (_, dot, last) => `${dot}\0${"RGBXYA".indexOf(last)}`);
  const names = channels.map(({ name }) => name).sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
  const hasIntegers = channels.some(({ type }) => type === "u4");
  const data = new (hasIntegers ? Float64Array : Float32Array)(width * height * names.length);
  const rowBytes = width * channels.reduce((sum, { type }) => sum + Number(type[1]), 0);
  for (let top = 0; top < height; top += 16) {
    const start = Number(view.getBigUint64(end + top / 2, true)) + 8;
    const rows = Math.min(16, height - top);
    const stored = bytes.slice(start, start + view.getUint32(start - 4, true));
    const block = new DataView((stored.length < rows * rowBytes ? await unzipExrBlock(stored) : stored).buffer);
    for (let y = top, at = 0; y < top + rows; y++) {
      for (const { name, type } of channels) {
        const [read, size, c] = [READERS[type], Number(type[1]), names.indexOf(name)];
        for (let x = 0; x < width; x++, at += size) data[(y * width + x) * names.length + c] = read(block, at);
      }
    }
  }
  return { width, height, channels: names, data, kind: channels.every(({ type }) => type === "u4") ? "integers" : "floats" };
}

/** Two axes, or three, or two of a structure. @param {Bytes} bytes @returns {Values} */
function decodeNpy(bytes) {
  const start = bytes.indexOf(10, 10) + 1;
  const header = textOf(bytes, 10, start).split("#")[0];
  const [height, width, depth] = (header.match(/'shape': \((.*?)\)/)?.[1].match(/\d+/g) ?? []).map(Number);
  const listed = [...header.matchAll(/'[<|]([fui]\d)'/g)].map((match) => match[1]);
  const types = depth ? Array(depth).fill(listed[0]) : listed;
  const view = new DataView(bytes.buffer);
  const data = new Float64Array(width * height * types.length);
  for (let i = 0, at = start; i < data.length; i++) {
    const type = types[i % types.length];
    data[i] = READERS[type](view, at);
    at += Number(type[1]);
  }
  const channels = types.map((_, c) => (types.length <= 4 ? "RGBA"[c] : String(c)));
  return { width, height, channels, data, kind: types.some((type) => type.startsWith("f")) ? "floats" : "integers" };
}

/** @param {Bytes} bytes a whole buffer @returns {Promise<Values>} */
async function decodeFile(bytes) {
  if (bytes[0] === 0x89) return decodePng(bytes);
  return bytes[0] === 0x93 ? decodeNpy(bytes) : decodeExr(bytes);
}
