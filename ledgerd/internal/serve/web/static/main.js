import { startActs } from "./acts.js";
import { refresh, startLive } from "./live.js";

/** Where this browser's pages are. Unlike a cookie, what is stored here is not shared with other ports. */
const HOME = "kept.home";

if (document.getElementById("pulse")) {
  startLive();
  startActs(refresh);
  localStorage.setItem(HOME, new URL(".", location.href).pathname);
}

// A finger cannot hover, so a tap on a day's bar gives its figures.
document.addEventListener("click", (event) => {
  const day = /** @type {Element} */ (event.target).closest(".chart g");
  const readout = day?.closest(".chart")?.querySelector(".readout");
  if (readout) readout.textContent = day?.querySelector("title")?.textContent ?? "";
});

const filters = /** @type {HTMLFormElement | null} */ (document.getElementById("filters"));
filters?.addEventListener("submit", () => {
  // Words are looked for in every state, unless one has been chosen.
  const [words, show] = ["q", "show"].map((name) => /** @type {HTMLInputElement} */ (filters.elements.namedItem(name)));
  if (words.value && !words.defaultValue && show.value === "live") show.value = "all";
});

/** @type {HTMLFormElement | null} */ (document.getElementById("signin"))?.submit();

const home = document.getElementById("signedout") && localStorage.getItem(HOME);
if (home && (await fetch(home, { method: "HEAD" })).ok) location.replace(home);
