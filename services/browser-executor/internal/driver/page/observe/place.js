// What an element inherits from those around it, as a walk goes down a page.
import { DIALOGS } from "../dom/names.js";
import { inViewport } from "../dom/tree.js";
import { isTuckedAway } from "./unseen.js";

/**
 * @typedef {object} Place what an element inherits from those around it
 * @property {boolean} dialog
 * @property {boolean} control
 * @property {boolean} pointer
 * @property {boolean} delegated a list above it listens for its items' clicks
 * @property {number} heard how many levels further down a listener above may still serve a list
 * @property {boolean} faded its text cannot be seen
 * @property {boolean} away it has been moved off the page
 * @property {boolean} visible
 * @property {boolean} pinned no scrolling moves it
 * @property {boolean} inRow a view shows a row that is on the screen whole, however wide it is
 * @property {boolean} earlyRow it is in a row that began before the view had enough
 * @property {string} cursor
 * @property {number} depth
 * @property {import("../view/parts.js").Part} [part]
 */

const FAINTEST = 0.05;
const BODY_DEPTH = 1;
const TALLEST_ROW = 300;

/** @type {Place} */
export const TOP_PLACE = {
  dialog: false, control: false, pointer: false, delegated: false, heard: 0,
  faded: false, away: false, visible: true, pinned: false, inRow: false, earlyRow: false, cursor: "auto", depth: 0,
};

/** @param {Element} el @param {CSSStyleDeclaration} style */
function isPopup(el, style) {
  return el.matches(DIALOGS) || (el.matches("[role=listbox], [role=menu]") && style.position !== "static");
}

/** @param {CSSStyleDeclaration} style @param {DOMRect} box @param {Place} outer Says how an element that is laid out is hidden, if it is. */
export function hidingOf(style, box, outer) {
  if (outer.faded || (outer.away && style.position !== "fixed")) return undefined;
  if (outer.visible && style.visibility !== "visible") return "visibility";
  if (Number(style.opacity) < FAINTEST) return "opacity";
  return outer.depth > BODY_DEPTH && isTuckedAway(box, style) ? "place" : undefined;
}

/** @param {CSSStyleDeclaration} style What is transparent below the fold may be waiting to fade in. */
function mayFadeIn(style) {
  return style.transitionDuration !== "0s" || style.animationName !== "none" || style.transform !== "none";
}

/** @param {Element} el @param {string} position @param {Place} outer A page fixes its body only to hold it still behind a dialog. */
export function isPinned(el, position, outer) {
  return outer.pinned || (position === "fixed" && !(/** @type {HTMLElement} */ (el).offsetParent) && outer.depth > BODY_DEPTH);
}

/** @param {Element} el @param {DOMRect} box A taller row lays a page out. */
export function isShortRow(el, box) {
  return box.height < TALLEST_ROW && (el.localName === "tr" || el.getAttribute("role") === "row");
}

/**
 * @param {Element} el @param {CSSStyleDeclaration} style
 * @param {{box: DOMRect, hiding?: import("../dom/hover.js").Hiding, pinned: boolean, position: string}} found @param {Place} outer
 * @returns {Place}
 */
export function placeOf(el, style, { box, hiding, pinned, position }, outer) {
  const { cursor } = style;
  const inView = inViewport(box);
  const moved = hiding === "place" && Math.min(box.right, box.bottom) < 0;
  return {
    dialog: outer.dialog || isPopup(el, style),
    control: outer.control,
    pointer: cursor === "pointer",
    cursor,
    delegated: false,
    heard: outer.heard - 1,
    faded: outer.faded || (hiding === "opacity" && (inView || !mayFadeIn(style))) || (hiding === "place" && !moved),
    // What is fixed to the screen stays there, wherever its parent has been moved.
    away: moved || (outer.away && !(inView && position === "fixed")),
    visible: style.visibility === "visible",
    pinned: pinned && style.overflow === "visible",
    inRow: outer.inRow || (outer.part !== undefined && inView && isShortRow(el, box)),
    earlyRow: outer.earlyRow,
    depth: outer.depth + 1,
  };
}
