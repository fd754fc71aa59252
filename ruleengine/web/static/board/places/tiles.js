// A tile's picture, from the paths that the scene gives.

import { tint } from "../colours.js";
import { covering, figure, svg } from "./svg.js";

const cornersOf = (outline) => outline.slice(1, -1).split("L").map((corner) => corner.split(",").map(Number));

/** Centred on 0, 0, and about 100 across. */
export function drawTile({ outline, colour, lines, junction, areas, emblems, picture, angle }) {
  const painted = (spec, { path, colour: own }) => tint(svg(spec, { d: path }), own, "paint");
  return svg(
    "g.b-tile-art",
    {},
    painted("path.b-tile-ground", { path: outline, colour }),
    lines.map((line) => [svg("path.b-tile-verge", { d: line.path }), painted("path.b-tile-line", line)]),
    junction && svg("rect.b-tile-junction", { x: -10, y: -10, width: 20, height: 20, rx: 4 }),
    areas.map((area) => painted("path.b-tile-area", area)),
    emblems.map(({ symbol, colour: own, at, size }) => tint(figure("b-tile-emblem", symbol, ...at, size), own, "paint")),
    picture && covering(picture, cornersOf(outline), { transform: `rotate(${angle})` }),
    svg("path.b-tile-rim", { d: outline }),
  );
}

/** The picture by itself, for a hand or a button. */
export function tilePicture(art) {
  const reach = art.outline.split("L").length > 4 ? 59 : 51;
  return svg("svg.b-tile-picture", { viewBox: `${-reach} ${-reach} ${2 * reach} ${2 * reach}`, "aria-hidden": "true" }, drawTile(art));
}
