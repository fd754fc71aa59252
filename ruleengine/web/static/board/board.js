// The table: the other players above, what is shared in the middle, and the viewer's own place below.

import { el, keepingFocus, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { boxed, drawByPlan, handOf, planKey } from "./boxes.js";
import { showChanges, survey } from "./changes.js";
import { tint } from "./colours.js";
import { pickable, seatBadge, seatColour, tracked } from "./elements.js";
import { fitGrids } from "./fitting.js";
import { roomOf } from "./fullest.js";
import { drawKey } from "./pieces.js";
import { drawScore, scoreKey } from "./scores.js";
import { showNamedPlaces } from "./places/pointing.js";
import { settleBoards } from "./places/surface.js";
import { isNarrow } from "./plan.js";
import { restoreScrolls, reveal, revealFocus, scrollsOf } from "./scrolling.js";
import { keepSlots, noteClick, slotsOf } from "./slots.js";
import { die, symbol } from "./symbols.js";
import { drawThing } from "./things.js";

const LONG_HAND = 8;
const FEW_VALUES = 4;

/** What was last drawn, which is drawn again when the window changes. */
let last = null;
const resizing = new ResizeObserver(() => {
  const { root, scene, key } = last;
  if (planKey(root, scene) !== key) requestAnimationFrame(() => drawBoard(root, last.scene, last.picks));
});

/** Draws a scene in `root`. Called again, it shows what has changed and keeps the focus. */
export function drawBoard(root, scene, picks = {}) {
  const everything = [
    ...Object.values(scene.table),
    ...scene.players.map((player) => player.things),
  ].flat();
  const hasBoard = everything.some((thing) => thing.kind === "board");
  const hasGrid = hasBoard || everything.some((thing) => thing.kind === "grid");
  const redraw = () => keepingFocus(root, () => drawBoard(root, scene, picks));
  const noPicks = { pickable: new Set(), picked: new Set(), instead: new Set(), onPick: () => {}, redraw };
  const key = planKey(root, scene);
  const [slots, scrolls] = [key === last?.key ? slotsOf(root) : new Map(), scrollsOf(root)];
  const before = survey(root);
  const focused = root.contains(document.activeElement)
    ? document.activeElement.dataset.target
    : null;
  const opened = new Set(
    [...root.querySelectorAll("details[open]")].map((details) => details.dataset.details),
  );

  drawByPlan(root, scene, (shown, isReal) => {
    const table = { scene: shown, ...noPicks, ...(isReal && picks), hasGrid, hasBoard, claimed: new Set() };
    const felt = drawTable(table, isNarrow(root));
    felt.lang = scene.lang;
    if (isReal) keepSlots(felt, slots);
    root.replaceChildren(felt);
    return felt;
  });
  restoreScrolls(root, scrolls);
  fitGrids(root);
  settleBoards(root);

  for (const details of root.querySelectorAll("details"))
    details.open = opened.has(details.dataset.details);
  const buttons = [...root.querySelectorAll("[data-target]")];
  buttons.find((button) => button.dataset.target === focused)?.focus({ preventScroll: true });
  const mover = scene === last?.scene ? last.mover : String(last?.scene.waiting_for);
  const goesOn = mover === last?.mover && scene.players.length > 1 && !last.scene.waiting_for.includes(scene.seat);
  if (before.size && last?.scene.seat === scene.seat) showChanges(root, before, goesOn);
  const marked = [...root.querySelectorAll(".b-disputed")].map((each) => each.firstChild.textContent);
  const about = JSON.stringify([key, [...(picks.pickable ?? [])], marked]);
  if (about !== last?.about) reveal(root, key !== last?.key);
  if (!last) resizing.observe(root.parentElement);
  last = { root, scene, picks, key, about, mover };
}

const drawBoxed = (table, thing) => boxed(table.scene, thing, drawThing(table, thing));

function drawTable(table, isDocked) {
  const { players, seat, roll, room } = table.scene;
  const docked = isDocked && handOf(table.scene);
  const hasOwnPlace = seat !== null && players[seat].things.length > 0;
  const others = hasOwnPlace ? [...players.slice(seat + 1), ...players.slice(0, seat)] : players;
  const boards = table.scene.table.middle.filter((thing) => thing.kind === "board");
  const bands = Object.entries(table.scene.table).map(([place, things]) => {
    const drawn = things.filter((thing) => !boards.includes(thing)).map((thing) => drawBoxed(table, thing));
    if (place === "top" && (roll || room?.roll)) drawn.push(drawRoll(table, roll));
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
    boards.length > 0 && el("div.b-arena", {}, boards.map((board) => drawThing(table, board))),
    (bands.some(Boolean) || boards.length > 0) && el("div.b-shared", {}, bands, drawKey(table.scene, scoreKey(table.scene))),
    hasOwnPlace && el("div.b-seats.b-own", {}, drawPlayer(table, players[seat], docked)),
    docked && el("div.b-dock.b-own", {}, drawBoxed(table, { ...docked, isDocked: true })),
  );
  felt.classList.toggle("b-boarded", boards.length > 0);
  felt.classList.toggle("b-over", Boolean(table.scene.result));
  felt.addEventListener("click", noteClick, true);
  felt.addEventListener("focusin", revealFocus);
  for (const type of table.hasBoard ? ["pointerover", "focusin"] : []) felt.addEventListener(type, showNamedPlaces);
  felt.addEventListener("keydown", moveFocus);
  return felt;
}

function drawRoll(table, roll) {
  const dice = roll ? named(el("span.b-dice-row", {}, roll.dice.map(die)), roll.dice.join(", ")) : "–";
  const tile = el(
    roll ? "div.b-value.b-dice" : "div.b-value.b-dice.b-off",
    { "data-box": "roll" },
    el("span.b-label", {}, msgIn("board", "last roll")),
    el("span.b-amount", {}, dice),
  );
  return tracked(tile, "roll", roll?.count);
}

function drawPlayer(table, player, docked) {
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
    ? [symbol("crown"), el("span", {}, msgIn("board", "winner"))]
    : isAsked && [symbol("arrow"), el("span", {}, msgIn("board", "to play"))];
  const header = el(
    "div.b-header",
    {},
    name,
    status && el("span.b-status", {}, status),
    drawScore(player),
  );
  // A long hand has the whole width of its owner's place.
  const hand = player.seat === seat && handOf(table.scene);
  const racked = hand && !docked && roomOf(table.scene, hand).stacks > LONG_HAND && hand;
  const things = player.things.filter((thing) => thing !== docked && thing !== racked);
  const [tiles, rest] = [true, false].map((isValue) =>
    things.filter((thing) => (thing.kind === "value") === isValue).map((thing) => drawBoxed(table, thing)),
  );
  const mat = el(
    "div.b-player",
    {},
    header,
    tiles.length > 0 && el("div.b-values", {}, tiles),
    rest.some(Boolean) && el("div.b-holdings", {}, rest),
    racked && el("div.b-rack", {}, drawBoxed(table, racked)),
  );
  const hasZones = player.things.some((thing) => thing.kind === "zone");
  mat.classList.toggle("b-sidelong", player.seat === seat && hasZones && tiles.length <= FEW_VALUES);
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
