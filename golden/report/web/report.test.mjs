// Drives a report that the program has written. scripts/check-web sets FRAMEPROOF and CHROMIUM.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";

const AWKWARD = `-<img src=x onerror="alert(1)"></script><!-- '絵' $(false)`;
const GREY = [100, 110, 120, 255];
const RED = [250, 20, 30, 255];
const FAINT = [201, 77, 13, 3]; // a browser's own decoder would not give these values back

const folder = mkdtempSync(join(tmpdir(), "frameproof-web-"));
const frameproof = (...words) => spawnSync(process.env.FRAMEPROOF, words, { cwd: folder, encoding: "utf8" });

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

function writeReport() {
  mkdirSync(join(folder, "goldens"));
  mkdirSync(join(folder, "alone"));
  for (const name of ["a-pass", "block", "resized", "unused"]) writePng(`goldens/${name}.png`, 64, () => GREY);
  writePng("grey.png", 64, () => GREY);
  writePng("small.png", 32, () => GREY);
  writePng("block.png", 64, (x, y) => (x === 31 && y === 32 ? FAINT : Math.max(Math.abs(x - 32), Math.abs(y - 32)) <= 8 ? RED : GREY));
  const cases = [
    { name: "a-pass", image: "grey.png", tags: ["quick"] },
    { name: "block", image: "block.png" },
    { name: "resized", image: "small.png" },
    { name: AWKWARD, image: "grey.png" },
  ];
  writeFileSync(join(folder, "suite.json"), JSON.stringify({ version: 1, cases }));
  assert.equal(frameproof("test", "suite.json", "--results", "my results").status, 1);
  copyFileSync(join(folder, "my results/report.html"), join(folder, "alone/report.html"));
}

let browser, page, problems;
const text = (selector) => page.locator(selector).textContent();
const shown = () => page.locator("#canvas").waitFor();
const names = () => page.locator("#cases button:visible span:first-child").allTextContents();

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The colour on the screen, a little to the side of the middle of the canvas. */
const colorBeside = (right) =>
  page.locator("#canvas").evaluate(
    (canvas, offset) => [...canvas.getContext("2d").getImageData(canvas.width / 2 + offset, canvas.height / 2 - 20, 1, 1).data],
    right,
  );

async function start() {
  writeReport();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
}

async function open() {
  page = await browser.newPage({ viewport: { width: 1280, height: 800 }, permissions: ["clipboard-read", "clipboard-write"] });
  page.setDefaultTimeout(15_000);
  problems = [];
  page.on("pageerror", (error) => problems.push(error));
  page.on("dialog", (dialog) => problems.push(dialog.message()));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "alone/report.html")).href);
  await shown();
}

function listTests() {
  it("lists failures first and opens the first", async () => {
    assert.deepEqual(await names(), ["block", "resized", AWKWARD, "a-pass"]);
    assert.equal(await text("#tally"), "2 failed, 1 missing, 1 passed");
    assert.match(await text("#reasons"), /289 pixels are wrong/);
    assert.equal(await text("#unused li"), "unused.png");
  });

  it("walks and filters by keyboard, and links to a case", async () => {
    await press("j");
    assert.match(await text("#reasons"), /the sizes differ/);
    await page.reload();
    assert.equal(await text("#name"), "resized");
    await press("/", ..."quick", "Enter", "k");
    assert.deepEqual(await names(), ["a-pass"]);
    assert.equal(await text("#name"), "a-pass");
    assert.equal(await page.locator("#viewer").isVisible(), false);
  });

  it("keeps a name as text, and copies a command that approves just that case", async () => {
    await press("j", "j");
    await shown();
    assert.equal(await text("#name"), AWKWARD);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("[data-mode=slider]").isDisabled(), true);
    await page.locator("#approve button").click();
    await page.getByText("Copied").waitFor();
    const command = await page.evaluate("navigator.clipboard.readText()");
    const run = spawnSync("bash", ["-c", `frameproof() { "$FRAMEPROOF" "$@"; }; ${command}`], { cwd: folder, encoding: "utf8" });
    assert.match(run.stdout, /^wrote goldens\/-%3Cimg[^\n]*\n$/, run.stderr);
  });

  it("says when a shard is missing", async () => {
    assert.equal(await page.locator("#incomplete").isVisible(), false);
    frameproof("test", "suite.json", "--shard", "1/2", "--results", "first");
    assert.equal(frameproof("report", "first", "-o", "part.html", "--allow-missing").status, 0);
    await page.goto(pathToFileURL(join(folder, "part.html")).href);
    assert.match(await page.getByRole("alert").textContent(), /shard 2\/2 is missing/);
  });
}

function viewerTests() {
  it("slides between golden and candidate", async () => {
    assert.deepEqual([await colorBeside(-30), await colorBeside(30)], [GREY, RED]);
    await press("]", "]");
    assert.deepEqual(await colorBeside(30), GREY);
    const box = await page.locator("#canvas").boundingBox();
    await page.mouse.move(box.x + 0.6 * box.width, box.y + 50);
    await page.mouse.down();
    await page.mouse.move(box.x + 10, box.y + 50);
    assert.deepEqual(await colorBeside(-30), RED);
  });

  it("flickers, and shows the heat map", async () => {
    await press("2");
    const seen = new Set();
    while (seen.size < 2) seen.add(String(await colorBeside(30)));
    assert.deepEqual(seen, new Set([String(GREY), String(RED)]));
    await page.getByRole("button", { name: "Heat map" }).click();
    assert.equal((await colorBeside(30))[0], 255);
    assert.ok((await colorBeside(120))[0] < 60);
  });

  it("zooms, and gives the exact values of a pixel", async () => {
    assert.match(await text("#pixel"), /^\(31, 32\).*candidate 201 77 13 3 /); // the worst
    await press("ArrowRight");
    assert.equal(await text("#pixel"), "(32, 32)   golden 100 110 120 255   candidate 250 20 30 255   change +150 -90 -90 0");
    const zoom = async () => parseInt(await text("#zoom"));
    const fitted = await zoom();
    await press("+");
    assert.equal(await zoom(), 2 * fitted);
    await press("0", "f");
    assert.ok((await zoom()) > 2 * fitted);
    await press("0");
    await page.locator("#canvas").hover({ position: { x: 8, y: 8 } });
    assert.match(await text("#pixel"), /^\(0, 0\)/);
  });
}

describe("the HTML report", { timeout: 240_000 }, () => {
  before(start);
  beforeEach(open);
  afterEach(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
  listTests();
  viewerTests();
});
