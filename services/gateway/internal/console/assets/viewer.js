// Shows a browser's frames, and sends it what the person in control does.

import { forgetAnswers, listenToPrompt, part, showPrompt } from "./prompts.js";

/**
 * @typedef {{tab_id: string, url: string, title: string, active: boolean}} Tab
 * @typedef {{jpeg: string | null, width: number, height: number, tabs: Tab[] | null, person?: string, prompt?: import("./prompts.js").Prompt}} Frame
 */

const reconnectAfter = 1000;
const doubleEscape = 600;
/** A finger that has moved further than this many pixels is scrolling, not tapping. */
const tapSlack = 8;
const zooms = [1, 1.5, 2.25, 3.5];

const viewer = part("viewer", HTMLElement);
const picture = part("screen", HTMLImageElement);
const stage = part("stage", HTMLElement);
const keys = part("keys", HTMLInputElement);
const address = part("address", HTMLInputElement);
const toolbar = part("chrome", HTMLFieldSetElement);

/** @type {WebSocket} */
let socket;
let viewport = { width: 1, height: 1 };
let shownTabs = "";

function connect() {
  socket = new WebSocket(new URL(viewer.dataset.socket ?? "", location.href.replace(/^http/, "ws")));
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onopen = () => (part("line", HTMLElement).textContent = "");
  socket.onclose = () => {
    hold(false);
    part("line", HTMLElement).textContent = "The picture has stopped. Connecting again…";
    setTimeout(connect, reconnectAfter);
  };
}

/** @type {{timer: number, key: Record<string, unknown>} | undefined} An Esc waits, since a second one is meant for the console and neither for the page. */
let escape;

function passEscape() {
  const waiting = escape;
  escape = undefined;
  clearTimeout(waiting?.timer);
  if (waiting) for (const kind of ["key_down", "key_up"]) send({ kind, ...waiting.key });
}

/** @param {Record<string, unknown>} input */
function send(input) {
  if (input.kind !== "mouse_move") passEscape();
  if (!keys.disabled && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(input));
}

/** @param {boolean} held */
function hold(held) {
  viewer.classList.toggle("held", held);
  keys.disabled = toolbar.disabled = !held;
}

/** @param {Frame} frame */
function show(frame) {
  viewport = { width: frame.width, height: frame.height };
  if (frame.jpeg) {
    picture.src = `data:image/jpeg;base64,${frame.jpeg}`;
    picture.hidden = false;
    part("blank", HTMLElement).hidden = true;
  }
  hold(frame.person === viewer.dataset.person);
  if (!frame.prompt) forgetAnswers();
  showPrompt(frame.prompt, !keys.disabled);
  const tabs = frame.tabs ?? [];
  if (JSON.stringify(tabs) === shownTabs) return;
  shownTabs = JSON.stringify(tabs);
  part("tabs", HTMLElement).replaceChildren(...tabs.map(tabButtons));
  if (document.activeElement !== address) address.value = tabs.find((tab) => tab.active)?.url ?? "";
}

/** @param {Tab} tab */
function tabButtons(tab) {
  const name = tab.title || tab.url || "New tab";
  const [open, close] = [document.createElement("button"), document.createElement("button")];
  Object.assign(open, { textContent: name, ariaCurrent: String(tab.active), onclick: () => send({ kind: "switch_tab", tab_id: tab.tab_id }) });
  Object.assign(close, { textContent: "×", ariaLabel: `Close ${name}`, onclick: () => send({ kind: "close_tab", tab_id: tab.tab_id }) });
  const pair = document.createElement("span");
  pair.append(open, close);
  return pair;
}

/** @param {MouseEvent | KeyboardEvent} e */
const modifiers = (e) => +e.altKey + 2 * +e.ctrlKey + 4 * +e.metaKey + 8 * +e.shiftKey;

/** Where an event is on the remote page. @param {MouseEvent} e */
function place(e) {
  const box = picture.getBoundingClientRect();
  return { x: ((e.clientX - box.left) * viewport.width) / box.width, y: ((e.clientY - box.top) * viewport.height) / box.height, modifiers: modifiers(e) };
}

function listenToMouse() {
  /** @type {string | undefined} */
  let pressed;
  picture.addEventListener("mousedown", (e) => {
    if (keys.disabled) return;
    e.preventDefault();
    keys.focus({ preventScroll: true });
    pressed = ["left", "middle", "right"][e.button];
    send({ kind: "mouse_down", ...place(e), button: pressed, clicks: e.detail });
  });
  // A drag may go on, and end, outside the picture.
  addEventListener("mousemove", (e) => {
    if (pressed || e.target === picture) send({ kind: "mouse_move", ...place(e), button: pressed });
  });
  addEventListener("mouseup", (e) => {
    if (pressed) send({ kind: "mouse_up", ...place(e), button: pressed, clicks: e.detail });
    pressed = undefined;
  });
  picture.addEventListener("contextmenu", (e) => keys.disabled || e.preventDefault());
  picture.addEventListener("wheel", (e) => {
    if (keys.disabled) return;
    e.preventDefault();
    send({ kind: "wheel", ...place(e), delta_x: e.deltaX, delta_y: e.deltaY });
  });
}

/** A tap arrives as mouse events too, so only scrolling is left to do. A finger moves an enlarged picture first, and at its edge the page. */
function listenToFingers() {
  let last = { x: 0, y: 0 };
  picture.addEventListener("pointerdown", (e) => (last = { x: e.clientX, y: e.clientY }));
  picture.addEventListener("pointermove", (e) => {
    const by = { x: last.x - e.clientX, y: last.y - e.clientY };
    if (keys.disabled || e.pointerType !== "touch" || !e.isPrimary || Math.hypot(by.x, by.y) < tapSlack) return;
    last = { x: e.clientX, y: e.clientY };
    const { scrollLeft, scrollTop } = stage;
    stage.scrollBy(by.x, by.y);
    if (stage.scrollLeft !== scrollLeft && Math.abs(by.x) > Math.abs(by.y)) return;
    const scale = viewport.width / picture.clientWidth;
    send({ kind: "wheel", ...place(e), delta_x: (by.x - stage.scrollLeft + scrollLeft) * scale, delta_y: (by.y - stage.scrollTop + scrollTop) * scale });
  });
}

/** Enlarges the picture inside its frame, about the middle of what shows. */
function listenToZoom() {
  const [smaller, larger] = [part("zoom-out", HTMLButtonElement), part("zoom-in", HTMLButtonElement)];
  let level = 0;
  /** @param {number} step */
  const zoom = (step) => {
    const middle = { x: (stage.scrollLeft + stage.clientWidth / 2) / stage.scrollWidth, y: (stage.scrollTop + stage.clientHeight / 2) / stage.scrollHeight };
    level += step;
    stage.classList.toggle("zoomed", level > 0);
    stage.style.setProperty("--zoom", String(zooms[level]));
    stage.scrollTo(middle.x * stage.scrollWidth - stage.clientWidth / 2, middle.y * stage.scrollHeight - stage.clientHeight / 2);
    smaller.disabled = level === 0;
    larger.disabled = level === zooms.length - 1;
  };
  smaller.addEventListener("click", () => zoom(-1));
  larger.addEventListener("click", () => zoom(1));
}

function listenToKeys() {
  /** @param {string} kind @returns {(e: KeyboardEvent) => void} */
  const pass = (kind) => (e) => {
    const pastes = ((e.ctrlKey || e.metaKey) && e.code === "KeyV") || (e.shiftKey && e.key === "Insert");
    // Pasted and composed text, and that of a phone's keyboard, comes as an input event.
    if (pastes || e.isComposing || ["Unidentified", "Dead", "Process"].includes(e.key)) return;
    e.preventDefault();
    const key = { key: e.key, code: e.code, modifiers: modifiers(e) };
    if (e.key !== "Escape") send({ kind, ...key });
    else if (kind === "key_down" && !escape) escape = { key, timer: setTimeout(passEscape, doubleEscape) };
    else if (kind === "key_down") {
      clearTimeout(escape?.timer);
      escape = undefined;
      address.focus();
    }
  };
  keys.addEventListener("keydown", pass("key_down"));
  keys.addEventListener("keyup", pass("key_up"));
  keys.addEventListener("paste", (e) => {
    e.preventDefault();
    send({ kind: "paste", text: e.clipboardData?.getData("text/plain") });
  });
  const flush = () => {
    if (keys.value) send({ kind: "paste", text: keys.value });
    keys.value = "";
  };
  keys.addEventListener("input", (e) => /** @type {InputEvent} */ (e).isComposing || flush());
  keys.addEventListener("compositionend", flush);
}

function listenToToolbar() {
  for (const button of toolbar.querySelectorAll("[data-kind]")) {
    button.addEventListener("click", () => send({ kind: button.getAttribute("data-kind") }));
  }
  part("keyboard", HTMLElement).addEventListener("click", () => keys.focus());
  part("go", HTMLFormElement).addEventListener("submit", (e) => {
    e.preventDefault();
    const typed = address.value.trim();
    send({ kind: "navigate", url: typed.includes("://") ? typed : `https://${typed}` });
    keys.focus({ preventScroll: true });
  });
}

listenToMouse();
listenToFingers();
listenToZoom();
listenToKeys();
listenToToolbar();
listenToPrompt((answer) => {
  send({ kind: "answer", answer });
  keys.focus({ preventScroll: true });
});
stage.addEventListener("keydown", (e) => e.target === stage && e.key === "Enter" && keys.focus({ preventScroll: true }));
connect();
