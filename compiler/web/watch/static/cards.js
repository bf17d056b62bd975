// The cards: their piles, those that have just changed, the search, and one that is enlarged.

import { byId, findAll, h, searchKey, setChildren } from "../../static/view/dom.js";
import { setKeyedChildren } from "./keyed.js";
import { openDialog, openSource } from "./source.js";
/** @import { Card, Side, State } from "./types.js" */

const MOST_CHANGED = 12;

/** @type {State} */
let state;

/** @param {string} id */
const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Card} card @param {Side} side */
function drawSide({ title, sides }, side) {
  const [width, height] = sides.size;
  return h("img", { src: `faces/${sides[side]}.svg`, alt: title, loading: "lazy", "--width": width, "--height": height });
}

/** @param {string} name */
function enlarge(name) {
  const dialog = openDialog("dialog.card", h("button", { "aria-label": state.words.close, onclick: () => dialog.close() }));
  dialog.dataset.name = name;
  drawEnlarged();
}

function drawEnlarged() {
  const [dialog] = findAll("dialog.card");
  const card = state.cards.find(({ name }) => name === dialog?.dataset.name);
  if (!card) return /** @type {HTMLDialogElement | undefined} */ (dialog)?.close();
  const sides = /** @type {Side[]} */ (["front", "back"]);
  setKeyedChildren(dialog.children[0], sides, { key: (side) => side, content: (side) => card.sides[side], draw: (side) => drawSide(card, side) });
}

/** @param {Element} pile @param {Card[]} cards @param {Side} side */
function fillPile(pile, cards, side) {
  /** @param {string} name */
  const showSource = (name) => state.places[name] && openSource(state, state.places[name]);
  setKeyedChildren(pile, cards, {
    key: ({ name }) => name,
    content: ({ title, copies, sides }) => [title, copies, sides[side]],
    draw: (card) => h("figure", {},
      h("button", { onclick: () => enlarge(card.name) }, drawSide(card, side)),
      h("figcaption", {},
        h("button.link", { title: state.words.source, onclick: () => showSource(card.name) }, h("code", {}, card.name)),
        card.copies > 1 && ` × ${card.copies}`)),
  });
}

/** @param {State} latest */
export function drawCards(latest) {
  state = latest;
  const { words } = state;
  const wanted = searchKey(input("find").value).split(/\s+/).filter(Boolean);
  const cards = state.cards.filter(({ name, title, pile, text }) => {
    const all = searchKey(`${name} ${title} ${pile} ${text}`).replaceAll("’", "'");
    return wanted.every((word) => all.includes(word.replaceAll("’", "'")));
  });
  const titles = [...new Set(cards.map(({ pile }) => pile))];
  setKeyedChildren(byId("piles"), titles, {
    key: String, content: String, draw: (title) => h("section", {}, h("h2", {}, title), h("div.pile")),
  });
  findAll("#piles .pile").forEach((pile, place) =>
    fillPile(pile, cards.filter((card) => card.pile === titles[place]), input("backs").checked ? "back" : "front"));

  const changed = state.cards.filter(({ name }) => state.changed.includes(name));
  const more = changed.length > MOST_CHANGED && ` · ${changed.length}`;
  setChildren(findAll("#changed h2")[0], words.changed, more);
  fillPile(findAll("#changed .pile")[0], changed.slice(0, MOST_CHANGED), "front");

  byId("no-card").textContent = cards.length || state.stale ? "" : state.cards.length ? words.no_match : words.no_cards;
  byId("tools").hidden = byId("changed").hidden = !state.cards.length;
  input("find").placeholder = byId("find").ariaLabel = words.find;
  byId("backs").nextElementSibling?.replaceChildren(words.backs);
  drawEnlarged();
}

byId("tools").addEventListener("input", () => drawCards(state));
