// The table at its fullest, from the scene's `room`. It is laid out and measured, but never shown.

/** A rider's room is shared with its neighbours', which are seldom full at the same time. */
const MOST_RIDERS = { above: 3, left: 2, right: 1 };
/** A phone's table scrolls anyway, and its pieces cannot shrink. */
const MOST_RIDERS_ON_PHONE = { above: 4, left: 2, right: 2 };
/** On a phone, a zone that is not picked from makes do with less. */
const MOST_ON_PHONE = 3;

/** What the rehearsal saw of a thing of the scene, if anything. */
export function roomOf(scene, thing) {
  if (thing.player === null) return scene.room?.shared[thing.id];
  const prefix = `${scene.players[thing.player].letter}.`;
  const name = thing.id.startsWith(prefix) ? thing.id.slice(prefix.length) : thing.id;
  return scene.room?.[thing.player === scene.seat ? "own" : "other"][name];
}

/** Whether another player's zone is one that only its owner ever sees anything in. */
export function isPrivate(scene, thing) {
  if (thing.kind !== "zone" || thing.count || thing.player === scene.seat) return false;
  return !roomOf(scene, thing) && Boolean(roomOf({ ...scene, seat: thing.player }, thing));
}

/** A zone that has outgrown its room is likely to grow on, so it gets half as much again. */
export function withSpare(thing) {
  if (thing.form !== "row" || !thing.pieces?.length) return thing;
  return { ...thing, pieces: [...thing.pieces, ...thing.pieces.slice(0, thing.pieces.length / 2)] };
}

/** `outgrown` has, by id, the things that have needed more room than the rehearsal gave them. */
export function fullest(scene, outgrown, isNarrow) {
  const lengths = scene.players.map((player) => player.name.length);
  const longestName = lengths.indexOf(Math.max(...lengths));
  const riders = isNarrow ? MOST_RIDERS_ON_PHONE : MOST_RIDERS;
  const fill = (thing) => {
    if (outgrown.has(thing.id)) return outgrown.get(thing.id);
    const room = roomOf(scene, thing);
    if (!room) return thing;
    if (thing.kind === "zone") {
      const isSpared = isNarrow && !room.picked && room.form !== "track" && thing.shape === "card" && room.stacks <= 2 * MOST_ON_PHONE;
      // A phone's box is too narrow to take a second card by shrinking the first.
      const stacks = Math.max(room.stacks, isSpared && room.varies && room.form === "row" ? 2 : 1);
      return fullZone(scene, thing, { ...room, stacks }, isSpared ? MOST_ON_PHONE : Infinity, riders);
    }
    const items = thing.type === "player" ? room.items.map(() => longestName) : room.items;
    return { ...thing, ...room, items };
  };
  const bands = Object.entries(scene.table).map(([place, things]) => [place, things.map(fill)]);
  // Where several dice are rolled in a row, one more may be.
  const rolled = scene.room?.roll ?? 0;
  const dice = Math.max(rolled > 1 ? rolled + 1 : rolled, outgrown.get("roll")?.dice.length ?? 0);
  return {
    ...scene,
    players: scene.players.map((player) => ({ ...player, things: player.things.map(fill) })),
    table: Object.fromEntries(bands),
    roll: dice ? { dice: Array(dice).fill(1), count: 0 } : scene.roll,
  };
}

function fullZone(scene, zone, room, most, riders) {
  const rider = (thing) => {
    const its = scene.room.riders[thing.rider];
    return its ? fullZone(scene, thing, its, riders[thing.side ? thing.place : "above"], riders) : thing;
  };
  const piece = { ...room.piece, things: room.piece.things.map(rider), slot: null };
  // Lines do not break where the blanked text's do, so it gets a word more.
  if (piece.text) piece.text += " nnn";
  const stacks = Math.min(room.stacks, most);
  const labelled = (_, at) => ({ ...piece, label: (zone.shape === "token" && room.labels?.[at]) || piece.label });
  return {
    ...zone,
    form: stacks > 1 && room.form === "pile" ? "row" : room.form,
    count: Math.max(stacks, 10),
    pieces: Array.from({ length: stacks }, labelled),
    top: piece,
    remembered: null,
    gaps: Array(stacks + 1).fill(zone.gaps?.[0] ?? { name: "" }),
  };
}
