// Replacing and inserting text in a code editor, through its own Paste and Copy.
// Typed keys would set off its closing brackets and its indentation.
import { valueOf } from "../dom/controls.js";
import { isCodeEditor, UNDRAWN } from "../dom/editors.js";
import { recall } from "../dom/refs.js";
import { focusedElement } from "../dom/tree.js";
import { paint } from "../observe/settle.js";
import { fillings } from "./filled.js";
import { expectInput, holdsFocus } from "./guard.js";

// An editor with more lines than this may have drawn only some.
const FEW_LINES = 5;

/** @param {Element} el @param {string} text @param {import("./filled.js").Filling} filling @returns {import("./fill.js").Plan} */
export function planEditor(el, text, filling) {
  /** @param {string} each */
  const dense = (each) => each.replace(/\s/g, "");
  filling.holds = (now) => {
    const held = dense(filling.whole ?? valueOf(now).split("\n").filter((line) => line !== UNDRAWN).join(""));
    return held === dense(text) || (filling.whole === undefined && held !== "" && text.split("\n").length > FEW_LINES && dense(text).includes(held));
  };
  expectInput(el, "keys");
  return { by: "editor" };
}

/** @param {"paste" | "copy"} type @param {DataTransfer} clipboardData Says whether the focused editor took the event. The real clipboard is left alone. */
function offerClipboard(type, clipboardData) {
  let ignored = false;
  const passed = () => (ignored = true);
  addEventListener(type, passed);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  focusedElement()?.dispatchEvent(event);
  removeEventListener(type, passed);
  return event.defaultPrevented || !ignored;
}

export const editorCalls = {
  /** @param {string} text Says whether the editor took it. */
  async pasteText(text) {
    const data = new DataTransfer();
    data.setData("text/plain", text);
    const taken = offerClipboard("paste", data);
    if (taken) await paint(2);
    return taken;
  },

  /** @param {{ref: number}} arg Gives the focus to a code editor that has not drawn all of its text, and says whether it did. */
  focusLongEditor({ ref }) {
    const el = recall(ref);
    if (!(el instanceof HTMLElement) || !isCodeEditor(el) || !valueOf(el).split("\n").includes(UNDRAWN)) return false;
    el.focus({ preventScroll: true });
    return holdsFocus(el);
  },

  /** Gives all the text of the focused editor, while all of it is selected. A fill is judged by it. */
  async copySelection() {
    await paint(1);
    const data = new DataTransfer();
    const filling = fillings.at(-1);
    offerClipboard("copy", data);
    const whole = data.types.includes("text/plain") ? data.getData("text/plain") : undefined;
    if (filling) filling.whole = whole;
    return whole;
  },
};
