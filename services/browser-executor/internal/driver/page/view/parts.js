// The tree of what a page shows, which a walk builds and a view is laid out from.
import { tidy } from "../dom/tree.js";
import { partsIn } from "./rows.js";

/**
 * @typedef {object} Part an element as it is shown, for the page view
 * @property {Element} el
 * @property {DOMRect} box
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {string} ownCursor the cursor, unless it is inherited
 * @property {(Part | Words)[]} children
 * @property {number} size of its text
 * @property {boolean} inView
 * @property {boolean} late it comes after the text that was wanted
 * @property {boolean} [control]
 * @property {boolean} [served] a listener on its list hears its clicks
 * @property {boolean} [frame]
 * @property {boolean} [onHover] it is hidden until the pointer is near
 * @property {boolean} [concealing] it has text that cannot be read
 *
 * @typedef {{text: string, inView: boolean, late: boolean, verbatim: boolean}} Words
 */

/** A control with more words than this is followed by them. */
export const LONGEST_SHOWN = 160;

/** @param {Part} part @returns {string} */
export function wordsIn(part) {
  const words = part.children.map((child) => ("text" in child ? child.text : wordsIn(child))).join("");
  return part.display === "inline" && part.el.localName !== "br" ? words : ` ${words} `;
}

/** @param {Part} part @param {(part: Part) => unknown} test @returns {boolean} */
export function holds(part, test) {
  return part.children.some((child) => !("text" in child) && (Boolean(test(child)) || holds(child, test)));
}

/** @param {Part} part @returns {string} Gives the first line of what it shows. */
export function firstWords(part) {
  const blocks = partsIn(part).filter((child) => child.size > 0);
  const own = part.children.some((child) => "text" in child && child.text.trim() !== "");
  return !own && blocks.length && blocks[0].display !== "inline" ? firstWords(blocks[0]) : tidy(wordsIn(part));
}
