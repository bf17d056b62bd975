// The table: a play page in a frame, which can be handed a game to go on with.

import { byId, h, setChildren } from "../../static/view/dom.js";
import { drawProduct } from "./products.js";
/** @import { State } from "./types.js" */

const OWN_TABLE = "table.html";

/** @type {State} */
let state;
/** The table that is shown. A finding's game may need one in another set-up. */
let name = OWN_TABLE;
/** A game that waits for its table. @type {object | undefined} */
let waiting;
/** The frame that is ready, and how it is handed a game. @type {{frame: Element | null, open(record: object): void} | undefined} */
let ready;

const frame = () => byId("table").querySelector("iframe");

function handOver() {
  const product = state.products[name];
  if (!waiting || !product?.fresh || ready?.frame !== frame() || frame()?.dataset.address !== product.address) return;
  ready.open(waiting);
  waiting = undefined;
}

/** @param {object} record */
export function playAt(record, table = OWN_TABLE) {
  [name, waiting] = [table, record];
  if (location.hash === "#table-view") drawTable(state);
  else location.hash = "#table-view";
}

/** @param {State} latest */
export function drawTable(latest) {
  if (state && state.save !== latest.save && !waiting) name = OWN_TABLE;
  state = latest;
  drawProduct(state, byId("table"), name);
  const [list, titles] = [byId("starts"), [state.words.start, ...state.starts.map(({ title }) => title)]];
  if (list.dataset.titles !== JSON.stringify(titles)) {
    list.dataset.titles = JSON.stringify(titles);
    setChildren(list.children[0], titles[0]);
    setChildren(list.children[1], titles.slice(1).map((title, place) => h("li", {}, h("button", {
      onclick() {
        list.removeAttribute("open");
        playAt(state.starts[place].record);
      },
    }, title))));
  }
  list.hidden = !state.starts.length;
  handOver();
}

addEventListener("table-ready", (event) => {
  ready = { frame: frame(), open: /** @type {CustomEvent} */ (event).detail };
  handOver();
});
