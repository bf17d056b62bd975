// What a choice would cost, and the chances of what it would lead to: the twin of play/foresight.py,
// which says how far a trial may go.

import { AT, CHANCE } from "../../../wasm/engine.js";
import { ENDING, allIn, sentenceOf, slotOf, veiled } from "./state.js";
/** @import { Engine, Game, GameEvent, Offer, State, Viewer, Words } from "./types.js" */

/**
 * One way that a choice may go. It has a `state` only while it waits for a roll.
 * @typedef {{chance: number, state: State | null, changes: Record<number, number>, lines: string[]}} Future
 */

/** @param {Game} game @param {Engine} engine @param {Words} words @param {Viewer} viewer @param {number} seat Who is to choose. */
export function makeForesight(game, engine, words, { state: now, viewers, sees }, seat) {
  /** @param {GameEvent} event */
  function isForeseeable(event) {
    const { remark, narrates } = game.nodes[event.node];
    if (event.kind === "changed") return true;
    if (event.kind !== "spoke") return !(viewers & event.seen & ~event.seenBefore);
    if (remark?.kind === "deciding") return allIn(viewers, event.values[1].items[0]);
    if (remark?.kind === "entering") return allIn(viewers, event.values[0].items[0]);
    return remark?.kind !== "resolved" && !narrates;
  }

  /** The thing that is given up, or 0. @param {GameEvent} event */
  function givenUp(event) {
    const [{ zones, flags }, node] = [game.belongings, game.nodes[event.node]];
    let thing = 0;
    if (event.kind === "moved" && zones[event.destination] === undefined) {
      thing = [0, (1 << seat) >> 1].includes(zones[event.source] ?? -1) ? event.thing : 0;
    } else if (event.kind === "changed" && node.assigns && !event.after) thing = flags[slotOf(node.variable, event.indices)] ?? 0;
    return thing && sees(thing) ? game.plan.pieces[thing].original : 0;
  }

  /** @param {Future} before @param {State} from @param {number} move @returns {Future} */
  function after(before, from, move) {
    const { state, events } = engine.step(from, move);
    const [changes, lines] = [{ ...before.changes }, new Set(before.lines)];
    const stop = events.findIndex((event) => !isForeseeable(event));
    for (const event of stop < 0 ? events : events.slice(0, stop)) {
      const node = game.nodes[event.node];
      const lost = givenUp(event);
      if (lost) changes[-lost] = (changes[-lost] ?? 0) - 1;
      else if (event.kind === "changed" && node.assigns) {
        const slot = slotOf(node.variable, event.indices);
        const line = game.log.changes[slot];
        if (line?.type !== "number" || !allIn(viewers, line.knowers) || (line.owner && !sees(line.owner))) continue;
        changes[slot] = (changes[slot] ?? 0) + event.after - event.before;
        if (!changes[slot]) delete changes[slot];
      } else if (event.kind === "spoke" && node.telling === "said" && allIn(viewers, event.audience)) {
        lines.add(words.text(veiled(sentenceOf(game, node.message, event.values, viewers), sees)));
      }
    }
    if (stop < 0 && state[ENDING]) lines.add(words.label("log.ending", { what: { thing: state[ENDING] } }));
    const { die, secret } = game.nodes[state[AT]];
    const waits = stop < 0 && die && !secret && engine.pause(state).status === CHANCE;
    return { chance: before.chance, state: waits ? state : null, changes, lines: [...lines].sort() };
  }

  /** @param {number} number */
  function first(number) {
    /** @type {Future} */
    const nothing = { chance: 1, state: null, changes: {}, lines: [] };
    return game.nodes[now[AT]].sealed ? nothing : after(nothing, now, number);
  }

  /** Null if it takes more than so many rolls. @param {Future} start @param {number} rolls @returns {Future[] | null} */
  function futuresOf(start, rolls) {
    let futures = [start];
    while (futures.some(({ state }) => state)) {
      /** @type {Map<string, Future>} */
      const merged = new Map();
      for (const future of futures) {
        const { state } = future;
        const faces = state ? engine.outcomes(state) : [];
        if ((rolls -= new Set(faces).size) < 0) return null;
        const ways = state && [...new Set(faces)].map((face) =>
          after({ ...future, chance: (future.chance * faces.filter((one) => one === face).length) / faces.length }, state, face));
        for (const way of ways ?? [future]) {
          const key = JSON.stringify([way.state?.join(), way.changes, way.lines]);
          merged.set(key, { ...way, chance: way.chance + (merged.get(key)?.chance ?? 0) });
        }
      }
      futures = [...merged.values()];
    }
    return futures;
  }

  /** @param {number} slot */
  function nameAt(slot) {
    if (slot < 0) return words.text({ thing: -slot });
    const { owner = 0, field = null } = game.log.changes[slot] ?? {};
    return [...(owner && owner !== game.players[seat - 1] ? [{ thing: owner }] : []), field].map(words.text).join(" · ");
  }

  /** What may be given up or go down, and whether dice come into it. @param {Offer} offer */
  function price({ number, taken }) {
    const named = new Set(taken.map((thing) => -game.plan.pieces[thing].original));
    const start = first(number);
    const futures = futuresOf(start, game.limits.rollsForACost) ?? [start];
    const slots = [...new Set(futures.flatMap(({ changes }) => Object.keys(changes).map(Number)))].sort((a, b) => a - b);
    const costs = slots.filter((slot) => !named.has(slot)).flatMap((slot) => {
      const losses = futures.map(({ changes }) => -(changes[slot] ?? 0));
      const [least, most] = [Math.max(Math.min(...losses), 0), Math.max(...losses)];
      const key = least === most ? "cost" : least ? "cost_between" : "cost_up_to";
      return most > 0 ? words.label(`play.${key}`, { what: nameAt(slot), least, most }) : [];
    });
    return { cost: costs.join(", "), rolls: start.state !== null };
  }

  /** Each line and change that dice may or may not bring; null if there are too many rolls. @param {number} number */
  function odds(number) {
    const futures = futuresOf(first(number), game.limits.rollsForTheOdds);
    /** @type {Map<string, number>} */
    const found = new Map();
    for (const { chance, changes, lines } of futures ?? []) {
      const counted = Object.entries(changes).map(([slot, n]) => `${nameAt(Number(slot))} ${n > 0 ? "+" : "−"}${Math.abs(n)}`);
      for (const text of [...lines, ...counted]) found.set(text, (found.get(text) ?? 0) + chance);
    }
    return futures && [...found].filter(([, chance]) => chance < 1 - 1e-9).sort(([a], [b]) => (a < b ? -1 : 1));
  }

  return { price, odds };
}
