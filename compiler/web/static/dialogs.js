// What opens over the table: a new game, the menu, the rules, one thing up close, the curtain.

const PERSON = "person";

function openDialog(name, words, label, content, closable = true) {
  document.querySelector("dialog")?.remove();
  const dialog = h(`dialog.${name}`, {
    "aria-label": label,
    onclose: () => dialog.remove(),
    oncancel: (event) => closable || event.preventDefault(),
    onclick: ({ target }) => closable && target === dialog && dialog.close(),
  },
  h("div.sheet", {}, content,
    closable && h("button.close", { onclick: () => dialog.close(), "aria-label": words.label("web.close") }, glyph("close"))));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

function botMenu({ game, words }, seat, chosen) {
  const bots = [
    [PERSON, words.label("web.person")],
    ["search", words.label("web.search")],
    ...game.policies.map((policy, place) => [String(place), words.label("web.policy", { policy: words.text(policy) })]),
    ["random", words.label("web.random")],
  ];
  return h("label.field", { "--seat": seatColour(game, seat) },
    h("span", {}, h("span.badge", { "aria-hidden": "true" }, seat), words.text(playerAt(game, seat))),
    h("select", { name: "seat" }, bots.map(([value, text]) => h("option", { value, selected: value === chosen }, text))));
}

function seatingFields(scene, { bots, curtains }) {
  return [
    bots.map((bot, place) => botMenu(scene, place + 1, bot)),
    bots.length > 1 && h("label.check", {},
      h("input", { type: "checkbox", name: "curtains", checked: curtains }), scene.words.label("web.curtains")),
  ];
}

function seatingIn(form) {
  const fields = new FormData(form);
  return { bots: fields.getAll("seat"), curtains: fields.has("curtains") };
}

function openNewGame(scene, seating, actions, closable) {
  const { game, words } = scene;
  const seed = game.seed ?? Math.floor(Math.random() * 1e6);
  const start = (event) => {
    event.preventDefault();
    dialog.close();
    actions.start(Number(form.elements.seed.value), seatingIn(form));
  };
  const form = h("form", { onsubmit: start },
    seatingFields(scene, seating),
    h("label.field", {}, h("span", {}, words.label("web.seed")),
      h("input", { name: "seed", type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, value: seed, required: true })),
    h("div.buttons", {},
      h("button.primary", { type: "submit", autofocus: true }, words.label("web.start")),
      h("button", { type: "button", onclick: actions.load }, words.label("web.load")),
      languageButtons(scene, (code) => actions.speak(code, seatingIn(form)))));
  const dialog = openDialog("start", words, words.label("web.new_game"), [
    h("h1", {}, words.text(game.title)),
    game.variants.length > 0 && h("p.phases", {}, words.text(game.variants)),
    game.blurb.map((said) => h("p.blurb", {}, written(game, words.runs(said)))),
    form,
    h("p.trouble", { role: "alert" }),
    game.credits.map((said) => h("p.credit", {}, written(game, words.runs(said)))),
  ], closable);
}

function languageButtons({ game, words }, speak) {
  return Object.keys(game.words).filter((code) => code !== words.code).map((code) =>
    h("button.language", { type: "button", lang: code, onclick: () => speak(code) },
      makeWords(game, code).label("web.language")));
}

function openMenu(scene, seating, seed, actions) {
  const { words } = scene;
  const form = h("form", { onchange: () => actions.seat(seatingIn(form)) }, seatingFields(scene, seating));
  openDialog("menu", words, words.label("web.menu"), [
    h("h2", {}, words.label("web.menu")),
    form,
    h("div.buttons", {},
      h("button.primary", { onclick: actions.again }, words.label("web.new_game")),
      h("button", { onclick: actions.save }, words.label("web.save")),
      h("button", { onclick: actions.load }, words.label("web.load"))),
    h("p.trouble", { role: "alert" }),
    h("p.credit", {}, words.label("web.keys")),
    h("p.credit", {}, words.label("play.seed", { seed: String(seed) })),
  ]);
}

function openRules({ words }) {
  const address = URL.createObjectURL(new Blob([words.printed.rules], { type: "text/html;charset=utf-8" }));
  const title = words.label("web.rules");
  const dialog = openDialog("rules", words, title, [h("h2", {}, title), h("iframe", { src: address, title, sandbox: "" })]);
  dialog.addEventListener("close", () => URL.revokeObjectURL(address));
}

function openThing(scene, item, offers, take) {
  const { game, words } = scene;
  const { card, icon } = game.plan.pieces[item.id];
  const name = nameOf(scene, item);
  const texts = (item.seen && words.printed.texts[item.id]) || [];
  const choose = (offer) => () => {
    dialog.close();
    take(offer);
  };
  const dialog = openDialog("thing", words, name, [
    card && h("div.card", {}, drawFace(scene, item)),
    h("div.about", {},
      h("h2", {}, item.seen && !card && picture(game, icon), name),
      item.seat > 0 && h("p.phases", {}, words.text(playerAt(game, item.seat))),
      texts.map((text) => h("p.text", {}, text)),
      drawReadings(scene, item.readings),
      item.pawns.map((pawn) => drawPawn(scene, pawn)),
      item.rows.map((row) => drawRow({ ...scene, offered: new Set() }, row, item)),
      h("div.offers", {}, offers.map((offer) =>
        h("button.offer", { onclick: choose(offer) }, h("span", {}, written(game, offer.runs)))))),
  ]);
}

function drawCurtain({ game, words }, seat, lift) {
  const who = playerAt(game, seat);
  return h("div.curtain", { "--seat": seatColour(game, seat) },
    h("span.badge", { "aria-hidden": "true" }, seat),
    h("h2", {}, words.label("play.hand_over", { who })),
    h("p", {}, words.label("web.look_away")),
    h("button.primary", { onclick: lift }, words.label("web.it_is_me", { who })));
}
