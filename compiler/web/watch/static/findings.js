// The findings, and the status that says which check they come from.

import { byId, h, setChildren } from "../../static/view/dom.js";
import { setKeyedChildren } from "./keyed.js";
import { openSource } from "./source.js";
/** @import { Notice, State } from "./types.js" */

const SEVERITIES = ["error", "warning", "note"];

/** @type {State} */
let state;
/** The findings that the last readable rules had, which are no news. @type {Set<string>} */
let known = new Set();

/** @param {State} latest @param {(notice: Notice) => void} replay */
export function drawFindings(latest, replay) {
  state = latest;
  const { notices, stale, words } = state;
  const panel = /** @type {HTMLDetailsElement} */ (byId("findings"));
  const worst = SEVERITIES.find((severity) => notices.some((notice) => notice.severity === severity));
  panel.hidden = !worst;
  panel.className = worst ?? "";
  panel.open ||= notices.some(({ severity, key }) => severity === "error" && !known.has(key));
  known = new Set([...(stale ? known : []), ...notices.map(({ key }) => key)]);
  setChildren(panel.children[0], `${words.findings} · ${notices.length}`, stale && h("span", {}, words.stale));

  const sorted = SEVERITIES.flatMap((severity) => notices.filter((notice) => notice.severity === severity));
  setKeyedChildren(panel.children[1], sorted, {
    key: ({ key }) => key,
    content: ({ text, trace }) => [text, trace],
    draw(notice) {
      const [{ place }, [headline, ...rest]] = [notice, notice.text.split("\n")];
      return h(`article.${notice.severity}`, {},
        h("h3", {}, headline),
        h("p", {},
          place && h("button", { onclick: () => openSource(state, place) }, words.source),
          notice.trace && h("button", { onclick: () => replay(notice) }, words.replay)),
        rest.length > 0 && h("pre", { tabindex: 0 }, rest.join("\n")));
    },
  });
  sorted.forEach(({ outdated }, place) => panel.children[1].children[place].classList.toggle("outdated", outdated));
}

/**
 * Only a finished full check can make it green, since the quick one does not play the game.
 * @param {State} now @returns {[key: string, tone: string]}
 */
export function statusOf({ pending, stale, notices, fullyChecked }) {
  const worst = SEVERITIES.find((severity) => notices.some((notice) => notice.severity === severity));
  const working = { cards: "drawing", findings: "checking", sheets: "printing" }[pending[0]];
  if (stale) return ["mistaken", "bad"];
  const tone = worst === "error" ? "bad" : fullyChecked && worst !== "warning" ? "good" : "open";
  return [working ?? (fullyChecked ? (worst ? "fresh" : "none") : "proving"), tone];
}
