// Locators that find an element again on another day.
import { cardPart } from "../dom/cards.js";
import { kindOf } from "../dom/controls.js";
import { captionOf, DIALOGS, labelOf, nameBeforeCount, nameOf, roleOf } from "../dom/names.js";
import { isPassword } from "../dom/secrets.js";
import { ANY_TABLE, readTable } from "../dom/tables.js";
import { climb, parentOf, queryDeep, tidy } from "../dom/tree.js";
import { byWays } from "./locate.js";
import { LIST_ITEMS, recordOf } from "./rows.js";
import { ancestorSelectors, kindSelectors, ownSelectors, pathTo } from "./selectors.js";

/** @typedef {import("./locate.js").Locator} Locator */

const LONGEST_WORDS = 100;
const MOST_WAYS = 3;
// Each try searches the page, so an element with no good locator must not cost many.
const MOST_TRIES = 60;
const PASSING_TIME = /\bago\b|^(now|just now|today|yesterday)\b|\d:\d\d/i;
const RECORD_CHANGE = /^\W*(edit|delete|remove|drop|erase|revoke|refund|trash|approve|reject|archive)\W*$/i;
const RECORD_ACTION = /^\W*(edit|delete|remove|drop|erase|revoke|refund|trash|view|open|details|cancel|approve|reject|pay|archive|download|copy|select)\b/i;

/** @param {string} text */
function isUsableName(text) {
  return text !== "" && text.length <= LONGEST_WORDS;
}

/** @param {Element} el Gives its caption if that is words which a person sees, and not an attribute that stands in for them. */
function lastingCaption(el) {
  const caption = captionOf(el);
  return isUsableName(caption) && (nameOf(el) || !["name", "id", "href", "class"].some((name) => tidy(el.getAttribute(name)) === caption)) ? caption : "";
}

/** @param {Element} el @returns {Locator[]} Lists what a person would say. A field's text is what was typed into it. */
function namedWays(el) {
  const [role, name, text] = [roleOf(el), nameOf(el), tidy(el.textContent)];
  const isField = !["button", "link"].includes(kindOf(el));
  const label = labelOf(el) || (name ? "" : lastingCaption(el));
  // A tab or a filter may end in a count, as "Drafts (12)" does. A record's number would be in its address too.
  const [, counted, count] = name.match(/^(\D+ \()(\d+)\)$/) ?? [];
  const isCount = counted && ["link", "tab"].includes(role) && !RECORD_ACTION.test(name) && !new RegExp(`\\b${count}\\b`).test(el.getAttribute("href") ?? "");
  const beforeBadge = RECORD_ACTION.test(name) ? "" : nameBeforeCount(el);
  return [
    ...(isUsableName(beforeBadge) ? [{ role, name: beforeBadge, exact: true }] : []),
    ...(isCount ? [{ role, name: counted }] : []),
    ...(isField && isUsableName(label) ? [{ label, exact: true }] : []),
    ...(role && isUsableName(name) ? [{ role, name, exact: true }] : []),
    ...(!isField && isUsableName(text) ? [{ text, exact: true }] : []),
  ];
}

/** @param {Element} el @param {Element} [scope] @returns {Generator<string>} */
function* selectorWays(el, scope) {
  yield* ownSelectors(el);
  const kinds = kindSelectors(el);
  yield* kinds.slice(0, scope ? undefined : -1);
  for (const ancestor of ancestorSelectors(el, scope)) yield* [...new Set([kinds[0], kinds.at(-1)])].map((kind) => `${ancestor} >> ${kind}`);
}

/** @param {Element} el @param {string} value @returns {Generator<string>} Lists selectors for something that is read, by the words that introduce it. */
function* introducedWays(el, value) {
  const tag = CSS.escape(el.localName);
  if (el.matches(ANY_TABLE)) {
    const [header] = readTable(el).headers.filter((text) => /^\D+$/.test(text)).sort((a, b) => b.length - a.length);
    if (header) yield `${tag}:has-text(${JSON.stringify(header)})`;
    return;
  }
  for (const around of [el, parentOf(el)]) {
    const lead = tidy(around?.textContent).split(value)[0].match(/\D*$/)?.[0].trim() ?? "";
    if (around && value && isUsableName(lead) && /\p{L}/u.test(lead)) yield `${CSS.escape(around.localName)}:has-text(${JSON.stringify(lead)})${around === el ? "" : ` >> ${tag}`}`;
  }
}

/** @param {Element} el Gives a selector by the term or heading just before it. Playwright resolves it. */
function afterTerm(el) {
  const term = el.previousElementSibling;
  const words = tidy(term?.textContent);
  if (!term || term.childElementCount > 0 || !isUsableName(words) || /\d/.test(words)) return undefined;
  const tag = CSS.escape(term.localName);
  const alike = queryDeep(tag).filter((other) => tidy(other.textContent) === words);
  return alike.length === 1 ? `${tag}:text-is(${JSON.stringify(words)}) + ${CSS.escape(el.localName)}` : undefined;
}

/**
 * Gives a locator whose every way finds the element alone, or undefined if there is none.
 * @param {Element} el @param {string | undefined} value what is read from it, which no way may depend on @param {Element} [scope]
 * @returns {Locator | undefined}
 */
function waysTo(el, value, scope) {
  const read = value !== undefined && ["button", "link"].includes(kindOf(el));
  const caption = read ? "" : lastingCaption(el);
  const findsIt = (/** @type {Locator} */ way) => {
    const found = byWays(way, scope);
    return found.length === 1 && found[0] === el;
  };
  // A search by text reads the whole page, so it is made only if no earlier way will do.
  const byName = read ? undefined : namedWays(el).find(findsIt);
  const ways = byName ? [byName] : [];
  // What has no name to check gets one way alone, and that the most telling.
  const selectors = read ? [...ownSelectors(el), ...introducedWays(el, value)] : [];
  const most = caption ? MOST_WAYS : 1;
  let tries = 0;
  for (const source of [selectors, selectorWays(el, scope), read ? [CSS.escape(el.localName)] : []]) {
    for (const selector of source) {
      // A second way is worth a search only among an element's own marks.
      if (ways.length >= most || tries++ > MOST_TRIES || (ways.length > 0 && !ownSelectors(el).includes(selector))) break;
      if (!ways.some((way) => way.selector === selector) && findsIt({ selector, caption })) ways.push({ selector });
    }
    if (source === selectors && ways.length === 0 && read && !scope && afterTerm(el)) return { selector: afterTerm(el) };
  }
  const [first, ...or] = ways;
  if (!first) return undefined;
  const named = first.name ?? first.label ?? first.text;
  // A name that leaves out a count is not the caption, which changes with it.
  if (named && (!first.exact || named === nameBeforeCount(el))) return first;
  return { ...first, ...(caption && caption !== named && (or.length || !named) && { caption }), ...(or.length && { or }) };
}

/** @param {Element} el @returns {Locator | undefined} Of links that read the same and lead to the same place, any will do. */
function firstOfTwins(el) {
  const [href, caption] = [el.getAttribute("href"), lastingCaption(el)];
  if (!href || !caption || /^(#|javascript:)/.test(href) || /[?&]\w*(token|nonce)=/i.test(href)) return undefined;
  const locator = { selector: `a[href=${JSON.stringify(href)}]:has-text(${JSON.stringify(tidy(el.textContent))}) >> nth=0`, caption };
  return byWays(locator).length === 1 ? locator : undefined;
}

/** @param {Element} el Describes the control that turns a table's page. Its twins above and below the table do the same, so its name is enough. */
export function pagerTarget(el) {
  const target = targetOf(el);
  return { ...target, locator: namedWays(el)[0] ?? target.locator, record: undefined };
}

/** @param {import("./rows.js").Cell[]} cells @returns {import("./rows.js").Row} */
function keyOf(cells) {
  const telling = cells.filter(({ text }) => !RECORD_ACTION.test(text));
  const unique = telling.find((cell) => cell.unique && !PASSING_TIME.test(cell.text)) ?? telling.find((cell) => cell.unique);
  return Object.fromEntries((unique ? [unique] : telling).map(({ column, text }, i) => [column === "*" && i > 0 ? `*${i + 1}` : column, text]));
}

/**
 * Describes a control for a recipe.
 * @param {Element} el @param {{value?: string}} [reading] what is read from it, if it is read and not operated
 */
export function targetOf(el, reading) {
  const value = el.matches(ANY_TABLE) ? "" : reading?.value;
  const [label, kind] = [captionOf(el), kindOf(el)];
  const alone = waysTo(el, value);
  const around = el.matches(ANY_TABLE) ? undefined : recordOf(el);
  const cells = around?.cells.filter(({ column, text }) => value === undefined || (column === "*" ? !text.includes(value) : column !== around.column)) ?? [];
  const row = keyOf(cells);
  const isCell = value !== undefined && around?.column && tidy(climb(el, (each) => parentOf(each) === around.scope)?.textContent) === tidy(el.textContent);
  const inside = around && Object.keys(row).length > 0 && (el === around.scope ? {} : isCell ? { column: around.column } : waysTo(el, value, around.scope));
  // A control that only its row tells from others needs that row, also on a day when it is the only one.
  const namesItself = alone && !alone.selector && cells.some((cell) => cell.unique && cell.text === label && !RECORD_ACTION.test(label));
  const listed = around?.scope.matches(LIST_ITEMS) && (kind === "button" || (kind !== "text" && alone?.selector));
  const needsRow = inside && !namesItself && (!alone || around.headed || (value === undefined && (listed || (around.scope.matches(LIST_ITEMS) ? RECORD_ACTION : RECORD_CHANGE).test(label))));
  const caption = value === undefined ? lastingCaption(el) : "";
  return {
    locator: needsRow ? { ...inside, row } : alone ?? firstOfTwins(el) ?? { selector: pathTo(el), caption },
    label, kind, secret: isPassword(el) || cardPart(el) !== undefined,
    dialog: climb(el, (each) => each.matches(DIALOGS) || /cookie|consent|banner|notice|modal|popup|toast/i.test(`${each.getAttribute("id")} ${each.getAttribute("class")}`) && !each.matches("html, body")) !== null,
    record: inside ? { cells, locator: inside } : undefined,
  };
}
