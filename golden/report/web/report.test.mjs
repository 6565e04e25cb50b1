// Drives the reports in Chromium and Firefox. scripts/check-web sets FRAMEPROOF, CHROMIUM and FIREFOX.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFile, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import puppeteer from "puppeteer-core";
import { AWKWARD, GREY, RED, folder, writeReports } from "./fixtures.mjs";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 667 };
const BROWSERS = [
  { browser: "chrome", executablePath: process.env.CHROMIUM, args: ["--no-sandbox"] },
  { browser: "firefox", executablePath: process.env.FIREFOX },
];

let page, problems;
const text = (selector) => page.$eval(selector, (found) => found.textContent);
const texts = (selector) => page.$$eval(selector, (all) => all.filter((one) => one.checkVisibility()).map((one) => one.textContent));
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

/** Of a pixel of a 64x64 picture that is fitted to the canvas. */
async function screenPlaceOf(column, row) {
  const [{ x, y, width, height }, side] = [await box("#canvas"), (await zoom()) / 100];
  return [Math.round(x + width / 2 + (column - 31.5) * side), Math.round(y + height / 2 + (row - 31.5) * side)];
}

/** The colour on the screen, a little to the side of the middle of the canvas. */
const colorBeside = (right) =>
  page.$eval("#canvas", (canvas, offset) => [...canvas.getContext("2d").getImageData(canvas.width / 2 + offset, canvas.height / 2 - 20, 1, 1).data], right);

/** Runs a command of the page in a new checkout, with these results in it, and gives the checkout and the goldens that it wrote. */
async function runInCheckout(selector, results) {
  const cwd = mkdtempSync(join(folder, "checkout-"));
  cpSync(join(folder, "clean"), cwd, { recursive: true });
  if (results) cpSync(join(folder, results), join(cwd, "frameproof-results"), { recursive: true });
  const script = `frameproof() { "$FRAMEPROOF" "$@"; }; ${await text(selector)}`;
  const { stdout } = await promisify(execFile)("bash", ["-c", script], { cwd, env: { ...process.env, no_proxy: "127.0.0.1" } });
  return { cwd, written: [...stdout.matchAll(/^wrote goldens\/(.{0,7})/gm)].map((match) => match[1]).sort() };
}

/** Serves the reports while `use` runs. A private server gives its files only to those who have its cookie. */
async function serve(path, isPrivate, use) {
  const server = createServer(({ url, headers }, response) => {
    if (url === "/login") return response.writeHead(302, { "set-cookie": "user=1", location: path }).end();
    if (isPrivate && !headers.cookie) return response.writeHead(403).end();
    readFile(join(folder, decodeURIComponent(url)), (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes));
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  try {
    await page.goto(`http://127.0.0.1:${server.address().port}${isPrivate ? "/login" : path}`);
    await shown();
    await use();
  } finally {
    server.close().closeAllConnections();
  }
}

/** Whether all of each element is on the screen, from side to side. */
const fitAcross = (selector) =>
  page.$$eval(selector, (all) => all.length > 0 && all.every((one) => one.getBoundingClientRect().right <= one.ownerDocument.documentElement.clientWidth));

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

  it("says when a shard is missing", async () => {
    assert.equal(await isShown("#incomplete"), false);
    await open("part.html");
    assert.match(await text("[role=alert]"), /shard 2\/2 is missing/);
  });
}

function approveTests() {
  it("keeps a name as text, and gives one command for the ticked cases of a download, also after a reload", async () => {
    await press("x", "j", "j", "x");
    await page.reload();
    assert.equal(await text("#name"), AWKWARD);
    assert.equal(await page.$("img"), null);
    assert.equal(await text("#approve-all span"), "Approve 2 ticked");
    assert.deepEqual((await runInCheckout("#approve-all code")).written, ["-%3Cimg", "block.p"]);
  });

  it("approves only what the filter shows, also after a reload", async () => {
    assert.equal(await text("#approve-all span"), "Approve all (3)");
    await press("/", ..."resi");
    await page.reload();
    assert.deepEqual((await runInCheckout("#approve-all code")).written, ["resized"]);
    await press("/", ..."quick");
    assert.equal(await isShown("#approve-all"), false);
  });

  it("gives a served page's command the candidates from its server, and leaves other results alone", () =>
    serve("/my%20download/report.html", false, async () => {
      await until(`document.querySelector("#approve code").textContent.startsWith("curl")`);
      const { cwd, written } = await runInCheckout("#approve code", "first");
      assert.deepEqual(written, ["block.p"]);
      assert.deepEqual(readFileSync(join(cwd, "goldens/block.png")), readFileSync(join(folder, "my download/images/block.candidate.png")));
      assert.deepEqual(readFileSync(join(cwd, "frameproof-results/results.json")), readFileSync(join(folder, "first/results.json")));
      assert.deepEqual((await runInCheckout("#approve-all code")).written, ["-%3Cimg", "block.p", "resized"]);
    }));

  it("names the run's own folder when the server needs a login, or the one that is entered", () =>
    serve("/my%20download/report.html", true, async () => {
      await until(`performance.getEntriesByName(new URL("results.json", location).href).length > 0`);
      await nextFrame();
      assert.deepEqual((await runInCheckout("#approve code", "my download")).written, ["block.p"]);
      await assert.rejects(runInCheckout("#approve code", "first"), /not those of the run/);
      await page.type("#folder input", "../my download");
      assert.deepEqual((await runInCheckout("#approve code")).written, ["block.p"]);
    }));
}

function explanationTests() {
  it("says why a case failed, and names the node and material under the pointer", async () => {
    await open("explained.html", "#block");
    await shown();
    assert.match(await text("#explanation"), /pass 'blur' writes to mip 2 of 'bloom'.*'Wheel'.*blur\.hlsl/);
    assert.match(await text("#pixel"), / base 100 110 120 255 /);
    assert.deepEqual([await text("#left-label"), await isShown("#approve"), await isShown("#approve-all")], ["base", false, false]);
    assert.equal(await text("#object"), "node 'Wheel', material 'paint 1'");
    await page.mouse.move(...(await screenPlaceOf(50, 30)));
    assert.equal(await text("#object"), `node '${AWKWARD}', material 'paint 300'`);
    await page.mouse.move(...(await screenPlaceOf(50, 5)));
    assert.equal(await isShown("#object"), false);
    await page.setViewport(PHONE);
    await nextFrame();
    await page.touchscreen.tap(...(await screenPlaceOf(50, 30)));
    await nextFrame();
    assert.match(await text("#object"), /'paint 300'$/);
  });

  it("names the materials of a model as its file does", async () => {
    await open("model/report.html");
    await shown();
    assert.match(await text("#object"), /material 'Brick'$/);
    await page.mouse.move(...(await screenPlaceOf(22, 32)));
    assert.match(await text("#object"), /material 'Oak'$/);
    assert.ok((await page.$eval("#split", (slider) => slider.valueAsNumber)) > 53); // in the square that changed
  });

  it("steps through a dump, and follows one pixel from pass to pass", async () => {
    await open("dump/index.html");
    await shown();
    assert.deepEqual((await names()).slice(0, 3), ["1. first \u2192 light", "2. second \u2192 light", "3. tally \u2192 sums"]);
    await press("ArrowRight");
    assert.equal(await text("#pixel"), "(33, 32)   after 33.5");
    await press("j");
    await until(`document.querySelector("#pixel").textContent === "(33, 32)   before 33.5   after 67   change +33.5"`);
    await page.click("#later");
    assert.deepEqual([await texts("#values td"), await isShown("#viewer")], [["[0]", "", "0", "", "[1]", "", "7", ""], false]);
  });

  it("lists flaky cases and known failures before thousands that passed, and keeps a reason's lines", async () => {
    await open("explained.html");
    assert.deepEqual((await names()).slice(0, 5), ["block", "brdf/Test7", "resized", "brdf/Test8", "brdf/Test0"]);
    assert.equal(await text("#tally"), "2 failed, 1 flaky, 1 known-failure, 2998 passed");
    await press("j");
    assert.equal(await page.$eval("#reasons li", (item) => item.innerText), "tests/brdf.hlsl:12: EXPECT_NEAR(a, b, 0.002)\n  a = 1\n  b = 2");
    assert.deepEqual([await text("#reasons b"), await isShown("#viewer")], ["tests/brdf.hlsl:12:", false]);
    await press("j");
    await shown();
    assert.equal(await text("#note"), "it passed only on try 2");
    await press("j");
    assert.equal(await text("#note"), `known failure: ${AWKWARD}`);
  });
}

function zoomTests() {
  it("never cuts a pixel's values with the divider", async () => {
    await press("+", "+", "+", "+");
    const side = (await zoom()) / 100;
    assert.ok(side >= 56); // where pixels show their values
    for (let step = 0; step < 3; step++) {
      await press("]");
      const { divider, edge } = await page.evaluate("({ divider: viewer.divider(), edge: viewer.toScreen(0, 0).x })");
      assert.equal(Math.abs((divider - edge) % side), 0);
      const row = await page.$eval("#canvas", (canvas, x) => [...canvas.getContext("2d").getImageData(x, 0, 1, 1).data], divider);
      assert.deepEqual(row, [255, 255, 255, 255]);
    }
  });

  it("zooms by its button to the chosen pixel, and not to where the mouse left", async () => {
    await page.mouse.move(...(await screenPlaceOf(60, 1)));
    assert.match(await text("#pixel"), /^\(60, 1\)/);
    for (let click = 0; click < 3; click++) await page.click("#zoom-in");
    assert.match(await text("#pixel"), /^\(31, 32\)/);
    await press("5");
    assert.deepEqual(await colorBeside(150), RED);
  });

  it("opens floats at an exposure that shows them, with a sun or with depths close together", async () => {
    for (const [name, dark] of [["z-sun", 99], ["z-depth", 25]]) {
      await open("floats/report.html", `#${name}`);
      await shown();
      await press("5");
      const [left, right] = [(await colorBeside(-30))[0], (await colorBeside(30))[0]];
      assert.ok(Math.abs(left - dark) < 4 && right > 210, `${name}: ${left} and ${right}`); // an eighth and a hundredth, in sRGB
    }
  });
}

function benchmarkTests() {
  it("gives both verdicts, and keeps the benchmarks in view after a reload", async () => {
    await open("joined.html");
    assert.deepEqual(await texts("#views button"), ["Tests 2 failed, 1 missing, 1 passed", "Benchmarks 1 slower"]);
    assert.equal(await isShown("#benchmarks"), false);
    await page.click("[value=benchmarks]");
    await page.reload();
    assert.deepEqual([await isShown("#benchmarks"), await isShown("main")], [true, false]);
    assert.ok((await text("#benchmarks ul")).includes(`the regression is in pass '${AWKWARD}'`));
    await page.click("[value=tests]");
    await shown();
    await nextFrame();
    assert.deepEqual(await colorBeside(30), RED);
    await open("benchmarks.html");
    assert.deepEqual([await texts("#views button"), await isShown("#benchmarks")], [["Benchmarks 1 slower"], true]);
  });

  it("shows a renamed pass as no longer than its frame", async () => {
    await open("bench.html");
    assert.deepEqual(await texts("td[data-heading=baseline]"), ["3.99 ms", "3.99 ms"]);
    assert.deepEqual(await texts("td[data-heading=candidate]"), ["5.98 ms", "5.98 ms"]);
  });

  it("has every figure of a table on a phone's screen", async () => {
    await page.setViewport(PHONE);
    for (const name of ["bench.html", "benchmarks.html", "trend.html"]) {
      await open(name);
      assert.ok((await texts("td[data-heading=change]")).some((change) => /^\+(50|2\d)\./.test(change)), name);
      assert.ok(await fitAcross("article td"), name);
    }
  });

  it("reads any point of a trend, by mouse, touch and button", async () => {
    await page.setViewport(PHONE);
    await open("trend.html");
    assert.equal(await text("output"), "5.03 ms commit-11, 2026-01-21");
    await page.$eval("svg", (svg) => svg.scrollIntoView({ block: "center" }));
    await nextFrame();
    const [{ x, width }, { y, height }] = [await box("polyline.noise"), await box("svg")];
    await page.mouse.move(Math.round(x + (width * 9) / 11), Math.round(y + height / 2));
    assert.equal(await text("output"), "5.01 ms commit-9, 2026-01-19");
    await page.touchscreen.tap(Math.round(x + (width * 2) / 11), Math.round(y + height / 2));
    assert.equal(await text("output"), "4.02 ms commit-2, 2026-01-12");
    await page.click("[aria-label='Later result']");
    assert.equal(await text("output"), `4.03 ms ${AWKWARD}, 2026-01-13`);
  });
}

function sheetTests() {
  it("counts the warnings of a contact sheet, gives triangles and bytes, and sorts and searches", async () => {
    await page.setViewport(PHONE);
    await open("sheet.html");
    assert.equal(await text("h1"), "4 inputs: 1 rendered, 2 up to date, 1 failed; 1 warning in 1 input");
    assert.deepEqual(await texts("figure small"), ["1 triangle, 40 bytes", "2 triangles, 58 bytes", "1,200 triangles, 9.6 kB"]);
    assert.ok(await fitAcross("figure, #controls *, li"));
    await page.select("#order", "triangles");
    assert.deepEqual(await texts("figure b"), ["table.obj", "lamp.obj", "chair.obj"]);
    await page.type("#search", "CHAIR");
    assert.deepEqual([await texts("figure b"), await text("#found"), await isShown(".cause")], [["chair.obj"], "2 found", true]);
    await page.click("#search", { count: 3 });
    await page.type("#search", "gone.mtl");
    assert.deepEqual([await texts("figure b"), await isShown(".cause")], [["lamp.obj"], false]);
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
  });

  it("shows floats by exposure and channel, and a buffer as a table", async () => {
    await open("floats/report.html");
    await shown();
    assert.equal(await text("#pixel"), "(5, 18)   golden 5.5 0.1 2 1   candidate 5.5 0.1 2.0000005 1   change 0 0 +4.768e-7 0");
    await page.select("#channel", "G");
    assert.deepEqual([await text("#stops"), await colorBeside(30)], ["+3", [231, 231, 231, 255]]);
    await page.$eval("#exposure", (slider) => Object.assign(slider, { value: 0 }).dispatchEvent(new Event("input")));
    assert.deepEqual(await colorBeside(30), [89, 89, 89, 255]); // 0.1 in sRGB
    await page.click("#auto");
    assert.equal(await text("#stops"), "+3");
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
    await open("alone/floats.html", "#z-sun");
    await shown();
    assert.deepEqual([await text("#partial span"), await text("#stops")], ["This is a small preview.", "-6"]);
    assert.doesNotMatch(await text("#pixel"), /candidate/);
    await serve("/my%20download/full.html", false, async () => assert.match(await text("#pixel"), /candidate 201 77 13 3 /));
  });
}

function phoneTests() {
  it("has the picture on the first screen of a phone, a list, and no sideways scrolling", async () => {
    for (const [width, height] of [[667, 375], [740, 360], [844, 390], [375, 667]]) {
      await page.setViewport({ width, height });
      await open("my download/report.html");
      await shown();
      assert.ok((await box("#canvas")).bottom <= height && (await page.evaluate("scrollY")) === 0, `at ${width}x${height}`);
      assert.ok((await box("#cases")).height >= 100, `at ${width}x${height}`);
      assert.ok((await page.evaluate("document.documentElement.scrollWidth")) <= width, `at ${width}x${height}`);
    }
  });

  it("reads a pixel on a tap, and zooms on a pinch", async () => {
    await page.setViewport(PHONE);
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
  describe(`the pages in ${options.browser}`, { timeout: 300_000 }, () => {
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
      await page.setViewport(DESKTOP);
      await open("my download/report.html");
      await shown();
    });
    afterEach(() => assert.deepEqual(problems, []));
    after(() => browser?.close());
    listTests();
    approveTests();
    explanationTests();
    viewerTests();
    zoomTests();
    phoneTests();
    benchmarkTests();
    sheetTests();
  });
}
