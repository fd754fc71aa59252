// Draws the things of a scene. `table` is what they share: the scene and the picks.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { tint } from "./colours.js";
import { die, isPicture, symbol } from "./symbols.js";

const SEAT_COLOURS = ["#c8372d", "#1f62c4", "#f0b323", "#8347b5", "#f07d1e", "#12a5b0", "#e87ab0", "#6b4a2f"];
const SEAT_SHAPES = ["cross", "ring", "triangle", "square", "diamond", "star", "hexagon", "moon"];
const MOST_TOKENS = 20;
const MOST_FANNED = 13;
const LONGEST_ACROSS = 8;

export function seatColour(table, seat) {
  return table.scene.players[seat].colour ?? SEAT_COLOURS[seat % SEAT_COLOURS.length];
}

export function seatBadge(table, seat) {
  const player = table.scene.players[seat];
  const usual = table.hasGrid && seat < SEAT_SHAPES.length ? symbol(SEAT_SHAPES[seat]) : player.letter;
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

export function drawThing(table, thing) {
  return { value: drawValue, zone: drawZone, grid: drawGrid }[thing.kind](table, thing);
}

export const isEmpty = (thing) => (thing.kind === "zone" ? !thing.count : Boolean(thing.empty));

function drawValue(table, value) {
  const isFlag = value.type === "bool" && !value.hidden && value.items.length === 1;
  const icon = value.symbols.length && value.form !== "tokens" && symbol(value.symbols[0]);
  const label = el("span.b-label", {}, icon, value.label);
  const classes = [value.form && `b-${value.form}`, isFlag && "b-flag", value.empty && "b-off"].filter(Boolean).join(".");
  const tile = el(`div.b-value.${classes}`, {}, label, el("span.b-amount", {}, valueContent(table, value)));
  return tracked(tint(tile, value.colour), value.id, value.text);
}

function valueContent(table, value) {
  const { items, text } = value;
  if (value.hidden) return named(value.form === "dice" ? die("?") : el("span.b-secret", {}, "?"), msgIn("board", "hidden"));
  if (value.type === "bool" && items.length === 1) {
    return named(el("span.b-tick", {}, items[0] && symbol("check")), text);
  }
  if (value.empty) return named(el("span", {}, "–"), text);
  if (value.form === "dice") return named(el("span.b-dice-row", {}, items.map((n) => die(n || "–"))), text);
  if (value.form === "tokens") {
    const length = Math.max(0, Math.min(items[0], MOST_TOKENS));
    const chips = Array.from({ length }, () => el("span.b-chip", {}, value.symbols.map(symbol)));
    return [text, el("span.b-chips", {}, chips)];
  }
  if (value.type === "player" && items.length === 1) {
    const { name, letter } = table.scene.players[items[0]];
    return [seatBadge(table, items[0]), (name !== letter || table.hasGrid) && el("span.b-word", {}, name)];
  }
  const icons = (value.shows?.symbols ?? []).map(symbol);
  const shown = el(value.type === "number" ? "span" : "span.b-word", {}, icons, text);
  return tint(shown, value.shows?.colour, "own");
}

/** An empty zone in a player's place takes no more room than a value. */
export function drawEmpty(zone) {
  return el("div.b-value.b-off.b-vacant", {}, el("span.b-label", {}, zone.label), el("span.b-amount", {}, "–"));
}

function drawZone(table, given) {
  // In one's own place there is room to read what a token does.
  const isOwn = given.player !== null && given.player === table.scene.seat;
  const zone = isOwn && given.pieces.some((piece) => piece.text) ? { ...given, shape: "card" } : given;
  const count = zone.pieces.length > 1 && zone.form === "row" && zone.count > 4 && el("span.b-total", {}, zone.count);
  const heading = pickable(table, zone.id, "b-label", zone.symbols.map(symbol), zone.label, count);
  const box = el(`div.b-zone.b-${zone.form}`, {}, heading, zoneContent(table, zone));
  if (zone.remembered?.length) {
    box.append(el("div.b-note", {}, msgIn("board", "remembered"), ": ", zone.remembered.join(", ")));
  }
  if (zone.form === "pile" && zone.count > 1 && zone.pieces.some((piece) => piece.face)) {
    box.append(contents(table, zone));
  }
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", zone.label);
  return tint(box, zone.colour, "back");
}

function zoneContent(table, zone) {
  if (!zone.count) {
    return el("div.b-pieces", {}, named(el(`div.b-space.b-${zone.shape}.b-${zone.size}`), msgIn("board", "empty")));
  }
  if (zone.form === "pile") return el("div.b-pieces", {}, drawPiece(table, { ...zone.top, count: zone.count }, zone));
  if (zone.form === "track") return drawTrack(table, zone);
  return el("div.b-pieces", {}, zone.pieces.map((piece) => drawStanding(table, piece, zone)));
}

function contents(table, zone) {
  const lines = zone.pieces.toReversed().map((piece) => {
    const owner = piece.face && piece.owner !== null && seatBadge(table, piece.owner);
    const name = piece.face ? piece.name : msgIn("board", "hidden");
    const line = el("li", {}, owner, name, piece.count > 1 && ` ×${piece.count}`);
    line.title = piece.text ?? "";
    return line;
  });
  const summary = el("summary", {}, zone.visible ? msgIn("board", "look through") : msgIn("board", "remembered"));
  const details = el("details.b-contents", {}, summary, el("ul", {}, lines));
  details.dataset.details = zone.id;
  return details;
}

/** A piece, with whatever rides on it. */
function drawStanding(table, piece, zone) {
  const riders = piece.things.filter((thing) => thing.kind === "zone" || thing.kind === "grid");
  const face = drawPiece(table, piece, zone);
  if (!riders.length) return face;
  const [left, right] = ["left", "right"].map((side) => drawSide(table, piece, side));
  return el("div.b-host", {}, left, el("div.b-stand", {}, face, drawRiders(table, piece)), right);
}

function drawRiders(table, piece) {
  const riders = piece.things.filter((thing) => thing.kind !== "value" && !thing.side);
  const shown = riders.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  return el("div.b-riders", {}, shown.map((thing) => drawThing(table, thing)));
}

function drawSide(table, piece, side) {
  const things = piece.things.filter((thing) => thing.side && thing.place === side);
  if (!things.length) return null;
  const target = `${piece.id}/${side}`;
  const mark = piece.marks?.[side];
  const isOffered = table.pickable.has(target) || table.picked.has(target);
  const post = (mark || isOffered) && pickable(table, target, "b-post", mark ? mark.text : things[0].side);
  const pieceLabel = piece.name ?? msgIn("board", "hidden");
  if (post) named(post, `${things[0].side}${mark ? ` ${mark.text}` : ""} (${pieceLabel})`);
  const shown = things.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  const held = el("div.b-held", {}, shown.map((thing) => drawThing(table, thing)));
  return el(`div.b-side.b-${side}`, {}, post && tracked(post, target, mark?.text), held);
}

/** Pieces end to end. The facing sides of two neighbours share a numbered gap. */
function drawTrack(table, zone) {
  const lane = el("div.b-lane");
  const put = (element, halves) => {
    element.style.setProperty("--at", halves);
    lane.append(element);
  };
  const gap = (number, before, after) => {
    const sides = [before && drawSide(table, before, "right"), after && drawSide(table, after, "left")];
    if (sides.some(Boolean)) put(el("div.b-gap", {}, el("div.b-arch", {}, number), sides), 2 * number - 1);
  };
  zone.pieces.forEach((piece, index) => {
    gap(index + 1, zone.pieces[index - 1], piece);
    put(el("div.b-stand", {}, drawPiece(table, piece, zone), drawRiders(table, piece)), 2 * index + 2);
  });
  gap(zone.pieces.length + 1, zone.pieces.at(-1), null);
  lane.style.setProperty("--halves", 2 * zone.pieces.length + 2);
  lane.classList.toggle("b-long", zone.pieces.length > LONGEST_ACROSS);
  return lane;
}

function drawPiece(table, piece, zone) {
  const target = piece.like ?? piece.id;
  const isFan = !piece.face && zone.form === "row" && piece.count > 1 && zone.shape === "card";
  const classes = [
    `b-piece.b-${zone.shape}.b-${zone.size}`,
    piece.face ? "b-face" : "b-back",
    piece.remembered ? "b-remembered" : "",
    isFan ? "b-fan" : piece.count > 1 ? "b-stack" : "",
  ].join(".");
  const element = pickable(table, target, classes, piece.face ? faceOf(table, piece, zone) : piece.slot);
  if (isFan) element.style.setProperty("--fanned", Math.min(piece.count, MOST_FANNED) - 1);
  if (piece.count > 1) element.append(el("span.b-count", {}, zone.form === "pile" ? piece.count : `×${piece.count}`));
  if (piece.face && piece.owner !== null) tint(element, seatColour(table, piece.owner));
  named(tint(element, piece.colour), pieceName(table, piece));
  return tracked(element, piece.id, `${piece.count} ${piece.name}`, piece.face);
}

function pieceName(table, piece) {
  const values = piece.things.filter((thing) => thing.kind === "value");
  return [
    piece.face && piece.owner !== null && table.scene.players[piece.owner].name,
    piece.face ? piece.name : msgIn("board", "hidden"),
    piece.slot && msgIn("board", "no. {number}", { number: piece.slot }),
    piece.count > 1 && `×${piece.count}`,
    piece.remembered && msgIn("board", "remembered"),
    piece.text,
    ...values.map((value) => `${value.label} ${value.text}`),
  ].filter(Boolean).join(", ");
}

function faceOf(table, piece, zone) {
  const mark = (where) => {
    const found = piece.marks[where];
    return found && tint(el(`span.b-${where}`, {}, found.text), found.colour, "own");
  };
  const owner = piece.owner !== null && piece.owner !== zone.player && seatBadge(table, piece.owner);
  const memory = piece.remembered && el("span.b-memory", {}, symbol("eye"));
  const values = piece.things.filter((thing) => thing.kind === "value" && !thing.side && !thing.empty);
  const stats = values.map((value) => tracked(el("span.b-stat", {}, `${value.label} ${value.text}`), value.id, value.text));
  const art = () => piece.symbols.map(symbol);
  if (zone.shape === "token") {
    const isPlain = !piece.marks.corner && !piece.symbols.length;
    const name = (isPlain || piece.owner !== null || piece.text) && el("span.b-title", {}, piece.label);
    return [owner, art(), name, mark("corner"), stats, memory];
  }
  if (zone.size === "small") {
    const index = piece.symbols.length > 1 && el("span.b-index", {}, art());
    const middle = index ? piece.symbols.filter(isPicture).slice(-1).map(symbol) : [...art(), piece.label];
    return [index, el("span.b-art", {}, middle), owner, mark("corner"), mark("foot"), stats, memory];
  }
  const hasSides = piece.things.some((thing) => thing.side);
  const edges = !hasSides && (piece.marks.left || piece.marks.right);
  const title = el("span.b-title", {}, piece.label);
  title.style.setProperty("--letters", Math.max(...piece.label.split(/[\s\u2e80-\uffef]/).map((word) => word.length), 1));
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

function drawGrid(table, grid) {
  const width = grid.columns.length;
  const height = grid.cells.length / width;
  const byColumn = grid.form === "discs" || grid.columns.some((id) => table.pickable.has(id));
  const board = el("div.b-board");
  for (let y = height - 1; y >= 0; y -= 1) {
    board.append(el("span.b-rank", {}, !byColumn && y + 1));
    board.append(...grid.cells.slice(y * width, (y + 1) * width).map((cell) => drawCell(table, cell)));
  }
  const files = grid.columns.map((_, x) => el("span.b-file", {}, byColumn ? x + 1 : String.fromCharCode(97 + x)));
  board.append(el("span"), ...files);
  grid.columns.forEach((id, x) => {
    if (!table.pickable.has(id) && !table.picked.has(id)) return;
    const column = named(pickable(table, id, "b-column", symbol("triangle")), msgIn("board", "column {number}", { number: x + 1 }));
    column.style.setProperty("--x", x + 2);
    board.append(column);
  });
  const box = el(`div.b-grid.b-${grid.form}`, {}, board);
  box.style.setProperty("--columns", width);
  box.style.setProperty("--rows", height);
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", grid.label);
  return tint(box, grid.colour, "wood");
}

function drawCell(table, cell) {
  const things = cell.things.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  const drawn = things.map((thing) => {
    if (thing.kind === "zone") return drawZone(table, thing);
    if (thing.type === "player" && thing.items.length === 1) return seatBadge(table, thing.items[0]);
    if (thing.type === "bool" && thing.symbols.length) return tint(el("span", {}, symbol(thing.symbols[0])), thing.colour, "own");
    if (thing.shows?.symbols.length) return tint(el("span", {}, thing.shows.symbols.map(symbol)), thing.shows.colour, "own");
    return el("span.b-content", {}, valueContent(table, thing));
  });
  const told = things.map((thing) => {
    const what = thing.kind === "zone" ? thing.pieces.map((piece) => pieceName(table, piece)).join("; ") : thing.text;
    return `${thing.label} ${what}`;
  });
  const name = cell.label + ": " + (told.join(", ") || msgIn("board", "empty"));
  // The cell's button lies under its pieces, which may be buttons too.
  const ground = named(pickable(table, cell.id, "b-ground", !drawn.length && cell.symbols.map(symbol)), name);
  const element = el(drawn.length > 1 ? "div.b-cell.b-crowded" : "div.b-cell", {}, ground, drawn);
  return tracked(tint(element, cell.colour, "ground"), cell.id, name);
}
