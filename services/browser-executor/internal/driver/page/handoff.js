// Runs in the page's own world, beside hooks.js. A headless browser has no
// printer, and all of its sessions share one clipboard, so what a page prints or
// copies is handed to the isolated world instead.

/** @param {"copy" | "print"} kind @param {string} [text] */
function handOff(kind, text = "") {
  performance.dispatchEvent(new CustomEvent(channel + kind, { detail: text }));
}

/** @param {any} owner @param {string} name @param {(...args: any[]) => unknown} instead A proxy keeps the function's native look. */
function replace(owner, name, instead) {
  owner[name] = new Proxy(owner[name], { apply: (_original, _self, args) => instead(...args) });
}

replace(window, "print", () => {
  dispatchEvent(new Event("beforeprint"));
  handOff("print");
  dispatchEvent(new Event("afterprint"));
});

// Only a secure context has this clipboard.
if (window.Clipboard) {
  replace(Clipboard.prototype, "writeText", async (text) => handOff("copy", String(text)));
  replace(Clipboard.prototype, "write", async (/** @type {ClipboardItem[]} */ items) => {
    const item = items.find((each) => each.types.includes("text/plain"));
    if (item) handOff("copy", await (await item.getType("text/plain")).text());
  });
}
