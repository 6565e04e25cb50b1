/* global element, make, setList, setText */
/* exported CaseView */
"use strict";

/**
 * @typedef {object} Metrics
 * @property {{compared: number, differing: number, wrong: number, max_error: number}} pixels
 * @property {{wrong: number, nan: number, infinite: number, max_relative: number, max_ulps: number}} [values]
 * @property {number | null} psnr
 * @property {number} [ssim]
 * @property {{mean: number, max: number}} [flip]
 *
 * @typedef {[index: number, place: string, expected: string, found: string]} ListedValue
 *
 * @typedef {object} PartData the picture of a case, or one of its outputs
 * @property {string} name empty for the picture
 * @property {string} [tolerance]
 * @property {Metrics | null} [metrics]
 * @property {Region | null} [where]
 * @property {ListedValue[]} values
 * @property {number} group of its pictures, in the page's list of them
 *
 * @typedef {object} CaseData
 * @property {string} name
 * @property {number} run
 * @property {string} status
 * @property {string} [note]
 * @property {string[]} reasons
 * @property {string[]} [explanation]
 * @property {[node: string, material: string][]} [objects] for the ids from 1
 * @property {string[]} warnings
 * @property {string} input
 * @property {string[]} tags
 * @property {string} [adapter]
 * @property {string[] | null} [approves] the files that approving it reads, if it can be approved
 * @property {PartData[]} parts
 *
 * @typedef {Partial<Record<PictureKind, PictureSource>>} PictureGroup
 */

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

/** Messages spell a colour in hexadecimal, and the rest of the page in levels. @param {string} text */
function inLevels(text) {
  return text.replace(/(?<=(?:expected|found) )#((?:[0-9A-F]{2}){3,4})\b/g, (_, digits) =>
    (digits.padEnd(8, "F").match(/../g) ?? []).map((/** @type {string} */ pair) => parseInt(pair, 16)).join(" "),
  );
}

/** One of several lines is a compiler's message or a failed expectation, and keeps its columns. @param {string} text */
function makeReason(text) {
  const [, place = "", rest] = text.match(/^([^\n]+?\.\w+:\d+(?::\d+)?:(?= ))?(.*)$/s) ?? [];
  return Object.assign(make("li", ...(place ? [make("b", place)] : []), inLevels(rest)), { className: place || text.includes("\n") ? "code" : "" });
}

/** Shows one case, or one step of a frame. */
class CaseView {
  /** Shows the same part again. */
  reload = () => {};

  /** @param {Viewer} viewer @param {PictureLoader} loader @param {PictureGroup[]} groups */
  constructor(viewer, loader, groups) {
    this.viewer = viewer;
    this.loader = loader;
    this.groups = groups;
  }

  /** @param {CaseData} item @param {RunData} run */
  show(item, run) {
    Object.assign(element("main", HTMLElement), { hidden: false }).dataset.status = item.status;
    setText("#name", item.name);
    setText("#status", item.status);
    const source = [run.origin, item.input, run.against && `against ${run.against}`, item.tags.join(", "), item.adapter];
    setText("#source", source.filter(Boolean).join("  \u00b7  "));
    setText("#note", item.note ?? "");
    element("#reasons", HTMLElement).replaceChildren(...item.reasons.map(makeReason));
    setList("#explanation", item.explanation ?? []);
    setList("#warnings", item.warnings.filter((warning) => !item.reasons.includes(`--strict: ${warning}`)));
    const tabs = item.parts.map((part) => Object.assign(make("button", part.name || "picture"), { onclick: () => this.showPart(item, run, part) }));
    /** @type {(part: PartData) => boolean} */
    const hasFindings = (part) => part.values.length > 0 || "candidate" in this.groups[part.group];
    item.parts.forEach((part, at) => tabs[at].classList.toggle("flagged", hasFindings(part)));
    element("#parts", HTMLElement).replaceChildren(...(item.parts.some(({ name }) => name) ? tabs : []));
    this.showPart(item, run, item.parts.find(hasFindings) ?? item.parts[0]);
  }

  /** @param {PartData} part @param {boolean} areSteps */
  showValues({ values, metrics, group }, areSteps) {
    element("#values", HTMLElement).hidden = values.length === 0;
    const isListing = values.every(([, , expected]) => !expected);
    const total = metrics?.values?.wrong ?? 0;
    const wrong = total > values.length ? `The first ${values.length} of ${total} wrong values` : "Wrong values";
    setText("#values caption", isListing ? "Its first values" : areSteps ? "The first values that it changed" : wrong);
    setText("#values th:nth-child(2)", areSteps ? "Before" : "Expected");
    setText("#values th:nth-child(3)", areSteps ? "After" : "Found");
    const lines = values.map(([index, place, expected, found]) => {
      const change = Number(found) - Number(expected);
      const link = this.groups[group].candidate ? Object.assign(make("button", place), { onclick: () => this.viewer.goToPixel(index) }) : place;
      const cells = [link, expected, found, isListing || !Number.isFinite(change) ? "" : `${change > 0 ? "+" : ""}${Number(change.toPrecision(10))}`];
      return make("tr", ...cells.map((cell) => make("td", cell)));
    });
    element("#values tbody", HTMLElement).replaceChildren(...lines);
  }

  /** @param {CaseData} item @param {RunData} run @param {PartData} part */
  async showPart(item, run, part) {
    const reload = (this.reload = () => void this.showPart(item, run, part));
    element("#parts", HTMLElement).querySelectorAll("button").forEach((button, index) => {
      button.setAttribute("aria-pressed", String(item.parts[index] === part));
    });
    showFacts(part);
    this.showValues(part, this.viewer.showsSteps);

    // The last case's pictures must not stand under this one's name while its own are decoded.
    const { ids, ...sources } = this.groups[part.group];
    const section = element("#viewer", HTMLElement);
    section.hidden = !sources.candidate;
    section.style.visibility = "hidden";
    element("#partial", HTMLElement).hidden = true;
    if (section.hidden) return;
    let note = "";
    try {
      const loading = Object.entries(sources).map(async ([kind, source]) => [kind, await this.loader.load(source, run)]);
      /** @type {Pictures} */
      const pictures = Object.fromEntries(await Promise.all(loading));
      const idPicture = ids && (await this.loader.load(ids, run).catch(() => undefined));
      if (this.reload !== reload) return;
      this.viewer.reference = this.viewer.showsSteps ? "before" : run.against ? "base" : "golden";
      this.viewer.describeObject = ({ x, y }) => {
        const [red = 0, green = 0, blue = 0] = idPicture?.at(x, y) ?? [];
        const object = item.objects?.[red + 256 * green + 65536 * blue - 1];
        return object ? `node '${object[0]}', material '${object[1]}'` : "";
      };
      this.viewer.show(pictures, part.where ?? null, part.values.map(([index]) => index));
      section.style.visibility = "";
      if (pictures.candidate?.isPreview) note = "This is a small preview.";
      else if (!pictures.candidate?.values) note = "The values of its pixels are not in this page.";
    } catch (error) {
      if (this.reload !== reload) return;
      section.hidden = true;
      note = `Its pictures cannot be shown: ${error instanceof Error ? error.message : error}.`;
    }
    element("#partial", HTMLElement).hidden = !note;
    setText("#partial span", note);
  }
}
