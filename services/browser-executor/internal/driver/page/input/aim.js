// Aiming input that names no control: at a point, at the focus, or at the end of a drag.
import { Refusal } from "../dom/bridge.js";
import { declaredKind, isDisabled, isReadOnly, kindOf } from "../dom/controls.js";
import { isCodeEditor } from "../dom/editors.js";
import { recall } from "../dom/refs.js";
import { holdsSecret } from "../dom/secrets.js";
import { climb, elementAt, focusedElement } from "../dom/tree.js";
import { targetOf } from "../locate/lasting.js";
import { pathTo } from "../locate/selectors.js";
import { paint } from "../observe/settle.js";
import { begin, steady } from "./begin.js";
import { takeFocus } from "./fill.js";
import { expectInput, holdsFocus } from "./guard.js";
import { intentOf } from "./intent.js";
import { checkUsable, intoFrame, pointOn } from "./reach.js";
import { panePoint, wheelPoint } from "./scroll.js";

/** @typedef {import("../dom/tree.js").Point} Point */

/** @param {Element | null} el */
function takesText(el) {
  return el !== null && (kindOf(el) === "text" || (el instanceof HTMLElement && el.isContentEditable));
}

/** @param {Element} el Text typed into a field that had no cursor goes after what is there. */
function cursorToEnd(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) {
    getSelection()?.modify("move", "forward", "documentboundary");
  } else if (el instanceof HTMLElement && el.isContentEditable) {
    getSelection()?.selectAllChildren(el);
    getSelection()?.collapseToEnd();
  }
}

export const aimCalls = {
  awaitPaint: () => paint(2),

  /** @param {{action: number, point?: Point, key?: string}} arg Looks at a point, or at the focus. */
  aimLoose({ action, point, key }) {
    begin(action);
    const el = point ? elementAt(point) : focusedElement();
    const control = climb(el, (each) => declaredKind(each) !== undefined);
    const frame = intoFrame(el, point);
    if (el && frame) return { ...frame, selector: pathTo(el) };
    return {
      facts: intentOf(el, key),
      target: control && targetOf(control),
      href: control instanceof HTMLAnchorElement ? control.href : undefined,
      cursor: !point && el && takesText(el) ? { code: isCodeEditor(el), secret: holdsSecret(el), readOnly: isReadOnly(el) || isDisabled(el) } : undefined,
    };
  },

  /** @param {import("./begin.js").Aim} aim Gives a control the focus, to type into it. */
  async aimType(aim) {
    const el = await steady(aim);
    checkUsable(el);
    const point = pointOn(el);
    const moved = !holdsFocus(el);
    takeFocus(el);
    if (moved && !isCodeEditor(el)) cursorToEnd(el);
    expectInput(el, "keys");
    return { ...point, target: targetOf(el), toEnd: moved && isCodeEditor(el) };
  },

  /** @param {import("./begin.js").Aim} aim Finds where to let go of a drag. What is dragged may lie over that place. */
  async aimDrop({ action, ref }) {
    const el = recall(ref, true);
    begin(action);
    await paint(1);
    try {
      return { ...pointOn(el), target: targetOf(el), facts: intentOf(el) };
    } catch (error) {
      const { left, top, width, height } = el.getBoundingClientRect();
      if (!(error instanceof Refusal) || !width || !height) throw error;
      return { x: left + width / 2, y: top + height / 2, target: targetOf(el), facts: intentOf(el) };
    }
  },

  /** @param {{action: number, by: Point, pointer?: Point}} arg */
  aimWheel({ action, by, pointer }) {
    begin(action);
    return wheelPoint(by, pointer);
  },

  /** @param {import("./begin.js").Aim & {by: Point}} arg */
  aimPane({ action, ref, by }) {
    const el = recall(ref, true);
    begin(action);
    return { ...panePoint(el, by), target: targetOf(el) };
  },
};
