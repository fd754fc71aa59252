// The table: the other players above, what is shared in the middle, and the viewer's own place below.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { showChanges, survey } from "./changes.js";
import { tint } from "./colours.js";
import { pickable, seatBadge, seatColour, tracked } from "./elements.js";
import { fitGrids } from "./fitting.js";
import { drawKey } from "./pieces.js";
import { die, symbol } from "./symbols.js";
import { drawEmpty, drawThing } from "./things.js";

const lastSeat = new WeakMap();

/** Draws a scene in `root`. Called again, it shows what has changed and keeps the focus. */
export function drawBoard(
  root,
  scene,
  { pickable = new Set(), picked = new Set(), onPick = () => {} } = {},
) {
  const everything = [
    ...Object.values(scene.table),
    ...scene.players.map((player) => player.things),
  ].flat();
  const hasGrid = everything.some((thing) => thing.kind === "grid");
  const table = { scene, pickable, picked, onPick, hasGrid, claimed: new Set() };
  const before = survey(root);
  const focused = root.contains(document.activeElement)
    ? document.activeElement.dataset.target
    : null;
  const opened = new Set(
    [...root.querySelectorAll("details[open]")].map((details) => details.dataset.details),
  );

  const felt = drawTable(table);
  felt.lang = scene.lang;
  root.replaceChildren(felt);
  fitGrids(root);

  for (const details of root.querySelectorAll("details"))
    details.open = opened.has(details.dataset.details);
  const buttons = [...root.querySelectorAll("[data-target]")];
  buttons.find((button) => button.dataset.target === focused)?.focus({ preventScroll: true });
  if (before.size && lastSeat.get(root) === scene.seat) showChanges(root, before);
  lastSeat.set(root, scene.seat);
}

function drawTable(table) {
  const { players, seat, roll } = table.scene;
  const hasOwnPlace = seat !== null && players[seat].things.length > 0;
  const others = hasOwnPlace ? [...players.slice(seat + 1), ...players.slice(0, seat)] : players;
  const bands = Object.entries(table.scene.table).map(([place, things]) => {
    const drawn = things.map((thing) => drawThing(table, thing));
    if (place === "top" && roll) drawn.push(drawRoll(table, roll));
    return drawn.length > 0 && el(`div.b-band.b-${place}`, {}, drawn);
  });
  const felt = el(
    "div.b-table",
    {},
    el(
      "div.b-seats",
      {},
      others.map((player) => drawPlayer(table, player)),
    ),
    bands.some(Boolean) && el("div.b-shared", {}, bands, drawKey(table.scene)),
    hasOwnPlace && el("div.b-seats.b-own", {}, drawPlayer(table, players[seat])),
  );
  felt.addEventListener("keydown", moveFocus);
  return felt;
}

function drawRoll(table, roll) {
  const dice = named(el("span.b-dice-row", {}, roll.dice.map(die)), roll.dice.join(", "));
  const tile = el(
    "div.b-value.b-dice",
    {},
    el("span.b-label", {}, msgIn("board", "last roll")),
    el("span.b-amount", {}, dice),
  );
  return tracked(tile, "roll", roll.count);
}

function drawPlayer(table, player) {
  const { seat, result, waiting_for: waiting } = table.scene;
  const isWinner = result?.winners.includes(player.seat);
  const isAsked = waiting.includes(player.seat);
  const name = pickable(
    table,
    player.id,
    "b-name",
    seatBadge(table, player.seat),
    (player.name !== player.letter || table.hasGrid || player.symbols.length > 0) &&
      el("span.b-word", {}, player.name),
    player.is_bot && el("span.b-you", {}, msgIn("board", "bot")),
    player.seat === seat && el("span.b-you", {}, msgIn("board", "you")),
  );
  const status = isWinner
    ? [symbol("crown"), msgIn("board", "winner")]
    : isAsked && [symbol("arrow"), msgIn("board", "to play")];
  const score =
    player.score !== null &&
    el("span.b-score", {}, el("span.b-label", {}, msgIn("board", "score")), String(player.score));
  const header = el(
    "div.b-header",
    {},
    name,
    status && el("span.b-status", {}, status),
    score && tracked(score, `${player.id}/score`, player.score),
  );
  const values = [];
  const rest = [];
  for (const thing of player.things) {
    const isOffered = table.pickable.has(thing.id) || table.picked.has(thing.id);
    if (thing.kind === "zone" && !thing.count && !isOffered) values.push(drawEmpty(thing));
    else (thing.kind === "value" ? values : rest).push(drawThing(table, thing));
  }
  values.sort((one, other) => one.matches(".b-vacant") - other.matches(".b-vacant"));
  const mat = el(
    "div.b-player",
    {},
    header,
    player.things.length > 0 &&
      el("div.b-holdings", {}, values.length > 0 && el("div.b-values", {}, values), rest),
  );
  mat.classList.toggle("b-active", Boolean(isAsked || isWinner));
  mat.setAttribute("role", "group");
  mat.setAttribute("aria-label", player.name);
  return tint(mat, seatColour(table, player.seat), "seat");
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** An arrow key goes to the nearest thing that can be picked in that direction. */
function moveFocus(event) {
  const way = ARROWS[event.key];
  if (!way || event.altKey || event.ctrlKey || event.metaKey || !event.target.matches(".b-pick"))
    return;
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
  };
  const [x, y] = centre(event.target);
  const distance = (button) => {
    const [toX, toY] = centre(button);
    const along = (toX - x) * way[0] + (toY - y) * way[1];
    const across = Math.abs((toX - x) * way[1] + (toY - y) * way[0]);
    return along > 12 ? along + 3 * across : Infinity;
  };
  const ahead = [...event.currentTarget.querySelectorAll(".b-pick")].filter(
    (button) => distance(button) < Infinity,
  );
  ahead.sort((one, other) => distance(one) - distance(other))[0]?.focus();
  if (ahead.length) event.preventDefault();
}
