// Records: the rows of a table, and the items or cards of a list. One is known by whole texts, never by its place.
import { CONTROLS, rowOf } from "../dom/controls.js";
import { captionOf, FIELDS } from "../dom/names.js";
import { ANY_TABLE, cellText, readTable, tableAround } from "../dom/tables.js";
import { childrenOf, climb, elementsIn, encloses, isShown, parentOf, queryDeep, tidy } from "../dom/tree.js";

/**
 * @typedef {Record<string, string>} Row cells by header or column number, or by a key that begins with * outside a table
 * @typedef {{el: Element, headers: string[], cells: (Element | undefined)[]}} FoundRow
 * @typedef {{column: string, text: string, unique: boolean}} Cell
 */

export const LIST_ITEMS = "li, tr, article, [role=row], [role=listitem], [role=article], [role=option], [role=treeitem]";
const MENU_AREAS = "nav, [role=navigation], [role=menu], [role=menubar], [role=toolbar], [role=tablist]";
const MOST_CELLS = 12;
const LONGEST_CELL = 200;
const DEEPEST_RECORD = 8;

/** @param {string} text */
export function denseText(text) {
  return tidy(text).normalize().replaceAll(" ", "");
}

/** @param {Element} el @returns {boolean} Whether it has words that are in no control. */
function hasPlainWords(el) {
  return !el.matches(CONTROLS.replace("[role]", "[role=button], [role=link]")) && Array.from(childrenOf(el)).some((node) =>
    (node instanceof Element ? hasPlainWords(node) : node instanceof Text && /[\p{L}\p{N}]/u.test(node.data)));
}

/** @param {Element} cell Reads a cell without the buttons, or the bar of links, that follow its text. */
export function keyText(cell) {
  let text = cellText(cell, false);
  for (const child of elementsIn(cell).reverse()) {
    const tail = child.checkVisibility() ? cellText(child, false) : "";
    if (!tail || !text.endsWith(tail)) continue;
    const isBar = !/^inline/.test(getComputedStyle(child).display) && child.querySelector(CONTROLS) && !hasPlainWords(child);
    if (tail === text || !(isBar || child.matches("button"))) break;
    text = text.slice(0, -tail.length).trim();
  }
  return text;
}

/** @param {Element | undefined} cell @param {string} wanted */
function cellSays(cell, wanted) {
  if (!cell || !(cell.querySelector(`${FIELDS}, img`) || denseText(cell.textContent ?? "").length >= denseText(wanted).length)) return false;
  const clean = tidy(wanted).normalize();
  return clean.split(" ").every((word) => (cell.textContent ?? "").normalize().includes(word) || cell.querySelector(`${FIELDS}, img`)) &&
    (cellText(cell).normalize() === clean || keyText(cell).normalize() === clean);
}

/** @param {string[]} headers @param {string} key Finds a column by its header in any letter case, or by its number. */
export function columnOf(headers, key) {
  const named = headers.includes(key) ? headers.indexOf(key) : headers.findIndex((header) => header.toLowerCase() === tidy(key).toLowerCase());
  return named < 0 && /^\d+$/.test(key) && Number(key) <= headers.length ? Number(key) - 1 : named;
}

/** @param {Row} row */
export function isCardRow(row) {
  return Object.keys(row).every((key) => key.startsWith("*"));
}

export function shownTables() {
  return [...new Set(queryDeep(ANY_TABLE).filter(isShown).map((table) => tableAround(table) ?? table))];
}

/** @param {Row} row @returns {FoundRow[]} Lists the rows of tables whose cells are exactly these. */
export function tableRows(row) {
  return shownTables().flatMap((table) => {
    const { headers, rows } = readTable(table);
    const wanted = Object.entries(row).map(([key, text]) => ({ column: key.startsWith("*") ? undefined : columnOf(headers, key), text }));
    return rows.filter(({ cells }) => wanted.every(({ column, text }) =>
      (column === undefined ? cells.some((cell) => cellSays(cell, text)) : cellSays(cells[column], text)))).map((each) => ({ ...each, headers }));
  });
}

/** @param {Element} record @returns {string[]} Lists the whole texts of an item: each block's, or each element's where words and elements do not mix. */
export function piecesOf(record) {
  /** @param {Element} el @returns {string[]} */
  const read = (el) => {
    if (el.matches(`${FIELDS}, button, script, style, svg`) || !(el.checkVisibility() || getComputedStyle(el).display === "contents")) return [];
    const nodes = Array.from(childrenOf(el));
    if (nodes.some((node) => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data))) {
      const inline = nodes.filter((node) => node instanceof Text ||
        (node instanceof Element && !node.matches(`${CONTROLS}, ${LIST_ITEMS}`) && getComputedStyle(node).display === "inline"));
      const rest = nodes.filter((node) => node instanceof Element).filter((node) => !inline.includes(node));
      return [tidy(inline.map((node) => node.textContent).join("")), ...rest.flatMap(read)];
    }
    // The items of a list inside it are records of their own.
    return nodes.flatMap((node) => (node instanceof Element && !node.matches("ul, ol, [role=group]") ? read(node) : []));
  };
  return read(record).filter(Boolean).map((text) => text.normalize());
}

/** @param {Element} a @param {Element} b */
export function lookAlike(a, b) {
  return a.localName === b.localName && (a.classList.length === 0 ? b.classList.length === 0 : Array.from(a.classList).some((name) => b.classList.contains(name)));
}

/** @param {Element} el Finds the item or card around a control. It goes outwards from the control, and so never takes a neighbour's words. */
export function cardAround(el) {
  const own = piecesOf(el).length;
  const hasWords = (/** @type {Element} */ each) => piecesOf(each).length > own;
  const isTwin = (/** @type {Element} */ other) => other.localName === el.localName && captionOf(other) === captionOf(el);
  let depth = 0;
  const card = climb(el, (each) => depth++ > DEEPEST_RECORD || each.matches(`body, main, ${MENU_AREAS}`) || each.matches(LIST_ITEMS) ||
    (each !== el && [each.previousElementSibling, each.nextElementSibling].some((other) =>
      other && lookAlike(each, other) && Array.from(other.querySelectorAll(CSS.escape(el.localName))).some(isTwin)) && hasWords(each)));
  if (!card || card.closest(MENU_AREAS)) return undefined;
  if (depth > DEEPEST_RECORD + 1 || card.matches("body, main")) return rowOf(el);
  // A list of buttons inside an item is no record.
  return hasWords(card) ? card : card === el ? undefined : climb(parentOf(card), (each) => each.matches(LIST_ITEMS)) ?? undefined;
}

/** @param {Element | undefined} card @param {Row} row */
export function cardSays(card, row) {
  const pieces = card ? piecesOf(card) : [];
  return Object.values(row).every((text) => pieces.includes(tidy(text).normalize()));
}

/** @param {Element} el @param {Row} row Says whether an element belongs to the record with these texts. */
export function isInRow(el, row) {
  return tableRows(row).some((found) => encloses(found.el, el) || found.cells.some((cell) => cell && encloses(cell, el))) ||
    (isCardRow(row) && cardSays(el.matches(LIST_ITEMS) ? el : cardAround(el), row));
}

/** @param {Element} el @returns {{scope: Element, cells: Cell[], column?: string, headed: boolean} | undefined} Describes the record that an element is in. */
export function recordOf(el) {
  const table = climb(parentOf(el), (each) => each.matches(ANY_TABLE));
  if (table) {
    const { headers, rows } = readTable(tableAround(table) ?? table);
    const row = rows.find((each) => each.el === el || each.cells.some((cell) => cell && encloses(cell, el)));
    if (!row) return undefined;
    const cells = row.cells.flatMap((cell, i) => {
      const text = cell && cell !== row.cells[i - 1] ? keyText(cell) : "";
      // A column that counts the rows names a place, and not a record.
      const counts = /^(#|no\.?|row|\d+)$/i.test(headers[i]) && rows.every((each, n) => parseInt(each.cells[i]?.textContent ?? "") === n + 1);
      if (!/[\p{L}\p{N}]/u.test(text) || text.length > LONGEST_CELL || counts) return [];
      const unique = !rows.some((other) => other !== row && cellSays(other.cells[i], text));
      return [{ column: headers[i], text, unique }];
    }).slice(0, MOST_CELLS);
    const column = headers[row.cells.findIndex((cell) => cell && encloses(cell, el))];
    return { scope: row.el, cells, column, headed: headers.some((header, i) => header !== String(i + 1)) };
  }
  // An item that is itself the control has a name made of all its texts, such as a file's age.
  const card = el.matches(LIST_ITEMS) && !el.closest(MENU_AREAS) && piecesOf(el).length > 1 ? el : cardAround(el);
  if (!card?.parentElement) return undefined;
  const others = elementsIn(card.parentElement).filter((other) => other !== card && other.localName === card.localName);
  const cells = piecesOf(card).filter((text) => text.length <= LONGEST_CELL && /[\p{L}\p{N}]/u.test(text)).slice(0, MOST_CELLS).map((text) =>
    ({ column: "*", text, unique: !others.some((other) => denseText(other.textContent ?? "").includes(denseText(text)) && piecesOf(other).includes(text)) }));
  return { scope: card, cells, headed: false };
}
