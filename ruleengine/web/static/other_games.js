// The lists in the host's tools: the games kept at this table, and the other tables.

import { button, el, field, fill, outdated } from "./dom.js";
import { download } from "./downloads.js";
import { joined, msg, msgIn, plural } from "./i18n.js";
import { closeDialog, openDialog, tell } from "./overlays.js";

const LONGEST_NAME = 40;
const KEPT_BECAUSE = {
  branch: () => msg("Before going back"),
  reload: () => msg("Before the rules changed"),
  again: () => msg("Before starting again"),
  restore: () => msg("Before returning to another"),
};

/** `back` opens the tools again, after a question has taken over the dialog. */
export function otherGames(page, back) {
  const { kept, tables, closed_tables: closed, table: own } = page.table.host;
  const others = tables.filter(({ id }) => id !== own);
  return [
    kept.length > 0 && [
      el("h3", {}, msg("Earlier games at this table")),
      el("ul.listing", {}, kept.toReversed().map((game) => keptGame(page, game, back))),
    ],
    others.length > 0 && [
      el("h3", {}, msg("Other tables")),
      el("ul.listing", {}, others.map((table) => openTable(page, table, back))),
    ],
    closed.length > 0 &&
      el(
        "details",
        {},
        el("summary", {}, msg("Closed tables")),
        el("ul.listing", {}, closed.toReversed().map((table) => closedTable(page, table))),
      ),
  ];
}

const dotted = (...parts) => parts.filter(Boolean).join(" · ");

const words = (title, notes) => [el("strong", {}, title), el("br"), el("small", {}, notes)];

const row = (title, notes, ...buttons) =>
  el("li.row", {}, el("span", {}, words(title, notes)), el("div.row", {}, buttons));

/** Asks in the dialog. `act` gives the server's reply, or null if it was refused. */
function ask(title, contents, label, act, back) {
  const onsubmit = async (event) => {
    event.preventDefault();
    const reply = await act();
    if (!reply) return;
    back();
    if (reply.file) tell(msg("Saved in {file}", { file: reply.file }));
  };
  const cancel = button("cancel", msgIn("button", "Cancel"), back);
  const buttons = el("div.row", {}, el("button.primary", {}, label), cancel);
  const form = el("form.stack", { onsubmit }, contents, buttons);
  openDialog(title, (body) => outdated(body) && fill(body, form));
  (form.querySelector("input") ?? cancel).focus();
}

function outcome(page, winners) {
  if (!winners) return msg("Unfinished");
  const who = joined(winners.map((seat) => page.table.seats[seat].name));
  return who ? msg("Won by {who}", { who }) : msg("Nobody won");
}

function keptGame(page, game, back) {
  const { id, why, time, moves, name, winners } = game;
  const title = dotted(
    name || msg("Game {number}", { number: id }),
    moves !== undefined && plural("{n} move", "{n} moves", moves),
    outcome(page, winners),
  );
  const notes = dotted(
    KEPT_BECAUSE[why]?.(),
    new Date(time).toLocaleString(document.documentElement.lang),
    game.same_deal && msg("Same deal as this game"),
    game.other_rules && msg("Other rules than this game"),
  );
  const restore = async () => (await page.send({ type: "restore", kept: id })) && closeDialog();
  const rename = () => {
    const box = el("input", { value: name, maxlength: LONGEST_NAME, autocomplete: "off" });
    const send = () => page.send({ type: "name_kept", kept: id, name: box.value });
    const contents = [el("p", {}, title), field(msg("Name of this game"), box)];
    ask(msg("Earlier game"), contents, msgIn("button", "Save"), send, back);
  };
  const remove = () => {
    const warning = msg("A removed game cannot be brought back. Download it first to keep a copy.");
    const send = () => page.send({ type: "remove_kept", kept: id });
    const contents = [el("p", {}, el("strong", {}, title)), el("p", {}, warning)];
    ask(msg("Earlier game"), contents, msg("Remove this game"), send, back);
  };
  return row(
    title,
    notes,
    button(`restore ${id}`, msg("Return to it"), restore),
    button(`save ${id}`, msgIn("button", "Download"), () => download(`record?kept=${id}`)),
    button(`rename ${id}`, msg("Name…"), rename),
    button(`remove ${id}`, msg("Remove…"), remove),
  );
}

function described(page, { id, title, names, over, kept }) {
  return [
    `${id}. ${title} · ${joined(names)}`,
    dotted(
      over ? msgIn("web page", "Game over") : msg("Unfinished"),
      kept > 0 && plural("{n} earlier game", "{n} earlier games", kept),
      page.table.host.same_deal.includes(id) && msg("Has an unfinished game with this deal"),
    ),
  ];
}

function openTable(page, table, back) {
  const { id, link } = table;
  const [title, notes] = described(page, table);
  const close = () => {
    const warning = msg(
      "Its links stop working for good, even for someone who is playing now. Its games are saved as records, and you can reopen it with new links.",
    );
    const contents = [el("p", {}, words(title, notes)), el("p", {}, warning)];
    const send = () => page.send({ type: "close", table: id });
    ask(msg("Table {number}", { number: id }), contents, msg("Close the table"), send, back);
  };
  return row(
    title,
    notes,
    button(`go ${id}`, msgIn("button", "Go there"), () => page.goTo(link)),
    button(`close ${id}`, msg("Close the table…"), close),
  );
}

function closedTable(page, table) {
  const reopen = async () => {
    const reply = await page.send({ type: "reopen", table: table.id });
    if (reply) page.goTo(reply.link);
  };
  return row(...described(page, table), button(`reopen ${table.id}`, msg("Reopen"), reopen));
}
