/* exported Viewer, element */
"use strict";

/**
 * @typedef {"golden" | "candidate" | "diff"} PictureKind
 * @typedef {PictureKind | "slider" | "flicker"} Mode
 * @typedef {{pixels: ImageData, bitmap: ImageBitmap}} Picture
 * @typedef {Partial<Record<PictureKind, Picture>>} Pictures
 * @typedef {[x: number, y: number, width: number, height: number]} Region
 */

/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(picture: Picture | undefined, x: number, y: number) => number[]} */
function channelsAt(picture, x, y) {
  if (!picture || x < 0 || y < 0 || x >= picture.pixels.width || y >= picture.pixels.height) return [];
  const at = 4 * (y * picture.pixels.width + x);
  return [...picture.pixels.data.subarray(at, at + 4)];
}

/**
 * Where the heat map is hottest, or else the middle of the region.
 * @param {Pictures} pictures
 * @param {Region} region
 */
function worstPixel({ diff }, [left, top, width, height]) {
  let worst = { x: left + (width >> 1), y: top + (height >> 1) };
  if (!diff) return worst;
  const { data, width: pitch } = diff.pixels;
  /** Wrong pixels alone are more red than blue, and grow lighter with the error. @type {(at: number) => number} */
  const heat = (at) => (data[at] > data[at + 2] + 30 ? data[at] + data[at + 1] + data[at + 2] : 0);
  let most = heat(4 * (worst.y * pitch + worst.x));
  for (let y = top; y < top + height; y++) {
    for (let x = left; x < left + width; x++) {
      const here = heat(4 * (y * pitch + x));
      if (here > most) [most, worst] = [here, { x, y }];
    }
  }
  return worst;
}

const LABELS = {
  golden: "Golden",
  candidate: "Candidate",
  diff: "Wrong: red (faint) to white (strong). Forgiven: blue",
};
const FLICKER_MILLISECONDS = 500;
const ZOOM_FOR_VALUES = 56; // four lines of text fit in a pixel

/** Shows the pictures of one case, with zoom and pan. */
class Viewer {
  canvas = element("#canvas", HTMLCanvasElement);
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  split = element("#split", HTMLInputElement);
  /** @type {Pictures} */
  pictures = {};
  /** @type {Region | null} */
  where = null;
  /** @type {Mode} */
  chosenMode = "slider";
  flickerShowsGolden = true;
  size = { width: 1, height: 1 };
  zoom = 1;
  centre = { x: 0, y: 0 }; // of the view, in pixels of the picture
  cursor = { x: 0, y: 0 };

  constructor() {
    new ResizeObserver(() => this.fit()).observe(this.canvas);
    this.split.addEventListener("input", () => this.draw());
    this.listenToPointer();
    setInterval(() => {
      this.flickerShowsGolden = !this.flickerShowsGolden;
      if (this.mode() === "flicker") this.draw();
    }, FLICKER_MILLISECONDS);
  }

  listenToPointer() {
    let dragsDivider = false;
    this.canvas.addEventListener("pointerdown", (event) => {
      dragsDivider = this.isOnDivider(event);
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons && dragsDivider) {
        this.split.valueAsNumber = (100 * event.offsetX) / this.canvas.clientWidth;
      } else if (event.buttons) {
        this.centre = { x: this.centre.x - event.movementX / this.zoom, y: this.centre.y - event.movementY / this.zoom };
      }
      this.canvas.style.cursor = this.isOnDivider(event) ? "ew-resize" : "";
      const { x, y } = this.toPicture(event.offsetX, event.offsetY);
      this.pointAt(x, y);
    });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, this.toPicture(event.offsetX, event.offsetY));
    });
  }

  /** @param {Pictures} pictures @param {Region | null} where */
  show(pictures, where) {
    for (const old of Object.values(this.pictures)) old.bitmap.close();
    this.pictures = pictures;
    this.where = where;
    const all = Object.values(pictures).map((picture) => picture.pixels);
    this.size = { width: Math.max(...all.map((p) => p.width)), height: Math.max(...all.map((p) => p.height)) };
    this.cursor = worstPixel(pictures, where ?? [0, 0, this.size.width, this.size.height]);
    this.fit();
  }

  /** @param {Mode} mode */
  canShow(mode) {
    return mode === "slider" || mode === "flicker" ? "golden" in this.pictures : mode in this.pictures;
  }

  /** @returns {Mode} */
  mode() {
    return this.canShow(this.chosenMode) ? this.chosenMode : "candidate";
  }

  /** @param {Mode} mode */
  choose(mode) {
    if (this.canShow(mode)) this.chosenMode = mode;
    this.draw();
  }

  /** @param {Region} region @param {number} share of the view that it is to fill */
  frame([x, y, width, height], share) {
    const zoom = share * Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    this.zoom = clamp(zoom > 3 ? Math.floor(zoom) : zoom, 0.01, 64); // large pixels should be of one size
    this.centre = { x: x + width / 2, y: y + height / 2 };
    this.draw();
  }

  fit() {
    this.frame([0, 0, this.size.width, this.size.height], 0.98);
  }

  find() {
    if (this.where) this.frame(this.where, 0.7);
  }

  /** @param {number} factor @param {{x: number, y: number}} [fixed] the point that stays where it is */
  zoomBy(factor, fixed = { x: this.cursor.x + 0.5, y: this.cursor.y + 0.5 }) {
    const zoom = clamp(this.zoom * factor, 0.01, 128);
    const shrink = this.zoom / zoom;
    this.centre = { x: fixed.x + (this.centre.x - fixed.x) * shrink, y: fixed.y + (this.centre.y - fixed.y) * shrink };
    this.zoom = zoom;
    this.draw();
  }

  /** @param {number} percent */
  moveDivider(percent) {
    this.split.valueAsNumber += percent;
    this.choose("slider");
  }

  /** Moves the cursor, and the view if the cursor would leave it. @param {number} right @param {number} down */
  step(right, down) {
    this.pointAt(this.cursor.x + right, this.cursor.y + down);
    const { x, y } = this.toScreen(this.cursor.x + 0.5, this.cursor.y + 0.5);
    if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight) this.centre = this.cursor;
    this.draw();
  }

  /** @param {number} x @param {number} y */
  pointAt(x, y) {
    this.cursor = { x: clamp(Math.floor(x), 0, this.size.width - 1), y: clamp(Math.floor(y), 0, this.size.height - 1) };
    this.draw();
  }

  /** @param {number} x @param {number} y */
  toScreen(x, y) {
    const { clientWidth, clientHeight } = this.canvas;
    return {
      x: Math.round(clientWidth / 2 - this.centre.x * this.zoom) + x * this.zoom,
      y: Math.round(clientHeight / 2 - this.centre.y * this.zoom) + y * this.zoom,
    };
  }

  /** @param {number} x @param {number} y */
  toPicture(x, y) {
    const origin = this.toScreen(0, 0);
    return { x: (x - origin.x) / this.zoom, y: (y - origin.y) / this.zoom };
  }

  divider() {
    return Math.round((this.canvas.clientWidth * this.split.valueAsNumber) / 100);
  }

  /** @param {PointerEvent} event */
  isOnDivider(event) {
    return this.mode() === "slider" && Math.abs(event.offsetX - this.divider()) < 14;
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    const mode = this.mode();
    const flickered = this.flickerShowsGolden ? "golden" : "candidate";
    const left = mode === "slider" ? "golden" : mode === "flicker" ? flickered : mode;
    this.drawPicture(this.pictures[left], 0, mode === "slider" ? this.divider() : width);
    if (mode === "slider") this.drawPicture(this.pictures.candidate, this.divider(), width);
    this.drawMarks();
    element("#left-label", HTMLElement).textContent = LABELS[left];
    element("#right-label", HTMLElement).textContent = mode === "slider" ? LABELS.candidate : "";
    this.updateControls();
  }

  /** @param {Picture | undefined} picture @param {number} left @param {number} right */
  drawPicture(picture, left, right) {
    if (!picture) return;
    const context = this.context;
    const { x, y } = this.toScreen(0, 0);
    const [width, height] = [picture.pixels.width * this.zoom, picture.pixels.height * this.zoom];
    context.save();
    context.beginPath();
    context.rect(left, 0, right - left, this.canvas.clientHeight);
    context.clip();
    context.fillStyle = this.checkerboard;
    context.fillRect(x, y, width, height);
    context.imageSmoothingEnabled = this.zoom < 1;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture.bitmap, x, y, width, height);
    if (this.zoom >= ZOOM_FOR_VALUES && picture !== this.pictures.diff) this.drawValues(picture);
    context.restore();
  }

  checkerboard = (() => {
    const tile = new OffscreenCanvas(16, 16);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    for (let i = 0; i < 4; i++) {
      context.fillStyle = i % 3 === 0 ? "#999" : "#777";
      context.fillRect(8 * (i % 2), 8 * (i >> 1), 8, 8);
    }
    return this.context.createPattern(tile, "repeat") ?? "#888";
  })();

  /** Writes each pixel's channels on it. @param {Picture} picture */
  drawValues(picture) {
    const first = this.toPicture(0, 0);
    const last = this.toPicture(this.canvas.clientWidth, this.canvas.clientHeight);
    this.context.font = "11px ui-monospace, Consolas, monospace";
    this.context.textAlign = "center";
    for (let y = Math.floor(first.y); y < last.y; y++) {
      for (let x = Math.floor(first.x); x < last.x; x++) {
        const channels = channelsAt(picture, x, y);
        const middle = this.toScreen(x + 0.5, y + 0.5);
        this.context.fillStyle = channels[0] + 2 * channels[1] + channels[2] > 512 ? "#000" : "#fff";
        channels.forEach((level, i) => this.context.fillText(String(level), middle.x, middle.y - 14 + 12 * i));
      }
    }
  }

  drawMarks() {
    const context = this.context;
    /** @type {(region: Region, margin: number, color: string) => void} */
    const outline = ([x, y, width, height], margin, color) => {
      const corner = this.toScreen(x, y);
      context.strokeStyle = color;
      context.strokeRect(corner.x - margin, corner.y - margin, width * this.zoom + 2 * margin, height * this.zoom + 2 * margin);
    };
    if (this.zoom >= 8) outline([this.cursor.x, this.cursor.y, 1, 1], 0.5, "#4df");
    context.setLineDash([5, 4]);
    if (this.where) outline(this.where, 6.5, "#fd4");
    if (this.mode() !== "slider") return;
    context.fillStyle = "#fff";
    context.shadowColor = "#000";
    context.shadowBlur = 3;
    context.fillRect(this.divider() - 1, 0, 2, this.canvas.clientHeight);
    context.beginPath();
    context.roundRect(this.divider() - 6, this.canvas.clientHeight - 52, 12, 36, 6);
    context.fill();
  }

  updateControls() {
    for (const button of element("#modes", HTMLElement).querySelectorAll("button")) {
      const mode = /** @type {Mode} */ (button.dataset.mode);
      button.disabled = !this.canShow(mode);
      button.ariaPressed = String(mode === this.mode());
    }
    this.split.style.visibility = this.mode() === "slider" ? "" : "hidden";
    element("#find", HTMLButtonElement).disabled = !this.where;
    element("#zoom", HTMLElement).textContent = `${Math.round(100 * this.zoom)}%`;

    const { x, y } = this.cursor;
    const golden = channelsAt(this.pictures.golden, x, y);
    const candidate = channelsAt(this.pictures.candidate, x, y);
    const change = candidate.slice(0, golden.length).map((level, i) => level - golden[i]);
    const parts = Object.entries({ golden, candidate, change: change.map((by) => (by > 0 ? `+${by}` : by)) })
      .filter(([, values]) => values.length > 0)
      .map(([name, values]) => `${name} ${values.join(" ")}`);
    element("#pixel", HTMLElement).textContent = [`(${x}, ${y})`, ...parts].join("   ");
  }
}
