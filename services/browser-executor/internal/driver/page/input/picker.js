// A select's list and a date's picker are drawn outside the page, where a live view cannot show them.
// These calls say what one would offer, and set what the person then chooses in the viewer's own.
import { labelOf } from "../dom/names.js";
import { focusedElement } from "../dom/tree.js";

const PICKED_TYPES = ["date", "time", "datetime-local", "month", "week", "color"];
const MOST_OFFERED = 3000;
const LONGEST_OFFER = 100;

/** @type {HTMLSelectElement | HTMLInputElement | undefined} */
let picking;

export const pickerCalls = {
  /** @param {"click" | "key" | ""} by A click on any part of such a control asks for its picker, since a finger cannot hit the icon. */
  openPicker(by) {
    const el = focusedElement();
    const list = el instanceof HTMLSelectElement && !el.multiple && el.size <= 1 && getComputedStyle(el).appearance !== "base-select";
    if (!list && !(el instanceof HTMLInputElement && PICKED_TYPES.includes(el.type) && !el.readOnly)) return {};
    const open = CSS.supports("selector(:open)") && el.matches(":open");
    if (!open && !(by === "click" && el.matches(":hover")) && !(by === "key" && document.hasFocus())) return {};
    picking = el;
    const message = labelOf(el).slice(0, LONGEST_OFFER);
    if (el instanceof HTMLInputElement) return { open, kind: "pick", message, type: el.type, value: el.value, min: el.min, max: el.max, step: el.step };
    const options = Array.from(el.options).filter((option) => !option.hidden).slice(0, MOST_OFFERED).map((option) => {
      const group = option.closest("optgroup")?.label;
      return { index: option.index, label: `${group ? `${group}: ` : ""}${option.label}`.slice(0, LONGEST_OFFER), disabled: option.matches(":disabled") };
    });
    return { open, kind: "option", message, value: String(el.selectedIndex), options };
  },

  /** @param {string} value */
  pickValue(value) {
    if (picking instanceof HTMLSelectElement) {
      const option = picking.options[Number(value)];
      if (!option || option.selected || option.matches(":disabled")) return;
      option.selected = true;
    } else if (picking && picking.value !== value) picking.value = value;
    else return;
    picking.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    picking.dispatchEvent(new Event("change", { bubbles: true }));
  },
};
