// The reasons for a result: how the game ended, each player's place, and what a score is made of.

import { el } from "./dom.js";
import { joined, msg, msgIn } from "./i18n.js";

/** A true minus sign is as wide as a digit, and screen readers speak it. */
const signed = (figure) => String(figure).replace(/^-(?=\d)/, "−");

function partsOf({ parts }) {
  const item = ({ label, points }) =>
    el("li", {}, el("span", {}, label), " ", el("b", {}, signed(points)));
  return parts.length > 0 && el("ul.parts", {}, parts.map(item));
}

function playerRows(standing, { seats, seat: own }, { headings, standings }) {
  const { seat, place, is_winner: isWinner, figures, remark } = standing;
  const tag = seat === own ? msgIn("board", "you") : seats[seat].bot && msgIn("board", "bot");
  const hasPlaces = standings.some((each) => each.place);
  const main = el(
    "tr",
    {},
    el("td.place", {}, place ? String(place) : hasPlaces && "–"),
    el(
      "th",
      { scope: "row" },
      seats[seat].name,
      tag && el("small.hint", {}, " ", tag),
      isWinner && [" ", el("span.crown", {}, msg("★ winner"))],
    ),
    figures.map((figure) => el("td.figure", {}, signed(figure))),
  );
  const details = [partsOf(standing), remark && el("p.remark", {}, remark)].filter(Boolean);
  const below =
    details.length > 0 && el("tr", {}, el("td"), el("td", { colspan: 1 + headings.length }, details));
  return el(isWinner ? "tbody.won" : "tbody", {}, main, below);
}

/** Nothing, if the headline has said it all. */
function standingsTable(table, result) {
  const { headings, standings } = result;
  const isRanked = standings.length > 2 && standings.some((each) => each.place);
  if (!headings.length && !isRanked && !standings.some((each) => each.remark)) return null;
  const head = el(
    "tr",
    {},
    el("th.place", { scope: "col" }, el("span.unseen", {}, msgIn("result", "Place"))),
    el("th", { scope: "col" }, msgIn("web page", "Player")),
    headings.map((heading) => el("th.figure", { scope: "col" }, heading)),
  );
  return el(
    "table.standings",
    {},
    headings.length > 0 && el("thead", {}, head),
    standings.map((standing) => playerRows(standing, table, result)),
  );
}

/** For a reader who cannot see the marks on the board. */
function spokenLine(line) {
  const cells = joined(line.cells);
  return el("p.unseen", {}, msgIn("result", "Line: {cells}", { cells }));
}

export function reasons(table) {
  const { result, lang } = table.scene;
  return el(
    "div.reasons",
    { lang },
    el("p.why", {}, result.sentences.map((sentence) => [el("span", {}, sentence), " "])),
    result.lines.map(spokenLine),
    standingsTable(table, result),
    result.notes.map((note) => el("p.note", {}, note)),
  );
}
