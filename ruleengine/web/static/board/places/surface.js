// A whole board. Its ground is SVG. Over that lie the men, and a named spot or button for each place.

import { el, named } from "../../dom.js";
import { msgIn } from "../../i18n.js";
import { captioned } from "../captions.js";
import { tint } from "../colours.js";
import { pickable, tracked } from "../elements.js";
import { inFull, pieceName } from "../pieces.js";
import { aimedAt, stepFrom } from "./aiming.js";
import { Camera } from "./camera.js";
import { drawGround } from "./ground.js";
import { drawMan, stances } from "./men.js";
import { asSeen, canTurn, turnRound } from "./turning.js";

const SPOTS = { cell: 0.9, stop: 0.8, corner: 0.42, edge: 0.26, route: 0.44, part: 0.3 };
const ZOOM_STEP = 1.5;
const SMALL_BOARD = 7.5;
/** With more choices than this, Tab stops at one of them, and the arrows reach the rest. */
const MOST_TAB_STOPS = 12;

const settlers = new WeakMap();

/** Once the boards under `root` have their size, brings a choice into view on those that are zoomed. */
export function settleBoards(root) {
  for (const frame of root.querySelectorAll(".b-frame")) settlers.get(frame)();
}

export function drawSurface(table, given) {
  const board = asSeen(table.scene, given);
  const [, , width, height] = board.bounds;
  const { art, lights } = drawGround(table, board);
  const stops = board.places.flatMap((place) => stopsOf(table, board, place));
  const world = el("div.b-world", {}, art, stops.map((stop) => stop.element));
  const frame = el("div.b-frame", {}, world);
  const camera = new Camera(`${board.id} ${board.bounds === given.bounds}`, frame, world, board.bounds);
  const choices = stops.filter((stop) => stop.element.matches(".b-pick"));
  if (choices.length > MOST_TAB_STOPS) choices.slice(1).forEach(({ element }) => (element.tabIndex = -1));
  if (!choices.length) stops.find((stop) => stop.isSpot)?.element.setAttribute("tabindex", 0);
  const offered = choices.filter(({ element }) => !element.matches(".b-picked"));
  settlers.set(frame, () => camera.reveal(offered.map((stop) => stop.at)));
  followPointer(table, frame, camera, stops, lights);
  followKeys(frame, camera, stops, choices);

  const isSmall = !board.grows && Math.max(width, height) < SMALL_BOARD && board.places.length < SMALL_BOARD ** 2;
  const box = el(`div.b-surface.b-as-${board.form}`, { "data-picture": !board.grows && board.picture }, frame, !isSmall && drawTools(table, given, camera));
  box.classList.toggle("b-grows", Boolean(board.grows));
  box.classList.toggle("b-meshed", board.places.at(-1)?.role !== "cell" || board.places.some((place) => place.tile));
  box.classList.toggle("b-bare", board.places.every((place) => !place.colour));
  box.classList.toggle("b-thick", offered.length > 30);
  box.style.setProperty("--aspect", width / height);
  box.style.setProperty("--across", width);
  box.setAttribute("role", "group");
  const sides = board.rims.map((rim) => [rim, table.scene.players.find((player) => player.colour === rim.colour)]);
  const owned = sides.filter(([, player]) => player).map(([rim, player]) => `${rim.label}: ${player.name}`);
  box.setAttribute("aria-label", [board.label, ...owned].join(", "));
  box.setAttribute("aria-description", msgIn("board", "The arrow keys go between choices. With Shift, they go to any place."));
  return tint(box, board.colour, "wood");
}

function nameOfMan(table, man) {
  if (man.piece) return pieceName(table, man.piece);
  return [man.seat !== null && table.scene.players[man.seat].name, ...man.told].filter(Boolean).join(" ");
}

/** The place's men and its spot. Each has an `element`, its middle `at`, and the `target` that it picks. */
function stopsOf(table, board, place) {
  const [left, top, width, height] = board.bounds;
  const put = (element, at, size) => {
    element.style.setProperty("left", `${(100 * (at[0] - left)) / width}%`);
    element.style.setProperty("top", `${(100 * (at[1] - top)) / height}%`);
    element.style.setProperty("--side", `${(100 * size) / width}%`);
    return element;
  };
  const men = stances(place, board.places.at(-1).role !== "cell").map(({ man, at, size, nth = 0, isUnder }) => {
    const target = isUnder ? null : man.piece ? (man.piece.like ?? man.piece.id) : man.stands_for;
    const element = put(pickable(table, target, "b-man", drawMan(table, place, man)), at, size);
    const face = JSON.stringify([board.id, man.seat, man.symbols, man.label, man.marker]);
    if (element.matches(".b-pick")) named(element, `${place.label}: ${nameOfMan(table, man)}`);
    // A disc that is put down or turned over has not come from anywhere.
    const slides = man.piece || man.marker || place.stack || board.form === "checkered";
    return { element: tracked(element, `${place.id} ${face} ${nth}`, "", slides && face), at, place, target };
  });
  const told = [
    place.ground && !place.tile && pieceName(table, place.ground),
    ...place.told,
    ...(table.laying?.on === place.id ? table.laying.sides : []),
    ...(place.men ?? []).filter((man) => !man.said).map((man) => nameOfMan(table, man)),
  ].filter(Boolean);
  const target = place.ground && table.pickable.has(place.ground.id) ? place.ground.id : place.id;
  const isChoice = table.pickable.has(target) || table.picked.has(target);
  if (!isChoice && !told.length && (place.vacant || ["corner", "edge", "part"].includes(place.role))) return men;
  const contents = told.join(", ") || msgIn("board", "empty");
  const name = `${place.label}: ${contents}`;
  const spot = named(pickable(table, target, `b-spot.b-at-${place.role}`), name);
  spot.dataset.place = place.id;
  if (!isChoice) spot.tabIndex = -1;
  spot.classList.toggle("b-taken", Boolean(place.men || place.numbers || place.stack));
  const pieces = [place.ground, ...(place.men ?? []).map((man) => man.piece)].filter((piece) => piece?.text);
  captioned(spot, () => [el("div", {}, name), pieces.map((piece) => inFull(table, piece))], !pieces.length);
  if (told.length || (place.role === "cell" && !place.vacant)) tracked(spot, place.id, name);
  // A man that can be picked lies over the spot, and any other under it.
  return [...men, { element: put(spot, place.at, SPOTS[place.role]), at: place.at, place, target, isSpot: true }];
}

/** A click near a place picks it, or the one piece on it that can be picked. */
function followPointer(table, frame, camera, stops, lights) {
  const isOpen = ({ target }) => [table.pickable, table.picked, table.instead].some((set) => set.has(target));
  const byPlace = new Map();
  for (const stop of stops.filter(isOpen)) byPlace.set(stop.place, [...(byPlace.get(stop.place) ?? []), stop]);
  const aim = ({ clientX, clientY }) => {
    const place = aimedAt([...byPlace.keys()], camera.pointAt(clientX, clientY), camera.pixelsPerUnit);
    const open = byPlace.get(place) ?? [];
    return open.find((stop) => stop.isSpot) ?? (open.length === 1 ? open[0] : null);
  };
  frame.addEventListener("click", (event) => {
    const stop = !event.target.closest(".b-pick") && aim(event);
    if (stop) table.onPick(stop.target);
  });
  let lit = null;
  const light = (stop) => {
    lit?.classList.remove("b-aimed");
    lit = stop && lights.get(stop.place.id);
    lit?.classList.add("b-aimed");
    frame.classList.toggle("b-aiming", Boolean(stop));
  };
  frame.addEventListener("pointermove", (event) => {
    const button = event.target.closest(".b-pick");
    if (event.pointerType !== "touch") light(button ? stops.find((stop) => stop.element === button) : aim(event));
  });
  frame.addEventListener("pointerleave", () => light(null));
}

function followKeys(frame, camera, stops, choices) {
  const stopOf = (element) => stops.find((stop) => stop.element === element);
  frame.addEventListener("focusin", ({ target }) => {
    if (stopOf(target) && target.matches(":focus-visible")) camera.reveal([stopOf(target).at]);
  });
  frame.addEventListener("keydown", (event) => {
    const here = stopOf(event.target);
    if (!here || event.altKey || event.ctrlKey || event.metaKey) return;
    const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
    if (factor) return camera.zoomBy(factor, here.at);
    const isReading = event.shiftKey || !choices.length;
    const next = stepFrom(here, isReading ? stops.filter((stop) => stop.isSpot) : choices, event.key);
    if (!next) return;
    event.preventDefault();
    event.stopPropagation();
    if (choices.length > MOST_TAB_STOPS && choices.includes(next))
      choices.forEach((stop) => (stop.element.tabIndex = stop === next ? 0 : -1));
    next.element.focus({ preventScroll: true });
  });
}

function drawTools(table, board, camera) {
  const tool = (key, sign, name, onclick) =>
    named(el("button", { type: "button", "data-key": `${board.id} ${key}`, onclick }, sign), name);
  const turn = () => {
    turnRound(table.scene, board);
    table.redraw();
  };
  return el(
    "div.b-tools",
    {},
    tool("in", "+", msgIn("board", "Zoom in"), () => camera.zoomBy(ZOOM_STEP)),
    tool("out", "−", msgIn("board", "Zoom out"), () => camera.zoomBy(1 / ZOOM_STEP)),
    tool("all", el("span.b-whole"), msgIn("board", "Show the whole board"), () => camera.zoomBy(0)),
    canTurn(board) && tool("turn", "⇅", msgIn("board", "Turn the board round"), turn),
  );
}
