// Which place a click or an arrow key means. A finger need not hit a thin road or a small corner.

const FINGER_PX = 22;
const REACH = { corner: 0.22, edge: 0.16, route: 0.25, stop: 0.45, part: 0.3 };
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The place of `offered` that a click at `point` is meant for, if any. */
export function aimedAt(offered, point, pixelsPerUnit) {
  const near = offered
    .filter((place) => !place.outline)
    .map((place) => ({ place, away: distance(place, point) }))
    .filter(({ place, away }) => away < Math.max(REACH[place.role], FINGER_PX / pixelsPerUnit))
    .map(({ place, away }) => ({ place, away: place.line ? away + 0.12 : away }))
    .sort((one, other) => one.away - other.away);
  return near[0]?.place ?? offered.find((place) => place.outline && covers(place, point));
}

function covers({ at, outline, stack }, [x, y]) {
  if (stack) return Math.abs(x - at[0]) <= 0.5 && Math.abs(y - at[1]) <= Math.abs(stack[0] - at[1]) + 0.4;
  const turns = outline.map(([fromX, fromY], index) => {
    const [toX, toY] = outline[(index + 1) % outline.length];
    return (toX - fromX) * (y - fromY) - (toY - fromY) * (x - fromX);
  });
  return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
}

function distance({ at, line = [at, at] }, [x, y]) {
  const toPart = ([toX, toY], index) => {
    const [fromX, fromY] = line[index];
    const [dx, dy] = [toX - fromX, toY - fromY];
    const share = Math.max(0, Math.min(1, ((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0));
    return Math.hypot(fromX + share * dx - x, fromY + share * dy - y);
  };
  return Math.min(...line.slice(1).map(toPart));
}

/** The stop that a key leads to from `here`, where each has a point `at`. Left and Right go on in
 * reading order when nothing lies that way, so that every stop can be reached. */
export function stepFrom(here, stops, key) {
  const inOrder = [...new Set([here, ...stops])].sort((one, other) => one.at[1] - other.at[1] || one.at[0] - other.at[0]);
  const next = (by) => inOrder[inOrder.indexOf(here) + by];
  if (key === "Home" || key === "End") return inOrder.at(key === "Home" ? 0 : -1);
  if (key === "PageUp" || key === "PageDown") return next(key === "PageUp" ? -1 : 1);
  const way = WAYS[key];
  if (!way) return null;
  const cost = ({ at }) => {
    const [dx, dy] = [at[0] - here.at[0], at[1] - here.at[1]];
    const along = dx * way[0] + dy * way[1];
    return along > 0.05 ? along + 3 * Math.abs(dx * way[1] + dy * way[0]) : Infinity;
  };
  const ahead = stops.filter((stop) => cost(stop) < Infinity).sort((one, other) => cost(one) - cost(other));
  return ahead[0] ?? next(way[0]) ?? here;
}
