// Bringing out a control that shows only on a hover.
import { hoverHostOf } from "../dom/hover.js";
import { recall } from "../dom/refs.js";
import { holdStill, paint } from "../observe/settle.js";
import { pointOn } from "./reach.js";

export const revealCalls = {
  /** @param {{ref: number}} aim */
  aimReveal({ ref }) {
    const host = hoverHostOf(recall(ref));
    return host && pointOn(host);
  },

  /** @param {{ref: number}} aim */
  async awaitReveal({ ref }) {
    await paint(2);
    await holdStill(recall(ref));
  },
};
