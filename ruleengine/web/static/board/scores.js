// A player's score. While the game goes on, one of several parts shows them, and says what they are.

import { el } from "../dom.js";
import { msgIn } from "../i18n.js";
import { tracked } from "./elements.js";

/** More parts than this are left to the tooltip. */
const MOST_SHOWN = 3;
/** So is a sum with a part this large, which has no room beside the name. */
const TOO_LARGE = 10000;

const sumOf = (parts) =>
  parts.map(([, points], at) => (points < 0 ? `−${-points}` : at ? `+${points}` : points)).join("");

const ifItEnded = (parts) => msgIn("board", "Score if the game ended now: {parts}", { parts });

export function drawScore({ id, score, parts = [] }) {
  if (score === null) return null;
  const isShort = parts.every(([, points]) => Math.abs(points) < TOO_LARGE);
  const isShown = parts.length > 0 && parts.length <= MOST_SHOWN && isShort;
  const sum = isShown && el("small.b-sum", {}, `${sumOf(parts)}=`);
  const tile = el("span.b-score", {}, el("span.b-label", {}, msgIn("board", "score")), sum, String(score));
  if (parts.length) tile.title = ifItEnded(parts.map((part) => part.join(" ")).join(" + "));
  return tracked(tile, `${id}/score`, score);
}

/** For the table's key. */
export function scoreKey({ players, seat }) {
  const { parts = [] } = players[seat ?? 0];
  return parts.length > 0 && el("span", {}, ifItEnded(parts.map(([label]) => label).join(" + ")));
}
