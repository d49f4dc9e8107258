// Brings a page up to date by changing only what differs, so that focus, selection, typing and scrolling survive.

/**
 * Makes `node` like `fresh`, whose children it may take.
 * @param {Node} node
 * @param {Node} fresh
 */
export function morph(node, fresh) {
  // What a script of the page has written is its own.
  if (node.isEqualNode(fresh) || (node instanceof Element && node.hasAttribute("data-own"))) return;
  if (node instanceof Element && fresh instanceof Element) {
    copyAttributes(node, fresh);
    morphChildren(node, fresh);
  } else {
    node.nodeValue = fresh.nodeValue;
  }
}

/**
 * @param {Element} element
 * @param {Element} fresh
 */
function copyAttributes(element, fresh) {
  // Whether a disclosure is open is the reader's choice.
  for (const name of element.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/**
 * Nodes match by id or, with none, by their order among siblings of the same name.
 * @param {Node} node
 */
function keyOf(node) {
  return `${node.nodeName}#${node instanceof Element ? node.getAttribute("id") : ""}`;
}

/**
 * @param {Element} parent
 * @param {Element} fresh
 */
function morphChildren(parent, fresh) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const old = spare.get(keyOf(child))?.shift();
    if (old) morph(old, child);
    else if (child instanceof Element && child.matches("li[id], article")) child.classList.add("arrived");
    return old ?? child;
  });
  for (const gone of [...spare.values()].flat()) gone.remove();

  // Moving an element takes the focus from it, so the others are moved around the one that has it.
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next || child.contains(document.activeElement)) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}
