// Shows an act's form in a dialog. That lies outside what live updates touch, so nothing typed in it is lost.
import { parse, part, toast } from "./page.js";
import { ignoreSecondTaps } from "./taps.js";

const NO_ANSWER = "The daemon did not answer. Check that it is running, then try again: nothing is done twice.";
const WAITING = "Waiting for the daemon…";
/** After how long a request says that it is waiting, and gives up. */
const SLOW_MS = 1000;
const PATIENCE_MS = 12_000;

const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));

/** @param {() => void} acted is called after each act that succeeded */
export function startActs(acted) {
  ignoreSecondTaps(dialog);
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[data-act], dialog a[data-close]");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (dialog.open) dialog.close();
    else open(link.href).catch(() => toast(NO_ANSWER));
  });
  dialog.addEventListener("input", (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (field.name === "due") sayTime(field).catch(() => {}); // Sending the form says the same.
  });
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const say = (/** @type {string} */ text) => (dialog.open && form.isConnected ? void (part("refusal").textContent = text) : toast(text));
    const { done, refusal } = await send(form, say).catch(() => ({ done: "", refusal: NO_ANSWER }));
    form.ariaBusy = null;
    if (refusal) {
      say(refusal);
      return form.querySelector("#refusal")?.scrollIntoView({ block: "nearest" });
    }
    if (form.isConnected) dialog.close();
    toast(done);
    acted();
  });
}

/**
 * Asks the daemon, and says so if that takes long.
 * @param {string} url
 * @param {(text: string) => void} say
 * @param {RequestInit} [options]
 */
async function ask(url, say, options) {
  const slow = setTimeout(say, SLOW_MS, WAITING);
  try {
    return await parse(await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }));
  } finally {
    clearTimeout(slow);
  }
}

/** @param {string} href */
async function open(href) {
  const page = await ask(href, toast);
  const form = page.getElementById("act");
  if (!form) return toast(refusalIn(page));
  if (dialog.open) return; // the answer to a second tap
  dialog.replaceChildren(form);
  dialog.showModal();
}

/**
 * @param {HTMLFormElement} form
 * @param {(text: string) => void} say
 */
async function send(form, say) {
  const body = new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form)]));
  const page = await ask(form.action, say, { method: "POST", body, headers: { "Kept-Dialog": "yes" } });
  const done = page.getElementById("done")?.textContent ?? "";
  const subject = page.getElementById("act-subject");
  if (subject) form.querySelector("#act-subject")?.replaceWith(subject);
  return { done, refusal: done ? "" : refusalIn(page) };
}

/**
 * Shows which time the daemon reads in what has been typed.
 * @param {HTMLInputElement} field
 */
async function sayTime(field) {
  const due = field.value;
  const page = await parse(await fetch(`when?${new URLSearchParams({ due })}`));
  if (field.value === due && field.isConnected) part("understood").textContent = page.getElementById("done")?.textContent ?? "";
}

/** @param {Document} page */
function refusalIn(page) {
  return page.getElementById("refusal")?.textContent || NO_ANSWER;
}
