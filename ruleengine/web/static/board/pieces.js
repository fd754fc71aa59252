// Draws one card or token, face up or face down.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { tint } from "./colours.js";
import { pickable, seatBadge, seatColour, tracked } from "./elements.js";
import { shortName } from "./fitting.js";
import { isPicture, symbol } from "./symbols.js";

const MOST_FANNED = 13;

export function drawPiece(table, piece, zone) {
  const target = piece.like ?? piece.id;
  const isFan = !piece.face && zone.form === "row" && piece.count > 1 && zone.shape === "card";
  const classes = [
    `b-piece.b-${zone.shape}.b-${zone.size}`,
    piece.face ? "b-face" : "b-back",
    piece.remembered ? "b-remembered" : "",
    isFan ? "b-fan" : piece.count > 1 ? "b-stack" : "",
  ].join(".");
  const element = pickable(
    table,
    target,
    classes,
    piece.face ? faceOf(table, piece, zone) : piece.slot,
  );
  if (isFan) element.style.setProperty("--fanned", Math.min(piece.count, MOST_FANNED) - 1);
  if (piece.count > 1)
    element.append(el("span.b-count", {}, zone.form === "pile" ? piece.count : `×${piece.count}`));
  if (piece.face && piece.owner !== null) tint(element, seatColour(table, piece.owner));
  named(tint(element, piece.colour), pieceName(table, piece));
  return tracked(element, piece.id, [piece.count, piece.name, ...changesOf(piece)].join(" "), piece.face);
}

const changesOf = (piece) => (piece.changes ?? []).map((change) => change.text);

export function pieceName(table, piece) {
  const values = piece.things.filter((thing) => thing.kind === "value");
  return [
    piece.face && piece.owner !== null && table.scene.players[piece.owner].name,
    piece.face ? piece.name : msgIn("board", "hidden"),
    piece.slot && msgIn("board", "no. {number}", { number: piece.slot }),
    piece.count > 1 && `×${piece.count}`,
    piece.remembered && msgIn("board", "remembered"),
    ...changesOf(piece),
    piece.text,
    ...values.map((value) => `${value.label} ${value.text}`),
  ]
    .filter(Boolean)
    .join(", ");
}

const titleOf = ({ label }) => el("span.b-title", { "data-short": shortName(label) }, label);

const altered = ({ now, printed }) => [el("b", {}, now), " ", el("s", {}, printed)];

function faceOf(table, piece, zone) {
  const mark = (where) => {
    const found = piece.marks[where];
    if (!found) return null;
    const change = piece.changes.find(({ name }) => name === found.change);
    const drawn = change
      ? el(`span.b-${where}.b-altered`, {}, altered(change))
      : el(`span.b-${where}`, {}, found.text);
    return tint(drawn, found.colour, "own");
  };
  const owner =
    piece.owner !== null && piece.owner !== zone.player && seatBadge(table, piece.owner);
  const memory = piece.remembered && el("span.b-memory", {}, symbol("eye"));
  const values = piece.things.filter(
    (thing) => thing.kind === "value" && !thing.side && !thing.empty,
  );
  const stats = values.map((value) =>
    tracked(el("span.b-stat", {}, `${value.label} ${value.text}`), value.id, value.text),
  );
  // A change that no drawn mark shows gets a line of its own.
  const hasSides = piece.things.some((thing) => thing.side);
  const places = zone.shape === "token" ? ["corner"] : ["corner", "foot"];
  if (zone.shape !== "token" && zone.size !== "small" && !hasSides) places.push("left", "right");
  for (const change of piece.changes) {
    if (places.some((where) => piece.marks[where]?.change === change.name)) continue;
    stats.push(el("span.b-stat.b-altered", {}, `${change.label} `, altered(change)));
  }
  const art = () => piece.symbols.map(symbol);
  if (zone.shape === "token") {
    const isPlain = !piece.marks.corner && !piece.symbols.length;
    const name = (isPlain || piece.owner !== null || piece.text) && titleOf(piece);
    return [owner, art(), name, mark("corner"), stats, memory];
  }
  if (zone.size === "small") {
    const index = piece.symbols.length > 1 && el("span.b-index", {}, art());
    const middle = index
      ? piece.symbols.filter(isPicture).slice(-1).map(symbol)
      : [...art(), piece.label];
    return [
      index,
      el("span.b-art", {}, middle),
      owner,
      mark("corner"),
      mark("foot"),
      stats,
      memory,
    ];
  }
  const edges = !hasSides && (piece.marks.left || piece.marks.right);
  const title = titleOf(piece);
  title.style.setProperty(
    "--letters",
    Math.max(...piece.label.split(/[\s\u2e80-\uffef]/).map((word) => word.length), 1),
  );
  return [
    el("span.b-head", {}, owner, title),
    mark("corner"),
    piece.symbols.length > 0 && el("span.b-art", {}, art()),
    piece.text && el("span.b-text", {}, piece.text),
    edges && el("span.b-edges", {}, mark("left") ?? el("span"), mark("right")),
    stats,
    mark("foot"),
    memory,
  ].flat();
}
