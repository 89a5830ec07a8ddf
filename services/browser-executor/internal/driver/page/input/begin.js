// Where one action ends for a document, and the next begins.
import { recall } from "../dom/refs.js";
import { arm, holdStill } from "../observe/settle.js";
import { standDown } from "./guard.js";
import { forgetFillings } from "./filled.js";

/** @typedef {{action: number, ref: number}} Aim */

/** Why the action's input was withheld, if it was. */
let missedInput = "";

/** @param {number} action */
export function begin(action) {
  if (!arm(action)) return;
  standDown();
  missedInput = "";
  forgetFillings();
}

/** @param {Aim} aim Checks that a control is still what it was, once it has stopped moving. */
export async function steady({ action, ref }) {
  await holdStill(recall(ref));
  begin(action);
  return recall(ref);
}

/** Ends the watch over the action's input, and says why any of it was withheld. */
export function withheldInput() {
  return (missedInput = standDown() || missedInput);
}
