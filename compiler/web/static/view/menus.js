// The forms that open over the table: a new game, the menu, and a playtester's notes.

import { PERSON } from "../model/hot_seat.js";
import { makeWords } from "../model/localizer.js";
import { logLines, wordLine } from "../model/log.js";
import { everyone, maskOf, playerAt } from "../model/state.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { findAll, h, picture, richText, seatColour } from "./dom.js";
/** @import { Seating, Session, Setup, Words } from "../model/types.js" */
/** @import { Actions, Context, NewGame } from "./types.js" */

/** @param {Context} context @param {number} seat @param {string} chosen */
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

/** @param {Context} scene @param {Seating} seating */
function seatingFields(scene, { bots, curtains }) {
  return [
    bots.map((bot, place) => botMenu(scene, place + 1, bot)),
    bots.length > 1 && h("label.check", {},
      h("input", { type: "checkbox", name: "curtains", checked: curtains }), scene.words.label("web.curtains")),
  ];
}

/** @param {HTMLFormElement} form */
export function seatingIn(form) {
  const fields = new FormData(form);
  return { bots: fields.getAll("seat").map(String), curtains: fields.has("curtains") };
}

/**
 * A menu for the number of players and one for the variants, where the page holds more than one.
 * @param {Words} words @param {Setup[]} setups @param {number} chosen @param {(setup: number, field: string) => void} choose
 */
function setupFields(words, setups, chosen, choose) {
  const { players, variants } = setups[chosen];
  const counts = [...new Set(setups.map((setup) => setup.players))].sort((a, b) => a - b);
  /** @param {number} count */
  const seating = (count) => setups.filter((setup) => setup.players === count);
  /** @param {"players" | "variants"} name @param {[Setup, string][]} options */
  function field(name, options) {
    const select = h("select", { name }, options.map(([setup, text]) =>
      h("option", { value: setups.indexOf(setup), selected: setup === setups[chosen] }, text)));
    select.onchange = () => choose(Number(select.value), name);
    return options.length > 1 && h("label.field", {}, h("span", {}, words.label(`web.${name}`)), select);
  }
  return [
    field("players", counts.map((count) =>
      [seating(count).find((setup) => String(setup.variants) === String(variants)) ?? seating(count)[0], String(count)])),
    field("variants", seating(players).map((setup) => [setup, setup.titles[words.code] || words.label("web.no_variant")])),
  ];
}

/** @param {Context} scene @param {Actions} actions @param {NewGame} choices */
export function openNewGame(scene, actions, { setups, setup, seating, seed, replaces, closable, choose, start }) {
  const { game, words } = scene;
  const chosenSeed = () => Number(new FormData(form).get("seed"));
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    closeDialog();
    start(chosenSeed(), seatingIn(form));
  };
  /** @param {number} other @param {string} focused */
  const reopen = async (other, focused) => {
    await choose(other, seatingIn(form), chosenSeed());
    findAll(`dialog ${focused}`)[0]?.focus();
  };
  /** @type {HTMLFormElement} */
  const form = h("form", { onsubmit: submit },
    setupFields(words, setups, setup, (other, name) => reopen(other, `[name=${name}]`)),
    seatingFields(scene, seating),
    h("label.field", {}, h("span", {}, words.label("web.seed")),
      h("input", {
        name: "seed", type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, required: true,
        value: seed ?? game.seed ?? Math.floor(Math.random() * 1e6),
      })),
    game.campaign.asked.length > 0 && h("p.follows", {}, words.label("web.follows", { title: game.campaign.follows?.title ?? null })),
    replaces && h("p.replaces", {}, words.label("web.replaces"), " ",
      h("button.quiet", { type: "button", onclick: actions.save }, words.label("web.save"))),
    h("div.buttons", {},
      h("button.primary", { type: "submit", autofocus: !replaces }, words.label("web.start")),
      h("button", { type: "button", onclick: actions.load }, words.label("web.load")),
      h("button", { type: "button", onclick: actions.rules }, words.label("web.rules")),
      languageButtons(scene, (code) => {
        actions.speak(code);
        reopen(setup, ".language");
      })));
  openDialog("start", words, words.label("web.new_game"), [
    h("h1", {}, picture(game, game.icon), words.text(game.title)),
    game.variants.length > 0 && h("p.phases", {}, words.text(game.variants)),
    game.blurb.map((said) => h("p.blurb", {}, richText(game, words.runs(said)))),
    form,
    h("p.trouble", { role: "alert" }),
    game.credits.map((said) => h("p.credit", {}, richText(game, words.runs(said)))),
  ], closable);
}

/** @param {Context} context @param {(code: string) => void} speak */
export function languageButtons({ game, words }, speak) {
  return Object.keys(game.words).filter((code) => code !== words.code).map((code) =>
    h("button.language", { type: "button", lang: code, onclick: () => speak(code) },
      h("span", {}, makeWords(game, code).label("web.language")), h("abbr", {}, code.toUpperCase())));
}

/** @param {Context} scene @param {Seating} seating @param {Session} session @param {Actions} actions @param {boolean} hasPrevious */
export function openMenu(scene, seating, { seed, notes }, actions, hasPrevious) {
  const { words } = scene;
  /** @type {HTMLFormElement} */
  const form = h("form", { onchange: () => actions.seat(seatingIn(form)) }, seatingFields(scene, seating));
  openDialog("menu", words, words.label("web.menu"), [
    h("h2", {}, words.label("web.menu")),
    form,
    h("div.buttons", {},
      h("button.primary", { onclick: actions.again }, words.label("web.new_game")),
      h("button", { onclick: actions.save }, words.label("web.save")),
      h("button", { onclick: actions.load }, words.label("web.load")),
      hasPrevious && h("button.back", { onclick: actions.back }, words.label("web.back")),
      notes.length > 0 && h("button.notes", { onclick: actions.notes }, words.label("web.notes", { n: notes.length }))),
    h("p.trouble", { role: "alert" }),
    h("p.credit", {}, words.label("web.keys")),
    h("p.credit", {}, words.label("play.seed", { seed: String(seed) })),
  ]);
}

/** @param {Context} context @param {(text: string) => void} add */
export function openNote({ game, words }, add) {
  const title = words.label("web.note_prompt");
  const field = h("textarea", { rows: 4, maxlength: game.limits.note, required: true, autofocus: true, "aria-label": title });
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    closeDialog();
    if (field.value.trim()) add(field.value.trim());
  };
  field.onkeydown = (event) => void (event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event));
  const dialog = openDialog("note", words, title, [
    h("h2", {}, title),
    h("form", { onsubmit: submit }, field, h("div.buttons", {}, h("button.primary", {}, words.label("web.add_note")))),
    h("p.credit", {}, words.label("web.note_travels")),
  ]);
  // A click beside the dialog must not throw away what has been written.
  dialog.addEventListener("click", (event) => field.value && event.target === dialog && event.stopImmediatePropagation(), true);
}

/** Each note, under the last lines of the log as its writer had them. @param {Context} context @param {Session} session */
export function openNotes({ game, words }, { notes, entries }) {
  const title = words.label("web.notes", { n: notes.length });
  openDialog("notes", words, title, [
    h("h2", {}, title),
    notes.map(({ after, seat, text }) => {
      const before = entries.filter(({ key, moves }) => moves <= after && key !== "note" && key !== "phase");
      const lines = logLines(game, before, seat ? maskOf(seat) : everyone(game)).slice(-game.limits.beforeNote);
      return h("article", {},
        h("h3", {}, words.label(seat ? "play.note_by" : "play.note_at", { n: after, who: playerAt(game, seat) })),
        lines.map((line) => h("p.phases", {}, richText(game, wordLine(line, words)))),
        h("p.note", {}, text));
    }),
  ]);
}
