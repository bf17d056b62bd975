// The log: the twin of play/log_entries.py and play/log.py, which explain it.

import { AT } from "../../../wasm/engine.js";
import { isPass, labelOf } from "./choices.js";
import {
  ENDING, WINNERS, allIn, everyone, maskOf, placeOf, playerAt, playersIn, seenBy, sentenceOf, slotOf, thingsIn,
  valueOf, veiled
} from "./state.js";
import { makeTrail } from "./trail.js";
/** @import {
  Changed, Choice, Entry, Game, GameEvent, GraphNode, Line, LogMessage, State, Values, Words
} from "./types.js" */

const [FAULT, ENDLESS_LOOP, MOST_OF_ENDLESS] = [3, 5, 2000];

/** @param {Game} game */
export function makeLogBuilder(game) {
  const trail = makeTrail(game);

  /**
   * @param {number} audience @param {string} key @param {Values | ((viewers: number) => Values | null)} values
   * @returns {LogMessage}
   */
  const logMessage = (audience, key, values) => ({
    key,
    heard: (viewers) => (allIn(viewers, audience) ? (typeof values === "function" ? values(viewers) : values) : null),
  });

  /** @param {GraphNode} node @param {number} seat @param {Choice} choice */
  function ofChoice(node, seat, choice) {
    trail.standing.clear();
    const who = playerAt(game, seat);
    /** @param {number} viewers */
    const values = (viewers) => ({ who, what: labelOf(game, node, choice, viewers) });
    const key = (isPass(values(0).what) ? "passes" : "chooses") + (seat ? "" : "_together");
    if (!node.secret || !seat) return [logMessage(-1, key, values)];
    /** @param {number} viewers */
    const others = (viewers) => (viewers === maskOf(seat) ? null : { who });
    return [logMessage(-1, "secretly", others), logMessage(maskOf(seat), key, values)];
  }

  /** @param {number} at @param {number} outcome */
  function ofChance(at, outcome) {
    const { telling, secret, die, type } = game.nodes[at];
    const what = [valueOf(game, outcome, type)];
    return telling ? [{ ...logMessage(secret ? 0 : -1, telling, { die, what }), cause: trail.causeAt(at) }] : [];
  }

  /** @param {Changed} event @param {GraphNode} node @param {State} state */
  function ofChange(event, node, state) {
    const line = game.log.changes[slotOf(node.variable, event.indices)];
    if (!line) return null;
    if (node.telling === "clock") return event.after ? null : logMessage(line.knowers, "run_out", { field: line.field });
    if (!line.keys[event.after ? 1 : 0]) return null;
    const { owner, field, type } = line;
    const [before, after] = [event.before, event.after].map((value) => valueOf(game, value, type));
    const audience = line.knowers & (line.public ? -1 : seenBy(game, state, owner));
    const [key, whose] = [line.keys[event.after ? 1 : 0], owner ? { thing: owner } : null];
    return logMessage(audience, key, key === "stands" ? { owner: whose, what: [after] } : { owner: whose, field, before, after });
  }

  /** @param {GameEvent} event @param {State} state */
  function ofEvent(event, state) {
    const node = game.nodes[event.node];
    if (!node.telling) return null;
    if (event.kind === "changed") return ofChange(event, node, state);
    if (event.kind === "spoke" && node.telling === "turn") {
      const title = sentenceOf(game, node.message, event.values, 0);
      return logMessage(-1, "phase", { what: title, who: title.values[0] });
    }
    if (event.kind === "spoke") {
      /** @param {number} viewers */
      const values = (viewers) => ({ what: sentenceOf(game, node.message, event.values, viewers) });
      return logMessage(event.audience, node.telling, values);
    }
    const what = [{ thing: event.thing }];
    if (node.telling === "turned_up") {
      const isOnTheTable = event.kind === "shown" || !game.log.offTheTable.includes(event.destination);
      return isOnTheTable && event.seen === everyone(game) && event.seenBefore !== event.seen ? logMessage(-1, "turned_up", { what }) : null;
    }
    if (node.telling === "shuffle") {
      const thing = (event.kind === "moved" && event.source) || placeOf(game, state, event.thing);
      return thing ? logMessage(-1, "shuffle", { zone: { thing } }) : null;
    }
    if (event.kind === "moved") {
      const thing = event.destination || event.source;
      if (!thing || game.log.unshown.includes(thing)) return null;
      return event.destination
        ? logMessage(-1, game.plan.pieces[thing].named ? "given" : "moved", { what, zone: { thing } })
        : logMessage(-1, "removed", { what });
    }
    const newly = event.seen & ~event.seenBefore;
    if (!newly) return null;
    if (event.seen === everyone(game)) return logMessage(-1, "shown", { what });
    return logMessage(-1, "shown_to", { what, who: playersIn(game, newly) });
  }

  /** @param {State} state */
  function ofEnding(state) {
    if (!state[ENDING]) return [];
    const who = playersIn(game, state[WINNERS]);
    const won = who.length ? [logMessage(-1, "winners", { who, n: who.length })] : [];
    return [{ ...logMessage(-1, "ending", { what: { thing: state[ENDING] } }), cause: trail.causeAt(state[AT]) }, ...won];
  }

  /** @param {LogMessage[]} first @param {GameEvent[]} events @param {State} state @param {number} moves */
  function entries(first, events, state, moves) {
    if (state[FAULT] === ENDLESS_LOOP) events = events.slice(0, MOST_OF_ENDLESS);
    const later = new Map();
    /** @type {Entry[]} */
    const found = [];
    /** @param {LogMessage} told */
    function note(told) {
      const things = thingsIn(Object.values(told.heard(0) ?? {}));
      const seen = new Map(things.map((id) => [id, later.get(id) | seenBy(game, state, id)]));
      found.push({ ...told, moves, seen });
    }
    const causes = events.map(trail.follow);
    ofEnding(state).reverse().forEach(note);
    const idle = idleWordings(game, events, state);
    for (const [place, event] of [...events.entries()].reverse()) {
      if ("thing" in event) later.set(event.thing, later.get(event.thing) | event.seenBefore | event.seen);
      const told = idle.get(event) !== "drop" && ofEvent(event, state);
      if (told) note({ ...told, ...causes[place], idle: idle.has(event) });
    }
    [...first].reverse().forEach(note);
    // A card that turns face up is named, unless another line has named it to all.
    const named = found.flatMap(({ key, heard }) => (key === "turned_up" ? [] : thingsIn(Object.values(heard(everyone(game)) ?? {}))));
    return found.reverse().filter(({ key, seen }) => key !== "turned_up" || !named.some((id) => seen.has(id)));
  }

  return { ofChoice, ofChance, entries, standing: trail.standing };
}

/**
 * The wordings after which nothing happened, and what to do with each. See play/idle_effects.py.
 * @param {Game} game @param {GameEvent[]} events @param {State} state
 */
function idleWordings(game, events, state) {
  /** @type {Map<GameEvent, string>} */
  const found = new Map();
  let next = game.nodes[state[AT]];
  for (const event of events.toReversed()) {
    const node = game.nodes[event.node];
    if (node.idle && (next === node || !node.idle.rules.includes(next.rule))) found.set(event, node.idle.action);
    if (!node.remark && found.get(event) !== "drop") next = node;
  }
  return found;
}

/**
 * The lines of the log, not yet in any language.
 * @param {Game} game @param {Entry[]} entries @param {number} viewers
 */
export function logLines(game, entries, viewers) {
  /** @type {Line[]} */
  const lines = [];
  for (const { key, moves, seen, heard, cause, sums, idle } of entries) {
    const told = heard(viewers);
    if (!told) continue;
    /** @param {number} id */
    const sees = (id) => allIn(viewers, seen.get(id) ?? 0);
    const values = Object.fromEntries(Object.entries(told).map(([k, v]) => [k, veiled(v, sees)]));
    if (!game.log.gathered.includes(key)) {
      lines.push({ key, moves, values, gathered: [], cause, sums, idle });
      continue;
    }
    const { what, ...others } = values;
    const gathered = Array.isArray(what) ? what : [];
    const about = JSON.stringify(others);
    let place = lines.length - 1;
    while (lines[place]?.key === key && lines[place].about !== about) place -= 1;
    if (lines[place]?.key === key) lines[place].gathered.push(...gathered);
    else lines.push({ key, moves, values: others, about, gathered, cause });
  }
  return lines;
}

/** @param {Line} line @param {Words} words */
export function wordLine({ key, values, gathered, idle }, words) {
  if (key === "phase" && values.who) return words.say("play.valued", { field: words.text(values.what), value: values.who });
  if (key === "phase") return words.runs(values.what);
  if (idle) return words.stopped(words.say("log.no_effect", { what: words.text(values.what).replace(/\.$/, "") }));
  if (key === "said") return words.stopped(words.runs(values.what));
  if (key === "note") return words.say("log.note", values);
  const all = { ...values };
  if (key === "roll") {
    all.what = gathered.map(words.text).join(words.label("names.comma"));
  } else if (key === "stands") {
    all.after = gathered.map(words.text).join(" → ");
  } else if (gathered.length) {
    const counts = new Map();
    for (const what of gathered) {
      const alike = JSON.stringify(words.name(what));
      counts.set(alike, { what, n: (counts.get(alike)?.n ?? 0) + 1 });
    }
    all.what = [...counts.values()].map((counted) =>
      counted.n > 1 ? words.label("log.several", counted) : counted.what);
  }
  return words.stopped(words.sentence(`log.${key}`, all));
}
