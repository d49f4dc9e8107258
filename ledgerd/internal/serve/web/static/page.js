// What the other scripts share: the page's fixed parts, and asking the daemon for another page.

/**
 * Returns an element that the layout always has.
 * @param {string} id
 * @param {Document} page
 */
export function part(id, page = document) {
  return /** @type {HTMLElement} */ (page.getElementById(id));
}

/** @param {Response} response */
export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  part("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (part("toast").textContent = ""), 5000);
}
