// Turns what a walk found into lines, in reading order.
import { declaredKind, isOperable, valueOf } from "../dom/controls.js";
import { surfaceOf } from "../dom/editors.js";
import { DIALOGS, labelOf } from "../dom/names.js";
import { holdsSecret } from "../dom/secrets.js";
import { climb, elementAt, encloses, tidy } from "../dom/tree.js";
import { isRedundant, isReplacedField, isServedRow, outermostControlsIn, takesPointer } from "./operable.js";
import { firstWords, holds, LONGEST_SHOWN, wordsIn } from "./parts.js";
import { gridRowsOf, isStrip, isTable, partsIn, RowFinder } from "./rows.js";
import { LineWriter } from "./writer.js";

/**
 * @typedef {import("./parts.js").Part} Part
 * @typedef {import("./writer.js").Line} Line
 * @typedef {import("./rows.js").Cells} Cells
 */

/** A field with a longer value than this is followed by it. */
export const LONGEST_VALUE = 1800;
const NAVIGATION = "nav, footer, [role=navigation], [role=menubar], [role=banner], [role=contentinfo], body > header";
const SMALLEST_PANE = 60;

/** Finds a layer that lies over the middle of the page, whether or not it calls itself a dialog. */
function overlayInFront() {
  const middle = { x: innerWidth / 2, y: innerHeight / 2 };
  const layer = climb(elementAt(middle), (el) => getComputedStyle(el).position === "fixed");
  const beneath = layer && document.elementsFromPoint(middle.x, middle.y).some((el) => !encloses(layer, el) && !encloses(el, layer));
  return beneath && !layer.querySelector(DIALOGS) ? layer : undefined;
}

/** @param {Part} part Says what kind of thing it is, if it lies in front of the page. */
function popupKind({ el, box }) {
  if (el.matches(DIALOGS)) return "dialog";
  if (!el.matches("[role=menu], [role=listbox]") || box.height === 0) return undefined;
  const near = [el, el.parentElement ?? el, el.parentElement?.parentElement ?? el];
  return near.some((each) => /absolute|fixed/.test(getComputedStyle(each).position)) && box.height < innerHeight * 0.95 ? "menu" : undefined;
}

/** @param {Part} part */
function scrolls({ el, box, style }) {
  if (box.height < SMALLEST_PANE || !/auto|scroll/.test(style.overflowY) || el.matches("html, body")) return false;
  return el.scrollHeight > el.clientHeight + SMALLEST_PANE / 3;
}

/** @param {Part} part An editor or a long list reuses its lines, and places each by itself. */
function inReadingOrder(part) {
  const [first] = part.children;
  if (part.children.length < 2 || "text" in first || !first.el.hasAttribute("style") || first.style.position !== "absolute") return part.children;
  const rows = partsIn(part);
  const stacked = rows.length === part.children.length && rows.every((row) => row.box.left === first.box.left);
  return stacked ? rows.toSorted((a, b) => a.box.top - b.box.top) : part.children;
}

/** @param {Element} el */
function isLineNumbers(el) {
  return /gutters?\b/.test(el.getAttribute("class") ?? "") && /^[\d\s]+$/.test(el.textContent ?? "") && el.parentElement?.querySelector("[contenteditable]");
}

/** @param {Part} part Names a control whose content follows it. A list that takes a drop must not pass for its first item. */
function holderName(part) {
  const [words, [first]] = [firstWords(part), outermostControlsIn(part)];
  const item = part.control || part.served || part.el.matches("[draggable=true]");
  return !item && first && firstWords(first) === words ? labelOf(part.el) || "drop area" : words;
}

export class Layout {
  page = new LineWriter();
  /** @type {Line[][]} The lines of each dialog and menu. */
  popups = [];
  rows = new RowFinder();
  overlay = overlayInFront();
  /** Above 0, what is written is inside a control. */
  controlDepth = 0;
  /** @type {{part: Part, header?: Line} | undefined} */
  table;
  inPopup = false;

  /** @param {Part} root @param {Element[]} controls */
  constructor(root, controls) {
    /** The boxes in which editors draw the text that is their value. */
    this.surfaces = new Set(controls.map((el) => (declaredKind(el) === "text" ? surfaceOf(el) : undefined)));
    this.out = this.page;
    this.children(root);
  }

  /** @param {Part} part */
  part(part) {
    const kind = part.el === this.overlay ? "dialog" : popupKind(part);
    if (!kind || (this.inPopup && kind === "dialog" && !part.el.matches("dialog"))) return this.block(part);
    const { out, inPopup, table } = this;
    Object.assign(this, { out: new LineWriter(), inPopup: true, table: undefined });
    const { lines } = this.out;
    const at = this.popups.length;
    this.block(part);
    Object.assign(this, { out, inPopup, table });
    if (!lines.length) return;
    const name = labelOf(part.el);
    const title = { pieces: name ? [{ text: name }] : [], prefix: `--- ${kind}${name ? ": " : ""}`, weight: 1, inView: true, late: false };
    this.popups.splice(at, 0, [title, ...lines]);
  }

  /** @param {Part} part */
  block(part) {
    const { out, table } = this;
    const { el, display } = part;
    const inline = display.startsWith("inline") || display === "contents" || part.onHover;
    const edge = () => (el.localName === "br" || !inline ? out.end() : /^inline-/.test(display) && out.space());
    const { prefix, menu } = out;
    edge();
    const level = /^h[1-6]$/.test(el.localName) ? Number(el.localName[1]) : el.getAttribute("role") === "heading" ? 2 : 0;
    if (level) out.prefix = "#".repeat(level) + " ";
    out.menu ||= el.matches(NAVIGATION);
    if (isTable(part)) this.table = { part };
    if (part.frame) {
      out.open = undefined;
      out.line(part).frame = el;
      out.open = undefined;
    } else this.content(part);
    edge();
    Object.assign(out, { prefix, menu });
    this.table = table;
  }

  /** @param {Part} part */
  content(part) {
    const { out } = this;
    const { el } = part;
    if (isLineNumbers(el)) return;
    if (this.surfaces.has(el)) return this.fieldsOnly(part);
    const operable = part.control || isServedRow(part) || (this.controlDepth === 0 || el instanceof SVGElement) && takesPointer(part);
    // A menu's items may be laid out as rows.
    const cells = declaredKind(el) || el.parentElement?.getAttribute("role") === "menu" ? undefined : this.rows.cellsOf(part);
    if (cells) return this.row(part, cells, operable);
    if (operable && !isRedundant(part)) return this.control(part);
    if (el instanceof HTMLLabelElement && this.repeatsName(el, part)) {
      out.owed += part.size;
      return this.controlsOnly(part);
    }
    if (el.localName === "img" && el.getAttribute("alt") && part.box.width > 2) out.write(` (image: ${tidy(el.getAttribute("alt"))}) `, part);
    if (scrolls(part)) {
      out.mention({ el, what: "pane", shown: "" }, part);
      out.end();
    }
    this.children(part);
  }

  /** @param {HTMLLabelElement} label @param {Part} part Says whether its field, which is listed, has these words as its name. */
  repeatsName(label, part) {
    const field = label.control;
    const inCell = this.out.joined > 0 && !label.contains(field) && !label.parentElement?.contains(field);
    return field !== null && !inCell && part.size < LONGEST_SHOWN && !field.ariaLabel && !field.hasAttribute("aria-labelledby") && isOperable(field) && !isReplacedField(field) &&
      !holds(part, (inner) => inner.control && inner.el !== field);
  }

  /** @param {Part} part */
  controlsOnly(part) {
    for (const child of partsIn(part)) {
      if (child.control || child.frame) this.part(child);
      else this.controlsOnly(child);
    }
  }

  /** @param {Part} part */
  fieldsOnly(part) {
    for (const child of partsIn(part)) {
      if (child.control && (declaredKind(child.el) === "text" || child.el.hasAttribute("role"))) this.part(child);
      else this.fieldsOnly(child);
    }
  }

  /** @param {Part} part */
  control(part) {
    const { out } = this;
    const { el, onHover } = part;
    const kind = declaredKind(el);
    const shown = tidy(wordsIn(part));
    const ownLine = kind === "text" || kind === "select";
    const holder = kind !== "text" && (shown.length > LONGEST_SHOWN || holds(part, (inner) => inner.frame || (inner.control && inner.size > 0)) ||
      (el instanceof SVGElement && holds(part, takesPointer)));
    const concealing = part.concealing || holds(part, (inner) => inner.concealing);
    const name = holder ? holderName(part) : shown;
    if (ownLine) out.end();
    out.mention({ el, what: holder ? "holder" : "control", shown: name, onHover, concealing }, part, holder ? 0 : part.size);
    const value = kind === "text" && !holdsSecret(el) ? valueOf(el) : "";
    if (ownLine || holder) out.end();
    if (value.length > LONGEST_VALUE && !out.joined) out.write(value + "\n", part, true);
    this.controlDepth += holder ? 0 : 1;
    if (holder) this.children(part);
    else this.controlsOnly(part);
    this.controlDepth -= holder ? 0 : 1;
  }

  /** @param {Part} part @param {Cells} cells @param {boolean} [operable] */
  row(part, cells, operable) {
    const { out, table } = this;
    out.end();
    if (table && !table.header && !(table.part.el instanceof HTMLTableElement && table.part.el.rows.length < 2)) {
      out.mention({ el: table.part.el, what: "table", shown: "" }, part);
      out.end();
    }
    out.join(() => {
      if (operable) out.mention({ el: part.el, what: "holder", shown: firstWords(part) }, part);
      for (const cell of cells) {
        out.cellEdge(part);
        if (cell) this.part(cell);
      }
      out.cellEdge(part);
    });
    if (table && out.open) out.open.header = table.header ??= out.open;
    out.end();
  }

  /** @param {Part} part */
  children(part) {
    const { out } = this;
    const grid = out.joined ? undefined : gridRowsOf(part);
    if (grid) return grid.forEach((cells) => this.row({ ...part, ...cells.find(Boolean) }, cells));
    if (!out.joined && part.children.length > 1) this.rows.findAlike(part);
    const write = () => {
      for (const child of inReadingOrder(part)) {
        if ("text" in child) out.write(child.text, child, child.verbatim);
        else this.part(child);
      }
    };
    if (isStrip(part) && !holds(part, (inner) => inner.control && /text|select/.test(declaredKind(inner.el) ?? ""))) out.join(write);
    else write();
  }
}
