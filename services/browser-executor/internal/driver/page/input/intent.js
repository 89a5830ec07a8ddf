// What a person would see of an action before it happens. The Go side judges it.
import { declaredKind, hasClickListener, isChecked, isOperable, kindOf, rowOf, valueOf } from "../dom/controls.js";
import { captionOf, DIALOGS, FIELDS, textOf } from "../dom/names.js";
import { recall, timeless } from "../dom/refs.js";
import { holdsSecret, isPassword, reportSecret, vaulted } from "../dom/secrets.js";
import { climb, queryDeep, tidy } from "../dom/tree.js";

const MOST_FIELDS = 200;
const MOST_TOTALS = 6;
const LONGEST_CAPTION = 80;
const TOTAL = /^(\p{L}+ ){0,2}(total|gesamt|summe|amount due|[合总總][计計价價额額]|应付|實付|实付)[^\d\n]{0,30}\n*[^\d\n]{0,5}\d.{0,30}$/gimu;
const ENTRIES = `${FIELDS}, [contenteditable], [role=checkbox], [role=radio], [role=switch]`;
const SUBMITS = "button:not([type=button], [type=reset]), input[type=submit], input[type=image]";

/** @param {Element} el */
function formOf(el) {
  const { form } = /** @type {HTMLInputElement} */ (el);
  return form instanceof HTMLFormElement ? form : climb(el, (each) => each.localName === "form");
}

/** @param {Element} form Finds its first submit button, which may stand outside it. */
function submitterOf(form) {
  const named = form.hasAttribute("id") ? document.querySelector(`:is(${SUBMITS})[form="${CSS.escape(form.getAttribute("id") ?? "")}"]`) : null;
  return queryDeep(SUBMITS, form)[0] ?? named ?? undefined;
}

/** @param {Element} el Finds the fields that go with a control: its form's, else the nearest ones. */
function fieldsAround(el) {
  const form = formOf(el);
  /** @param {Element} scope */
  const fieldsIn = (scope) => queryDeep(ENTRIES, scope).filter((each) => !["button", "link"].includes(kindOf(each)));
  if (form) {
    const outside = form.hasAttribute("id") ? document.querySelectorAll(`:is(${FIELDS})[form="${CSS.escape(form.getAttribute("id") ?? "")}"]`) : [];
    return [...new Set([...fieldsIn(form), ...outside])];
  }
  let depth = 0;
  /** @type {Element[]} */
  let nearest = [];
  climb(el, (each) => (nearest = fieldsIn(each)).some((field) => field !== el) || depth++ >= 5 || each.matches(`body, ${DIALOGS}`));
  return nearest.filter((field) => !formOf(field));
}

/** @param {Element} el */
function fieldFacts(el) {
  reportSecret(el);
  return {
    label: captionOf(el),
    value: kindOf(el) === "check" ? String(isChecked(el)) : valueOf(el),
    secret: holdsSecret(el),
    hints: ["name", "id", "autocomplete", "type"].map((name) => el.getAttribute(name) ?? "").join(" "),
    name: el.getAttribute("name") ?? "",
    kind: kindOf(el),
    password: isPassword(el),
    vault: vaulted.has(el),
    long: el.matches("textarea, [contenteditable]"),
  };
}

/** Lists the document's fields that hold something. */
export function filledFields() {
  return queryDeep(ENTRIES, document.documentElement).filter((el) => kindOf(el) === "text" && valueOf(el) !== "" && isOperable(el))
    .slice(0, MOST_FIELDS).map(fieldFacts);
}

/** Reads the sums that a page states, so that a yes to one price is no yes to another. */
export function totals() {
  return (document.body?.innerText.match(TOTAL) ?? []).slice(0, MOST_TOTALS).map(tidy).join("; ");
}

/** @param {Element} target Finds the control that input to an element operates. */
function controlAt(target) {
  const declared = climb(target, (each) => declaredKind(each) !== undefined || each instanceof HTMLLabelElement);
  if (declared) return declared instanceof HTMLLabelElement ? (declared.control ?? declared) : declared;
  const listener = climb(target, hasClickListener);
  return listener && textOf(listener).length <= LONGEST_CAPTION ? listener : target;
}

/** @param {{ref: number, values: string[]}} arg Is intentOf for the option that a select is about to take. */
export function choiceOf({ ref, values }) {
  const el = controlAt(recall(ref));
  if (!(el instanceof HTMLSelectElement)) return null;
  const wanted = values.map((value) => tidy(value).toLowerCase());
  const option = Array.from(el.options).find((each) => wanted.includes(tidy(each.label).toLowerCase()) || values.includes(each.value));
  const chosen = { ...fieldFacts(el), value: tidy(option?.label ?? values.join(", ")) };
  return { ...intentOf(el), control: chosen.value, choice: true, fields: [chosen] };
}

/**
 * @param {Element | null} target
 * @param {string} [key] the key to be pressed; a click otherwise
 */
export function intentOf(target, key) {
  if (!target) return { origin: self.origin };
  const el = controlAt(target);
  const form = formOf(el);
  const typing = ["text", "select", "check"].includes(kindOf(el));
  const enter = key !== undefined && /(^|\+)(Enter|NumpadEnter|\n|\r)$/.test(key);
  // Enter in a field is a click on its form's first submit button.
  const submitter = enter && typing && form && el.localName !== "textarea" ? submitterOf(form) : undefined;
  const control = submitter ?? el;
  const dialog = climb(el, (each) => each.matches(DIALOGS));
  const row = rowOf(control);
  const page = control.matches("html, body");
  const href = control.getAttribute("href") ?? "";
  return {
    origin: self.origin,
    control: page ? "" : captionOf(control),
    shown: control.matches("[aria-label], [aria-labelledby], button[id]") ? textOf(control) : "",
    row: row?.matches("tr, li, [role=row], [role=listitem]") ? timeless(textOf(row)) : "",
    activates: key === undefined ? !typing : enter || (!typing && /(^|\+)(Space| )$/.test(key)),
    place: control.matches("[role=tab], [role=tab] *, summary, [aria-haspopup=menu], [aria-haspopup=true]"),
    menu: climb(el, (each) => each.matches("[role=menu], [role=listbox], [popover]")) != null,
    around: `${document.title} ${location.pathname} ${document.querySelector("h1, h2")?.textContent?.slice(0, 200) ?? ""}`,
    inField: typing && !submitter,
    submits: form !== null && (control.matches(SUBMITS) || (enter && el.localName === "input")),
    link: href !== "" && !/^(#|javascript:)/.test(href) && !control.matches("[data-method], [data-turbo-method], [onclick]"),
    action: control.getAttribute("formaction") ?? form?.getAttribute("action") ?? "",
    method: form?.querySelector("[name=_method]")?.getAttribute("value") ?? control.getAttribute("data-method") ??
      control.getAttribute("data-turbo-method") ?? form?.getAttribute("method") ?? "",
    question: dialog ? textOf(dialog) : "",
    cardFrame: (form ?? dialog)?.querySelector("iframe:is([title*=card i], [name*=stripe i], [name*=braintree i], [src*=adyen i])") != null,
    fields: page ? [] : fieldsAround(el).filter(isOperable).slice(0, MOST_FIELDS).map(fieldFacts),
  };
}
