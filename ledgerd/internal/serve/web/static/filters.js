// Keeps the list's form, its address and its rows in agreement, also when the person goes back.
import { refresh } from "./live.js";

/** @param {HTMLFormElement} form */
export function startFilters(form) {
  let shown = location.search;
  form.addEventListener("submit", () => widenForWords(form));

  // A choice applies at once. The page stays, so the focus does too.
  form.addEventListener("change", (event) => {
    if (/** @type {Element} */ (event.target).id === "find") return;
    widenForWords(form);
    history.pushState(null, "", `?${new URLSearchParams(/** @type {string[][]} */ ([...new FormData(form)]))}`);
    shown = location.search;
    delete form.dataset.last;
    refresh();
  });
  addEventListener("popstate", () => location.search !== shown && location.reload());
  // A browser may bring a page back with what was chosen in order to leave it.
  addEventListener("pageshow", (event) => event.persisted && form.reset());

  // When the person comes back, the page ends with the same row as now, so the next page still follows on from it.
  document.addEventListener("click", (event) => {
    if (!form.dataset.last || !(/** @type {Element} */ (event.target).closest("#rows a, #pager a"))) return;
    const url = new URL(location.href);
    url.searchParams.set("last", form.dataset.last);
    history.replaceState(null, "", url);
    shown = location.search;
  });
}

/**
 * Words are looked for in every state, unless one has been chosen.
 * @param {HTMLFormElement} form
 */
function widenForWords(form) {
  const [words, show] = ["q", "show"].map((name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)));
  if (words.value && !words.defaultValue && show.value === "live") show.value = "all";
}
