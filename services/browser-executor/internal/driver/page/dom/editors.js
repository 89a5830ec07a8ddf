// Code editors keep their text in a script and draw it themselves. The keys go
// to a hidden textarea or to an EditContext, which holds little or none of it.
import { parentOf } from "./tree.js";

const SMALLEST_EDITOR = { width: 40, height: 12 };
const DEEPEST_SINK = 4;
export const UNDRAWN = "…";
const MOST_EMPTY_LINES = 50;
// What an editor draws beside its text.
const EDITOR_CHROME = /gutter|line-?number|margin|minimap|measure|widget|cursor|placeholder/i;

/** @param {Element} el @returns {{text: string} | undefined} */
export function editContextOf(el) {
  return /** @type {any} */ (el).editContext ?? undefined;
}

/** @param {Element} el Says whether it only catches the typing, out of sight. */
function isKeySink(el) {
  if (!(el instanceof HTMLTextAreaElement || editContextOf(el)) || !el.checkVisibility({ visibilityProperty: true })) return false;
  const { position, opacity, zIndex } = getComputedStyle(el);
  if (!["absolute", "fixed"].includes(position) || (el.ariaHidden === "true" && el.hasAttribute("readonly"))) return false;
  const box = el.getBoundingClientRect();
  const parent = parentOf(el);
  return box.width <= 4 || box.height <= 4 || opacity === "0" || Number(zIndex) < 0 ||
    (parent?.clientHeight === 0 && getComputedStyle(parent).overflow === "hidden");
}

/** @param {Element} el Gives the box in which an editor with a hidden input draws its text. */
export function surfaceOf(el) {
  if (!isKeySink(el)) return undefined;
  let around = parentOf(el);
  for (let depth = 0; around && depth < DEEPEST_SINK && !around.matches("body, form, main"); depth++, around = parentOf(around)) {
    const { width, height } = around.getBoundingClientRect();
    // A trap for robots hides among a form's real fields.
    if (around.querySelector("input:not([type=hidden])") && getComputedStyle(around).position === "static") return undefined;
    if (width >= SMALLEST_EDITOR.width && height >= SMALLEST_EDITOR.height) return around;
  }
  return undefined;
}

/** @param {Element} el Says whether its text must be replaced through the editor's own commands. */
export function isCodeEditor(el) {
  return editContextOf(el) !== undefined || el.classList.contains("cm-content") || surfaceOf(el) !== undefined;
}

/** @param {Element} surface Reads lines from the top down, since an editor reuses their elements in any order. */
function drawnLines(surface) {
  /** @type {{middle: number, height: number, text: string}[]} */
  const pieces = [];
  const range = document.createRange();
  const walker = document.createTreeWalker(surface, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
    const aside = node.matches("textarea, style") || !node.checkVisibility({ visibilityProperty: true }) ||
      EDITOR_CHROME.test(node.getAttribute("class")?.replace(/\S*cursor-text\S*/, "") ?? "");
    return aside ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  while (walker.nextNode()) {
    range.selectNode(walker.currentNode);
    const box = range.getClientRects()[0];
    if (!box) continue;
    const height = parseFloat(getComputedStyle(walker.currentNode.parentElement ?? surface).lineHeight) || box.height;
    pieces.push({ middle: box.top + box.height / 2, height, text: walker.currentNode.textContent ?? "" });
  }
  /** @type {typeof pieces} */
  const lines = [];
  for (const piece of pieces) {
    const line = lines.findLast((each) => Math.abs(each.middle - piece.middle) < piece.height / 2);
    if (line) line.text += piece.text;
    else lines.push(piece);
  }
  // An empty line has no text to be found by, and shows only as a gap.
  const texts = lines.sort((a, b) => a.middle - b.middle).map((line, i) => {
    const above = lines[i - 1];
    const skipped = above ? Math.round((line.middle - above.middle) / line.height) - above.text.split("\n").length : 0;
    return "\n".repeat(Math.min(Math.max(skipped, 0), MOST_EMPTY_LINES)) + line.text;
  });
  const { top, bottom } = surface.getBoundingClientRect();
  const [first, last] = [lines[0], lines.at(-1)];
  // An editor draws a little beyond its edge where its text goes on.
  if (first && first.middle - first.height / 2 < top - 1) texts.unshift(UNDRAWN);
  if (last && lines.length > 2 && last.middle + last.height / 2 > bottom + 1) texts.push(UNDRAWN);
  return texts.join("\n").replaceAll("\u00a0", " ").replaceAll("\u200b", "");
}

/** @param {Element} el Gives the text that a code editor shows. A long one draws only the part in view, and … then stands for the rest. */
export function editorText(el) {
  if (el.classList.contains("cm-content")) {
    const parts = el.querySelectorAll(".cm-line, :scope > .cm-gap");
    return Array.from(parts, (part) => (part.matches(".cm-gap") ? UNDRAWN : part.querySelector(".cm-placeholder") ? "" : part.textContent)).join("\n");
  }
  const surface = surfaceOf(el);
  return surface ? drawnLines(surface) : editContextOf(el)?.text || drawnLines(el);
}
