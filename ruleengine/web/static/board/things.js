// Draws the things of a scene. `table` is what they share: the scene, its words and the picks.

import { make, named, tint } from "./dom.js";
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
  const badge = make("span", "badge", player.symbols.length ? symbol(player.symbols[0]) : usual);
  return named(tint(badge, seatColour(table, seat), "seat"), player.name);
}

/** A button if `target` can be picked now, and otherwise a plain box. */
export function pickable(table, target, classes, ...children) {
  const isPicked = table.picked.has(target);
  if (!isPicked && !table.pickable.has(target)) return make("div", classes, ...children);
  const button = make("button", `${classes} pick ${isPicked ? "picked" : ""}`, ...children);
  button.type = "button";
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
  const label = make("span", "label", icon, value.label);
  const classes = `value ${value.form ?? ""} ${isFlag ? "flag" : ""} ${value.empty ? "off" : ""}`;
  const tile = make("div", classes, label, make("span", "amount", valueContent(table, value)));
  return tracked(tint(tile, value.colour), value.id, value.text);
}

function valueContent(table, value) {
  const { items, text } = value;
  if (value.hidden) return named(value.form === "dice" ? die("?") : make("span", "secret", "?"), table.word("hidden"));
  if (value.type === "bool" && items.length === 1) {
    return named(make("span", "tick", items[0] && symbol("check")), text);
  }
  if (value.empty) return named(make("span", "", "–"), text);
  if (value.form === "dice") return named(make("span", "dice-row", items.map((n) => die(n || "–"))), text);
  if (value.form === "tokens") {
    const length = Math.max(0, Math.min(items[0], MOST_TOKENS));
    const chips = Array.from({ length }, () => make("span", "chip", value.symbols.map(symbol)));
    return [text, make("span", "chips", chips)];
  }
  if (value.type === "player" && items.length === 1) {
    const { name, letter } = table.scene.players[items[0]];
    return [seatBadge(table, items[0]), (name !== letter || table.hasGrid) && make("span", "word", name)];
  }
  const icons = (value.shows?.symbols ?? []).map(symbol);
  const shown = make("span", value.type === "number" ? "" : "word", icons, text);
  return tint(shown, value.shows?.colour, "own");
}

/** An empty zone in a player's place takes no more room than a value. */
export function drawEmpty(zone) {
  return make("div", "value off vacant", make("span", "label", zone.label), make("span", "amount", "–"));
}

function drawZone(table, given) {
  // In one's own place there is room to read what a token does.
  const isOwn = given.player !== null && given.player === table.scene.seat;
  const zone = isOwn && given.pieces.some((piece) => piece.text) ? { ...given, shape: "card" } : given;
  const count = zone.pieces.length > 1 && zone.form === "row" && zone.count > 4 && make("span", "total", zone.count);
  const heading = pickable(table, zone.id, "label", zone.symbols.map(symbol), zone.label, count);
  const box = make("div", `zone ${zone.form}`, heading, zoneContent(table, zone));
  if (zone.remembered?.length) {
    box.append(make("div", "note", `${table.word("remembered")}: ${zone.remembered.join(", ")}`));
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
    return make("div", "pieces", named(make("div", `space ${zone.shape} ${zone.size}`), table.word("empty")));
  }
  if (zone.form === "pile") return make("div", "pieces", drawPiece(table, { ...zone.top, count: zone.count }, zone));
  if (zone.form === "track") return drawTrack(table, zone);
  return make("div", "pieces", zone.pieces.map((piece) => drawStanding(table, piece, zone)));
}

function contents(table, zone) {
  const lines = zone.pieces.toReversed().map((piece) => {
    const owner = piece.face && piece.owner !== null && seatBadge(table, piece.owner);
    const name = piece.face ? piece.name : table.word("hidden");
    const line = make("li", "", owner, name, piece.count > 1 && ` ×${piece.count}`);
    line.title = piece.text ?? "";
    return line;
  });
  const summary = make("summary", "", table.word(zone.visible ? "contents" : "remembered"));
  const details = make("details", "contents", summary, make("ul", "", lines));
  details.dataset.details = zone.id;
  return details;
}

/** A piece, with whatever rides on it. */
function drawStanding(table, piece, zone) {
  const riders = piece.things.filter((thing) => thing.kind === "zone" || thing.kind === "grid");
  const face = drawPiece(table, piece, zone);
  if (!riders.length) return face;
  const [left, right] = ["left", "right"].map((side) => drawSide(table, piece, side));
  return make("div", "host", left, make("div", "stand", face, drawRiders(table, piece)), right);
}

function drawRiders(table, piece) {
  const riders = piece.things.filter((thing) => thing.kind !== "value" && !thing.side);
  const shown = riders.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  return make("div", "riders", shown.map((thing) => drawThing(table, thing)));
}

function drawSide(table, piece, side) {
  const things = piece.things.filter((thing) => thing.side && thing.place === side);
  if (!things.length) return null;
  const target = `${piece.id}/${side}`;
  const mark = piece.marks?.[side];
  const isOffered = table.pickable.has(target) || table.picked.has(target);
  const post = (mark || isOffered) && pickable(table, target, "post", mark ? mark.text : things[0].side);
  if (post) named(post, `${things[0].side}${mark ? ` ${mark.text}` : ""} (${piece.name ?? table.word("hidden")})`);
  const shown = things.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  const held = make("div", "held", shown.map((thing) => drawThing(table, thing)));
  return make("div", `side ${side}`, post && tracked(post, target, mark?.text), held);
}

/** Pieces end to end. The facing sides of two neighbours share a numbered gap. */
function drawTrack(table, zone) {
  const lane = make("div", "lane");
  const put = (element, halves) => {
    element.style.setProperty("--at", halves);
    lane.append(element);
  };
  const gap = (number, before, after) => {
    const sides = [before && drawSide(table, before, "right"), after && drawSide(table, after, "left")];
    if (sides.some(Boolean)) put(make("div", "gap", make("div", "arch", number), sides), 2 * number - 1);
  };
  zone.pieces.forEach((piece, index) => {
    gap(index + 1, zone.pieces[index - 1], piece);
    put(make("div", "stand", drawPiece(table, piece, zone), drawRiders(table, piece)), 2 * index + 2);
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
    `piece ${zone.shape} ${zone.size}`,
    piece.face ? "face" : "back",
    piece.remembered ? "remembered" : "",
    isFan ? "fan" : piece.count > 1 ? "stack" : "",
  ].join(" ");
  const element = pickable(table, target, classes, piece.face ? faceOf(table, piece, zone) : piece.slot);
  if (isFan) element.style.setProperty("--fanned", Math.min(piece.count, MOST_FANNED) - 1);
  if (piece.count > 1) element.append(make("span", "count", zone.form === "pile" ? piece.count : `×${piece.count}`));
  if (piece.face && piece.owner !== null) tint(element, seatColour(table, piece.owner));
  named(tint(element, piece.colour), pieceName(table, piece));
  return tracked(element, piece.id, `${piece.count} ${piece.name}`, piece.face);
}

function pieceName(table, piece) {
  const values = piece.things.filter((thing) => thing.kind === "value");
  return [
    piece.face && piece.owner !== null && table.scene.players[piece.owner].name,
    piece.face ? piece.name : table.word("hidden"),
    piece.slot && table.word("slot", piece.slot),
    piece.count > 1 && `×${piece.count}`,
    piece.remembered && table.word("remembered"),
    piece.text,
    ...values.map((value) => `${value.label} ${value.text}`),
  ].filter(Boolean).join(", ");
}

function faceOf(table, piece, zone) {
  const mark = (where) => {
    const found = piece.marks[where];
    return found && tint(make("span", where, found.text), found.colour, "own");
  };
  const owner = piece.owner !== null && piece.owner !== zone.player && seatBadge(table, piece.owner);
  const memory = piece.remembered && make("span", "memory", symbol("eye"));
  const values = piece.things.filter((thing) => thing.kind === "value" && !thing.side && !thing.empty);
  const stats = values.map((value) => tracked(make("span", "stat", `${value.label} ${value.text}`), value.id, value.text));
  const art = () => piece.symbols.map(symbol);
  if (zone.shape === "token") {
    const isPlain = !piece.marks.corner && !piece.symbols.length;
    const name = (isPlain || piece.owner !== null || piece.text) && make("span", "title", piece.label);
    return [owner, art(), name, mark("corner"), stats, memory];
  }
  if (zone.size === "small") {
    const index = piece.symbols.length > 1 && make("span", "index", art());
    const middle = index ? piece.symbols.filter(isPicture).slice(-1).map(symbol) : [...art(), piece.label];
    return [index, make("span", "art", middle), owner, mark("corner"), mark("foot"), stats, memory];
  }
  const hasSides = piece.things.some((thing) => thing.side);
  const edges = !hasSides && (piece.marks.left || piece.marks.right);
  const title = make("span", "title", piece.label);
  title.style.setProperty("--letters", Math.max(...piece.label.split(/[\s\u2e80-\uffef]/).map((word) => word.length), 1));
  return [
    make("span", "head", owner, title),
    mark("corner"),
    piece.symbols.length > 0 && make("span", "art", art()),
    piece.text && make("span", "text", piece.text),
    edges && make("span", "edges", mark("left") ?? make("span"), mark("right")),
    stats,
    mark("foot"),
    memory,
  ].flat();
}

function drawGrid(table, grid) {
  const width = grid.columns.length;
  const height = grid.cells.length / width;
  const byColumn = grid.form === "discs" || grid.columns.some((id) => table.pickable.has(id));
  const board = make("div", "board");
  for (let y = height - 1; y >= 0; y -= 1) {
    board.append(make("span", "rank", !byColumn && y + 1));
    board.append(...grid.cells.slice(y * width, (y + 1) * width).map((cell) => drawCell(table, cell)));
  }
  const files = grid.columns.map((_, x) => make("span", "file", byColumn ? x + 1 : String.fromCharCode(97 + x)));
  board.append(make("span"), ...files);
  grid.columns.forEach((id, x) => {
    if (!table.pickable.has(id) && !table.picked.has(id)) return;
    const column = named(pickable(table, id, "column", symbol("triangle")), table.word("column", x + 1));
    column.style.setProperty("--x", x + 2);
    board.append(column);
  });
  const box = make("div", `grid ${grid.form}`, board);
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
    if (thing.type === "bool" && thing.symbols.length) return tint(make("span", "", symbol(thing.symbols[0])), thing.colour, "own");
    if (thing.shows?.symbols.length) return tint(make("span", "", thing.shows.symbols.map(symbol)), thing.shows.colour, "own");
    return make("span", "content", valueContent(table, thing));
  });
  const told = things.map((thing) => {
    const what = thing.kind === "zone" ? thing.pieces.map((piece) => pieceName(table, piece)).join("; ") : thing.text;
    return `${thing.label} ${what}`;
  });
  const name = `${cell.label}: ${told.join(", ") || table.word("empty")}`;
  // The cell's button lies under its pieces, which may be buttons too.
  const ground = named(pickable(table, cell.id, "ground", !drawn.length && cell.symbols.map(symbol)), name);
  const element = make("div", `cell ${drawn.length > 1 ? "crowded" : ""}`, ground, drawn);
  return tracked(tint(element, cell.colour, "ground"), cell.id, name);
}
