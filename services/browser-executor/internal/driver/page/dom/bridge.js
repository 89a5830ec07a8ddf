// What this world learns from outside: from hooks.js, and from the Go side.

/** @type {WeakSet<Node>} */
export const hearsClicks = new WeakSet();
/** @type {WeakSet<Node>} */
export const hearsHovers = new WeakSet();
/** @type {WeakSet<Node>} Elements that can be dragged, or dropped on. */
export const hearsDrags = new WeakSet();
/** @type {WeakSet<Node>} */
export const hearsKeys = new WeakSet();
/** @type {WeakSet<Node>} Elements that listen on behalf of everything inside them. */
export const delegates = new WeakSet();
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakMap<Element, string>} */
const frameIds = new WeakMap();
/** @type {WeakSet<Element>} */
const asked = new WeakSet();
/** @type {Element[]} Elements that only the DevTools protocol can explain. */
export const questions = [];
const MOST_QUESTIONS = 200;
export const FRAMES = "iframe, frame, object, embed";
const FRAME_TAGS = new Set(FRAMES.split(", "));

/** An action's refusal, which reaches the caller with its code. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {"alive" | "nodes" | "handlers" | "arm" | "busy" | "slow" | "rest"} question */
export function askHooks(question) {
  return !performance.dispatchEvent(new CustomEvent(channel, { detail: question, cancelable: true }));
}

/** @param {string} kind Takes the nodes that the page's world left under this name. */
export function takeNodes(kind) {
  const ranges = CSS.highlights.get(channel + kind);
  if (!ranges) return [];
  CSS.highlights.delete(channel + kind);
  return Array.from(ranges, (range) => range.startContainer);
}

export function catchUp() {
  askHooks("nodes");
  for (const node of takeNodes("click")) hearsClicks.add(node);
  for (const node of takeNodes("hover")) hearsHovers.add(node);
  for (const node of takeNodes("drag")) hearsDrags.add(node);
  for (const node of takeNodes("key")) hearsKeys.add(node);
  for (const node of takeNodes("delegate")) delegates.add(node);
  for (const node of takeNodes("root")) adoptRoot(node);
}

/** @param {Node} root */
export function adoptRoot(root) {
  if (root instanceof ShadowRoot) closedRoots.set(root.host, root);
}

/** @param {Element} el */
export function shadowOf(el) {
  return el.shadowRoot ?? closedRoots.get(el);
}

/** @param {Element} el Asks, once, whether it holds a frame or a declared closed root. */
export function askAbout(el) {
  if (asked.has(el) || (questions.length >= MOST_QUESTIONS && !isFrame(el))) return;
  asked.add(el);
  questions.push(el);
}

/** @param {Element} el */
export function isFrame(el) {
  return FRAME_TAGS.has(el.localName);
}

/** @param {Element} el Gives the id of an iframe's frame, or "" until the Go side has answered. */
export function frameId(el) {
  askAbout(el);
  return frameIds.get(el) ?? "";
}

/** @param {string[]} ids The frame id, or "", for each of the first questions. */
export function learn(ids) {
  questions.splice(0, ids.length).forEach((el, i) => {
    frameIds.set(el, ids[i]);
    // A frame that is put back into the document gets another id.
    if (ids[i]) el.addEventListener("load", () => asked.delete(el), { once: true });
  });
}
