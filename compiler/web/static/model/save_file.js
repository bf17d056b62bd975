// Saved games, in the format of play/save_file.py.

import { AT, CHANCE, CHOICE } from "../../../wasm/engine.js";
import { GUESS, GUESSED } from "./answers.js";
import { Session } from "./session.js";
/** @import {
  Choice, Engine, Game, GraphNode, NamedChoice, NamedMove, SavedGame, SavedValue, State, ValueType
} from "./types.js" */

// Its message is the key of a sentence in the file of words.
export class BadSave extends Error {}

/** @param {string} text */
function crc32(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit += 1) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

/**
 * The twin of play/checksum.py.
 * @param {Game} game @param {State} state
 */
function checksum(game, state) {
  let total = 0;
  for (const [slot, label, initial, namesAThing] of game.facts) {
    const value = state[slot];
    if (value !== initial) total = (total + crc32(`${label}=${(namesAThing && game.names[value]) || value}`)) >>> 0;
  }
  return total.toString(16).padStart(8, "0");
}

/** @param {Game} game @param {Session} session @returns {SavedGame} */
export function recordOf(game, { seed, named, state, notes }) {
  const known = game.saves.places;
  const used = named.flatMap((move) => ("chance" in move ? [move.chance] : move.picks ?? [])).filter((name) => typeof name === "string");
  const places = Object.fromEntries(used.filter((name) => Object.hasOwn(known, name)).map((name) => [name, known[name]]));
  const handed = game.campaign.handed.filter(({ slot, blank }) => state[slot] !== blank);
  const values = handed.map(({ name, slot, type }) => [name, savedValue(game, state[slot], type)]);
  const handedOn = values.length ? { handed_on: Object.fromEntries(values) } : {};
  return { ...game.record, seed, moves: [...named], places, state: checksum(game, state), ...handedOn, ...(notes.length ? { notes: [...notes] } : {}) };
}

/**
 * An editor may have saved it again, in UTF-16.
 * @param {File} file
 */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

/**
 * A value as a saved game has it. This and `numberOf` are twins of play/move_names.py.
 * @param {Game} game @param {number} number @param {ValueType} type @returns {SavedValue}
 */
function savedValue({ saves }, number, type) {
  if (type === "thing") return saves.things[number];
  return type === "text" ? saves.texts[number] : number;
}

/** @param {Game} game @param {GraphNode} node @param {number} seat @param {Choice} choice @returns {NamedChoice} */
export function namedChoice(game, node, seat, { option, picks }) {
  const { name, place, picks: types } = node.options[option];
  /** @type {NamedChoice} */
  const move = { seat, option: name };
  if (picks.length) move.picks = types.map((type, at) => savedValue(game, picks[at], type));
  if (place) move.place = place;
  return move;
}

/** @param {Game} game @param {GraphNode} node @param {number} outcome */
export const namedOutcome = (game, node, outcome) => ({ chance: savedValue(game, outcome, node.type) });

/**
 * The number that makes a named move now. If it cannot be made, that is no move's number.
 * @param {Game} game @param {Engine} engine @param {Session} session @param {NamedMove} move
 * @param {Map<SavedValue, SavedValue | undefined>} renamed
 */
function numberOf(game, engine, { state, status, seat }, move, renamed) {
  const node = game.nodes[state[AT]];
  /** @param {SavedValue} value */
  const today = (value) => renamed.get(value) ?? value;
  if ("chance" in move) {
    return engine.outcomes(state).find((one) => namedOutcome(game, node, one).chance === today(move.chance)) ?? NaN;
  }
  if (status !== CHOICE || move.seat !== seat) return NaN;
  if (node.puzzle && move.option === GUESSED) return GUESS;
  const option = node.options.find(({ name }) => name === move.option)
    ?? node.options.find(({ place }) => place && place === move.place);
  const sought = JSON.stringify([option?.name, (move.picks ?? []).map(today)]);
  return engine.describe(state).choices.findIndex((choice) => {
    const offer = namedChoice(game, node, seat, choice);
    return JSON.stringify([offer.option, offer.picks ?? []]) === sought;
  });
}

/** @param {Game} game @param {SavedGame} savedGame */
function renamedIn({ saves }, { places }) {
  const saved = new Map(Object.entries(places ?? {}));
  const free = Object.entries(saves.places).filter(([name]) => !saved.has(name));
  const at = new Map(free.map(([name, place]) => [place, name]));
  const gone = [...saved].filter(([name]) => !Object.hasOwn(saves.places, name));
  return new Map(gone.map(([name, place]) => [name, at.get(place)]));
}

/** @param {Game} game @param {any} note */
const isNote = (game, note) =>
  [note?.after, note?.seat].every((number) => Number.isInteger(number) && number >= 0)
  && typeof note.text === "string" && [...note.text].length <= game.limits.note;

/** @param {any} move */
function isNamedMove(move) {
  if (typeof move !== "object" || move === null) return false;
  return "chance" in move
    || (Number.isInteger(move.seat) && typeof move.option === "string" && Array.isArray(move.picks ?? []));
}

/**
 * Gives the `session` of a saved game and, if it may differ from what was saved, the key of a
 * `warning`. The twin of play/resume.py, but that a page has only the set-ups that it was built with.
 * @param {Game} game @param {Engine} engine @param {SavedGame} record
 */
export function resume(game, engine, record) {
  const own = game.record;
  if (record?.format !== own.format) throw new BadSave("web.not_a_save");
  if (![1, own.version].includes(record.version)) throw new BadSave("web.other_version");
  const { seed, moves, players, state, edition } = record;
  const notes = record.notes ?? [];
  const isOld = record.version === 1;
  const listed = Array.isArray(moves) && moves.length <= game.limits.moves;
  if (!listed || !moves.every(isOld ? Number.isInteger : isNamedMove) || !Number.isSafeInteger(seed) || seed < 0) {
    throw new BadSave("web.damaged");
  }
  if (!Array.isArray(notes) || !notes.every((note) => isNote(game, note))) throw new BadSave("web.damaged");
  const sameGame = record.game === own.game;
  const earlier = Object.keys(game.saves.earlier).filter((name) => game.saves.earlier[name] >= record.version);
  /** @param {SavedGame} savedGame */
  const setup = ({ variants, settings }) => JSON.stringify([
    [variants].flat().filter((name) => !earlier.includes(name)).sort(),
    Object.entries(settings ?? {}).sort(),
  ]);
  if (players !== own.players || setup(record) !== setup(own)) {
    throw new BadSave(sameGame ? "web.other_setup" : "web.other_game");
  }

  const session = new Session(game, engine, seed);
  const renamed = renamedIn(game, record);
  const atALook = () => isOld && game.nodes[session.state[AT]].look;
  const whole = session.replay(moves.length, (place) => {
    const move = moves[place];
    return atALook() ? NaN : typeof move === "number" ? move : numberOf(game, engine, session, move, renamed);
  }, notes);
  if (game.draft && sameGame) return { session, warning: whole ? undefined : "web.cut_short" };
  const verified = whole && state === checksum(game, session.state);
  const needsMigration = (isOld && game.saves.migrated) || earlier.some((name) => !own.variants.includes(name));
  const isLost = isOld ? !verified : !whole && edition !== own.edition;
  if (isLost && sameGame && needsMigration) throw new BadSave("web.earlier_rules");
  const atNewChance = isOld && game.saves.corrected && session.status === CHANCE;
  if (verified || (whole && (state ?? null) === null && !atNewChance)) return { session };
  if (!sameGame) throw new BadSave("web.other_game");
  if (isOld && game.saves.corrected) return { session, warning: "web.corrected" };
  if (whole && edition && edition !== own.edition) return { session, warning: "web.other_edition" };
  throw new BadSave("web.changed");
}
