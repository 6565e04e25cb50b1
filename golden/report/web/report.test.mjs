// Drives the reports in Chromium and Firefox. scripts/check-web sets FRAMEPROOF, CHROMIUM and FIREFOX.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { AWKWARD, GREY, RED, folder, writeReports } from "./fixtures.mjs";

const DESKTOP = { width: 1280, height: 800 };
const BROWSERS = [
  { browser: "chrome", executablePath: process.env.CHROMIUM, args: ["--no-sandbox"] },
  { browser: "firefox", executablePath: process.env.FIREFOX },
];

let page, problems;
const text = (selector) => page.$eval(selector, (found) => found.textContent);
const isShown = (selector) => page.$eval(selector, (found) => found.checkVisibility({ visibilityProperty: true }));
const box = (selector) => page.$eval(selector, (found) => found.getBoundingClientRect().toJSON());
const names = () => page.$$eval("#cases div:not([hidden]) button span:first-child", (all) => all.map((one) => one.firstChild.textContent));
const zoom = async () => parseInt(await text("#zoom"));
const until = (condition) => page.waitForFunction(condition, { polling: 20 });
const shown = () => until(`document.querySelector("#canvas").checkVisibility({ visibilityProperty: true })`);
const nextFrame = () => page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");

async function open(name, hash = "") {
  await page.goto("about:blank");
  await page.goto(pathToFileURL(join(folder, name)).href + hash);
}

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The colour on the screen, a little to the side of the middle of the canvas. */
const colorBeside = (right) =>
  page.$eval("#canvas", (canvas, offset) => [...canvas.getContext("2d").getImageData(canvas.width / 2 + offset, canvas.height / 2 - 20, 1, 1).data], right);

function listTests() {
  it("lists failures first and opens the first", async () => {
    assert.deepEqual(await names(), ["block", "resized", AWKWARD, "a-pass"]);
    assert.equal(await text("#tally"), "2 failed, 1 missing, 1 passed");
    assert.match(await text("#reasons"), /290 pixels are wrong.*expected 100 110 120 255, found 201 77 13 3$/);
    assert.equal(await text("#unused li"), "unused.png");
  });

  it("walks and filters by keyboard, with the focus", async () => {
    await press("j");
    assert.match(await text("#reasons"), /the sizes differ/);
    assert.match(await page.evaluate("document.activeElement.textContent"), /^resized/);
    await press("/", ..."quick", "Enter", "k");
    assert.deepEqual(await names(), ["a-pass"]);
    assert.equal(await text("#name"), "a-pass");
    assert.deepEqual([await isShown("#viewer"), await isShown("#no-match")], [false, false]);
    await press("/", ..."zz");
    assert.equal(await isShown("#no-match"), true);
  });

  it("opens the case that a link names, or none", async () => {
    await page.evaluate(`location.hash = ${JSON.stringify(AWKWARD)}`);
    await until(`document.querySelector("#name").textContent === ${JSON.stringify(AWKWARD)}`);
    await page.evaluate("location.hash = 'gone'");
    await until(`document.querySelector("main").hidden`);
    assert.match(await text("#unknown"), /no case "gone"/);
    await open("merged.html", "#block");
    assert.match(await text("#unknown"), /Several cases/);
    await page.click("#cases div:not([hidden]) ~ div:not([hidden]) button");
    await page.reload();
    assert.match(await text("#source"), /^numbers.json/);
  });

  it("keeps a name as text, and gives one command for the ticked cases of a download", async () => {
    await press("x", "j", "j", "x");
    assert.equal(await text("#name"), AWKWARD);
    assert.equal(await page.$("img"), null);
    const command = await text("#approve-all code");
    const run = spawnSync("bash", ["-c", `frameproof() { "$FRAMEPROOF" "$@"; }; ${command}`], { cwd: folder, encoding: "utf8" });
    assert.match(run.stdout, /^approving 2 goldens\nwrote goldens\/block.png\nwrote goldens\/-%3Cimg[^\n]*\n$/, run.stderr);
  });

  it("says when a shard is missing", async () => {
    assert.equal(await isShown("#incomplete"), false);
    await open("part.html");
    assert.match(await text("[role=alert]"), /shard 2\/2 is missing/);
  });
}

function viewerTests() {
  it("slides, flickers, and shows the heat map", async () => {
    assert.deepEqual([await colorBeside(-30), await colorBeside(30)], [GREY, RED]);
    await press("]", "]");
    assert.deepEqual(await colorBeside(30), GREY);
    const { x, y, width } = await box("#canvas");
    await page.mouse.move(x + 0.6 * width, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + 10, y + 50);
    await page.mouse.up();
    assert.deepEqual(await colorBeside(-30), RED);
    await press("2");
    const seen = new Set();
    while (seen.size < 2) seen.add(String(await colorBeside(30)));
    assert.deepEqual(seen, new Set([String(GREY), String(RED)]));
    await page.click("[data-mode=diff]");
    assert.equal((await colorBeside(30))[0], 255);
    assert.ok((await colorBeside(120))[0] < 60);
  });

  it("gives the exact values of a pixel, and goes from difference to difference", async () => {
    assert.match(await text("#pixel"), /^\(31, 32\).*candidate 201 77 13 3 /); // the worst
    await press("ArrowRight");
    assert.equal(await text("#pixel"), "(32, 32)   golden 100 110 120 255   candidate 250 20 30 255   change +150 -90 -90 0");
    await press("n", "n");
    assert.equal(await text("#place"), "2 of 2");
    assert.match(await text("#pixel"), /^\(60, 2\)/);
  });

  it("keeps its zoom when the layout changes", async () => {
    const fitted = await zoom();
    await press("+");
    await page.setViewport({ width: 1140, height: 700 });
    await nextFrame();
    assert.equal(await zoom(), 2 * fitted);
    await page.setViewport(DESKTOP);
  });

  it("shows floats by exposure and channel, and a buffer as a table", async () => {
    await open("floats/report.html");
    await shown();
    assert.equal(await text("#pixel"), "(5, 18)   golden 5.5 0.1 2 1   candidate 5.5 0.1 2.0000005 1   change 0 0 +4.768e-7 0");
    await page.select("#channel", "G");
    assert.deepEqual(await colorBeside(30), [89, 89, 89, 255]); // 0.1 in sRGB
    await page.click("#auto");
    assert.deepEqual([await text("#stops"), await colorBeside(30)], ["+3", [231, 231, 231, 255]]);
    await press("j");
    await shown();
    assert.match(await text("#pixel"), /golden 8 {3}candidate -8/);
    await press("j");
    assert.deepEqual(await page.$$eval("#values td", (cells) => cells.map((cell) => cell.textContent)), ["[1]", "4", "4000000000", "+3999999996"]);
  });

  it("loads what a full page lacks from its folder, or shows a preview", async () => {
    await open("my download/full.html");
    await shown();
    assert.match(await text("#partial span"), /values of its pixels/);
    await open("alone/full.html");
    await shown();
    assert.match(await text("#partial span"), /small preview/);
    const server = createServer(({ url }, response) => readFile(join(folder, decodeURI(url)), (_, bytes) => response.end(bytes)));
    await new Promise((done) => server.listen(0, "127.0.0.1", done));
    try {
      await page.goto(`http://127.0.0.1:${server.address().port}/my%20download/full.html`);
      await shown();
      assert.match(await text("#pixel"), /candidate 201 77 13 3 /);
      assert.match(await text("#approve code"), /^frameproof approve DOWNLOADED-RESULTS\S* --run [0-9a-f]{8} /);
    } finally {
      server.close().closeAllConnections();
    }
  });
}

function phoneTests() {
  it("has a list and no sideways scrolling on a phone", async () => {
    for (const [width, height] of [[667, 375], [740, 360], [844, 390], [375, 667]]) {
      await page.setViewport({ width, height });
      assert.ok((await box("#cases")).height >= 100, `at ${width}x${height}`);
      assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, `at ${width}x${height}`);
    }
  });

  it("reads a pixel on a tap, and zooms on a pinch", async () => {
    await page.setViewport({ width: 375, height: 667 });
    await page.$eval("#canvas", (canvas) => canvas.scrollIntoView({ block: "center" }));
    await nextFrame();
    const { x, y, width, height } = await box("#canvas");
    const [middleX, middleY, fitted] = [Math.round(x + width / 2), Math.round(y + height / 2), await zoom()];
    await page.touchscreen.tap(middleX + (20.5 * fitted) / 100, middleY - (9.5 * fitted) / 100);
    assert.match(await text("#pixel"), /^\(52, 22\)/);
    const fingers = [await page.touchscreen.touchStart(middleX + 30, middleY), await page.touchscreen.touchStart(middleX + 70, middleY)];
    await fingers[1].move(middleX + 110, middleY);
    await until(`document.querySelector("#zoom").textContent === "${2 * fitted}%"`);
    for (const finger of fingers) await finger.end();
  });
}

writeReports();
process.on("exit", () => rmSync(folder, { recursive: true }));

for (const options of BROWSERS) {
  describe(`the HTML report in ${options.browser}`, { timeout: 300_000 }, () => {
    let browser;
    before(async () => {
      browser = await puppeteer.launch({ ...options, timeout: 90_000, defaultViewport: DESKTOP });
      [page] = await browser.pages();
      page.on("pageerror", (error) => problems.push(error));
      page.on("dialog", (dialog) => problems.push(dialog.message()));
      page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()));
    });
    beforeEach(async () => {
      problems = [];
      await open("my download/report.html");
      await shown();
    });
    afterEach(() => assert.deepEqual(problems, []));
    after(() => browser?.close());
    listTests();
    viewerTests();
    phoneTests();
  });
}
