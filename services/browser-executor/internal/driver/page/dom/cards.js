// Fields that take a payment card's number or its code.
import { captionOf } from "./names.js";

const CARD_CODE = /cc.?csc|cv[vcn]|\bc(sc|cv|id)\b|card.?(code|verif|secur)|security.?(code|number)|c[oó]digo de segur|cryptogramme|pr[uü]f(nummer|ziffer)|sicherheitscode|安全码/i;
const CARD_NUMBER = /\bcc.?n(um|o)|card.?(num|n[or]\b|#)|(credit|debit).?card|\bpan\b|kartennummer|n[uú]m[eé]ro d[eo] (la )?(tarjeta|cart[aã]o|carte)|卡号/i;
const ONLY_DIGITS = /^[\d\s.-]+$/;

/** @param {Element} el @returns {"code" | "number" | undefined} The part of a card that a field is for. */
export function cardPart(el) {
  if (!(el instanceof HTMLInputElement) || !["text", "tel", "number"].includes(el.type)) return undefined;
  const words = [el.getAttribute("autocomplete"), el.name, el.id, el.placeholder, captionOf(el)].map((each) => each?.replaceAll("_", " ") ?? "");
  if (words.some((each) => CARD_CODE.test(each))) return "code";
  return words.some((each) => CARD_NUMBER.test(each) || /^card$/i.test(each)) ? "number" : undefined;
}

/** @param {Element} el The part of a card that a field holds now, and how many digits of it. */
export function heldCard(el) {
  const part = el instanceof HTMLInputElement && ONLY_DIGITS.test(el.value) ? cardPart(el) : undefined;
  return part && { part, digits: /** @type {HTMLInputElement} */ (el).value.replace(/\D/g, "").length };
}
