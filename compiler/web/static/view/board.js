// Drawing a board of squares, of hexes or of linked places. A cell is 100 units across.

import { winningLine } from "../model/highlights.js";
import { playerAt } from "../model/state.js";
import { h, picture, seatColour, svg } from "./dom.js";
import { marksOn, nameOf, previewOnHover, valueText } from "./pieces.js";
import { inStacks } from "./rows.js";
import { clickable } from "./selection.js";
/** @import { Board, Cell, Game, Gauge, Item, Words } from "../model/types.js" */
/** @import { Attributes, Context, Scene } from "./types.js" */

const VALUE_PLACES = [[-19, 31], [19, 31], [-26, -26]];
const HEX_RADIUS = 100 / Math.sqrt(3);

/** @param {Board["shape"]} shape @param {Attributes} attributes */
export function outline(shape, attributes) {
  if (shape === "squares") return svg("rect", { x: -50, y: -50, width: 100, height: 100, ...attributes });
  if (shape === "free") return svg("circle", { r: 50, ...attributes });
  const corners = [0, 1, 2, 3, 4, 5].map((corner) =>
    [Math.sin, Math.cos].map((along) => (along((corner * Math.PI) / 3) * HEX_RADIUS).toFixed(2)));
  return svg("polygon", { points: corners.join(" "), ...attributes });
}

/** @param {Game} game @param {number} icon @param {number} size @param {Attributes} attributes */
const boardIcon = (game, icon, size, attributes = {}) =>
  svg("image", { href: game.pictures[icon], x: -size / 2, y: -size / 2, width: size, height: size, ...attributes });

/**
 * Where one, two, three or more counters stand in a cell, and how large each is.
 * @param {number} count @returns {number[][]}
 */
export function counterPositions(count) {
  if (count === 1) return [[0, 0, 1]];
  const scale = count === 2 ? 0.7 : count <= 4 ? 0.6 : 0.45;
  return Array.from({ length: count }, (_, place) => {
    const angle = (place / count) * 2 * Math.PI - Math.PI / 2;
    const reach = count === 2 ? 23 : count <= 4 ? 25 : 30;
    return [Math.sin(angle) * reach, -Math.cos(angle) * reach, scale];
  });
}

/**
 * What tells a counter from others that are drawn alike: the number in its name, or its initials.
 * @param {Context} context @param {number} id
 */
function tagOf({ game, words }, id) {
  const { pieces } = game.plan;
  const { icon, symbol, colour } = pieces[id];
  const name = words.text({ thing: id });
  const hasLookalike = (icon || symbol) && pieces.some((other, thing) =>
    other && other.icon === icon && other.symbol === symbol && other.colour === colour && words.text({ thing }) !== name);
  return hasLookalike ? (/\d+/.exec(name)?.[0] ?? name.match(/\p{Lu}/gu)?.slice(0, 2).join("") ?? "") : "";
}

/** @param {Scene} scene @param {Item[]} items @param {number[]} position */
export function drawCounter(scene, items, [x, y, scale]) {
  const { game } = scene;
  const [item] = items;
  const { icon, colour, symbol } = item.seen ? game.plan.pieces[item.id] : { icon: 0, colour: null, symbol: "?" };
  const name = nameOf(scene, item);
  const tag = item.seen && items.length === 1 && tagOf(scene, item.id);
  const values = item.readings.filter(({ gauge, modified }) => gauge.type === "number" && gauge.icon && (gauge.slot !== null || modified));
  return svg("g.counter", {
    ...clickable(scene, items),
    ...previewOnHover(scene, item),
    transform: `translate(${x} ${y}) scale(${scale})`,
    "--seat": seatColour(game, item.seat) ?? colour,
  },
  svg("title", {}, name),
  marksOn(scene, items).map(({ colour }) => svg("circle.ring", { r: 43, "--mark": colour })),
  svg("circle.disc", { r: 31, class: icon && "pictured" }),
  icon ? boardIcon(game, icon, 44) : svg("text.symbol", {}, symbol ?? (game.players.includes(item.id) ? item.seat : [...name][0])),
  items.length > 1 && svg("g.tally", { transform: "translate(24 -24)" },
    svg("circle", { r: 14 }), svg("text", {}, items.length)),
  tag && svg("text.tag", { x: 8, y: -33 }, tag),
  values.slice(0, VALUE_PLACES.length).map((reading, place) =>
    svg("g.value", { class: reading.modified && "modified", transform: `translate(${VALUE_PLACES[place]}) scale(.8)` },
      svg("rect", { x: -21, y: -12, width: 42, height: 24, rx: 12 }),
      boardIcon(game, reading.gauge.icon, 19, { x: -19 }),
      svg("text", { x: 9 }, valueText(scene, reading)))));
}

/** @param {Words} words @param {Gauge} gauge */
const flagMark = (words, { colour, icon, symbol, name }) =>
  colour || icon ? null : (symbol ?? [...words.text(name)][0].toLowerCase());

/** @param {Context} context @param {Item[]} cells */
function drawKey({ game, words }, cells) {
  const flags = cells.flatMap(({ readings }) => readings).filter(({ gauge }) => gauge.type === "flag");
  const each = new Map(flags.map(({ gauge }) => [words.text(gauge.name), gauge]));
  return h("p.key", {}, [...each].map(([name, gauge]) =>
    h("span", {}, h("i", { "--ground": gauge.colour }, picture(game, gauge.icon) ?? flagMark(words, gauge)), name)));
}

/** @param {Scene} scene @param {Board} board @param {Cell} place @param {Item} cell @param {boolean} changed */
function drawCell(scene, board, { name, at: [x, y], dark }, cell, changed) {
  const { game, words } = scene;
  const piece = game.plan.pieces[cell.id];
  const flags = cell.readings.filter(({ gauge, value }) => gauge.type === "flag" && value);
  const numbers = cell.readings.filter(({ gauge, value }) => gauge.type === "number" && value);
  const colour = flags.findLast(({ gauge }) => gauge.colour)?.gauge.colour ?? piece.colour;
  const icon = piece.icon || flags.find(({ gauge }) => gauge.icon)?.gauge.icon;
  const marks = [piece.symbol, ...flags.map(({ gauge }) => flagMark(words, gauge))];
  const stacks = inStacks(scene, [...cell.pawns, ...cell.rows.flatMap((row) => row.items)]);
  const room = counterPositions(stacks.length);
  const owner = cell.seat ? [words.text(playerAt(game, cell.seat))] : [];
  const described = [nameOf(scene, cell), ...owner, ...flags.map(({ gauge }) => words.text(gauge.name))];
  const hasMoreToRead = flags.length + numbers.length > 0 || Boolean(words.printed.texts[cell.id]);
  const label = board.shape === "free" ? described[0] : board.shape === "hexes" && name.length <= 3 && name;
  return svg(changed ? "g.cell.changed" : "g.cell", {
    ...clickable(scene, [cell], hasMoreToRead ? undefined : null),
    tabindex: scene.offered.has(cell.id) ? 0 : -1,
    "aria-label": described.join(", "),
    transform: `translate(${x} ${y})`,
  },
  svg("title", {}, described.join(", ")),
  outline(board.shape, { class: ["ground", dark && "dark"], "--ground": colour }),
  board.upright && svg("circle.hole", { r: 40 }),
  outline(board.upright ? "free" : board.shape, { class: "halo", transform: board.upright ? "scale(.8)" : "scale(.9)" }),
  icon && boardIcon(game, icon, 64, { opacity: stacks.length ? 0.35 : 0.9 }),
  label && svg("text.name", board.shape === "free" ? { y: 64, class: "edge" } : { y: -41 }, label),
  svg("text.name", { y: 41 }, [...marks.filter(Boolean), ...numbers.map(({ value }) => value)].join(" ")),
  cell.seat > 0 && (game.zones[cell.id] || stacks.length
    ? outline(board.shape, { class: "claimed", transform: "scale(.93)", "--seat": seatColour(game, cell.seat) })
    : svg("g.counter", { "--seat": seatColour(game, cell.seat) },
      svg("circle.disc", { r: board.upright ? 39 : 36 }), svg("text.symbol", {}, game.symbols[cell.seat - 1]))),
  stacks.map((items, at) => drawCounter({ ...scene, through: cell.id }, items, room[at])));
}

/** @param {Board} board */
function drawCoordinates({ columns, rows }) {
  return [
    columns.map(([name, x]) => svg("text.edge", { x, y: rows[0][1] + 68 }, name)),
    rows.map(([name, y]) => svg("text.edge", { x: columns[0][1] - 68, y }, name)),
  ];
}

/** @param {Scene} scene @param {Board} board @param {Item[]} cells @param {number[]} changed @param {number} winners */
export function drawBoard(scene, board, cells, changed, winners) {
  if (!cells.length) return null;
  const points = board.cells.map((cell) => cell.at);
  const at = new Map(board.cells.map(({ id }, place) => [id, points[place]]));
  const margin = board.shape === "hexes" ? 62 : 86;
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const along = points.map((point) => point[axis]);
    return [Math.min(...along) - margin, Math.max(...along) - Math.min(...along) + 2 * margin];
  });
  const links = board.shape === "free" && board.cells.flatMap(({ id, neighbours: others }) =>
    others.filter((other) => at.has(other)).map((other) => svg("path.link", { d: `M${at.get(id)}L${at.get(other)}` })));
  const line = scene.game.winsByLines ? winningLine(board, cells, changed, winners) : [];
  const title = scene.words.text({ thing: board.thing });
  return h("section.board", { "--ratio": width / height, "--cells": width / 100, "aria-label": title },
    svg("svg", { class: [board.shape, board.upright && "upright"], viewBox: `${left} ${top} ${width} ${height}` },
      links,
      board.cells.map((cell, place) => drawCell(scene, board, cell, cells[place], changed.includes(cell.id))),
      line.length > 0 && svg("path.winning", { d: `M${line.map((cell) => cell.at).join("L")}` }),
      drawCoordinates(board)),
    drawKey(scene, cells));
}
