// What takes a while to make: the pages that stand in frames, and the files to download.

import { byId, h, setChildren } from "../../static/view/dom.js";
import { setKeyedChildren } from "./keyed.js";
import { openSource } from "./source.js";
/** @import { State } from "./types.js" */

const DOWNLOADS = ["rules.pdf", "reference.pdf", "cards.pdf", "guide.pdf", "play.html"];

/** @type {State} */
let state;
/** For each product, the save after which it was last asked for. @type {Map<string, number>} */
const asked = new Map();
/** The files to save once they are made. @type {Set<string>} */
const awaited = new Set();

/** @param {string} name */
function askFor(name) {
  if (state.products[name]?.fresh || asked.get(name) === state.save) return;
  asked.set(name, state.save);
  fetch(`wishes/${name}`, { method: "POST" }).catch(() => asked.delete(name));
}

/**
 * Shows a product in a view. Each version gets a frame of its own, so that the browser's history
 * has no way back to an earlier one, and it opens where the last was being read.
 * @param {State} latest @param {HTMLElement} view @param {string} name
 */
export function drawProduct(latest, view, name) {
  state = latest;
  askFor(name);
  const { words } = state;
  const { address = "", fresh = false, none = "" } = state.products[name] ?? {};
  const busy = state.stale ? "" : name === "balance.html" ? words.playing : words.making;
  const note = view.querySelector(".note");
  if (note) note.textContent = fresh ? none : `${address ? words.outdated : ""} ${busy}`.trim();
  view.classList.toggle("outdated", !fresh);
  const frames = [...view.querySelectorAll("iframe")];
  if ((frames.at(-1)?.dataset.address ?? "") === address) return;
  const isTable = name.startsWith("table");
  // Two tables at once would both keep the game.
  if (isTable || !address) frames.forEach((frame) => frame.remove());
  if (!address) return;
  const sandbox = isTable ? null : "allow-same-origin allow-downloads";
  const frame = h("iframe", { src: address, title: words[view.id], "data-address": address, sandbox, class: isTable ? null : "loading" });
  frame.addEventListener("load", () => {
    const last = frames.findLast((one) => one.isConnected && !one.classList.contains("loading"))?.contentWindow;
    if (last) frame.contentWindow?.scrollTo({ left: last.scrollX, top: last.scrollY, behavior: "instant" });
    frames.forEach((one) => one.remove());
    frame.classList.remove("loading");
    linkToSource(frame);
  }, { once: true });
  view.append(frame);
}

/** Each box of the story map leads to where its thing is written. @param {HTMLIFrameElement} frame */
function linkToSource(frame) {
  for (const box of frame.contentDocument?.querySelectorAll("g[data-name]") ?? []) {
    const show = () => {
      const place = state.places[box.getAttribute("data-name") ?? ""];
      if (place) openSource(state, place);
    };
    for (const [name, value] of Object.entries({ tabindex: "0", role: "link", cursor: "pointer" })) box.setAttribute(name, value);
    box.addEventListener("click", show);
    box.addEventListener("keyup", (event) => /** @type {KeyboardEvent} */ (event).key === "Enter" && show());
  }
}

/** @param {State} latest */
export function drawDownloads(latest) {
  state = latest;
  const { words, products } = state;
  for (const name of awaited) {
    askFor(name);
    if (!products[name]?.fresh) continue;
    awaited.delete(name);
    if (products[name].address) h("a", { href: products[name].address, download: name }).click();
  }
  /** @param {string} name */
  const noteOf = (name) => (awaited.has(name) ? words.making : products[name]?.fresh && products[name].none);
  setChildren(byId("downloads").children[0], words.download);
  setKeyedChildren(byId("downloads").children[1], DOWNLOADS, {
    key: String,
    content: (name) => [noteOf(name), state.stale],
    draw: (name) => h("li", {},
      h("button", { disabled: state.stale, onclick: () => awaited.add(name) && drawDownloads(state) }, words[name.replace(".", "_")]),
      h("small", {}, noteOf(name))),
  });
}
