// Saved games, in the format of playing/records.py.

// Its message is the key of a sentence in the file of words.
class Refusal extends Error {}

function checksum(state) {
  const total = state.reduce((sum, value) => Math.imul(sum ^ value, 0x01000193), 0x811c9dc5);
  return (total >>> 0).toString(16).padStart(8, "0");
}

const recordOf = (game, { seed, moves, state }) =>
  ({ ...game.record, seed, moves: [...moves], state: checksum(state) });

function resume(game, engine, record) {
  const own = game.record;
  if (record?.format !== own.format) throw new Refusal("web.not_a_save");
  if (record.version !== own.version) throw new Refusal("web.other_version");
  const { seed, moves, players, state } = record;
  const listed = Array.isArray(moves) && moves.length <= game.limits.moves;
  if (!listed || !moves.every(Number.isInteger) || !Number.isSafeInteger(seed) || seed < 0) {
    throw new Refusal("web.damaged");
  }
  const setup = ({ variants, settings }) =>
    JSON.stringify([[variants].flat().sort(), Object.entries(settings ?? {}).sort()]);
  if (players !== own.players || setup(record) !== setup(own)) {
    throw new Refusal(record.game === own.game ? "web.other_setup" : "web.other_game");
  }
  const session = makeSession(game, engine, seed);
  if (moves.every(session.move) && (state ?? checksum(session.state)) === checksum(session.state)) {
    return session;
  }
  throw new Refusal(record.game === own.game ? "web.changed" : "web.other_game");
}
