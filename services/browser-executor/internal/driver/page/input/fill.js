// Filling a field: check it and prepare it, let the Go side send the input,
// then read the value back.
import { hearsKeys, Refusal } from "../dom/bridge.js";
import { isChecked, isReadOnly, kindOf, valueOf } from "../dom/controls.js";
import { isCodeEditor } from "../dom/editors.js";
import { planEditor } from "./editor.js";
import { complaint, fillings } from "./filled.js";
import { expectInput, holdsFocus, mute, standDown } from "./guard.js";
import { captionOf, FIELDS } from "../dom/names.js";
import { checkUsable, pointOn } from "./reach.js";
import { vaulted } from "../dom/secrets.js";
import { yieldTask } from "../observe/settle.js";
import { isDrawnSlider, planSlider } from "./slider.js";
import { climb, fold, isShown, queryDeep, rootOf, tidy } from "../dom/tree.js";
import { sameWords, watchChips } from "./values.js";

/**
 * @typedef {object} Entry what to put in a field
 * @property {string[]} [values] a text, or the values or labels of options
 * @property {Record<number, number>} [indexes] the observed option that has each label in values
 * @property {boolean} [checked]
 *
 * @typedef {object} Plan the input that the Go side is to send
 * @property {"insert" | "type" | "insertThenType" | "keys" | "click" | "editor" | "slider" | "none"} by
 * @property {string[]} [keys]
 * @property {string} [option]
 * @property {string[]} [options]
 * @property {object} [slider]
 *
 * @typedef {import("./filled.js").Filling} Filling
 */

const STEPPED = ["date", "time", "datetime-local", "month", "week", "range", "color"];
/** @type {Record<string, string>} */
const FORMS = {
  date: "2027-03-04", time: "14:30", "datetime-local": "2027-03-04T14:30", month: "2027-03", week: "2027-W09",
  color: "#336699", number: "12.5", range: "a step within its range",
};
const LONGEST_TYPED = 200;
const WIDEST_BOX = 72;
const KEY_HANDLERS = "[onkeydown], [onkeyup], [onkeypress]";

/** @param {string} why */
function refuse(why) {
  return new Refusal("value_refused", why);
}

/** @param {Element} el Leads from a label, or from a wrapper around one field, to the field. */
export function fieldFor(el) {
  if (!["button", "link"].includes(kindOf(el))) return el;
  const all = queryDeep(`${FIELDS}, [contenteditable], [role=textbox], [role=slider]`, el);
  const inner = all.length > 1 ? all.filter(isCodeEditor) : all;
  return el.closest("label")?.control ?? (inner.length === 1 ? inner[0] : el);
}

/** @param {Element} el */
export function takeFocus(el) {
  /** @type {HTMLElement} */ (el).focus({ preventScroll: true });
  if (!holdsFocus(el)) throw new Refusal("target_blocked", "does not take the keyboard's focus");
}

/**
 * Sets a value that cannot be typed. An arrow key away and one back make the
 * browser itself announce it, in trusted events; the page hears only those.
 * @param {Filling} filling @param {() => void} set @param {string[]} keys
 * @returns {Plan}
 */
function nudge(filling, set, keys) {
  const { el } = filling;
  let announced = false;
  takeFocus(el);
  set();
  expectInput(el, "keys");
  mute((event) => {
    if (event instanceof KeyboardEvent) return true;
    if (event.type !== "input" && event.type !== "change") return false;
    const arrived = announced || filling.holds(el);
    announced ||= arrived && event.type === "change";
    return !arrived;
  });
  filling.finish = () => {
    if (announced) return;
    set();
    el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    el.dispatchEvent(new Event("change", { bubbles: true }));
  };
  return { by: "keys", keys };
}

/** @param {HTMLSelectElement} select @param {string} wanted @param {number} [index] */
function optionFor(select, wanted, index) {
  const options = Array.from(select.options);
  const labelled = options.filter((each) => tidy(each.label) === tidy(wanted));
  const option = index !== undefined
    ? (labelled.find((each) => each.index === index) ?? labelled[0])
    : (options.find((each) => each.value === wanted) ?? labelled[0] ?? options.find((each) => fold(each.label) === fold(wanted)));
  if (!option) throw refuse(`has no such option; it has ${options.slice(0, 8).map((each) => `"${tidy(each.label)}"`).join(", ")}`);
  if (option.matches(":disabled")) throw refuse(`has the option "${tidy(option.label)}" disabled`);
  return option;
}

/** @param {HTMLSelectElement} el @param {Entry} entry @param {Filling} filling @returns {Plan} */
function planChoice(el, { values = [], indexes = {} }, filling) {
  if (values.length !== 1 && !el.multiple) throw refuse("takes exactly one option");
  const chosen = [...new Set(values.map((value, i) => optionFor(el, value, indexes[i])))];
  const labels = chosen.map((each) => tidy(each.label));
  const told = { option: labels.join(", "), options: el.multiple ? labels : undefined };
  const wanted = chosen.map((each) => each.value).sort().join("\0");
  filling.holds = (now) => Array.from(/** @type {HTMLSelectElement} */ (now).selectedOptions, (each) => each.value).sort().join("\0") === wanted;
  if (filling.holds(el) && chosen.every((each) => each.selected)) return { by: "none", ...told };
  const first = Array.from(el.options).find((each) => !each.matches(":disabled") && !each.hidden) === chosen[0];
  // On macOS an arrow key opens the menu instead.
  const keys = el.multiple || navigator.userAgent.includes("Macintosh") ? [] : first ? ["ArrowDown", "ArrowUp"] : ["ArrowUp", "ArrowDown"];
  const set = () => Array.from(el.options).forEach((each) => (each.selected = chosen.includes(each)));
  return { ...nudge(filling, set, keys), ...told };
}

/** @param {HTMLInputElement} el @param {string} text Gives the value as the input would keep it. */
function accepted(el, text) {
  const trial = document.createElement("input");
  for (const name of ["type", "min", "max", "step"]) if (el.hasAttribute(name)) trial.setAttribute(name, el.getAttribute(name) ?? "");
  trial.value = text.trim();
  const kept = el.type === "range" ? text.trim() !== "" && Number(trial.value) === Number(text) :
    el.type === "color" ? trial.value === text.trim().toLowerCase() : trial.value !== "" || text === "";
  if (!kept) throw refuse(`is a ${el.type} field, and takes a value like ${FORMS[el.type]}`);
  if (el.type !== "number" && (trial.validity.rangeUnderflow || trial.validity.rangeOverflow)) {
    throw refuse(`takes a value from ${el.min || "any"} to ${el.max || "any"}`);
  }
  return trial.value;
}

/** @param {HTMLInputElement} el @param {string} text @param {Filling} filling @returns {Plan} */
function planStepped(el, text, filling) {
  const value = accepted(el, text);
  filling.holds = (now) => valueOf(now) === value;
  if (el.value === value) return { by: "none" };
  const atTop = el.type === "range" && Number(value) >= Number(el.max || 100);
  const keys = el.type === "color" || value === "" ? [] : atTop ? ["ArrowDown", "ArrowUp"] : ["ArrowUp", "ArrowDown"];
  return nudge(filling, () => (el.value = value), keys);
}

/** @param {HTMLInputElement} el @param {string} text Finds the one-character boxes that share a code. */
function boxesFor(el, text) {
  if (el.maxLength === 1 && text.length > 1) {
    const all = Array.from(rootOf(el).querySelectorAll("input[maxlength='1']"));
    const boxes = all.slice(all.indexOf(el)).slice(0, text.length);
    return boxes.length === text.length ? boxes : [];
  }
  // Where a script keeps each box to one character, only their size and their number tell.
  if (!/^[a-z\d]{4,10}$/i.test(text) || el.getBoundingClientRect().width > WIDEST_BOX) return [];
  /** @param {Element} group */
  const inputsIn = (group) => Array.from(group.querySelectorAll("input")).filter(isShown);
  const boxes = inputsIn(climb(el, (each) => inputsIn(each).length >= text.length) ?? el);
  const alike = boxes.every((box) => box.maxLength < 3 && box.getBoundingClientRect().width <= WIDEST_BOX);
  return alike && boxes[0] === el && boxes.length === text.length ? boxes : [];
}

/** @param {Element} el Says whether a listener further out may be waiting for its keys. */
function keysHeardOutside(el) {
  return hearsKeys.has(document) || el.matches("[role=combobox], [aria-autocomplete]") ||
    climb(el, (each) => hearsKeys.has(each) || each.matches(KEY_HANDLERS)) !== null;
}

/**
 * Makes the browser fire the field's change event. The last field of an action
 * keeps the focus, and with it any suggestions that it has opened.
 * @param {Element} el @param {boolean} last
 */
function leave(el, last) {
  if (!holdsFocus(el) || !el.matches(FIELDS)) return;
  if (last) mute((event) => event instanceof FocusEvent);
  /** @type {HTMLElement} */ (el).blur();
  if (last && document.activeElement === document.body) /** @type {HTMLElement} */ (el).focus({ preventScroll: true });
  mute(undefined);
}

/** @param {Element} el @param {string} text @param {Filling} filling @returns {Plan} */
function planText(el, text, filling) {
  const native = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el : undefined;
  const boxes = el instanceof HTMLInputElement ? boxesFor(el, text) : [];
  // A line break in a one-line field would submit its form.
  if (el instanceof HTMLInputElement && /[\r\n]/.test(text)) throw refuse("takes one line, and the value has a line break");
  if (el instanceof HTMLInputElement && el.type === "number") accepted(el, text);
  if (native && native.maxLength >= 0 && text.length > native.maxLength && !boxes.length) throw refuse(`takes at most ${native.maxLength} characters`);
  takeFocus(el);
  if (native) native.select();
  else getSelection()?.selectAllChildren(el);
  const becameChips = watchChips(el, text);
  const inBoxes = () => boxes.length > 0 && boxes.map(valueOf).join("") === text;
  filling.boxes = boxes;
  filling.holds = (now) => inBoxes() || sameWords(valueOf(now), text) || becameChips(valueOf(now));
  filling.remark = (now) => {
    const held = tidy(valueOf(now));
    if (held === tidy(text) || inBoxes()) return "";
    return sameWords(held, text) ? `now holds "${held.slice(0, 500)}"` : "took the value, and shows it beside the field";
  };
  filling.finish = (last) => leave(el, last);
  expectInput(el, "keys");
  if (text === "") return { by: "keys", keys: valueOf(el) === "" ? [] : ["Delete"] };
  const wantsKeys = boxes.length > 0 || hearsKeys.has(el) || el.matches(KEY_HANDLERS);
  if (text.length > LONGEST_TYPED || /[\r\n\t]/.test(text)) return { by: "insert" };
  return { by: wantsKeys ? "type" : el instanceof HTMLInputElement && keysHeardOutside(el) ? "insertThenType" : "insert" };
}

/** @param {Element} el @param {boolean} checked @param {Filling} filling @returns {Plan} */
function planTick(el, checked, filling) {
  filling.holds = (now) => isChecked(now) === checked;
  if (filling.holds(el)) return { by: "none" };
  if (!checked && el.matches("[type=radio], [role=radio]")) throw refuse("is a radio button: choose another to clear it");
  expectInput(el, "pointer");
  return { by: "click" };
}

/** @param {Element} el @param {Entry} entry @param {Filling} filling */
function planFor(el, entry, filling) {
  const kind = el.ariaPressed ? "check" : kindOf(el);
  const text = entry.values?.length === 1 ? entry.values[0] : undefined;
  if (kind === "check") {
    if (entry.checked === undefined && text !== "true" && text !== "false") throw refuse("takes true or false");
    return planTick(el, entry.checked ?? text === "true", filling);
  }
  if (el instanceof HTMLSelectElement) return planChoice(el, entry, filling);
  if (kind === "file") throw refuse("takes a file: use upload");
  if (isDrawnSlider(el)) return planSlider(el, text ?? "", filling);
  if (kind !== "text" && !(el instanceof HTMLElement && el.isContentEditable)) throw refuse("is not a field; click it, then click the choice that appears");
  if (text === undefined) throw refuse("takes a text");
  if (isCodeEditor(el)) {
    takeFocus(el);
    return planEditor(el, text, filling);
  }
  return el instanceof HTMLInputElement && STEPPED.includes(el.type) ? planStepped(el, text, filling) : planText(el, text, filling);
}

/** @param {Element} el @param {Entry} entry */
export function beginFill(el, entry) {
  checkUsable(el);
  const point = pointOn(el);
  // Some fields are read-only just until they have the focus, to keep autofill out.
  if (isReadOnly(el)) /** @type {HTMLElement} */ (el).focus({ preventScroll: true });
  if (isReadOnly(el)) throw refuse("is read-only");
  /** @type {Filling} */
  const filling = { el, label: captionOf(el), holds: () => true };
  const plan = planFor(el, entry, filling);
  fillings.push(filling);
  return { ...plan, ...point };
}

/**
 * Types into the prepared field without the keyboard, whose input goes to
 * whichever frame holds the focus when it arrives.
 * @param {string} text
 */
export async function insertHere(text) {
  const el = fillings.at(-1)?.el;
  if (!el || !holdsFocus(el)) throw new Refusal("withheld", "lost the focus before its text arrived; the text was withheld");
  for (const piece of el instanceof HTMLInputElement && boxesFor(el, text).length ? text : [text]) {
    document.execCommand("insertText", false, piece);
    await yieldTask();
  }
  standDown();
}

/** @param {boolean} last Ends the input to a field, and says whether it holds its value. */
export function endFill(last) {
  const filling = fillings.at(-1);
  const missed = standDown();
  if (missed) throw new Refusal("withheld", missed);
  if (!filling) return true;
  filling.finish?.(last);
  filling.finish = undefined;
  return !complaint(filling);
}

/** @param {Element} el Hides what a field, and the boxes that share its code, will hold. */
export function markVaulted(el) {
  for (const each of [el, ...(fillings.at(-1)?.boxes ?? [])]) vaulted.add(each);
}
