// Drawing a map of tiles, each turned as it lies, with the spaces that are open around it.

import { playerAt } from "../model/state.js";
import { plotsOf } from "../model/tile_map.js";
import { counterPositions, drawCounter, outline } from "./board.js";
import { h, seatColour, svg } from "./dom.js";
import { nameOf, previewOnHover, printedFace, valueText } from "./pieces.js";
import { inStacks } from "./rows.js";
import { clickable } from "./selection.js";
/** @import { Item, Placement, Plot, TileMap } from "../model/types.js" */
/** @import { Scene, Take } from "./types.js" */

const MARGIN = 62;

/** @param {Scene} scene @param {TileMap} map @param {{id: number, seen: boolean}} tile @param {number} angle */
function drawTile(scene, { art, side, shape }, tile, angle) {
  const href = printedFace(scene, tile)?.address ?? (tile.seen && art[scene.game.plan.pieces[tile.id].original]);
  const box = { x: -side / 2, y: -side / 2, width: side, height: side };
  return svg("g.tile", { transform: `rotate(${angle})` },
    href && svg("image", { href, ...box, preserveAspectRatio: "xMidYMid slice" }),
    outline(shape, { class: "rim" }));
}

/** What stands on a thing or lies in it, at `size` times the size that it has on a board.
 * @param {Scene} scene @param {Item} item @param {number} size */
function drawStanding(scene, item, size) {
  const held = item.rows.flatMap(({ about, items }) => (about.thing === item.id ? items : []));
  const stacks = inStacks(scene, [...item.pawns, ...held]);
  const room = counterPositions(stacks.length);
  return svg("g", { transform: `scale(${size})` }, stacks.map((items, at) => drawCounter({ ...scene, through: item.id }, items, room[at])));
}

/** @param {Scene} scene @param {Item} item */
const readingsOf = (scene, { readings }) => readings.map((reading) =>
  scene.words.text(reading.gauge.name) + (reading.gauge.type === "flag" ? "" : ` ${valueText(scene, reading)}`));

/** @param {Scene} scene @param {Item} item */
function drawOwner({ game }, { seat }) {
  return seat > 0 && svg("g.counter", { "--seat": seatColour(game, seat), transform: "scale(.42)" },
    svg("circle.disc", { r: 33 }), svg("text.symbol", {}, seat));
}

/** @param {Scene} scene @param {Item} item */
function describe(scene, item) {
  const owner = item.seat ? [scene.words.text(playerAt(scene.game, item.seat))] : [];
  return [nameOf(scene, item), ...owner, ...readingsOf(scene, item)].join(", ");
}

/** @param {Scene} scene @param {Item} feature @param {number[]} at @param {number} angle */
function drawFeature(scene, feature, at, angle) {
  const isOffered = scene.offered.has(feature.id);
  return svg("g.cell.feature", { ...(isOffered ? clickable(scene, [feature], null) : {}), transform: `rotate(${angle}) translate(${at}) rotate(${-angle})` },
    svg("title", {}, describe(scene, feature)),
    isOffered && svg("circle.halo", { r: 15 }),
    drawOwner(scene, feature),
    drawStanding(scene, feature, 0.45),
    svg("text.name", { y: 20 }, readingsOf(scene, feature).join(" ")));
}

/** @param {Scene} scene @param {TileMap} map @param {Plot} plot @param {number[]} at @param {boolean} changed */
function drawPlot(scene, map, { space, tile, angle, features }, at, changed) {
  const items = tile ? [tile, space] : [space];
  const described = items.map((item) => describe(scene, item)).join(", ");
  return svg("g.cell", {
    ...clickable(scene, items, tile ? undefined : null),
    ...(tile && previewOnHover(scene, tile)),
    tabindex: items.some(({ id }) => scene.offered.has(id)) ? 0 : -1,
    "aria-label": described,
    transform: `translate(${at})`,
    made: (element) => {
      clickable(scene, items).made?.(element);
      element.classList.toggle("changed", changed);
    },
  },
  svg("title", {}, described),
  tile ? drawTile(scene, map, tile, angle) : outline(map.shape, { class: "open", transform: "scale(.9)" }),
  outline(map.shape, { class: "halo", transform: "scale(.9)" }),
  !tile && svg("text.number", {}, map.spaces.indexOf(space.id) + 1),
  tile && [drawOwner(scene, tile), svg("text.name", { y: 41 }, readingsOf(scene, tile).join(" "))],
  tile && features.map((feature, place) => drawFeature(scene, feature, map.features[tile.id][place].at, angle)),
  items.map((item) => drawStanding(scene, item, 0.6)));
}

/**
 * A button for each way to turn the tile. While the pointer or the keyboard is on one, the map shows it in place.
 * @param {Scene} scene @param {TileMap} map @param {Placement[]} turns @param {SVGElement} trial @param {Take} take
 */
function drawTurns(scene, map, turns, trial, take) {
  const half = map.side / 2;
  const buttons = turns.map(({ offer, tile, angle }, place) => {
    const face = () => drawTile(scene, map, { id: tile, seen: true }, angle);
    const tryIt = () => trial.replaceChildren(face(), outline(map.shape, { class: "tried" }));
    if (place === 0) tryIt();
    return h("button.turn", { onclick: () => take(offer), onpointerenter: tryIt, onfocus: tryIt, "aria-label": offer.text },
      svg("svg", { class: map.shape, viewBox: `${-half} ${-half} ${map.side} ${map.side}` }, face()), `${angle}°`);
  });
  return h("div.turns", {}, buttons);
}

/** @param {Scene} scene @param {TileMap} map @param {number[]} changed @param {{turns: Placement[], take: Take}} turning */
export function drawMap(scene, map, changed, { turns, take }) {
  const plots = plotsOf(map, scene.viewer);
  const points = plots.map(({ column, row }) => [column * map.pitch[0], row * map.pitch[1]]);
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const along = points.map((point) => point[axis]);
    return [Math.min(...along) - MARGIN, Math.max(...along) - Math.min(...along) + 2 * MARGIN];
  });
  const tried = points[plots.findIndex(({ space }) => space.id === turns[0]?.space)];
  const trial = svg("g.trial", { transform: tried && `translate(${tried})` });
  const drawn = plots.map((plot, place) => drawPlot(scene, map, plot, points[place], changed.includes(plot.tile?.id ?? 0)));
  return h("section.board.tiled", { "--ratio": width / height, "--cells": width / 100, "aria-label": scene.words.text({ thing: map.zone }) },
    svg("svg", { class: map.shape, viewBox: `${left} ${top} ${width} ${height}` }, drawn, trial),
    tried && drawTurns(scene, map, turns, trial, take));
}
