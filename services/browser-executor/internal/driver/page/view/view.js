// The page view: the lines that were asked for, with their controls described.
import { frameId } from "../dom/bridge.js";
import { declaredKind, describe } from "../dom/controls.js";
import { captionOf, FIELDS, labelOf, LONGEST_NAME, nameOf, textOf } from "../dom/names.js";
import { remember, rememberPlace, rowMark } from "../dom/refs.js";
import { focusedElement, fold, tidy } from "../dom/tree.js";
import { channelsOf } from "../observe/unseen.js";
import { Layout, LONGEST_VALUE } from "./layout.js";
import { isReplacedField } from "./operable.js";

/**
 * @typedef {import("./writer.js").Line} Line
 * @typedef {import("./writer.js").Mention} Mention
 * @typedef {{from: number, to: number}} Span a part of the view, by offsets
 */

const CELLS = "td, th, [role=cell], [role=gridcell]";
const ICON_CLASS = /(?:^| )(?:fa|bi|mdi|icon|ico|glyphicon|codicon|dashicons)-(?!(?:solid|regular|light|fw|lg|sm|\dx|before)\b)([\w-]+)/;
const LINES_AROUND_FOCUS = 2;
const LONGEST_HOLDER_NAME = 40;
/** Links outside the content are read beyond the span, since they may be folded. */
export const FOLDABLE = 30_000;

/** @param {Line} line */
function isLinksOnly({ pieces }) {
  return pieces.length > 0 && pieces.every(({ mention, text }) => (mention ? mention.el.localName === "a" : text?.trim() === ""));
}

/** @param {Line} line */
function searchTextOf({ pieces }) {
  return fold(pieces.map(({ text, mention }) => {
    if (mention?.what !== "control") return text ?? " ";
    const { el, shown } = mention;
    return ` ${shown} ${captionOf(el)} ${el instanceof HTMLSelectElement ? el.textContent : ""} `;
  }).join(""));
}

/** @param {Line[]} lines @param {string} focus Keeps the lines that match, with their neighbours, headings and table headers. */
function linesAbout(lines, focus) {
  /** @type {Set<Line | undefined>} */
  const kept = new Set();
  /** @type {Line | undefined} */
  let heading;
  lines.forEach((line, i) => {
    if (line.prefix) heading = line;
    if (!searchTextOf(line).includes(focus)) return;
    const around = line.header ? 0 : LINES_AROUND_FOCUS;
    for (const each of [heading, line.header, ...lines.slice(Math.max(0, i - around), i + around + 1)]) kept.add(each);
  });
  const wanted = (/** @type {Line | undefined} */ line) => line && (kept.has(line) || line.frame ||
    (line.pieces[0]?.mention?.what === "table" && kept.has(lines[lines.indexOf(line) + 1])));
  return kept.size ? lines.flatMap((line, i) => (wanted(line) ? { ...line, afterGap: i > 0 && !wanted(lines[i - 1]) } : [])) : undefined;
}

/** @param {Line[]} lines @param {Span} span Gives the lines of the span, and those beyond it that are on the screen. */
function linesOfSpan(lines, { from, to }) {
  let [skipped, first] = [0, 0];
  // How much a frame holds is not known here.
  while (first < lines.length && !lines[first].late && !lines[first].frame && skipped + lines[first].weight < from) skipped += lines[first++].weight;
  let [at, end, foldable] = [skipped, first, FOLDABLE];
  for (; end < lines.length && !lines[end].late && at < to; end++) {
    const line = lines[end];
    if (foldable > 0 && isLinksOnly(line)) foldable -= line.weight;
    else at += line.weight;
  }
  let room = to - from;
  const beyond = lines.slice(end).filter((line) => line.inView && (room -= line.weight) > 0).map((line) => ({ ...line, late: true }));
  return { lines: [...lines.slice(first, end), ...beyond], skipped, more: end < lines.length };
}

/** @param {Element} el @returns {string | undefined} */
function colourOf(el) {
  const style = getComputedStyle(el);
  const [paint, written] = el instanceof SVGElement && el.ownerSVGElement
    ? (style.fill === "none" ? [style.stroke, el.getAttribute("stroke")] : [style.fill, el.getAttribute("fill")])
    : [style.backgroundColor, /** @type {HTMLElement} */ (el).style?.backgroundColor];
  const channels = channelsOf(paint);
  if (!channels?.[3]) return undefined;
  if (written && /^[a-z]+$/.test(written)) return written;
  return "#" + channels.slice(0, 3).map((value) => Math.round(value).toString(16).padStart(2, "0")).join("");
}

/** @param {Element} el @param {string} shown Names a shape by the words in its group. */
function shapeName(el, shown) {
  const group = el.parentElement?.localName === "g" ? el.parentElement : undefined;
  const words = tidy(group?.querySelector("text") && group.querySelectorAll("text").length < 4 ? group.textContent : "");
  return nameOf(el) || shown || words || tidy(`${el.localName} ${el.classList[0] ?? ""}`);
}

/** @param {Element} el Finds the name that an icon font or a sprite has for the one picture in a control. */
function iconOf(el) {
  if (el.querySelector("[title], title") || el.childElementCount > 2) return undefined;
  for (const each of [...el.querySelectorAll("i, span, svg, use"), el].slice(-4)) {
    const name = each.getAttribute("data-icon") ?? /#(.+)/.exec(each.localName === "use" ? each.getAttribute("href") ?? "" : "")?.[1] ??
      ICON_CLASS.exec(each.getAttribute("class") ?? "")?.[1];
    if (name) return name;
  }
  return undefined;
}

/** @param {Element} field Names a widget's field after the one that the widget replaces. */
function nameOfReplaced(field) {
  for (let around = field.parentElement, depth = 0; around && depth < 4; around = around.parentElement, depth++) {
    const others = Array.from(around.querySelectorAll(FIELDS)).filter((each) => each !== field);
    if (others.length) return others.length === 1 && (isReplacedField(others[0]) || !others[0].checkVisibility()) ? labelOf(others[0]) : "";
  }
  return "";
}

/** @param {Element} field Names a field by its row and its column. */
function nameInTable(field) {
  const cell = field.closest("td");
  const first = cell?.parentElement?.firstElementChild;
  if (!cell || !first || first === cell || first.querySelector(FIELDS)) return "";
  const header = cell.closest("table")?.rows[0].cells[cell.cellIndex];
  return tidy(`${textOf(first)} ${header?.localName === "th" ? textOf(header) : ""}`);
}

/** @param {Mention} mention @param {{label: string, kind: string}} state */
function viewName({ el, what, shown, concealing }, { label, kind }) {
  if (shown && shown === label) return label;
  if (shown && (what === "holder" || concealing)) return shown.slice(0, LONGEST_NAME);
  if (kind === "text" && !el.matches(FIELDS) && !nameOf(el) && label === tidy(el.getAttribute("class"))) return "Editor";
  // It must not take the name of the link in the next cell.
  if (el.matches("td:first-child:has(+ td a, + td button) [type=checkbox]") && !nameOf(el) && !tidy(el.closest("td")?.textContent)) return "Select row";
  if (el.matches(CELLS) && !textOf(el)) return nameOf(el);
  if (!shown && !nameOf(el) && (kind === "button" || kind === "link") && iconOf(el)) return `${iconOf(el)} icon`;
  // An icon often has the words that stand beside it.
  return ((kind === "text" || kind === "select") && !nameOf(el) && (nameOfReplaced(el) || nameInTable(el))) || label.replace(/^(\p{L}.{2,60}) \1(?= |$)/u, "$1");
}

/** @param {Mention} mention */
function describePlace({ el, what }) {
  const name = labelOf(el) || tidy(el instanceof HTMLTableElement ? el.caption?.textContent : "");
  const [above, below] = [el.scrollTop > 1, el.scrollTop + el.clientHeight < el.scrollHeight - 1];
  const note = what === "pane" ? `scrolls ${above && below ? "up and down" : above ? "up" : "down"}` : undefined;
  return { kind: what, name: name.slice(0, LONGEST_NAME), note, ref: rememberPlace(el) };
}

/** @param {Record<string, unknown>} fields Leaves out what the Go side takes for granted, which is most of a long view. */
function withoutBlanks(fields) {
  for (const name in fields) if (!fields[name] && name !== "checked" && name !== "expanded") fields[name] = undefined;
  return fields;
}

/** @param {Mention[]} mentions @param {string} focus */
function describeMentions(mentions, focus) {
  const focused = focusedElement();
  const states = mentions.map(({ el, what }) => (what === "table" || what === "pane" ? undefined : describe(el, focus)));
  const named = Map.groupBy(states, (state) => state?.label);
  return new Map(mentions.map((mention, i) => {
    const state = states[i];
    if (!state) return /** @type {[Mention, object]} */ ([mention, describePlace(mention)]);
    const { el, what, shown, onHover } = mention;
    const ref = remember(el, state.label, (named.get(state.label)?.length ?? 0) > 1);
    const drawn = el instanceof SVGElement || el.localName === "canvas";
    const boxed = drawn || (!shown && !declaredKind(el) && !nameOf(el) && !el.matches(CELLS) && !el.querySelector("[title]"));
    const box = boxed && !onHover ? el.getBoundingClientRect() : undefined;
    const label = drawn ? shapeName(el, shown) : viewName(mention, state);
    const extra = what === "control" && state.kind !== "text" && shown !== label && shown !== state.value && !fold(label).includes(fold(shown));
    return [mention, withoutBlanks({
      ...state, ref, name: label, row: rowMark(ref), shown: extra ? shown : undefined,
      longestName: what === "holder" ? LONGEST_HOLDER_NAME : undefined,
      valueFollows: state.kind === "text" && state.value.length > LONGEST_VALUE,
      linked: !onHover && !/^(#$|javascript:|$)/.test(el.getAttribute("href") ?? ""),
      ...(state.kind !== "check" && el.ariaSelected === "true" && { checked: undefined, note: "selected" }),
      ...(boxed && (el.localName === "canvas" || el.querySelector("canvas")) && { note: "canvas" }),
      focused: el === focused && state.kind === "text" && (window === top || document.hasFocus()),
      box: box && [box.x, box.y, box.width, box.height],
      colour: boxed ? colourOf(el) : undefined,
    })];
  }));
}

/** @param {import("../observe/walk.js").Walk} walk @param {Span} span @param {string} focus */
export function viewOf(walk, span, focus) {
  const { page, popups } = new Layout(/** @type {import("./parts.js").Part} */ (walk.root), walk.found.map(({ el }) => el));
  /** @type {Line[]} */
  const behind = popups.length ? [{ pieces: [], prefix: "--- page", weight: 1, inView: false, late: false }] : [];
  // What was opened last lies on top.
  const all = [...popups.reverse().flat().map((line) => ({ ...line, late: false })), ...behind, ...page.lines];
  const long = all.reduce((sum, line) => sum + line.weight, 0) > (span.to - span.from) / 3;
  const found = focus && long ? linesAbout(all, focus) : undefined;
  const { lines, skipped, more } = linesOfSpan(found ?? all, span);
  const described = describeMentions(lines.flatMap(({ pieces }) => pieces.flatMap(({ mention }) => mention ?? [])), focus);
  return {
    skipped,
    more: more || walk.weights.page > walk.viewRoom,
    unmatched: Boolean(focus) && long && !found,
    lines: lines.map((line) => withoutBlanks({
      ...line,
      header: undefined,
      links: isLinksOnly(line),
      frame: line.frame && frameId(line.frame),
      pieces: line.pieces.map(({ mention, ...piece }) => (mention ? { control: described.get(mention) } : piece)),
    })),
  };
}
