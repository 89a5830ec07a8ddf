// One pass over a document for its text, its controls and its frames.
import { askAbout, delegates, isFrame, shadowOf } from "../dom/bridge.js";
import { declaredKind, hasClickListener, isOperable } from "../dom/controls.js";
import { surfaceOf } from "../dom/editors.js";
import { controlsRevealedIn, MENUS, showsOnHover } from "../dom/hover.js";
import { captionOf, DIALOGS } from "../dom/names.js";
import { hidingOf, isPinned, isShortRow, placeOf, TOP_PLACE } from "./place.js";
import { Sheet } from "./sheet.js";
import { ABOVE, controlsIn, IN_VIEW, LONG_LIST, standing, stride, unskimmable } from "./skim.js";
import { childrenOf, elementsIn, inViewport, isShown } from "../dom/tree.js";
import { escapesFrom, Legibility } from "./unseen.js";

/**
 * @typedef {object} Found
 * @property {Element} el
 * @property {number} rank the lower, the sooner it is listed
 * @property {"control" | "frame" | "outline"} what
 *
 * @typedef {import("./place.js").Place} Place
 * @typedef {import("../view/parts.js").Part} Part
 *
 * @typedef {object} Walking what a walk is for
 * @property {number} limit how much text is wanted
 * @property {boolean} [outline] headings and landmarks are wanted
 * @property {number} [view] the weight up to which the tree of what is shown is wanted
 * @property {number} [foldable] how much weight of links is wanted beyond that
 * @property {(text: string) => boolean} [isFocus]
 */

/** Added to the rank of whatever is outside an open dialog. */
export const OUTSIDE_DIALOG = 3;
/** Stands in the text where a frame's own text belongs. */
export const FRAME_MARK = "\0";

const DEEPEST = 800;
// No more than what a view counts for a control, so that a walk never ends before the view does.
const CONTROL_WEIGHT = 14;
const MOST_STRIDES = 4;
const FARTHEST_LISTENER = 3;
// An element that listens around more controls than this is only passing their clicks on.
const MOST_IN_A_CARD = 3;
const SKIPPED = new Set(["head", "script", "style", "noscript", "template", "datalist"]);
const OPAQUE = new Set(["select", "textarea", "input", "video", "audio", "canvas", "img"]);
const NATIVE_CONTROLS = new Set(["a", "button", "select"]);
const HOSTS = new Set(["div", "span", "section", "article", "aside", "main", "nav", "header", "footer", "p", "body"]);
// A listener on the document serves these, so only their markup tells of it.
const HINTS = "[tabindex='0'], [data-action], [data-toggle], [data-bs-toggle], [jsaction]";
const LONGEST_HINTED = 60;
// A listener further up may serve such a list, if its rows can take the focus.
const ROW_LISTS = ":is(ul, ol, tbody):has([tabindex], [aria-selected], [draggable=true]), [role=grid], [role=rowgroup], [role=list]";
const OUTLINE = "h1, h2, h3, h4, h5, h6, nav, main, img[alt]:not([alt='']), [role=heading], [role=alert], [role=status], " + DIALOGS;

/** @param {Element} el @param {CSSStyleDeclaration} style */
function isCollapsed(el, style) {
  if (style.contentVisibility === "hidden") return true;
  return style.overflowY !== "visible" && style.display !== "inline" && style.display !== "contents" &&
    el.clientHeight === 0 && !el.matches("html, body") && !el.querySelector(DIALOGS);
}

/** @param {Element} el */
function isList(el) {
  if (el.matches("ul, ol, table, tbody, [role=rowgroup], [role=list]")) return true;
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

export class Walk {
  /** @type {Found[]} */
  found = [];
  /** @type {Element[]} Elements whose own text holds the focus. */
  matches = [];
  controls = 0;
  /** Counts the lists whose rows a listener further up serves. */
  servedLists = 0;
  /** Counts the characters outside controls. */
  prose = 0;
  /** @type {Set<Element> | undefined} */
  unskimmable;

  legibility = new Legibility();
  /** Counts the characters that were written. */
  written = 0;
  /** The weights of the view so far: of its page, and of its dialogs. */
  weights = { page: 0, dialogs: 0 };

  /** @param {Walking} walking */
  constructor({ limit, outline, view = 0, foldable = 0, isFocus }) {
    this.all = new Sheet(limit);
    this.visible = new Sheet(limit);
    this.outline = outline;
    this.foldable = foldable;
    this.isFocus = isFocus;
    this.viewRoom = view;
    this.root = view ? /** @type {Part} */ (/** @type {unknown} */ ({ children: [], display: "block", box: new DOMRect() })) : undefined;
    if (document.documentElement) this.visit(document.documentElement, { ...TOP_PLACE, part: this.root });
  }

  /** @param {Place} place Says whether the view has enough. It begins with its dialogs, wherever they stand, and ends with a whole row. */
  isLate(place) {
    return !place.part || (!place.earlyRow && (place.dialog ? this.weights.dialogs : this.weights.page) > this.viewRoom);
  }

  /** @param {number} weight @param {Place} place */
  weigh(weight, place) {
    if (place.dialog) this.weights.dialogs += weight;
    else if (place.control && this.foldable > 0 && !place.earlyRow && !this.isLate(place)) this.foldable -= weight;
    else this.weights.page += weight;
  }

  /** @param {Element} el @param {DOMRect} box @param {CSSStyleDeclaration} style @param {Place} outer @param {Partial<Part>} more */
  addPart(el, box, style, outer, more) {
    if (!outer.part) return undefined;
    /** @type {Part} */
    const part = { el, box, style, display: "inline", ownCursor: "", children: [], size: 0, inView: outer.part.inView, late: this.isLate(outer), ...more };
    outer.part.children.push(part);
    return part;
  }

  /** @param {string} text @param {boolean} inView @param {Place} place @param {boolean} [verbatim] */
  writeWords(text, inView, place, verbatim = false) {
    const late = this.isLate(place);
    this.write(text, inView);
    if (!place.part || (late && !inView)) return;
    const size = text.trim().length;
    this.written += size;
    this.weigh(size, place);
    place.part.children.push({ text: text.replace(/[\u00ad\u200b]/g, ""), inView, late, verbatim });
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
    if (!this.maySkim(el, place) || box.height === 0 || inViewport(box)) return false;
    const where = standing(box);
    for (const control of controlsIn(el)) this.add(control, "control", where, place);
    return true;
  }

  /** @param {Element} el @param {Place} place */
  maySkim(el, place) {
    return this.all.full && this.isLate(place) && !place.inRow && !(this.unskimmable ??= unskimmable()).has(el);
  }

  /** @param {Element} list @param {Place} place Spares a long list the measuring of each row. */
  visitRows(list, place) {
    const rows = elementsIn(list);
    for (let i = 0, strides = 0; i < rows.length; ) {
      const box = strides < MOST_STRIDES && this.maySkim(list, place) ? rows[i].getBoundingClientRect() : undefined;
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
    const { display, position } = style;
    const kind = declaredKind(el);
    const where = standing(box);
    const hiding = display === "none" ? "display" : hidingOf(style, box, outer);
    if (hiding && showsOnHover(el, hiding)) return this.visitHoverOnly(el, box, style, outer);
    if (hiding === "display" || isCollapsed(el, style)) return this.visitCollapsed(el, box, style, outer);
    // A drawer that is shut waits beside the screen.
    const pinned = isPinned(el, position, outer);
    if (pinned && !kind && where !== IN_VIEW && box.width > 0 && box.height > 0) return this.visitEscaped(el, outer);
    const place = placeOf(el, style, { box, hiding, pinned, position }, outer);
    const inView = where === IN_VIEW || display === "contents" || outer.inRow;
    place.control ||= kind !== undefined;
    place.part = this.addPart(el, box, style, outer, { display, inView, served: outer.delegated, ownCursor: place.cursor === outer.cursor ? "" : place.cursor });
    place.earlyRow ||= place.part !== undefined && !place.part.late && isShortRow(el, box);
    if (isFrame(el)) return this.visitFrame(el, box, place);
    if (this.outline && !this.all.full && el.matches(OUTLINE)) this.add(el, "outline", where, place);
    const unseen = (place.faded && style.pointerEvents === "none") || (place.away && kind !== "check" && kind !== "file" && !surfaceOf(el));
    if (kind && !unseen && isOperable(el)) this.addControl(el, where, place);
    if (OPAQUE.has(el.localName) && kind) return this.writeWords(objection(el) || " ", where === IN_VIEW, outer);

    const gap = el.localName === "br" ? "\n" : display === "inline" || display === "contents" ? "" :
      display === "table-cell" || display.startsWith("inline") ? " " : "\n";
    const { written } = this;
    this.write(gap, inView);
    if (place.control || unseen) this.visitChildren(el, style, inView, place);
    else this.visitUndeclared(el, style, box, inView, outer, place);
    this.write(gap, inView);
    if (!place.part) return;
    place.part.size = this.written - written;
    if (place.part.late && !inView && !place.part.children.length) outer.part?.children.pop();
  }

  /** @param {Element} el @param {number} where @param {Place} place */
  addControl(el, where, place) {
    this.add(el, "control", where, place);
    if (!place.part) return;
    place.part.control = true;
    if (NATIVE_CONTROLS.has(el.localName)) this.weigh(CONTROL_WEIGHT, place);
  }

  /** @param {Element} el @param {DOMRect} box @param {CSSStyleDeclaration} style @param {Place} outer */
  visitCollapsed(el, box, style, outer) {
    const kind = declaredKind(el);
    const unseenUpload = kind === "file" && el.parentElement?.checkVisibility();
    if (kind && (unseenUpload || isOperable(el))) this.addControl(el, IN_VIEW, { ...outer, part: this.addPart(el, box, style, outer, {}) });
    if (style.display !== "none" && style.contentVisibility !== "hidden") this.visitEscaped(el, outer);
  }

  /** @param {Element} el @param {Place} outer */
  visitEscaped(el, outer) {
    for (const escaped of escapesFrom(el)) this.visit(escaped, outer);
  }

  /** @param {Element} el @param {DOMRect} box @param {CSSStyleDeclaration} style @param {Place} outer Its controls rank last. */
  visitHoverOnly(el, box, style, outer) {
    // They do not count against what is around them being a control, such as the item that opens their menu.
    const { controls } = this;
    for (const control of controlsRevealedIn(el)) {
      this.addControl(control, ABOVE, { ...outer, part: this.addPart(control, box, style, outer, { onHover: true }) });
    }
    this.controls = controls;
  }

  /** @param {Element} el @param {DOMRect} box @param {Place} place */
  visitFrame(el, box, place) {
    if (box.width < 8 || box.height < 8 || !isShown(el)) return;
    this.add(el, "frame", standing(box), place);
    if (place.part) place.part.frame = true;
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
    if (listens && !inert && box.width * box.height < innerWidth * innerHeight * 0.8) place.heard = FARTHEST_LISTENER;
    const served = (outer.delegated && el.localName === "tbody") || (outer.heard > 0 && el.matches(ROW_LISTS));
    place.delegated = !inert && (listens || hand || served) && isList(el);
    if (place.delegated) this.servedLists++;
    const { controls, prose, servedLists } = this;
    const at = this.found.length;
    this.visitChildren(el, style, inView, place);
    const worded = this.prose > prose;
    const small = box.height <= 200;
    const holdsControls = this.controls > controls;
    const hinted = worded && !holdsControls && this.prose - prose < LONGEST_HINTED && (el.matches(HINTS) || hidesMenu(el));
    if (inert || place.delegated || (listens && this.servedLists > servedLists) || !(listens || hand || hinted || outer.delegated) || !isShown(el)) return;
    if (holdsControls ? !(worded && (hand || (listens && small && this.controls - controls <= MOST_IN_A_CARD))) : !(hand || small || this.prose - prose < 200)) return;
    if (!hand && !worded && box.width * box.height > innerWidth * innerHeight * 0.8) return;
    this.addControl(el, standing(box), place);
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
    /** @type {boolean | undefined} */
    let legible;
    for (const node of childrenOf(el)) {
      if (node instanceof Element) {
        if (!folded || node.localName === "summary") this.visit(node, place);
      } else if (node instanceof Text && !folded && !place.faded && !place.away && place.visible) {
        const verbatim = style.whiteSpaceCollapse !== "collapse";
        const text = node.data.replace(verbatim ? /\0/g : /[^\S\u00a0]+|\0/g, " ");
        const size = text.trim().length;
        if (size && !(legible ??= this.legibility.canRead(el, style))) {
          if (place.part) place.part.concealing = true;
          continue;
        }
        this.writeWords(text, inView, place, verbatim);
        if (!place.control) this.prose += size;
        if (this.isFocus?.(text)) this.matches.push(el);
      }
    }
  }
}
