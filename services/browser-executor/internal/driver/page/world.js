// The calls that the Go side makes into a frame's isolated world, where the
// page can neither see nor replace anything. This file is joined last.
import { adoptRoot, catchUp, learn, questions, Refusal } from "./dom/bridge.js";
import { isChecked, isDisabled, isOperable, kindOf, valueOf } from "./dom/controls.js";
import { aimCalls } from "./input/aim.js";
import { begin, steady, withheldInput } from "./input/begin.js";
import { editorCalls } from "./input/editor.js";
import { extractCalls } from "./input/extract.js";
import { beginFill, endFill, fieldFor, insertHere, markVaulted, takeFocus } from "./input/fill.js";
import { complaints } from "./input/filled.js";
import { markCalls } from "./input/marks.js";
import { outputCalls, watchCopies, watchOutput } from "./input/output.js";
import { sliderCalls } from "./input/slider.js";
import { expectInput, pressed, standGuard } from "./input/guard.js";
import { choiceOf, filledFields, intentOf, totals } from "./input/intent.js";
import { watchSummary } from "./input/summary.js";
import { targetOf } from "./locate/lasting.js";
import { locate, matchesOf } from "./locate/locate.js";
import { shownCalls } from "./locate/shown.js";
import { stepCalls } from "./locate/steps.js";
import { observe } from "./observe/observe.js";
import { checkUsable, intoFrame, pointOn, pointThrough } from "./input/reach.js";
import { recall, remember } from "./dom/refs.js";
import { pickerCalls } from "./input/picker.js";
import { revealCalls } from "./input/reveal.js";
import { holdsSecret, isPassword, reportSecret, textOnScreen, watchReveals } from "./dom/secrets.js";
import { downloads, isArmed, paint, settle, watchPage } from "./observe/settle.js";
import { focusedElement, isShown } from "./dom/tree.js";

/**
 * @typedef {import("./dom/tree.js").Point} Point
 * @typedef {import("./locate/locate.js").Locator} Locator
 * @typedef {{action: number, ref: number}} Aim
 */

/** @type {Element | undefined} The file input of the upload in progress. */
let fileInput;

/** @type {Record<string, (arg: any) => unknown>} */
const calls = {
  ...pickerCalls,
  ...revealCalls,
  ...aimCalls,
  ...editorCalls,
  ...extractCalls,
  ...markCalls,
  ...outputCalls,
  ...shownCalls,
  ...sliderCalls,
  ...stepCalls,
  learn,
  begin,
  insertHere,
  pressed,
  textOnScreen,
  totals,
  choiceOf,
  filledFields,
  watchSummary,

  /** @param {{action: number, patience: number, frames: number, wanted?: import("./observe/observe.js").Wanted}} arg */
  async look({ action, patience, frames, wanted }) {
    const armed = isArmed(action);
    const missed = withheldInput();
    if (armed && patience > 0) await settle(patience, frames);
    catchUp();
    return { ...(wanted && observe(wanted)), ...(armed && { missed, downloads, complaints: complaints() }) };
  },

  /** @param {Locator} locator */
  find(locator) {
    const el = locate(locator);
    return { ...intoFrame(el), ref: remember(el) };
  },

  /** @param {Locator} locator */
  count(locator) {
    const found = matchesOf(locator);
    return { attached: found.length, visible: found.filter(isOperable).length };
  },

  /** @param {{ref: number}} arg */
  read({ ref }) {
    const el = recall(ref);
    const kind = kindOf(el);
    reportSecret(el);
    if (!isOperable(el)) throw new Refusal("target_blocked", "is not visible");
    const text = kind === "check" ? String(isChecked(el)) : ["text", "select", "file"].includes(kind) ? valueOf(el) :
      (el instanceof HTMLElement && el.innerText) || el.textContent;
    return { text: text?.trim(), secret: holdsSecret(el), target: targetOf(el, { value: text?.trim() ?? "" }) };
  },

  /** @param {Aim & {hover?: boolean}} aim */
  async aimPointer(aim) {
    const el = await steady(aim);
    if (!aim.hover || !isShown(el)) checkUsable(el);
    const point = pointOn(el);
    if (!aim.hover) expectInput(el, "pointer");
    return { ...point, target: targetOf(el), facts: intentOf(el) };
  },

  /** @param {Aim & {key: string}} aim */
  async aimKey(aim) {
    const el = await steady(aim);
    const page = el.matches("html, body");
    if (!page) checkUsable(el);
    const point = page ? {} : pointOn(el);
    if (!page) {
      takeFocus(el);
      expectInput(el, "keys");
    }
    return { ...point, target: targetOf(el), facts: intentOf(page ? focusedElement() : el, aim.key) };
  },

  /** @param {Aim} aim */
  async aimUpload(aim) {
    const el = fieldFor(await steady(aim));
    if (isDisabled(el)) throw new Refusal("target_blocked", "is disabled");
    fileInput = kindOf(el) === "file" ? el : undefined;
    return { target: targetOf(el), multiple: el.hasAttribute("multiple") };
  },

  /** @param {{action: number, frame: string, frames: number} & Point} arg */
  async through({ action, frame, frames, x, y }) {
    begin(action);
    // The browser routes a click by what was last painted.
    await paint(frames);
    const point = pointThrough(frame, { x, y });
    if (point.scrolled) await paint(2);
    return point;
  },

  /** @param {{ref: number}} arg */
  origin({ ref }) {
    recall(ref);
    return self.origin;
  },

  /** @param {Aim & {midForm?: boolean}} arg */
  aimField({ ref, midForm }) {
    const el = fieldFor(recall(ref, midForm));
    checkUsable(el);
    return pointOn(el);
  },

  /** @param {Aim & {entry: import("./input/fill.js").Entry, midForm?: boolean, vault?: boolean}} arg */
  beginFill({ action, ref, entry, midForm, vault }) {
    const el = fieldFor(recall(ref, midForm));
    begin(action);
    const target = targetOf(el);
    if (vault && target.kind !== "text") throw new Refusal("value_refused", "is not a text field");
    const plan = beginFill(el, entry);
    if (vault) markVaulted(el);
    return { ...plan, target, password: isPassword(el) };
  },

  /** @param {{next?: object}} arg Ends one field and, to save a round trip, begins the next if it can. */
  async endFill({ next }) {
    const held = endFill(!next);
    if (!held || !next) return { held };
    // A framework renders what the input changed in a microtask.
    await Promise.resolve();
    try {
      return { held, next: calls.beginFill(next) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { held };
    }
  },
};

/** @param {string} name @param {string} arg Takes and gives JSON, which crosses the protocol faster than objects do. */
async function call(name, arg) {
  let reply;
  try {
    catchUp();
    reply = { value: await calls[name](JSON.parse(arg)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = { refusal: { code: error.code, error: error.message } };
  }
  return JSON.stringify({ ...reply, questions: questions.length > 0 });
}

if (!Object.hasOwn(globalThis, "ramtrail")) {
  Object.assign(globalThis, { ramtrail: { call, questions, adoptRoot, fileInput: () => fileInput } });
  standGuard();
  // document.open drops the window's listeners.
  new MutationObserver(() => {
    standGuard();
    watchCopies();
  }).observe(document, { childList: true });
  watchOutput();
  watchReveals();
  watchPage();
}
