// Waiting for what an action set off inside one document. The Go side waits
// for the network.
import { askHooks } from "../dom/bridge.js";
import { expectMessages, watchMessages } from "./messages.js";

const POLL = 4;
// A frame that is out of sight is never painted.
const PAINT_PATIENCE = 150;
const LOAD_PATIENCE = 1000;
const LONGEST_ANIMATION = 1000;
// The keys of a keyframe that neither move nor reveal anything.
const COSMETIC = /offset$|^(easing|composite|background|outline|fill|stroke|filter)|(color|shadow|radius)$/i;

/** @type {number | undefined} The action that this document answers to. A new one answers to the first that looks. */
let armedFor;
let scrolled = false;
/** Counts the downloads that the action asked for, which begin some time later. */
export let downloads = 0;
/** @type {WeakSet<Animation>} */
let earlier = new WeakSet();
/** @type {number | undefined} */
let parsedAt;
let changed = false;
const changes = new MutationObserver(() => {
  changed = true;
  changes.disconnect();
});

export function watchPage() {
  watchMessages();
  addEventListener("scroll", () => (scrolled = true), { capture: true, passive: true });
  /** @type {any} */ (window).navigation?.addEventListener("navigate", (/** @type {{downloadRequest: string | null}} */ event) => {
    if (event.downloadRequest !== null) downloads++;
  });
}

/** @param {number} action Says whether this is the first that the document hears of the action. */
export function arm(action) {
  if (armedFor === action) return false;
  armedFor = action;
  downloads = 0;
  scrolled = changed = false;
  changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  parsedAt = -Infinity;
  earlier = new WeakSet(document.getAnimations());
  expectMessages();
  askHooks("arm");
  return true;
}

/** @param {number} action */
export function isArmed(action) {
  armedFor ??= action;
  return armedFor === action;
}

/** @param {number} ms */
function pause(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

// Lets the tasks that are queued already run: a form's submission, a framework's render.
export function yieldTask() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** @param {number} frames */
export async function paint(frames) {
  for (let i = 0; i < frames && askHooks("alive"); i++) await Promise.race([new Promise(requestAnimationFrame), pause(PAINT_PATIENCE)]);
}

/** @param {Animation} animation Says whether it moves or reveals something, and ends soon. */
function isEntrance(animation) {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  return Number(effect.getComputedTiming().endTime) <= LONGEST_ANIMATION &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => !COSMETIC.test(name)));
}

function isAnimating() {
  return /** @type {any} */ (document).activeViewTransition || document.getAnimations().some((each) => !earlier.has(each) && isEntrance(each));
}

function isLoading() {
  if (document.readyState === "loading") return parsedAt === undefined;
  parsedAt ??= performance.now();
  return document.readyState !== "complete" && performance.now() - parsedAt < LOAD_PATIENCE;
}

/** @param {number} patience in milliseconds @param {number} frames to wait for in any case */
export async function settle(patience, frames) {
  // Where scripts are off there are no timers, ours included, and nothing to wait for.
  if (!askHooks("alive")) return;
  const until = performance.now() + patience;
  await paint(frames);
  for (let quiet = 0; quiet < 2 && performance.now() < until; ) {
    if (scrolled) {
      scrolled = false;
      quiet = 0;
      await paint(2);
    } else if (isLoading() || askHooks("busy") || (!changed && askHooks("slow")) || isAnimating()) {
      quiet = 0;
      await pause(POLL);
    } else if (++quiet < 2) {
      await yieldTask();
      await yieldTask();
    }
  }
  askHooks("rest");
}

/** @param {Element} el Waits for a control that is sliding into place. */
export async function holdStill(el) {
  const moving = document.getAnimations().filter((each) => isEntrance(each) && /** @type {KeyframeEffect} */ (each.effect).target?.contains(el));
  if (moving.length && askHooks("alive")) await Promise.race([Promise.allSettled(moving.map((each) => each.finished)), pause(LONGEST_ANIMATION)]);
}
