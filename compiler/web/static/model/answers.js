// A person's answer to a puzzle: the twin of play/answers.py.

/** @import { Puzzle, Session } from "./types.js" */

/** The move of a person who gives a puzzle's answer without its clues. */
export const GUESS = -1;
/** Its option's name in a saved game. */
export const GUESSED = "guess";

/** The letters and digits of an answer, in capitals and without accents. @param {string} typed */
export const spelling = (typed) =>
  typed.toUpperCase().replaceAll("Œ", "OE").replaceAll("Æ", "AE").normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();

/** Whether it counts as an answer at all, and is not a slip. @param {Puzzle} puzzle @param {string} spelt */
export const isAnswer = ({ form }, spelt) => (form === "number" ? /^\d+$/.test(spelt) : spelt !== "");

/**
 * The move that gives this answer to the puzzle that is waiting.
 * @param {Session} session @param {Puzzle} puzzle @param {string} spelt
 */
export function moveFor({ ways }, { answers }, spelt) {
  if (!answers.includes(spelt)) return ways - 1;
  return ways > 1 ? 0 : GUESS;
}
