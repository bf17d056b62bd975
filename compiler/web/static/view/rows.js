// Drawing a row of things: a pile, a hand, cards that are laid out, or tokens side by side.

import { maskOf } from "../model/state.js";
import { h, picture } from "./dom.js";
import { drawMaps } from "./map.js";
import { drawCard, drawToken } from "./pieces.js";
import { clickable } from "./selection.js";
/** @import { Item, Row } from "../model/types.js" */
/** @import { Scene } from "./types.js" */

export const MOST_IN_HAND = 20;
const MOST_APART = 4;

/**
 * Copies, and things that look alike from the back, lie in one stack unless one can be picked.
 * @param {Scene} scene @param {Item[]} items
 */
export function inStacks(scene, items) {
  const { pieces } = scene.game.plan;
  /** @param {Item} item */
  const likeness = (item) => {
    const bare = !item.readings.length && !item.rows.length && !item.pawns.length;
    if (!bare || (!item.seen && scene.offered.has(item.id))) return item;
    return item.seen ? `${pieces[item.id].original} ${item.seat}` : `back ${pieces[item.id].back}`;
  };
  /** @type {Item[][]} */
  const stacks = [];
  for (const item of items) {
    const last = stacks.at(-1);
    if (last && likeness(last[0]) === likeness(item)) last.push(item);
    else stacks.push([item]);
  }
  return stacks;
}

/**
 * Of cards that are laid out, the one to read: under the viewer's pawn, or the only one face up.
 * @param {Scene} scene @param {Item[]} items
 */
function inFocus({ viewer }, items) {
  const seen = items.filter((item) => item.seen);
  const stoodOn = seen.filter(({ pawns }) => pawns.some(({ seat }) => seat && viewer.viewers === maskOf(seat)));
  return stoodOn.length === 1 ? stoodOn[0] : seen.length === 1 && items.length > 1 ? seen[0] : null;
}

/** @param {Scene} scene @param {Row} row @param {(() => void)=} open */
function drawRowHeading(scene, row, open) {
  const { game, words } = scene;
  const { thing = 0 } = row.about;
  const isTarget = thing && !row.spread && scene.offered.has(thing);
  return h("h3", isTarget || open ? clickable(scene, [scene.viewer.item(thing)], open) : {},
    thing > 0 && picture(game, game.plan.pieces[thing].icon),
    h("span", {}, words.heading(row)),
    thing > 0 && !row.spread && !row.pile && row.count > (row.items.some(({ seen }) => seen) ? MOST_APART : 1) && h("span.total", {}, row.count));
}

/** @param {Scene} scene @param {Row} row @param {Item | null} holder @returns {HTMLElement} */
export function drawRow(scene, row, holder = null) {
  const { game, words, viewer } = scene;
  const { pieces } = game.plan;
  const { thing = 0 } = row.about;
  const atSeat = holder !== null && game.players.includes(holder.id);
  const maps = !holder && !thing && drawMaps(scene, row.items);
  if (maps) return maps;
  // A pile is spread out while something under its top is to be picked.
  const whole = row.pile && viewer.opened(thing);
  if (whole && whole.items.slice(0, -1).some(({ id }) => scene.offered.has(id))) return drawRow(scene, whole, holder);

  const ofCards = row.count ? row.items.every(({ id }) => pieces[id].card) : pieces[thing]?.holdsCards;
  const plain = ofCards && row.items.every((item) => !item.rows.length && !item.readings.length);
  const inHand = atSeat && plain && !row.pile && row.count <= MOST_IN_HAND;
  const inner = { ...scene, inHand, spread: row.spread, depth: scene.depth + (holder && !atSeat ? 1 : 0) };
  const stacks = row.spread || inHand ? row.items.map((item) => [item]) : inStacks(scene, row.items);
  const openZone = () => scene.inspect({ id: thing, seen: true, seat: 0, readings: [], lists: [], pawns: [], rows: [viewer.opened(thing)] });
  const browsable = thing && !row.spread && row.count > 1 && (whole || row).items.some((item) => item.seen);
  const drawn = stacks.map((items) => {
    const draw = pieces[items[0].id].card ? drawCard : drawToken;
    return draw(inner, items, row.pile ? row.count : items.length, row.pile && browsable ? openZone : undefined);
  });
  if (row.spread) drawn[row.items.findIndex((item) => item === inFocus(scene, row.items))]?.classList.add("focus");

  const allBacks = row.items.every((item) => !item.seen && !scene.offered.has(item.id));
  const fanned = plain && !row.spread && !scene.apart && stacks.length > 1;
  // Piles of copies, as in a market, are there to be read.
  const isHeap = stacks.length > MOST_APART && stacks.filter((items) => items.length > 1).length < stacks.length / 2;
  const tight = fanned && (inHand ? allBacks : isHeap && !stacks.flat().some(({ id }) => scene.offered.has(id)));
  const titled = thing !== holder?.id || !holder;
  const classes = [
    row.spread && "spread", inner.depth > 0 && "inner", ofCards && "of-cards",
    ofCards && !row.spread && stacks.length <= 1 && row.items.every((item) => !item.rows.length) && "slot",
  ];
  return h("section.row", { class: classes },
    titled && (inner.depth === 0 || thing > 0) && drawRowHeading(scene, row, browsable ? openZone : undefined),
    row.count
      ? h("div.things", { class: [fanned && "fanned", tight && "tight"], "--count": stacks.length }, drawn)
      : h("div.vacant", {}, h(ofCards ? "span.unseen" : "span", {}, words.label("play.empty"))));
}
