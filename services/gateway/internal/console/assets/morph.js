// Brings a part of the page up to date in place. What has not changed is not touched, so a person keeps their focus,
// their selection, what they have typed and what they have unfolded.

/** What makes two nodes the same thing. Typing in one form must never end up in another. @param {Node} node */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return [node.nodeName, ...["id", "action", "name", "href"].map((name) => node.getAttribute(name))].join(" ");
}

/** A form's markup without its token, which is new in every version of a page. @param {Element} form */
const untokened = (form) => form.outerHTML.replace(/name="_form" value="[^"]*"/, "");

/** @param {Node} shown @param {Node} fresh */
export function morph(shown, fresh) {
  if (!(shown instanceof Element && fresh instanceof Element)) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  // An unchanged form keeps its token, so that two clicks are one sending even with an update between them.
  if (shown.nodeName === "FORM" && untokened(shown) === untokened(fresh)) return;
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const unused = Map.groupBy(Array.from(shown.childNodes), identity);
  const wanted = Array.from(fresh.childNodes, (child) => {
    const same = unused.get(identity(child))?.shift();
    if (same) morph(same, child);
    return same ?? child;
  });
  for (const gone of [...unused.values()].flat()) gone.remove();
  // Moving an element would take its focus away, so elements are placed first and the text goes around them.
  const elements = wanted.filter((node) => node instanceof Element);
  elements.forEach((element, i) => shown.children[i] === element || shown.insertBefore(element, shown.children[i] ?? null));
  /** @type {Node | null} */
  let next = null;
  for (const node of wanted.toReversed()) {
    if (!(node instanceof Element) && (node.parentNode !== shown || node.nextSibling !== next)) shown.insertBefore(node, next);
    next = node;
  }
}
