/* global clamp, element, findDifferences, make, setText, valueText */
/* exported Viewer */
"use strict";

/** @typedef {"golden" | "candidate" | "diff" | "slider" | "flicker"} Mode */

const HEAT_MAP_KEY = "Wrong: red (faint) to white (strong). Forgiven: blue. NaN or infinite: magenta";
const FLICKER_MILLISECONDS = 500;
const ZOOM_FOR_VALUES = 56; // four lines of text fit in a pixel

/** Shows the pictures of one case or output, with zoom and pan. */
class Viewer {
  canvas = element("#canvas", HTMLCanvasElement);
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  split = element("#split", HTMLInputElement);
  channel = element("#channel", HTMLSelectElement);
  exposure = element("#exposure", HTMLInputElement);
  /** @type {Pictures} */
  pictures = {};
  /** @type {Region | null} */
  where = null;
  /** @type {Difference[]} */
  differences = [];
  difference = -1; // the one that was last gone to
  /** @type {Mode} */
  chosenMode = "slider";
  flickerShowsGolden = true;
  size = { width: 1, height: 1 };
  zoom = 1;
  isFitted = true; // until the reader zooms or pans
  centre = { x: 0, y: 0 }; // of the view, in pixels of the picture
  chosenPixel = { x: 0, y: 0 }; // the worst, until the reader clicks or goes to another
  /** @type {Point | null} */
  hoveredPixel = null;
  black = 0; // the value that is drawn as black
  reference = "golden"; // what the reader knows that side as
  /** @type {(pixel: Point) => string} */
  describeObject = () => "";

  /** @param {boolean} showsSteps of a frame, and not cases */
  constructor(showsSteps) {
    this.showsSteps = showsSteps;
    if (showsSteps) this.chosenMode = "candidate";
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.draw())).observe(this.canvas);
    for (const control of [this.split, this.exposure]) control.addEventListener("input", () => this.draw());
    this.channel.addEventListener("input", () => this.resetExposure());
    this.listenToPointer();
    setInterval(() => {
      this.flickerShowsGolden = !this.flickerShowsGolden;
      if (this.mode() === "flicker") this.draw();
    }, FLICKER_MILLISECONDS);
  }

  /** The pixel that is read out. */
  get cursor() {
    return this.hoveredPixel ?? this.chosenPixel;
  }

  set cursor(pixel) {
    [this.chosenPixel, this.hoveredPixel] = [pixel, null];
  }

  /** One pointer drags the picture or the divider, and two pinch. */
  listenToPointer() {
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    let dragsDivider = false;
    /** @type {(event: PointerEvent) => Point} */
    const pixelUnder = (event) => this.nearestPixel(this.toPicture(event.offsetX, event.offsetY));
    this.canvas.addEventListener("pointerdown", (event) => {
      pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
      dragsDivider = pressed.size === 1 && this.isOnDivider(event);
      this.canvas.setPointerCapture(event.pointerId);
      if (pressed.size === 1 && (!dragsDivider || event.pointerType === "touch")) this.cursor = pixelUnder(event);
      this.draw();
    });
    this.canvas.addEventListener("pointerleave", () => {
      this.hoveredPixel = null;
      this.draw();
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      this.canvas.addEventListener(type, (event) => pressed.delete(event.pointerId));
    }
    this.canvas.addEventListener("pointermove", (event) => {
      const [from, to] = [pressed.get(event.pointerId), { x: event.offsetX, y: event.offsetY }];
      const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
      if (from) pressed.set(event.pointerId, to);
      if (from && other) {
        /** @type {(point: Point) => number} */
        const distance = (point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
        return this.zoomBy(distance(to) / distance(from), this.toPicture(other.x, other.y));
      }
      if (from && dragsDivider) {
        this.split.valueAsNumber = (100 * to.x) / this.canvas.clientWidth;
      } else if (from) {
        this.centre = { x: this.centre.x - (to.x - from.x) / this.zoom, y: this.centre.y - (to.y - from.y) / this.zoom };
        this.isFitted = false;
      }
      this.canvas.style.cursor = this.isOnDivider(event) ? "ew-resize" : "";
      this.hoveredPixel = pixelUnder(event);
      this.draw();
    });
    this.canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(event.deltaY < 0 ? 1.25 : 0.8, this.toPicture(event.offsetX, event.offsetY));
    });
  }

  /** @param {Pictures} pictures @param {Region | null} where @param {number[]} wrongPixels by index, if any are listed */
  show(pictures, where, wrongPixels) {
    this.pictures = pictures;
    this.where = where;
    const all = Object.values(pictures);
    const size = { width: Math.max(...all.map((p) => p.width)), height: Math.max(...all.map((p) => p.height)) };
    // From step to step, the reader follows one place.
    const keepsView = this.showsSteps && size.width === this.size.width && size.height === this.size.height;
    this.size = size;
    const [x, y, width, height] = where ?? [0, 0, this.size.width, this.size.height];
    const listed = [...new Set(wrongPixels)].map((index) => this.pixelAt(index));
    this.differences = pictures.diff?.values && !pictures.diff.isPreview
      ? findDifferences(pictures.diff.values)
      : listed.map((worst) => ({ region: [worst.x, worst.y, 1, 1], worst, heat: 0 }));
    this.difference = -1;
    if (!keepsView) this.cursor = this.differences[0]?.worst ?? { x: x + (width >> 1), y: y + (height >> 1) };

    const values = pictures.candidate?.values;
    const channels = values && values.channels.length > 1 ? values.channels : [];
    this.channel.replaceChildren(Object.assign(make("option", channels.length ? "Colour" : "Value"), { value: "" }), ...channels.map((name) => make("option", name)));
    element("#look", HTMLElement).hidden = !values;
    this.resetExposure();
    if (!keepsView || this.isFitted) this.fit();
    if (this.differences.length === 0) return;
    // The divider starts in the worst difference, or beside a small one, which the golden's side could otherwise hide.
    const [left, , across] = this.differences[0].region;
    const start = across * this.zoom < 32 ? this.toScreen(left, 0).x - 16 : this.toScreen(left + (across >> 1), 0).x;
    this.split.valueAsNumber = (100 * start) / Math.max(this.canvas.clientWidth, 1);
    this.draw();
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
    this.isFitted = false;
    this.draw();
  }

  fit() {
    this.frame([0, 0, this.size.width, this.size.height], 0.98);
    this.isFitted = true;
  }

  find() {
    if (this.where) this.frame(this.where, 0.7);
  }

  /** Goes to the next place where pixels are wrong. @param {1 | -1} direction */
  nextDifference(direction) {
    const count = this.differences.length;
    if (count === 0) return;
    this.difference = (Math.max(this.difference, direction < 0 ? 0 : -1) + direction + count) % count;
    this.cursor = this.differences[this.difference].worst;
    this.frame(this.differences[this.difference].region, 0.7);
  }

  /** @param {number} index of a pixel */
  goToPixel(index) {
    this.cursor = this.pixelAt(index);
    this.frame([this.cursor.x, this.cursor.y, 1, 1], 0.7);
  }

  /** @param {number} index */
  pixelAt(index) {
    const width = this.pictures.candidate?.width ?? 1;
    return { x: index % width, y: Math.floor(index / width) };
  }

  /** Levels are shown as they are. Floats and integers may have any range. */
  resetExposure() {
    if ((this.pictures.candidate?.values?.kind ?? "levels") !== "levels") return this.fitExposure();
    [this.exposure.valueAsNumber, this.black] = [0, 0];
    this.draw();
  }

  /** Makes white of all but the brightest hundredth, so that a sun does not leave the rest black. */
  fitExposure() {
    const { golden, candidate } = this.pictures;
    const { opaque = 1, kind, channels = [] } = candidate?.values ?? {};
    const sides = [golden, candidate].map((picture) => picture?.magnitudes(this.channel.value) ?? []).filter(({ length }) => length > 0);
    const least = Math.min(...sides.map((sizes) => sizes[0]));
    const most = Math.max(...sides.map((sizes) => sizes[Math.floor(0.99 * sizes.length)]));
    // A depth buffer's values lie close together.
    this.black = kind === "floats" && channels.length === 1 && least > most / 2 && least < most ? least : 0;
    this.exposure.valueAsNumber = most > 0 ? Math.floor(2 * Math.log2(opaque / (most - this.black))) / 2 : 0;
    this.draw();
  }

  /** The middle of the cursor's pixel, unless that is out of view. */
  cursorInView() {
    const middle = { x: this.cursor.x + 0.5, y: this.cursor.y + 0.5 };
    const { x, y } = this.toScreen(middle.x, middle.y);
    return x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight ? null : middle;
  }

  /** @param {number} factor @param {Point} [fixed] the point that stays where it is */
  zoomBy(factor, fixed = this.cursorInView() ?? this.centre) {
    const zoom = clamp(this.zoom * factor, 0.01, 128);
    const ratio = this.zoom / zoom;
    this.centre = { x: fixed.x + (this.centre.x - fixed.x) * ratio, y: fixed.y + (this.centre.y - fixed.y) * ratio };
    this.zoom = zoom;
    this.isFitted = false;
    this.draw();
  }

  /** @param {number} percent */
  moveDivider(percent) {
    this.split.valueAsNumber += percent;
    this.choose("slider");
  }

  /** Moves the cursor, and the view if the cursor would leave it. @param {number} right @param {number} down */
  step(right, down) {
    this.cursor = this.nearestPixel({ x: this.cursor.x + right, y: this.cursor.y + down });
    if (!this.cursorInView()) this.centre = this.cursor;
    this.draw();
  }

  /** @param {Point} point */
  nearestPixel({ x, y }) {
    return { x: clamp(Math.floor(x), 0, this.size.width - 1), y: clamp(Math.floor(y), 0, this.size.height - 1) };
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

  /** Where pixels show their values it runs between them, since half of each side's digits would read as a third value. */
  divider() {
    const x = (this.canvas.clientWidth * this.split.valueAsNumber) / 100;
    return Math.round(this.zoom < ZOOM_FOR_VALUES ? x : this.toScreen(Math.round(this.toPicture(x, 0).x), 0).x);
  }

  /** @param {"golden" | "candidate"} side */
  nameOf(side) {
    return side === "golden" ? this.reference : this.showsSteps ? "after" : side;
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
    setText("#left-label", left === "diff" ? HEAT_MAP_KEY : this.nameOf(left));
    setText("#right-label", mode === "slider" ? this.nameOf("candidate") : "");
    setText("#object", this.describeObject(this.cursor));
    this.updateControls();
  }

  /** @param {Picture | undefined} picture @param {number} left @param {number} right */
  drawPicture(picture, left, right) {
    const look = { channel: this.channel.value, exposure: this.exposure.valueAsNumber, black: this.black };
    const image = picture?.drawn(picture === this.pictures.diff ? { channel: "", exposure: 0, black: 0 } : look);
    if (!picture || !image) return;
    const context = this.context;
    const { x, y } = this.toScreen(0, 0);
    const [width, height] = [picture.width, picture.height].map((side) => Math.round(side * this.zoom));
    context.save();
    context.beginPath();
    context.rect(left, 0, right - left, this.canvas.clientHeight);
    context.clip();
    context.fillStyle = this.checkerboard;
    context.fillRect(x, y, width, height);
    context.imageSmoothingEnabled = this.zoom < 1;
    context.imageSmoothingQuality = "high";
    context.drawImage(image, x, y, width, height);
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
    Object.assign(this.context, { font: "11px ui-monospace, Consolas, monospace", textAlign: "center" });
    for (let y = Math.floor(first.y); y < last.y; y++) {
      for (let x = Math.floor(first.x); x < last.x; x++) {
        const middle = this.toScreen(x + 0.5, y + 0.5);
        const texts = picture.at(x, y).slice(0, 4).map(valueText);
        if (texts.length === 0) continue;
        const width = Math.min(7 * Math.max(...texts.map((text) => text.length)), this.zoom - 8);
        const top = middle.y - 6 * texts.length;
        this.context.fillStyle = "#000a";
        this.context.fillRect(middle.x - width / 2 - 2, top - 1, width + 4, 12 * texts.length + 2);
        this.context.fillStyle = "#fff";
        texts.forEach((text, i) => this.context.fillText(text, middle.x, top + 10 + 12 * i, width));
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
    context.roundRect(this.divider() - 6, this.canvas.clientHeight - 76, 12, 36, 6);
    context.fill();
  }

  updateControls() {
    for (const button of element("#modes", HTMLElement).querySelectorAll("button")) {
      const mode = /** @type {Mode} */ (button.dataset.mode);
      button.disabled = !this.canShow(mode);
      button.ariaPressed = String(mode === this.mode());
      if (mode === "golden" || mode === "candidate") setText(`[data-mode=${mode}] span`, this.nameOf(mode));
    }
    this.split.style.visibility = this.mode() === "slider" ? "" : "hidden";
    element("#find", HTMLButtonElement).disabled = !this.where;
    element("#next", HTMLButtonElement).disabled = this.differences.length === 0;
    setText("#place", this.difference >= 0 ? `${this.difference + 1} of ${this.differences.length}` : `${this.differences.length} in all`);
    element("#place", HTMLElement).hidden = this.differences.length === 0;
    setText("#zoom", `${Math.round(100 * this.zoom)}%`);
    setText("#stops", `${this.exposure.valueAsNumber > 0 ? "+" : ""}${this.exposure.valueAsNumber}${this.black ? ` from ${this.black.toPrecision(4)}` : ""}`);

    const { x, y } = this.cursor;
    const [golden, candidate] = [this.pictures.golden?.at(x, y) ?? [], this.pictures.candidate?.at(x, y) ?? []];
    const change = candidate.slice(0, golden.length).map((value, i) => {
      const by = Object.is(value, golden[i]) ? 0 : value - golden[i];
      return `${by > 0 ? "+" : ""}${Number.isInteger(by) ? by : Number(by.toPrecision(4))}`;
    });
    const parts = Object.entries({ [this.nameOf("golden")]: golden.map(valueText), [this.nameOf("candidate")]: candidate.map(valueText), change })
      .filter(([, values]) => values.length > 0)
      .map(([name, values]) => `${name} ${values.join(" ")}`);
    setText("#pixel", [`(${x}, ${y})`, ...parts].join("   "));
  }
}
