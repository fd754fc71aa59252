// Draws one card or token, face up or face down.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { captioned } from "./captions.js";
import { tint } from "./colours.js";
import { pickable, seatBadge, seatColour, tracked } from "./elements.js";
import { shortName } from "./fitting.js";
import { tilePicture } from "./places/tiles.js";
import { isPicture, symbol } from "./symbols.js";

const MOST_FANNED = 13;

/** Whether to mark who put it there. A piece of that player's own set shows this already. */
const isPlayed = (piece) => (piece.by ?? piece.owner) !== piece.owner;

export function drawPiece(table, piece, zone) {
  const target = piece.like ?? piece.id;
  const isFan = !piece.face && !piece.clue && zone.form === "row" && piece.count > 1 && zone.shape === "card";
  const classes = [
    `b-piece.b-${zone.shape}.b-${zone.size}`,
    piece.face ? "b-face" : "b-back",
    piece.remembered ? "b-remembered" : "",
    piece.clue ? "b-clued" : "",
    zone.numbered ? "b-numbered" : "",
    isFan ? "b-fan" : piece.count > 1 ? "b-stack" : "",
  ].join(".");
  const element = pickable(
    table,
    target,
    classes,
    piece.face ? faceOf(table, piece, zone) : backOf(piece, zone),
  );
  if (!piece.face && !piece.clue && zone.back) element.dataset.picture = zone.back;
  if (piece.face && zone.numbered) element.append(el("span.b-slot", {}, piece.slot));
  if (piece.told) element.append(el("span.b-told", {}, piece.told.parts.join(msgIn("list", ", "))));
  if (piece.clue) captioned(tint(element, piece.clue.colour, "clue"), () => piece.clue.text, true);
  if (piece.names) element.dataset.names = JSON.stringify(piece.names);
  if (isFan) element.style.setProperty("--fanned", Math.min(piece.count, MOST_FANNED) - 1);
  if (piece.count > 1 || zone.form === "pile")
    element.append(el("span.b-count", {}, zone.form === "pile" ? piece.count : `×${piece.count}`));
  if (piece.face && piece.owner !== null) tint(element, seatColour(table, piece.owner));
  if (isPlayed(piece)) element.append(el("span.b-by", {}, seatBadge(table, piece.by)));
  named(tint(element, piece.colour), pieceName(table, piece));
  if (piece.face) {
    const isPlain = !piece.picture && !piece.text && !piece.details.length && !piece.changes.length && !piece.told;
    captioned(element, () => inFull(table, piece), isPlain);
  }
  const state = [piece.count, piece.name, ...changesOf(piece), ...(piece.clue?.parts ?? toldOf(piece))];
  return tracked(element, piece.id, state.join(" "), piece.face);
}

/** Says what the bare numbers on small pieces mean, and the dashed rings. */
export function drawKey({ key, table }, note) {
  const legend = table.middle.flatMap((thing) => thing.legend ?? []);
  const colours = legend.map(({ label, colour }) => tint(el("span.b-legend", {}, label), colour));
  const entries = key.map(({ kind, where, label }) =>
    el("span", {}, kind, el(where === "corner" ? "span.b-sample" : "span.b-sample.b-wide", {}, "#"), label),
  );
  return el("div.b-key", {}, entries, colours, note, el("div.b-news", {}, msgIn("board", "just changed")));
}

const changesOf = (piece) => (piece.changes ?? []).map((change) => change.text);

/** What its owner, who cannot see it, has been told. */
const toldOf = (piece) =>
  piece.told ? [msgIn("board", "its owner knows: {fact}", { fact: piece.told.text })] : [];

const backOf = ({ clue, slot }, { back }) =>
  clue
    ? [slot && el("span.b-slot", {}, slot), clue.parts.map((part) => el("span.b-fact", {}, part))]
    : slot && (back ? el("span.b-number", {}, slot) : slot);

/** The frame of a designer's picture. What is in it shows until the picture is there. */
export const framed = (key, standIn, spec = "b-picture") => key && el(`span.${spec}`, { "data-picture": key }, standIn && el("span", {}, standIn));

const told = ({ label, text }) => `${label} ${text}`.trim();

/** All that there is to know of a piece that can be seen. */
export function inFull(table, piece) {
  const owner = piece.owner !== null && seatBadge(table, piece.owner);
  const lines = [...changesOf(piece), ...toldOf(piece), ...piece.details.map(told)];
  return [
    el("strong", {}, owner, piece.name),
    framed(piece.picture),
    piece.key && el("small", {}, piece.key),
    piece.remembered && el("small", {}, msgIn("board", "remembered")),
    piece.text && el("p", {}, piece.text),
    lines.map((line) => el("div", {}, line)),
  ];
}

export function pieceName(table, piece) {
  return [
    piece.face && piece.owner !== null && table.scene.players[piece.owner].name,
    piece.face ? piece.name : (piece.clue?.text ?? msgIn("board", "hidden")),
    isPlayed(piece) &&
      msgIn("board", "played by {name}", { name: table.scene.players[piece.by].name }),
    piece.slot && msgIn("board", "no. {number}", { number: piece.slot }),
    piece.count > 1 && `×${piece.count}`,
    piece.remembered && msgIn("board", "remembered"),
    ...changesOf(piece),
    ...toldOf(piece),
    piece.text,
    ...(piece.details ?? []).map(told),
  ]
    .filter(Boolean)
    .join(", ");
}

const titleOf = ({ label }) => el("span.b-title", { "data-short": shortName(label) }, label);

const altered = ({ now, printed }) => [el("s", {}, printed), symbol("arrow"), el("b", {}, now)];

/** Two numbers side by side on a token would read as one. */
const shifted = ({ now, printed }) => [Number.isFinite(now - printed) && symbol("triangle"), el("b", {}, now)];

/** Cards have the room of the wordiest, so one essay must not make them all as tall as the window. */
const LONGEST_TEXT = 260;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** As much of a text as a card shows, without half a word or half an icon. Its caption has it all. */
function opening(text) {
  let room = LONGEST_TEXT;
  const kept = [...text].filter((letter) => (room -= WIDE.test(letter) ? 2 : 1) >= 0).join("");
  return room >= 0 ? text : `${kept.replace(/\s*[[【][^\]】]{0,40}$|\s+[\p{sc=Latin}\d]{0,20}$/u, "")}…`;
}

const printed = ({ label, text }) =>
  el("span", {}, label, " ", text && el("b", {}, text.replaceAll(" ×", "\u00a0×")));

function faceOf(table, piece, zone) {
  if (piece.art) return tilePicture(piece.art);
  const isTight = zone.shape === "token" || zone.size === "small";
  const mark = (where) => {
    const found = piece.marks[where];
    if (!found) return null;
    const change = piece.changes.find(({ name }) => name === found.change);
    // Where a number has no room for its label, the table's key gives it.
    const isBare = isTight || (where === "foot" && (found.colour || !/\d/.test(found.text)));
    const drawn = el(
      `span.b-${where}${change ? ".b-altered" : ""}`,
      {},
      !isBare && found.label && el("small.b-what", {}, `${found.label} `),
      change ? (isTight ? shifted : altered)(change) : found.text,
    );
    drawn.classList.toggle("b-lower", Boolean(isTight && change && change.now - change.printed < 0));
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
    const isPlain = !piece.marks.corner && !piece.symbols.length && !piece.picture;
    const name = (isPlain || piece.owner !== null || piece.text) && titleOf(piece);
    return [owner, framed(piece.picture, piece.symbols.length ? art() : shortName(piece.label)) || art(), name, mark("corner"), stats, memory];
  }
  if (zone.size === "small") {
    const index = piece.symbols.length > 1 && el("span.b-index", {}, art());
    const middle = index
      ? piece.symbols.filter(isPicture).slice(-1).map(symbol)
      : [...art(), piece.label];
    return [
      index,
      framed(piece.picture, el("span.b-art", {}, middle)) || el("span.b-art", {}, middle),
      owner,
      mark("corner"),
      mark("foot"),
      stats,
      memory,
    ];
  }
  const edges = !hasSides && (piece.marks.left || piece.marks.right);
  const emblem = piece.symbols.length > 0 && el("span.b-art", {}, art());
  const title = titleOf(piece);
  title.style.setProperty(
    "--letters",
    Math.max(...piece.label.split(/[\s\u2e80-\uffef]/).map((word) => word.length), 1),
  );
  return [
    el("span.b-head", {}, framed(piece.picture, null, "b-picture.b-thumb"), owner, title, piece.key && el("small.b-what", {}, piece.key)),
    mark("corner"),
    framed(piece.picture, emblem) || emblem,
    piece.text && el("span.b-text", {}, opening(piece.text)),
    piece.stats.length > 0 && el("span.b-printed", {}, piece.stats.map(printed)),
    edges && el("span.b-edges", {}, mark("left") ?? el("span"), mark("right")),
    stats,
    mark("foot"),
    memory,
  ].flat();
}
