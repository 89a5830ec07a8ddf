// Controls that show only while the pointer is near them.
import { hearsHovers } from "./bridge.js";
import { CONTROLS, declaredKind } from "./controls.js";
import { climb, isShown } from "./tree.js";

/**
 * @typedef {"display" | "visibility" | "opacity" | "place"} Hiding
 * @typedef {Record<Hiding, string[]>} Reveals the selectors of what a hover brings out of each kind of hiding
 */

export const MENUS = "ul, nav, [role=menu], [class*=menu], [class*=dropdown]";
const MOST_REVEALED = 60;

/** @type {WeakMap<CSSStyleSheet, {rules: number, reveals: Reveals}>} */
const revealsOfSheets = new WeakMap();
/** @type {Map<Node, Record<string, string>>} Each root's selectors, joined, until the page next runs. */
const revealsOfRoots = new Map();

/** @param {CSSStyleDeclaration} style @returns {Hiding[]} */
function undoneBy(style) {
  /** @type {[Hiding, unknown][]} */
  const undone = [
    ["display", style.display && style.display !== "none"],
    ["visibility", style.visibility === "visible"],
    ["opacity", style.opacity && style.opacity !== "0"],
    ["place", style.position || style.left || style.top],
  ];
  return undone.flatMap(([hiding, undoes]) => (undoes ? [hiding] : []));
}

/** @param {CSSRuleList} rules @param {Reveals} reveals @param {string} [outer] the selector that & stands for */
function readRules(rules, reveals, outer) {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
    if (rule instanceof CSSImportRule && rule.styleSheet) readSheet(rule.styleSheet, reveals);
    const own = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll("&", () => `:is(${outer})`) : outer;
    if (own?.includes(":hover") && "style" in rule) {
      // What must be under the pointer itself cannot be brought out by it.
      const selectors = own.split(/,(?![^(]*\))/).filter((each) => /(?<!\\):hover\S*\s/.test(each.trim()) && !/::|:not\(:hover/.test(each));
      for (const hiding of undoneBy(/** @type {CSSStyleRule} */ (rule).style)) {
        reveals[hiding].push(...selectors.map((each) => each.replace(/(?<!\\):hover/g, ":is(*)")));
      }
    }
    if ("cssRules" in rule) readRules(/** @type {CSSGroupingRule} */ (rule).cssRules, reveals, own);
  }
}

/** @param {CSSStyleSheet} sheet @param {Reveals} reveals */
function readSheet(sheet, reveals) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    return; // Another origin's sheet cannot be read.
  }
  let known = revealsOfSheets.get(sheet);
  if (known?.rules !== rules.length) {
    known = { rules: rules.length, reveals: { display: [], visibility: [], opacity: [], place: [] } };
    readRules(rules, known.reveals);
    revealsOfSheets.set(sheet, known);
  }
  for (const [hiding, selectors] of Object.entries(known.reveals)) reveals[/** @type {Hiding} */ (hiding)].push(...selectors);
}

/** @param {Element} el @param {Hiding} hiding Says whether a hover undoes the way in which an element is hidden. */
export function showsOnHover(el, hiding) {
  const item = el.parentElement;
  if (item?.localName === "li" && hearsHovers.has(item) && el.matches(MENUS)) return true;
  const root = /** @type {Document | ShadowRoot} */ (el.getRootNode());
  if (!revealsOfRoots.size) queueMicrotask(() => revealsOfRoots.clear());
  if (!revealsOfRoots.has(root)) {
    /** @type {Reveals} */
    const reveals = { display: [], visibility: [], opacity: [], place: [] };
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) readSheet(sheet, reveals);
    // :is() forgives a selector that the split has broken.
    revealsOfRoots.set(root, Object.fromEntries(Object.entries(reveals).map(([each, list]) => [each, list.length ? `:is(${list.join()})` : ""])));
  }
  const selector = revealsOfRoots.get(root)?.[hiding];
  try {
    return Boolean(selector) && el.matches(selector ?? "");
  } catch {
    return false;
  }
}

/** @param {Element} hidden Lists the controls that show once this element does. */
export function controlsRevealedIn(hidden) {
  const staysHidden = (/** @type {Element} */ el) => el !== hidden && getComputedStyle(el).display === "none" && !showsOnHover(el, "display");
  const declared = [hidden, ...hidden.querySelectorAll(CONTROLS)].filter((el) => declaredKind(el) || el.hasAttribute("onclick"));
  return declared.slice(0, MOST_REVEALED).filter((el) => climb(el, (each) => each === hidden || staysHidden(each)) === hidden);
}

/** @param {Element} el Finds the element to put the pointer on, so that a hidden control comes out. */
export function hoverHostOf(el) {
  /** @type {Element | undefined} */
  let outermost;
  climb(el, (each) => {
    const style = getComputedStyle(each);
    const away = each.getBoundingClientRect();
    if ((style.display === "none" && showsOnHover(each, "display")) || (style.visibility !== "visible" && showsOnHover(each, "visibility")) ||
      (style.opacity === "0" && showsOnHover(each, "opacity")) || (Math.min(away.right, away.bottom) < 0 && showsOnHover(each, "place"))) outermost = each;
    return false;
  });
  if (!outermost) return null;
  // The sibling before it serves a rule about the parent too, and is what opens a menu.
  const before = outermost.previousElementSibling;
  return before && isShown(before) ? before : climb(outermost.parentElement, isShown);
}
