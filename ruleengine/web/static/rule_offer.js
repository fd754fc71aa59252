// The host's choice, when saved rules would change what has already happened at the table.

import { button, el, fill, outdated } from "./dom.js";
import { msg } from "./i18n.js";
import { closeDialog, dialogIsOpen, openDialog } from "./overlays.js";

/** The id of the last offer that was put to the host. Each opens the dialog only once. */
let asked = null;

/** The notice that stays until the host has chosen. `drawFault` draws a located reason. */
export function ruleOffer(page, drawFault) {
  const offer = page.table.host?.offer;
  if (!offer) return null;
  const open = () => openDialog(msg("New rules"), (body) => draw(body, page, drawFault));
  if (offer.id !== asked && !dialogIsOpen()) open();
  asked = offer.id;
  return el(
    "div.notice.mild",
    { "data-notice": "offer" },
    el("p", {}, msg("This game still has the old rules.")),
    button("offer", msg("Choose…"), open),
  );
}

function draw(body, page, drawFault) {
  const { offer } = page.table.host;
  if (!offer) return closeDialog();
  if (!outdated(body, offer)) return;
  const choose = (type, label, look) =>
    button(type, label, () => page.send({ type, offer: offer.id }), look);
  const choice = (control, ...told) => el("div.rule-choice", {}, control, el("div", {}, told));
  fill(
    body,
    el("p", {}, el("strong", {}, headline(offer)), " ", meanwhile(offer)),
    !offer.obstacle &&
      choice(choose("carry_on", msg("Go on from here"), ".primary"), goingOn(offer)),
    offer.obstacle && !offer.is_over && obstacle(offer, drawFault),
    choice(choose("replay", msg("Replay from the start")), el("p", {}, replaying(offer))),
    choice(button("later", msg("Decide later"), closeDialog)),
  );
}

function headline({ is_cut }) {
  return is_cut
    ? msg("Your edit does not allow all the moves that were made.")
    : msg("Your edit would change what has already happened.");
}

function meanwhile({ is_over }) {
  return is_over
    ? msg("This game’s result stands, and the next game has the new rules.")
    : msg("Until you choose, play goes on under the old rules.");
}

function goingOn({ effects, has_invariants, false_invariants }) {
  const unchecked = msg("Invariants are not checked for the rest of this game.");
  const notes = [
    ...effects,
    ...false_invariants.map((sentence) => msg("No longer true: {sentence}", { sentence })),
    ...(has_invariants ? [unchecked] : []),
  ];
  return [
    el("p", {}, msg("What has happened stands, and the new rules apply from now on.")),
    notes.length > 0 && el("ul", {}, notes.map((note) => el("li", {}, note))),
  ];
}

function obstacle(offer, drawFault) {
  return el(
    "div.rule-obstacle",
    {},
    el("p", {}, msg("The new rules cannot take over in this position. They may after a few moves.")),
    drawFault(offer.obstacle),
  );
}

function replaying({ is_cut }) {
  return is_cut
    ? msg("The moves are made again as far as the new rules allow. The present game is kept.")
    : msg("The same moves are made again under the new rules. The present game is kept.");
}
