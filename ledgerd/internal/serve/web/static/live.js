// Keeps asking for the page that is shown. The daemon answers once the ledger has grown.
import { morph } from "./morph.js";
import { parse, part } from "./page.js";

/** The least time between two updates, however busy the ledger is. */
const PACE_MS = 1000;
/** Well past the daemon's longest wait. A connection that a sleeping phone lost never fails by itself. */
const TIMEOUT_MS = 25_000;

const STATES = {
  live: ["Live", "good"],
  paused: ["Not updating", ""],
  away: ["Reconnecting…", "bad"],
  out: ["Signed out: run ledgerd open", "bad"],
};

let following = new AbortController();
let paused = false;

export function startLive() {
  part("pulse").hidden = false;
  part("pulse").addEventListener("click", () => {
    paused = !paused;
    refresh();
  });
  // A browser has six connections to a host, so a tab that is out of sight holds none.
  document.addEventListener("visibilitychange", refresh);
  show("live");
  restart(part("main").dataset.seen);
}

/** Fetches the page at once. One that is paused shows that much, and then stays as it is. */
export function refresh() {
  restart(undefined);
}

/** @param {string | undefined} seen */
function restart(seen) {
  following.abort();
  following = new AbortController();
  if (!document.hidden) void follow(seen, following.signal);
}

/**
 * @param {string | undefined} seen the size of the ledger that the page shows, if that is to be waited on
 * @param {AbortSignal} stop
 */
async function follow(seen, stop) {
  while (!stop.aborted) {
    const state = await update(seen, stop).catch(() => /** @type {const} */ ("away"));
    if (stop.aborted) return;
    show(paused ? "paused" : state);
    if (paused || state === "out") return;
    seen = state === "live" ? part("main").dataset.seen : undefined;
    await new Promise((resolve) => setTimeout(resolve, PACE_MS));
  }
}

/**
 * @param {string | undefined} seen
 * @param {AbortSignal} stop
 * @returns {Promise<keyof typeof STATES>}
 */
async function update(seen, stop) {
  // A list keeps its last row, or the next page would repeat those that new ones have pushed down.
  const url = new URL(location.href);
  const last = document.getElementById("filters")?.dataset.last;
  if (last) url.searchParams.set("last", last);
  const response = await fetch(url, {
    headers: seen ? { "Kept-Seen": seen } : {},
    signal: AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  if (!response.ok) return response.status === 401 ? "out" : "away";
  const fresh = await parse(response);
  const waiting = Number(part("main", fresh).dataset.waiting);
  if (waiting > Number(part("main").dataset.waiting)) part("news").textContent = `${waiting} waiting for you`;
  const focused = document.activeElement;
  document.title = fresh.title;
  for (const id of ["menu", "main"]) morph(part(id), part(id, fresh));
  // Not the next button: a key that was meant for what has gone must not land on another commitment.
  if (!focused?.isConnected) part("main").focus({ preventScroll: true });
  return "live";
}

/** @param {keyof typeof STATES} state */
function show(state) {
  const [text, tone] = STATES[state];
  if (part("pulse").textContent !== text) Object.assign(part("pulse"), { textContent: text, className: tone });
}
