// Making elements. A designer's text only ever becomes a text node or an attribute's value.

/** @import { Game, Run } from "../model/types.js" */
/** @import { Attributes, Child, ElementOf } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
const SEAT_COLOURS = ["#c8402f", "#2765b8", "#c98a00", "#7b4bb3", "#1f8a70", "#c2478f", "#6b7280", "#8a5a2b"];

/** An element that the page's own HTML has. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** @param {string} selector */
export const findAll = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** Whether a key was pressed in a field for text. @param {Event} event */
export const isTyping = ({ target }) => target instanceof Element && target.matches("input, textarea, select");

/**
 * A text as a search compares it: without accents or capitals.
 * @param {string} text
 */
export const searchKey = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @template {HTMLElement | SVGElement} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function withContent(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name === "made") attributes.made?.(element);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name === "class") element.classList.add(...[value].flat().filter(Boolean).map(String));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child instanceof Node ? [child] : child || child === 0 ? [String(child)] : [];
}

/** @param {Element} element @param {Child[]} children */
export const setChildren = (element, ...children) => element.replaceChildren(...nodesOf(children));

/**
 * Makes an element, as in h("p.faint", {title: "…"}, children…). The attribute `made` is called with it.
 * @template {string} Selector @param {Selector} selector @param {Attributes} attributes @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = withContent(document.createElement(tag), { class: classes }, []);
  return /** @type {ElementOf<Selector>} */ (withContent(element, attributes, children));
}

/** @param {string} selector @param {Attributes} attributes @param {Child[]} children */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = withContent(document.createElementNS(SVG, tag), { class: classes }, []);
  return withContent(element, attributes, children);
}

/** @param {string} selector */
export const focusSoon = (selector) =>
  requestAnimationFrame(() => findAll(selector)[0]?.focus({ preventScroll: true }));

/** @param {Game} game @param {number | undefined} number */
export const picture = (game, number, label = "") =>
  number ? h("img.icon", { src: game.pictures[number], alt: label, title: label || null }) : null;

/** @param {Game} game @param {Run[]} runs */
export const richText = (game, runs) => runs.map((run) => (typeof run === "string" ? run : picture(game, Number(run.icon), run.label)));

/** @param {Game} game @param {number} seat */
export const seatColour = (game, seat) =>
  seat
    ? (game.plan.pieces[game.players[seat - 1]].colour ?? SEAT_COLOURS[(seat - 1) % SEAT_COLOURS.length])
    : null;

const GLYPHS = {
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  rules: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  menu: "M4 7h16M4 12h16M4 17h16",
  note: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  close: "M6 6l12 12M18 6 6 18",
  zoom: "M16 16l5 5M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0",
  more: "M6 15l6-6 6 6",
  private: "M3 10c4 6 14 6 18 0M12 15v3M6.5 13.5 5 16M17.5 13.5 19 16",
};

/** @param {keyof typeof GLYPHS} name */
export const glyph = (name) =>
  svg("svg.glyph", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: GLYPHS[name] }));

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
