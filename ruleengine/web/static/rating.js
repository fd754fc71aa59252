// Rating a game that has ended. The form stays good if the next game begins meanwhile.

import { button, el, field } from "./dom.js";
import { msg, plural } from "./i18n.js";
import { closeDialog, openDialog } from "./overlays.js";
import { recall, remember } from "./storage.js";
import { signed, textBox, writerField } from "./writing.js";

export const STARS = [1, 2, 3, 4, 5];
export const starsInWords = (stars) => plural("{n} star of 5", "{n} stars of 5", stars);

/** `given` is a rating to go on with: its `sitting`, `seat`, `stars` and `text`. */
export async function openRating(page, given) {
  const { notes, table } = page;
  const unsent = recall("rating", null);
  const sitting = given?.sitting ?? table.feedback.sitting;
  const begun = given ?? (unsent?.sitting === sitting ? unsent : null);
  const rating = { sitting, seat: notes.usualWriter, stars: null, text: "", ...begun };
  let isChanged = Boolean(begun);
  const change = (more) => {
    isChanged = true;
    remember("rating", Object.assign(rating, more));
  };
  const send = (stars, done) => {
    notes.post({ type: "rate", sitting, stars, text: rating.text, ...signed(table, rating.seat) }, done);
    isChanged = false;
    remember("rating", null);
  };
  const save = () => {
    if (isChanged && rating.stars) send(rating.stars, msg("The rating is saved."));
    notes.pause(false);
  };

  const box = textBox(rating.text, (text) => change({ text }));
  const radio = (stars) => {
    const about = { "aria-label": starsInWords(stars), checked: stars === rating.stars };
    return el("input", { type: "radio", name: "stars", required: true, ...about, onchange: () => change({ stars }) });
  };
  const radios = STARS.map(radio);
  const remove = button("remove_rating", msg("Delete my rating"), () => {
    send(null, msg("The rating is deleted."));
    closeDialog();
  });
  remove.hidden = true;
  const load = async (seat) => {
    const saved = (await notes.own(seat, sitting))?.rating;
    if (seat !== rating.seat) return;
    remove.hidden = !saved;
    if (isChanged) return;
    Object.assign(rating, { stars: null, text: "", ...saved });
    box.value = rating.text;
    for (const stars of STARS) radios[stars - 1].checked = stars === rating.stars;
  };
  const onWriter = (seat) => load((rating.seat = seat));
  const onsubmit = (event) => {
    event.preventDefault();
    closeDialog();
  };
  const form = el(
    "form.stack.writing",
    { onsubmit },
    writerField(table, rating.seat, onWriter),
    el(
      "fieldset.stars",
      {},
      el("legend", {}, msg("How much did you enjoy this game?")),
      radios.map((input) => el("label", {}, input)),
    ),
    field(msg("A comment, if you like"), box),
    el("div.row", {}, el("button.primary", { "data-key": "save" }, msg("Save the rating")), remove),
    el("p.hint", {}, msg("The others can read your rating.")),
  );
  openDialog(msg("Rate the game"), (body) => body.firstChild || body.append(form), save);
  notes.pause(true);
  radios[(rating.stars ?? 1) - 1].focus();
  await load(rating.seat);
}
