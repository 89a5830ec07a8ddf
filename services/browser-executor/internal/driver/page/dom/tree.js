// The document as it is rendered: through shadow roots and slots.
import { shadowOf } from "./bridge.js";

/** @typedef {{x: number, y: number}} Point */

// These make up most of a large page, and none of them can have a shadow root.
const MAYBE_HOST = ":not(a, td, tr, li, option, button, input, img, svg, path)";

/** @param {Element} el @returns {Iterable<Node>} */
export function childrenOf(el) {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length) return assigned;
  }
  const children = [];
  for (let node = (shadowOf(el) ?? el).firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

/** @param {Element} el On a form, el.children may be a field of that name. */
export function elementsIn(el) {
  return Array.from(/** @type {HTMLCollection} */ (Reflect.get(Element.prototype, "children", el)));
}

/** @param {Element} el @returns {Element | null} */
export function parentOf(el) {
  const parent = el.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // assignedSlot does not tell of a slot in a closed root.
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return Array.from(slots).find((slot) => slot.assignedElements().includes(el)) ?? parent;
}

/** @param {Element | null} el @param {(el: Element) => boolean} test Finds the nearest of el and its ancestors that passes. */
export function climb(el, test) {
  while (el && !test(el)) el = parentOf(el);
  return el;
}

/** @param {Element} outer @param {Element | null} inner */
export function encloses(outer, inner) {
  return climb(inner, (el) => el === outer) !== null;
}

/** @param {Element} el */
export function rootOf(el) {
  return /** @type {Document | ShadowRoot} */ (el.getRootNode());
}

/** @param {Document | Element | ShadowRoot} scope Lists scope and every shadow root below it. */
export function scopesIn(scope) {
  const scopes = [scope];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) scopes.push(own);
  for (const each of scopes) {
    for (const el of each.querySelectorAll(MAYBE_HOST)) {
      const root = shadowOf(el);
      if (root) scopes.push(root);
    }
  }
  return scopes;
}

/** @param {string} selector @param {Document | Element | ShadowRoot} [scope] */
export function queryDeep(selector, scope = document) {
  return scopesIn(scope).flatMap((each) => Array.from(each.querySelectorAll(selector)));
}

/** @param {Element} el @returns {boolean} */
export function isShown(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) {
    return getComputedStyle(el).display === "contents" && elementsIn(el).some(isShown);
  }
  const box = el.getBoundingClientRect();
  if (box.right + scrollX < -2000 || box.bottom < -2000 && el instanceof HTMLElement && el.offsetTop < -2000) return false;
  return (box.width > 0 && box.height > 0) || (getComputedStyle(el).overflow === "visible" && elementsIn(el).some(isShown));
}

/** @param {DOMRect} box */
export function inViewport(box) {
  return box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/** @param {Point} point Finds the innermost element that a click there would reach. */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    let inner = root.elementFromPoint(x, y);
    // Slotted text answers with the host, although it is drawn inside the root.
    if (inner === hit) inner = root.elementsFromPoint(x, y).find((el) => el.getRootNode() === root) ?? null;
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

export function focusedElement() {
  let el = document.activeElement;
  for (let inner = el; inner; inner = shadowOf(inner)?.activeElement ?? null) el = inner;
  return el;
}

/** @param {Element} frame Says where an iframe's content begins, and how it is scaled. */
export function contentBox(frame) {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const scale = box.width / (/** @type {HTMLElement} */ (frame).offsetWidth || box.width || 1) || 1;
  return {
    x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** @param {string | null | undefined} text */
export function tidy(text) {
  return (text ?? "").replace(/[\0\u00ad\u200b]/g, "").replace(/\s+/g, " ").trim();
}

/** @param {string} text Makes text comparable whatever its case, spacing and accents. */
export function fold(text) {
  return tidy(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
