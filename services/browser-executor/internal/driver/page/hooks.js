// The only script in the page's own world. It notes what no other world can
// see: listeners, closed shadow roots, and timers. A page can fool it, which
// costs a missed control or an early answer, never a check.

const LONGEST_TIMER = 1000;
// A longer timer mostly takes a message away again. It counts only while nothing else has happened.
const LONGEST_SLOW_TIMER = 2200;
const REPLY_PATIENCE = 1000;
// A callback that keeps scheduling itself is a loop, not a reaction.
const TIMER_REPEATS = 4;
const FRAME_REPEATS = 12;
const MOST_REMEMBERED = 20000;

const CLICKS = new Set(["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup"]);
const HOVERS = new Set(["mouseenter", "mouseover", "pointerenter", "pointerover"]);
const DRAGS = new Set(["dragstart", "drop"]);
const KEYS = new Set(["keydown", "keypress", "keyup"]);
// An element that listens for these too is a framework's root, and no button.
const DELEGATED = new Set(["focusin", "input", "submit"]);

const listen = EventTarget.prototype.addEventListener;
const source = Function.prototype.toString;
const now = performance.now.bind(performance);

/** @type {Record<string, Set<Node>>} Nodes that the isolated world has yet to hear of. */
const news = { click: new Set(), hover: new Set(), drag: new Set(), key: new Set(), delegate: new Set(), root: new Set() };
/** @type {Map<unknown, number>} What the action set off, and when to stop waiting for it. */
const pending = new Map();
/** @type {Set<unknown>} The slow timers and the intervals that a click set. */
const slow = new Set();
/** @type {Map<string, number>} */
const repeats = new Map();
/** @type {Set<string>} Callbacks scheduled since the last answer. */
let idle = new Set();
/** @type {Set<string>} Callbacks that the page was scheduling by itself before the action. */
let routine = new Set();
let action = 0;
let inBackground = false;

/**
 * Replaces a function with a proxy, which keeps its name, length and native look.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} apply
 */
function wrap(owner, name, apply) {
  owner[name] = new Proxy(owner[name], { apply });
}

/** @param {string} kind @param {unknown} node */
function note(kind, node) {
  if (node instanceof Node && news[kind].size < MOST_REMEMBERED) news[kind].add(node);
}

/** @param {string} type @param {unknown} target */
function noteListener(type, target) {
  if (CLICKS.has(type)) note("click", target);
  else if (HOVERS.has(type)) note("hover", target);
  else if (DRAGS.has(type)) note("drag", target);
  else if (KEYS.has(type)) note("key", target);
  else if (DELEGATED.has(type)) note("delegate", target);
}

/** @type {Record<string, string>} React sets a listener on the element itself only for onClick. */
const REACT_HANDLERS = {
  onDoubleClick: "dblclick", onMouseDown: "mousedown", onPointerDown: "pointerdown", onContextMenu: "contextmenu",
  onMouseEnter: "mouseenter", onMouseOver: "mouseover", onDragStart: "dragstart", onDrop: "drop",
};

/** Notes the handlers that React and jQuery keep in their own tables, behind one listener further up. */
function noteFrameworkHandlers() {
  const { jQuery } = /** @type {any} */ (window);
  const react = Object.keys(document).some((key) => key.startsWith("_reactListening"));
  if (!react && !jQuery?._data) return;
  let propsKey;
  for (const node of [document, ...Array.prototype.slice.call(document.getElementsByTagName("*"), 0, MOST_REMEMBERED)]) {
    if (react && !node[propsKey ?? ""]) propsKey = Object.keys(node).find((key) => key.startsWith("__reactProps$")) ?? propsKey;
    const props = propsKey && node[propsKey];
    for (const name in props) if (Object.hasOwn(REACT_HANDLERS, name) && props[name]) noteListener(REACT_HANDLERS[name], node);
    const events = jQuery?.hasData?.(node) ? jQuery._data(node, "events") : undefined;
    for (const type of ["click", "dblclick"]) {
      for (const { selector } of events?.[type] ?? []) {
        if (selector && selector !== "*") for (const el of jQuery.find(selector, node)) noteListener(type, el);
      }
    }
  }
}

function watchNodes() {
  wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
    noteListener(args[0], self);
    return Reflect.apply(original, self, args);
  });
  for (const { prototype } of [HTMLElement, SVGElement]) {
    for (const type of [...CLICKS, ...HOVERS, ...DRAGS, ...KEYS]) {
      const property = Object.getOwnPropertyDescriptor(prototype, "on" + type);
      if (!property) continue;
      wrap(property, "set", (original, self, args) => {
        if (args[0]) noteListener(type, self);
        return Reflect.apply(original, self, args);
      });
      Object.defineProperty(prototype, "on" + type, property);
    }
  }
  wrap(Element.prototype, "attachShadow", (original, self, args) => {
    const root = Reflect.apply(original, self, args);
    if (root.mode === "closed") note("root", root);
    return root;
  });
}

/** @param {string} key @param {number} most Says whether a callback is the action's doing. */
function isReaction(key, most) {
  if (idle.size < MOST_REMEMBERED) idle.add(key);
  if (inBackground || (repeats.get(key) ?? 0) >= most) return false;
  return !routine.has(key) || (window.event instanceof UIEvent && window.event.isTrusted);
}

function inClick() {
  return window.event?.type === "click" || window.event?.type === "submit";
}

/** @param {Function} callback @param {boolean} background @param {unknown} self @param {unknown[]} args */
function run(callback, background, self, args) {
  inBackground = background;
  try {
    return Reflect.apply(callback, self, args);
  } finally {
    inBackground = false;
  }
}

/** @param {string} schedule @param {string[]} cancels @param {number} most */
function watchScheduler(schedule, cancels, most) {
  wrap(window, schedule, (original, self, args) => {
    const callback = args[0];
    const delay = Number(args[1]) || 0;
    if (typeof callback !== "function") return Reflect.apply(original, self, args);
    const key = delay + source.call(callback).slice(0, 120);
    const since = delay <= LONGEST_TIMER && isReaction(key, most) ? action : -1;
    args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
      slow.delete(schedule + id);
      if (pending.delete(schedule + id)) repeats.set(key, (repeats.get(key) ?? 0) + 1);
      return run(callback, since !== action, this, given);
    };
    const id = Reflect.apply(original, self, args);
    if (since === action) pending.set(schedule + id, now() + delay + REPLY_PATIENCE);
    else if (delay <= LONGEST_SLOW_TIMER && inClick()) slow.add(schedule + id);
    return id;
  });
  for (const cancel of cancels) wrap(window, cancel, (original, self, args) => {
    slow.delete(schedule + args[0]);
    pending.delete(schedule + args[0]);
    return Reflect.apply(original, self, args);
  });
}

function watchIntervals() {
  wrap(window, "setInterval", (original, self, args) => {
    const callback = args[0];
    if (typeof callback === "function") {
      args[0] = /** @this {unknown} @param {unknown[]} given */ function (...given) {
        return run(callback, true, this, given);
      };
    }
    const id = Reflect.apply(original, self, args);
    if (Number(args[1]) <= LONGEST_SLOW_TIMER && inClick()) slow.add("setTimeout" + id);
    return id;
  });
}

/** @param {EventTarget} from @param {string[]} replies Waits for any of these events, if the action asked for it. */
function expectReply(from, ...replies) {
  if (inBackground || pending.has(from) || pending.size >= MOST_REMEMBERED) return;
  pending.set(from, now() + REPLY_PATIENCE);
  for (const reply of replies) listen.call(from, reply, () => pending.delete(from), { once: true });
}

function watchReplies() {
  /** @param {object} prototype @param {string} name @param {(self: any, result: any) => void} after */
  const follow = (prototype, name, after) => wrap(prototype, name, (original, self, args) => {
    const result = Reflect.apply(original, self, args);
    after(self, result);
    return result;
  });
  follow(WebSocket.prototype, "send", (socket) => expectReply(socket, "message", "close"));
  follow(Worker.prototype, "postMessage", (worker) => expectReply(worker, "message", "error"));
  follow(IDBFactory.prototype, "open", (_, request) => expectReply(request, "success", "error"));
  follow(IDBDatabase.prototype, "transaction", (_, transaction) => expectReply(transaction, "complete", "abort"));
  window.WebSocket = WebSocket.prototype.constructor = new Proxy(WebSocket, {
    construct(original, args, kind) {
      const socket = Reflect.construct(original, args, kind);
      expectReply(socket, "open", "close");
      return socket;
    },
  });
}

// Events cannot carry nodes between worlds, but the registry of highlights is shared.
function handOver() {
  for (const [kind, nodes] of Object.entries(news)) {
    const ranges = new Highlight();
    for (const node of nodes) {
      if (!node.isConnected) continue;
      ranges.add(new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 }));
      nodes.delete(node);
    }
    if (nodes.size >= MOST_REMEMBERED) nodes.clear();
    if (ranges.size) CSS.highlights.set(channel + kind, ranges);
  }
}

/** @type {Record<string, () => boolean | void>} */
const answers = {
  alive: () => true,
  nodes: handOver,
  handlers: noteFrameworkHandlers,
  arm() {
    action++;
    routine = idle;
    idle = new Set();
    pending.clear();
    slow.clear();
    repeats.clear();
  },
  busy() {
    for (const [what, until] of pending) if (until < now()) pending.delete(what);
    return pending.size > 0;
  },
  slow: () => slow.size > 0,
  rest: () => idle.clear(),
};

watchNodes();
watchScheduler("setTimeout", ["clearTimeout", "clearInterval"], TIMER_REPEATS);
watchScheduler("requestAnimationFrame", ["cancelAnimationFrame"], FRAME_REPEATS);
watchIntervals();
watchReplies();
// Unlike the window, performance keeps its listeners through document.open.
listen.call(performance, channel, (event) => {
  if (answers[/** @type {CustomEvent<string>} */ (event).detail]?.()) event.preventDefault();
});
