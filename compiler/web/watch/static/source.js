// Showing a line of the designer's files, among those around it.

import { h } from "../../static/view/dom.js";
/** @import { Place, State } from "./types.js" */

const AROUND = 300;

/** A dialog that a click beside it closes. @param {string} selector @param {(Node | string | false)[]} children */
export function openDialog(selector, ...children) {
  const dialog = /** @type {HTMLDialogElement} */ (h(selector, {}, children));
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {State} state @param {Place} place */
export async function openSource({ sources, paths, words }, [file, line]) {
  const response = await fetch(sources[file] ?? "missing");
  const lines = response.ok ? (await response.text()).split("\n") : [];
  const first = Math.max(1, line - AROUND);
  const path = paths[file]?.replaceAll("\\", "/").replace(/^\/?/, "/").split("/").map(encodeURIComponent).join("/");
  const dialog = openDialog("dialog.source",
    h("header", {},
      h("h2", {}, `${file}:${line}`),
      Boolean(path) && h("a", { href: `vscode://file${path}:${line}` }, words.editor),
      h("button", { autofocus: true, onclick: () => dialog.close() }, words.close)),
    h("ol", { start: first, tabindex: 0 }, lines.slice(first - 1, line + AROUND).map((text, place) =>
      h("li", { "aria-current": first + place === line && "true" }, text || " "))));
  dialog.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
}
