// Everyone's notes and ratings, once the game is over: in the story, in a list, and for the host
// beside the position that they are about.

import { button, el, fill, named, outdated } from "./dom.js";
import { msg, plural } from "./i18n.js";
import { closeDialog, openDialog } from "./overlays.js";
import { openRating, STARS, starsInWords } from "./rating.js";

const WITHOUT_SEAT = {
  host: () => msg("the host"),
  screen: () => msg("an onlooker"),
  watch: () => msg("an onlooker"),
};
const writer = (table, { by, seat }) => table.seats[seat]?.name ?? WITHOUT_SEAT[by]();
const said = (text) => el("p.said", { dir: "auto" }, text);
const notesOf = (table) => table.feedback?.notes ?? [];

function heading(table, note) {
  const who = writer(table, note);
  return note.taken_back
    ? msg("Note from {who}, on a move that was taken back", { who })
    : msg("Note from {who}", { who });
}

const card = (table, note) => el("div.written", {}, el("strong", {}, heading(table, note)), said(note.text));

export function feedbackButtons(page) {
  return [
    button("rate", msg("Rate the game"), () => openRating(page)),
    button("feedback", msg("Notes and ratings"), () => openFeedback(page)),
  ];
}

/** Puts each note inside the line of the story that it follows, since the list is indexed by line. */
export function drawNotesInStory(list, table) {
  const at = table.host?.everything?.at ?? Infinity;
  const notes = notesOf(table).filter((note) => note.at <= at);
  for (const old of list.querySelectorAll(".written")) old.remove();
  const items = list.children;
  for (const note of notes.filter((each) => each.line > 0)) {
    items[Math.min(note.line, items.length) - 1]?.append(card(table, note));
  }
  items[0]?.prepend(...notes.filter((each) => !each.line).map((note) => card(table, note)));
}

/** For the host's view of everything: the notes on the position on show, and the way back. */
export function drawNotesAtPosition(root, page) {
  const { table } = page;
  const notes = notesOf(table).filter((note) => note.at === table.host.everything.at);
  root.hidden = !notesOf(table).length;
  if (!outdated(root, notes, table.seats)) return;
  fill(
    root,
    el("div", { tabindex: notes.length ? 0 : null }, notes.map((note) => card(table, note))),
    button("feedback", msg("Notes and ratings"), () => openFeedback(page)),
    button("to_result", msg("Back to the result"), () => page.inspect(false)),
  );
}

function openFeedback(page) {
  openDialog(msg("Notes and ratings"), (body) => {
    const { table } = page;
    // If the next game begins, what is being read stays, but its positions are gone.
    if (!table.feedback) return body.querySelectorAll("[data-key^=visit]").forEach((gone) => gone.remove());
    if (!outdated(body, table.feedback, table.seats)) return;
    const { notes, ratings } = table.feedback;
    fill(
      body,
      el("h3", {}, plural("{n} note", "{n} notes", notes.length)),
      notes.length > 0 && el("ul.notes", {}, notes.map((note, index) => listed(page, note, index))),
      el("h3", {}, plural("{n} rating", "{n} ratings", ratings.length)),
      ratings.length > 0 && el("ul.notes", {}, ratings.map((rating) => rated(table, rating))),
      table.host && playtestsHint(table),
    );
  });
}

function listed(page, note, index) {
  const { table, story } = page;
  const line = story.line(note.line - 1);
  const where = note.line ? line && msg("After: {line}", { line }) : msg("At the start");
  const visit = () => {
    closeDialog();
    page.inspect(true, note.at);
  };
  return el(
    "li",
    {},
    el("strong", {}, heading(table, note)),
    where && el("p.hint", {}, where),
    said(note.text),
    table.host && button(`visit ${index}`, msg("Go to this moment"), visit, ".link"),
  );
}

function rated(table, rating) {
  const signs = STARS.map((each) => (each <= rating.stars ? "★" : "☆")).join("");
  const stars = named(el("span.rated", {}, signs), starsInWords(rating.stars));
  return el("li", {}, el("strong", {}, msg("Rating from {who}", { who: writer(table, rating) })), " ", stars, rating.text && said(rating.text));
}

export function playtestsHint({ host }) {
  const told = msg("Each finished game is saved for “ruleengine report” in this folder:");
  return el("p.hint.folder", {}, told, " ", el("code", {}, host.playtests));
}
