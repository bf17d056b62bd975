// Laying the whole table out: tracks and dice, boards, common zones, then a mat for each seat.

function drawTrack(scene, reading) {
  const { game, words } = scene;
  const { gauge, value } = reading;
  const seat = gauge.type === "thing" ? game.players.indexOf(value) + 1 : 0;
  const name = [gauge.group, gauge.name].filter(Boolean).map(words.text).join(" · ");
  const left = gauge.clock && gauge.initial > 0 && value !== null;
  return h("div.track", { "--seat": seatColour(game, seat), class: gauge.type },
    picture(game, gauge.icon),
    h("div", {}, h("span", {}, name), h("b", {}, valueText(scene, reading))),
    left && h("i", { "--left": Math.min(1, value / gauge.initial) }));
}

const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

function drawDie(scene, face) {
  const name = scene.words.text(face);
  const icon = face?.thing && scene.game.plan.pieces[face.thing].icon;
  const pips = typeof face === "number" && face > 0 && PIPS[face];
  const drawn = pips
    ? svg("svg", { viewBox: "-2 -2 4 4" },
      pips.map((pip) => svg("circle", { cx: (pip % 3) - 1, cy: Math.floor(pip / 3) - 1, r: 0.38 })))
    : picture(scene.game, icon) ?? name;
  return h("span.die", { role: "img", "aria-label": name, title: name }, drawn);
}

function drawDice(scene, roll, fresh) {
  return h("div.track.dice", { class: fresh && "fresh" },
    h("div", {}, h("span", {}, scene.words.text(roll.values.die)),
      h("div.faces", {}, roll.gathered.map((face) => drawDie(scene, face)))));
}

function drawSeat(scene, item, { choosing, winners, bots }) {
  const { game, words } = scene;
  const { seat } = item;
  const won = allIn(maskOf(seat), winners);
  const marks = game.plan.boards.some(({ cells }) => cells.some(({ id }) => game.plan.pieces[id].owner?.slot && !game.zones[id]));
  const rows = item.rows.map((row) => drawRow(scene, row, item));
  const classes = [seat === choosing && "choosing", !rows.length && "bare", scene.viewer.viewers === maskOf(seat) && "own"];
  return h("section.seat", { "--seat": seatColour(game, seat), class: classes },
    h("header", {},
      h("h2", scene.offered.has(item.id) ? handles(scene, [item]) : {},
        h("span.badge", { "aria-hidden": "true" }, marks ? game.symbols[seat - 1] : seat),
        words.text({ thing: item.id })),
      bots[seat - 1] !== PERSON && h("span.tag", {}, words.label("web.bot")),
      won && h("span.tag.won", {}, words.label("web.winner")),
      drawReadings(scene, item.readings)),
    rows.length > 0 && h("div.rows", {}, rows));
}

// Cards shrink until the table fits, and failing that what can be picked is brought into view.
function fitTable(table) {
  for (const scale of [1, 0.88, 0.76, 0.66]) {
    table.style.setProperty("--scale", table.clientWidth < 600 ? 1 : scale);
    if (table.scrollHeight <= table.clientHeight) return;
  }
  table.querySelector(".offered")?.closest(".row, .board")?.scrollIntoView({ block: "nearest" });
}

function drawTable(scene, table, { roll, fresh, ...seating }) {
  const { game, viewer } = scene;
  const boards = game.plan.boards.map((board, place) => drawBoard(scene, board, table.boards[place]));
  const rows = table.rows.map((row) => drawRow(scene, row));
  // Whoever is looking has their own mat nearest to the middle of the table.
  const seats = [...table.seats].sort(
    (a, b) => (viewer.viewers === maskOf(b.seat)) - (viewer.viewers === maskOf(a.seat)),
  );
  const steady = table.seats.every((seat) => !seat.rows.length);
  const tracks = [table.tracks.map((track) => drawTrack(scene, track)), roll && drawDice(scene, roll, fresh)];
  const crowded = rows.length > 0 || !steady;
  return h("div.tabletop", { class: [boards.length > 0 && "with-board", crowded && "crowded"] },
    h("div.tracks", { class: table.tracks.length > 5 && "many" }, tracks),
    h("div.boards", {}, boards),
    h("div.rows.common", {}, rows),
    h("div.seats", {}, (steady ? table.seats : seats).map((item) => drawSeat(scene, item, seating))));
}
