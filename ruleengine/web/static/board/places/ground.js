// The flat part of a board, in SVG: cells, routes, roads, names and numbers.

import { tint } from "../colours.js";
import { seatColour, seatShape } from "../elements.js";
import { drawTile } from "./tiles.js";
import { covering, figure, lengthOf, moveTo, pictureIn, pointsOf, roundPicture, svg, UNIT, words } from "./svg.js";

const MOST_SEGMENTS = 12;
/** How much of each end of a line is left for the place or the corner there. */
const CLEAR = { route: 0.27, edge: 0.11 };

/** The man who is drawn as the line of an edge or a route. */
export const roadOf = (place) =>
  place.line && place.men?.find((man) => !man.marker && (man.seat !== null || !(man.piece || man.symbols.length)));

/** Gives the drawing, and by each place's id the shape that lights up for it. */
export function drawGround(table, board) {
  const of = (...roles) => board.places.filter((place) => roles.includes(place.role));
  const [left, top, width, height] = board.bounds.map((each) => each * UNIT);
  const lights = new Map(board.places.map((place) => [place.id, drawLight(table, place)]));
  const lightsOf = (...roles) => of(...roles).map((place) => lights.get(place.id));
  const hasCorners = of("corner", "edge").length > 0;
  const art = svg(
    "svg.b-art-work",
    { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" },
    svg("rect.b-base", { x: left, y: top, width, height, rx: 18 }),
    board.rims.map(drawRim),
    board.picture && !board.grows && drawPicture(board, of("cell")),
    of("cell").map((cell) => drawCell(table, cell, hasCorners)),
    board.arrows.map(({ at, angle }) =>
      svg("path.b-onward", { d: "M-5-10 8 0-5 10z", transform: `${moveTo(at)} rotate(${angle})` }),
    ),
    of("stop").map(({ at, colour, symbols }) => colour && !symbols?.length && tint(svg("circle.b-halo", { r: 50, transform: moveTo(at) }), colour, "ground")),
    board.links?.map((line) => svg("polyline.b-link", { points: pointsOf(line) })),
    of("edge", "corner").filter((place) => place.sign).map(drawPiers),
    board.form === "squares" && hasCorners && of("cell").map(drawDots),
    lightsOf("cell", "edge", "route"),
    of("edge", "route").map((place) => drawLine(table, place)),
    of("edge", "corner").map(drawSign),
    of("stop").map(drawStop),
    lightsOf("stop", "corner", "part"),
    of("stop").map(({ name, name_at: [x, y] }) => words("b-place-name", name, x * UNIT, y * UNIT, 30)),
    board.labels.map(({ at: [x, y], text }) => words("b-coordinate", text, x * UNIT, y * UNIT, board.grows ? 21 : 28)),
  );
  return { art, lights };
}

/** It is stretched over the cells, or over the whole of a map. */
function drawPicture({ picture, bounds: [left, top, width, height], isUpsideDown }, cells) {
  const points = cells.length ? cells.flatMap((cell) => cell.outline) : [[left, top], [left + width, top + height]];
  const ends = (axis) => points.reduce(([low, high], at) => [Math.min(low, at[axis] * UNIT), Math.max(high, at[axis] * UNIT)], [Infinity, -Infinity]);
  const [[x, right], [y, bottom]] = [ends(0), ends(1)];
  const transform = isUpsideDown ? `rotate(180 ${(x + right) / 2} ${(y + bottom) / 2})` : null;
  return pictureIn(picture, [x, y, right - x, bottom - y], { preserveAspectRatio: "none", transform });
}

const isOffered = (table, { id }) => table.pickable.has(id) || table.picked.has(id) || table.instead.has(id);

/** Nothing, unless the place can be picked, has been, or won the game. */
function drawLight(table, place) {
  const isWinning = table.scene.result?.marked?.includes(place.id);
  const isLit = table.pickable.has(place.id) || table.picked.has(place.id) || isWinning;
  if (!isLit) return null;
  const light = shapeOf(place);
  light.classList.add(`b-on-${place.role}`);
  light.classList.toggle("b-held-up", table.picked.has(place.id));
  light.classList.toggle("b-laying", Boolean(table.laying?.on === place.id || place.tile));
  light.classList.toggle("b-won", Boolean(isWinning));
  light.classList.toggle("b-ringed", Boolean(place.men || place.numbers || place.stack));
  return light;
}

function shapeOf(place) {
  const [x, y] = place.at.map((each) => each * UNIT);
  if (place.stack) {
    const half = Math.abs(place.stack[0] * UNIT - y);
    return svg("rect.b-light", { x: x - 47, y: y - half, width: 94, height: 2 * half, rx: 14 });
  }
  if (place.outline) return svg("polygon.b-light", { points: pointsOf(shrunk(place, 0.92)) });
  if (place.line) return svg("polyline.b-light", { points: pointsOf(trimmed(place)) });
  return svg("circle.b-light", { cx: x, cy: y, r: place.role === "stop" ? 38 : 15 });
}

const shrunk = ({ at: [x, y], outline }, share) =>
  outline.map(([toX, toY]) => [x + (toX - x) * share, y + (toY - y) * share]);

function trimmed({ line, role }) {
  const cut = (points) => {
    const [[x, y], next, ...rest] = points;
    const step = Math.hypot(next[0] - x, next[1] - y);
    const share = Math.min(CLEAR[role] / step, 0.95);
    return [[x + (next[0] - x) * share, y + (next[1] - y) * share], next, ...rest];
  };
  return cut(cut(line).reverse()).reverse();
}

function drawRim({ colour, lines }) {
  const d = lines.map((line) => `M${pointsOf(line)}`).join("");
  return tint(svg("path.b-rim", { d }), colour, "rim");
}

function drawCell(table, cell, hasCorners) {
  const tile = table.laying?.on === cell.id ? table.laying.art : cell.tile;
  if (tile) return svg("g", { transform: moveTo(cell.at) }, drawTile(tile));
  if (cell.vacant) return isOffered(table, cell) && svg("polygon.b-vacant", { points: pointsOf(shrunk(cell, 0.88)) });
  const owner = cell.ground?.owner ?? null;
  const shape = svg("polygon.b-land", { points: pointsOf(cell.outline) });
  const picture = cell.picture && covering(cell.picture, shrunk(cell, owner === null ? 0.97 : 0.85).map((at) => at.map((each) => each * UNIT)));
  const group = svg("g.b-cell-art", { "data-picture": cell.picture }, shape, picture, svg("g", { transform: moveTo(cell.at) }, printOf(cell, hasCorners)));
  group.classList.toggle("b-dark", Boolean(cell.dark));
  group.classList.toggle("b-fog", Boolean(cell.hidden));
  return tint(group, owner === null ? cell.colour : seatColour(table, owner), "ground");
}

/** A cell's picture goes above its number, and its name below. */
function printOf({ symbols = [], numbers, title, name, mark, men, stack, outline }, hasCorners) {
  if (stack) return null;
  const caption = name ?? title;
  const [y, size] = numbers ? [-30, 21] : caption ? [-6, 36] : [0, 50];
  const isAlone = !caption && !symbols.length;
  return [
    symbols.slice(0, 1).map((symbol) => figure("b-emblem", symbol, 0, y, size)),
    numbers && drawNumbers(numbers, isAlone ? 30 : 17),
    caption && drawCaption(caption, !numbers && !symbols.length && !men, hasCorners),
    mark && hasCorners && outline.length > 4 && words("b-faint", mark, numbers ? 32 : 0, numbers ? 0 : -34, 12, 26),
    mark && !hasCorners && !(men && outline.length > 4) && words("b-faint", mark, 0, isAlone && !numbers && !men ? -26 : -38, isAlone ? 21 : 13, 70),
  ];
}

function drawCaption(caption, hasRoom, hasCorners) {
  if (!hasRoom) return words("b-terrain", caption, 0, hasCorners ? 27 : 33, hasCorners ? 12 : 16, hasCorners ? 54 : 84);
  const parts = caption.split(" ");
  const half = Math.ceil(parts.length / 2);
  const lines = [parts.slice(0, half), parts.slice(half)].map((line) => line.join(" ")).filter(Boolean);
  return lines.map((line, at) => words("b-terrain", line, 0, (at - (lines.length - 1) / 2) * 22, lines.length > 1 || hasCorners ? 19 : 28, 84));
}

function drawNumbers(numbers, radius, y = 0) {
  const text = numbers.join(" · ");
  const half = radius * (numbers.length > 1 ? 1.5 : 1);
  return [
    svg("rect.b-counter", { x: -half, y: y - radius, width: 2 * half, height: 2 * radius, rx: radius }),
    words("b-numeral", text, 0, y, radius * 1.25, half * 1.7),
  ];
}

/** A route is a row of boxes, one for each unit of its length, until somebody has it. */
function drawLine(table, place) {
  const road = roadOf(place);
  const line = trimmed(place);
  const points = pointsOf(line);
  const isRoute = place.role === "route";
  if (!road && !isRoute && (place.sign || !place.title)) return null;
  const boxes = isRoute && place.length <= MOST_SEGMENTS ? place.length : 0;
  const each = (lengthOf(line) * UNIT) / (boxes || 1);
  const dashes = (gap) => boxes > 0 && !road ? { "stroke-dasharray": `${each - gap} ${gap}`, "stroke-dashoffset": -gap / 2 } : {};
  const numbers = [...(place.length > MOST_SEGMENTS ? [place.length] : []), ...((isRoute && place.numbers) || [])];
  if (road?.number > 1) numbers.push(road.number);
  const group = svg(
    `g.b-${place.role}-art.${road ? "b-built" : "b-open"}.${boxes ? "b-boxed" : ""}`,
    {},
    svg("polyline.b-casing", { points, ...dashes(4) }),
    svg("polyline.b-paving", { points, ...dashes(9) }),
    road && isRoute && svg("polyline.b-rails", { points, "stroke-dasharray": `0 ${boxes ? each : 45}`, "stroke-dashoffset": -(boxes ? each : 45) / 2 }),
    isRoute && road && !numbers.length && seatShape(road.seat) && drawOwner(place, road),
    place.one_way && drawHead(line),
    numbers.length > 0 && svg("g", { transform: moveTo(place.at) }, drawNumbers(numbers, isRoute ? 20 : 9)),
  );
  return tint(group, !road ? place.colour : road.seat === null ? (road.colour ?? "#1d1d22") : seatColour(table, road.seat), "line");
}

/** A seat's colour may also be a route's own, so the route gets the seat's shape too. */
function drawOwner({ at }, { seat }) {
  const parts = [svg("circle.b-owner", { r: 18 }), figure("b-owner-shape", seatShape(seat), 0, 0, 22)];
  return svg("g", { transform: moveTo(at) }, parts);
}

function drawHead(line) {
  const [[fromX, fromY], [x, y]] = line.slice(-2);
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg("path.b-head-art", { d: "M-26-20 4 0-26 20z", transform: `${moveTo([x, y])} rotate(${angle})` });
}

const drawDots = ({ outline }) => outline.map((at) => svg("circle.b-dot", { r: 5, transform: moveTo(at) }));

const drawPiers = ({ at, line = [at], sign }) =>
  line.map((end) => svg("polyline.b-pier", { points: pointsOf([end, sign]) }));

/** What is printed on an edge or a corner, such as a harbour. */
function drawSign({ at, sign, title, numbers, colour }) {
  if (!title && !numbers) return null;
  const [x, y] = sign ?? at;
  if (!sign) return words("b-plaque", [title, ...(numbers ?? [])].filter(Boolean).join(" "), x * UNIT, y * UNIT, 13, 62);
  const lines = [numbers && [numbers.join(" · "), 17], title && [title, 12]].filter(Boolean);
  const texts = lines.map(([text, size], row) => words("b-terrain", text, 0, lines.length > 1 ? 14 * row - 7 : 0, size, 39));
  return tint(svg("g", { transform: moveTo(sign) }, svg("circle.b-berth", { r: 22 }), texts), colour, "ground");
}

function drawStop({ at, colour, symbols = [], numbers, hidden, picture }) {
  const group = svg(
    hidden ? "g.b-fog" : "g",
    { transform: moveTo(at) },
    svg("circle.b-stop", { r: numbers || symbols.length || picture ? 30 : 21 }),
    numbers
      ? words("b-terrain", numbers.join("·"), 0, 0, 34, 52)
      : symbols.slice(0, 1).map((symbol) => figure("b-terrain", symbol, 0, 0, 38)),
    picture && !numbers && roundPicture(picture, 28),
  );
  return tint(group, colour, "ground");
}
