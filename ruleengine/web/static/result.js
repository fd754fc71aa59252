// How the game ended.

import { button, el } from "./dom.js";
import { feedbackButtons } from "./feedback.js";
import { joined, msg, msgIn } from "./i18n.js";
import { reasons } from "./standings.js";
import { download } from "./downloads.js";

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
  const { winners, headline } = scene.result;
  const isOwnWin = winners.length === 1 && winners[0] === own;
  const title = isOwnWin ? msg("You win, {who}!", { who: seats[own].name }) : headline;
  const body = [
    reasons(page.table),
    el(
      "div.row",
      {},
      rematchButton(page),
      feedbackButtons(page),
      (host || seed) && button("record", msg("Save the record"), () => download("record")),
    ),
    rematchNews(seats),
    el(
      "p.hint",
      {},
      seed
        ? msg("To play the same deal again, start with seed {seed}.", { seed })
        : msg("The seed and the record stay secret: an unfinished game has the same deal."),
    ),
  ];
  return { state: "over", status: msgIn("web page", "Game over"), title, body };
}
