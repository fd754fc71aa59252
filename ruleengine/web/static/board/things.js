// Draws the things of a scene. `table` is what they share: the scene and the picks.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { captioned } from "./captions.js";
import { tint } from "./colours.js";
import { pickable, seatBadge, tracked } from "./elements.js";
import { shortName } from "./fitting.js";
import { drawPiece, framed, pieceName } from "./pieces.js";
import { drawSurface } from "./places/surface.js";
import { symbol } from "./symbols.js";
import { drawValue, valueContent } from "./values.js";

export function drawThing(table, thing) {
  return { value: drawValue, zone: drawZone, grid: drawGrid, board: drawSurface }[thing.kind](table, thing);
}

const isEmpty = (thing) => (thing.kind === "zone" ? !thing.count : Boolean(thing.empty));

function drawZone(table, given) {
  if (given.last && !table.pickable.has(given.id)) return drawSwept(table, given);
  // In one's own place there is room to read what a token does.
  const isOwn = given.player !== null && given.player === table.scene.seat;
  const zone =
    isOwn && !given.isDocked && given.pieces.some((piece) => piece.text) ? { ...given, shape: "card" } : given;
  const count =
    zone.pieces.length > 1 &&
    zone.form === "row" &&
    zone.count > 4 &&
    el("span.b-total", {}, zone.count);
  const heading = pickable(table, zone.id, "b-label", zone.symbols.map(symbol), zone.label, count);
  const box = el(`div.b-zone.b-${zone.form}`, {}, heading, zoneContent(table, zone));
  if (zone.remembered?.length) {
    const known = zone.remembered.map(({ label, slot }) =>
      slot ? label + " (" + msgIn("board", "no. {number}", { number: slot }) + ")" : label,
    );
    box.append(el("div.b-note", {}, msgIn("board", "remembered"), ": ", known.join(", ")));
  }
  if (zone.form === "pile" && zone.count > 1 && zone.pieces.some((piece) => piece.face || piece.clue)) {
    box.append(contents(table, zone));
  }
  box.setAttribute("role", "group");
  box.setAttribute("aria-label", zone.label);
  return tint(box, zone.colour, "back");
}

/** An empty zone shows what was just swept from it, until it is used again. */
function drawSwept(table, { last, ...zone }) {
  const pieces = zone.form === "pile" ? last.pieces.slice(-1) : last.pieces;
  const box = drawZone(table, { ...zone, label: last.title, pieces, count: 1, form: "row" });
  box.classList.add("b-swept");
  return box;
}

function zoneContent(table, zone) {
  if (!zone.count) {
    return el(
      "div.b-pieces",
      {},
      named(el(`div.b-space.b-${zone.shape}.b-${zone.size}`), msgIn("board", "empty")),
    );
  }
  if (zone.form === "pile")
    return el("div.b-pieces", {}, drawPiece(table, { ...zone.top, count: zone.count }, zone));
  if (zone.form === "track") return drawTrack(table, zone);
  return el(
    "div.b-pieces",
    {},
    zone.pieces.map((piece) => drawStanding(table, piece, zone)),
  );
}

function contents(table, zone) {
  const lines = zone.pieces.toReversed().map((piece) => {
    const owner = piece.face && piece.owner !== null && seatBadge(table, piece.owner);
    const name = piece.face ? piece.name : (piece.clue?.text ?? msgIn("board", "hidden"));
    const line = el("li", {}, owner, name, piece.count > 1 && ` ×${piece.count}`);
    line.title = piece.text ?? "";
    return line;
  });
  const name = zone.visible ? msgIn("board", "look through") : msgIn("board", "remembered");
  const summary = el("summary", { title: name }, symbol("eye"), el("span", {}, name));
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
  return el(
    riders.length > 1 ? "div.b-riders" : "div.b-riders.b-sole",
    {},
    shown.map((thing) => drawThing(table, thing)),
  );
}

function drawSide(table, piece, side, isInGap = false) {
  const things = piece.things.filter((thing) => thing.side && thing.place === side);
  if (!things.length) return null;
  const target = `${piece.id}/${side}`;
  const mark = piece.marks?.[side];
  const isOffered = table.pickable.has(target) || table.picked.has(target);
  const post =
    (mark || isOffered) && pickable(table, target, "b-post", mark ? mark.text : things[0].side);
  const pieceLabel = piece.name ?? msgIn("board", "hidden");
  const name = `${things[0].side}${mark ? `: ${mark.label} ${mark.text}` : ""} (${pieceLabel})`;
  if (post) captioned(named(post, name), () => name, true);
  const shown = things.filter((thing) => !isEmpty(thing) || table.pickable.has(thing.id));
  const held = el(
    "div.b-held",
    {},
    shown.map((thing) => drawThing(table, thing)),
  );
  // In a gap, like goes with like from both of its sides.
  shown.forEach((thing, at) => held.children[at].style.setProperty("order", things.indexOf(thing) + 1));
  if (isInGap) held.querySelector(".b-zone:has(.b-title, .b-card)")?.prepend(drawHost(piece.label ?? pieceLabel));
  return el(`div.b-side.b-${side}`, {}, post && tracked(post, target, mark?.text), held);
}

/** Says which of a gap's two neighbours some pieces belong to. */
const drawHost = (name) => el("div.b-whose", {}, symbol("arrow"), el("span", {}, name));

/** A click anywhere in a gap picks the side that is on offer there, or the nearer of two. */
function widenPosts(gap) {
  const posts = [...gap.querySelectorAll(".b-post.b-pick:not(.b-picked)")];
  if (!posts.length) return gap;
  gap.classList.add("b-offered");
  gap.addEventListener("click", ({ target, clientX }) => {
    if (target.closest(".b-pick, .b-contents")) return;
    const { left, width } = gap.getBoundingClientRect();
    posts.at(clientX < left + width / 2 ? 0 : -1).click();
  });
  return gap;
}

/** Pieces end to end. The facing sides of two neighbours share a numbered gap. */
function drawTrack(table, zone) {
  const lane = el("div.b-lane");
  const put = (element, halves) => {
    element.style.setProperty("--at", halves);
    element.dataset.box = `${zone.id}/${halves % 2 ? "gap" : "stand"}`;
    lane.append(element);
  };
  const gap = (number, before, after) => {
    const sides = [
      before && drawSide(table, before, "right", true),
      after && drawSide(table, after, "left", true),
    ];
    const { name, total } = zone.gaps[number - 1];
    const arch = named(el("div.b-arch", {}, number), name);
    const sum = total && el("div.b-gap-total", {}, el("span", {}, `${total.label} `), el("b", {}, total.text));
    if (!sides.some(Boolean) && !sum) return;
    // Each post stands under its own piece, with the total between them.
    const [first, second] = sides.map((side) => side?.querySelector(":scope > .b-post") ?? el("span"));
    const posts = el("div.b-posts", {}, first, sum || el("span"), second);
    put(widenPosts(el("div.b-gap", {}, arch, posts, sides)), 2 * number - 1);
  };
  zone.pieces.forEach((piece, index) => {
    gap(index + 1, zone.pieces[index - 1], piece);
    put(
      el("div.b-stand", {}, drawPiece(table, piece, zone), drawRiders(table, piece)),
      2 * index + 2,
    );
  });
  gap(zone.pieces.length + 1, zone.pieces.at(-1), null);
  lane.style.setProperty("--halves", 2 * zone.pieces.length + 2);
  markGap(table, zone, lane);
  return el("div.b-scroller", {}, lane);
}

/** Marks the gap that the phase is about. With no hint of one, it marks a gap that holds every choice. */
function markGap(table, zone, lane) {
  const gaps = [...lane.querySelectorAll(".b-gap")];
  const choices = table.pickable.size;
  const holdsAll = (gap) => gap.querySelectorAll(".b-piece[data-target]").length === choices;
  const gap = "disputed" in zone ? gaps[zone.disputed - 1] : choices > 0 && gaps.find(holdsAll);
  if (!gap) return;
  gap.classList.add("b-disputed");
  gap.setAttribute("aria-current", "true");
  if (zone.disputed) gap.querySelector(".b-arch").prepend(symbol("sword"), " ");
}

function drawGrid(table, grid) {
  const width = grid.columns.length;
  const height = grid.cells.length / width;
  const byColumn = grid.form === "discs" || grid.columns.some((id) => table.pickable.has(id));
  const board = el("div.b-board", { "data-picture": grid.picture }, framed(grid.picture));
  for (let y = height - 1; y >= 0; y -= 1) {
    board.append(el("span.b-rank", {}, !byColumn && y + 1));
    board.append(
      ...grid.cells.slice(y * width, (y + 1) * width).map((cell) => drawCell(table, cell)),
    );
  }
  const files = grid.columns.map((_, x) =>
    el("span.b-file", {}, byColumn ? x + 1 : String.fromCharCode(97 + x)),
  );
  board.append(el("span"), ...files);
  grid.columns.forEach((id, x) => {
    if (!table.pickable.has(id) && !table.picked.has(id)) return;
    const column = named(
      pickable(table, id, "b-column", symbol("triangle")),
      msgIn("board", "column {number}", { number: x + 1 }),
    );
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
    if (thing.type === "player" && thing.items.length === 1)
      return seatBadge(table, thing.items[0]);
    if (thing.type === "bool" && thing.symbols.length)
      return tint(el("span", {}, symbol(thing.symbols[0])), thing.colour, "own");
    if (thing.shows?.picture) return framed(thing.shows.picture, shortName(thing.text));
    if (thing.shows?.symbols.length)
      return tint(el("span", {}, thing.shows.symbols.map(symbol)), thing.shows.colour, "own");
    return el("span.b-content", {}, valueContent(table, thing));
  });
  const told = things.map((thing) => {
    const what =
      thing.kind === "zone"
        ? thing.pieces.map((piece) => pieceName(table, piece)).join("; ")
        : thing.text;
    return `${thing.label} ${what}`;
  });
  const name = cell.label + ": " + (told.join(", ") || msgIn("board", "empty"));
  const emblems = !drawn.length && cell.symbols.map(symbol);
  // The cell's button lies under its pieces, which may be buttons too.
  const ground = named(
    pickable(table, cell.id, "b-ground", framed(cell.picture, emblems) || emblems),
    name,
  );
  const element = el(drawn.length > 1 ? "div.b-cell.b-crowded" : "div.b-cell", {}, ground, drawn);
  element.classList.toggle("b-winning", Boolean(table.scene.result?.marked?.includes(cell.id)));
  return tracked(tint(element, cell.colour, "ground"), cell.id, name);
}
