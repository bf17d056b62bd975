// The map of tiles in a state: the twin of play/tile_map.py, which explains it.

import { contentsOf } from "./state.js";
/** @import { Engine, Game, Offer, Placement, Plot, State, TileMap, Viewer } from "./types.js" */

const MOST_TRIED = 12;

/** The tiles on the map, and then the open spaces. @param {TileMap} map @param {Viewer} viewer @returns {Plot[]} */
export function plotsOf({ zone, slots, steps, spaces, features }, viewer) {
  const { state } = viewer;
  /** @param {number} id */
  const plot = (id) => ({ space: viewer.item(id), column: state[slots.column + id], row: state[slots.row + id], angle: 0, features: [] });
  const laid = viewer.opened(zone).items.map((tile) => ({
    ...plot(state[slots.space + tile.id]),
    tile,
    angle: tile.seen ? state[slots.angle + tile.id] : 0,
    features: tile.seen ? features[tile.id].map(({ id }) => viewer.item(id)) : [],
  }));
  const taken = new Set(laid.map(({ column, row }) => `${column} ${row}`));
  const open = spaces.filter((id) => state[slots.charted + id]).map(plot).filter(({ column, row }) =>
    !taken.has(`${column} ${row}`) && steps.some(([across, up]) => taken.has(`${column + across} ${row + up}`)));
  return [...laid, ...(open.length ? open : [plot(spaces[0])])];
}

/**
 * Where several offers lay one tile on one space and differ in how it is turned: each, with its angle.
 * @param {Game} game @param {Engine} engine @param {Viewer} viewer @param {Offer[]} offers @returns {Placement[]}
 */
export function turnsOffered(game, engine, viewer, offers) {
  const { map } = game.plan;
  if (!map || offers.length > MOST_TRIED) return [];
  const before = contentsOf(game, viewer.state, map.zone);
  const placements = offers.flatMap((offer) => {
    const { state } = engine.step(viewer.state, offer.number);
    const [tile, ...others] = contentsOf(game, state, map.zone).filter((id) => !before.includes(id));
    if (!tile || others.length || !viewer.sees(tile)) return [];
    return { offer, tile, space: state[map.slots.space + tile], angle: state[map.slots.angle + tile] };
  });
  const alike = placements.every(({ tile, space }) => tile === placements[0].tile && space === placements[0].space);
  return alike && new Set(placements.map(({ angle }) => angle)).size > 1 ? placements : [];
}

/** The tiles that lie otherwise in another state. @param {Game} game @param {State} state @param {State} other */
export function tilesChanged(game, state, other) {
  const { map } = game.plan;
  if (!map) return [];
  const was = contentsOf(game, other, map.zone);
  return contentsOf(game, state, map.zone).filter((id) =>
    !was.includes(id) || [map.slots.space, map.slots.angle].some((slot) => state[slot + id] !== other[slot + id]));
}
