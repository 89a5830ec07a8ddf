// One pass over a document for its text, its controls and its frames.
import { askAbout, delegates, isFrame, shadowOf } from "../dom/bridge.js";
import { declaredKind, hasClickListener, isOperable } from "../dom/controls.js";
import { captionOf, DIALOGS } from "../dom/names.js";
import { controlsIn, IN_VIEW, LONG_LIST, standing, stride, unskimmable } from "./skim.js";
import { childrenOf, elementsIn, inViewport, isShown, tidy } from "../dom/tree.js";

/**
 * @typedef {object} Found
 * @property {Element} el
 * @property {number} rank the lower, the sooner it is listed
 * @property {"control" | "frame" | "outline"} what
 *
 * @typedef {object} Place what an element inherits from those around it
 * @property {boolean} dialog
 * @property {boolean} control
 * @property {boolean} pointer
 * @property {boolean} delegated a list above it listens for its items' clicks
 * @property {boolean} faded
 * @property {number} depth
 */

/** Added to the rank of whatever is outside an open dialog. */
export const OUTSIDE_DIALOG = 3;
/** Stands in the text where a frame's own text belongs. */
export const FRAME_MARK = "\0";

const DEEPEST = 800;
const MOST_STRIDES = 4;
// An element that listens around more controls than this is only passing their clicks on.
const MOST_IN_A_CARD = 3;
const SKIPPED = new Set(["head", "script", "style", "noscript", "template", "datalist"]);
const OPAQUE = new Set(["select", "textarea", "input", "video", "audio", "canvas", "img"]);
const HOSTS = new Set(["div", "span", "section", "article", "aside", "main", "nav", "header", "footer", "p", "body"]);
// A listener on the document serves these, so only their markup tells of it.
const HINTS = "[tabindex='0'], [data-action], [data-toggle], [data-bs-toggle], [jsaction]";
const LONGEST_HINTED = 60;
const MENUS = "ul, nav, [role=menu], [class*=menu], [class*=dropdown]";
const OUTLINE = "h1, h2, h3, h4, h5, h6, nav, main, img[alt]:not([alt='']), [role=heading], [role=alert], [role=status], " + DIALOGS;

/** @param {Element} el @param {CSSStyleDeclaration} style */
function isCollapsed(el, style) {
  if (style.contentVisibility === "hidden") return true;
  return style.overflowY !== "visible" && style.display !== "inline" && style.display !== "contents" &&
    el.clientHeight === 0 && !el.matches("html, body") && !el.querySelector(DIALOGS);
}

/** @param {Element} el @param {CSSStyleDeclaration} style */
function isPopup(el, style) {
  return el.matches(DIALOGS) || (el.matches("[role=listbox], [role=menu]") && style.position !== "static");
}

/** @param {Element} el */
function isList(el) {
  if (el.matches("ul, ol, table, tbody")) return true;
  if (el.childElementCount < 3) return false;
  const [first, ...rest] = elementsIn(el);
  return rest.every((item) => item.localName === first.localName && item.classList[0] === first.classList[0]);
}

/** @param {Element} el Gives the browser's reason for not sending a field's form, which it shows outside the page. */
function objection(el) {
  const { form, validationMessage } = /** @type {HTMLInputElement} */ (el);
  return validationMessage && el.matches(":user-invalid") && form && !form.hasAttribute("novalidate") ? `\n${captionOf(el)}: ${validationMessage}\n` : "";
}

/** @param {Element} el Says whether it hides a menu, which the pointer may bring out. */
function hidesMenu(el) {
  const last = el.lastElementChild;
  return last !== null && last.matches(MENUS) && !last.checkVisibility({ visibilityProperty: true }) && last.querySelector("a, button") !== null;
}

/** Gathers text up to a limit. Gaps that follow each other count as one. */
class Sheet {
  text = "";
  gap = "";
  /** No more than the length that the text will have once it is tidied. */
  size = 0;

  /** @param {number} limit */
  constructor(limit) {
    this.limit = limit;
  }

  get full() {
    return this.size > this.limit;
  }

  /** @param {string} text */
  write(text) {
    if (text === "" || this.full) return;
    if (text.trim() === "") {
      this.gap = this.gap === "\n" || text.includes("\n") ? "\n" : " ";
      return;
    }
    this.size += (this.text && this.gap.length ? 1 : 0) + tidy(text).length;
    this.text += this.gap + text;
    this.gap = "";
  }
}

export class Walk {
  /** @type {Found[]} */
  found = [];
  /** @type {Element[]} Elements whose own text holds the focus. */
  matches = [];
  controls = 0;
  /** Counts the characters outside controls. */
  prose = 0;
  /** @type {Set<Element> | undefined} */
  unskimmable;

  /**
   * @param {number} limit how much text is wanted
   * @param {boolean} outline whether headings and landmarks are wanted
   * @param {(text: string) => boolean} [isFocus]
   */
  constructor(limit, outline, isFocus) {
    this.all = new Sheet(limit);
    this.visible = new Sheet(limit);
    this.outline = outline;
    this.isFocus = isFocus;
    const root = document.documentElement;
    if (root) this.visit(root, { dialog: false, control: false, pointer: false, delegated: false, faded: false, depth: 0 });
  }

  /** @param {string} text @param {boolean} inView */
  write(text, inView) {
    this.all.write(text);
    if (inView) this.visible.write(text);
  }

  /** @param {Element} el @param {Found["what"]} what @param {number} where @param {Place} place */
  add(el, what, where, place) {
    if (what === "control") this.controls++;
    this.found.push({ el, what, rank: where + (place.dialog ? 0 : OUTSIDE_DIALOG) });
  }

  /**
   * Once the text is full, a part that is out of view gives only its declared
   * controls, which spares a style look-up for each of its elements.
   * @param {Element} el @param {DOMRect} box @param {Place} place
   */
  skim(el, box, place) {
    if (!this.maySkim(el) || box.height === 0 || inViewport(box)) return false;
    const where = standing(box);
    for (const control of controlsIn(el)) this.add(control, "control", where, place);
    return true;
  }

  /** @param {Element} el */
  maySkim(el) {
    return this.all.full && !(this.unskimmable ??= unskimmable()).has(el);
  }

  /** @param {Element} list @param {Place} place Spares a long list the measuring of each row. */
  visitRows(list, place) {
    const rows = elementsIn(list);
    for (let i = 0, strides = 0; i < rows.length; ) {
      const box = strides < MOST_STRIDES && this.maySkim(list) ? rows[i].getBoundingClientRect() : undefined;
      if (!box || box.height === 0 || inViewport(box)) {
        this.visit(rows[i++], place);
        continue;
      }
      const where = standing(box);
      const { next, controls } = stride(rows, i, where);
      for (const control of controls) this.add(control, "control", where, place);
      [i, strides] = [next, strides + 1];
    }
  }

  /** @param {Element} el @param {Place} outer */
  visit(el, outer) {
    if (SKIPPED.has(el.localName) || outer.depth > DEEPEST) return;
    const box = el.getBoundingClientRect();
    if (this.skim(el, box, outer)) return;
    const style = getComputedStyle(el);
    const { display } = style;
    const kind = declaredKind(el);
    const where = standing(box);
    if (display === "none" || isCollapsed(el, style)) {
      const unseenUpload = kind === "file" && el.parentElement?.checkVisibility();
      if (kind && (unseenUpload || isOperable(el))) this.add(el, "control", IN_VIEW, outer);
      return;
    }
    const place = {
      dialog: outer.dialog || isPopup(el, style),
      control: outer.control || kind !== undefined,
      pointer: style.cursor === "pointer",
      delegated: false,
      // What is transparent below the fold is usually waiting to fade in.
      faded: outer.faded || (style.opacity === "0" && where === IN_VIEW),
      depth: outer.depth + 1,
    };
    if (isFrame(el)) return this.visitFrame(el, box, place);
    if (this.outline && !this.all.full && el.matches(OUTLINE)) this.add(el, "outline", where, place);
    const unseen = place.faded && style.pointerEvents === "none";
    if (kind && !unseen && isOperable(el)) this.add(el, "control", where, place);
    if (OPAQUE.has(el.localName) && kind) return this.write(objection(el) || " ", where === IN_VIEW);

    const gap = el.localName === "br" ? "\n" : display === "inline" || display === "contents" ? "" :
      display === "table-cell" || display.startsWith("inline") ? " " : "\n";
    const inView = where === IN_VIEW || display === "contents";
    this.write(gap, inView);
    if (place.control || unseen) this.visitChildren(el, style, inView, place);
    else this.visitUndeclared(el, style, box, inView, outer, place);
    this.write(gap, inView);
  }

  /** @param {Element} el @param {DOMRect} box @param {Place} place */
  visitFrame(el, box, place) {
    if (box.width < 8 || box.height < 8 || !isShown(el)) return;
    this.add(el, "frame", standing(box), place);
    this.all.write(`\n${FRAME_MARK}\n`);
  }

  /**
   * Visits an element that only a listener or a pointing hand could make a
   * control. Whether it is one depends on what turns out to be inside it.
   * @param {Element} el @param {CSSStyleDeclaration} style @param {DOMRect} box @param {boolean} inView
   * @param {Place} outer @param {Place} place
   */
  visitUndeclared(el, style, box, inView, outer, place) {
    const listens = hasClickListener(el) && !delegates.has(el);
    const hand = place.pointer && !outer.pointer;
    const inert = el.matches("html, body, form") || (el instanceof HTMLLabelElement && el.control !== null);
    place.delegated = !inert && (listens || hand || (outer.delegated && el.localName === "tbody")) && isList(el);
    const { controls, prose } = this;
    const at = this.found.length;
    this.visitChildren(el, style, inView, place);
    const worded = this.prose > prose;
    const small = box.height <= 200;
    const holdsControls = this.controls > controls;
    const hinted = worded && !holdsControls && this.prose - prose < LONGEST_HINTED && (el.matches(HINTS) || hidesMenu(el));
    if (inert || place.delegated || !(listens || hand || hinted || outer.delegated) || !isShown(el)) return;
    if (holdsControls ? !(worded && (hand || (listens && small && this.controls - controls <= MOST_IN_A_CARD))) : !(hand || small || this.prose - prose < 200)) return;
    if (!hand && !worded && box.width * box.height > innerWidth * innerHeight * 0.8) return;
    this.add(el, "control", standing(box), place);
    this.found.splice(at, 0, /** @type {Found} */ (this.found.pop()));
    this.prose = prose;
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style @param {boolean} inView @param {Place} place */
  visitChildren(el, style, inView, place) {
    if (OPAQUE.has(el.localName)) return;
    if (!shadowOf(el) && (el.localName.includes("-") || (!el.firstElementChild && HOSTS.has(el.localName) &&
      !el.textContent?.trim() && isShown(el)))) askAbout(el);
    if (el.childElementCount > LONG_LIST && el.matches("tbody, ul, ol")) return this.visitRows(el, place);
    const folded = el instanceof HTMLDetailsElement && !el.open;
    for (const node of childrenOf(el)) {
      if (node instanceof Element) {
        if (!folded || node.localName === "summary") this.visit(node, place);
      } else if (node instanceof Text && !folded && !place.faded && style.visibility === "visible") {
        const text = node.data.replace(style.whiteSpaceCollapse === "collapse" ? /[\s\0]+/g : /\0/g, " ");
        this.write(text, inView);
        if (!place.control) this.prose += text.trim().length;
        if (this.isFocus?.(text)) this.matches.push(el);
      }
    }
  }
}
