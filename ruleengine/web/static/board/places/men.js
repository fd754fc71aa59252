// What stands on a board's places: discs, figures, houses, stacks and markers.

import { el } from "../../dom.js";
import { tint } from "../colours.js";
import { isBlackOrWhite, seatColour, seatShape } from "../elements.js";
import { shortName } from "../fitting.js";
import { isPicture } from "../symbols.js";
import { roadOf } from "./ground.js";
import { figure, roundPicture, svg, words } from "./svg.js";

const SIZES = { cell: 0.84, stop: 0.64, part: 0.4, corner: 0.36, edge: 0.3, route: 0.5 };
const TALLEST_STACK = 5;
const CHECKER = 0.88;
const DOT = 0.2;

/** Each man on the place with his middle and his size, in the board's units. */
export function stances(place, isCramped) {
  const all = (place.men ?? []).filter((man) => man !== roadOf(place));
  const [x, y] = place.at;
  const dots = all.filter((man) => man.marker === "dot");
  const men = all.filter((man) => !dots.includes(man));
  const small = dots.map((man, at) => ({ man, at: [x + 0.26 - at * DOT, y - 0.24], size: DOT }));
  if (place.stack) return [...stacked(place, men), ...small];
  const isPrinted = place.role === "stop" ? place.numbers || place.symbols?.length : place.role === "cell" && place.numbers;
  const full = SIZES[place.role] * (place.role === "cell" && (place.title || place.name || isCramped) ? (isCramped && place.title ? 0.5 : 0.72) : 1);
  const across = Math.ceil(Math.sqrt(men.length));
  const down = Math.ceil(men.length / across);
  const stance = (man, at) => {
    // A number or a sign stays in sight, with the men round it.
    if (isPrinted) {
      const [angle, away] =
        place.role === "stop" ? [Math.PI * (1.25 + at * Math.min(0.5, 2 / men.length)), 0.52] : [Math.PI * (1 + (2 * at) / men.length), 0.29];
      return { man, at: [x + away * Math.cos(angle), y + away * Math.sin(angle)], size: place.role === "stop" ? 0.72 : 0.4 };
    }
    const size = men.length > 1 ? ((place.role === "cell" ? 1.1 : 1.5) * full) / across : full;
    const [column, row] = [(at % across) - (across - 1) / 2, Math.floor(at / across) - (down - 1) / 2];
    return { man, at: [x + column * size * 0.9, y + row * size * 0.9], size };
  };
  return [...men.map(stance), ...small];
}

/** On a tall point, each of a few pieces is drawn. The last of many has their number. */
function stacked({ at: [x], stack: [base, way] }, men) {
  const most = Math.max(1, Math.floor(TALLEST_STACK / men.length));
  const discs = men.flatMap((man) => {
    const count = man.piece || !(man.number > 0) ? man.count : man.number;
    const length = Math.min(count, most);
    const number = (at) => (at === length - 1 && count > length ? count : undefined);
    return Array.from({ length }, (_, at) => ({ man: { ...man, count: 1, number: number(at) }, nth: at, isUnder: at < length - 1 }));
  });
  const step = Math.min(CHECKER, (TALLEST_STACK * CHECKER) / discs.length);
  return discs.map((disc, at) => ({ ...disc, at: [x, base + way * (CHECKER / 2 + at * step)], size: CHECKER }));
}

export function drawMan(table, place, man) {
  const isHouse = place.role === "corner" && man.seat !== null && !man.symbols.length && !man.label;
  const usual = isHouse ? [man.number > 1 ? "city" : "house"] : place.role === "part" && !man.label ? ["person"] : [];
  const [symbol] = [...man.symbols, ...usual];
  const number = isHouse && man.number <= 2 ? undefined : man.number;
  const picture = man.marker !== "dot" && man.picture;
  const isFigure = !picture && symbol && isPicture(symbol) && man.marker !== "dot";
  const middle = symbol ?? (man.label && shortName(man.label));
  const badges = [((picture || middle) && number) ?? null, man.count > 1 && `×${man.count}`].filter(Boolean);
  const art = svg(
    "svg",
    { viewBox: "-50 -50 100 100", "aria-hidden": "true" },
    isFigure ? figure("b-figure", symbol, 0, 0, 100) : drawDisc(table, man, man.marker === "dot" ? "" : (middle ?? number)),
    picture && roundPicture(picture, man.seat === null ? 45 : 37),
    isFigure && man.marker && man.seat !== null && words("b-inlay", table.scene.players[man.seat].letter, 0, 26, 30),
    man.flagged && svg("circle.b-counter", { cx: -32, cy: -32, r: 11 }),
    badges.map((text, at) => [
      svg("circle.b-counter", { cx: 30, cy: at ? -30 : 30, r: 23 }),
      words("b-numeral", text, 30, at ? -30 : 30, 32, 42),
    ]),
  );
  const colour = man.seat === null ? (man.colour ?? (man.marker ? "#2b2b31" : "#f4f1e8")) : seatColour(table, man.seat);
  return tint(el("span.b-man-art", { "data-picture": picture }, art), colour, "man");
}

/** With nothing else on it, a disc has its seat's shape, for those who cannot tell the colours apart. */
function drawDisc(table, man, text) {
  const player = table.scene.players[man.seat];
  const shape = player && (player.symbols[0] ?? (!isBlackOrWhite(player) && seatShape(man.seat)));
  return [
    svg("circle.b-disc", { r: 47 }),
    text || text === 0
      ? words("b-inlay", text, 0, 0, 54, 76)
      : shape && text !== ""
        ? figure("b-inlay.b-quiet", shape, 0, 0, 36)
        : svg("circle.b-groove", { r: 33 }),
  ];
}
