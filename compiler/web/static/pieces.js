// Drawing cards, tokens, values and rows of them.
// `scene` has the game, its words, the viewer, and what a click on a thing is to do.

const MOST_SPREAD = 14;
const faceAddresses = new Map();

const nameOf = (scene, { id, seen }) => scene.words.text(seen ? { thing: id } : { back: id });

function printedFace({ words }, { id, seen }) {
  const face = words.printed.faces[(seen ? words.printed.fronts : words.printed.backs)[id]];
  if (face && !faceAddresses.has(face)) {
    faceAddresses.set(face, URL.createObjectURL(new Blob([face], { type: "image/svg+xml" })));
  }
  return faceAddresses.get(face);
}

// What makes an element answer clicks and keys for any of `items`.
function handles(scene, items) {
  const target = items.find(({ id }) => scene.offered.has(id));
  const act = (event) => {
    event.stopPropagation();
    if (target) scene.pick(target.id);
    else scene.inspect(items[0]);
  };
  return {
    class: [target && "offered", items.some(({ id }) => scene.picked.includes(id)) && "picked"],
    role: "button",
    tabindex: target ? 0 : -1,
    "aria-label": nameOf(scene, items[0]),
    onclick: act,
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      act(event);
    },
  };
}

function valueText(scene, { gauge, value }) {
  if (value === null) return "?";
  return scene.words.text(veiled(valueOf(scene.game, value, gauge.type), scene.viewer.sees));
}

function drawReading(scene, reading, brief = false) {
  const { game, words } = scene;
  const { gauge, value } = reading;
  const name = words.text(gauge.name);
  const isFlag = gauge.type === "flag" && value !== null;
  const named = gauge.type === "thing" && value && scene.viewer.sees(value);
  const icon = picture(game, gauge.icon || (named && game.plan.pieces[value].icon));
  const mute = brief && !isFlag && (icon || named);
  return h("span.reading", { class: isFlag && "flag", title: name },
    icon, h(mute ? "span.unseen" : "span", {}, name), !isFlag && h("b", {}, valueText(scene, reading)));
}

// The values of one field for several things, such as a purse, stand under its name.
function drawReadings(scene, readings, brief = false) {
  const groups = [...new Set(readings.map(({ gauge }) => gauge.group?.entity))];
  const drawn = groups.map((entity) => {
    const own = readings.filter(({ gauge }) => gauge.group?.entity === entity);
    const each = own.map((reading) => drawReading(scene, reading, brief || Boolean(entity)));
    return entity ? h("span.grouped", {}, h("span", {}, scene.words.text({ entity })), each) : each;
  });
  return readings.length ? h("div.readings", {}, drawn) : null;
}

function drawFace(scene, item) {
  const { game } = scene;
  const [name, address] = [nameOf(scene, item), printedFace(scene, item)];
  if (address) return h("img.face", { src: address, alt: name, draggable: "false" });
  if (!item.seen) return h("div.face.plain.back", {}, h("span", {}, name));
  const { icon, colour } = game.plan.pieces[item.id];
  return h("div.face.plain", { "--ink": colour }, h("span", {}, name), picture(game, icon));
}

function drawPawn(scene, item) {
  const { icon, colour, symbol } = item.seen ? scene.game.plan.pieces[item.id] : {};
  const name = nameOf(scene, item);
  return h("span.pawn", { "--seat": seatColour(scene.game, item.seat) ?? colour, title: name },
    symbol ?? picture(scene.game, icon), h("span", {}, name));
}

function drawCard(scene, items, count) {
  const [item] = items;
  const zoom = (event) => {
    event.stopPropagation();
    scene.inspect(item);
  };
  const isOffered = items.some(({ id }) => scene.offered.has(id));
  const card = h("div.card", { ...handles(scene, items), "--seat": seatColour(scene.game, item.seat) },
    drawFace(scene, item),
    count > 1 && h("span.count", {}, count),
    item.pawns.length > 0 && h("div.pawns", {}, item.pawns.map((pawn) => drawPawn(scene, pawn))));
  card.classList.toggle("stack", count > 1);
  card.addEventListener("pointerenter", (event) => scene.preview(item, event));
  card.addEventListener("pointerleave", () => scene.preview(null));
  const label = scene.words.label("web.look", { what: nameOf(scene, item) });
  const lens = isOffered && item.seen &&
    h("button.lens", { onclick: zoom, "aria-label": label, tabindex: -1 }, glyph("zoom"));
  const readings = drawReadings(scene, item.readings, true);
  if (!item.rows.length) return h("div.piece", {}, card, lens, readings);
  const rows = item.rows.map((row) => drawRow(scene, row, item));
  return h("div.piece.holder", {}, h("div.piece", {}, card, lens), h("div.held", {}, readings, rows));
}

function drawToken(scene, items, count) {
  const [item] = items;
  const { game, words } = scene;
  const { icon, colour } = item.seen ? game.plan.pieces[item.id] : {};
  const holdsOnly = item.rows.length && icon && scene.depth > 0;
  const chip = h("div.token", { ...handles(scene, items), "--seat": seatColour(game, item.seat) ?? colour },
    picture(game, icon),
    h(holdsOnly ? "span.unseen" : "span", {}, nameOf(scene, item)),
    count > 1 && h("b", {}, `× ${count}`),
    drawReadings(scene, item.readings, true),
    item.pawns.map((pawn) => drawPawn(scene, pawn)));
  chip.title = words.text(item.seen ? { thing: item.id } : { back: item.id });
  if (!item.rows.length) return chip;
  return h("div.nest", {}, chip, item.rows.map((row) => drawRow(scene, row, item)));
}

// Copies, and things that look alike from the back, lie in one stack unless one can be picked.
function stacked(scene, items) {
  const { pieces } = scene.game.plan;
  const likeness = (item) => {
    const bare = !item.readings.length && !item.rows.length && !item.pawns.length;
    if (!bare || (!item.seen && scene.offered.has(item.id))) return item;
    return item.seen ? `${pieces[item.id].original} ${item.seat}` : `back ${pieces[item.id].back}`;
  };
  const stacks = [];
  for (const item of items) {
    if (stacks.length && likeness(stacks.at(-1)[0]) === likeness(item)) stacks.at(-1).push(item);
    else stacks.push([item]);
  }
  return stacks;
}

function drawRow(scene, row, holder = null) {
  const { game, words } = scene;
  const { pieces } = game.plan;
  const inner = { ...scene, depth: scene.depth + (holder && !game.players.includes(holder.id) ? 1 : 0) };
  const stacks = row.spread ? row.items.map((item) => [item]) : stacked(scene, row.items);
  const drawn = stacks.map((items) =>
    (pieces[items[0].id].card ? drawCard : drawToken)(inner, items, row.pile ? row.count : items.length));
  const crowded = stacks.length > MOST_SPREAD || (stacks.length > 5 && !holder);
  const fanned = crowded && !row.spread && row.items.every((item) => pieces[item.id].card && !item.rows.length);
  const { thing } = row.about;
  const own = holder && thing === holder.id;
  const target = thing && !own && !row.spread && scene.offered.has(thing);
  const heading = !own && (inner.depth === 0 || thing) &&
    h("h3", target ? handles(scene, [{ id: thing, seen: true }]) : {},
      thing && picture(game, pieces[thing].icon), words.heading(row.about),
      thing && !row.spread && row.count > 1 && !row.pile && h("span.total", {}, row.count));
  return h("section.row", { class: [row.spread && "spread", !row.count && "empty", inner.depth > 0 && "inner"] },
    heading,
    row.count ? h("div.things", { class: fanned && "fanned", "--count": stacks.length }, drawn) : h("div.vacant", {}, words.label("play.empty")));
}
