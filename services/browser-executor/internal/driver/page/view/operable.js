// Which parts of a page get an id in the view, beside the controls that every answer lists, and which do not.
import { delegates, hearsDrags, hearsHovers } from "../dom/bridge.js";
import { declaredKind, hasClickListener } from "../dom/controls.js";
import { FIELDS, nameOf } from "../dom/names.js";
import { holds, LONGEST_SHOWN } from "./parts.js";
import { partsIn } from "./rows.js";

/** @typedef {import("./parts.js").Part} Part */

const SHAPES = "rect, circle, ellipse, polygon, polyline, line, path, image, text";
const LARGEST_ICON = 48;
// A group of more shapes is a background, such as a grid.
const MOST_SHAPES_IN_A_GROUP = 30;
const THINNEST = 7;

/** @param {Element} el */
function listensToPointer(el) {
  return hasClickListener(el) || hearsDrags.has(el) || hearsHovers.has(el);
}

/** @param {Part} part Says whether it takes a hover, a drag or a click at a point, and no plain click. */
export function takesPointer(part) {
  const { el, box, size } = part;
  if (delegates.has(el) || el.matches("html, body, form, label") || box.width * box.height === 0) return false;
  if (el.localName === "canvas") return box.width > LARGEST_ICON;
  if (el instanceof SVGElement && el.ownerSVGElement) {
    const drawing = el.ownerSVGElement;
    if (listensToPointer(el)) return true;
    const heard = el.matches(SHAPES) && (listensToPointer(drawing) || listensToPointer(drawing.parentElement ?? drawing));
    const group = el.parentElement ?? drawing;
    const own = group === drawing || (!listensToPointer(group) && group.childElementCount <= MOST_SHAPES_IN_A_GROUP);
    return heard && own && drawing.clientWidth > LARGEST_ICON && part.style.pointerEvents !== "none";
  }
  if (hearsDrags.has(el) || el.matches("[draggable=true], [ondrop], [ondragover]") || /^(move|grab|all-scroll)$/.test(part.ownCursor)) {
    return box.width * box.height < innerWidth * innerHeight * 0.8;
  }
  return (hearsHovers.has(el) || el.matches("[onmouseover], [onmouseenter]")) && size < LONGEST_SHOWN && box.height < 200 &&
    !holds(part, (inner) => inner.control);
}

/** @param {Part} part A rule or a border that can be dragged is nothing to operate. */
function isEdge(part) {
  const { el, box, size } = part;
  const [across, along] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
  const thin = across < THINNEST || part.ownCursor.endsWith("-resize") && across < 3 * THINNEST || (across < 2 * THINNEST && along > 10 * across);
  return size === 0 && thin && !(el instanceof SVGElement) && !declaredKind(el) && !nameOf(el) &&
    !holds(part, (inner) => inner.control);
}

/** @param {Part} part @returns {Part[]} */
export function outermostControlsIn(part) {
  return partsIn(part).flatMap((child) => (child.control ? child : outermostControlsIn(child)));
}

/** @param {Part} part Says whether it holds one control with all of its words, and has no state of its own to tell. */
function onlyWraps(part) {
  if (part.size === 0 || (declaredKind(part.el) ?? "button") !== "button" || part.el.matches("button, [aria-selected=true], [aria-expanded]")) return false;
  const inner = outermostControlsIn(part);
  return inner.length === 1 && inner[0].size === part.size;
}

/** @param {Part} part The row that has the focus holds a control, and is still a row like the others. */
export function isServedRow(part) {
  return part.served && part.size > 0 && part.el.matches("li, tr, [role=row]") && !part.el.querySelector("a[href], button, input:not([type=checkbox]), select");
}

/** @param {Element} el Says whether it only holds the value of a widget that is drawn in its place, and has a field of its own. */
export function isReplacedField(el) {
  if (!el.matches("textarea[tabindex='-1'], input[tabindex='-1']") || declaredKind(el) !== "text") return false;
  return (getComputedStyle(el).opacity === "0" || el.getBoundingClientRect().width <= 2) && (el.parentElement?.querySelectorAll(FIELDS).length ?? 0) > 1;
}

/** @param {Part} part Says whether an id for it would only be in the way. */
export function isRedundant(part) {
  return isReplacedField(part.el) || isEdge(part) || onlyWraps(part);
}
