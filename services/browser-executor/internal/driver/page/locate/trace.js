// Finds where a run's data stands on its page, as steps that extract it afresh. What is in doubt is left out.
import { cellText, readTable } from "../dom/tables.js";
import { climb, elementsIn, isShown, parentOf, tidy } from "../dom/tree.js";
import { placesOf } from "../input/extract.js";
import { targetOf } from "./lasting.js";
import { LIST_ITEMS, shownTables } from "./rows.js";
import { kindSelectors, ownSelectors } from "./selectors.js";

/** @typedef {string | number | boolean | null} Scalar */

// A shorter value is on a page by chance too often to be taken without its name beside it.
const TELLING_LENGTH = 4;
const MOST_VALUES = 100;
const NUMBER_TOKEN = /[-−]?\d(?:[\d.,']*\d)?/g;

/** @param {string} token Reads a number with either decimal mark. */
function readingsOf(token) {
  const digits = token.replace("−", "-");
  return [digits.replace(/[,']/g, ""), digits.replace(/[.']/g, "").replace(",", ".")].map(Number);
}

/** @param {string} text @param {unknown} value */
function textMeans(text, value) {
  if (typeof value === "number") return text.match(NUMBER_TOKEN)?.length === 1 && readingsOf(text.match(NUMBER_TOKEN)?.[0] ?? "").includes(value);
  if (typeof value === "boolean") return (value ? /^(true|yes)$/i : /^(false|no)$/i).test(text);
  return text === tidy(value === null ? "" : String(value));
}

/** @param {unknown} value Lists the texts that a value may have on the page. */
function spellingsOf(value) {
  if (typeof value === "string") return tidy(value) ? [tidy(value)] : [];
  return [...new Set(document.body.innerText.match(NUMBER_TOKEN))].filter((token) => typeof value === "number" && readingsOf(token).includes(value));
}

/** @param {Element} el @param {string} name Says whether a word of a value's name is in the marks or the words around an element. */
function isNamedNear(el, name) {
  const [parent, cell] = [parentOf(el), el.closest("td")];
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  const near = [el, parent].flatMap((each) => ["id", "class", "name"].map((attribute) => each?.getAttribute(attribute)))
    .concat([el, el.previousElementSibling, header, parent].map((each) => each?.textContent ?? "").filter((text) => text.length < 200)).join(" ").toLowerCase();
  return name.split(/[^\p{L}]+|(?=\p{Lu})/u).some((word) => word.length > 2 && near.includes(word.toLowerCase()));
}

/** @param {string} name @param {Scalar} value */
function traceScalar(name, value) {
  const places = spellingsOf(value).flatMap((text) => placesOf(text).map((place) => ({ ...place, text })));
  const named = places.filter(({ el }) => isNamedNear(el, name));
  const telling = String(value).length >= TELLING_LENGTH;
  const candidates = named.length ? named : telling ? places : [];
  if (candidates.length > 1 && !telling) return undefined;
  const best = candidates.find(({ around }) => !around.after && !around.before) ?? candidates[0];
  return best && { action: "extract", ...targetOf(best.el, { value: best.text }).locator, ...best.around, as: name };
}

/** @param {Record<string, unknown>[]} entries Finds a table whose rows are exactly these. */
function traceTable(entries) {
  for (const table of shownTables()) {
    const { headers, rows } = readTable(table);
    if (rows.length !== entries.length) continue;
    const columns = Object.keys(entries[0]).map((field) => {
      const fitting = headers.filter((_, i) => rows.every(({ cells }, n) => textMeans(cells[i] ? cellText(cells[i]) : "", entries[n][field])));
      return [field, fitting.find((header) => header.toLowerCase() === field.toLowerCase()) ?? fitting[0]];
    });
    if (columns.every(([, header]) => header)) return { action: "extract_table", ...targetOf(table).locator, columns: Object.fromEntries(columns) };
  }
  return undefined;
}

/** @param {Element} list @param {string} selector */
export function entriesOf(list, selector) {
  return Array.from(list.querySelectorAll(selector)).filter(isShown);
}

/** @param {Element} entry @param {string} selector */
export function partText(entry, selector) {
  const part = selector === ":scope" ? entry : entry.querySelector(selector);
  return part ? cellText(part) : undefined;
}

/** @param {Element[]} items @param {unknown[]} values Finds the selector that gives each item's value. */
function partSelector(items, values) {
  const parts = Array.from(items[0].querySelectorAll("*")).filter((el) => textMeans(cellText(el), values[0])).reverse();
  return [...parts.flatMap((el) => [...ownSelectors(el), ...kindSelectors(el)]), ":scope"]
    .find((selector) => items.every((item, n) => textMeans(partText(item, selector) ?? "", values[n])));
}

/** @param {Record<string, unknown>[]} entries Finds a list whose items are exactly these. */
function traceItems(entries) {
  const [longest] = Object.values(entries[0]).flatMap(spellingsOf).sort((a, b) => b.length - a.length);
  for (const { el } of longest ? placesOf(longest) : []) {
    let step;
    climb(el, (item) => {
      const list = item.parentElement;
      // One entry alone does not show what repeats.
      if (!list || elementsIn(list).length < entries.length || (entries.length === 1 && !item.matches(LIST_ITEMS))) return false;
      const each = kindSelectors(item).reverse().map((kind) => `:scope > ${kind}`).find((selector) => entriesOf(list, selector).length === entries.length);
      const items = each ? entriesOf(list, each) : [];
      // A class that only some of a list's items have is a filter, which the run may have made in its head.
      if (!each || (item.matches(LIST_ITEMS) && items.length !== entriesOf(list, `:scope > ${CSS.escape(item.localName)}`).length)) return false;
      const columns = Object.keys(entries[0]).map((field) => [field, partSelector(items, entries.map((entry) => entry[field]))]);
      if (!columns.every(([, selector]) => selector)) return false;
      step = { action: "extract", ...targetOf(list, { value: "" }).locator, each, columns: Object.fromEntries(columns) };
      return true;
    });
    if (step) return step;
  }
  return undefined;
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {string} name @param {unknown[]} list */
function traceList(name, list) {
  const entries = list.map((entry) => (isObject(entry) ? entry : { ".": entry }));
  const fields = (/** @type {object} */ entry) => Object.keys(entry).sort().join();
  const flat = entries.length > 0 && fields(entries[0]) !== "" &&
    entries.every((entry) => fields(entry) === fields(entries[0]) && Object.values(entry).every((value) => value === null || typeof value !== "object"));
  const step = flat ? traceTable(entries) ?? traceItems(entries) : undefined;
  return step && { ...step, as: name };
}

/** @param {unknown} data Gives a step for each value that the page shows. A value inside an object has a name with dots. */
export function traceData(data) {
  /** @param {string} name @param {unknown} value @returns {[string, unknown][]} */
  const leaves = (name, value) => (isObject(value) ? Object.entries(value).flatMap(([key, inner]) => leaves(name ? `${name}.${key}` : key, inner)) : [[name || "data", value]]);
  return leaves("", data).slice(0, MOST_VALUES)
    .flatMap(([name, value]) => (Array.isArray(value) ? traceList(name, value) : traceScalar(name, /** @type {Scalar} */ (value))) ?? []);
}
