// Beside the table: the log, and what is being asked.

import { AT, ENDED } from "../../../wasm/engine.js";
import { keysOf } from "../model/choices.js";
import { reasonsFor, workedOut } from "../model/explanations.js";
import { plainText } from "../model/localizer.js";
import { wordLine } from "../model/log.js";
import { ENDING, WINNERS, idOf, playerAt, playersIn } from "../model/state.js";
import { openOdds } from "./dialogs.js";
import { byId, findAll, glyph, h, richText, searchKey, seatColour, setChildren } from "./dom.js";
import { highlightOnHover } from "./selection.js";
/** @import { Foresight, Line, Offer, Run, Session, Words } from "../model/types.js" */
/** @import { Actions, Context, Scene, Take } from "./types.js" */

const MOST_LISTED = 12;

/** Follows the size of the list of choices. @type {ResizeObserver | undefined} */
let sizes;

/**
 * @param {Context} context @param {Line[]} lines
 * @param {{shown: number, since: number, viewers: number, showMore(): void, toggle(): void, rules(anchor: string): void}} options
 */
export function drawLog({ game, words }, lines, { shown, since, viewers, showMore, toggle, rules }) {
  // The phases that have only just begun are named over the choices.
  const end = lines.findLastIndex(({ key }) => key !== "phase") + 1;
  const items = lines.slice(0, end).slice(-shown).flatMap((line) => {
    const runs = wordLine(line, words);
    const seat = game.players.indexOf(idOf(line.values.who)) + 1;
    const classes = [line.key, line.moves >= since && "new", plainText(runs).length > 110 && "story"];
    if (!runs.length) return [];
    return h("li", { class: classes, "--seat": seatColour(game, seat) }, h("span", {}, richText(game, runs)),
      drawWhy(words, reasonsFor(game, words, line.key === "phase" ? null : line.cause, viewers), rules),
      line.sums?.map((sum) => workedOut(words, sum, viewers)).filter(Boolean).map((text) => h("p.parts", {}, text)));
  });
  return [
    h("button.handle", { onclick: toggle }, words.label("web.log"), glyph("more")),
    h("div.lines", { tabindex: 0, role: "group", "aria-label": words.label("web.log") },
      lines.length > shown && h("button.quiet", { onclick: showMore }, words.label("web.earlier")),
      h("ol", {}, items)),
  ];
}

/**
 * A button that unfolds the rules and cards behind a line of the log.
 * @param {Words} words @param {{title: string, text: string, anchor: string}[]} reasons @param {(anchor: string) => void} rules
 */
function drawWhy(words, reasons, rules) {
  if (!reasons.length) return null;
  const button = h("button.why", { "aria-label": words.label("web.why"), title: words.label("web.why"), "aria-expanded": "false", tabindex: -1 }, "?");
  button.onclick = () => {
    const shown = button.parentElement?.querySelector(".reasons");
    button.ariaExpanded = String(!shown);
    if (shown) return shown.remove();
    const made = h("div.reasons", { role: "status" }, reasons.map(({ title, text, anchor }) =>
      h("p", {}, anchor ? h("button.quiet", { onclick: () => rules(anchor) }, title) : title && h("b", {}, title), title && text && " — ", text)));
    button.parentElement?.append(made);
    return made.scrollIntoView({ block: "nearest" });
  };
  return button;
}

/** A story that is longer than the log is high is read from its beginning. */
export function showStoryFromStart() {
  const [lines, story] = [".lines", ".story.new"].map((selector) => byId("log").querySelector(selector));
  if (lines && story) lines.scrollTop = Math.min(0, story.getBoundingClientRect().top - lines.getBoundingClientRect().top - 24);
}

/** @param {Context} context @param {Session} session @param {string} key */
export function drawHeading({ game, words }, session, key) {
  const { seat } = session;
  return h("header", { "--seat": seatColour(game, seat) },
    h("h2", { tabindex: -1 }, words.label(seat ? key : "play.together", { who: playerAt(game, seat) })),
    h("p.phases", {}, session.phases().map(words.text).join(" › ")));
}

/**
 * @param {Scene} scene @param {Session} session
 * @param {{prompt: Run[], offers: Offer[], excluded: string[], rereaders: number[], foresight: Foresight | null}} asked
 * @param {{take: Take, clear(): void, reread(seat: number): void}} answers
 */
export function drawOffers(scene, session, { prompt, offers, excluded, rereaders, foresight }, { take, clear, reread }) {
  const { game, words, picked: narrowed } = scene;
  const keys = keysOf(offers);
  const numbered = keys.some((key, place) => key && key !== offers[place].text);
  const prices = offers.map((offer) => foresight?.price(offer) ?? { cost: "", rolls: false });
  const buttons = offers.map((offer, place) =>
    h("button.offer", { onclick: () => take(offer), "data-key": keys[place], ...highlightOnHover(scene.drawn, offer) },
      numbered && h("kbd", { "aria-hidden": "true" }, keys[place]), h("span", {}, richText(game, offer.runs)),
      prices[place].cost && h("small.cost", {}, prices[place].cost)));
  const rows = offers.map(({ number, text }, place) => {
    if (!foresight || !prices[place].rolls) return buttons[place];
    const title = words.label("web.odds", { what: text });
    const onclick = () => openOdds(words, title, foresight.odds(number));
    return h("div.with-odds", {}, buttons[place], h("button.odds", { onclick, title, "aria-label": title }, "%"));
  });
  /** @param {Event} event */
  const sift = ({ target }) => {
    buttons.forEach((button, place) => {
      const text = searchKey(offers[place].text);
      button.hidden = !searchKey(/** @type {HTMLInputElement} */ (target).value).split(" ").every((word) => text.includes(word));
    });
    countOffersOutOfSight(words);
  };
  /** @param {KeyboardEvent} keyboardEvent */
  const takeFirst = ({ key }) => key === "Enter" && buttons.find((button) => !button.hidden)?.click();
  const label = words.label("web.find");
  const brief = offers.length > 2 && offers.every(({ text }, place) => text.length <= 22 && !prices[place].cost && !prices[place].rolls);
  return [
    drawHeading(scene, session, "play.to_choose"),
    prompt.length > 0 && h("p.prompt", {}, richText(game, prompt)),
    rereaders.length > 0 && h("p.rereaders", {}, words.label("web.look_again"), rereaders.map((seat) =>
      h("button.quiet", { onclick: () => reread(seat) }, words.text(playerAt(game, seat))))),
    narrowed.length > 0 && h("button.quiet.narrowed", { onclick: clear }, glyph("close"), words.label("web.all_choices")),
    offers.length > MOST_LISTED &&
      h("input.find", { type: "search", placeholder: label, "aria-label": label, oninput: sift, onkeydown: takeFirst }),
    h("div.offers", {
      class: brief && "brief",
      "--longest": Math.max(...offers.map(({ text }) => text.length)),
      onscroll: () => countOffersOutOfSight(words),
      made(list) {
        sizes?.disconnect();
        sizes = new ResizeObserver(() => countOffersOutOfSight(words));
        sizes.observe(list);
      },
    }, rows,
    excluded.length > 0 && !narrowed.length && h("details.excluded", { open: excluded.length === 1 || offers.length <= 2 },
      h("summary", {}, words.label("play.not_possible")), excluded.map((text) => h("p", {}, text)))),
    h("button.more", { hidden: true, tabindex: -1, onclick: () => offersOutOfSight()[0]?.scrollIntoView() }),
  ];
}

function offersOutOfSight() {
  const edge = findAll("#asking .offers")[0]?.getBoundingClientRect().bottom;
  return findAll("#asking .offer").filter((button) => button.getBoundingClientRect().bottom > edge + 12);
}

/** A list that scrolls must not look complete. @param {Words} words */
function countOffersOutOfSight(words) {
  const [[more], n] = [findAll("#asking .more"), offersOutOfSight().length];
  if (!more) return;
  more.hidden = !n;
  setChildren(more, words.label("web.more_choices", { n }), glyph("more"));
}

/** @param {Context} context @param {number} seat @param {() => void} done */
export function drawReadingPause({ game, words }, seat, done) {
  return [
    h("header", { "--seat": seatColour(game, seat) }, h("h2", { tabindex: -1 }, words.label("web.only_for", { who: playerAt(game, seat) }))),
    h("button.primary.done", { onclick: done }, words.label("web.have_read")),
  ];
}

/** @param {Context} context @param {Session} session @param {Actions} actions */
export function drawEnd({ game, words }, session, { again, save }) {
  const { state, status } = session;
  const node = game.nodes[state[AT]];
  const who = playersIn(game, state[WINNERS]);
  const ending = { thing: state[ENDING] };
  const won = who.length > 0 && words.label("log.winners", { who, n: who.length });
  // A bare "Victory" would mock whoever has just lost.
  const isPlain = won && game.plainEndings.includes(ending.thing);
  const where = `${game.rules[node.rule].file}:${node.line}`;
  const said = status === ENDED
    ? [
      h("p.phases", {}, words.label("web.over")),
      h("h2", { tabindex: -1 }, isPlain ? won : words.text(ending)),
      won && !isPlain && h("p.winners", {}, won),
      (words.printed.texts[ending.thing] ?? []).map((text) => h("p", {}, text)),
    ]
    : [h("h2", { tabindex: -1 }, words.label("web.stopped")),
      h("p", {}, words.label(status > ENDED ? "web.fault" : "web.too_long", { where }))];
  return h("div.outcome", { class: status === ENDED ? "ended" : "fault" }, said,
    h("div.buttons", {},
      h("button.primary", { onclick: again }, words.label("web.new_game")),
      h("button", { onclick: save }, words.label("web.save"))));
}
