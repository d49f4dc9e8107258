import { startActs } from "./acts.js";
import { startFilters } from "./filters.js";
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

const filters = document.getElementById("filters");
if (filters instanceof HTMLFormElement) startFilters(filters);

/** @type {HTMLFormElement | null} */ (document.getElementById("signin"))?.submit();

// A link is to a page, whichever browser opens it. One that is signed in has that page under its own home.
const wanted = document.getElementById("signedout")?.dataset.wanted;
const home = localStorage.getItem(HOME);
if (wanted !== undefined && home && (await fetch(home, { method: "HEAD" })).ok) location.replace(home + wanted);
