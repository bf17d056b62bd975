// Saved games, in the format of playing/records.py.

// Its message is the key of a sentence in the file of words.
class Refusal extends Error {}

function crc32(text) {
  let crc = -1;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit += 1) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

// The twin of playing/positions.py.
function checksum(game, state) {
  let total = 0;
  for (const [slot, label, initial, isThing] of game.facts) {
    const value = state[slot];
    if (value !== initial) total = (total + crc32(`${label}=${(isThing && game.names[value]) || value}`)) >>> 0;
  }
  return total.toString(16).padStart(8, "0");
}

const recordOf = (game, { seed, moves, state }) =>
  ({ ...game.record, seed, moves: [...moves], state: checksum(game, state) });

// An editor may have saved it again, in UTF-16.
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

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
  if (moves.every(session.move) && [undefined, null, checksum(game, session.state)].includes(state)) {
    return session;
  }
  throw new Refusal(record.game === own.game ? "web.changed" : "web.other_game");
}
