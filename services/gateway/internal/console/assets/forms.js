// What forms gain from a script: a question before a destructive one, drafts that outlast the sending of another
// form or a sign-in, short addresses for searches, and buttons that copy.

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */
/** @typedef {{sent: string | null, values: Record<string, string | boolean>}} Draft */

const draftName = `draft ${document.body.dataset.person} ${document.body.dataset.page}`;

/** The fields that a draft holds, each under a name of its own. It never holds a secret. @returns {[string, Field][]} */
function draftFields() {
  /** @type {NodeListOf<Field>} */
  const fields = document.querySelectorAll("textarea, select, input:not([type=hidden], [type=password], [type=file])");
  /** @type {Map<string, number>} */
  const seen = new Map();
  return Array.from(fields)
    .filter((field) => field.name && field.form?.getAttribute("method") === "post")
    .map((field) => {
      const name = `${field.form?.getAttribute("action")} ${field.name}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return [`${name} ${seen.get(name)}`, field];
    });
}

/** @param {Field} field @returns {field is HTMLInputElement} */
const isBox = (field) => field.type === "checkbox" || field.type === "radio";

/** @type {WeakSet<EventTarget>} the forms that the person has changed */
const touched = new WeakSet();

/** @param {HTMLFormElement} sent */
function saveDraft(sent) {
  const fields = draftFields().filter(([, field]) => field.form && touched.has(field.form));
  if (fields.length === 0) return;
  const values = Object.fromEntries(fields.map(([name, field]) => [name, isBox(field) ? field.checked : field.value]));
  sessionStorage.setItem(draftName, JSON.stringify({ sent: sent.getAttribute("action"), values }));
}

/** Puts back what was typed into the page's other forms, and into the one that was sent if it never arrived. */
function restoreDraft() {
  const fields = draftFields();
  // A question stands between a form and its page, and has no fields.
  if (fields.length === 0) return;
  /** @type {Draft | null} */
  const draft = JSON.parse(sessionStorage.getItem(draftName) ?? "null");
  sessionStorage.removeItem(draftName);
  const unsent = new URLSearchParams(location.search).get("done") === "unsent";
  for (const [name, field] of fields) {
    const value = draft?.values[name];
    if (value === undefined || !field.form || (!unsent && field.form.getAttribute("action") === draft?.sent)) continue;
    Object.assign(field, isBox(field) ? { checked: value } : { value });
    touched.add(field.form);
  }
}

document.addEventListener("input", (event) => {
  const form = /** @type {Field} */ (event.target).form;
  if (form) touched.add(form);
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  else if (document.body.dataset.person) saveDraft(form);
});

for (const form of document.querySelectorAll("form[data-tidy]")) {
  form.addEventListener("formdata", (event) => {
    const fields = /** @type {FormDataEvent} */ (event).formData;
    // A day begins in the reader's zone.
    fields.set("zone", fields.get("since") || fields.get("until") ? Intl.DateTimeFormat().resolvedOptions().timeZone : "");
    for (const [name, value] of [...fields]) if (value === "") fields.delete(name);
  });
}

for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("button[data-copy]"))) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy ?? "")?.textContent ?? "");
    button.textContent = "Copied";
  });
}

restoreDraft();
