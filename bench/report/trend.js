"use strict";

// Marks the point of a plot that is nearest to the pointer, and writes its result and its time below.
document.querySelectorAll("figure").forEach((figure) => {
  const svg = figure.querySelector("svg");
  if (!svg || !figure.dataset.points) return;
  const results = /** @type {HTMLElement} */ (document.querySelector("#results")).children;
  const points = figure.dataset.points.split(";").map((point) => point.split(","));
  const mark = svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "circle"));
  const text = document.createElement("output");
  let chosen = 0;

  /** @param {number} index */
  const choose = (index) => {
    chosen = Math.min(Math.max(index, 0), points.length - 1);
    const [cx, cy, result, time] = points[chosen];
    for (const [name, value] of Object.entries({ cx, cy, r: "6", class: "mark" })) mark.setAttribute(name, value);
    text.replaceChildren(Object.assign(document.createElement("b"), { textContent: time }), ` ${results[Number(result)].textContent}`);
  };
  svg.onpointerdown = svg.onpointermove = ({ clientX }) => {
    const { left, width } = svg.getBoundingClientRect();
    const x = ((clientX - left) * svg.viewBox.baseVal.width) / width;
    const distance = (/** @type {number} */ index) => Math.abs(Number(points[index][0]) - x);
    choose(points.reduce((nearest, _, index) => (distance(index) < distance(nearest) ? index : nearest), 0));
  };

  // A long history has more points than a finger can tell apart.
  /** @type {(step: number, textContent: string, ariaLabel: string) => HTMLElement} */
  const stepper = (step, textContent, ariaLabel) =>
    Object.assign(document.createElement("button"), { textContent, ariaLabel, onclick: () => choose(chosen + step) });
  const readout = figure.appendChild(Object.assign(document.createElement("p"), { className: "point" }));
  readout.append(stepper(-1, "\u2039", "Earlier result"), stepper(1, "\u203a", "Later result"), text);
  choose(points.length - 1);
});
