// Draws what Chromium shows outside the page, and so in no frame: dialogs, file choosers, a select's list, pickers and logins.

/**
 * @typedef {{index: number, label: string, disabled?: boolean}} Choice
 * @typedef {{id: number, kind: string, message: string, value?: string, type?: string, min?: string, max?: string, step?: string, options?: Choice[], multiple?: boolean}} Prompt
 * @typedef {{prompt: number, accept: boolean, value?: string, username?: string, file_ids?: string[]}} Answer
 */

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind @returns {T} */
export function part(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page lacks #${id}`);
  return element;
}

const box = part("prompt", HTMLFormElement);
const value = part("prompt-value", HTMLInputElement);
const list = part("prompt-list", HTMLSelectElement);
const username = part("prompt-username", HTMLInputElement);
const trouble = part("prompt-trouble", HTMLElement);

/** @type {Record<string, {heading: string, label?: string, type?: string}>} */
const kinds = {
  alert: { heading: "The page says" },
  confirm: { heading: "The page asks" },
  prompt: { heading: "The page asks", label: "Your answer", type: "text" },
  beforeunload: { heading: "Leave this page? It may have changes that are not saved." },
  files: { heading: "The page asks for a file", label: "File", type: "file" },
  option: { heading: "Choose" },
  pick: { heading: "Choose", label: "Value" },
  login: { heading: "This site asks you to sign in", label: "Password", type: "password" },
};

/** @type {Prompt | undefined} */
let shown;
/** A frame from before an answer arrived still has its prompt. */
let answered = 0;

/** @param {HTMLElement} field @param {boolean} wanted */
const offer = (field, wanted) => Object.assign(field.closest("label") ?? field, { hidden: !wanted });

/** Shows a frame's prompt, or takes the last one away. Those who only watch see it too. @param {Prompt | undefined} prompt @param {boolean} held */
export function showPrompt(prompt, held) {
  if (prompt?.id === answered) prompt = undefined;
  part("prompt-fields", HTMLFieldSetElement).disabled = !held;
  if (prompt?.id === shown?.id) return;
  shown = prompt;
  box.hidden = !prompt;
  box.reset();
  if (!prompt) return;
  const { heading, label, type = prompt.type ?? "text" } = kinds[prompt.kind] ?? kinds.alert;
  part("prompt-heading", HTMLElement).textContent = heading;
  part("prompt-message", HTMLElement).textContent = prompt.message;
  part("prompt-label", HTMLElement).textContent = label ?? "";
  trouble.textContent = "";
  Object.assign(value, { type, multiple: !!prompt.multiple, min: prompt.min ?? "", max: prompt.max ?? "", step: prompt.step ?? "", required: type === "file" });
  if (type !== "file") value.value = prompt.value ?? "";
  list.replaceChildren(...(prompt.options ?? []).map(({ index, label, disabled }) => Object.assign(new Option(label, String(index)), { disabled })));
  list.value = prompt.value ?? "";
  offer(value, !!label);
  offer(list, prompt.kind === "option");
  offer(username, prompt.kind === "login");
  offer(part("prompt-no", HTMLElement), prompt.kind !== "alert");
  if (held) [username, value, list, part("prompt-yes", HTMLElement)].find((field) => field.checkVisibility())?.focus();
}

/** Stores the chosen files in the account, from where the browser takes them. @returns {Promise<string[]>} their ids */
async function upload() {
  const ids = [];
  for (const file of value.files ?? []) {
    trouble.textContent = `Sending ${file.name}…`;
    const body = new FormData(part("upload", HTMLFormElement));
    body.set("file", file);
    const answer = await fetch(part("upload", HTMLFormElement).action, { method: "POST", body });
    const text = await answer.text();
    if (!answer.ok || answer.redirected) {
      throw new Error(new DOMParser().parseFromString(text, "text/html").querySelector("main p")?.textContent ?? answer.statusText);
    }
    ids.push(JSON.parse(text).file.id);
  }
  return ids;
}

/** @param {(answer: Answer) => void} send */
export function listenToPrompt(send) {
  /** @param {boolean} accept */
  const answer = async (accept) => {
    const prompt = shown;
    if (!prompt) return;
    try {
      const files = accept && prompt.kind === "files" ? await upload() : undefined;
      const given = prompt.kind === "option" ? list.value : value.value;
      send({ prompt: prompt.id, accept, value: files ? "" : given, username: username.value, file_ids: files });
      answered = prompt.id;
      if (shown === prompt) showPrompt(undefined, true);
    } catch (error) {
      trouble.textContent = `The file was not sent. ${error instanceof Error ? error.message : ""}`;
    }
  };
  box.addEventListener("submit", (event) => {
    event.preventDefault();
    answer(true);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") answer(false);
    else if (event.key === "Enter" && event.target === list) answer(true);
  });
  list.addEventListener("dblclick", () => answer(true));
  part("prompt-no", HTMLElement).addEventListener("click", () => answer(false));
}

/** A browser that is opened anew counts its prompts from the start. */
export function forgetAnswers() {
  answered = 0;
}
