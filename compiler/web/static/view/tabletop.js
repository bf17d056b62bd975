// Laying the whole table out: tracks and dice, boards, common zones, then a mat for each seat.

import { runningTotals } from "../model/explanations.js";
import { PERSON } from "../model/hot_seat.js";
import { allIn, idOf, maskOf } from "../model/state.js";
import { drawBoard } from "./board.js";
import { drawDice } from "./dice.js";
import { h, picture, seatColour } from "./dom.js";
import { drawGathered, drawReadings, opener, valueText } from "./pieces.js";
import { MOST_IN_HAND, drawRow } from "./rows.js";
import { clickable } from "./selection.js";
import { drawMap } from "./tile_map.js";
/** @import { Gathered, Item, Line, Placement, Reading, Table, Words } from "../model/types.js" */
/** @import { Scene, Take } from "./types.js" */

/** @param {Scene} scene @param {Reading} reading */
function drawTrack(scene, reading) {
  const { game, words } = scene;
  const { gauge, value } = reading;
  const seat = gauge.type === "thing" ? game.players.indexOf(value ?? 0) + 1 : 0;
  const name = [gauge.group, gauge.name].filter((part) => part !== null).map(words.text).join(" · ");
  const left = gauge.clock && gauge.initial > 0 && value !== null;
  return h(`div.track.${gauge.type}`, {
    ...opener(scene, reading),
    "--seat": seatColour(game, seat) ?? scene.marks.find((mark) => mark.gauge === gauge)?.colour,
  },
    picture(game, gauge.icon),
    h("div", {}, h("span", {}, name), h("b", {}, valueText(scene, reading))),
    left && h("i", { "--left": Math.min(1, value / gauge.initial) }));
}

const MOST_VITALS = 2;
const MARK_COLOURS = ["#d1342a", "#1f6fd0", "#7b4bb3"];

/** @param {Scene} scene @param {Item} item @param {{choosing: number, winners: number, bots: string[]}} options */
function drawSeat(scene, item, { choosing, winners, bots }) {
  const { game, words } = scene;
  const { seat } = item;
  const won = allIn(maskOf(seat), winners);
  const marks = game.plan.boards.some(({ cells }) => cells.some(({ id }) => game.plan.pieces[id].owner?.slot && !game.zones[id]));
  const inUse = item.rows.filter(({ count, about }) => count || scene.offered.has(idOf(about)));
  const rows = inUse.map((row) => drawRow(scene, row, item));
  const classes = [seat === choosing && "choosing", !item.rows.length && "bare", scene.viewer.viewers === maskOf(seat) && "own"];
  return h("section.seat", { "--seat": seatColour(game, seat), class: classes },
    h("header", {},
      h("h2", scene.offered.has(item.id) ? clickable(scene, [item]) : {},
        h("span.badge", { "aria-hidden": "true" }, marks ? game.symbols[seat - 1] : seat),
        words.text({ thing: item.id })),
      bots[seat - 1] !== PERSON && h("span.tag", {}, words.label("web.bot")),
      won && h("span.tag.won", {}, words.label("web.winner")),
      drawReadings(scene, item.readings)),
    rows.length > 0 && h("div.rows", {}, rows));
}

/**
 * Cards to choose from that lie nowhere on the table, such as characters, are laid out for it.
 * @param {Scene} scene
 */
function drawOnOffer(scene) {
  const { game, viewer, drawn } = scene;
  const items = [...scene.offered].filter((id) => game.plan.pieces[id].card && viewer.sees(id) && !drawn.has(id));
  if (!items.length || items.length > MOST_IN_HAND) return null;
  const about = { entity: game.plan.pieces[items[0]].kind };
  return drawRow(scene, { about, items: items.map((id) => viewer.item(id)), count: items.length, spread: true });
}

/**
 * @param {Scene} scene @param {Table} table
 * @param {{roll?: Line, gathered: Gathered, fresh: boolean, changed: number[], choosing: number, winners: number, bots: string[],
 *   turning: {turns: Placement[], take: Take}}} options
 */
export function drawTable(scene, table, { roll, gathered, fresh, changed, turning, ...seating }) {
  const { game, viewer } = scene;
  const boards = game.plan.boards.map((board, place) => drawBoard(scene, board, table.boards[place], changed, seating.winners));
  const { map } = game.plan;
  if (map) boards.push(drawMap(scene, map, changed, turning));
  const offTheMap = table.rows.filter(({ about }) => !map || about.thing !== map.zone);
  const [spreads, rows] = [true, false].map((laidOut) =>
    offTheMap.filter(({ spread = false }) => spread === laidOut).map((row) => drawRow(scene, row)));
  const totals = runningTotals(scene.words, viewer).map(({ name, value, parts }) =>
    h("div.track.number.running", {}, h("div", {}, h("span", {}, name), h("b", {}, value)), h("small", {}, parts)));
  const [marking, plain] = [true, false].map((marks) =>
    table.tracks.filter(({ gauge }) => gauge.mark === marks).map((track) => drawTrack(scene, track)));
  const tracks = [plain, marking, totals, roll && drawDice(scene, roll, fresh)];
  const withMats = table.seats.some((seat) => seat.rows.length);
  /** @param {Item[]} seats */
  const mats = (seats) => seats.map((item) => drawSeat(scene, item, seating));
  // Rivals sit across the table, in turn order from the left. A team sits side by side.
  const own = table.seats.findIndex(({ seat }) => viewer.viewers === maskOf(seat));
  const facing = withMats && !boards.length && !game.together;
  const near = Math.max(own, 0);
  const others = [...table.seats.slice(near + 1), ...table.seats.slice(0, near)];
  const across = facing && mats(others);
  const close = mats(facing ? [table.seats[near]] : withMats && boards.length ? [table.seats[near], ...others] : table.seats);
  const classes = [boards.length > 0 && "with-board", (rows.length > 0 || withMats) && "crowded"];
  return h("div.tabletop", { class: classes },
    h("div.tracks", { class: table.tracks.length > 5 && "many" }, tracks),
    h("div.boards", {}, boards),
    h("div.spreads", {}, spreads, drawOnOffer(scene)),
    h("div.beside", {},
      facing && h("div.seats.across", {}, across),
      h("div.rows.common", {}, rows, drawGathered(scene, gathered)),
      h("div.seats.near", {}, close)));
}

/**
 * The clocks and each player's own numbers, in one strip that stays in sight on a small screen.
 * While there are running totals, it has those.
 * @param {Scene} scene @param {Table} table
 */
export function drawVitals(scene, { tracks, seats }) {
  /** @param {Reading} reading */
  const counts = ({ gauge }) => gauge.type === "number" && gauge.steady && gauge.slot !== null;
  const clocks = tracks.filter(({ gauge }) => gauge.clock);
  const totals = runningTotals(scene.words, scene.viewer);
  if (totals.length) return totals.map(({ name, value }) => h("span.reading.modified", {}, name, h("b", {}, value)));
  return [
    drawReadings(scene, (clocks.length ? clocks : tracks.filter(counts)).slice(0, MOST_VITALS), true),
    seats.map(({ seat, readings, rows }) => {
      const characters = rows.flatMap(({ items, about }) => (items.length === 1 && about.entity ? items : []));
      const own = [...readings, ...characters.flatMap((item) => item.readings)].filter(counts).slice(0, MOST_VITALS);
      return own.length > 0 && h("div", { "--seat": seatColour(scene.game, seat) }, h("span.badge", {}, seat), drawReadings(scene, own, true));
    }),
  ];
}

/** The things that marking tracks name, such as the attacker. @param {Words} words @param {Table} table */
export const marksOf = (words, { tracks }) =>
  tracks.filter(({ gauge }) => gauge.mark).map(({ gauge, value }, place) =>
    ({ gauge, id: value ?? 0, name: words.text(gauge.name), colour: MARK_COLOURS[place % MARK_COLOURS.length] }));
