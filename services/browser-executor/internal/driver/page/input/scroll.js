// Where to turn the wheel so that the thing a person means to scroll moves.
import { isFrame, Refusal } from "../dom/bridge.js";
import { DIALOGS } from "../dom/names.js";
import { climb, elementAt, inViewport } from "../dom/tree.js";

/** @typedef {import("../dom/tree.js").Point} Point */

const GRID = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98];

/** @param {Element} el @param {Point} by Says whether it scrolls along that axis, even if it is at its end. */
function isPane(el, by) {
  return el !== document.documentElement && (canScroll(el, by) || canScroll(el, { x: -by.x, y: -by.y }));
}

/** @param {Element} el @param {Point} by */
function canScroll(el, by) {
  const root = el === document.documentElement;
  const scroller = root ? (document.scrollingElement ?? el) : el;
  let style = getComputedStyle(el);
  if (root && style.overflow === "visible" && document.body) style = getComputedStyle(document.body);
  const vertical = Math.abs(by.y) >= Math.abs(by.x);
  const overflow = vertical ? style.overflowY : style.overflowX;
  if (!(overflow === "auto" || overflow === "scroll" || (root && overflow === "visible"))) return false;
  const room = vertical ? scroller.scrollHeight - scroller.clientHeight : scroller.scrollWidth - scroller.clientWidth;
  const at = vertical ? scroller.scrollTop : scroller.scrollLeft;
  // A reversed list counts its position downwards from zero.
  const start = at < 0 || style.flexDirection.endsWith("reverse") ? -room : 0;
  return (vertical ? by.y : by.x) > 0 ? at < start + room - 1 : at > start;
}

/** @param {Point} point @param {Point} by */
function scrollerAt(point, by) {
  return climb(elementAt(point), (el) => isFrame(el) || canScroll(el, by));
}

/**
 * Chooses an open dialog's scroller, else the one that fills most of the screen.
 * @param {Point} by
 * @param {Point} [pointer] where the caller last clicked or pointed, whose pane counts before all but a dialog
 */
export function wheelPoint(by, pointer) {
  const used = pointer && (climb(elementAt(pointer), (el) => isPane(el, by)) ?? scrollerAt(pointer, by));
  /** @type {Map<Element, {point: Point, weight: number}>} */
  const scrollers = new Map();
  for (const point of GRID.flatMap((down) => GRID.map((across) => ({ x: innerWidth * across, y: innerHeight * down })))) {
    const el = scrollerAt(point, by);
    if (!el) continue;
    const entry = scrollers.get(el) ?? { point, weight: 0 };
    entry.weight += climb(el, (each) => each.matches(DIALOGS)) ? 100 : isFrame(el) ? 0.1 : 1;
    scrollers.set(el, entry);
  }
  const inDialogs = [...scrollers.keys()].filter((el) => climb(el, (each) => each.matches(DIALOGS)));
  if (pointer && used && (inDialogs.length === 0 || climb(used, (each) => each.matches(DIALOGS)))) return pointer;
  return [...scrollers.values()].sort((a, b) => b.weight - a.weight)[0]?.point ?? { x: innerWidth / 2, y: innerHeight / 2 };
}

/** @param {Element} el @param {Point} by Finds a point at which the wheel moves the pane that el is, or is in. */
export function panePoint(el, by) {
  const pane = climb(el, (each) => isFrame(each) || isPane(each, by));
  if (pane && !inViewport(pane.getBoundingClientRect())) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  const box = pane?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  const points = GRID.flatMap((down) => GRID.map((across) => ({ x: left + width * across, y: top + height * down })));
  const point = points.find((each) => climb(elementAt(each), (hit) => isFrame(hit) || isPane(hit, by)) === pane);
  if (!point) throw new Refusal("target_blocked", "is in a pane that is covered");
  return point;
}
