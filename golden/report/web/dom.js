/* exported element, make, setList, setText, clamp */
"use strict";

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

/**
 * Strings become text nodes, so nothing that users wrote is ever parsed as markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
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

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
