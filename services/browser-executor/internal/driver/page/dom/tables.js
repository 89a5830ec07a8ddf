// Tables and grids as rows of cells, each cell in its column.
import { holdsSecret } from "./secrets.js";
import { childrenOf, climb, elementsIn, isShown, parentOf, queryDeep, tidy } from "./tree.js";

/**
 * @typedef {object} TableRow
 * @property {Element} el
 * @property {(Element | undefined)[]} cells by column; a cell that spans several stands in each
 */

const GRID_ROLES = "[role=grid], [role=table], [role=treegrid]";
export const ANY_TABLE = `table, ${GRID_ROLES}`;
const ANY_ROW = "tr, [role=row]";
const ANY_CELL = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const WIDEST_TABLE = 500;

/** @param {Element} table A grid may be made of several tables, such as one for its head and one for its body. */
function wholeTable(table) {
  const outer = table.matches(GRID_ROLES) ? null : climb(parentOf(table), (each) => each.matches(`${GRID_ROLES}, ${ANY_CELL}`));
  return outer?.matches(GRID_ROLES) ? outer : table;
}

/** @param {Element} el Finds the table that el is or is in, else the one table inside it. */
export function tableAround(el) {
  const inside = el.matches(ANY_TABLE) ? [el] : queryDeep(ANY_TABLE, el).filter(isShown).map(wholeTable);
  const table = new Set(inside).size === 1 ? inside[0] : climb(el, (each) => each.matches(ANY_TABLE));
  return table ? wholeTable(table) : undefined;
}

/** @param {Element} el @param {string} selector @returns {Element[]} Finds the outermost matches below el that are rendered. */
function outermost(el, selector) {
  return Array.from(childrenOf(el)).flatMap((node) => {
    if (!(node instanceof Element) || !(node.checkVisibility() || getComputedStyle(node).display === "contents")) return [];
    return node.matches(selector) ? [node] : outermost(node, selector);
  });
}

/** @param {Element} el @param {string} name */
function countIn(el, name) {
  return Math.min(Number(el.getAttribute(name) ?? el.getAttribute(`aria-${name}`)) || 0, WIDEST_TABLE);
}

/** @param {Element} table @returns {TableRow[]} */
function layOut(table) {
  /** @type {Map<string | Element, TableRow>} A grid with pinned columns draws one row in several pieces. */
  const rows = new Map();
  /** @type {{cell: Element, left: number}[]} The cells that reach down from the rows above, by column. */
  const above = [];
  for (const el of outermost(table, ANY_ROW)) {
    const key = el.ariaRowIndex ?? el;
    const row = rows.get(key) ?? { el, cells: [] };
    rows.set(key, row);
    above.forEach((span, column) => span.left-- > 0 && (row.cells[column] = span.cell));
    let column = 0;
    for (const cell of outermost(el, ANY_CELL)) {
      while (row.cells[column]) column++;
      if (cell.ariaColIndex) column = Math.max(countIn(cell, "colindex") - 1, 0);
      for (const end = Math.min(column + (countIn(cell, "colspan") || 1), WIDEST_TABLE); column < end; column++) {
        row.cells[column] = cell;
        above[column] = { cell, left: countIn(cell, "rowspan") - 1 };
      }
    }
  }
  return [...rows.values()].filter((row) => row.cells.length > 0).sort((a, b) => Number(a.el.ariaRowIndex) - Number(b.el.ariaRowIndex));
}

/** @param {TableRow} row */
function isHeading({ el, cells }) {
  const head = "th:not([scope=row]), [role=columnheader]";
  return el.parentElement?.localName === "thead" ||
    (cells.some((cell) => cell?.matches(head)) && cells.every((cell) => !cell || cell.matches(head) || !tidy(cell.textContent)));
}

/** @param {TableRow} row Old pages mark their headers only by a bold face. */
function isBoldRow({ cells }) {
  return cells.every((cell) => !cell || !tidy(cell.textContent) ||
    Number(getComputedStyle(cell.querySelector("b, strong") ?? cell).fontWeight) >= 600);
}

/** @param {TableRow} row A title, a group's name or "no results" fills a whole row with one cell. */
function isBanner({ cells }) {
  return cells.length > 1 && cells.every((cell) => cell === cells[0]);
}

/** @param {Element} table Gives a table's headers, which differ from each other, and its rows of data. */
export function readTable(table) {
  const all = layOut(table).filter((row) => !isBanner(row) && row.el.parentElement?.localName !== "tfoot");
  let heads = all.findIndex((row) => !isHeading(row));
  if (heads < 0) heads = all.length;
  if (heads === 0 && all.length > 1 && isBoldRow(all[0]) && !isBoldRow(all[1])) heads = 1;
  /** @type {string[]} */
  const headers = [];
  const width = all.reduce((most, row) => Math.max(most, row.cells.length), 0);
  for (let column = 0; column < width; column++) {
    const stacked = new Set(all.slice(0, heads).map((row) => row.cells[column]));
    const name = tidy(Array.from(stacked, (cell) => (cell ? cellText(cell, false) : "")).join(" ").replace(/[▲▼△▽▴▾↑↓↕⇅]/g, "")) || String(column + 1);
    let unique = name;
    for (let n = 2; headers.includes(unique); n++) unique = `${name} ${n}`;
    headers.push(unique);
  }
  // A long table may repeat its head.
  return { headers, rows: all.slice(heads).filter((row) => heads === 0 || !isHeading(row)) };
}

/** @param {Element} el Text for screen readers is clipped away or moved far off. */
function isOutOfSight(el) {
  const { position, display, visibility, overflow } = getComputedStyle(el);
  if (display === "none" || visibility === "hidden") return true;
  if (position === "static") return false;
  const box = el.getBoundingClientRect();
  return box.right + scrollX < -2000 || (overflow !== "visible" && box.width <= 1 && box.height <= 1);
}

/** @param {Element} el Gives what a field in a cell holds. */
function entryText(el) {
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, (option) => option.label).join(", ");
  const { type, value, checked } = /** @type {HTMLInputElement} */ (el);
  return type === "checkbox" || type === "radio" ? String(checked) : holdsSecret(el) ? "" : value;
}

/** @param {Element} cell @param {boolean} [withFields] Gives what a person reads in a cell. */
export function cellText(cell, withFields = true) {
  /** @param {Element} el @returns {string} */
  const read = (el) => Array.from(childrenOf(el), (node) => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    if (isOutOfSight(node) || node.matches("script, style, svg")) return "";
    if (node.matches("input, select, textarea")) return withFields ? ` ${entryText(node)} ` : "";
    return node.localName !== "br" && /^(inline|contents)$/.test(getComputedStyle(node).display) ? read(node) : ` ${read(node)} `;
  }).join("");
  return tidy(read(cell)) || (elementsIn(cell).length ? tidy(cell.querySelector("img[alt]")?.getAttribute("alt")) : "");
}

/** @param {Element} table */
export function headersOf(table) {
  return readTable(table).headers;
}

/** @param {Element} table */
export function dataRows(table) {
  return readTable(table).rows;
}
