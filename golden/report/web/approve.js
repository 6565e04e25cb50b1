/* global element, setText */
/* exported approveCommand, defaultPageFolder, setCommand */
"use strict";

/** For the reader's shell, which need not be that of the machine that ran the suite. @param {string} word */
function shellQuote(word) {
  if (/^[\w+=./:-]+$/.test(word)) return word;
  if (!navigator.userAgent.includes("Windows")) return `'${word.replaceAll("'", "'\\''")}'`;
  // Double quotes serve both cmd and PowerShell, unless one of them would expand something.
  return /["$`%!\u2018-\u201e]|\\$/.test(word) ? `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${word}"`;
}

/** Where the page is now, if that is on a disk. Where its download will be, only the reader knows. */
function defaultPageFolder() {
  if (location.protocol !== "file:") return "DOWNLOADED-RESULTS";
  const path = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/(?=\w:)/, "");
  return (location.host && `//${location.host}`) + (path || "/");
}

/** @param {RunData} run @param {string[]} names none stands for every candidate */
function approveCommand(run, names) {
  const base = element("#folder input", HTMLInputElement).value.trim() || ".";
  const folder = run.folder === "." ? base : /^(\/|\w:)/.test(run.folder) ? run.folder : `${base}/${run.folder}`;
  const words = [folder.startsWith("-") ? `./${folder}` : folder, ...(run.id ? ["--run", run.id] : []), ...(names.some((name) => name.startsWith("-")) ? ["--"] : []), ...names];
  return `frameproof approve ${words.map(shellQuote).join(" ")}`;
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
