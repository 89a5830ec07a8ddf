// The fields that the current action has filled, and whether each kept its value.
import { isChecked, kindOf, valueOf } from "../dom/controls.js";
import { successor } from "../dom/refs.js";
import { holdsSecret, reportSecret } from "../dom/secrets.js";

/**
 * @typedef {object} Filling
 * @property {Element} el
 * @property {string} label
 * @property {(el: Element) => boolean} holds whether the field holds what was asked
 * @property {(el: Element) => string} [remark] how what it holds differs all the same
 * @property {(last: boolean) => void} [finish]
 * @property {Element[]} [boxes] the one-character boxes that share its value
 * @property {string} [whole] all of an editor's text, as its own Copy gave it
 */

/** @type {Filling[]} */
export let fillings = [];

export function forgetFillings() {
  fillings = [];
}

/** @param {Filling} filling Says what is wrong with a filled field, if anything. */
export function complaint({ el, label, holds }) {
  const now = el.isConnected ? el : successor(el, label);
  if (!now || holds(now)) return "";
  if (kindOf(now) === "check") return `stayed ${isChecked(now) ? "checked" : "unchecked"}`;
  reportSecret(now);
  return holdsSecret(now) ? "did not keep the value" : `did not keep the value: it holds "${valueOf(now).slice(0, 2000)}"`;
}

/** Lists, for each field of the action, what is wrong with it. What begins with "note: " is told, and is no failure. */
export function complaints() {
  return fillings.map((each, i) => {
    // Choosing a radio button clears the one before it, as it should.
    if (each.el.matches("[type=radio]") && i < fillings.length - 1) return "";
    const remark = each.el.isConnected && !holdsSecret(each.el) && each.remark?.(each.el);
    return complaint(each) || (remark ? `note: ${remark}` : "");
  });
}
