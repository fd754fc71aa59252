// A piece in full, beside it: on pointing at it, focusing it, tapping it or holding it down.

import { el } from "../dom.js";

const HOVER_MS = 300;
const MARGIN = 6;

let waiting = null;
let pointer = null;

/** `describe` gives the caption's parts. A plain name needs no more than the browser's tooltip. */
export function captioned(element, describe, isPlain = false) {
  const show = () => showCaption(element, describe());
  const isButton = element.matches(".b-pick");
  // A finger cannot hover, and its tap picks what can be picked.
  if (!isButton) element.addEventListener("click", show);
  if (isPlain) return element;
  let isPointedAt = false;
  element.addEventListener("pointerenter", ({ pointerType }) => {
    isPointedAt = false;
    if (pointerType !== "touch") element.removeAttribute("title");
    else if (isButton) waiting = setTimeout(() => showHeld(element, show), 2 * HOVER_MS);
  });
  // A pointer that only rests where it last clicked asks for nothing.
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || isPointedAt || placeOf(event) === pointer) return;
    isPointedAt = true;
    waiting = setTimeout(show, HOVER_MS);
  });
  element.addEventListener("pointerleave", ({ pointerType }) =>
    pointerType === "touch" ? clearTimeout(waiting) : hideCaption(),
  );
  element.addEventListener("contextmenu", (event) => {
    if (event.pointerType !== "mouse" && isButton) event.preventDefault();
  });
  element.addEventListener("focus", () => element.matches(":focus-visible") && show());
  element.addEventListener("blur", hideCaption);
  return element;
}

const placeOf = ({ clientX, clientY }) => `${clientX} ${clientY}`;

/** Lifting the finger afterwards must not pick the piece. */
function showHeld(element, show) {
  show();
  const keep = (event) => event.cancelable && event.preventDefault();
  element.addEventListener("touchend", keep, { once: true });
}

function hideCaption() {
  clearTimeout(waiting);
  document.querySelector(".b-caption")?.remove();
}

/** It lies on the table, so it goes when that is drawn again. */
function showCaption(element, parts) {
  hideCaption();
  const felt = element.isConnected && element.closest(".b-table");
  if (!felt) return;
  // Screen readers have all of this in the piece's name.
  const caption = felt.appendChild(el("div.b-caption", { "aria-hidden": "true" }, parts));
  const [room, box] = [felt.getBoundingClientRect(), element.getBoundingClientRect()];
  const left = Math.min(box.left, room.right - caption.offsetWidth - MARGIN);
  // What is in a gap is read together, and with the pieces that the gap lies between.
  const pieces = element.closest(".b-gap")?.parentElement.querySelector(".b-stand > .b-piece");
  const above = (pieces?.getBoundingClientRect() ?? box).top - caption.offsetHeight - MARGIN;
  const top = above >= Math.max(room.top, 0) ? above : box.bottom + MARGIN;
  const from = caption.getBoundingClientRect();
  caption.style.setProperty("translate", `${Math.max(room.left, left) - from.left}px ${top - from.top}px`);
}

document.addEventListener("pointermove", (event) => (pointer = placeOf(event)));
document.addEventListener("pointerdown", () => document.querySelector(".b-caption")?.remove());
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideCaption());
