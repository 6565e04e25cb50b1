/* global PictureLoader, Viewer, approveCommand, defaultPageFolder, element, make, setCommand, setText */
"use strict";

/**
 * @typedef {"error" | "failed" | "missing" | "updated" | "passed" | "skipped"} Status
 *
 * @typedef {object} Metrics
 * @property {{compared: number, differing: number, wrong: number, max_error: number}} pixels
 * @property {{wrong: number, nan: number, infinite: number, max_relative: number, max_ulps: number}} [values]
 * @property {number | null} psnr
 * @property {number} [ssim]
 * @property {{mean: number, max: number}} [flip]
 *
 * @typedef {object} PartData the picture of a case, or one of its outputs
 * @property {string} name empty for the picture
 * @property {Status} status
 * @property {string} tolerance
 * @property {Metrics | null} metrics
 * @property {Region | null} where
 * @property {[index: number, place: string, expected: string, found: string][]} values
 * @property {Partial<Record<PictureKind, PictureSource>>} pictures
 *
 * @typedef {object} CaseData
 * @property {string} name
 * @property {number} run
 * @property {Status} status
 * @property {string[]} reasons
 * @property {string[]} warnings
 * @property {string} input
 * @property {string[]} tags
 * @property {string} adapter
 * @property {boolean} approvable
 * @property {PartData[]} parts
 *
 * @typedef {object} RunData
 * @property {string} suite
 * @property {string} origin what tells its cases from others of the same name, if there can be any
 * @property {string} folder of its results, from that of the page
 * @property {string} folderName
 * @property {string} id
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} tally
 * @property {string[]} missingShards
 * @property {string[]} warnings
 * @property {string[]} unusedGoldens
 * @property {RunData[]} runs
 * @property {CaseData[]} cases failures first
 */

/** @type {ReportData} */
const report = JSON.parse(element("#data", HTMLElement).textContent ?? "");
const viewer = new Viewer();
const loader = new PictureLoader();
const filter = element("#filter", HTMLInputElement);
const rows = report.cases.map(makeRow);
let selected = 0;
/** @type {PartData | null} */
let shownPart = null;

/** @param {string} selector @param {string[]} items */
function setList(selector, items) {
  element(selector, HTMLElement).replaceChildren(...items.map((item) => make("li", item)));
}

/** @param {string} status */
function makeStatus(status) {
  return Object.assign(make("span", status), { className: "status" });
}

/** @param {CaseData} item @param {number} index */
function makeRow(item, index) {
  const { origin } = report.runs[item.run];
  const status = item.status === "passed" && item.warnings.length > 0 ? "warning" : item.status;
  const button = make("button", make("span", item.name, ...(origin ? [make("small", origin)] : [])), makeStatus(status));
  Object.assign(button, { tabIndex: -1, onclick: () => select(index) });
  const tick = Object.assign(make("input"), { type: "checkbox", tabIndex: -1, disabled: !item.approvable, onchange: showCommands });
  tick.setAttribute("aria-label", `Approve ${item.name}`);
  const row = make("div", tick, button);
  row.dataset.status = status;
  return { row, tick, button };
}

/** @param {string} text such as "2 errors, " */
function makeCount(text) {
  const count = make("span", text);
  count.dataset.status = text.match(/error|failed|missing|updated|passed|skipped|unused|warning/)?.[0];
  return count;
}

function showCommands() {
  const item = report.cases[selected];
  setCommand("#approve", item?.approvable ? approveCommand(report.runs[item.run], [item.name]) : "");
  const ticked = report.cases.filter((_, index) => rows[index].tick.checked);
  const chosen = ticked.length > 0 ? ticked : report.cases.filter(({ approvable }) => approvable);
  const commands = report.runs.flatMap((run, index) => {
    const names = chosen.filter((one) => one.run === index).map(({ name }) => name);
    return names.length > 0 ? approveCommand(run, ticked.length > 0 ? names : []) : [];
  });
  setText("#approve-all span", ticked.length > 0 ? `Approve ${ticked.length} ticked` : "Approve all");
  setCommand("#approve-all", commands.join("\n"));
  element("#folder", HTMLElement).hidden = !item?.approvable;
  if (item) setText("#folder small", `Run it where ${report.runs[item.run].suite} is found, or add --suite.`);
}

/** @param {PartData} part */
function showFacts({ metrics, tolerance }) {
  /** @type {(value: number | undefined) => string | undefined} */
  const brief = (value) => (value === undefined ? value : String(Number.isInteger(value) ? value : Number(value.toPrecision(4))));
  const values = metrics?.values;
  const facts = {
    "Differing pixels": values ? "" : metrics?.pixels.differing.toLocaleString("en"),
    "Wrong values": values?.wrong.toLocaleString("en"),
    "Largest error": brief(metrics?.pixels.max_error),
    Relative: brief(values?.max_relative),
    "In ULPs": values?.max_ulps.toLocaleString("en"),
    NaN: brief(values?.nan || undefined),
    Infinite: brief(values?.infinite || undefined),
    PSNR: values ? "" : metrics?.psnr?.toFixed(1).concat(" dB"),
    SSIM: metrics?.ssim?.toFixed(4),
    "Mean FLIP": metrics?.flip?.mean.toFixed(4),
    Tolerance: tolerance,
  };
  element("#facts", HTMLElement).replaceChildren(
    ...Object.entries(facts).flatMap(([name, value]) => (value ? make("div", make("dt", name), make("dd", value)) : [])),
  );
}

/** @param {PartData} part */
function showValues({ values, metrics, pictures }) {
  const table = element("#values", HTMLElement);
  table.hidden = values.length === 0;
  const isListing = values.every(([, , expected]) => !expected);
  const total = metrics?.values?.wrong ?? 0;
  setText("#values caption", isListing ? "Its first values" : total > values.length ? `The first ${values.length} of ${total} wrong values` : "Wrong values");
  const lines = values.map(([index, place, expected, found]) => {
    const change = Number(found) - Number(expected);
    const link = pictures.candidate ? Object.assign(make("button", place), { onclick: () => viewer.goToPixel(index) }) : place;
    const cells = [link, expected, found, isListing || !Number.isFinite(change) ? "" : `${change > 0 ? "+" : ""}${Number(change.toPrecision(10))}`];
    return make("tr", ...cells.map((cell) => make("td", cell)));
  });
  element("#values tbody", HTMLElement).replaceChildren(...lines);
}

/** @param {CaseData} item @param {PartData} part */
async function showPart(item, part) {
  shownPart = part;
  element("#parts", HTMLElement).querySelectorAll("button").forEach((button, index) => {
    button.setAttribute("aria-pressed", String(item.parts[index] === part));
  });
  showFacts(part);
  showValues(part);

  // The last case's pictures must not stand under this one's name while its own are decoded.
  const section = element("#viewer", HTMLElement);
  section.hidden = !part.pictures.candidate;
  section.style.visibility = "hidden";
  element("#partial", HTMLElement).hidden = true;
  if (section.hidden) return;
  let note = "";
  try {
    const loading = Object.entries(part.pictures).map(async ([kind, source]) => [kind, await loader.load(source, report.runs[item.run])]);
    /** @type {Pictures} */
    const pictures = Object.fromEntries(await Promise.all(loading));
    if (shownPart !== part) return;
    viewer.show(pictures, part.where, part.values.map(([index]) => index));
    section.style.visibility = "";
    if (!pictures.candidate?.values) note = pictures.candidate?.isPreview ? "This is a small preview." : "The values of its pixels are not in this page.";
  } catch (error) {
    if (shownPart !== part) return;
    section.hidden = true;
    note = `Its pictures cannot be shown: ${error instanceof Error ? error.message : error}.`;
  }
  element("#partial", HTMLElement).hidden = !note;
  setText("#partial span", note);
}

/** Messages spell a colour in hexadecimal, and the rest of the page in levels. @param {string} text */
function inLevels(text) {
  return text.replace(/(?<=(?:expected|found) )#((?:[0-9A-F]{2}){3,4})\b/g, (_, digits) =>
    (digits.padEnd(8, "F").match(/../g) ?? []).map((/** @type {string} */ pair) => parseInt(pair, 16)).join(" "),
  );
}

/** @param {CaseData} item */
function linkOf({ name, run }) {
  return [name, report.runs[run].origin].filter(Boolean);
}

/** @param {number} index */
function select(index) {
  for (const [at, isCurrent] of /** @type {const} */ ([[selected, false], [index, true]])) {
    rows[at].button.setAttribute("aria-current", String(isCurrent));
    rows[at].button.tabIndex = rows[at].tick.tabIndex = isCurrent ? 0 : -1;
  }
  rows[index].row.scrollIntoView({ block: "nearest" });
  selected = index;
  const item = report.cases[index];
  history.replaceState(null, "", `#${linkOf(item).map(encodeURIComponent).join("&")}`);
  element("#unknown", HTMLElement).hidden = true;
  Object.assign(element("main", HTMLElement), { hidden: false }).dataset.status = item.status;
  setText("#name", item.name);
  setText("#status", item.status);
  setText("#source", [report.runs[item.run].origin, item.input, item.tags.join(", "), item.adapter].filter(Boolean).join("  \u00b7  "));
  setList("#reasons", item.reasons.map(inLevels));
  setList("#warnings", item.warnings.filter((warning) => !item.reasons.includes(`--strict: ${warning}`)));
  showCommands();
  const tabs = item.parts.map((part) => Object.assign(make("button", part.name || "picture"), { onclick: () => showPart(item, part) }));
  /** @type {(part: PartData) => boolean} */
  const hasFindings = (part) => part.values.length > 0 || "candidate" in part.pictures;
  item.parts.forEach((part, at) => tabs[at].classList.toggle("flagged", hasFindings(part)));
  element("#parts", HTMLElement).replaceChildren(...(item.parts.some(({ name }) => name) ? tabs : []));
  showPart(item, item.parts.find(hasFindings) ?? item.parts[0]);
}

/** Opens the case that the address names. A link to one that is not here opens none. */
function followLink() {
  /** @type {(text: string) => string} */
  const decode = (text) => new URLSearchParams(`a=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("a") ?? "";
  const link = location.hash.slice(1);
  const [name, origin] = link.split("&").map(decode);
  const named = report.cases.filter((item) => item.name === decode(link) || (item.name === name && report.runs[item.run].origin === origin));
  if (link && named.length !== 1) {
    filter.value = named.length > 0 ? name : "";
    applyFilter(false);
    element("main", HTMLElement).hidden = true;
    element("#unknown", HTMLElement).hidden = false;
    return setText("#unknown", named.length > 0 ? `Several cases are named "${name}". Choose one.` : `This report has no case "${decode(link)}".`);
  }
  const index = link ? report.cases.indexOf(named[0]) : 0;
  if (rows[index].row.hidden) filter.value = "";
  applyFilter(false);
  select(index);
}

/** Selects the next case that the filter lets through. @param {1 | -1} direction */
function selectNeighbour(direction) {
  let index = selected + direction;
  while (rows[index]?.row.hidden) index += direction;
  if (!rows[index]) return;
  select(index);
  rows[index].button.focus();
}

/** @param {boolean} movesSelection */
function applyFilter(movesSelection) {
  const words = filter.value.toLowerCase().split(" ");
  report.cases.forEach((item, index) => {
    const text = [...linkOf(item), item.status, item.warnings.length > 0 ? "warning" : "", ...item.tags].join(" ").toLowerCase();
    rows[index].row.hidden = !words.every((word) => text.includes(word));
  });
  const first = rows.findIndex(({ row }) => !row.hidden);
  element("#no-match", HTMLElement).hidden = first >= 0;
  if (movesSelection && first >= 0 && rows[selected].row.hidden) select(first);
}

/** @type {Record<string, (distance: number) => void>} */
const KEYS = {
  j: () => selectNeighbour(1),
  k: () => selectNeighbour(-1),
  "/": () => filter.select(),
  x: () => rows[selected].tick.click(),
  n: (distance) => viewer.nextDifference(distance > 1 ? -1 : 1),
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
  if (event.target === filter || event.target === element("#folder input", HTMLElement)) {
    if (key === "enter" || key === "escape") /** @type {HTMLElement} */ (event.target).blur();
    return;
  }
  const isBrowsers = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr, which types [ and ]
  const isControls = key.startsWith("arrow") && [viewer.split, viewer.exposure, viewer.channel].some((one) => one === event.target);
  if (isBrowsers || isControls || !Object.hasOwn(KEYS, key) || rows.length === 0) return;
  event.preventDefault();
  KEYS[key](event.shiftKey ? 10 : 1);
}

function listen() {
  element("#modes", HTMLElement).querySelectorAll("button").forEach((button, index) => {
    KEYS[index + 1] = button.onclick = () => viewer.choose(/** @type {Mode} */ (button.dataset.mode));
  });
  for (const [id, key] of Object.entries({ "#fit": "0", "#find": "f", "#next": "n", "#zoom-in": "+", "#zoom-out": "-" })) {
    element(id, HTMLButtonElement).onclick = () => KEYS[key](1);
  }
  element("#auto", HTMLButtonElement).onclick = () => viewer.fitExposure();
  const opened = element("#partial input", HTMLInputElement);
  element("#partial button", HTMLButtonElement).onclick = () => opened.click();
  opened.onchange = () => {
    loader.openedFiles = [...(opened.files ?? [])];
    if (shownPart) showPart(report.cases[selected], shownPart);
  };
  element("#folder input", HTMLInputElement).oninput = showCommands;
  filter.addEventListener("input", () => applyFilter(true));
  addEventListener("hashchange", followLink);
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
  setList("#run-warnings", report.warnings);
  element("#folder input", HTMLInputElement).value = defaultPageFolder();
  const list = element("#cases", HTMLElement);
  for (const { row } of rows) list.append(row);
  showCommands();
  element("main", HTMLElement).hidden = true;
  if (rows.length > 0) followLink();
}

listen();
showReport();
