// Keeping a slip of the finger from becoming a move. The screen changes under the first click or
// key, so the second half of a double click would land on something that nobody meant.

import { isTyping } from "./dom.js";

const DOUBLE_CLICK = 1000;
const DOUBLE_TAP = 350;
const DOUBLE_KEY = 400;
const FINGER = 30;

/** @param {Event} event */
function cancel(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function ignoreSlips() {
  let click = { time: -Infinity, x: 0, y: 0 };
  let press = { time: -Infinity, key: "" };
  let [isTouch, lastKey] = [false, { time: -Infinity, key: "" }];

  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"), true);

  addEventListener("click", (event) => {
    const { detail, timeStamp: time, clientX: x, clientY: y, target } = event;
    // A click with no count was made by a key.
    if (!detail) return void (press = lastKey);
    const isSecond = isTouch
      ? time - click.time < DOUBLE_TAP && Math.hypot(x - click.x, y - click.y) < FINGER
      : detail > 1 && time - click.time < DOUBLE_CLICK;
    if (isSecond && !(target instanceof Element && target.closest("#bar, label, textarea"))) return cancel(event);
    click = { time, x, y };
  }, true);

  // An answer that is pasted or dictated comes with no key, and the Enter after it is meant.
  addEventListener("input", () => (press = { time: -Infinity, key: "" }), true);

  addEventListener("keydown", (event) => {
    const { key, timeStamp: time } = event;
    const acts = key === "Enter" || (/^[\d ]$/.test(key) && !isTyping(event));
    if (event.target instanceof HTMLTextAreaElement) return;
    if (acts && (event.repeat || (key === press.key && time - press.time < DOUBLE_KEY))) return cancel(event);
    lastKey = { time, key };
    if (key !== press.key) press = { time: -Infinity, key: "" };
  }, true);
}
