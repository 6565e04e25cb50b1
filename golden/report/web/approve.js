/* global addressOf, element, setText */
/* exported approveCommand, defaultPageFolder, findFetchable, isFetched, setCommand */
"use strict";

const IS_WINDOWS = navigator.userAgent.includes("Windows");

/** For the reader's shell, which need not be that of the machine that ran the suite. @param {string} word */
function shellQuote(word) {
  if (/^[\w+=./:-]+$/.test(word)) return word;
  if (!IS_WINDOWS) return `'${word.replaceAll("'", "'\\''")}'`;
  // Double quotes serve both cmd and PowerShell, unless one of them would expand something.
  return /["$`%!\u2018-\u201e]|\\$/.test(word) ? `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'` : `"${word}"`;
}

/** Where the page is now, if that is on a disk. Where its download will be, only the reader knows. */
function defaultPageFolder() {
  if (location.protocol !== "file:") return "";
  const path = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "").replace(/^\/(?=\w:)/, "");
  return (location.host && `//${location.host}`) + (path || "/");
}

/** Asks the page's server for each run's results as curl would, with no login. @param {RunData[]} runs */
async function findFetchable(runs) {
  if (location.protocol === "file:") return;
  const ask = async (/** @type {RunData} */ run) => {
    const response = await fetch(addressOf(run, "results.json"), { credentials: "omit", cache: "no-store", redirect: "error" });
    const results = await response.json();
    run.isFetchable = results.suite === run.suite && (results.run ?? "") === run.id;
  };
  await Promise.allSettled(runs.map(ask));
}

/** Whether its command downloads what it approves. @param {RunData} run */
function isFetched(run) {
  return Boolean(run.isFetchable) && !element("#folder input", HTMLInputElement).value.trim();
}

/**
 * The results are in the folder that the reader has entered, or else are fetched, or else are where the run left them.
 * @param {RunData} run @param {CaseData[]} cases @param {boolean} areAll
 */
function approveCommand(run, cases, areAll) {
  const base = element("#folder input", HTMLInputElement).value.trim();
  let folder = run.folder === "." ? base : /^(\/|\w:)/.test(run.folder) ? run.folder : `${base}/${run.folder}`;
  if (!base) folder = run.folderAsNamed ?? ".";
  const commands = [];
  if (isFetched(run)) {
    folder = `frameproof-results/run-${encodeURIComponent(run.id || "fetched")}`;
    const files = ["results.json", ...cases.flatMap(({ approves }) => approves ?? [])];
    // In PowerShell, "curl" is another program. Windows takes 8,191 characters in a line.
    for (let first = 0; first < files.length; first += 10) {
      const pairs = files.slice(first, first + 10).flatMap((file) => ["-o", `${folder}/${file}`, new URL(addressOf(run, file), location.href).href]);
      commands.push([IS_WINDOWS ? "curl.exe" : "curl", "-fgsS", "--create-dirs", ...pairs]);
    }
  }
  const names = areAll ? [] : cases.map(({ name }) => name);
  const options = [...(run.id ? ["--run", run.id] : []), ...(names.some((name) => name.startsWith("-")) ? ["--"] : [])];
  commands.push(["frameproof", "approve", folder.startsWith("-") ? `./${folder}` : folder, ...options, ...names]);
  return commands.map((words) => words.map(shellQuote).join(" ")).join("\n");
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
