// Selectors from what authors keep stable, and from nothing that a framework makes up.
import { parentOf, rootOf } from "../dom/tree.js";

// Frameworks number their ids and hash their classes, and do it differently next time.
const GENERATED = /\d{2}|\d[a-z]|(^|[^a-z])[a-z]{0,3}\d|[:«]|^_r_|^(ember|mui-|radix-|headlessui-|react-|css-|sc-|jss|svelte-|ng-|ext-gen|yui)/i;
const RANDOM_LETTERS = /[bcdfghjklmnpqrstvwxz]{6}|([a-z][A-Z]){2}|[A-Z]{2}[a-z][A-Z]/;
// These tell an element's state or its place among its like.
const PASSING = /^(is|has)-|(^|[-_])(active|selected|current|hover(ed)?|focus(ed)?|open(ed)?|expanded|checked|marked|dirty|odd|even|first|last|show|visible|disabled)($|[-_])/i;
const KEPT_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "data-qa", "data-command", "data-action", "name"];
const LANDMARKS = "dialog, form, header, footer, nav, main, aside, thead, tbody, tfoot, table, fieldset, section, ul, ol";
const MOST_CLASSES = 4;
const FARTHEST_ANCESTOR = 14;

/** @param {string} name */
function isAuthored(name) {
  return name !== "" && !GENERATED.test(name) && !RANDOM_LETTERS.test(name);
}

/** @param {Element} el Lists selectors from its id and its named attributes. */
export function ownSelectors(el) {
  const id = el.getAttribute("id") ?? "";
  const named = KEPT_ATTRIBUTES.flatMap((attribute) => {
    const value = el.getAttribute(attribute);
    if (!value || /\d{3}|[0-9a-f]{8}/.test(value)) return [];
    const selector = `${CSS.escape(el.localName)}[${attribute}=${JSON.stringify(value)}]`;
    return attribute === "name" && el.matches("[type=radio]") ? [`${selector}[value=${JSON.stringify(el.getAttribute("value") ?? "")}]`] : [selector];
  });
  return isAuthored(id) ? ["#" + CSS.escape(id), ...named] : named;
}

/** @param {Element} el Lists selectors for the kind of thing that it is, the narrowest first. */
export function kindSelectors(el) {
  const tag = CSS.escape(el.localName);
  const classes = Array.from(el.classList).filter((name) => isAuthored(name) && !PASSING.test(name)).sort((a, b) => b.length - a.length);
  const typed = ["role", "type"].filter((name) => el.hasAttribute(name)).map((name) => `${tag}[${name}=${JSON.stringify(el.getAttribute(name))}]`);
  return [...classes.slice(0, MOST_CLASSES).map((name) => `${tag}.${CSS.escape(name)}`), ...typed, tag];
}

/** @param {Element} el @param {Element} [scope] @returns {Generator<string>} Lists selectors for its ancestors, the nearest first. */
export function* ancestorSelectors(el, scope) {
  let at = parentOf(el);
  for (let depth = 0; at && at !== scope && at !== document.body && depth < FARTHEST_ANCESTOR; at = parentOf(at), depth++) {
    const tag = CSS.escape(at.localName);
    yield* ownSelectors(at);
    if (at.ariaLabel && !/\d/.test(at.ariaLabel)) yield `${tag}[aria-label=${JSON.stringify(at.ariaLabel)}]`;
    const [landmark, kinds] = [at.matches(LANDMARKS), kindSelectors(at)];
    yield* kinds.filter((selector) => selector !== tag || landmark);
  }
}

/** @param {Element} el @returns {string} Gives a selector that is unique on the page as it is. */
export function pathTo(el) {
  const root = rootOf(el);
  const steps = [];
  const isUnique = (/** @type {string} */ selector) => root.querySelectorAll(selector).length === 1;
  for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) {
    const framed = at.matches("iframe[title]") ? [`iframe[title=${JSON.stringify(at.getAttribute("title"))}]`] : [];
    const own = [...ownSelectors(at), ...framed, ...(at.matches("iframe") ? kindSelectors(at) : [])].find(isUnique);
    if (own || at === document.body) {
      steps.unshift(own ?? "body");
      break;
    }
    let place = 1;
    for (let before = at.previousElementSibling; before; before = before.previousElementSibling) place++;
    steps.unshift(`${CSS.escape(at.localName)}:nth-child(${place})${at.parentElement ? "" : ":not(* *)"}`);
  }
  return (root instanceof ShadowRoot ? pathTo(root.host) + " >> " : "") + steps.join(" > ");
}
