// Shows an act's form in a dialog. That lies outside what live updates touch, so nothing typed in it is lost.
import { parse, part, toast } from "./page.js";

const NO_ANSWER = "The daemon did not answer. Check that it is running, then try again.";

const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));

/** @param {() => void} acted is called after each act that succeeded */
export function startActs(acted) {
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[data-act], dialog a[data-close]");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (dialog.open) dialog.close();
    else open(link.href).catch(() => toast(NO_ANSWER));
  });
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const refusal = await send(form).catch(() => NO_ANSWER);
    form.ariaBusy = null;
    if (refusal) {
      if (dialog.open && form.isConnected) part("refusal").textContent = refusal;
      else toast(refusal);
      return;
    }
    if (form.isConnected) dialog.close();
    toast(form.dataset.done ?? "");
    acted();
  });
}

/** @param {string} href */
async function open(href) {
  const page = await parse(await fetch(href));
  const form = page.getElementById("act");
  if (!form) return toast(refusalIn(page));
  dialog.replaceChildren(form);
  dialog.showModal();
  dialog.scrollTop = 0; // the focus goes to the first field, but a long task is to be read from its beginning
}

/**
 * Returns why the act was refused, or "".
 * @param {HTMLFormElement} form
 */
async function send(form) {
  const fields = /** @type {string[][]} */ ([...new FormData(form)]);
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(fields), redirect: "manual" });
  if (response.type === "opaqueredirect") return "";
  const page = await parse(response);
  const subject = page.getElementById("act-subject");
  if (subject) form.querySelector("#act-subject")?.replaceWith(subject);
  return refusalIn(page);
}

/** @param {Document} page */
function refusalIn(page) {
  return page.getElementById("refusal")?.textContent || NO_ANSWER;
}
