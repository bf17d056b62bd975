// The form in which a person answers a puzzle.

import { isAnswer, spelling } from "../model/answers.js";
import { h, richText } from "./dom.js";
/** @import { Puzzle, Run } from "../model/types.js" */
/** @import { Context } from "./types.js" */

/**
 * It looks the same whether or not the clues have been found. To give up is to answer nothing.
 * @param {Context} context @param {Puzzle} puzzle @param {Run[]} prompt @param {(spelt: string) => void} answer
 */
export function drawPuzzle({ game, words }, puzzle, prompt, answer) {
  const lists = puzzle.parts.map(({ candidates }) =>
    h("select", { required: true }, h("option", { value: "" }),
      candidates.map(([letter, thing]) => h("option", { value: letter }, words.text({ thing })))));
  const typed = h("input", { required: true, autocomplete: "off", inputmode: puzzle.form === "number" && "numeric" });
  const wanted = words.label(`web.puzzle.${puzzle.form}`);
  typed.oninput = () => typed.setCustomValidity(isAnswer(puzzle, spelling(typed.value)) ? "" : wanted);
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    answer(spelling((lists.length ? lists : [typed]).map(({ value }) => value).join("")));
  };
  return h("form.puzzle", { onsubmit },
    h("p.prompt", {}, richText(game, prompt)),
    lists.length
      ? lists.map((list, place) => h("label.field", {}, h("span", {}, words.text(puzzle.parts[place].kind)), list))
      : h("label.field", {}, h("span", {}, wanted), typed),
    h("div.buttons", {},
      h("button.primary", { type: "submit" }, words.label("web.puzzle.answer")),
      h("button", { type: "button", onclick: () => answer("") }, words.label("web.puzzle.give_up"))));
}
