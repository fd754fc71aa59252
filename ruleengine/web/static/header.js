// The bar at the top of the page.

import { button, byId, el, fill, named, outdated, select } from "./dom.js";
import { hasCatalogue, msg, msgIn, pageLanguages } from "./i18n.js";
import { openRules } from "./rules.js";
import { openSeats } from "./seats.js";
import { openTools } from "./tools.js";

const root = byId("top");

export function drawHeader(page) {
  const { title, lang, languages, host } = page.table;
  const playing = !page.welcome;
  if (!outdated(root, title, lang, languages, playing, page.lang)) return;
  // A game may be written in a language that the page has no catalogue for.
  const onlyTheGames = languages.filter((tag) => !hasCatalogue(tag));
  const choices = [...pageLanguages(), ...onlyTheGames.map((tag) => [tag, nameOf(tag)])];
  const wanted = page.lang ?? (onlyTheGames.includes(lang) ? lang : page.table.page_lang);
  const chosen = choices.some(([tag]) => tag === wanted) ? wanted : document.documentElement.lang;
  const players = host ? msg("Players and links") : msgIn("web page", "Players");
  const about = { "aria-label": msgIn("web page", "Language") };
  const note = button("note", el("span", {}, msgIn("button", "Note")), () => page.notes.begin());
  note.setAttribute("aria-keyshortcuts", "N");
  fill(
    root,
    el("h1", { lang }, title),
    playing && named(note, msg("Note this moment (N)")),
    select("language", choices, chosen, (tag) => page.speak(tag), about),
    el(
      "nav",
      {},
      button("rules", msgIn("web page", "Rules"), () => openRules(page)),
      playing && button("players", players, () => openSeats(page)),
      host && button("tools", msg("Host’s tools"), () => openTools(page)),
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
