// The second tap of a double tap is meant for what the first one hit. If that opened or closed the dialog, something else is now
// under the finger, and must not get it.

const DOUBLE_TAP_MS = 600;
/** How far apart the two taps may land, in pixels. */
const DOUBLE_TAP_REACH = 40;

/** @param {HTMLDialogElement} dialog */
export function ignoreSecondTaps(dialog) {
  let openedAt = -Infinity;
  /** @type {MouseEvent | undefined} the latest tap in the dialog */
  let inside;
  new MutationObserver(() => dialog.open && (openedAt = performance.now())).observe(dialog, { attributeFilter: ["open"] });

  /** @param {MouseEvent} tap */
  function isSecond(tap) {
    if (dialog.open) return performance.now() - openedAt < DOUBLE_TAP_MS;
    return inside && tap.timeStamp - inside.timeStamp < DOUBLE_TAP_MS && Math.hypot(tap.x - inside.x, tap.y - inside.y) < DOUBLE_TAP_REACH;
  }

  document.addEventListener("click", (event) => {
    const byPointer = event.detail > 0;
    if (byPointer && isSecond(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (byPointer && dialog.open) {
      inside = event;
    }
  }, { capture: true });
}
