// Redrawing a list without touching what has not changed, so that the focus and the scroll stay.

/** What each element was drawn from. @type {WeakMap<Element, {key: string, content: string}>} */
const drawnFrom = new WeakMap();

/**
 * Gives `parent` an element for each item. One is drawn again only if its `content` has changed.
 * @template Item @param {Element} parent @param {Item[]} items
 * @param {{key(item: Item): string, content(item: Item): unknown, draw(item: Item): Element}} how
 */
export function setKeyedChildren(parent, items, { key, content, draw }) {
  const earlier = new Map([...parent.children].map((child) => [drawnFrom.get(child)?.key, child]));
  const wanted = items.map((item) => {
    const now = { key: key(item), content: JSON.stringify(content(item)) };
    const old = earlier.get(now.key);
    if (old && drawnFrom.get(old)?.content === now.content) return old;
    const made = draw(item);
    drawnFrom.set(made, now);
    const hadFocus = old?.contains(document.activeElement);
    old?.replaceWith(made);
    if (hadFocus) made.querySelector("button")?.focus({ preventScroll: true });
    return made;
  });
  const kept = new Set(wanted);
  for (const child of Array.from(parent.children)) if (!kept.has(child)) child.remove();
  wanted.forEach((child, place) => parent.children[place] === child || parent.insertBefore(child, parent.children[place] ?? null));
}
