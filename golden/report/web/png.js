/* exported decodePng */
"use strict";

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

/**
 * Decodes the 8-bit RGB and RGBA files of a results folder. The browser's own decoder would premultiply them, and the
 * values of translucent pixels would then not be those that were compared.
 * @param {string} base64
 * @returns {Promise<ImageData>}
 */
async function decodePng(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const numbers = new DataView(bytes.buffer);
  const parts = [];
  for (let at = 8; at < bytes.length; at += 12 + numbers.getUint32(at)) {
    if (text.startsWith("IDAT", at + 4)) parts.push(bytes.subarray(at + 8, at + 8 + numbers.getUint32(at)));
  }
  const inflated = new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(inflated).arrayBuffer());

  const image = new ImageData(numbers.getUint32(16), numbers.getUint32(20));
  const channels = bytes[25] === 6 ? 4 : 3;
  const pitch = 4 * image.width;
  const out = image.data.fill(255);
  for (let y = 0, from = 0; y < image.height; y++) {
    const predict = PREDICTORS[rows[from++]];
    for (let x = 0; x < image.width; x++) {
      for (let to = y * pitch + 4 * x, end = to + channels; to < end; to++) {
        const corner = x > 0 && y > 0 ? out[to - pitch - 4] : 0;
        out[to] = (rows[from++] + predict(x > 0 ? out[to - 4] : 0, y > 0 ? out[to - pitch] : 0, corner)) & 255;
      }
    }
  }
  return image;
}
