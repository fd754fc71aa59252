// The last moment that decided something, such as a whole trick. It stays until there is another.

import { tint } from "./board/colours.js";
import { seatBadge } from "./board/elements.js";
import { die, symbol } from "./board/symbols.js";
import { byId, el, fill, named, outdated } from "./dom.js";
import { msgIn } from "./i18n.js";

const root = el("section", { id: "moment", "aria-labelledby": "moment-title", hidden: true });
byId("story").before(root);

export function drawMoment(scene) {
  const { moment } = scene;
  if (!outdated(root, moment, scene.players?.map((player) => player.name))) return;
  root.hidden = !moment;
  root.classList.toggle("awaited", !moment?.title);
  root.classList.toggle("on-table", Boolean(moment?.on_table));
  if (!moment?.title) return root.replaceChildren();
  const badge = (seat) => seat !== null && seatBadge({ scene }, seat);
  const pieces = moment.pieces.map((piece) => el("li", {}, badge(piece.seat), drawPiece(piece)));
  const dice = moment.dice.map((value) => el("li", {}, named(die(value), String(value))));
  const values = [...new Set(moment.values.map((value) => value.seat))].map((seat) =>
    el("li", {}, badge(seat), moment.values.filter((value) => value.seat === seat).map(drawValue)),
  );
  // A phone has room to say only once what the players' numbers are.
  const labels = new Set(moment.values.filter((each) => each.seat !== null).map((each) => each.label));
  labels.delete("");
  const legend = labels.size === 1 && el("li.legend", { "aria-hidden": "true" }, ...labels);
  root.lang = scene.lang;
  fill(
    root,
    el("h2", { id: "moment-title" }, moment.title),
    el("ul", {}, pieces, dice, legend, values),
    moment.said && el("p", {}, moment.said),
  );
}

function drawPiece({ label, text, colour, symbols }) {
  if (label === null) return named(el("span.card.back"), msgIn("board", "hidden"));
  // A rank and a suit say all that the name does.
  const card = el("span.card", {}, symbols.map(symbol), symbols.length < 2 && label);
  return named(tint(card, colour), [label, text].filter(Boolean).join(", "));
}

/** A phone has room for only the symbol of a word that has one. */
function drawValue({ label, text, colour, symbols }) {
  const word = el(symbols.length ? "span.spelt" : "span", {}, text);
  const amount = el("span.amount", {}, label && el("small", {}, label), symbols.map(symbol), word);
  return named(tint(amount, colour, "own"), `${label} ${text}`.trim());
}
