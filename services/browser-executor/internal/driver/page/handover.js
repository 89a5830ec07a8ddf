/**
 * Runs in the page's world on what Playwright found for a selector that is not
 * CSS, and leaves it where takeNodes looks.
 * @param {Element[]} elements
 * @param {string} name
 */
export function handOver(elements, name) {
  const ranges = new Highlight();
  for (const el of elements) ranges.add(new StaticRange({ startContainer: el, startOffset: 0, endContainer: el, endOffset: 0 }));
  CSS.highlights.set(name, ranges);
}
