/* global CaseView, PictureLoader, Viewer, approveCommand, defaultPageFolder, element, findFetchable, isFetched, make, setCommand, setList, setText */
"use strict";

/**
 * @typedef {object} RunData
 * @property {string} [suite]
 * @property {string} [origin] what tells its cases from others of the same name, if there can be any
 * @property {string} [against] the suite that took the place of goldens
 * @property {string} folder of its results, from that of the page
 * @property {string} [folderName]
 * @property {string} [folderAsNamed] from the working folder of the command that made the page
 * @property {string} [id]
 * @property {boolean} [isFetchable] from the page's server, by anyone
 *
 * @typedef {object} ReportData
 * @property {string} title
 * @property {string} tally
 * @property {string} verdicts
 * @property {boolean} passed
 * @property {{tally: string, passed: boolean}} [benchmarks]
 * @property {string[]} missingShards
 * @property {string[]} warnings
 * @property {string[]} unusedGoldens
 * @property {RunData[]} runs
 * @property {CaseData[]} cases failures first
 *
 * @typedef {{pass: string, resource: string, mip: number, format: string, file: string, previous: number, values?: ListedValue[]}} Step
 */

/** @type {ReportData | {title: string, steps: Step[]}} */
const data = JSON.parse(element("#data", HTMLElement).textContent);
/** @type {PictureGroup[]} */
const pictureGroups = JSON.parse(element("#pictures", HTMLElement).textContent);
const report = "steps" in data ? reportOfSteps(data.title, data.steps) : data;
const viewer = new Viewer("steps" in data);
const loader = new PictureLoader();
const caseView = new CaseView(viewer, loader, pictureGroups);
const filter = element("#filter", HTMLInputElement);
const pageFolder = element("#folder input", HTMLInputElement);
const rows = report.cases.map(makeRow);
let selected = 0;

/** Each step is a case, whose golden is what was there before. @param {string} title @param {Step[]} steps @returns {ReportData} */
function reportOfSteps(title, steps) {
  const cases = steps.map(({ pass, resource, mip, format, file, previous, values = [] }, group) => {
    const before = pictureGroups[previous]?.candidate;
    if (before) pictureGroups[group].golden = before;
    const name = `${group + 1}. ${pass} \u2192 ${resource}${mip > 0 ? `, mip ${mip}` : ""}`;
    const [status, ...tags] = format.split(", "); // remarks may follow it
    return { name, run: 0, status, reasons: [], warnings: [], input: file, tags, parts: [{ name: "", values, group }] };
  });
  const tally = `${steps.length} step${steps.length === 1 ? "" : "s"}`;
  return { title, tally, verdicts: tally, passed: true, missingShards: [], warnings: [], unusedGoldens: [], runs: [{ folder: "." }], cases };
}

/** @param {CaseData} item @param {number} index */
function makeRow(item, index) {
  const { origin } = report.runs[item.run];
  const status = item.status === "passed" && item.warnings.length > 0 ? "warning" : item.status;
  const name = make("span", item.name, ...(origin ? [make("small", origin)] : []));
  const button = make("button", name, Object.assign(make("span", status), { className: "status" }));
  button.tabIndex = -1;
  button.onclick = () => {
    select(index);
    scrollTo(0, 0); // on a phone, the case is above the list
  };
  const tick = Object.assign(make("input"), { type: "checkbox", tabIndex: -1, disabled: !item.approves, onchange: showCommands });
  tick.setAttribute("aria-label", `Approve ${item.name}`);
  const row = make("div", tick, button);
  row.dataset.status = status;
  return { row, tick, button };
}

/** @param {string} tally such as "2 errors, 1 passed" */
function makeCounts(tally) {
  return tally.split(/(?<=, )/).map((text) => {
    const count = make("span", text);
    count.dataset.status = text.match(/^\d+ (error|fail|missing|updated|flaky|known-failure|passed|skipped|unused|warning|slower|inconclusive|faster)/)?.[1];
    return count;
  });
}

/** What the reader has chosen outlasts a reload, unless that brings the page of another run. */
const choices = {
  page: JSON.stringify([report.runs, report.verdicts]),
  link: location.hash,
  retry: 0,
  save() {
    const ticks = [...rows.keys()].filter((index) => rows[index].tick.checked);
    const state = { page: this.page, ticks, filter: filter.value, folder: pageFolder.value, view: document.body.dataset.view };
    clearTimeout(this.retry);
    try {
      history.replaceState(state, "", this.link || null);
    } catch {
      this.retry = setTimeout(() => this.save(), 1000); // a key that is held down passes the browser's rate limit
    }
  },
  /** @returns {{ticks?: number[], filter?: string, folder?: string, view?: string}} */
  load() {
    return history.state?.page === this.page ? history.state : {};
  },
};

/** The ticked cases, or else all that the filter lets through. */
function showCommands() {
  const item = report.cases[selected];
  const approvable = [...rows.keys()].filter((index) => report.cases[index].approves);
  const ticked = approvable.filter((index) => rows[index].tick.checked);
  const chosen = ticked.length > 0 ? ticked : approvable.filter((index) => !rows[index].row.hidden);
  const isAll = ticked.length === 0 && chosen.length === approvable.length;
  const commands = report.runs.flatMap((run, index) => {
    const cases = chosen.map((at) => report.cases[at]).filter((one) => one.run === index);
    return cases.length > 0 ? approveCommand(run, cases, isAll) : [];
  });
  setText("#approve-all span", isAll ? `Approve all (${chosen.length})` : `Approve ${chosen.length} ${ticked.length > 0 ? "ticked" : "shown"}`);
  setCommand("#approve-all", commands.join("\n"));
  setCommand("#approve", item?.approves ? approveCommand(report.runs[item.run], [item], false) : "");
  element("#folder", HTMLElement).hidden = !item?.approves;
  if (item?.approves) {
    const run = report.runs[item.run];
    const first = pageFolder.value.trim() || isFetched(run) ? "" : `If the results are not in ${run.folderAsNamed}, download them and enter the folder. `;
    setText("#folder small", `${first}Run the command where ${run.suite} is found, or add --suite.`);
  }
  choices.save();
}

/** @param {CaseData} item */
function linkOf({ name, run }) {
  return [name, report.runs[run].origin ?? ""].filter(Boolean);
}

/** @param {number} index */
function select(index) {
  for (const [at, isCurrent] of /** @type {const} */ ([[selected, false], [index, true]])) {
    rows[at].button.setAttribute("aria-current", String(isCurrent));
    rows[at].button.tabIndex = rows[at].tick.tabIndex = isCurrent ? 0 : -1;
  }
  // Only the list scrolls: on a phone, scrollIntoView would take the page away from the picture.
  const list = element("#cases", HTMLElement);
  const [row, view] = [rows[index].row, list].map((each) => each.getBoundingClientRect());
  list.scrollTop += Math.min(row.top - view.top, 0) || Math.max(row.bottom - view.bottom, 0);
  selected = index;
  const item = report.cases[index];
  choices.link = `#${linkOf(item).map(encodeURIComponent).join("&")}`;
  element("#unknown", HTMLElement).hidden = true;
  caseView.show(item, report.runs[item.run]);
  showCommands();
}

/** @param {string} view "tests", "benchmarks" or "steps" */
function showView(view) {
  document.body.dataset.view = view;
  for (const button of element("#views", HTMLElement).querySelectorAll("button")) button.ariaPressed = String(button.value === view);
}

/** Opens the case that the address names. A link to one that is not here opens none. */
function followLink() {
  /** @type {(text: string) => string} */
  const decode = (text) => new URLSearchParams(`a=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("a") ?? "";
  const link = (choices.link = location.hash).slice(1);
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
  rows[index].button.focus({ preventScroll: true });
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
  else showCommands();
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
  if (event.target === filter || event.target === pageFolder) {
    if (key === "enter" || key === "escape") /** @type {HTMLElement} */ (event.target).blur();
    return;
  }
  const isBrowsers = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr, which types [ and ]
  const isControls = key.startsWith("arrow") && [viewer.split, viewer.exposure, viewer.channel].some((one) => one === event.target);
  if (isBrowsers || isControls || !Object.hasOwn(KEYS, key) || rows.length === 0 || document.body.dataset.view === "benchmarks") return;
  event.preventDefault();
  KEYS[key](event.shiftKey ? 10 : 1);
}

function listen() {
  element("#modes", HTMLElement).querySelectorAll("button").forEach((button, index) => {
    KEYS[index + 1] = button.onclick = () => viewer.choose(/** @type {Mode} */ (button.dataset.mode));
  });
  const buttons = { "#fit": "0", "#find": "f", "#next": "n", "#zoom-in": "+", "#zoom-out": "-", "#earlier": "k", "#later": "j" };
  for (const [id, key] of Object.entries(buttons)) element(id, HTMLButtonElement).onclick = () => KEYS[key](1);
  for (const button of element("#views", HTMLElement).querySelectorAll("button")) {
    button.onclick = () => {
      showView(button.value);
      choices.save();
    };
  }
  element("#auto", HTMLButtonElement).onclick = () => viewer.fitExposure();
  const opened = element("#partial input", HTMLInputElement);
  element("#partial button", HTMLButtonElement).onclick = () => opened.click();
  opened.onchange = () => {
    loader.openedFiles = [...(opened.files ?? [])];
    caseView.reload();
  };
  pageFolder.oninput = showCommands;
  filter.addEventListener("input", () => applyFilter(true));
  addEventListener("hashchange", () => {
    if (rows.length === 0) return;
    if (report.benchmarks) showView("tests");
    followLink();
  });
  document.addEventListener("keydown", onKey);
}

function showReport() {
  const { benchmarks, runs } = report;
  document.title = [report.verdicts, report.title].filter(Boolean).join(" | ");
  setText("#title", report.title);
  element("#tally", HTMLElement).append(...makeCounts(report.tally));
  element("#benchmark-tally", HTMLElement).append(...makeCounts(benchmarks?.tally ?? ""));
  element("#views", HTMLElement).classList.toggle("both", Boolean(benchmarks) && runs.length > 0);
  element("#incomplete", HTMLElement).hidden = report.missingShards.length === 0;
  setText("#incomplete", `This report is incomplete. ${report.missingShards.join(". ")}.`);
  element("#unused", HTMLElement).hidden = report.unusedGoldens.length === 0;
  setText("#unused summary", `Unused goldens (${report.unusedGoldens.length})`);
  setList("#unused ul", report.unusedGoldens);
  setList("#run-warnings", report.warnings);

  const saved = choices.load();
  const opensBenchmarks = benchmarks && (runs.length === 0 || (report.passed && !benchmarks.passed && !location.hash));
  showView(saved.view ?? ("steps" in data ? "steps" : opensBenchmarks ? "benchmarks" : "tests"));
  pageFolder.value = saved.folder ?? defaultPageFolder();
  filter.value = saved.filter ?? "";
  for (const index of saved.ticks ?? []) rows[index].tick.checked = true;
  const list = element("#cases", HTMLElement);
  for (const { row } of rows) list.append(row);
  element("main", HTMLElement).hidden = true;
  if (rows.length > 0) followLink();
  findFetchable(runs.filter((_, index) => report.cases.some((item) => item.run === index && item.approves))).then(showCommands);
}

listen();
showReport();
