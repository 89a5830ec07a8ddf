// Whether what a field holds is still the value that was put in.
import { tidy } from "../dom/tree.js";

const WRITTEN_AMOUNT = /^([^\d]*?)(\d(?:[\d.,'’ ]*\d)?|[.,]\d+)([^\d]*)$/u;
const LONGEST_UNIT = 3;

/** @param {string} digits @param {string} mark Reads a number with this decimal mark, if its other marks then group thousands. */
function readNumber(digits, mark) {
  const [whole, fraction = "", ...more] = digits.split(mark);
  const grouped = /^\d*$/.test(whole) || /^[1-9]\d{0,2}(\D)(\d{2,3}\1)*\d{3}$/.test(whole);
  return grouped && more.length === 0 && /^\d*$/.test(fraction) ? [`${whole.replace(/\D|^0+/g, "")}.${fraction.replace(/0+$/, "")}`] : [];
}

/** @param {string} text Reads an amount. 1,500 has two readings, since either mark may be the decimal one. */
function amountOf(text) {
  const [, before, digits, after] = tidy(text).match(WRITTEN_AMOUNT) ?? [];
  const unit = `${before}${after}`.replace(/\P{L}/gu, "").toLowerCase();
  if (!digits || unit.length > LONGEST_UNIT) return undefined;
  const sign = /[-−]/.test(before) || /^ ?[-−]$/.test(after) || (before.includes("(") && after.includes(")")) ? "-" : "";
  const readings = [".", ","].flatMap((mark) => readNumber(digits, mark)).map((number) => sign + number);
  return readings.length ? { unit, readings } : undefined;
}

/** @param {string} got @param {string} text A page may dress a value, as a mask does a phone number. It may not change an amount. */
export function sameWords(got, text) {
  if (tidy(got) === tidy(text)) return true;
  if (/^\+\d{1,3} /.test(got) && !text.startsWith("+") && sameWords(got.replace(/^\S+ /, ""), text)) return true;
  const [held, asked] = [amountOf(got), amountOf(text)];
  if (held && asked && (asked.unit === "" || asked.unit === held.unit)) {
    // Where what was asked has two readings, the point is its decimal mark.
    return held.readings.includes(asked.readings[0]);
  }
  /** @param {string} each */
  const bare = (each) => each.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  // Punctuation may be added, but a field that drops some of it holds another value.
  return bare(text) !== "" && bare(got) === bare(text) && (got.length >= text.trim().length || /^\d+$/.test(bare(text)));
}

/**
 * Watches for a field to empty itself and show its value beside it, as a list of recipients or tags does.
 * @param {Element} el @param {string} text
 * @returns {(held: string) => boolean} whether that has happened, given what the field still holds
 */
export function watchChips(el, text) {
  const DEEPEST_CHIP = 4;
  let scope = el.parentElement ?? el;
  for (let depth = 1; depth < DEEPEST_CHIP && scope.parentElement && !scope.matches("body, form"); depth++) scope = scope.parentElement;
  const before = scope.textContent ?? "";
  /** @param {string} within @param {string} piece */
  const times = (within, piece) => within.toLowerCase().split(piece).length - 1;
  /** @param {string} piece A message that quotes the value, such as "x is no address", is no chip. */
  const isChip = (piece) => {
    if (times(scope.textContent ?? "", piece) <= times(before, piece)) return false;
    for (const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT); texts.nextNode(); ) {
      const { parentElement, textContent } = texts.currentNode;
      const [head, ...tail] = (textContent ?? "").toLowerCase().split(piece);
      const rest = (head + tail.join("")).trim();
      const complains = parentElement?.closest("[role=alert], [class*=error i], [class*=invalid i]");
      if (tail.length && !complains && (!/\p{L}/u.test(rest) || before.toLowerCase().includes(rest))) return true;
    }
    return false;
  };
  return (held) => {
    const pieces = text.toLowerCase().split(/[,;<>]/).map((piece) => tidy(piece).replace(/^"|"$/g, "")).filter(Boolean);
    const left = tidy(held).toLowerCase();
    if (left === "" && isChip(tidy(text).toLowerCase())) return true;
    if (left !== "" && left === pieces.at(-1)) pieces.pop();
    else if (left !== "") return false;
    return pieces.length > 0 && pieces.every(isChip);
  };
}
