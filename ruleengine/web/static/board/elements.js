// What all parts of the board use: seats' badges, and elements that can be picked or can change.

import { el, named } from "../dom.js";
import { tint } from "./colours.js";
import { symbol } from "./symbols.js";

const SEAT_COLOURS = [
  "#c8372d",
  "#1f62c4",
  "#f0b323",
  "#8347b5",
  "#f07d1e",
  "#12a5b0",
  "#e87ab0",
  "#6b4a2f",
];
const SEAT_SHAPES = ["cross", "ring", "triangle", "square", "diamond", "star", "hexagon", "moon"];

export function seatColour(table, seat) {
  return table.scene.players[seat].colour ?? SEAT_COLOURS[seat % SEAT_COLOURS.length];
}

/** Such pieces need no shape to be told apart. */
export const isBlackOrWhite = ({ colour }) => colour === "#1d1d22" || colour === "#f4f1e8";

export const seatShape = (seat) => SEAT_SHAPES[seat];

export function seatBadge(table, seat) {
  const player = table.scene.players[seat];
  const shape = table.hasGrid && seat < SEAT_SHAPES.length ? symbol(SEAT_SHAPES[seat]) : player.letter;
  const usual = table.hasBoard && isBlackOrWhite(player) ? "" : shape;
  const badge = el("span.b-badge", {}, player.symbols.length ? symbol(player.symbols[0]) : usual);
  return named(tint(badge, seatColour(table, seat), "seat"), player.name);
}

/** A button if `target` can be picked now, and otherwise a plain box. `classes` are as in `el`. */
export function pickable(table, target, classes, ...children) {
  const isPicked = table.picked.has(target);
  if (!isPicked && !table.pickable.has(target)) return el(`div.${classes}`, {}, children);
  const button = el(`button.${classes}.b-pick`, { type: "button" }, children);
  button.classList.toggle("b-picked", isPicked);
  button.dataset[table.claimed.has(target) ? "twin" : "target"] = target;
  table.claimed.add(target);
  button.setAttribute("aria-pressed", String(isPicked));
  button.addEventListener("click", () => table.onPick(target));
  return button;
}

/** Marks an element so that the next drawing can tell whether it is new or has changed. */
export function tracked(element, id, state, face) {
  Object.assign(element.dataset, { id, state: String(state) }, face ? { face } : {});
  return element;
}
