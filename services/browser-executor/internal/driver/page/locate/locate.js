// The four forms of locator. All of them see through shadow roots.
import { Refusal, takeNodes } from "../dom/bridge.js";
import { isOperable } from "../dom/controls.js";
import { captionOf, FIELDS, labelOf, nameOf, roleOf, roleSelector } from "../dom/names.js";
import { childrenOf, queryDeep, tidy } from "../dom/tree.js";

/**
 * @typedef {object} Locator
 * @property {string} [selector]
 * @property {string} [role]
 * @property {string} [name]
 * @property {string} [label]
 * @property {string} [text]
 * @property {boolean} [exact]
 * @property {boolean} [handed] Playwright has resolved the selector and left the elements for us
 */

/** @param {string} wanted @param {boolean} [exact] @returns {(text: string) => boolean} */
function matcher(wanted, exact) {
  const clean = tidy(wanted).normalize();
  const lower = clean.toLowerCase();
  return exact ? (text) => tidy(text).normalize() === clean : (text) => tidy(text).normalize().toLowerCase().includes(lower);
}

/** @param {string} selector Takes CSS, with " >> " between scopes and :has-text("…") at the end of each. */
function bySelector(selector) {
  /** @type {(Document | Element)[]} */
  let found = [document];
  for (const step of selector.split(" >> ")) {
    const [, css = step, words] = step.match(/^(.+):has-text\(("(?:[^"\\]|\\.)*")\)$/) ?? [];
    try {
      const holds = matcher(words ? JSON.parse(words) : "");
      found = [...new Set(found.flatMap((scope) => queryDeep(css, scope)))].filter((el) => !words || holds(el.textContent ?? ""));
    } catch {
      throw new Refusal("foreign_selector", "is not CSS");
    }
  }
  return /** @type {Element[]} */ (found);
}

/** @param {(text: string) => boolean} matches Finds the innermost elements whose text matches. */
function byText(matches) {
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} el @returns {string} */
  const read = (el) => {
    if (el.matches("head, script, style, noscript, template")) return "";
    const before = found.length;
    let text = el.matches("input[type=submit], input[type=button]") ? /** @type {HTMLInputElement} */ (el).value : "";
    for (const node of childrenOf(el)) text += node instanceof Element ? read(node) : node instanceof Text ? node.data : "";
    if (found.length === before && matches(text)) found.push(el);
    return text;
  };
  if (document.documentElement) read(document.documentElement);
  return found;
}

/** @param {(text: string) => boolean} matches */
function byLabel(matches) {
  const labelled = queryDeep(`${FIELDS}, button, output, [aria-label], [aria-labelledby]`).filter((el) => matches(labelOf(el)));
  return labelled.length ? labelled : queryDeep(`${FIELDS}, [contenteditable]`).filter((el) => matches(captionOf(el)));
}

/** @param {Locator} locator Lists the matches: those that show, if any do. */
export function matchesOf({ selector, role, name, label, text, exact, handed }) {
  let found;
  if (handed) found = takeNodes("found").filter((node) => node instanceof Element);
  else if (selector) found = bySelector(selector);
  else if (label) found = byLabel(matcher(label, exact));
  else if (role) {
    const named = matcher(name ?? "", exact);
    found = queryDeep(roleSelector(role)).filter((el) => roleOf(el) === role && (!name || named(nameOf(el))));
  } else found = byText(matcher(text ?? "", exact));
  const shown = found.length > 1 ? found.filter(isOperable) : found;
  return shown.length ? shown : found;
}

/** @param {Locator} locator */
export function locate(locator) {
  const found = matchesOf(locator);
  if (found.length === 0) throw new Refusal("target_not_found", "matches nothing on the page");
  if (found.length > 1) {
    const some = found.slice(0, 3).map((el) => `<${el.localName}> "${captionOf(el)}"`).join(", ");
    throw new Refusal("target_ambiguous", `matches ${found.length} elements, such as ${some}`);
  }
  return found[0];
}
