// The author's page. It is told of each new state, and redraws only what has changed.

import { byId, findAll, h } from "../../static/view/dom.js";
import { drawCards } from "./cards.js";
import { drawFindings, statusOf } from "./findings.js";
import { setKeyedChildren } from "./keyed.js";
import { drawDownloads, drawProduct } from "./products.js";
import { drawTable, playAt } from "./table.js";
/** @import { State } from "./types.js" */

/** The views that show one product each. @type {Record<string, string>} */
const PRODUCTS = { rules: "rules.html", reference: "reference.html", map: "map.svg", balance: "balance.html" };
const VIEWS = ["cards", ...Object.keys(PRODUCTS), "table"];

/** @type {State | undefined} */
let state;

/** @param {State} now */
function drawView(now) {
  const view = VIEWS.find((name) => location.hash === `#${name}-view`) ?? (now.cards.length ? "cards" : "rules");
  setKeyedChildren(findAll("nav")[0], VIEWS, {
    key: String, content: (name) => now.words[name], draw: (name) => h("a", { href: `#${name}-view` }, now.words[name]),
  });
  VIEWS.forEach((name, place) => {
    // A view that is only out of sight keeps its scroll, which one that is not displayed would lose.
    byId(name).inert = name !== view;
    findAll("nav a")[place].ariaCurrent = name === view ? "page" : null;
  });
  byId("starts").hidden = true;
  if (view === "table") drawTable(now);
  else if (view in PRODUCTS) drawProduct(now, byId(view), PRODUCTS[view]);
}

/** @param {string} key @param {string} tone */
function drawStatus(key, tone) {
  const [status, text] = [byId("status"), state?.words[key] ?? ""];
  status.className = `${key} ${tone}`;
  if (status.textContent !== text) status.textContent = text;
}

/** @param {MessageEvent<string>} options */
function follow({ data }) {
  /** @type {State} */
  const now = JSON.parse(data);
  state = now;
  document.documentElement.lang = now.language;
  document.title = findAll("h1")[0].textContent = now.title || "Rulewright";
  document.body.classList.toggle("stale", now.stale);
  drawCards(now);
  drawFindings(now, ({ trace, table }) => trace && playAt(trace, table));
  drawDownloads(now);
  drawView(now);
  drawStatus(...statusOf(now));
}

Object.assign(new EventSource("events"), { onmessage: follow, onerror: () => drawStatus("stopped", "bad") });
addEventListener("hashchange", () => state && drawView(state));
addEventListener("keydown", ({ key }) => key === "Escape" && findAll(".menu").forEach((menu) => menu.removeAttribute("open")));
addEventListener("click", (event) =>
  findAll(".menu").forEach((menu) => event.composedPath().includes(menu) || menu.removeAttribute("open")));
