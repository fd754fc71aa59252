// Writing a note, and looking through one's own. The form is built once, so no redraw touches it.

import { button, el, field, fill } from "./dom.js";
import { msg, msgIn } from "./i18n.js";
import { Outbox } from "./outbox.js";
import { closeDialog, dialogIsOpen, openDialog, tell } from "./overlays.js";
import { openRating } from "./rating.js";
import { recall, remember } from "./storage.js";
import { peopleHere, randomId, signed, textBox, writerField } from "./writing.js";

/** For what cannot be undone: the first press only turns it into the button that acts. */
function askingTwice(key, label, sureLabel, act) {
  const sure = button(`sure ${key}`, sureLabel, act, ".link");
  const ask = ({ currentTarget }) => {
    currentTarget.replaceWith(sure);
    sure.focus();
  };
  return button(key, label, ask, ".link");
}

export class Notes {
  #page;
  #ask;
  #outbox;
  /** The note being written: its id as `note`, `text`, `seat`, and its `moment` if it is new. */
  #draft = null;
  #isWriting = false;
  #isConnected = false;
  #lastSeat = null;

  /** `ask(message)` gives the server's reply, and shows nothing. */
  constructor(page, ask) {
    [this.#page, this.#ask] = [page, ask];
    this.#outbox = new Outbox(ask, (message) => this.#giveBack(message));
    document.addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.altKey || event.metaKey || event.repeat);
      const isFree = !dialogIsOpen() && !event.target.matches("input, select, textarea");
      if (event.key?.toLowerCase() !== "n" || !isPlain || !isFree || !page.table || page.welcome) return;
      event.preventDefault();
      this.begin();
    });
  }

  /** Call it with each table that arrives. */
  received(isFirst) {
    this.#lastSeat = this.#page.table.seat ?? this.#lastSeat;
    const unsent = isFirst && recall("note", null);
    if (unsent?.text) this.#open(unsent);
    if (this.#isConnected) return;
    this.#isConnected = true;
    if (this.#isWriting) this.pause(true);
    this.#outbox.flush();
  }

  disconnected() {
    this.#isConnected = false;
  }

  /** The note is about what is on show now, however long it takes to write. */
  begin() {
    const { table, story } = this.#page;
    const at = table.host?.everything?.at ?? null;
    const moment = { edition: table.edition, lines: story.length, viewer: table.seat, at };
    const draft = { note: randomId(), text: "", seat: this.usualWriter, moment };
    this.#outbox.post(this.#message("note", draft, { text: "", moment }));
    this.#open(draft);
  }

  /** On a shared screen, whoever has it or had it last. */
  get usualWriter() {
    const people = peopleHere(this.#page.table);
    return people.includes(this.#lastSeat) ? this.#lastSeat : (people[0] ?? null);
  }

  /** The time spent writing does not count as thinking. */
  pause(isWriting) {
    this.#isWriting = isWriting;
    this.#ask({ type: "writing", is_writing: isWriting });
  }

  /** Sends a change, and says `done` once it is saved. */
  async post(message, done) {
    const fate = await this.#outbox.post(message);
    if (fate === "ok" && done) tell(done);
    if (fate === "waiting" && done) tell(msg("This page will send it when the connection is back."));
  }

  /** That writer's `notes`, and `rating` of the sitting. Null without a connection. */
  async own(seat, sitting = null) {
    await this.#outbox.flush();
    const reply = await this.#ask({ type: "own_notes", sitting, ...signed(this.#page.table, seat) });
    return reply.type === "ok" ? reply : null;
  }

  #message(type, { note, seat }, more) {
    return { type, note, ...signed(this.#page.table, seat), ...more };
  }

  #giveBack({ type, note, text, seat = null, moment, sitting, stars }) {
    if (type === "note" && text) this.#open({ note, text, seat, moment });
    if (type === "rate" && stars) openRating(this.#page, { sitting, seat, stars, text });
  }

  #keep(draft) {
    this.#draft = draft;
    remember("note", draft);
  }

  /** Leaving the form in any way but Discard saves the note, so that a slip loses nothing. */
  #finish({ discard = false } = {}) {
    const draft = this.#draft;
    if (!draft) return;
    const { text, moment } = draft;
    if (text.trim() && !discard) this.post(this.#message("note", draft, { text, moment }), msg("The note is saved."));
    else if (moment) this.post(this.#message("remove_note", draft));
    this.#keep(null);
    this.pause(false);
  }

  #open(draft) {
    const { table } = this.#page;
    const change = (more) => this.#keep({ ...this.#draft, ...more });
    const box = textBox(draft.text, (text) => change({ text }));
    const list = el("div.own-notes");
    const onWriter = (seat) => {
      change({ seat });
      this.#list(list, seat);
    };
    const discard = () => {
      this.#finish({ discard: true });
      closeDialog();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      closeDialog();
    };
    const isOpen = draft.moment ? Boolean(table.feedback) : !draft.isPrivate;
    const form = el(
      "form.stack.writing",
      { onsubmit },
      field(msg("What did you notice?"), box),
      draft.moment && writerField(table, draft.seat, onWriter),
      el(
        "div.row",
        {},
        el("button.primary", { "data-key": "save" }, msg("Save the note")),
        button("discard", draft.moment ? msgIn("button", "Discard") : msgIn("button", "Cancel"), discard),
      ),
      el("p.hint", {}, isOpen ? msg("The others can read this note.") : msg("Nobody else learns of your note until the game is over.")),
      list,
    );
    const title = draft.moment ? msg("Leave a note") : msg("Change your note");
    openDialog(title, (body) => body.firstChild || body.append(form), () => this.#finish());
    this.#keep(draft);
    this.pause(true);
    box.focus();
    if (draft.moment) this.#list(list, draft.seat);
  }

  /** On a shared screen the list is folded, and looks the same whether or not there are notes. */
  async #list(root, seat, isUnfolded = false) {
    const { table } = this.#page;
    const notes = (await this.own(seat))?.notes.toReversed();
    if (!notes || seat !== this.#draft?.seat) return;
    const again = () => this.#list(root, seat, true);
    const item = (note) => this.#item({ ...note, seat }, again);
    const [present, earlier] = [false, true].map((is) => notes.filter((note) => note.is_earlier === is));
    const lists = [
      present.length > 0 && el("ul.notes", {}, present.map(item)),
      earlier.length > 0 && [el("h3", {}, msg("From earlier games")), el("ul.notes", {}, earlier.map(item))],
      notes.some((note) => note.is_private) &&
        el("p.hint", {}, msg("If a game will not be finished, “Give to the host” lets the host read a note now.")),
    ];
    if (peopleHere(table).length < 2) return fill(root, present.length > 0 && el("h3", {}, msg("Your notes")), lists);
    const summary = seat === null ? msg("Your notes") : msg("I am {who}: show my notes", { who: table.seats[seat].name });
    const content = notes.length ? lists : el("p.hint", {}, msg("You have left no notes."));
    fill(root, el("details", { open: isUnfolded }, el("summary", {}, summary), content));
  }

  #item(kept, redraw) {
    const { note, text, seat, is_private: isPrivate } = kept;
    const act = (type, done) => () => this.post(this.#message(type, kept), done).then(redraw);
    const remove = act("remove_note", msg("The note is deleted."));
    const share = act("share_note", msg("The host can read it now."));
    const edit = () => this.#open({ note, text, seat, isPrivate });
    return el(
      "li",
      {},
      el("p.said", { dir: "auto" }, text),
      el(
        "div.row",
        {},
        button(`edit ${note}`, msgIn("button", "Change"), edit, ".link"),
        askingTwice(`remove ${note}`, msgIn("button", "Delete…"), msg("Delete it for good"), remove),
        isPrivate && askingTwice(`share ${note}`, msg("Give to the host…"), msg("Let the host read it now"), share),
      ),
    );
  }
}
