// Wording values in one language, from the names and texts that web/lexicon.py emits.

import { makeInterpolator } from "../../../wording/interpolation.js";
/** @import { Game, Nameable, Reason, Row, Run, Value, Values } from "./types.js" */

/** @param {Run[]} runs */
export const plainText = (runs) =>
  runs
    .map((run, place) => (typeof run === "string" ? run : (typeof runs[place - 1] === "object" ? ", " : "") + run.label))
    .join("");

/** @param {Game} game @param {string} code */
export function makeWords(game, code) {
  const words = game.words[code];
  const interpolator = makeInterpolator(words.language);

  /** @param {Value} value @returns {Nameable} */
  function name(value) {
    if (Array.isArray(value)) return value.map(name);
    if (typeof value !== "object" || value === null) return value;
    if ("text" in value) return interpolator.nested(words.texts[value.text], value.values.map(name));
    if ("unseen" in value) return interpolator.nested(words.language.words["names.something"]);
    if ("thing" in value) return words.things[value.thing];
    if ("back" in value) return words.backs[value.back];
    return "entity" in value ? words.entities[value.entity] : value;
  }

  /** @param {Value} value */
  const runs = (value) => interpolator.fill([{ value: 0, form: "plain" }], [name(value)]);
  /** @param {string} key @param {Values} values */
  const say = (key, values = {}) =>
    interpolator.say(key, Object.fromEntries(Object.entries(values).map(([k, v]) => [k, name(v)])));

  return {
    code,
    name,
    runs,
    say,
    /** @param {Value} value */
    text: (value) => plainText(runs(value)),
    /** @param {string} key @param {Values} [values] */
    label: (key, values) => plainText(say(key, values)),
    /** An entry of the file of words, with a capital. @param {string} key @param {Values} [values] */
    sentence: (key, values) => interpolator.capitalised(say(key, values)),
    /** With a full stop, if it needs one. @param {Run[]} said */
    stopped: (said) => (interpolator.takesAStop.test(plainText(said)) ? [...said, "."] : said),
    /** @param {Row} row */
    heading: ({ about, count }) =>
      about.thing !== undefined ? words.headings[about.thing] : count > 1 ? words.plurals[about.entity] : plainText(runs(about)),
    /** @param {number} number */
    phrase: (number) => String(words.worded[number]),
    /** @param {number} number */
    reason: (number) => /** @type {Reason} */ (words.worded[number]),
    printed: game.printed[code],
  };
}
