// Has the program write the reports that report.test.mjs opens. scripts/check-web sets FRAMEPROOF.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";

export const AWKWARD = `-<img src=x onerror="alert(1)"></script><!-- '絵' & $(false)`;
export const GREY = [100, 110, 120, 255];
export const RED = [250, 20, 30, 255];
const FAINT = [201, 77, 13, 3]; // a browser's own decoder would not give these values back

export const folder = mkdtempSync(join(tmpdir(), "frameproof-web-"));
const frameproof = (...words) => spawnSync(process.env.FRAMEPROOF, words, { cwd: folder, encoding: "utf8", env: { FRAMEPROOF_CACHE: join(folder, "cache"), ...process.env } });
const read = (name) => readFileSync(join(folder, name), "utf8");

function write(name, contents) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), contents);
}

/** Runs the program, which must end with that code. */
function expect(status, ...words) {
  const run = frameproof(...words);
  assert.equal(run.status, status, run.stderr);
  return run.stdout;
}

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
  write(name, Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]));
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
  for (const name of ["suite.json", "goldens"]) cpSync(join(folder, name), join(folder, "clean", name), { recursive: true });
  expect(1, "test", "suite.json");
  renameSync(join(folder, "frameproof-results"), join(folder, "my download"));
  frameproof("test", "suite.json", "--shard", "1/2", "--results", "first");
  expect(0, "report", "first", "-o", "part.html", "--allow-missing");
}

function writeNumberReport() {
  const shader = (value) => `float4 main(float4 p : SV_Position) : SV_Target { return float4(p.x, 0.1, all(int2(p.xy) == int2(5, 18)) ? ${value} : 2, 1); }`;
  const pass = { type: "fullscreen_pass", shader: "light.hlsl", targets: ["light"] };
  write("light.json", JSON.stringify({ version: 1, components: { light: { type: "target", format: "rgba32f" } }, scene: [pass] }));
  const cases = [
    { name: "block", input: "light.json", outputs: ["light"], size: "16x20", adapter: "warp" },
    { name: "sums", image: "sums.npy" },
    { name: "ids", image: "ids.npy" },
    { name: "z-sun", image: "sun.npy" },
    { name: "z-depth", image: "depth.npy" },
  ];
  write("numbers.json", JSON.stringify({ version: 1, goldens: "numbers", cases }));
  for (const isRight of [true, false]) {
    write("light.hlsl", shader(isRight ? "2" : "2.0000005"));
    writeNpy("sums.npy", "<u4", 3, Uint32Array.of(1, isRight ? 4 : 4e9, 9));
    writeNpy("ids.npy", "<i4", "1, 2", Int32Array.of(7, isRight ? 8 : -8));
    writeNpy("sun.npy", "<f4", "16, 16", Float32Array.from({ length: 256 }, (_, at) => (at === 0 ? (isRight ? 6e4 : 5e4) : at % 16 < 8 ? 8 : 64)));
    writeNpy("depth.npy", "<f4", "1, 2", Float32Array.of(isRight ? 0.99 : 0.9901, 0.999));
    expect(isRight ? 0 : 1, "test", "numbers.json", "--results", "floats", ...(isRight ? ["--update"] : []));
  }
  expect(0, "report", "my download", "floats", "-o", "merged.html");
}

/** What a page past its size limit says of "block": the heat map stands in for each preview. */
function writeFullPage() {
  const page = read("my download/report.html");
  write("my download/full.html", page.replace(/"element":"picture-[012]"/g, '"preview":"picture-2","size":[64,64]'));
  copyFileSync(join(folder, "my download/full.html"), join(folder, "alone/full.html"));
  write("alone/floats.html", read("floats/report.html").replace(/"element":/g, '"size":[32,32],"preview":'));
}

/** The first results as a run would leave them that had a base, retries, a known failure and tests in HLSL. */
function writeExplainedReport() {
  cpSync(join(folder, "my download"), join(folder, "explained"), { recursive: true });
  writePng("explained/images/block.ids.png", 64, (x, y) => (y < 16 ? [0, 0, 0, 255] : x < 40 ? [1, 0, 0, 255] : [44, 1, 0, 255]));
  const results = JSON.parse(read("explained/results.json"));
  const [passed, block, resized] = results.cases;
  const objects = Array.from({ length: 300 }, (_, at) => ({ node: at < 299 ? "Wheel" : AWKWARD, material: `paint ${at + 1}`, pixels: 289 }));
  Object.assign(block, { objects: objects.slice(0, 1), object_ids: objects, changed_inputs: ["blur.hlsl"] });
  block.first_difference = { pass: "blur", resource: "bloom", mip: 2, frame: 0, change: "values" };
  block.images.ids = "images/block.ids.png";
  Object.assign(resized, { status: "flaky", exit_code: 0, tries: 2 });
  const reasons = ["tests/brdf.hlsl:12: EXPECT_NEAR(a, b, 0.002)\n  a = 1\n  b = 2"];
  const tests = Array.from({ length: 3000 }, (_, at) => ({ ...passed, name: `brdf/Test${at}`, tags: [], tolerance: "", metrics: null }));
  Object.assign(tests[7], { status: "failed", exit_code: 1, reasons });
  Object.assign(tests[8], { status: "known-failure", known_failure: AWKWARD, reasons });
  const cases = [block, resized, ...tests].map((item) => ({ ...item, approvable: false }));
  write("explained/results.json", JSON.stringify({ ...results, against: "base/suite.json", cases }));
  expect(0, "report", "explained", "-o", "explained.html");
}

/** The pass is renamed, and takes all of the frame. The median of its runs is above their geometric mean. */
function writeBenchmarkReports() {
  for (const [side, pass, time] of [["before", "old", 4], ["after", AWKWARD.replaceAll('"', '""'), 6]]) {
    [0.99, 1, 1, 1].forEach((noise, run) => write(`${side}/${run}.csv`, `frame_ms,"pass_ms/${pass}"\n${`${time * noise},${time * noise}\n`.repeat(5)}`));
  }
  write("bench.json", expect(1, "bench-compare", "before", "after", "--json", "--html", "bench.html"));
  expect(0, "report", "my download", "bench.json", "-o", "joined.html");
  expect(0, "report", "bench.json", "-o", "benchmarks.html");

  for (let at = 0; at < 12; at++) {
    const context = { label: at === 3 ? AWKWARD : `commit-${at}`, date: `2026-01-${10 + at}` };
    const benchmarks = [{ name: "city/a-name-of-some-length/1920x1080", real_time: (at < 8 ? 4 : 5) + (at % 4) / 100, time_unit: "ms" }];
    write(`history/${at}.json`, JSON.stringify({ context, benchmarks }));
  }
  expect(0, "trend", "history", "--html", "trend.html");
}

/** Two squares side by side, of which the right one changes its colour. */
function writeModelReport() {
  const square = (left) => `${[[0, 0], [1, 0], [1, 2], [0, 2]].map(([x, y]) => `v ${left + x} ${y} 0\n`).join("")}f -4 -3 -2 -1\n`;
  write("pair.obj", `mtllib pair.mtl\nusemtl Oak\n${square(0)}usemtl Brick\n${square(1)}`);
  write("pair.json", JSON.stringify({ version: 1, goldens: "pair", cases: [{ input: "pair.obj", size: "64x64", orbit: "0,90", adapter: "warp" }] }));
  for (const isRight of [true, false]) {
    write("pair.mtl", `newmtl Oak\nKd 1 1 0\nnewmtl Brick\nKd ${isRight ? "1 0 0" : "0 0 1"}\n`);
    expect(isRight ? 0 : 1, "test", "pair.json", "--results", "model", ...(isRight ? ["--update"] : []));
  }
}

function writeDump() {
  const shaders = `RWStructuredBuffer<uint> sums;
    float4 ramp(float4 p : SV_Position) : SV_Target { return p.x; }
    float4 steeper(float4 p : SV_Position) : SV_Target { return 2 * p.x; }
    [numthreads(1, 1, 1)] void tally() { sums[1] = 7; }`;
  write("steps.hlsl", shaders);
  const draw = (id, entry, more) => ({ type: "fullscreen_pass", id, shader: "steps.hlsl", entry, ...more });
  const components = { light: { type: "target", format: "r32f" }, sums: { type: "buffer", bytes: 8 } };
  const tally = { type: "compute_pass", id: "tally", shader: "steps.hlsl", entry: "tally", threads: 1 };
  const scene = [draw("first", "ramp", { targets: ["light"] }), draw("second", "steeper", { targets: ["light"] }), tally, draw("show", "ramp")];
  write("steps.json", JSON.stringify({ version: 1, components, scene }));
  expect(0, "render", "steps.json", "--size", "64x64", "--warp", "--dump", "dump");
}

function writeContactSheet() {
  const corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
  write("models/chair.obj", `${corners}f 1 2 3\n`);
  write("models/lamp.obj", `mtllib gone.mtl\n${corners}f 1 2 3 4\n`);
  write("models/props/table.obj", `${corners}${"f 1 2 3\n".repeat(1200)}`);
  write("models/broken-chair.obj", "v <b>x</b> 0 0\n");
  const options = ["--size", "32x32", "--warp", "--keep-going", "--lenient", "--incremental"];
  expect(2, "render", "models", "-o", "thumbs/{name}.png", ...options);
  expect(2, "render", "models", "-o", "thumbs/{name}.png", ...options, "--sheet", "sheet.html");
}

export function writeReports() {
  mkdirSync(join(folder, "alone"));
  writePictureReport();
  writeNumberReport();
  writeFullPage();
  writeExplainedReport();
  writeBenchmarkReports();
  writeModelReport();
  writeDump();
  writeContactSheet();
  rmSync(join(folder, "suite.json")); // approval is tried in copies of "clean"
}
