/* global Viewer, decodePng, element */
"use strict";

/**
 * @typedef {object} Metrics
 * @property {{compared: number, differing: number, wrong: number, max_error: number}} pixels
 * @property {number | null} psnr
 * @property {number} [ssim]
 * @property {{mean: number, max: number}} [flip]
 *
 * @typedef {object} CaseData
 * @property {string} name
 * @property {"error" | "failed" | "missing" | "updated" | "passed" | "skipped"} status
 * @property {string[]} reasons
 * @property {string} input
 * @property {string[]} tags
 * @property {string} tolerance
 * @property {string} adapter
 * @property {Metrics | null} metrics
 * @property {Region | null} where
 * @property {Partial<Record<PictureKind, string>>} pictures the ids of the elements that hold them
 * @property {string} approve
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} tally
 * @property {string[]} missingShards
 * @property {string[]} unusedGoldens
 * @property {string[]} approve
 * @property {CaseData[]} cases failures first
 */

/** @type {ReportData} */
const report = JSON.parse(element("#data", HTMLElement).textContent ?? "");
const viewer = new Viewer();
const filter = element("#filter", HTMLInputElement);
const rows = report.cases.map(makeRow);
let selected = 0;

/**
 * Strings become text nodes, so nothing that users wrote is ever parsed as markup.
 * @param {string} tag
 * @param {...(Node | string)} children
 */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} selector @param {string} text */
function setText(selector, text) {
  element(selector, HTMLElement).textContent = text;
}

/** @param {string} selector @param {string[]} items */
function setList(selector, items) {
  element(selector, HTMLElement).replaceChildren(...items.map((item) => make("li", item)));
}

/** @param {string} selector @param {string} command */
function setCommand(selector, command) {
  element(selector, HTMLElement).hidden = !command;
  setText(`${selector} code`, command);
  const button = element(`${selector} button`, HTMLButtonElement);
  button.textContent = "Copy";
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // Pages that CI serves over plain HTTP may not use the clipboard.
      getSelection()?.selectAllChildren(element(`${selector} code`, HTMLElement));
      button.textContent = "Selected";
    }
  };
}

/** @param {CaseData} item @param {number} index */
function makeRow(item, index) {
  const status = make("span", item.status);
  status.className = "status";
  const row = make("button", make("span", item.name), status);
  row.dataset.status = item.status;
  row.tabIndex = -1;
  row.onclick = () => select(index);
  return row;
}

/** @param {string} text such as "2 errors, " */
function makeCount(text) {
  const count = make("span", text);
  count.dataset.status = text.match(/error|failed|missing|updated|passed|skipped|unused/)?.[0];
  return count;
}

/** @param {CaseData} item */
function showFacts({ metrics, tolerance, input, tags, adapter }) {
  const facts = {
    "Differing pixels": metrics?.pixels.differing.toLocaleString("en"),
    "Largest error": metrics?.pixels.max_error.toString(),
    PSNR: metrics?.psnr?.toFixed(1).concat(" dB"),
    SSIM: metrics?.ssim?.toFixed(4),
    "Mean FLIP": metrics?.flip?.mean.toFixed(4),
    Tolerance: tolerance,
  };
  setText("#source", [input, tags.join(", "), adapter].filter(Boolean).join("  \u00b7  "));
  element("#facts", HTMLElement).replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) => (value ? make("div", make("dt", name), make("dd", value)) : [])),
  );
}

/** @param {CaseData} item @returns {Promise<Pictures>} */
async function loadPictures(item) {
  const loading = Object.entries(item.pictures).map(async ([kind, id]) => {
    const pixels = await decodePng(element(`#${id}`, HTMLElement).textContent ?? "");
    return [kind, { pixels, bitmap: await createImageBitmap(pixels) }];
  });
  return Object.fromEntries(await Promise.all(loading));
}

/** @param {number} index */
async function select(index) {
  Object.assign(rows[selected], { ariaCurrent: "false", tabIndex: -1 });
  Object.assign(rows[index], { ariaCurrent: "true", tabIndex: 0 }).scrollIntoView({ block: "nearest" });
  selected = index;
  const item = report.cases[index];
  history.replaceState(null, "", `#${encodeURIComponent(item.name)}`);
  element("main", HTMLElement).dataset.status = item.status;
  setText("#name", item.name);
  setText("#status", item.status);
  setList("#reasons", item.reasons);
  showFacts(item);
  setCommand("#approve", item.approve);

  // The last case's pictures must not stand under this one's name while its own are decoded.
  const section = element("#viewer", HTMLElement);
  section.hidden = !item.pictures.candidate;
  section.style.visibility = "hidden";
  if (section.hidden) return;
  try {
    const pictures = await loadPictures(item);
    if (selected !== index) return;
    viewer.show(pictures, item.where);
    section.style.visibility = "";
  } catch (error) {
    if (selected === index) setList("#reasons", [...item.reasons, `its pictures cannot be shown: ${error}`]);
  }
}

/** Selects the next case that the filter lets through. @param {1 | -1} direction */
function selectNeighbour(direction) {
  let index = selected + direction;
  while (rows[index]?.hidden) index += direction;
  if (rows[index]) select(index);
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(" ");
  report.cases.forEach((item, index) => {
    const text = [item.name, item.status, ...item.tags].join(" ").toLowerCase();
    rows[index].hidden = !words.every((word) => text.includes(word));
  });
  const first = rows.findIndex((row) => !row.hidden);
  if (first >= 0 && rows[selected].hidden) select(first);
}

/** @type {Record<string, (distance: number) => void>} */
const KEYS = {
  j: () => selectNeighbour(1),
  k: () => selectNeighbour(-1),
  "/": () => filter.select(),
  0: () => viewer.fit(),
  f: () => viewer.find(),
  "+": () => viewer.zoomBy(2),
  "=": () => viewer.zoomBy(2),
  "-": () => viewer.zoomBy(0.5),
  "[": () => viewer.moveDivider(-5),
  "]": () => viewer.moveDivider(5),
  arrowleft: (distance) => viewer.step(-distance, 0),
  arrowright: (distance) => viewer.step(distance, 0),
  arrowup: (distance) => viewer.step(0, -distance),
  arrowdown: (distance) => viewer.step(0, distance),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.target === filter) {
    if (key === "enter" || key === "escape") filter.blur();
    return;
  }
  const isBrowsers = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr, which types [ and ]
  if (isBrowsers || !(key in KEYS) || (event.target === viewer.split && key.startsWith("arrow"))) return;
  event.preventDefault();
  KEYS[key](event.shiftKey ? 10 : 1);
}

function listen() {
  element("#modes", HTMLElement).querySelectorAll("button").forEach((button, index) => {
    KEYS[index + 1] = button.onclick = () => viewer.choose(/** @type {Mode} */ (button.dataset.mode));
  });
  for (const [id, key] of Object.entries({ "#fit": "0", "#find": "f", "#zoom-in": "+", "#zoom-out": "-" })) {
    element(id, HTMLButtonElement).onclick = () => KEYS[key](1);
  }
  filter.addEventListener("input", applyFilter);
  document.addEventListener("keydown", onKey);
}

function showReport() {
  document.title = `${report.tally} | ${report.title}`;
  setText("#title", report.title);
  element("#tally", HTMLElement).append(...report.tally.split(/(?<=, )/).map(makeCount));
  element("#incomplete", HTMLElement).hidden = report.missingShards.length === 0;
  setText("#incomplete", `This report is incomplete. ${report.missingShards.join(". ")}.`);
  element("#unused", HTMLElement).hidden = report.unusedGoldens.length === 0;
  setText("#unused summary", `Unused goldens (${report.unusedGoldens.length})`);
  setList("#unused ul", report.unusedGoldens);
  setCommand("#approve-all", report.approve.join("\n"));
  const list = element("#cases", HTMLElement);
  for (const row of rows) list.append(row);

  element("main", HTMLElement).hidden = rows.length === 0;
  const linked = report.cases.findIndex((item) => `#${encodeURIComponent(item.name)}` === location.hash);
  if (rows.length > 0) select(Math.max(linked, 0));
}

listen();
showReport();
