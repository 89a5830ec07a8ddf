// The cheap way through the parts of a large page whose text is not wanted.
import { FRAMES } from "../dom/bridge.js";
import { CONTROLS, declaredKind } from "../dom/controls.js";
import { DIALOGS } from "../dom/names.js";
import { inViewport, parentOf, scopesIn } from "../dom/tree.js";

export const IN_VIEW = 0;
const BELOW = 1;
export const ABOVE = 2;
/** A list of this many rows is taken to be laid out in order. */
export const LONG_LIST = 200;

/** @param {DOMRect} box */
export function standing(box) {
  return inViewport(box) ? IN_VIEW : box.bottom <= 0 ? ABOVE : BELOW;
}

/** Finds the elements that are or hold a frame, a dialog, a message or a shadow root, which skimming would miss. */
export function unskimmable() {
  /** @type {Set<Element>} */
  const holders = new Set([document.documentElement, document.body]);
  const hosts = scopesIn(document).flatMap((scope) => (scope instanceof ShadowRoot ? scope.host : []));
  for (const start of [...hosts, ...document.querySelectorAll(`${FRAMES}, ${DIALOGS}, [role=menu], [role=alert], [role=status]`)]) {
    for (let el = /** @type {Element | null} */ (start); el && !holders.has(el); el = parentOf(el)) holders.add(el);
  }
  return holders;
}

/** @param {Element} el */
function isListed(el) {
  return Boolean(declaredKind(el) ?? el.hasAttribute("onclick")) && el.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} el Lists the controls that markup declares in an element, itself included. */
export function controlsIn(el) {
  const inner = Array.from(el.querySelectorAll(CONTROLS));
  return (el.matches(CONTROLS) ? [el, ...inner] : inner).filter(isListed);
}

/** @template T @param {ArrayLike<T>} list @param {number} from @param {(each: T) => boolean} holds true up to a point, which is returned */
function bisect(list, from, holds) {
  let to = list.length;
  while (from < to) {
    const middle = (from + to) >> 1;
    if (holds(list[middle])) from = middle + 1;
    else to = middle;
  }
  return from;
}

/**
 * Takes in one stride all the rows that are out of view on the same side as the first.
 * @param {Element[]} rows @param {number} first @param {number} where
 * @returns {{next: number, controls: Element[]}}
 */
export function stride(rows, first, where) {
  const next = bisect(rows, first + 1, (row) => standing(row.getBoundingClientRect()) === where);
  const all = /** @type {Element} */ (rows[first].parentElement).querySelectorAll(CONTROLS);
  /** @param {Element} [row] */
  const start = (row) => (row ? bisect(all, 0, (el) => (row.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_PRECEDING) !== 0) : all.length);
  const controls = [];
  for (let i = start(rows[first]), end = start(rows[next]); i < end; i++) if (isListed(all[i])) controls.push(all[i]);
  return { next, controls };
}
