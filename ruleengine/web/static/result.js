// How the game ended.

import { button, el } from "./dom.js";
import { download } from "./tools.js";
import { joined, t } from "./words.js";

export function resultOf(page) {
  const { scene, seats, seat: own, seed, host } = page.table;
  const { winners, scores } = scene.result;
  const who = joined(winners.map((seat) => seats[seat].name));
  const alone = winners[0] === own ? "you_win" : "wins";
  const title = t(["nobody_wins", alone][winners.length] ?? "share_win", { who });
  // The highest score need not win, so the winners lead and the rest keep their seats' order.
  const order = [...winners, ...[...seats.keys()].filter((seat) => !winners.includes(seat))];
  const row = (seat) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, seats[seat].name),
      el("td", {}, winners.includes(seat) && t("winner")),
      el("td", {}, String(scores[seat])),
    );
  const head = el("tr", {}, el("th", { colspan: 2 }, t("player")), el("th", {}, t("score")));
  const body = [
    scores.some(Boolean) &&
      el("table.scores", {}, el("thead", {}, head), el("tbody", {}, order.map(row))),
    el(
      "div.row",
      {},
      host && button("again", t("play_again"), () => page.send({ type: "again" }), ".primary"),
      button("record", t("save_record"), () => download("record")),
    ),
    seed && el("p.hint", {}, t("seed", { seed })),
  ];
  return { state: "over", status: `${t("game_over")} · ${scene.result.label}`, title, body };
}
