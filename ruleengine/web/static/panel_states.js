// What the question panel says in each of its states: a question, a wait, a hand-over or the result.

import { tilePicture } from "./board/places/tiles.js";
import { button, el } from "./dom.js";
import { pickList } from "./draft.js";
import { joined, msg, msgIn } from "./i18n.js";
import { resultOf } from "./result.js";
import { meaningButton } from "./rules.js";

/** Gives a `state`, a `status`, a `title` and perhaps a `body`. `answers()` draws that of a question. */
export function panelOf(page, choices, answers) {
  const { table, view } = page;
  const { scene, seats, seat } = table;
  const you = seat === null ? "" : msg("You are {who}", { who: seats[seat].name });
  const everything = table.host?.everything;
  if (view.cover !== undefined) {
    const who = seats[view.cover].name;
    const show = button(
      "uncover",
      msg("I am {who}: show my view", { who }),
      () => page.uncover(),
      ".primary",
    );
    const body = [
      el("p.hint", {}, msg("Secrets are hidden now. Go on when only {who} can see.", { who })),
      show,
    ];
    return {
      state: "cover",
      status: msg("Shared screen"),
      title: msg("Pass the screen to {who}", { who }),
      body,
    };
  }
  if (view.idle) {
    const body = button("done", msgIn("button", "Go on"), () => page.finishVisit(), ".primary");
    return {
      state: "idle",
      status: you,
      title: msg("You have nothing to decide this time."),
      body,
    };
  }
  if (scene.result) return resultOf(page);
  if (choices.length || table.draft) {
    const { prompt } = table.draft ?? scene;
    const otherwise = table.draft ? msg("Confirm your choice, or change it.") : msg("Your choice?");
    return {
      state: "asked",
      status: "▶ " + msg("Your turn, {who}", { who: seats[seat].name }),
      title: prompt ?? otherwise,
      lang: prompt ? table.lang : null,
      body: answers(),
    };
  }
  if (everything && everything.at < everything.length) {
    return {
      state: "past",
      status: msg("Looking back"),
      title: msg("Only you see this. “Play on from here” brings everyone back to it."),
    };
  }
  const status =
    seat === null
      ? msgIn("web page", "Watching")
      : seats[seat].bot
        ? msg("A bot is playing this seat")
        : you;
  // In simultaneous play nobody is told who has finished.
  const others = scene.waiting_for.filter((each) => each !== seat || !table.together);
  const who = joined(others.map((each) => seats[each].name));
  const title = table.together
    ? msg("Waiting for {who} to choose in secret…", { who })
    : msg("Waiting for {who}…", { who });
  return {
    state: "waiting",
    status,
    title: others.length ? title : msg("The game is paused."),
    body: sentPicks(table),
  };
}

export function sentPicks({ sent, lang }) {
  return sent.length > 0 && [el("p.hint", {}, msg("You have sent:")), pickList(sent, lang)];
}

export function headingOf(page, { state, status, title, lang }) {
  const { scene, lang: gameLang } = page.table;
  const phase = !scene.result && !page.view.blank && scene.phase.slice(-2).join(" › ");
  const where = el("span", { lang: gameLang }, phase);
  // A phone may have scrolled away from the tile that is to be laid.
  const tiles = state === "asked" ? scene.answers.flatMap(({ parts }) => parts.filter((part) => part.on)) : [];
  const tile = tiles.every(({ face }) => face === tiles[0].face) && tiles[0]?.art;
  const meaning = state === "asked" && meaningButton(page);
  return [
    el("p.status", {}, el("strong", {}, status), where, meaning),
    el("h2", { id: "prompt", tabindex: -1, "data-key": "prompt", lang }, tile && tilePicture(tile), title),
  ];
}
