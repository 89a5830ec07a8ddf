// Text that is laid out, and that a person still cannot see.
import { elementsIn, parentOf } from "../dom/tree.js";

const SMALLEST_FONT = 3;
const FAR_OUTSIDE = -900;
/** Colours that differ by less than this in each channel look the same. */
const LEAST_CONTRAST = 8;
const MOST_SEARCHED_FOR_ESCAPES = 60;

/** @param {string} colour @returns {number[] | undefined} Gives red, green, blue and opacity. */
export function channelsOf(colour) {
  const [red, green, blue, alpha = 1] = colour.startsWith("rgb") ? (colour.match(/[\d.]+/g) ?? []).map(Number) : [];
  return red === undefined ? undefined : [red, green, blue, alpha];
}

/** @param {DOMRect} box @param {CSSStyleDeclaration} style Says whether an element is shrunk or moved out of sight, with all that it holds. */
export function isTuckedAway(box, style) {
  if (box.right + scrollX < FAR_OUTSIDE || box.bottom + scrollY < FAR_OUTSIDE) {
    // A pane that has been scrolled puts its content there too.
    if (style.position !== "static" && Math.min(parseFloat(style.left) || 0, parseFloat(style.top) || 0) < FAR_OUTSIDE) return true;
    if (parseFloat(style.marginLeft) < FAR_OUTSIDE) return true;
  }
  if (/^(inset\((50|100)%\)|circle\(0)/.test(style.clipPath)) return true;
  if (box.width > 2 && box.height > 2) return style.position === "absolute" && /^rect\(([01]px,? ?){4}\)$/.test(style.clip);
  if (style.display === "contents" || style.display === "inline") return false;
  return (box.width <= 2 && style.overflowX !== "visible") || /^matrix\(0, 0, 0, 0,/.test(style.transform);
}

/** @param {Element} el Says whether anything but a plain colour may be painted behind an element's text. */
function hasBackdrop(el) {
  const box = el.getBoundingClientRect();
  const overlaps = (/** @type {DOMRect} */ other) => other.left <= box.right && other.right >= box.left && other.top <= box.bottom && other.bottom >= box.top;
  const liesBehind = (/** @type {Element} */ other) => /absolute|fixed/.test(getComputedStyle(other).position) && overlaps(other.getBoundingClientRect());
  for (let each = /** @type {Element | null} */ (el); each; each = parentOf(each)) {
    const style = getComputedStyle(each);
    if (style.backgroundImage !== "none" || style.filter !== "none" || style.mixBlendMode !== "normal") return true;
    if (["::before", "::after"].some((part) => getComputedStyle(each, part).position === "absolute")) return true;
    if (elementsIn(each).some((child) => !child.contains(el) && liesBehind(child))) return true;
    if (/^rgb\(/.test(style.backgroundColor)) return false;
    if (/absolute|fixed/.test(style.position) || /grid/.test(style.display) || parseFloat(style.marginTop) < 0) return true;
  }
  return getComputedStyle(document.documentElement).colorScheme.includes("dark");
}

/** Judges whether text can be read. It remembers backgrounds, so it serves one look at a page. */
export class Legibility {
  /** @type {Map<Element, string>} */
  backgrounds = new Map();

  /** @param {Element | null} el @returns {string} */
  backgroundOf(el) {
    if (!el) return "rgb(255, 255, 255)";
    let colour = this.backgrounds.get(el);
    if (!colour) {
      colour = getComputedStyle(el).backgroundColor;
      if (colour === "rgba(0, 0, 0, 0)") colour = this.backgroundOf(parentOf(el));
      this.backgrounds.set(el, colour);
    }
    return colour;
  }

  /** @param {Element} el @param {CSSStyleDeclaration} style */
  canRead(el, style) {
    if (el instanceof SVGElement) return true;
    if (parseFloat(style.fontSize) < SMALLEST_FONT || parseFloat(style.textIndent) < FAR_OUTSIDE) return false;
    const { color } = style;
    if (color === "rgb(0, 0, 0)" && this.backgroundOf(el) !== color) return true;
    const [ink, paper] = [channelsOf(color), channelsOf(this.backgroundOf(el))];
    if (!ink || !paper) return true;
    const blends = ink[3] < 0.05 || (paper[3] === 1 && [0, 1, 2].every((i) => Math.abs(ink[i] - paper[i]) < LEAST_CONTRAST));
    if (!blends || style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0 || style.webkitTextFillColor !== color) return true;
    // Clear letters show only a background that is clipped to them.
    return ink[3] < 0.05 ? [el, el.parentElement ?? el].some((each) => getComputedStyle(each).backgroundClip === "text") : hasBackdrop(el);
  }
}

/** @param {Element} box Finds what shows although the box around it clips everything: it is not positioned within that box. */
export function escapesFrom(box) {
  const escaped = [];
  const queue = elementsIn(box);
  for (let i = 0; i < Math.min(queue.length, MOST_SEARCHED_FOR_ESCAPES); i++) {
    const el = queue[i];
    const { position, display } = getComputedStyle(el);
    if (display === "none") continue;
    if (position !== "fixed" && position !== "absolute") queue.push(...elementsIn(el).slice(0, MOST_SEARCHED_FOR_ESCAPES));
    else if (el instanceof HTMLElement && !box.contains(el.offsetParent)) escaped.push(el);
  }
  return escaped;
}
