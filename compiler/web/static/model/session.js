// One game under way: the twin of play/session.py, which explains it.

import { AT, CHANCE, CHOICE } from "../../../wasm/engine.js";
import { GUESS, GUESSED } from "./answers.js";
import { gatheredAtOnce } from "./highlights.js";
import { makeLogBuilder } from "./log.js";
import { namedChoice, namedOutcome } from "./save_file.js";
import { allIn, maskOf } from "./state.js";
/** @import { Engine, Entry, Game, GameEvent, Gathered, LogMessage, NamedMove, Note, State, Value } from "./types.js" */

export class Session {
  /** @type {number[]} */
  moves = [];
  /** The moves as a saved game has them. @type {NamedMove[]} */
  named = [];
  /** @type {Entry[]} */
  entries = [];
  /** @type {Note[]} */
  notes = [];
  /** The state in which the last choice was made. @type {State | null} */
  before = null;
  /** @type {State} */
  state = new Int32Array();
  /** The last cards that were gathered up at once, and after how many moves. @type {{cards: Gathered, moves: number}} */
  gathered = { cards: [], moves: 0 };
  status = 0;
  seat = 0;
  ways = 0;
  /** The seat that made each move, or null for chance. @type {(number | null)[]} */
  #choosers = [];
  #game;
  #engine;
  #dice;
  #logBuilder;

  /** @param {Game} game @param {Engine} engine @param {number} seed */
  constructor(game, engine, seed) {
    this.seed = seed;
    this.#game = game;
    this.#engine = engine;
    this.#dice = engine.dice(seed);
    this.#logBuilder = makeLogBuilder(game);
    this.#arrive([], engine.start());
  }

  /** @param {LogMessage[]} first @param {{state: State, events: GameEvent[]}} reached */
  #arrive(first, { state, events }) {
    Object.assign(this, { state }, this.#engine.pause(state));
    const cards = gatheredAtOnce(this.#game, events);
    if (cards.length) this.gathered = { cards, moves: this.moves.length };
    for (const entry of this.#logBuilder.entries(first, events, state, this.moves.length)) this.entries.push(entry);
  }

  /** Makes a move, and says whether it could be made. @param {number} made */
  move(made) {
    const [game, engine, { status, seat, ways, moves }] = [this.#game, this.#engine, this];
    const node = game.nodes[this.state[AT]];
    const guessed = status === CHOICE && made === GUESS && node.puzzle;
    // A guess marks the puzzle as solved, which puts the right answer on offer.
    const [state, number] = guessed ? [this.state.with(guessed.solved, 1), 0] : [this.state, made];
    let first;
    if (moves.length >= game.limits.moves) return false;
    if (status === CHOICE && number >= 0 && number < ways) {
      const choice = engine.describe(state).choices[number];
      first = this.#logBuilder.ofChoice(node, seat, choice);
      this.named.push(guessed ? { seat, option: GUESSED } : namedChoice(game, node, seat, choice));
      this.before = state;
    } else if (status === CHANCE && engine.outcomes(state).includes(made)) {
      first = this.#logBuilder.ofChance(state[AT], made);
      this.named.push(namedOutcome(game, node, made));
    } else return false;
    this.#choosers.push(status === CHOICE ? seat : null);
    moves.push(made);
    this.#dice.below(1);
    this.#arrive(first, engine.step(state, number));
    return true;
  }

  /** Adds a playtester's note to the log. One that has a seat is told to that seat alone. @param {Note} note */
  addNote({ seat, text }) {
    const moves = this.moves.length;
    this.notes.push({ after: moves, seat, text });
    const heard = (/** @type {number} */ viewers) => (!seat || allIn(viewers, maskOf(seat)) ? { what: text } : null);
    this.entries.push({ key: "note", moves, seen: new Map(), heard });
  }

  /**
   * Makes so many moves, with each note in its place. It stops at a move that cannot be made, and
   * says whether all could. No note is lost: those of later moves come last.
   * @param {number} count @param {(place: number) => number} moveAt @param {Note[]} notes
   */
  replay(count, moveAt, notes) {
    const waiting = notes.toSorted((a, b) => a.after - b.after).reverse();
    let made = 0;
    for (; made < count; made += 1) {
      while (waiting.length && waiting[waiting.length - 1].after <= made) this.addNote(waiting.splice(-1)[0]);
      if (!this.move(moveAt(made))) break;
    }
    for (const note of waiting.reverse()) this.addNote(note);
    return made === count;
  }

  /** The remarks that were made for the choice that is waiting. */
  get standing() {
    return [...this.#logBuilder.standing.values()];
  }

  /** A copy of the dice as they stand, which can be rolled without changing the game. */
  dice() {
    return Object.assign(this.#engine.dice(this.seed), { state: this.#dice.state });
  }

  /** Settles every chance that is waiting. */
  roll() {
    while (this.status === CHANCE) {
      const outcomes = this.#engine.outcomes(this.state);
      if (!this.move(outcomes[this.dice().below(outcomes.length)])) return;
    }
  }

  /** The place among the moves of the last choice that a person made, or -1. @param {(seat: number) => boolean} isPerson */
  lastChoice(isPerson) {
    return this.#choosers.findLastIndex((seat) => seat !== null && isPerson(seat));
  }

  /** The same game as it was after so many moves. @param {number} count */
  rewound(count) {
    const earlier = new Session(this.#game, this.#engine, this.seed);
    earlier.replay(count, (place) => this.moves[place], this.notes);
    return earlier;
  }

  /** The titled phases that are under way, the outermost first. */
  phases() {
    const { nodes, rules } = this.#game;
    /** @type {Map<number, Value>} */
    const found = new Map();
    for (let at = this.status === CHOICE ? this.state[AT] : null; at !== null; ) {
      const { phase, link } = rules[nodes[at].rule];
      if (phase) found.set(phase.entity, phase);
      at = this.state[link] || null;
    }
    return [...found.values()].reverse();
  }
}
