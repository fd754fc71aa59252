// The bar at the top of the page.

import { button, byId, el, fill, outdated, select } from "./dom.js";
import { openRules } from "./rules.js";
import { openSeats } from "./seats.js";
import { openTools } from "./tools.js";
import { LANGUAGES, ownLanguage, t } from "./words.js";

const root = byId("top");

export function drawHeader(page) {
  const { title, lang, languages, host } = page.table;
  const playing = !page.welcome;
  if (!outdated(root, title, lang, languages, playing, page.lang)) return;
  const tags = [...LANGUAGES, ...languages.filter((tag) => !ownLanguage(tag))];
  const wanted = page.lang ?? lang;
  const chosen = tags.includes(wanted) ? wanted : document.documentElement.lang;
  const choices = tags.map((tag) => [tag, nameOf(tag)]);
  const about = { "aria-label": t("language") };
  fill(
    root,
    el("h1", { lang }, title),
    select("language", choices, chosen, (tag) => page.speak(tag), about),
    el(
      "nav",
      {},
      button("rules", t("rules"), () => openRules(page)),
      playing && button("players", t(host ? "players_links" : "players"), () => openSeats(page)),
      host && button("tools", t("tools"), () => openTools(page)),
    ),
  );
}

function nameOf(tag) {
  try {
    return new Intl.DisplayNames([tag], { type: "language" }).of(tag);
  } catch {
    return tag; // A game may use a tag that the browser cannot read.
  }
}
