// Bringing out a control that shows only on a hover.
import { askHooks } from "../dom/bridge.js";
import { hoverHostOf } from "../dom/hover.js";
import { recall } from "../dom/refs.js";
import { holdStill, paint } from "../observe/settle.js";
import { pointOn } from "./reach.js";

const REVEAL_PATIENCE = 1500;

export const revealCalls = {
  /** @param {{ref: number}} aim */
  aimReveal({ ref }) {
    const host = hoverHostOf(recall(ref));
    return host && pointOn(host);
  },

  /** @param {{ref: number}} aim */
  async awaitReveal({ ref }) {
    // A script may wait to see whether the pointer stays.
    const until = performance.now() + REVEAL_PATIENCE;
    const host = hoverHostOf(recall(ref));
    do await paint(2);
    while (host && hoverHostOf(recall(ref)) === host && performance.now() < until && askHooks("alive"));
    await holdStill(recall(ref));
  },
};
