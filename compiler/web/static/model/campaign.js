// Carrying a campaign from a saved game of one episode into the next.

import { BadSave } from "./save_file.js";
/** @import { Game, SavedGame } from "./types.js" */

/**
 * A new game that begins with what a saved game of the earlier episode hands on. The page does not
 * hold that episode's rules, so it takes the save's word for those values.
 * @param {Game} game @param {SavedGame} earlier @returns {SavedGame}
 */
export function followingOn(game, { handed_on: values, seed }) {
  if (!values || !game.campaign.asked.every((name) => Object.hasOwn(values, name))) throw new BadSave("web.nothing_handed_on");
  const moves = game.campaign.asked.map((name) => ({ seat: 0, option: name, picks: [values[name]] }));
  return { ...game.record, seed, moves, state: null };
}
