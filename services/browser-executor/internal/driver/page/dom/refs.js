// The elements of the last observation, and whether each is still what it was.
import { Refusal } from "./bridge.js";
import { rowOf } from "./controls.js";
import { captionOf, textOf } from "./names.js";
import { isShown, queryDeep } from "./tree.js";

/** @typedef {{el: Element, label: string, href: string | null, context?: string}} Seen */

/** @type {Map<number, Seen>} */
const seen = new Map();
/** @type {WeakMap<Element, number>} */
const numbers = new WeakMap();
let lastNumber = 0;

export function forgetAll() {
  seen.clear();
}

/** @param {Element} el @param {string} [label] @param {string} [context] the words of its row */
export function remember(el, label = captionOf(el), context) {
  const ref = numbers.get(el) ?? ++lastNumber;
  numbers.set(el, ref);
  seen.set(ref, { el, label, href: el.getAttribute("href"), context });
  return ref;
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
  const el = was && (was.el.isConnected ? was.el : midForm ? successor(was.el, was.label) : undefined);
  if (!was || !el) throw new Refusal("stale_reference", "is no longer on the page");
  const label = captionOf(el);
  if (label !== was.label) throw new Refusal("stale_reference", `has changed: it reads "${label}"`);
  if (el.getAttribute("href") !== was.href) throw new Refusal("stale_reference", "has changed: it leads somewhere else");
  if (was.context && !midForm && isShown(el)) {
    const context = textOf(rowOf(el) ?? el);
    if (timeless(context) !== timeless(was.context)) throw new Refusal("stale_reference", `has changed: its row reads "${context}"`);
  }
  return el;
}
