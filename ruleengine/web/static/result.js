// How the game ended.

import { button, el } from "./dom.js";
import { joined, msg, msgIn } from "./i18n.js";
import { download } from "./downloads.js";

function headline(winners, own, who) {
  if (!winners.length) return msg("Nobody wins.");
  if (winners.length > 1) return msg("{who} share the win.", { who });
  return winners[0] === own ? msg("You win, {who}!", { who }) : msg("{who} wins!", { who });
}

/** The host deals again at once. Any other player asks for it. */
function rematchButton(page) {
  const { role, seats, seat: own, away, host } = page.table;
  if (host) return button("again", msg("Play again"), () => page.send({ type: "again" }), ".primary");
  const plays = (seat) => (role === "screen" ? !away.includes(seat) : seat === own);
  const canAsk = seats.some(({ bot, rematch }, seat) => plays(seat) && !bot && !rematch);
  const ask = () => page.send({ type: "rematch" });
  return canAsk && button("rematch", msg("Ask for a rematch"), ask, ".primary");
}

function rematchNews(seats) {
  const who = joined(seats.filter((seat) => seat.rematch).map((seat) => seat.name));
  const news = msg(
    "Asked for a rematch: {who}. It starts when everyone has asked, or when the host chooses.",
    { who },
  );
  return who && el("p", { role: "status" }, news);
}

export function resultOf(page) {
  const { scene, seats, seat: own, seed, host } = page.table;
  const { winners, scores } = scene.result;
  const title = headline(winners, own, joined(winners.map((seat) => seats[seat].name)));
  // The highest score need not win, so the winners lead and the rest keep their seats' order.
  const order = [...winners, ...[...seats.keys()].filter((seat) => !winners.includes(seat))];
  const row = (seat) =>
    el(
      "tr",
      {},
      el(
        "th",
        { scope: "row" },
        seats[seat].name,
        seats[seat].bot && el("small.hint", {}, " ", msgIn("board", "bot")),
      ),
      el("td", {}, winners.includes(seat) && msg("★ winner")),
      el("td", {}, String(scores[seat])),
    );
  const head = el(
    "tr",
    {},
    el("th", { colspan: 2 }, msgIn("web page", "Player")),
    el("th", {}, msgIn("web page", "Score")),
  );
  const body = [
    scores.some(Boolean) &&
      el("table.scores", {}, el("thead", {}, head), el("tbody", {}, order.map(row))),
    el(
      "div.row",
      {},
      rematchButton(page),
      (host || seed) && button("record", msg("Save the record"), () => download("record")),
    ),
    rematchNews(seats),
    el(
      "p.hint",
      {},
      seed
        ? msg("Seed: {seed}", { seed })
        : msg("The seed and the record stay secret: an unfinished game has the same deal."),
    ),
  ];
  const status = [msgIn("web page", "Game over"), scene.result.label].join(" · ");
  return { state: "over", status, title, body };
}
