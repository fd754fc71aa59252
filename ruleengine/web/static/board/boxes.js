// Draws the table so that it holds still: by one plan for each viewer, language and window.

import { fullest, isPrivate, roomOf, withSpare } from "./fullest.js";
import { follow, isNarrow, measure } from "./plan.js";

const MOST_PLANS = 16;
const FEW = 6;
const OFTEN = 0.1;
const plans = new Map();

const thingsOf = (scene) =>
  [...Object.values(scene.table), ...scene.players.map((player) => player.things)].flat();

/** What a plan depends on. On a phone the result takes room from the table, which then scrolls. */
export function planKey(root, scene) {
  const stage = root.parentElement;
  const height = isNarrow(root) ? innerHeight : stage.offsetHeight;
  const names = scene.players.map((player) => player.name);
  const ids = thingsOf(scene).map((thing) => thing.id);
  const viewer = [scene.seat, scene.lang, document.documentElement.lang];
  return JSON.stringify([stage.offsetWidth, height, viewer, names, ids, scene.room]);
}

/** `draw(scene, isReal)` puts a table in `root` and gives it. A thing that outgrows its box gets a
 * larger one for good, so the table moves only when the game goes beyond all that was rehearsed. */
export function drawByPlan(root, scene, draw) {
  if (!root.clientWidth) return void draw(scene, true);
  const key = planKey(root, scene);
  if (!plans.has(key)) plans.set(key, { outgrown: new Map(), heights: new Map() });
  if (plans.size > MOST_PLANS) plans.delete(plans.keys().next().value);
  const plan = plans.get(key);
  const replan = () => {
    const felt = draw(fullest(scene, plan.outgrown, isNarrow(root)), false);
    Object.assign(plan, measure(root, felt, plan.heights));
  };
  if (!plan.sizes) replan();
  const failed = follow(draw(scene, true), plan);
  if (!failed.length) return;
  const things = new Map([["roll", scene.roll], ...thingsOf(scene).map((each) => [each.id, each])]);
  for (const [name, height] of failed) {
    if (things.has(name)) plan.outgrown.set(name, things.get(name) && withSpare(things.get(name)));
    else plan.heights.set(name, Math.max(height, plan.heights.get(name) ?? 0));
  }
  replan();
  follow(draw(scene, true), plan);
}

/** The viewer's own zone that is picked from most. If none is often picked from, it is one that
 * others cannot see, or else one whose pieces have something to read. */
export function handOf(scene) {
  const weight = (thing) => {
    const room = roomOf(scene, thing);
    if (!(room?.piece?.face || thing.numbered) || room?.form !== "row") return 0;
    // Beside a board there is no room to spare for a zone that is mostly empty.
    if (room.filled < 0.5 && scene.table.middle.some((each) => each.kind === "board")) return 0;
    if (room.picked >= OFTEN) return 2 + room.picked;
    const toOthers = roomOf({ ...scene, seat: null }, thing);
    return toOthers?.hidden ? 2 : Number(Boolean(room.piece.text));
  };
  const own = scene.players[scene.seat]?.things ?? [];
  return own.filter(weight).sort((one, other) => weight(other) - weight(one))[0];
}

/** Makes a thing's element one of the plan's boxes, with classes that say how it is used. */
export function boxed(scene, thing, element) {
  if (thing.kind === "grid" || thing.kind === "board") return element;
  if (isPrivate(scene, thing) && !element.querySelector(".b-pick")) return null;
  element.dataset.box = thing.id;
  if (thing.kind !== "zone") return element;
  const { stacks = 1, picked = 0, varies = false, piece, form } = roomOf(scene, thing) ?? {};
  const isOwn = thing.player !== null && thing.player === scene.seat;
  // A card that lies alone, such as a role or an event, is there to be read. So is a hand.
  const isAlone = stacks === 1 && form !== "pile" && (isOwn || thing.player === null);
  const isHand = thing.id === handOf(scene)?.id;
  const isRead = isAlone || isHand;
  const uses = {
    "b-hand": isHand,
    "b-of-token": thing.shape === "token" && !(isOwn && piece?.text && !thing.isDocked),
    "b-few": thing.size === "small" && thing.shape === "card" && stacks <= FEW,
    "b-idle": picked < OFTEN && !isRead,
    "b-steady": thing.form === "row" && (isOwn || picked >= OFTEN),
    "b-varies": (varies || (isHand && stacks > 1 && picked >= OFTEN)) && stacks <= FEW && thing.form !== "pile",
  };
  for (const [name, holds] of Object.entries(uses)) element.classList.toggle(name, holds);
  element.dataset.stacks = stacks;
  element.style.setProperty("--stacks", stacks);
  return element;
}
