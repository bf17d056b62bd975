// Drawing a map: a picture, with the things that stand on it as tokens to click.

import { h } from "./dom.js";
import { drawToken } from "./pieces.js";
/** @import { Item, Pin } from "../model/types.js" */
/** @import { Scene } from "./types.js" */

/**
 * Around a place that play has added, the map shows its fuller picture.
 * @param {Scene} scene @param {{item: Item, pin: Pin}[]} places They are all on one map.
 */
function drawMap(scene, places) {
  const { pictures } = scene.game;
  /** @param {Pin} pin */
  const spot = ({ across, down }) => ({ "--across": `${across}%`, "--down": `${down}%` });
  return h("div.map", {},
    places[0].pin.layers.map((layer) => h("img", { src: pictures[layer], alt: "", draggable: "false" })),
    places.flatMap(({ pin }) => pin.patch.map((layer) => h("img.patch", { src: pictures[layer], alt: "", ...spot(pin) }))),
    places.map(({ item, pin }) => h("div.pin", spot(pin), drawToken(scene, [item], 1))));
}

/** The maps on which these things stand, or null unless all do. @param {Scene} scene @param {Item[]} items */
export function drawMaps(scene, items) {
  const places = items.flatMap((item) => {
    const { pin } = scene.game.plan.pieces[item.id];
    return pin ? { item, pin } : [];
  });
  if (!places.length || places.length < items.length) return null;
  const maps = [...new Set(places.map(({ pin }) => pin.map))];
  return h("section.row.maps", {}, maps.map((map) => drawMap(scene, places.filter(({ pin }) => pin.map === map))));
}
