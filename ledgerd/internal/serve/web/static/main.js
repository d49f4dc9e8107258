import { startActs } from "./acts.js";
import { refresh, startLive } from "./live.js";

/** Where this browser's pages are. Unlike a cookie, what is stored here is not shared with other ports. */
const HOME = "kept.home";

if (document.getElementById("pulse")) {
  startLive();
  startActs(refresh);
  localStorage.setItem(HOME, new URL(".", location.href).pathname);
}

/** @type {HTMLFormElement | null} */ (document.getElementById("signin"))?.submit();

const home = document.getElementById("signedout") && localStorage.getItem(HOME);
if (home && (await fetch(home, { method: "HEAD" })).ok) location.replace(home);
