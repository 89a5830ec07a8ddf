// What an element is, and what a person would call it.
import { childrenOf, climb, rootOf, tidy } from "./tree.js";

// Longer than what the Go side shows, which masks secrets before it cuts.
export const LONGEST_NAME = 500;

export const FIELDS = "input:not([type=hidden]), select, textarea";
export const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true], :popover-open";

/** @type {Record<string, string>} */
const TAG_ROLES = {
  article: "article", aside: "complementary", button: "button", dialog: "dialog", fieldset: "group",
  footer: "contentinfo", form: "form", h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading",
  h6: "heading", header: "banner", hr: "separator", img: "img", li: "listitem", main: "main", nav: "navigation",
  ol: "list", option: "option", output: "status", p: "paragraph", progress: "progressbar", section: "region",
  summary: "button", table: "table", td: "cell", textarea: "textbox", th: "columnheader", tr: "row", ul: "list",
};
/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button", checkbox: "checkbox", file: "button", hidden: "", image: "button", number: "spinbutton",
  radio: "radio", range: "slider", reset: "button", search: "searchbox", submit: "button",
};
const NAMED_BY_AUTHOR = new Set([
  "alertdialog", "combobox", "dialog", "form", "list", "listbox", "main", "navigation", "region", "searchbox",
  "slider", "spinbutton", "table", "textbox",
]);
const UNSPOKEN = new Set(["script", "style", "noscript", "template", "select", "textarea", "datalist"]);

/** @param {Element} el */
export function isEditor(el) {
  return el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable;
}

/** @param {Element} el */
export function roleOf(el) {
  const stated = el.getAttribute("role")?.trim().split(/\s+/)[0];
  if (stated && stated !== "none" && stated !== "presentation") return stated;
  if (el instanceof HTMLInputElement) return INPUT_ROLES[el.type] ?? (el.list ? "combobox" : "textbox");
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (el.localName === "a" || el.localName === "area") return el.hasAttribute("href") ? "link" : "";
  if (el.hasAttribute("contenteditable") && isEditor(el)) return "textbox";
  return Object.hasOwn(TAG_ROLES, el.localName) ? TAG_ROLES[el.localName] : "";
}

/** @param {string} role Gives a selector for every element that may have the role. */
export function roleSelector(role) {
  const tags = Object.keys(TAG_ROLES).filter((tag) => TAG_ROLES[tag] === role);
  return [...tags, role === "link" ? "a, area" : "input, select, [contenteditable]", "[role]"].join();
}

/**
 * Reads what an element shows, with the words that stand for its images.
 * @param {Element} el
 * @param {Element} [except] a field inside its own label
 */
export function textOf(el, except) {
  let text = "";
  /** @param {Element} parent */
  const read = (parent) => {
    for (const node of childrenOf(parent)) {
      if (text.length > 4 * LONGEST_NAME) return;
      if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
      if (!(node instanceof Element) || node === except || UNSPOKEN.has(node.localName)) continue;
      const { display, visibility } = getComputedStyle(node);
      if (display === "none" || visibility === "hidden" || node.ariaHidden === "true") continue;
      const gap = (display === "inline" || display === "contents") && node.localName !== "br" ? "" : " ";
      const spoken = node.ariaLabel ?? node.getAttribute("alt");
      text += gap;
      if (spoken) text += ` ${spoken} `;
      else read(node);
      text += gap;
    }
  };
  read(el);
  return tidy(text).slice(0, LONGEST_NAME);
}

/** @type {Map<Document | ShadowRoot, Map<Element | null, HTMLLabelElement[]>>} Each root's labels by their control, until the page next runs. */
const labelled = new Map();

/** @param {Element} el @returns {HTMLLabelElement[]} An element's own `labels` would search the whole document each time. */
export function labelsOf(el) {
  const root = rootOf(el);
  if (!labelled.size) queueMicrotask(() => labelled.clear());
  if (!labelled.has(root)) labelled.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
  return labelled.get(root)?.get(el) ?? [];
}

/** @param {Element} el Gives the name that the author attached to an element. */
export function labelOf(el) {
  const ids = el.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const sources = ids.flatMap((id) => rootOf(el).getElementById(id) ?? []);
  return tidy(sources.map((each) => textOf(each)).join(" ")) || tidy(el.ariaLabel) ||
    tidy(labelsOf(el).map((each) => textOf(each, el)).join(" "));
}

/** @param {Element} el @returns {string} */
function ownName(el) {
  if (el instanceof HTMLInputElement && roleOf(el) === "button" && el.type !== "file") {
    return el.alt || el.value || (el.type === "reset" ? "Reset" : el.type === "button" ? "" : "Submit");
  }
  if (el.matches(FIELDS) || NAMED_BY_AUTHOR.has(roleOf(el))) {
    return el.getAttribute("placeholder") ?? el.ariaPlaceholder ?? el.getAttribute("data-placeholder") ?? "";
  }
  return el.getAttribute("alt") ?? textOf(el);
}

/** @param {Element} el Gives the accessible name. */
export function nameOf(el) {
  return (labelOf(el) || tidy(ownName(el)) || tidy(el.getAttribute("title"))).slice(0, LONGEST_NAME);
}

/** @param {Element} el Gives the name before a badge that counts things, as "Inbox" of "Inbox 12", or "" if it has no such badge. */
export function nameBeforeCount(el) {
  const badge = el.lastElementChild;
  const count = badge && /count|badge|unread/i.test(badge.getAttribute("class") ?? "") ? tidy(badge.textContent) : "";
  const name = /^\(?\d+\+?\)?$/.test(count) && ["link", "tab", "treeitem", "menuitem"].includes(roleOf(el)) ? nameOf(el) : "";
  return name.endsWith(count) ? name.slice(0, -count.length).trim() : "";
}

/** @param {Element} el Reads the words beside a field that has no label. */
function wordsBeside(el) {
  const side = el.matches("[type=checkbox], [type=radio]") ? "nextSibling" : "previousSibling";
  /** @type {Node | null} */
  let from = el;
  for (let depth = 0; from && depth < 3; depth++, from = from.parentNode instanceof ShadowRoot ? from.parentNode.host : from.parentNode) {
    for (let node = from[side]; node; node = node[side]) {
      if (node instanceof Element && (node.matches(FIELDS) || node.querySelector(FIELDS))) return "";
      if (node instanceof Element && !node.checkVisibility()) continue;
      const words = node instanceof Element ? textOf(node) : node instanceof Text ? tidy(node.data) : "";
      if (words) return words.length <= 80 ? words : "";
    }
  }
  return "";
}

/** @param {Element} el Reads the words that a style sheet puts into a control. */
function drawnWords(el) {
  const contents = [el, el.firstElementChild ?? el].flatMap((each) => ["::before", "::after"].map((part) => getComputedStyle(each, part).content));
  return contents.find((content) => /^"[^"]*[\p{L}×✕][^"]*"$/u.test(content))?.slice(1, -1);
}

/** @param {Element} el Gives the best that a control can be called, also when it has no name. */
export function captionOf(el) {
  const name = nameOf(el);
  if (name) return name;
  const root = rootOf(el);
  const inner = el.querySelector("[title], title");
  const guess = el.matches(FIELDS) || isEditor(el)
    ? (root instanceof ShadowRoot && (root.host.ariaLabel ?? root.host.getAttribute("label"))) || wordsBeside(el)
    : textOf(el) || inner?.getAttribute("title") || inner?.textContent || tidy(el.textContent) || drawnWords(el);
  return tidy(guess || el.getAttribute("name") || el.getAttribute("id") || el.getAttribute("href") ||
    el.getAttribute("class")).slice(0, LONGEST_NAME);
}

/** @param {Element} el Names what lies over a control: its dialog or layer, else itself. */
export function describeCover(el) {
  const dialog = climb(el, (each) => each.matches(DIALOGS));
  const layer = dialog ?? climb(el, (each) => getComputedStyle(each).position === "fixed") ?? el;
  const name = labelOf(layer) || nameOf(layer) || textOf(layer);
  // A backdrop has no words: the dialog that it belongs to is its sibling.
  const open = name ? dialog : Array.from(document.querySelectorAll(DIALOGS)).findLast((each) => each.checkVisibility());
  if (open) return `the dialog "${name || nameOf(open) || textOf(open)}"`;
  const id = layer.getAttribute("id");
  return `<${layer.localName}${id ? "#" + id : ""}>${name ? ` "${name}"` : ""}`;
}
