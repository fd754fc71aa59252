// Who sits where, and the links that let them in.

import { button, el, fill, outdated, select } from "./dom.js";
import { openDialog, tell } from "./overlays.js";
import { t } from "./words.js";

const LONGEST_NAME = 40;

export const letter = (seat) => String.fromCharCode(65 + seat);

/** For each seat: its `name`, its `bot`, and whether its person is `away`, on another device. */
export function seating(page) {
  return page.table.seats.map(({ name, bot }, seat) => ({
    name: name === letter(seat) ? "" : name,
    bot,
    away: page.away.includes(seat),
  }));
}

function nameBox(seat, name, onchange) {
  const typed = (event) => onchange(event.target.value.trim());
  return el("input", {
    value: name,
    maxlength: LONGEST_NAME,
    placeholder: t("name"),
    autocomplete: "off",
    "aria-label": t("name_of", { seat: letter(seat) }),
    "data-key": `name ${seat}`,
    // Half-composed Chinese is not a name yet.
    oninput: (event) => event.isComposing || typed(event),
    oncompositionend: typed,
  });
}

/** `link` is null while the seat has none. `change` gets the keys of `sitter` that changed. */
export function seatRow(host, seat, sitter, link, change) {
  const bots = [...new Set([...host.setup.bots, sitter.bot].filter(Boolean))];
  const kinds = [
    [{ bot: null, away: false }, t("person_here")],
    [{ bot: null, away: true }, t("person_away")],
    ...bots.map((bot) => [{ bot, away: false }, botName(bot)]),
  ];
  const [chosen] = kinds.find(([k]) => k.bot === sitter.bot && (k.bot || k.away === sitter.away));
  const about = { "aria-label": t("who_plays", { seat: letter(seat) }) };
  const invite = () =>
    link
      ? linkBox(host, link, t("link_for", { who: sitter.name || letter(seat) }))
      : el("p.hint", {}, t("link_later"));
  return el(
    "li.sitter",
    {},
    el("span.letter", { "aria-hidden": "true" }, letter(seat)),
    nameBox(seat, sitter.name, (name) => change({ name })),
    select(`kind ${seat}`, kinds, chosen, change, about),
    chosen.away && invite(),
  );
}

function botName(bot) {
  const known = ["random", "greedy", "mcts"].includes(bot);
  return known ? t(`bot_${bot}`) : t("bot_named", { bot });
}

function linkBox(host, path, label) {
  const value = (host.origin ?? location.origin) + path;
  const box = el("input", { value, readonly: true, onfocus: () => box.select() });
  const copy = async () => {
    // Pages served over plain HTTP to another machine have no `navigator.clipboard`.
    box.select();
    const copied = await navigator.clipboard?.writeText(value).then(() => true, () => false);
    tell(t(copied || document.execCommand("copy") ? "copied" : "copy_by_hand"));
  };
  const labelled = el("label.field", {}, el("span", {}, label), box);
  return el("div.copyable", {}, labelled, button(`copy ${path}`, t("copy"), copy));
}

export const reachHint = (host) => !host.origin && el("p.hint", {}, t("only_this_computer"));

export function openSeats(page) {
  openDialog(t("players"), (body) => {
    const { seats, host } = page.table;
    // Names are left out, so that the box being typed in, and the next, stay where they are.
    if (!outdated(body, seats.map((seat) => seat.bot), page.away, host?.links)) return;
    fill(body, host ? hostsSeats(page) : guestsSeats(page));
  });
}

function hostsSeats(page) {
  const { host } = page.table;
  const row = (sitter, seat) =>
    seatRow(host, seat, sitter, host.links.seats[seat], async ({ name, bot, away }) => {
      if (name !== undefined) return page.send({ type: "name", seat, name });
      // A seat that goes to another device must never be shown here on the way.
      if (away) page.setAway([...page.away, seat]);
      if (bot !== sitter.bot) await page.send({ type: "seat", seat, bot });
      if (!away) page.setAway(page.away.filter((each) => each !== seat));
    });
  return [
    el("ol.sitters", {}, seating(page).map(row)),
    el("h3", {}, t("other_links")),
    linkBox(host, host.links.watch, t("link_watch")),
    linkBox(host, host.links.screen, t("link_screen")),
    reachHint(host),
  ];
}

function guestsSeats(page) {
  const { role, seat: own } = page.table;
  const row = ({ name, bot }, seat) =>
    el(
      "li.sitter",
      {},
      el("span.letter", {}, letter(seat)),
      role === "screen" || seat === own
        ? nameBox(seat, name, (typed) => page.send({ type: "name", seat, name: typed }))
        : el("span", {}, name),
      el("span.hint", {}, bot ? botName(bot) : t(role === "seat" && seat === own ? "you" : "person")),
    );
  return el("ol.sitters", {}, seating(page).map(row));
}
