// What a person does in the live view, while a run records it.
import { CONTROLS, hasClickListener, isChecked, isReadOnly, kindOf, valueOf } from "../dom/controls.js";
import { isPassword } from "../dom/secrets.js";
import { climb, elementAt, focusedElement, parentOf } from "../dom/tree.js";
import { targetOf } from "./lasting.js";
import { signInPart } from "./signin.js";

const LONGEST_SHOWN_TEXT = 8000;

/** @type {Map<Element, {target: object, part?: string}>} The fields that were changed since the last call. */
const editedFields = new Map();
/** @type {WeakMap<Element, {target: object, part?: string}>} A field is described once, before its value can show in its surroundings. */
const describedFields = new WeakMap();
/** @type {object | undefined} The control that was pressed since the last call. */
let pressedControl;
let watchingPerson = false;

/** @param {Element} el */
function isEntry(el) {
  return ["text", "select", "check"].includes(kindOf(el)) && el.matches("input, select, textarea, [contenteditable]");
}

/** @param {Event} event */
function noteEdit(event) {
  const origin = event.composedPath()[0];
  // A closed shadow root shows only its host.
  const el = origin instanceof Element && isEntry(origin) ? origin : focusedElement();
  // What a person chooses in the viewer's own picker is set by script.
  const picked = el === focusedElement() && el?.matches("select, [type^=date], [type=time], [type=month], [type=week], [type=color]");
  if (!(event.isTrusted || picked) || !el || !isEntry(el)) return;
  const parts = signInPart("password").length ? ["username", "password"] : ["totp"];
  const field = describedFields.get(el) ?? { target: targetOf(el), part: parts.find((part) => signInPart(part)[0] === el) };
  describedFields.set(el, field);
  editedFields.set(el, field);
}

/** @param {PointerEvent} event */
function notePress(event) {
  const hit = event.isTrusted ? elementAt({ x: event.clientX, y: event.clientY }) : null;
  const points = (/** @type {Element | null} */ el) => el !== null && getComputedStyle(el).cursor === "pointer";
  const el = climb(hit, (each) => each.matches(`${CONTROLS}, label`) || hasClickListener(each) || (points(each) && !points(parentOf(each))));
  // A click into a field only places the cursor, unless it opens a picker.
  const field = el instanceof HTMLLabelElement ? el.control : el;
  if (el && !el.matches("html, body, main, form, [role=main], [role=dialog]") && !(field && isEntry(field) && !isReadOnly(field))) pressedControl = targetOf(el);
}

/** @param {Element} el A password stays in the page. */
function enteredValue(el) {
  if (kindOf(el) === "check") return isChecked(el);
  if (el instanceof HTMLSelectElement && el.multiple) return Array.from(el.selectedOptions, (option) => option.label);
  return isPassword(el) ? undefined : valueOf(el);
}

export const shownCalls = {
  /** @param {{reading?: boolean}} arg Gives what was done since the last call, and with reading the page and its focus. */
  personDid({ reading }) {
    if (!watchingPerson) {
      watchingPerson = true;
      addEventListener("input", noteEdit, true);
      addEventListener("pointerdown", notePress, true);
    }
    const edits = Array.from(editedFields, ([el, { target, part }]) => ({ target, part, value: part ? undefined : enteredValue(el) }));
    const [pressed, focus] = [pressedControl, reading && document.hasFocus() ? focusedElement() : null];
    editedFields.clear();
    pressedControl = undefined;
    // In a text of several lines, Enter is part of the value.
    const focused = focus && !focus.matches("body, iframe, textarea, [contenteditable]") ? describedFields.get(focus)?.target ?? targetOf(focus) : undefined;
    return { edits, pressed, focused, text: reading ? document.body?.innerText.slice(0, LONGEST_SHOWN_TEXT) : "" };
  },
};
