// The last check, made as the input arrives and before the page hears of it.
// Between the target's check and the input, the page may move or cover it.
import { Refusal } from "../dom/bridge.js";
import { describeCover } from "../dom/names.js";
import { probe, reaches } from "./reach.js";
import { reportFocused } from "../dom/secrets.js";
import { elementAt, encloses, focusedElement, rootOf } from "../dom/tree.js";

const POINTER_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"];
const KEY_EVENTS = ["keydown", "keypress", "beforeinput", "keyup"];
const MUTABLE_EVENTS = ["focus", "focusin", "blur", "focusout", "input", "change"];

/** @type {{el: Element, events: string[], arrived?: Event, missed: string} | undefined} */
let expected;
/** @type {((event: Event) => boolean) | undefined} Chooses events that the page must not hear. */
let muted;

/** @param {Element} el @param {Event} event Says what the event would reach instead of el, if anything. */
function intruder(el, event) {
  if (event instanceof MouseEvent) {
    const hit = elementAt({ x: event.clientX, y: event.clientY });
    if (reaches(el, hit) || encloses(el, hit)) return "";
    return `moved, or was covered by ${hit ? describeCover(hit) : "something"}, as the pointer arrived; the click was withheld`;
  }
  return holdsFocus(el) ? "" : "lost the focus before the keys arrived; they were withheld";
}

/** @param {Element} el */
export function holdsFocus(el) {
  const focused = focusedElement();
  return encloses(el, focused) || (focused instanceof HTMLElement && focused.isContentEditable && encloses(focused, el));
}

/** @param {Event} event */
function screen(event) {
  if (!event.isTrusted) return;
  if (event.type === "input" || event.type === "focusin") reportFocused();
  if (muted?.(event)) return event.stopImmediatePropagation();
  if (!expected?.events.includes(event.type)) return;
  if (!expected.arrived) expected.missed = intruder(expected.el, event);
  expected.arrived ??= event;
  if (!expected.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event All sessions share the browser's clipboard, which a middle click would paste from. */
function refusePaste(event) {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function standGuard() {
  addEventListener("paste", refusePaste, true);
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS, ...MUTABLE_EVENTS]) addEventListener(type, screen, true);
}

/** @param {Element} el @param {"pointer" | "keys"} by */
export function expectInput(el, by) {
  // A change event stays inside its shadow root.
  if (rootOf(el) instanceof ShadowRoot) rootOf(el).addEventListener("change", screen, true);
  expected = { el, events: by === "pointer" ? POINTER_EVENTS : KEY_EVENTS, missed: "" };
}

/** Gives the point to which the press has pushed its control, if it has. */
export function pressed() {
  if (!(expected?.arrived instanceof MouseEvent) || expected.missed) return undefined;
  const { el, arrived: { clientX: x, clientY: y } } = expected;
  const hit = elementAt({ x, y });
  if (el.isConnected) return reaches(el, hit) || encloses(el, hit) ? undefined : probe(el).point;
  if (el.matches("a, button, input, [onclick]") && hit?.closest(el.localName)?.isEqualNode(el)) {
    throw new Refusal("action_failed", "was pressed, but the page drew it anew before the release, so it got no click");
  }
  return undefined;
}

/** @param {((event: Event) => boolean) | undefined} choose */
export function mute(choose) {
  muted = choose;
}

/** Ends the watch, and says why the input was withheld, if it was. */
export function standDown() {
  const missed = expected?.missed ?? "";
  expected = muted = undefined;
  return missed;
}
