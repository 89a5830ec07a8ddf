// Tables, grids and lists that are laid out like them, as rows of cells.

/**
 * @typedef {import("./parts.js").Part} Part
 * @typedef {(Part | undefined)[]} Cells by column
 */

/** A row with more text than this lays a page out. */
const LONGEST_ROW = 2000;
const TALLEST_CELL = 72;
const MOST_COLUMNS = 200;
const CELL_ROLES = /^(cell|gridcell|columnheader|rowheader)$/;

/** @param {Part} part @returns {Part[]} */
export function partsIn(part) {
  return part.children.flatMap((child) => ("text" in child ? [] : child.display === "contents" && !isRow(child) ? partsIn(child) : child));
}

/** @param {Part} part */
function isRow(part) {
  return part.display === "table-row" || part.el.localName === "tr" || part.el.getAttribute("role") === "row";
}

/** @param {Part} part */
export function isTable({ el }) {
  const role = el.getAttribute("role");
  return role ? /^(table|grid|treegrid)$/.test(role) : el.localName === "table";
}

/** @param {Part} part @returns {boolean} */
function holdsRowsOrFrames(part) {
  return partsIn(part).some((child) => child.frame || isRow(child) || holdsRowsOrFrames(child));
}

/** @param {Part} part @returns {boolean} */
function isBlank(part) {
  return !part.control && part.size === 0 && !part.el.getAttribute("alt") && partsIn(part).every(isBlank);
}

/** @param {Part} row @returns {Part[]} A grid may wrap its cells, some of them frozen, in boxes. */
function roleCellsIn(row) {
  return partsIn(row).flatMap((child) => (CELL_ROLES.test(child.el.getAttribute("role") ?? "") ? child : roleCellsIn(child)));
}

/** Finds the cells of rows. It serves one look at a page, in reading order. */
export class RowFinder {
  /** @type {Map<Part, Cells>} Rows that only their siblings show to be rows. */
  alike = new Map();
  /** @type {Map<Element | null, {cell: Part, rows: number}[]>} For each table section, the cells that reach down from above. */
  reaching = new Map();

  /** @param {Part} part @returns {Cells | undefined} */
  cellsOf(part) {
    if (!isRow(part)) return this.alike.get(part);
    const stated = part.el.localName === "tr" ? [] : roleCellsIn(part);
    const cells = stated.length ? stated : partsIn(part);
    if (part.size > LONGEST_ROW || holdsRowsOrFrames(part) || part.el.closest("table")?.matches("[role=presentation], [role=none]")) return undefined;
    const columns = this.place(part, cells);
    return columns.length > 1 ? columns : undefined;
  }

  /** @param {Part} row @param {Part[]} cells Puts each cell in its column. One that spans rows stands in each. */
  place(row, cells) {
    const above = this.reaching.get(row.el.parentElement) ?? [];
    /** @type {Cells} */
    const columns = [];
    above.forEach((span, i) => {
      if (span.rows-- > 0) columns[i] = span.cell;
    });
    let at = 0;
    const skipped = Number(cells[0]?.el.ariaColIndex ?? 1) - 1;
    for (const cell of cells) {
      const { colSpan, rowSpan, ariaColSpan, ariaColIndex } = /** @type {HTMLTableCellElement} */ (cell.el);
      // A grid that draws only the columns in sight numbers them from far to the right.
      if (ariaColIndex) at = Math.max(at, Math.min(Number(ariaColIndex) - 1 - (skipped > cells.length ? skipped : 0), MOST_COLUMNS) || 0);
      while (columns[at]) at++;
      columns[at] = cell;
      if (rowSpan > 1) above[at] = { cell, rows: rowSpan - 1 };
      at += Math.min(Number(ariaColSpan ?? colSpan ?? 1) || 1, MOST_COLUMNS);
    }
    this.reaching.set(row.el.parentElement, above);
    return Array.from({ length: Math.max(at, columns.length) }, (_, i) => columns[i]);
  }

  /** @param {Part} list Notes the children that are laid out as rows with the same columns. */
  findAlike(list) {
    const strips = partsIn(list).filter((part) => !isRow(part) && isStrip(part) && !isLabelledField(partsIn(part)));
    for (const rows of Map.groupBy(strips, (row) => partsIn(row).length).values()) {
      const cells = rows.map(partsIn);
      const used = cells[0].flatMap((_, i) => (cells.some((row) => !isBlank(row[i])) ? i : []));
      const aligned = used.every((i) => Math.abs(cells[0][i].box.left - (cells.at(-1)?.[i].box.left ?? 0)) < 4 ||
        Math.abs(cells[0][i].box.right - (cells.at(-1)?.[i].box.right ?? 0)) < 4);
      if (rows.length < 2 || used.length < 2 || !aligned || rows[0].box.top === rows[1].box.top) continue;
      rows.forEach((row, r) => this.alike.set(row, used.map((i) => cells[r][i])));
    }
  }
}

/** @param {Part[]} cells A form that puts its labels beside its fields is no table. */
function isLabelledField([{ el }]) {
  const label = el.localName === "label" ? el : el.querySelector("label");
  return label instanceof HTMLLabelElement && label.control !== null && !el.contains(label.control);
}

/** @param {Part} part */
function hasOwnWords(part) {
  return part.children.some((child) => "text" in child && child.text.trim() !== "");
}

/** @param {Part} part Says whether its children stand side by side, each about a line high. */
export function isStrip(part) {
  if (part.box.height > TALLEST_CELL || part.size > LONGEST_ROW || part.children.length < 2 || hasOwnWords(part)) return false;
  const cells = partsIn(part).filter((cell) => !cell.onHover);
  const boxed = /flex|grid/.test(part.display) || cells.every((cell) => cell.display !== "inline");
  return boxed && cells.length > 1 && !holdsRowsOrFrames(part) &&
    cells.every((cell, i) => i === 0 || cell.box.left >= cells[i - 1].box.right - 2);
}

/** @param {Part} part @returns {Cells[] | undefined} Gives the rows of a CSS grid whose children are its cells. */
export function gridRowsOf(part) {
  if (!part.display.includes("grid") || hasOwnWords(part)) return undefined;
  const cells = partsIn(part);
  const count = getComputedStyle(part.el).gridTemplateColumns.split(" ").filter((track) => track.endsWith("px")).length;
  if (count < 2 || cells.length <= count || cells.some((cell) => cell.box.height > TALLEST_CELL || isRow(cell)) || holdsRowsOrFrames(part)) return undefined;
  const lefts = [...new Set(cells.map((cell) => Math.round(cell.box.left)))].sort((a, b) => a - b);
  if (lefts.length < 2 || isLabelledField(cells.slice(0, count))) return undefined;
  /** @type {Cells[]} */
  const rows = [];
  let last = Infinity;
  cells.forEach((cell, i) => {
    const column = lefts.length <= count ? lefts.indexOf(Math.round(cell.box.left)) : i % count;
    if (column <= last) rows.push(Array.from({ length: Math.min(count, lefts.length) }));
    rows[rows.length - 1][(last = column)] = cell;
  });
  return rows;
}
