// The host's choice, when saved rules would change what has already happened at the table.

import { button, el } from "./dom.js";
import { msg } from "./i18n.js";

/** The id of the offer that the host has put off. It then takes one line. */
let putOff = null;

export const isPutOff = (offer) => offer?.id === putOff;

/** `redraw` draws the notices again, and `drawFault` draws a located reason. */
export function ruleOffer(page, redraw, drawFault) {
  const offer = page.table.host?.offer;
  if (!offer) return null;
  const fold = (id) => () => {
    putOff = id;
    redraw();
  };
  const frame = (...parts) => el("div.notice.mild.offer", { "data-notice": "offer" }, parts);
  if (isPutOff(offer)) {
    const told = el("p", {}, msg("This game still has the old rules."));
    return frame(told, button("offer fold", msg("Choose…"), fold(null)));
  }
  const choose = (type, label, look) =>
    button(type, label, () => page.send({ type, offer: offer.id }), look);
  const choice = (control, ...told) => el("div.choice", {}, control, el("div", {}, told));
  return frame(
    el("p", {}, el("strong", {}, headline(offer)), " ", meanwhile(offer)),
    !offer.obstacle &&
      choice(choose("carry_on", msg("Go on from here"), ".primary"), goingOn(offer)),
    offer.obstacle && !offer.is_over && obstacle(offer, drawFault),
    choice(choose("replay", msg("Replay from the start")), el("p", {}, replaying(offer))),
    button("offer fold", msg("Decide later"), fold(offer.id)),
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
    "div.faults",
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
