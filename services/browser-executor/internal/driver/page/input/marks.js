// Where controls and frames are on the screen.
import { frameId, FRAMES, Refusal } from "../dom/bridge.js";
import { surfaceOf } from "../dom/editors.js";
import { labelsOf } from "../dom/names.js";
import { recall } from "../dom/refs.js";
import { contentBox, inViewport, isShown, queryDeep } from "../dom/tree.js";
import { pathTo } from "../locate/selectors.js";
import { probe } from "./reach.js";

/** @typedef {Record<string, number[]>} Boxes the left, top, right and bottom edge of each control, by its id */

/** @param {number} ref Gives a control's box, if a pointer can reach it now. */
function boxShown(ref) {
  try {
    const el = recall(ref, true);
    const box = (surfaceOf(el) ?? [el, ...labelsOf(el)].find(isShown) ?? el).getBoundingClientRect();
    return inViewport(box) && probe(el).point ? [box.left, box.top, box.right, box.bottom] : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export const markCalls = {
  /** @param {Record<string, number>} refs */
  boxesShown: (refs) => Object.fromEntries(Object.entries(refs).map(([id, ref]) => [id, boxShown(ref)])),

  /** @param {{frame: string, boxes: Boxes}} arg Carries boxes out of a frame. */
  boxesThrough({ frame, boxes }) {
    const el = queryDeep(FRAMES).find((each) => frameId(each) === frame);
    if (!el) return {};
    const { x, y, scale } = contentBox(el);
    return Object.fromEntries(Object.entries(boxes).map(([id, box]) => [id, box.map((edge, i) => (i % 2 ? y : x) + edge * scale)]));
  },

  framesShown: () => queryDeep(FRAMES).filter(isShown).map((el) => ({ id: frameId(el), selector: pathTo(el) })),
};
