// The exact rules, with their code, for the host.

import { el } from "./dom.js";
import { msg } from "./i18n.js";

// The rest starts folded.
const OPEN_AT_FIRST = ["components", "play", "endings"];
// A kind of piece, then each card. Below that are the steps of a card's effect.
const CARD_DEPTH = 2;

export function drawSheet(sheet, lang) {
  const section = ({ id, title, items }) =>
    el(
      "details",
      { open: OPEN_AT_FIRST.includes(id) },
      el("summary", {}, title),
      list(items, id === "components" ? CARD_DEPTH : Infinity),
    );
  const head = [el("h3", {}, sheet.title), el("p", {}, sheet.about)];
  return el("article.sheet", { lang }, head, sheet.sections.map(section));
}

/** What lies more than `depth` lists down is folded. */
function list(items, depth) {
  const item = ({ text, about, rule, items: inner }) =>
    el(
      "li",
      {},
      withNames(text),
      rule && el("small", {}, ` [${rule}]`),
      about && el("p.hint", {}, withNames(about)),
      depth === 1 && inner.length > 0
        ? el("details", {}, el("summary.hint", {}, msg("The exact rule")), list(inner, Infinity))
        : list(inner, depth - 1),
    );
  return items.length > 0 && el("ul", {}, items.map(item));
}

/** Names from the rules stand in backticks. */
export function withNames(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));
}
