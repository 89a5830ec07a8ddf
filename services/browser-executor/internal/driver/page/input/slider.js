// Sliders and spin buttons that a page draws itself.
import { Refusal } from "../dom/bridge.js";
import { climb, parentOf } from "../dom/tree.js";
import { paint } from "../observe/settle.js";
import { fillings } from "./filled.js";
import { holdsFocus } from "./guard.js";
import { intentOf } from "./intent.js";

/** @param {Element} el */
export function isDrawnSlider(el) {
  return el.matches("[role=slider], [role=spinbutton]") && !el.matches("input, [contenteditable]");
}

/** @param {Element} el Gives the line along which the knob moves from its least value to its most, measured from the knob's point. */
function trackOf(el) {
  const upright = el.ariaOrientation === "vertical";
  const knob = el.getBoundingClientRect();
  /** @param {DOMRect} box */
  const length = (box) => (upright ? box.height : box.width);
  const isTrack = length(knob) > 3 * (upright ? knob.width : knob.height);
  const track = (isTrack ? el : climb(parentOf(el), (each) => length(each.getBoundingClientRect()) > 2 * length(knob)))?.getBoundingClientRect();
  if (!track || !el.matches("[role=slider]")) return undefined;
  const [x, y] = [knob.left + knob.width / 2, knob.top + knob.height / 2];
  const ends = upright ? [{ x, y: track.bottom }, { x, y: track.top }] : [{ x: track.left, y }, { x: track.right, y }];
  return !upright && getComputedStyle(el).direction === "rtl" ? ends.reverse() : ends;
}

/** @param {Element} el @param {string} text @param {import("./filled.js").Filling} filling @returns {import("./fill.js").Plan} */
export function planSlider(el, text, filling) {
  const spins = el.matches("[role=spinbutton]");
  const [wanted, least, most] = [text.trim() || NaN, el.ariaValueMin ?? (spins ? -1e9 : 0), el.ariaValueMax ?? (spins ? 1e9 : 100)].map(Number);
  if (!(wanted >= least && wanted <= most)) throw new Refusal("value_refused", `takes a number from ${least} to ${most}`);
  filling.holds = (now) => now.ariaValueNow !== null && Math.abs(Number(now.ariaValueNow) - wanted) < 1e-9;
  if (filling.holds(el)) return { by: "none" };
  return { by: "slider", slider: { wanted, least, most, track: trackOf(el), facts: intentOf(el) } };
}

export const sliderCalls = {
  /** @param {boolean} focus Gives the value of the slider that is being set, unless it was to take the focus and does not. */
  async sliderValue(focus) {
    const el = fillings.at(-1)?.el;
    await paint(1);
    if (focus && (el instanceof HTMLElement || el instanceof SVGElement)) el.focus({ preventScroll: true });
    return !el?.ariaValueNow || (focus && !holdsFocus(el)) ? null : Number(el.ariaValueNow);
  },
};
