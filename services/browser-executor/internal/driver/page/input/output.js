// What a page copies and prints. The Go side hears of it through a binding.
import { holdsSecret, reportSecret } from "../dom/secrets.js";
import { focusedElement, queryDeep } from "../dom/tree.js";

const LONGEST_COPY = 100000;
const LONGEST_PRINT = 4000000;

/** @type {string | undefined} The page's text when it last printed. */
let printedText;

/** @param {{copied?: string, printed?: string, framed?: boolean}} news */
function tellOutput(news) {
  /** @type {any} */ (globalThis).ramtrailOutput(JSON.stringify(news));
}

function selectedText() {
  const el = focusedElement();
  if (!(el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) return String(getSelection() ?? "");
  return holdsSecret(el) ? "" : el.value.slice(el.selectionStart ?? 0, el.selectionEnd ?? undefined) || String(getSelection() ?? "");
}

/** Writes the document as it is now, with what its fields hold and the styles that scripts have added. */
function frozenPage() {
  const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
  const originals = document.querySelectorAll("input, textarea, option, style");
  copy.querySelectorAll("input, textarea, option, style").forEach((each, i) => {
    const el = originals[i];
    if (el instanceof HTMLStyleElement) each.textContent ||= Array.from(el.sheet?.cssRules ?? [], (rule) => rule.cssText).join("\n");
    else if (el instanceof HTMLOptionElement) each.toggleAttribute("selected", el.selected);
    else if (el instanceof HTMLTextAreaElement) each.textContent = holdsSecret(el) ? "" : el.value;
    else if (el instanceof HTMLInputElement && el.type !== "file") {
      each.toggleAttribute("checked", el.checked);
      each.setAttribute("value", holdsSecret(el) || el.type === "hidden" ? "" : el.value);
    }
  });
  for (const el of copy.querySelectorAll("script, noscript, iframe, frame, object, embed, base, meta[http-equiv]")) el.remove();
  const base = Object.assign(document.createElement("base"), { href: document.baseURI });
  const html = `${document.doctype ? "<!doctype html>" : ""}${base.outerHTML}${copy.outerHTML}`;
  return html.length > LONGEST_PRINT ? "" : html;
}

/** @param {Event} event */
function noteCopy(event) {
  if (!(event instanceof ClipboardEvent) || !event.isTrusted) return;
  const text = (event.eventPhase === Event.BUBBLING_PHASE && event.defaultPrevented && event.clipboardData?.getData("text/plain")) || selectedText();
  if (text) tellOutput({ copied: text.slice(0, LONGEST_COPY) });
}

/** Listens on the window, which document.open makes forget. */
export function watchCopies() {
  for (const type of ["copy", "cut"]) for (const capture of [true, false]) addEventListener(type, noteCopy, capture);
}

export function watchOutput() {
  watchCopies();
  performance.addEventListener(channel + "copy", (event) => tellOutput({ copied: String(/** @type {CustomEvent} */ (event).detail).slice(0, LONGEST_COPY) }));
  performance.addEventListener(channel + "print", () => {
    // The page may put itself back, or close, as soon as print returns.
    printedText = document.body?.textContent ?? "";
    tellOutput({ printed: frozenPage(), framed: window !== top });
  });
}

export const outputCalls = {
  frozenPage,
  stillAsPrinted: () => printedText === document.body?.textContent,

  /** Gives all that a print of this document could show, to be searched for secrets. */
  printableText() {
    const fields = /** @type {HTMLInputElement[]} */ (queryDeep("input:not([type=password], [type=hidden]), textarea"));
    fields.forEach(reportSecret);
    const inShadows = queryDeep("*").map((el) => el.shadowRoot?.textContent ?? "").filter(Boolean);
    return { text: [document.body?.textContent, ...inShadows, ...fields.map((el) => el.value)].join("\n"), secret: fields.some((el) => el.value && holdsSecret(el)) };
  },
};
