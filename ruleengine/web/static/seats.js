// Who sits where, and the links that let them in.

import { button, el, fill, outdated, select } from "./dom.js";
import { msg, msgIn } from "./i18n.js";
import { openDialog, tell } from "./overlays.js";

const LONGEST_NAME = 40;

const letter = (seat) => String.fromCharCode(65 + seat);

/** For each seat: its `name`, its `bot`, and whether its person is `away`, on another device. */
export function seating(page) {
  return page.table.seats.map(({ name, bot }, seat) => ({
    name: name === letter(seat) ? "" : name,
    bot,
    away: page.table.away.includes(seat),
  }));
}

function nameBox(seat, name, onchange) {
  const typed = (event) => onchange(event.target.value.trim(), event.type !== "change");
  return el("input", {
    value: name,
    maxlength: LONGEST_NAME,
    placeholder: msg("Name (optional)"),
    autocomplete: "off",
    "aria-label": msg("Name for seat {seat}", { seat: letter(seat) }),
    "data-key": `name ${seat}`,
    // Half-composed Chinese is not a name yet.
    oninput: (event) => event.isComposing || typed(event),
    oncompositionend: typed,
    onchange: typed,
  });
}

/** Half a name may be another seat's, so a refusal is told only when the typing is done. */
const rename = (page, seat, name, isTyping) =>
  page.send({ type: "name", seat, name }, { quietly: isTyping });

/** `link` is null while the seat has none. `change` gets the keys of `sitter` that changed. */
export function seatRow(host, seat, sitter, link, change) {
  const bots = [...new Set([...host.setup.bots, sitter.bot].filter(Boolean))];
  const kinds = [
    [{ bot: null, away: false }, msg("Person, on this screen")],
    [{ bot: null, away: true }, msg("Person, with own link")],
    ...bots.map((bot) => [{ bot, away: false }, botName(bot)]),
  ];
  const [chosen] = kinds.find(([k]) => k.bot === sitter.bot && (k.bot || k.away === sitter.away));
  const about = { "aria-label": msg("Who plays seat {seat}", { seat: letter(seat) }) };
  const invite = () =>
    link
      ? linkBox(host, link, msg("Private link for {who}", { who: sitter.name || letter(seat) }))
      : el("p.hint", {}, msg("You get this link when you press Play."));
  return el(
    "li.sitter",
    {},
    el("span.letter", { "aria-hidden": "true" }, letter(seat)),
    nameBox(seat, sitter.name, (name, isTyping) => change({ name, isTyping })),
    select(`kind ${seat}`, kinds, chosen, change, about),
    chosen.away && invite(),
  );
}

function botName(bot) {
  if (bot === "easy") return msg("Bot: easy");
  if (bot === "normal") return msg("Bot: normal");
  if (bot === "hard") return msg("Bot: hard");
  if (bot === "random") return msg("Bot: plays at random");
  if (bot === "greedy") return msg("Bot: greedy");
  if (bot === "mcts") return msg("Bot: thinks ahead");
  return msg("Bot: {bot}", { bot });
}

function linkBox(host, path, label) {
  const value = (host.origin ?? location.origin) + path;
  const box = el("input", { value, readonly: true, onfocus: () => box.select() });
  const copy = async () => {
    // Pages served over plain HTTP to another machine have no `navigator.clipboard`.
    box.select();
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    if (copied || document.execCommand("copy")) tell(msg("The link is copied."));
    else tell(msg("The link is selected: copy it now."));
  };
  const labelled = el("label.field", {}, el("span", {}, label), box);
  return el("div.copyable", {}, labelled, button(`copy ${path}`, msgIn("button", "Copy"), copy));
}

export const reachHint = (host) =>
  !host.origin &&
  el(
    "p.hint",
    {},
    msg(
      "Links work on this computer only. For other devices, start the server with --host\u00a00.0.0.0.",
    ),
  );

export function openSeats(page) {
  openDialog(msgIn("web page", "Players"), (body) => {
    const { seats, host } = page.table;
    // Names are left out, so that the box being typed in, and the next, stay where they are.
    if (
      !outdated(
        body,
        seats.map((seat) => seat.bot),
        page.table.away,
        host?.links,
      )
    )
      return;
    fill(body, host ? hostsSeats(page) : guestsSeats(page));
  });
}

function hostsSeats(page) {
  const { host } = page.table;
  const row = (sitter, seat) =>
    seatRow(host, seat, sitter, host.links.seats[seat], ({ name, isTyping, ...kind }) =>
      name === undefined
        ? page.send({ type: "seat", seat, ...kind })
        : rename(page, seat, name, isTyping),
    );
  return [
    el("ol.sitters", {}, seating(page).map(row)),
    el("h3", {}, msg("Other links")),
    linkBox(host, host.links.watch, msg("To watch, seeing no secrets")),
    linkBox(
      host,
      host.links.screen,
      msg("One screen for all the people, without the host’s tools"),
    ),
    reachHint(host),
  ];
}

function guestsSeats(page) {
  const { role, seat: own } = page.table;
  const personName = (seat) =>
    role === "seat" && seat === own ? msgIn("web page", "You") : msgIn("web page", "Person");
  const row = ({ name, bot }, seat) =>
    el(
      "li.sitter",
      {},
      el("span.letter", {}, letter(seat)),
      role === "screen" || seat === own
        ? nameBox(seat, name, (typed, isTyping) => rename(page, seat, typed, isTyping))
        : el("span", {}, name),
      el("span.hint", {}, bot ? botName(bot) : personName(seat)),
    );
  return el("ol.sitters", {}, seating(page).map(row));
}
