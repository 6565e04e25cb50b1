"use strict";

(() => {
  const controls = /** @type {HTMLFormElement} */ (document.querySelector("#controls"));
  const { search, order, found } = controls;
  const figures = [...document.querySelectorAll("figure")];

  function applySearch() {
    /** @type {string[]} */
    const words = search.value.toLowerCase().split(/[\s/\\]+/).filter(Boolean);
    /** Returns how many are left. @type {(items: HTMLElement[]) => number} */
    const sift = (items) => {
      for (const item of items) {
        const text = item.textContent.toLowerCase();
        item.hidden = !words.every((word) => text.includes(word));
      }
      return items.filter(({ hidden }) => !hidden).length;
    };
    let count = sift(figures);
    for (const cause of /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".cause"))) {
      const left = sift([...cause.querySelectorAll("li")]);
      cause.hidden = left === 0;
      cause.open ||= words.length > 0 && left > 0 && left <= 10;
      count += left;
    }
    found.value = words.length > 0 ? `${count} found` : "";
  }

  function applyOrder() {
    /** @type {(figure: HTMLElement) => number} */
    const key = (figure) => Number(figure.dataset[order.value] ?? 0);
    for (const figure of [...figures].sort((a, b) => key(b) - key(a))) figure.parentElement?.append(figure);
  }

  search.oninput = applySearch;
  order.onchange = applyOrder;
  controls.onsubmit = (event) => event.preventDefault();
  controls.hidden = false;
})();
