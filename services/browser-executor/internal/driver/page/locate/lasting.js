// Locators that find an element again on another day.
import { kindOf, rowOf } from "../dom/controls.js";
import { matchesOf } from "./locate.js";
import { captionOf, labelOf, nameOf, roleOf } from "../dom/names.js";
import { isPassword } from "../dom/secrets.js";
import { rootOf, tidy } from "../dom/tree.js";

const LONGEST_WORDS = 100;
// Frameworks number their ids, and number them differently next time.
const GENERATED = /\d{3}|[:«]|^_r_|[0-9a-f]{8}|^(ember|mui-|radix-|headlessui-|react-)/;

/** @param {Element} el Lists selectors from the attributes that authors keep stable. */
function ownSelectors(el) {
  const id = el.getAttribute("id");
  const named = ["data-testid", "data-test", "name"].filter((name) => el.hasAttribute(name))
    .map((name) => `${el.localName}[${name}=${JSON.stringify(el.getAttribute(name))}]`);
  return id && !GENERATED.test(id) ? ["#" + CSS.escape(id), ...named] : named;
}

/** @param {Element} el @returns {string} Gives a selector that is unique on the page as it is. */
export function pathTo(el) {
  const root = rootOf(el);
  const steps = [];
  for (let at = /** @type {Element | null} */ (el); at; at = at.parentElement) {
    const own = ownSelectors(at).find((selector) => root.querySelectorAll(selector).length === 1);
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

/** @param {Element} el @returns {Generator<import("./locate.js").Locator>} What a person would say comes first. */
function* candidates(el) {
  /** @param {string} text */
  const usable = (text) => text !== "" && text.length <= LONGEST_WORDS;
  const [role, name, label, text] = [roleOf(el), nameOf(el), labelOf(el), tidy(el.textContent)];
  if (usable(label) && !["button", "link"].includes(kindOf(el))) yield { label, exact: true };
  if (role && usable(name)) yield { role, name, exact: true };
  for (const selector of ownSelectors(el)) yield { selector };
  if (usable(text)) yield { text, exact: true };
  const row = rowOf(el);
  if (!row) return;
  // A row is known by its words, since its position changes.
  const self = usable(text) ? `${el.localName}:has-text(${JSON.stringify(text)})` : el.localName;
  const kind = row.localName + (row.classList[0] ? "." + CSS.escape(row.classList[0]) : "");
  const words = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  for (let tried = 0; tried < 4 && words.nextNode(); ) {
    const part = tidy(words.currentNode.textContent);
    if (!usable(part) || part === text) continue;
    tried++;
    yield { selector: `${kind}:has-text(${JSON.stringify(part)}) >> ${self}` };
  }
}

/** @param {Element} el */
function lastingLocator(el) {
  for (const locator of candidates(el)) {
    if (locator.selector?.split(" >> ").length === 3) continue;
    const found = matchesOf(locator);
    if (found.length === 1 && found[0] === el) return locator;
  }
  return { selector: pathTo(el) };
}

/** @param {Element} el Describes a control for a recipe. */
export function targetOf(el) {
  return { locator: lastingLocator(el), label: captionOf(el), kind: kindOf(el), secret: isPassword(el) };
}
