// Which elements are controls, and the state that a person would see in each.
import { hearsClicks } from "./bridge.js";
import { editContextOf, editorText, isCodeEditor, surfaceOf } from "./editors.js";
import { captionOf, isEditor, labelsOf, LONGEST_NAME, roleOf, textOf } from "./names.js";
import { holdsSecret, reportSecret } from "./secrets.js";
import { climb, fold, isShown, tidy } from "./tree.js";

/** @typedef {"text" | "select" | "check" | "file" | "button" | "link"} Kind */

/** @type {Record<string, Kind>} */
const ROLE_KINDS = {
  button: "button", checkbox: "check", combobox: "button", link: "link", menuitem: "button",
  menuitemcheckbox: "check", menuitemradio: "check", option: "button", radio: "check", searchbox: "button",
  slider: "button", spinbutton: "button", switch: "check", tab: "button", textbox: "button", treeitem: "button",
};
export const CONTROLS = "a[href], button, input, select, textarea, summary, [role], [contenteditable], [onclick]";
const MOST_OPTIONS = 300;

/** @param {Element} el @returns {Kind | undefined} Gives the kind that markup declares. */
export function declaredKind(el) {
  if (el instanceof HTMLInputElement) {
    if (el.type === "hidden") return undefined;
    if (el.type === "file") return "file";
    if (el.type === "checkbox" || el.type === "radio") return "check";
    return ["button", "image", "reset", "submit"].includes(el.type) ? "button" : "text";
  }
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLTextAreaElement || editContextOf(el) || (el.hasAttribute("contenteditable") && isEditor(el))) return "text";
  if (el.localName === "body" && document.designMode === "on") return "text";
  const role = roleOf(el);
  return Object.hasOwn(ROLE_KINDS, role) ? ROLE_KINDS[role] : undefined;
}

/** @param {Element} el @returns {Kind} */
export function kindOf(el) {
  return declaredKind(el) ?? "button";
}

/** @param {Element} el */
export function hasClickListener(el) {
  return hearsClicks.has(el) || el.hasAttribute("onclick") || el.hasAttribute("onmousedown") || el.hasAttribute("onpointerdown");
}

/** @param {Element} el A styled checkbox or file input hides behind its label. */
export function isOperable(el) {
  return isShown(el) || (el.matches("[type=checkbox], [type=radio], [type=file]") && labelsOf(el).some(isShown)) || surfaceOf(el) !== undefined;
}

/** @param {Element} el */
export function isDisabled(el) {
  return el.matches(":disabled") || el.closest("[aria-disabled=true]") !== null;
}

/** @param {Element} el */
export function isReadOnly(el) {
  return (el.hasAttribute("readonly") && kindOf(el) === "text") || el.ariaReadOnly === "true";
}

/** @param {Element} el */
export function isChecked(el) {
  return el instanceof HTMLInputElement ? el.checked : (el.ariaChecked ?? el.ariaPressed) === "true";
}

/** @param {Element} el Gives what a field holds, secret or not. */
export function valueOf(el) {
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, (option) => tidy(option.label)).join(", ");
  if (el instanceof HTMLInputElement && el.files) return Array.from(el.files, (file) => file.name).join(", ");
  if (isCodeEditor(el)) return editorText(el);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return el.innerText.trim();
  return el.ariaValueText ?? el.ariaValueNow ?? (["combobox", "textbox"].includes(roleOf(el)) ? textOf(el) : "");
}

/** @param {HTMLSelectElement} select @param {string} focus */
function optionsOf(select, focus) {
  let options = Array.from(select.options).filter((option) => !option.hidden);
  if (options.length > MOST_OPTIONS) {
    const wanted = focus ? options.filter((option) => fold(option.label).includes(focus)) : [];
    options = (wanted.length ? wanted : options).filter((option, i) => i < MOST_OPTIONS || option.selected);
  }
  return options.map((option) => ({
    index: option.index,
    label: tidy(option.label).slice(0, LONGEST_NAME),
    selected: option.selected,
    disabled: option.matches(":disabled"),
  }));
}

/** @param {Element} el @param {string} [focus] */
export function describe(el, focus = "") {
  const kind = kindOf(el);
  const secret = holdsSecret(el);
  const valued = kind !== "check" && !(el instanceof HTMLInputElement && kind === "button");
  const value = valued ? valueOf(el) : "";
  reportSecret(el);
  return {
    kind,
    secret,
    tag: el.localName,
    label: captionOf(el),
    type: el.matches("input, button") ? /** @type {HTMLInputElement} */ (el).type : undefined,
    role: roleOf(el),
    implicit: !el.hasAttribute("role"),
    value: secret && value ? "set" : value.slice(0, 4 * LONGEST_NAME),
    href: el instanceof HTMLAnchorElement ? el.href.slice(0, 4 * LONGEST_NAME) : undefined,
    checked: kind === "check" || el.ariaPressed ? isChecked(el) : el.ariaSelected === "true" || undefined,
    expanded: el.ariaExpanded ? el.ariaExpanded === "true" : el.localName === "summary" ? el.matches("[open] > *") : undefined,
    disabled: isDisabled(el),
    readonly: isReadOnly(el),
    required: el.matches(":required, [aria-required=true]"),
    choices: el instanceof HTMLSelectElement ? optionsOf(el, focus) : undefined,
  };
}

/** @param {Element} el Finds the row, item or card that a control belongs to. */
export function rowOf(el) {
  const own = tidy(el.textContent).length;
  let depth = 0;
  const row = climb(el, (each) => depth++ > 5 || (each !== el && (each.matches("tr, [role=row]") ||
    (!each.matches("td, th, label, [role=cell], [role=gridcell]") && !each.parentElement?.matches("td") && wordsOutsideControls(each, own)))));
  if (!row || depth > 6 || row.matches("body, html, form, main")) return undefined;
  return row;
}

/** @param {Element} el @param {number} own */
function wordsOutsideControls(el, own) {
  if (el.childElementCount > 20 || el.localName === "body") return true;
  const inButtons = Array.from(el.querySelectorAll("button"), (button) => tidy(button.textContent).replaceAll(" ", "").length);
  return tidy(el.textContent).replaceAll(" ", "").length > Math.max(own, inButtons.reduce((a, b) => a + b, 0));
}
