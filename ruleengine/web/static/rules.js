// The rules sheet.

import { request } from "./connection.js";
import { el, fill, outdated } from "./dom.js";
import { msg, msgIn } from "./i18n.js";
import { accepted, openDialog } from "./overlays.js";

// A player needs these. The rest starts folded.
const OPEN_AT_FIRST = ["components", "play", "endings"];
// A kind of piece, then each card. Below that are the steps of a card's effect.
const CARD_DEPTH = 2;

export function openRules(page) {
  openDialog(msgIn("web page", "Rules"), async (body) => {
    const { edition, lang } = page.table;
    if (!outdated(body, edition, lang)) return;
    const asked = new URLSearchParams({ lang: page.lang ?? page.table.page_lang });
    const reply = accepted(await request(`rules?${asked}`));
    if (reply) fill(body, drawSheet(await reply.response.json(), lang));
  });
}

function drawSheet(sheet, lang) {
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
