import { tidy } from "../dom/tree.js";

/** Gathers text up to a limit. Gaps that follow each other count as one. */
export class Sheet {
  text = "";
  gap = "";
  /** No more than the length that the text will have once it is tidied. */
  size = 0;

  /** @param {number} limit */
  constructor(limit) {
    this.limit = limit;
  }

  get full() {
    return this.size > this.limit;
  }

  /** @param {string} text */
  write(text) {
    if (text === "" || this.full) return;
    if (text.trim() === "") {
      this.gap = this.gap === "\n" || text.includes("\n") ? "\n" : " ";
      return;
    }
    this.size += (this.text && this.gap.length ? 1 : 0) + tidy(text).length;
    this.text += this.gap + text;
    this.gap = "";
  }
}
