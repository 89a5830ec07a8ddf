// Password and card fields, and where on the screen a secret could show.
import { catchUp, frameId, isFrame } from "./bridge.js";
import { heldCard } from "./cards.js";
import { childrenOf, contentBox, focusedElement, inViewport } from "./tree.js";

/** @type {WeakMap<Element, {field: number, reported: string}>} Fields that take, or once took, a password. */
const passwords = new WeakMap();
/** @type {typeof passwords} Fields that have held a part of a card. */
const cardFields = new WeakMap();
/** @type {WeakSet<Element>} Fields that were filled from the vault. */
export const vaulted = new WeakSet();

/** @param {Element} el */
function markPassword(el) {
  if (!passwords.has(el)) passwords.set(el, { field: Math.random(), reported: "" });
}

/** @param {Element} el */
export function isPassword(el) {
  if (!(el instanceof HTMLInputElement)) return false;
  if (el.type === "password" || el.autocomplete.endsWith("-password") ||
    getComputedStyle(el).getPropertyValue("-webkit-text-security").match(/disc|circle|square/)) markPassword(el);
  return passwords.has(el);
}

/** @param {Element} el */
export function holdsSecret(el) {
  if (isPassword(el) || vaulted.has(el)) return true;
  // A whole number is masked on the Go side, which leaves its last four digits.
  const card = heldCard(el);
  return card !== undefined && card.digits < 12;
}

/** @param {Element | null} el Tells the Go side what a password or card field holds, if that is news. */
export function reportSecret(el) {
  const held = el && !isPassword(el) ? heldCard(el) : undefined;
  const card = held !== undefined && (held.part === "code" || held.digits >= 12);
  if (el && card && !cardFields.has(el)) cardFields.set(el, { field: Math.random(), reported: "" });
  const state = el && (card ? cardFields : passwords).get(el);
  const value = state && /** @type {HTMLInputElement} */ (el).value;
  if (!state || !value || value === state.reported) return;
  state.reported = value;
  ramtrailSecret(JSON.stringify({ field: String(state.field), value, card }));
}

export function reportFocused() {
  catchUp(); // A person types with no call from us, perhaps into a new closed root.
  reportSecret(focusedElement());
}

// A field whose characters the page reveals still takes a password.
export function watchReveals() {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) {
      if (oldValue?.toLowerCase() === "password") markPassword(/** @type {Element} */ (target));
    }
  }).observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}

/** @param {DOMRect} box */
function edges(box) {
  return [box.left, box.top, box.right, box.bottom];
}

/** @param {boolean} whole Lists the text in the viewport, or on the whole page, with its place. The Go side knows the secrets, which never enter a frame. */
export function textOnScreen(whole) {
  /** @type {{text: string, box: number[], secret?: boolean}[]} */
  const runs = [];
  /** @type {{id: string, x: number, y: number, scale: number, box: number[]}[]} */
  const frames = [];
  const range = document.createRange();
  /** @param {Element} el */
  const visit = (el) => {
    if (isFrame(el) || el.matches("input, textarea, select")) {
      const box = el.getBoundingClientRect();
      if (!whole && !inViewport(box)) return;
      if (isFrame(el)) return void frames.push({ id: frameId(el), ...contentBox(el), box: edges(box) });
      const { value, type, placeholder } = /** @type {HTMLInputElement} */ (el);
      const text = el instanceof HTMLSelectElement ? (el.textContent ?? "") : value || placeholder;
      reportSecret(el);
      if (type !== "password") runs.push({ text: ` ${text} `, box: edges(box), secret: value !== "" && holdsSecret(el) });
      return;
    }
    for (const node of childrenOf(el)) {
      if (node instanceof Element) visit(node);
      if (!(node instanceof Text) || node.length === 0) continue;
      range.selectNode(node);
      const box = range.getBoundingClientRect();
      if (whole || inViewport(box)) runs.push({ text: node.data, box: edges(box) });
    }
  };
  if (document.documentElement) visit(document.documentElement);
  return { runs, frames };
}
