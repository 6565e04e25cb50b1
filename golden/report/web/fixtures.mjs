// Has the program write the reports that report.test.mjs opens. scripts/check-web sets FRAMEPROOF.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";

export const AWKWARD = `-<img src=x onerror="alert(1)"></script><!-- '絵' & $(false)`;
export const GREY = [100, 110, 120, 255];
export const RED = [250, 20, 30, 255];
const FAINT = [201, 77, 13, 3]; // a browser's own decoder would not give these values back

export const folder = mkdtempSync(join(tmpdir(), "frameproof-web-"));
const frameproof = (...words) => spawnSync(process.env.FRAMEPROOF, words, { cwd: folder, encoding: "utf8" });
const write = (name, contents) => writeFileSync(join(folder, name), contents);

function chunk(type, data) {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  let crc = ~0;
  for (const byte of framed.subarray(4, -4)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  framed.writeUInt32BE(data.length);
  framed.writeInt32BE(~crc, framed.length - 4);
  return framed;
}

function writePng(name, side, colorAt) {
  const places = [...Array(side).keys()];
  const rows = places.flatMap((y) => [0, ...places.flatMap((x) => colorAt(x, y))]);
  const chunks = [
    chunk("IHDR", Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 6, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.from(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ];
  writeFileSync(join(folder, name), Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]));
}

function writeNpy(name, type, shape, values) {
  const header = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape},), }\n`;
  write(name, Buffer.concat([Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, "latin1"), Buffer.from(values.buffer)]));
}

/** The results are then moved, as a download from CI would be. */
function writePictureReport() {
  for (const name of ["a-pass", "block", "resized", "unused"]) writePng(`goldens/${name}.png`, 64, () => GREY);
  writePng("grey.png", 64, () => GREY);
  writePng("small.png", 32, () => GREY);
  const isRed = (x, y) => Math.max(Math.abs(x - 32), Math.abs(y - 32)) <= 8 || (x === 60 && y === 2);
  writePng("block.png", 64, (x, y) => (x === 31 && y === 32 ? FAINT : isRed(x, y) ? RED : GREY));
  const cases = [
    { name: "a-pass", image: "grey.png", tags: ["quick"] },
    { name: "block", image: "block.png" },
    { name: "resized", image: "small.png" },
    { name: AWKWARD, image: "grey.png" },
  ];
  write("suite.json", JSON.stringify({ version: 1, cases }));
  assert.equal(frameproof("test", "suite.json").status, 1);
  renameSync(join(folder, "frameproof-results"), join(folder, "my download"));
  frameproof("test", "suite.json", "--shard", "1/2", "--results", "first");
  assert.equal(frameproof("report", "first", "-o", "part.html", "--allow-missing").status, 0);
}

function writeNumberReport() {
  const shader = (value) => `float4 main(float4 p : SV_Position) : SV_Target { return float4(p.x, 0.1, all(int2(p.xy) == int2(5, 18)) ? ${value} : 2, 1); }`;
  const pass = { type: "fullscreen_pass", shader: "light.hlsl", targets: ["light"] };
  write("light.json", JSON.stringify({ version: 1, components: { light: { type: "target", format: "rgba32f" } }, scene: [pass] }));
  const cases = [
    { name: "block", input: "light.json", outputs: ["light"], size: "16x20", adapter: "warp" },
    { name: "sums", image: "sums.npy" },
    { name: "ids", image: "ids.npy" },
  ];
  write("numbers.json", JSON.stringify({ version: 1, goldens: "numbers", cases }));
  for (const isRight of [true, false]) {
    write("light.hlsl", shader(isRight ? "2" : "2.0000005"));
    writeNpy("sums.npy", "<u4", 3, Uint32Array.of(1, isRight ? 4 : 4e9, 9));
    writeNpy("ids.npy", "<i4", "1, 2", Int32Array.of(7, isRight ? 8 : -8));
    assert.equal(frameproof("test", "numbers.json", "--results", "floats", ...(isRight ? ["--update"] : [])).status, isRight ? 0 : 1);
  }
  assert.equal(frameproof("report", "my download", "floats", "-o", "merged.html").status, 0);
}

/** What a page past its size limit says of "block": the heat map stands in for each preview. */
function writeFullPage() {
  const page = readFileSync(join(folder, "my download/report.html"), "utf8");
  write("my download/full.html", page.replace(/"element":"picture-[012]"/g, '"preview":"picture-2","size":[64,64]'));
  copyFileSync(join(folder, "my download/full.html"), join(folder, "alone/full.html"));
}

export function writeReports() {
  for (const name of ["goldens", "alone"]) mkdirSync(join(folder, name));
  writePictureReport();
  writeNumberReport();
  writeFullPage();
}
