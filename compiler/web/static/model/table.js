// The table as some seats see it at one moment: the twin of play/table.py, which explains it.

import { allIn, contentsOf, idOf, placeOf, readGauge, seenBy, slotOf } from "./state.js";
/** @import { Engine, Game, Gauge, Item, Reading, Remarked, Row, State, Table, Viewer } from "./types.js" */

/** @param {Game} game @param {Engine} engine @param {State} state @param {number} viewers @param {bigint} seed
 * @param {{standing?: Remarked[], pooled?: boolean}} more With `pooled`, they see whatever any of them sees. */
export function makeViewer(game, engine, state, viewers, seed, { standing: remarks = [], pooled = false } = {}) {
  const { plan } = game;
  const { pieces } = plan;
  /** @param {Gauge} gauge */
  const read = (gauge) => readGauge(gauge, state);
  /** @param {Gauge} gauge */
  const knows = (gauge) => allIn(viewers, gauge.knowers) || (gauge.revealed !== null && state[gauge.revealed] !== 0);
  /** @param {number} id */
  const sees = (id) => (pooled ? (viewers & seenBy(game, state, id)) !== 0 : allIn(viewers, seenBy(game, state, id)));
  /** @param {number} id */
  const depthOf = (id) => (game.depth && state[slotOf(game.depth, [id])]) ?? 0;
  /** @param {number} id */
  const seatOf = (id) => game.players.indexOf(id) + 1;

  /** @param {number} id */
  function present(id) {
    const { when, unless, shown } = pieces[id];
    return when && knows(when) ? (read(when) !== 0) !== unless : shown !== false;
  }

  /** @param {number} id */
  const liesFree = (id) => !placeOf(game, state, id) && present(id);
  const standing = plan.pawns.filter((id) => pieces[id].stands && knows(pieces[id].stands) && present(id));

  /** @param {number} id */
  function seat(id) {
    const { owner } = pieces[id];
    if (!owner) return seatOf(id);
    return (sees(id) || owner.slot !== null) && knows(owner) ? seatOf(read(owner)) : 0;
  }

  /** @param {Gauge[]} gauges */
  const readings = (gauges) =>
    gauges
      .map((gauge) => ({ gauge, value: knows(gauge) ? read(gauge) : null }))
      .filter(({ gauge, value }) => value !== 0 || gauge.steady);

  /** Each row of the remarks of one kind that these viewers may know. @param {string} kind */
  const rowsOf = (kind) => remarks.filter(({ remark }) => remark.kind === kind).flatMap(({ remark, columns: [ids, values, masks] }) =>
    ids.flatMap((id, row) => ((pooled ? viewers & masks[row] : allIn(viewers, masks[row])) ? { remark, id, value: values[row] } : [])));
  const [figures, listed] = [rowsOf("figure"), rowsOf("list")];

  /** A thing's readings, with each field that the rules add to as it counts. @param {number} id @param {Reading[]} own */
  function asTheyCount(id, own) {
    const counted = figures.flatMap(({ remark, id: of, value }) =>
      (of === id && remark.kind === "figure" ? { gauge: remark.gauge, value, modified: true } : []));
    return [...own.filter(({ gauge }) => !counted.some((one) => one.gauge.field === gauge.field)), ...counted];
  }

  /** The lists that are shown on a thing: its own, and those of the parts that are written on it. @param {number} id */
  function listsOn(id) {
    const own = listed.filter((row) => row.id === id || (pieces[row.id].whole === id && !pieces[row.id].card));
    return [...new Set(own.map((row) => row.id))].map((of) => own.filter((row) => row.id === of).map(({ value }) => value));
  }

  /** @param {number} id */
  function appears(id) {
    const piece = pieces[id];
    if (!liesFree(id) || !sees(id)) return false;
    if (piece.appears !== "once used") return piece.appears === "always";
    const gauges = [...piece.gauges, piece.owner, piece.stands].filter((gauge) => gauge !== null);
    if (gauges.some((gauge) => knows(gauge) && read(gauge) !== gauge.initial)) return true;
    return [id, ...piece.zones].some((zone) => game.zones[zone] && state[game.zones[zone].count]);
  }

  /** @param {number} zone @returns {number[]} */
  function lying(zone) {
    const held = contentsOf(game, state, zone);
    if (game.zones[zone].ordered) return held;
    const hidden = held.filter((id) => !sees(id)).map((id) => ({ id, lot: engine.dice(seed, id).state }));
    hidden.sort((a, b) => pieces[a.id].back - pieces[b.id].back || (a.lot < b.lot ? -1 : 1));
    const settled = new Map(held.map((id) => [depthOf(id), id]));
    const others = [...held.filter(sees), ...hidden.map(({ id }) => id)].filter((id) => !depthOf(id));
    return held.map((_, place) => settled.get(held.length - place) ?? others.splice(0, 1)[0]);
  }

  /** @param {number} id @param {number[]} within @returns {Row} */
  function zone(id, within) {
    const held = lying(id);
    const { pile } = pieces[id];
    const items = held.filter(present).slice(pile ? -1 : 0).map((found) => item(found, within));
    if (game.zones[id].shuffled && held.length > 1 && items[0]?.seen && !depthOf(items[0].id)) {
      items[0] = { id: items[0].id, seen: false, seat: 0, readings: [], lists: [], rows: [], pawns: [] };
    }
    return { about: { thing: id }, items, count: held.length, pile };
  }

  /** @param {number[]} ids @param {boolean} empty @param {number[]} within @returns {Row[]} */
  const zones = (ids, empty, within = []) =>
    ids.filter(present).map((id) => zone(id, within))
      .filter(({ count, about }) => count || (empty && !pieces[idOf(about)].passing));

  /** @param {number} id @returns {Row} */
  function opened(id) {
    const items = lying(id).map((found) => item(found));
    return { about: { thing: id }, items, count: items.length };
  }

  /** @param {number[]} ids @param {number[]} within @returns {Row[]} */
  function byKind(ids, within = []) {
    const kinds = [...new Set(ids.map((id) => pieces[id].kind))];
    return kinds.map((entity) => {
      const items = ids.filter((id) => pieces[id].kind === entity).map((id) => item(id, within));
      return { about: { entity }, items, count: items.length };
    });
  }

  /** @param {number} id @param {number[]} within @param {Row[]} more @returns {Item} */
  function item(id, within = [], more = []) {
    const piece = pieces[id];
    const [seen, again, path] = [sees(id), within.includes(id), [...within, id]];
    /** @type {Row[]} */
    const rows = [];
    if (seen && !again) {
      if (game.zones[id]) rows.push(...[zone(id, path)].filter((row) => row.count));
      rows.push(...zones(piece.zones, seatOf(id) > 0, path));
      rows.push(...byKind(piece.parts.filter(appears), path));
    }
    rows.push(...more);
    const here = rows.flatMap((row) => row.items).filter((found) => found.seen).map((found) => found.id);
    /** @param {Reading} reading */
    const saidTwice = ({ gauge, value }) => gauge.type === "thing" && here.includes(value ?? 0);
    const pawns = again ? [] : standing.filter((pawn) => pieces[pawn].stands && read(pieces[pawn].stands) === id);
    return {
      id,
      seen,
      seat: seat(id),
      readings: seen ? asTheyCount(id, readings(piece.gauges).filter((reading) => !saidTwice(reading))) : [],
      lists: seen ? listsOn(id) : [],
      rows,
      pawns: pawns.map((pawn) => item(pawn, [...path, pawn])),
    };
  }

  /** @returns {Table} */
  function table() {
    const wholes = plan.spreads.filter(knows).map(read).filter(Boolean);
    /** @param {number} whole */
    const visitors = (whole) => standing.filter((id) => pieces[id].card && pieces[id].stands && read(pieces[id].stands) === whole);
    const loose = plan.loose.filter((id) => appears(id) && !wholes.flatMap(visitors).includes(id));
    /** @param {number} at */
    const looseRows = (at) => byKind(loose.filter((id) => seat(id) === at));
    const spreads = wholes.map((whole) => {
      const items = [...plan.laidOut[whole], ...visitors(whole)].filter(liesFree).map((id) => item(id));
      return { about: { thing: whole }, items, count: items.length, spread: true };
    });
    return {
      tracks: readings(plan.tracks),
      boards: plan.boards.map((board) => board.cells.map(({ id }) => item(id))),
      rows: [...spreads, ...zones(plan.zones, true), ...looseRows(0)],
      seats: game.players.map((id, place) => item(id, [], looseRows(place + 1))),
    };
  }

  return { standing: remarks, state, viewers, seed, pooled, sees, lying, opened, item, table };
}

/**
 * The cells that would look otherwise to the same viewer in another state.
 * @param {Game} game @param {Engine} engine @param {Viewer} viewer @param {State} state
 */
export function cellsChanged(game, engine, viewer, state) {
  const other = makeViewer(game, engine, state, viewer.viewers, viewer.seed, viewer);
  /** @param {Item} item */
  const look = (item) => JSON.stringify(item, (key, value) => (key === "gauge" ? value.slot : value));
  const cells = game.plan.boards.flatMap((board) => board.cells.map(({ id }) => id));
  return cells.filter((id) => look(viewer.item(id)) !== look(other.item(id)));
}
