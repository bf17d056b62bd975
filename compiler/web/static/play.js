// One game on the screen: drawing it after each move, and answering clicks on the table.

import { AT } from "../../wasm/engine.js";
import { moveFor } from "./model/answers.js";
import { makeBots } from "./model/bots.js";
import { distinctOffers, offersOf } from "./model/choices.js";
import { ruledOut } from "./model/explanations.js";
import { makeForesight } from "./model/foresight.js";
import { makeHotSeat } from "./model/hot_seat.js";
import { logLines } from "./model/log.js";
import { WINNERS, allIn, seenBy } from "./model/state.js";
import { cellsChanged } from "./model/table.js";
import { tilesChanged, turnsOffered } from "./model/tile_map.js";
import { REDUCED_MOTION, makeAnimator } from "./view/animation.js";
import { drawCurtain, openThing } from "./view/dialogs.js";
import { drawDice } from "./view/dice.js";
import { byId, focusSoon, setChildren } from "./view/dom.js";
import { drawEnd, drawHeading, drawLog, drawOffers, drawReadingPause, showStoryFromStart } from "./view/panel.js";
import { drawFace, drawGathered, printedFace } from "./view/pieces.js";
import { drawPuzzle } from "./view/puzzle.js";
import { makeSelection, offersAbout } from "./view/selection.js";
import { drawTable, drawVitals, marksOf } from "./view/tabletop.js";
/** @import {
  HandOver, Item, Line, Loaded, Offer, Run, Seating, Session, Turn, Viewer, Words
} from "./model/types.js" */
/** @import { Actions, Context, Scene, Take } from "./view/types.js" */

const LOG_LINES = 150;
const BOT_PAUSE = REDUCED_MOTION ? 0 : 700;

const animate = makeAnimator(byId("table"));

/**
 * `onChange` is called after each move and note, with how much of the log each seat has read.
 * @param {Loaded} loaded @param {Session} session @param {Seating} seating @param {HandOver | undefined} handOver
 * @param {{actions: Actions, words(): Words, onChange(read: number[]): void}} page
 */
export function makePlay(loaded, session, seating, handOver, page) {
  const { game, engine } = loaded;
  const hotSeat = makeHotSeat(game, engine, session, seating, handOver);
  const botChoice = makeBots(game, engine);
  /** The things that have been clicked on the way to a choice. @type {number[]} */
  let narrowed = [];
  let [linesShown, botTimer, logFrame, lastSeat, stopped] = [LOG_LINES, 0, 0, -1, false];

  function advance() {
    narrowed = [];
    session.roll();
    page.onChange(hotSeat.read);
    render();
  }

  function render() {
    if (stopped) return;
    const words = page.words();
    const byKeys = document.activeElement?.matches("main :focus-visible");
    const turn = hotSeat.turn(words);
    clearTimeout(botTimer);
    byId("preview").hidden = true;
    byId("panel").hidden = byId("vitals").hidden = turn.curtained;
    if (turn.curtained) return renderCurtain({ game, words }, turn);
    renderGame({ game, words }, turn);
    // A key that is pressed once too often must not choose for whoever has just got the screen.
    if (byKeys) focusSoon(turn.seat === lastSeat && turn.asked ? "#asking :is(.offer, .puzzle :is(input, select))" : "#asking h2");
    lastSeat = turn.seat;
    if (!turn.thinking) return;
    botTimer = setTimeout(() => {
      hotSeat.botMoves();
      session.move(botChoice(session, hotSeat.botAt(session.seat)));
      advance();
    }, BOT_PAUSE * (session.gathered.moves === session.moves.length ? 2 : session.ways > 1 ? 1 : 1 / 3));
  }

  /** @param {Context} context @param {Turn} turn */
  function renderCurtain(context, turn) {
    const lift = () => {
      hotSeat.lift(turn.seat);
      render();
    };
    lastSeat = -1;
    document.querySelector("dialog.thing")?.remove();
    for (const id of ["log", "asking", "preview", "spoken", "vitals"]) setChildren(byId(id));
    const chosen = session.lastChoice(() => true);
    const news = session.entries.filter(({ moves }) => moves > chosen);
    const roll = logLines(game, news, turn.viewer.viewers).findLast(({ key }) => key === "roll");
    const staged = [roll && drawDice(context, roll, true), drawGathered(context, justGathered())];
    setChildren(byId("table"), drawCurtain(context, turn, turn.staying ? [] : hotSeat.outcome(), staged, lift));
    animate(new Map());
    focusSoon(".curtain h2");
  }

  /** @param {Context} context @param {Turn} turn */
  function renderGame(context, { seat, viewer, asked, reading, thinking }) {
    const all = asked ? offersOf(game, engine, viewer, context.words) : { prompt: [], offers: [] };
    /** @type {Take} */
    const take = (offer) => {
      hotSeat.markRead(seat);
      if (offer) session.move(offer.number);
      advance();
    };
    const [table, confidant] = [viewer.table(), hotSeat.confidant(viewer)];
    const puzzle = asked ? game.nodes[session.state[AT]].puzzle : undefined;
    /** @param {string} spelt */
    const answer = (spelt) => {
      hotSeat.markRead(seat);
      if (puzzle) session.move(moveFor(session, puzzle, spelt));
      advance();
    };
    const selection = makeSelection(game, all.offers, narrowed, take, narrow);
    /** @type {Scene} */
    const scene = {
      ...context, viewer, depth: 0, picked: narrowed, drawn: new Map(),
      marks: marksOf(context.words, table),
      offered: selection.offered,
      click: selection.click,
      inspect: (item) => openThing(scene, item, distinctOffers(offersAbout(all.offers, item.id)), take),
      preview: (item, event) => preview(scene, item, event),
    };
    const lines = logLines(game, session.entries, viewer.viewers);
    const unread = Math.min(...hotSeat.read.filter((_, place) => (viewer.viewers >> place) & 1));
    const since = session.entries[unread]?.moves ?? Infinity;
    const roll = lines.findLast(({ key }) => key === "roll");
    setChildren(byId("table"), drawTable(scene, table, {
      roll,
      gathered: justGathered(),
      fresh: roll !== undefined && roll.moves >= session.moves.length - 6 && roll.moves >= since && !narrowed.length,
      changed: session.before
        ? [...cellsChanged(game, engine, viewer, session.before), ...tilesChanged(game, session.state, session.before)] : [],
      turning: { turns: turnsOffered(game, engine, viewer, distinctOffers(selection.offers)), take },
      choosing: asked || thinking ? session.seat : 0,
      winners: session.state[WINNERS],
      bots: seating.bots,
    }));
    setChildren(byId("vitals"), drawVitals(scene, table));
    selection.attach(scene.drawn);
    setChildren(byId("asking"),
      puzzle ? [drawHeading(scene, session, "play.to_choose"), drawPuzzle(scene, puzzle, all.prompt, answer)]
        : asked ? drawChoices(scene, confidant, all.prompt, distinctOffers(selection.offers), take)
          : reading ? drawReadingPause(scene, seat, () => take(null))
            : thinking ? drawHeading(scene, session, "web.thinking") : drawEnd(scene, session, page.actions));
    renderLog(scene, lines, since, confidant.viewers);
    animate(scene.drawn);
  }

  /** @param {Scene} scene @param {Viewer} confidant @param {Run[]} prompt @param {Offer[]} offers @param {Take} take */
  function drawChoices(scene, confidant, prompt, offers, take) {
    const { words } = scene;
    // Cards that are pooled may be read by all, but what follows from them is still each seat's own.
    const viewer = { ...confidant, sees: (/** @type {number} */ id) => allIn(confidant.viewers, seenBy(game, session.state, id)) };
    const foresight = game.explained && offers.length <= game.limits.priced ? makeForesight(game, engine, words, viewer, session.seat) : null;
    /** @param {number} seat */
    const reread = (seat) => {
      hotSeat.reread(seat);
      render();
    };
    const asked = { prompt, offers, foresight, excluded: ruledOut(game, words, viewer), rereaders: hotSeat.mayReread() };
    return drawOffers(scene, session, asked, { take, reread, clear: () => narrow([]) });
  }

  /** @param {Scene} scene @param {Line[]} lines @param {number} since @param {number} viewers */
  function renderLog(scene, lines, since, viewers) {
    const showMore = () => {
      linesShown = Infinity;
      render();
    };
    const toggle = () => byId("panel").classList.toggle("unfolded");
    setChildren(byId("log"), drawLog(scene, lines, { shown: linesShown, since, viewers, showMore, toggle, rules: page.actions.rules }));
    cancelAnimationFrame(logFrame);
    logFrame = requestAnimationFrame(showStoryFromStart);
    const news = [...byId("log").querySelectorAll(".new > span"), byId("asking").querySelector("h2")];
    byId("spoken").textContent = news.slice(-8).map((element) => element?.textContent).join(" ");
  }

  /** @param {Scene} scene @param {Item | null} item @param {PointerEvent} [event] */
  function preview(scene, item, event) {
    const shown = item?.seen && event?.pointerType === "mouse" && printedFace(scene, item);
    byId("preview").hidden = !shown;
    if (!shown) return;
    byId("preview").className = event.clientX < byId("table").clientWidth / 2 ? "right" : "left";
    setChildren(byId("preview"), drawFace(scene, item));
  }

  /** @param {number[]} things */
  function narrow(things) {
    narrowed = things;
    render();
  }

  const lastChoice = () => session.lastChoice(hotSeat.isPerson);
  /** They stay until a person has had the chance to see them, and has moved. */
  const justGathered = () => (session.gathered.moves > lastChoice() ? session.gathered.cards : []);

  return {
    loaded, session, seating, advance, render,
    handOver: hotSeat.handOver,
    letGo: () => narrow([]),
    canUndo: () => lastChoice() >= 0,
    undone: () => session.rewound(lastChoice()),
    isWorthKeeping: () => session.lastChoice(() => true) >= 0 || session.notes.length > 0,
    /** @param {string} text */
    addNote(text) {
      session.addNote({ after: session.moves.length, seat: hotSeat.privateSeat(), text });
      page.onChange(hotSeat.read);
      render();
    },
    stop() {
      stopped = true;
      clearTimeout(botTimer);
    },
  };
}
