// Messages that may be gone again before the page is read. Each is reported
// when it shows, since its document may be gone by then too.
import { inViewport, isShown, tidy } from "../dom/tree.js";
import { isTuckedAway, Legibility } from "./unseen.js";

const MESSAGE_REGIONS = "[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output, " +
  ["toast", "snack", "notif", "notice", "flash", "alert", "growl"].map((word) => `[class*=${word} i], [id*=${word} i]`).join();
const SAMPLE_AFTER = 60;
const LONGEST_MESSAGE = 2000;
const MOST_TOUCHED = 40;
// Outside a region for messages, only a small change soon after an action may be one.
const FEW_TOUCHED = 6;
const MOST_CHANGES = 2;
const SOON = 10_000;

/** @type {Set<Element>} */
const touched = new Set();
/** @type {WeakMap<Element, {key: number, text: string, changes: number, since: number}>} */
const lastSaid = new WeakMap();
let actedAt = -Infinity;
let sampleTimer = 0;

/** @param {Element} el @param {Legibility} legibility @returns {string} */
function legibleText(el, legibility) {
  const style = getComputedStyle(el);
  if (style.display === "none" || el.matches("script, style, textarea, select") || isTuckedAway(el.getBoundingClientRect(), style)) return "";
  const legible = style.visibility === "visible" && legibility.canRead(el, style);
  const parts = Array.from(el.childNodes, (node) =>
    node instanceof Element ? legibleText(node, legibility) : node instanceof Text && legible ? node.data : "");
  return style.display === "inline" ? parts.join("") : ` ${parts.join("")} `;
}

/** @param {Element} el @param {Legibility} legibility */
function messageIn(el, legibility) {
  if (!el.isConnected || el.getElementsByTagName("*").length > MOST_TOUCHED || (el.textContent?.length ?? 0) > LONGEST_MESSAGE) return "";
  const editable = el instanceof HTMLElement && el.isContentEditable;
  return !editable && isShown(el) && inViewport(el.getBoundingClientRect()) ? tidy(legibleText(el, legibility)) : "";
}

/** Reports what the elements that have changed now say. */
export function sampleMessages() {
  clearTimeout(sampleTimer);
  sampleTimer = 0;
  const plainCounts = touched.size <= FEW_TOUCHED && performance.now() - actedAt < SOON;
  const legibility = new Legibility();
  for (const el of touched) {
    const region = el.closest(MESSAGE_REGIONS);
    const announced = region !== null && !region.matches("html, body");
    if (!announced && (!plainCounts || el.closest("a, button, label, table, [role]"))) continue;
    const text = messageIn(el, legibility);
    const last = lastSaid.get(el) ?? { key: Math.random(), text: "", changes: 0, since: actedAt };
    if (text === last.text) continue;
    const changes = last.since === actedAt ? last.changes + 1 : 1;
    lastSaid.set(el, { key: last.key, text, changes, since: actedAt });
    // A newer text with the same key replaces the older, so a clock or a count tells nothing.
    const report = announced ? { key: text.replace(/\d+/g, "0"), text } : { key: String(last.key), text: changes > MOST_CHANGES ? "" : text };
    if (text) ramtrailMessage(JSON.stringify(report));
  }
  touched.clear();
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  for (const { type, target, addedNodes } of records) {
    if (touched.size >= MOST_TOUCHED) break;
    const added = addedNodes.length === 1 && addedNodes[0] instanceof Element ? addedNodes[0] : undefined;
    const el = added ?? (target instanceof Element ? target : target.parentElement);
    if (el && (type !== "attributes" || el.matches(MESSAGE_REGIONS))) touched.add(el);
  }
  if (touched.size) sampleTimer ||= setTimeout(sampleMessages, SAMPLE_AFTER);
}

export function expectMessages() {
  actedAt = performance.now();
}

export function watchMessages() {
  const watch = () => new MutationObserver(noteChanges).observe(document, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["class", "style", "hidden"],
  });
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", watch, { once: true });
  else watch();
}
