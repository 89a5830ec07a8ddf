// The elements that have been observed, and whether each is still what it was.
import { Refusal } from "./bridge.js";
import { rowOf } from "./controls.js";
import { captionOf, textOf } from "./names.js";
import { queryDeep, tidy } from "./tree.js";

/**
 * @typedef {object} Seen
 * @property {Element} el
 * @property {string} [label] a table or a pane has none that must stay
 * @property {string | null} [href]
 * @property {number} [row] stands for the words of its row, if only those tell it from a twin
 */

/** @type {Map<number, Seen>} */
const seen = new Map();
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

export function forgetRemoved() {
  for (const [ref, { el }] of seen) if (!el.isConnected) seen.delete(ref);
}

/** @param {Element} el */
function numberOf(el) {
  if (!numbers.has(el)) numbers.set(el, ++lastNumber);
  return numbers.get(el) ?? 0;
}

/** @param {Element} el Hashes its row's words, hidden ones too, since a hover shows and hides some. */
function hashOfRow(el) {
  const row = rowOf(el);
  let hash = 1;
  for (const character of timeless(tidy(row?.textContent).slice(0, 1000))) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 2147483647;
  return row && hash;
}

/** @param {Element} el @param {string} [label] @param {boolean} [twinned] another control has the same label */
export function remember(el, label = captionOf(el), twinned = false) {
  const ref = numberOf(el);
  seen.set(ref, { el, label, href: el.getAttribute("href"), row: twinned || seen.get(ref)?.row ? hashOfRow(el) : undefined });
  return ref;
}

/** @param {Element} el Remembers a table or a pane, which stays the same whatever it holds. */
export function rememberPlace(el) {
  seen.set(numberOf(el), { el });
  return numberOf(el);
}

/** @param {number} ref */
export function rowMark(ref) {
  return seen.get(ref)?.row;
}

/** @param {string} text A row that only tells the time differently is the same row. */
export function timeless(text) {
  return text.replace(/\d+:\d\d(:\d\d)?|\d+ ?(ms|s|secs?|seconds?|m|mins?|minutes?)\b/g, "");
}

/** @param {Element} el @param {string} label Finds the field that a page drew in place of one that it removed. */
export function successor(el, label) {
  const same = queryDeep(el.localName).filter((other) => other.getAttribute("name") === el.getAttribute("name") && captionOf(other) === label);
  return same.length === 1 ? same[0] : undefined;
}

/**
 * @param {number} ref
 * @param {boolean} [midForm] this action has filled a field already, which may have redrawn the form
 */
export function recall(ref, midForm) {
  const was = seen.get(ref);
  const el = was && (was.el.isConnected ? was.el : midForm ? successor(was.el, was.label ?? "") : undefined);
  if (!was || !el) throw new Refusal("stale_reference", "is no longer on the page");
  if (was.label === undefined) return el;
  const label = captionOf(el);
  if (label !== was.label) throw new Refusal("stale_reference", `has changed: it reads "${label}"`);
  if (el.getAttribute("href") !== was.href) throw new Refusal("stale_reference", "has changed: it leads somewhere else");
  if (was.row && !midForm && hashOfRow(el) !== was.row) throw new Refusal("stale_reference", `has changed: its row reads "${textOf(rowOf(el) ?? el)}"`);
  return el;
}
