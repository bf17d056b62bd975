// The page itself: what it remembers, and what each click does.

const LOG_LINES = 150;
const BOT_PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 500;

const decoded = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

async function unpack() {
  const packed = new Blob([decoded(byId("data").textContent)]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).json();
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function runApp(game, engine) {
  const { game: name, variants, players, settings } = game.record;
  const storageKey = `rulewright ${JSON.stringify([name, variants, players, settings])}`;
  let words = makeWords(game, document.documentElement.lang);
  let seating = { bots: game.players.map(() => PERSON), curtains: true };
  let session = null;
  let [viewers, narrowed, logLines, botTimer] = [0, [], LOG_LINES, null];
  let lastChosen = new Map();

  const people = () => seating.bots.reduce((mask, bot, place) => mask | ((bot === PERSON) << place), 0);
  const together = () => people() || everyone(game);
  const botAt = (seat) => (seat ? seating.bots[seat - 1] : people() ? PERSON : seating.bots[0]);
  const isPerson = (seat) => botAt(seat) === PERSON;
  const viewerFor = (mask) => makeViewer(game, engine, session.state, mask, session.seed);
  const waiting = () => session.status === CHOICE && session.moves.length < game.limits.moves;

  function remember() {
    const kept = { language: words.code, seating, record: session && recordOf(game, session) };
    try {
      localStorage.setItem(storageKey, JSON.stringify(kept));
    } catch {
      // A browser that keeps nothing can still play, and save to a file.
    }
  }

  // Gives the key of what to say if there was a game, and it cannot go on.
  function recall() {
    try {
      const kept = JSON.parse(localStorage.getItem(storageKey));
      if (Object.hasOwn(game.words, kept.language)) words = makeWords(game, kept.language);
      const known = [PERSON, "search", "random", ...game.policies.keys()].map(String);
      const bots = game.players.map((_, place) => kept.seating.bots[place]);
      if (bots.every((bot) => known.includes(bot))) seating = { bots, curtains: kept.seating.curtains };
      session = kept.record && resume(game, engine, kept.record);
    } catch (error) {
      if (error instanceof Refusal) return "web.forgotten";
    }
    return null;
  }

  function begin(started) {
    [session, viewers, logLines, lastChosen] = [started, together(), LOG_LINES, new Map()];
    advance();
  }

  function advance() {
    clearTimeout(botTimer);
    narrowed = [];
    session.roll();
    remember();
    if (waiting() && !isPerson(session.seat)) {
      botTimer = setTimeout(() => {
        session.move(botChoice(game, engine, session, botAt(session.seat)));
        advance();
      }, session.ways > 1 ? BOT_PAUSE : BOT_PAUSE / 3);
    }
    render();
  }

  function take(offer) {
    lastChosen.set(viewers, session.moves.length);
    session.move(offer.number);
    advance();
  }

  function hasSecrets(mask) {
    const screen = (seats) => {
      const viewer = viewerFor(seats);
      const asked = offersOf(game, engine, viewer, words);
      return JSON.stringify([viewer.table(), draftLines(session.entries, seats), asked]);
    };
    return mask !== together() && screen(mask) !== screen(together());
  }

  function render() {
    const hadFocus = document.activeElement?.matches(".offer:focus-visible, .curtain :focus-visible");
    const asked = waiting() && isPerson(session.seat);
    const next = asked && session.seat ? maskOf(session.seat) : asked || !waiting() ? together() : viewers;
    const curtained = next !== viewers && seating.curtains && hasSecrets(next);
    renderBar();
    byId("preview").hidden = true;
    byId("panel").hidden = curtained;
    if (curtained) {
      document.querySelector("dialog.thing")?.remove();
      for (const id of ["log", "asking", "preview", "spoken"]) refill(byId(id));
      const lift = () => {
        viewers = next;
        render();
      };
      viewers = together();
      refill(byId("table"), drawCurtain({ game, words }, session.seat, lift));
      document.querySelector(".curtain button").focus();
      return;
    }
    viewers = next;
    renderGame(asked);
    if (hadFocus) document.querySelector("#asking button")?.focus();
  }

  function renderGame(asked) {
    const viewer = viewerFor(viewers);
    const all = asked ? offersOf(game, engine, viewer, words) : { prompt: [], offers: [] };
    const about = (id) => all.offers.filter(({ things }) => things.includes(id));
    const offers = all.offers.filter(({ things }) => narrowed.every((id) => things.includes(id)));
    // A thing that every choice speaks of does not help to tell them apart.
    const tells = (id) => offers.length === 1 || !offers.every(({ things }) => things.includes(id));
    const firsts = offers.flatMap(({ things, picks }) => (narrowed.length || !picks.length ? things : picks));
    const scene = {
      game, words, viewer, depth: 0, picked: narrowed,
      offered: new Set([...firsts.filter(tells), ...narrowed]),
      inspect: (item) => openThing(scene, item, about(item.id), take),
      preview: (item, event) => preview(scene, item, event),
      pick(id) {
        const left = offers.filter(({ things }) => things.includes(id));
        if (!narrowed.includes(id) && left.length === 1) return take(left[0]);
        narrowed = narrowed.includes(id) ? narrowed.filter((other) => other !== id) : [...narrowed, id];
        return render();
      },
    };
    const drafts = draftLines(session.entries, viewers);
    const since = lastChosen.get(viewers) ?? -1;
    const roll = drafts.findLast(({ key }) => key === "roll");
    refill(byId("table"), drawTable(scene, viewer.table(), {
      roll,
      fresh: roll?.moves > since && !narrowed.length,
      choosing: waiting() ? session.seat : 0,
      winners: session.state[WINNERS],
      bots: seating.bots,
    }));
    refill(byId("asking"),
      asked ? drawOffers(scene, session, { ...all, offers }, { take, clear: widen })
        : waiting() ? drawHeading(scene, session, "web.thinking") : drawEnd(scene, session, actions));
    renderLog(scene, drafts, since);
    fitTable(byId("table"));
  }

  function renderLog(scene, drafts, since) {
    const showMore = () => {
      logLines = Infinity;
      render();
    };
    const toggle = () => byId("panel").classList.toggle("reading");
    refill(byId("log"), drawLog(scene, drafts, { shown: logLines, since, showMore, toggle }));
    const news = [...byId("log").querySelectorAll(".new"), byId("asking").querySelector("h2")];
    byId("spoken").textContent = news.slice(-8).map((element) => element.textContent).join(" ");
  }

  function preview(scene, item, event) {
    const shown = item?.seen && event.pointerType === "mouse" && printedFace(scene, item);
    byId("preview").hidden = !shown;
    if (!shown) return;
    byId("preview").className = event.clientX < byId("table").clientWidth / 2 ? "right" : "left";
    refill(byId("preview"), drawFace(scene, item));
  }

  function widen() {
    narrowed = [];
    render();
  }

  function renderBar() {
    const button = (key, action, disabled = false) =>
      h(`button.${key}`, { onclick: action, disabled, "aria-label": words.label(`web.${key}`) },
        glyph(key), h("span", {}, words.label(`web.${key}`)));
    document.documentElement.lang = words.code;
    document.title = words.text(game.title);
    refill(byId("bar"),
      h("h1", {}, words.text(game.title)),
      button("undo", actions.undo, !session?.canUndo(isPerson)),
      button("rules", actions.rules),
      languageButtons({ game, words }, actions.speak),
      button("menu", actions.menu, !session));
  }

  function complain(key) {
    if (key) document.querySelector("dialog .trouble").textContent = words.label(key);
  }

  async function loadFile([file]) {
    try {
      if (file.size > game.limits.bytes) throw new Refusal("web.not_a_save");
      const loaded = resume(game, engine, JSON.parse(await file.text()));
      const form = document.querySelector("dialog form");
      if (form) seating = seatingIn(form);
      document.querySelector("dialog")?.close();
      begin(loaded);
    } catch (error) {
      complain(error instanceof Refusal ? error.message : "web.not_a_save");
    }
  }

  const actions = {
    again: () => openNewGame({ game, words }, seating, actions, session !== null),
    menu: () => openMenu({ game, words }, seating, session.seed, actions),
    rules: () => openRules({ words }),
    save: () => download(`${name}.save.json`, `${JSON.stringify(recordOf(game, session))}\n`),
    load: () => h("input", { type: "file", accept: ".json", onchange: (e) => loadFile(e.target.files) }).click(),
    start(seed, chosen) {
      seating = chosen;
      begin(makeSession(game, engine, seed));
    },
    seat(chosen) {
      seating = chosen;
      viewers = together();
      advance();
    },
    undo() {
      if (!session?.canUndo(isPerson)) return;
      session.undo(isPerson);
      lastChosen = new Map([...lastChosen].map(([mask, made]) => [mask, Math.min(made, session.moves.length)]));
      advance();
    },
    speak(code, chosen) {
      words = makeWords(game, code);
      remember();
      (session ? render : renderBar)();
      if (chosen) openNewGame({ game, words }, chosen, actions, session !== null);
    },
  };

  const offerKeys = makeOfferKeys();
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog") || !session || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = { u: actions.undo, r: actions.rules, m: actions.menu, Escape: widen }[event.key];
    if (action && (event.key === "Escape" || !event.target.matches("input"))) action();
    else offerKeys(event);
  });

  addEventListener("resize", () => fitTable(byId("table")));

  const isBare = !game.plan.boards.length && !game.plan.pieces.some((piece) => piece?.card);
  document.body.classList.toggle("wordy", isBare);

  const trouble = recall();
  byId("unsupported").remove();
  if (session) return begin(session);
  renderBar();
  actions.again();
  return complain(trouble);
}

const unpacked = await unpack();
runApp(unpacked, await loadEngine(decoded(unpacked.wasm)));
