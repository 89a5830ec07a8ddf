// Whether a person could operate a control, and at which point.
import { frameId, FRAMES, isFrame, Refusal } from "../dom/bridge.js";
import { declaredKind, isDisabled, isOperable } from "../dom/controls.js";
import { surfaceOf } from "../dom/editors.js";
import { describeCover, labelsOf } from "../dom/names.js";
import { climb, contentBox, elementAt, elementsIn, encloses, inViewport, isShown, queryDeep } from "../dom/tree.js";

/** @typedef {import("../dom/tree.js").Point} Point */

// The centre first, then towards the edges, for a control that is partly covered.
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9]];
/** @type {ScrollLogicalPosition[]} Each alignment clears another kind of fixed bar. */
const ALIGNMENTS = ["center", "end", "start"];

/** @param {Element} field @param {Element} hit A widget draws its placeholder or its tick over its own input. */
function isDecoration(field, hit) {
  const widget = field.parentElement?.parentElement;
  if (!field.matches("input, textarea, select") || !widget?.contains(hit) || climb(hit, (el) => declaredKind(el) !== undefined)) return false;
  return hit.getBoundingClientRect().height <= field.getBoundingClientRect().height + 24 && getComputedStyle(hit).position !== "fixed";
}

/** @param {Element} el Lists what takes a click on a control's behalf: its labels, or an editor's visible box. */
function standInsOf(el) {
  const surface = surfaceOf(el);
  return surface ? [surface] : labelsOf(el);
}

/** @param {Element} el @param {Element | null} hit Says whether a click on hit is a click on el, and on no other control. */
export function reaches(el, hit) {
  if (!hit) return false;
  const labels = standInsOf(el);
  const first = climb(hit, (each) => each === el || labels.some((label) => label === each) || declaredKind(each) !== undefined);
  if (first === el || labels.some((label) => label === first)) return true;
  // Text inside a button, where the text itself takes no pointer events.
  if (first && !declaredKind(el) && encloses(first, el)) return true;
  return isDecoration(el, hit);
}

/** @param {Element} el @returns {DOMRect[]} */
function boxesOf(el) {
  const own = Array.from(el.getClientRects()).filter((box) => box.width > 1 && box.height > 1);
  return own.length ? own.slice(0, 4) : elementsIn(el).slice(0, 4).flatMap(boxesOf);
}

/** @param {Element} el @returns {{point?: Point, cover?: Element}} */
export function probe(el) {
  let cover;
  let nested;
  for (const box of (surfaceOf(el) ? standInsOf(el) : [el, ...labelsOf(el)]).flatMap(boxesOf).filter(inViewport)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = elementAt(point);
      if (reaches(el, hit)) return { point };
      if (encloses(el, hit)) nested ??= point;
      else cover ??= hit ?? undefined;
    }
  }
  // A wrapper that one control fills is operated through that control.
  return { point: cover ? undefined : nested, cover };
}

/** @param {Element} el */
export function checkUsable(el) {
  if (!isOperable(el)) throw new Refusal("target_blocked", "is not visible");
  if (isDisabled(el)) throw new Refusal("target_blocked", "is disabled");
}

/** @param {Element} el Finds a point at which el takes a click, scrolling to it if need be. */
export function pointOn(el) {
  let { point, cover } = probe(el);
  if (point) return { ...point, scrolled: false };
  const surface = surfaceOf(el) ?? (isShown(el) ? el : (labelsOf(el).find(isShown) ?? el));
  for (const block of ALIGNMENTS) {
    surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
    const again = probe(el);
    ({ point } = again);
    if (point) return { ...point, scrolled: true };
    if (block === "center") cover = again.cover ?? cover;
  }
  if (!cover) throw new Refusal("target_blocked", "cannot be scrolled into view");
  const modal = document.querySelector(":modal");
  if (modal && !encloses(modal, el)) cover = modal;
  else if (encloses(cover, el)) throw new Refusal("target_blocked", "takes no clicks: the page has made it inert or clipped it");
  throw new Refusal("target_blocked", `is covered by ${describeCover(cover)}; close that first`);
}

/** @param {string} id @param {Point} inner Carries a point out of a frame, and checks that nothing covers it there. */
export function pointThrough(id, inner) {
  const frame = queryDeep(FRAMES).find((el) => frameId(el) === id);
  if (!frame) throw new Refusal("stale_reference", "was in a frame that is no longer on the page");
  let hit = null;
  for (const block of [undefined, ...ALIGNMENTS]) {
    if (block) frame.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    const { x, y, scale } = contentBox(frame);
    const point = { x: x + inner.x * scale, y: y + inner.y * scale };
    hit = elementAt(point) ?? hit;
    if (elementAt(point) === frame) return { ...point, scrolled: block !== undefined };
  }
  throw new Refusal("target_blocked", hit ? `is covered by ${describeCover(hit)}; close that first` : "cannot be scrolled into view");
}

/** @param {Element | null} el @param {Point} [point] Says which frame, and where in it, if el is one. */
export function intoFrame(el, point = { x: 0, y: 0 }) {
  if (!el || !isFrame(el)) return undefined;
  const { x, y, scale } = contentBox(el);
  return { frame: frameId(el), x: (point.x - x) / scale, y: (point.y - y) / scale };
}
