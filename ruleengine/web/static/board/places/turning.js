// A board of men that face each other is seen from the viewer's own side.

/** By each board and seat. It is decided when the board is first seen, and then holds still. */
const isTurned = new Map();

export const canTurn = (board) => board.form === "checkered" || board.form === "points";

const nameOf = (scene, board) => `${board.id} ${scene.seat}`;

export const turnRound = (scene, board) => isTurned.set(nameOf(scene, board), !isTurned.get(nameOf(scene, board)));

export function asSeen(scene, board) {
  if (!canTurn(board)) return board;
  const name = nameOf(scene, board);
  if (!isTurned.has(name)) isTurned.set(name, board.form === "checkered" && isFromAbove(scene, board));
  return isTurned.get(name) ? turned(board) : board;
}

function isFromAbove({ seat, players }, { places }) {
  const height = (owner) => {
    const own = places.filter((place) => place.men?.some((man) => man.seat === owner));
    return own.reduce((sum, place) => sum + place.at[1], 0) / own.length;
  };
  return players.length === 2 && seat !== null && height(seat) < height(1 - seat) - 1;
}

/** Points are only mirrored from top to bottom, as on a table between two players. */
function turned(board) {
  const [left, top, width, height] = board.bounds;
  const across = board.form === "points" ? 1 : -1;
  const point = ([x, y]) => [across * x, -y];
  const place = (each) => ({
    ...each,
    at: point(each.at),
    outline: each.outline.map(point),
    stack: each.stack?.map((part) => -part),
  });
  return {
    ...board,
    isUpsideDown: across < 0,
    bounds: [across > 0 ? left : -left - width, -top - height, width, height],
    places: board.places.map(place),
    labels: board.labels.map((label) => ({ ...label, at: point(label.at) })),
    rims: board.rims.map((rim) => ({ ...rim, lines: rim.lines.map((line) => line.map(point)) })),
  };
}
