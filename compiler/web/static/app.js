// The page around a game: its bar, its menus, and starting, keeping and opening games.

import { CHOICE } from "../../wasm/engine.js";
import { followingOn } from "./model/campaign.js";
import { seatingFor } from "./model/hot_seat.js";
import { makeWords } from "./model/localizer.js";
import { BadSave, recordOf, resume, textOf } from "./model/save_file.js";
import { Session } from "./model/session.js";
import { makeStorage } from "./model/storage.js";
import { makePlay } from "./play.js";
import { closeDialog, openOvertaken, openRules } from "./view/dialogs.js";
import { byId, download, findAll, glyph, h, isTyping, setChildren } from "./view/dom.js";
import { makeOfferKeys } from "./view/keyboard.js";
import { languageButtons, openMenu, openNewGame, openNote, openNotes, seatingIn } from "./view/menus.js";
import { ignoreSlips } from "./view/slips.js";
/** @import { Bundle, HandOver, Kept, KeptGame, Loaded, SavedGame, Seating } from "./model/types.js" */
/** @import { Actions, Context, Play } from "./view/types.js" */

/** @param {Bundle} bundle */
export async function runApp(bundle) {
  const first = await bundle.load(0);
  const opensIn = document.documentElement.lang;
  const storage = makeStorage(first.game, giveWay);
  let kept = storage.recall();
  // A page that was built in another language is meant to open in that one.
  let language = kept.opensIn === opensIn && Object.hasOwn(first.game.words, kept.language ?? "") ? String(kept.language) : opensIn;
  /** The game under way, if there is one. @type {Play | undefined} */
  let play;

  /** @param {Loaded} loaded @returns {Context} */
  const contextOf = ({ game } = play?.loaded ?? first) => ({ game, words: makeWords(game, language) });
  const currentRecord = () => (play ? recordOf(play.loaded.game, play.session) : kept.record);

  /** @param {Kept} parts */
  function keep(parts) {
    kept = { ...kept, ...parts };
    storage.keep(parts);
  }

  /** @param {Loaded} loaded @param {Session} session @param {Seating} seating @param {HandOver} [handOver] */
  function begin(loaded, session, seating, handOver) {
    play?.stop();
    play = makePlay(loaded, session, seating, handOver, {
      actions,
      words: () => contextOf(loaded).words,
      onChange(read) {
        keep({ seating, read, record: recordOf(loaded.game, session) });
        renderBar();
      },
    });
    play.advance();
  }

  /** A game that another replaces can be taken up again from the menu. */
  function setAside() {
    const record = currentRecord();
    if (record && (!play || play.isWorthKeeping())) keep({ previous: { record, seating: kept.seating, read: kept.read } });
  }

  /**
   * Goes on with a saved game. It gives the key of what to say if it cannot.
   * @param {KeptGame} saved @param {() => void} [beforehand]
   */
  async function open({ record, seating, read }, beforehand) {
    if (!record) return "web.not_a_save";
    const isEarlier = record.game !== undefined && record.game === first.game.campaign.follows?.name;
    const loaded = await bundle.loadFor(isEarlier ? { ...record, variants: first.game.record.variants } : record);
    let resumed;
    try {
      resumed = resume(loaded.game, loaded.engine, isEarlier ? followingOn(loaded.game, record) : record);
    } catch (error) {
      return error instanceof BadSave ? error.message : "web.not_a_save";
    }
    const { game } = loaded;
    const all = isEarlier ? 0 : resumed.session.entries.length;
    beforehand?.();
    closeDialog();
    begin(loaded, resumed.session, seatingFor(game, seating), { read: game.players.map((_, place) => read?.[place] ?? all) });
    if (resumed.warning) actions.menu();
    return resumed.warning;
  }

  async function goOnWithWhatIsKept() {
    play?.stop();
    [play, kept] = [undefined, storage.recall()];
    const problem = kept.record && (await open(kept));
    if (play) return showProblem(problem);
    renderBar();
    await chooseSetup(0, kept.seating);
    return showProblem(problem && "web.forgotten");
  }

  /** By this, the page of `watch` has a finding's game played, or one that reaches a place. @param {SavedGame} record */
  async function openGame(record) {
    showProblem(await open({ record, seating: kept.seating }, setAside));
  }

  function giveWay() {
    play?.stop();
    openOvertaken(contextOf(), goOnWithWhatIsKept);
  }

  /** @param {number} setup @param {Seating} [seating] @param {number} [seed] */
  async function chooseSetup(setup, seating, seed) {
    const loaded = await bundle.load(setup);
    const replaces = play ? play.isWorthKeeping() && play.session.status === CHOICE : Boolean(kept.record);
    openNewGame(contextOf(loaded), actions, {
      setups: bundle.setups, setup, seed, replaces,
      seating: seatingFor(loaded.game, seating),
      closable: Boolean(play),
      choose: chooseSetup,
      start(chosenSeed, chosen) {
        setAside();
        begin(loaded, new Session(loaded.game, loaded.engine, chosenSeed), chosen);
      },
    });
  }

  function renderBar() {
    const context = contextOf();
    const { game, words } = context;
    const focused = findAll("#bar button").findIndex((button) => button === document.activeElement);
    /** @param {"undo" | "note" | "rules" | "menu"} key */
    const button = (key, disabled = false) =>
      h(`button.${key}`, { onclick: actions[key], disabled, "aria-label": words.label(`web.${key}`) },
        glyph(key), h("span", {}, words.label(`web.${key}`)));
    document.documentElement.lang = language;
    document.title = words.text(game.title);
    setChildren(byId("bar"),
      h("h1", {}, words.text(game.title)),
      button("undo", !play?.canUndo()),
      button("note", !play),
      button("rules"),
      languageButtons(context, actions.speak),
      button("menu", !play));
    findAll("#bar button")[focused]?.focus();
  }

  /** @param {string | false | undefined} key */
  function showProblem(key) {
    if (key) document.querySelector("dialog .trouble")?.replaceChildren(contextOf().words.label(key));
  }

  /** @param {File} file */
  async function loadFile(file) {
    const form = document.querySelector("dialog")?.querySelector("form");
    const record = file.size > first.game.limits.bytes ? undefined : await textOf(file).then(JSON.parse).catch(() => undefined);
    showProblem(await open({ record, seating: form ? seatingIn(form) : kept.seating }, setAside));
  }

  /** @type {Actions} */
  const actions = {
    again: () => chooseSetup(play?.loaded.setup ?? 0, kept.seating),
    rules: (anchor) => openRules(contextOf(), bundle.rules[language], typeof anchor === "string" ? anchor : ""),
    save: () => download(`${first.game.record.game}.save.json`, `${JSON.stringify(currentRecord())}\n`),
    load() {
      const input = h("input", { type: "file", accept: ".json" });
      input.onchange = () => input.files?.length && loadFile(input.files[0]);
      input.click();
    },
    back: async () => showProblem(await open(kept.previous ?? {}, setAside)),
    menu() {
      if (!play) return;
      openMenu(contextOf(), play.seating, play.session, actions, Boolean(kept.previous));
      showProblem(!storage.works && "web.not_kept");
    },
    note: () => play && openNote(contextOf(), play.addNote),
    notes: () => play && openNotes(contextOf(), play.session),
    seat: (chosen) => play && begin(play.loaded, play.session, chosen, play.handOver()),
    undo() {
      if (!play?.canUndo()) return;
      begin(play.loaded, play.undone(), play.seating, play.handOver());
    },
    speak(code) {
      language = code;
      keep({ language, opensIn });
      renderBar();
      play?.render();
    },
  };

  const offerKeys = makeOfferKeys();
  ignoreSlips();
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog") || !play || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key?.toLowerCase();
    const action = { u: actions.undo, n: actions.note, r: actions.rules, m: actions.menu }[key];
    if (key === "escape") play.letGo();
    else if (!action || isTyping(event)) offerKeys(event);
    else {
      event.preventDefault();
      action();
    }
  });

  const { plan } = first.game;
  document.body.classList.toggle("wordy", !plan.boards.length && !plan.pieces.some((piece) => piece?.card));
  byId("unsupported").remove();
  await goOnWithWhatIsKept();
  if (first.game.draft) parent.dispatchEvent(new CustomEvent("table-ready", { detail: openGame }));
}
