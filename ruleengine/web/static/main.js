// The page: it keeps the last table that the server sent, and has each part draw it.

import { symbol } from "./board/symbols.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { drawHeader } from "./header.js";
import { HotSeat, inspectedSeat, keepFromFinger } from "./hot_seat.js";
import { browsersLanguage, isLoaded, loadLanguage, msg } from "./i18n.js";
import { useIcons } from "./icons.js";
import { drawInspector } from "./inspector.js";
import { Notes } from "./notes.js";
import { drawNotices } from "./notices.js";
import { accepted, hush, refreshDialog, tell } from "./overlays.js";
import { loadPictures } from "./pictures.js";
import { QuestionPanel } from "./question_panel.js";
import { openSeats } from "./seats.js";
import { EVERYWHERE, recall, remember } from "./storage.js";
import { Story } from "./story.js";
import { Welcome } from "./welcome.js";

const FIRST_LOOK = JSON.stringify({ type: "look", seat: null });
// The server sends an empty scene when a fault in the rules keeps it from drawing one.
const NO_SCENE = { players: null, answers: [], phase: [], waiting_for: [], result: null };
const CONNECTION_STATES = {
  connecting: () => msg("Connecting…"),
  open: () => "",
  lost: () => msg("The connection is lost. Trying again… Every move so far is saved."),
  gone: () => msg("This table is closed. Ask the host for a new link."),
};
const REPLACED_BECAUSE = {
  reload: () => msg("The rules were reloaded."),
  carry: () => msg("The rules have changed. The game goes on from here."),
  branch: () => msg("The game went back to an earlier move."),
  again: () => msg("A new game has begun."),
  restore: () => msg("An earlier game is back on the table."),
};

class Page {
  table = null;
  /** What `HotSeat` chose to show. */
  view = {};
  /** Whether the last table sent is the one on show, and not on its way to another's view. */
  settled = false;
  /** The form that sets up a game, while it is on show. */
  welcome = null;
  inspecting = false;
  /** While inspecting: how many moves into the game to look, or null for the present. */
  at = null;
  /** Null leaves it to the server, which is told a language when it is started. */
  lang = recall("lang", null, EVERYWHERE);
  story = new Story();
  notes = new Notes(this, (message) => this.#connection.send(message));

  #hotSeat = new HotSeat();
  #panel = new QuestionPanel(this);
  #look = FIRST_LOOK;
  #connection = new Connection({
    lang: () => this.lang,
    onTable: (table) => this.#receive(table),
    onState: (state) => this.#showConnection(state),
  });

  async open() {
    await loadLanguage(this.lang);
    this.lang ??= browsersLanguage();
    await loadLanguage(this.lang);
    this.#showConnection("connecting");
    this.#connection.open();
  }

  /** Gives the reply, or else shows the refusal (unless `quietly`) and gives null. */
  async send(message, { quietly = false } = {}) {
    const reply = await this.#connection.send(message);
    return quietly && reply.type !== "ok" ? null : accepted(reply);
  }

  answer(key) {
    return this.#move({ type: "answer", ask: this.table.ask, key });
  }

  /** Sends the picks that have been gathered. */
  confirm() {
    return this.#move({ type: "confirm", draft: this.table.draft.id });
  }

  async #move(message) {
    const { seat } = this.table;
    hush();
    const unmark = this.story.mark();
    this.#hotSeat.answered(seat);
    if (!(await this.send(message))) unmark();
  }

  uncover() {
    if (this.settled) this.#hotSeat.handTo(this.view.cover);
    this.#draw();
  }

  finishVisit() {
    if (this.settled) this.#hotSeat.finish(this.table.seat);
    this.#draw();
  }

  inspect(inspecting, at = null) {
    if (this.welcome) this.sitDown();
    // Whoever saw everything may not be the person who last held the screen.
    this.#hotSeat.reset();
    Object.assign(this, { inspecting, at });
    this.#draw();
  }

  speak(lang) {
    this.lang = lang;
    remember("lang", lang, EVERYWHERE);
    this.send({ type: "lang", lang });
    this.#draw();
  }

  setUpAnother() {
    this.welcome ??= new Welcome(this, true);
    this.#draw();
    this.welcome.focus();
  }

  sitDown() {
    this.welcome?.clear();
    this.welcome = null;
    remember("seated", true);
    this.#draw();
    this.#panel.focus();
  }

  goTo(link) {
    remember("seated", true, link);
    location.assign(link);
  }

  #showConnection(state) {
    this.#look = FIRST_LOOK;
    this.notes.disconnected();
    document.body.dataset.connection = state;
    byId("connection").textContent = CONNECTION_STATES[state]();
  }

  #receive(table) {
    const first = !this.table;
    const replaced = !first && table.edition !== this.table.edition;
    if (replaced) this.at = null;
    if (replaced && !["reload", "carry"].includes(table.why)) this.story.forgetMarks();
    this.table = { ...table, scene: { ...NO_SCENE, ...table.scene } };
    for (const player of this.table.scene.players ?? []) {
      player.is_bot = Boolean(table.seats[player.seat].bot);
    }
    useIcons(table.art?.icons ?? {}, symbol);
    loadPictures(table.art?.version);
    this.story.receive(table.story);
    if (first && table.role === "seat") this.send({ type: "claim" });
    if (first && table.host && !table.host.begun && !recall("seated", false)) {
      this.welcome = new Welcome(this, false);
    }
    this.#draw();
    if (replaced && table.why in REPLACED_BECAUSE) tell(REPLACED_BECAUSE[table.why]());
    if (first) this.welcome?.focus();
    this.notes.received(first);
    if (first && recall("inviting", false)) {
      remember("inviting", false);
      openSeats(this);
    }
  }

  #draw() {
    const lang = this.lang ?? this.table.page_lang;
    if (!isLoaded(lang)) loadLanguage(lang).then((isNew) => isNew && this.#draw());
    this.settled = this.#lookAsWanted();
    this.#panel.showBusy();
    drawHeader(this);
    drawNotices(this);
    refreshDialog();
    byId("welcome").hidden = !this.welcome;
    byId("game").hidden = Boolean(this.welcome);
    document.body.classList.toggle("playing", !this.welcome);
    if (this.welcome) {
      document.title = this.table.title;
      this.welcome.draw();
    } else if (this.settled) {
      byId("game").classList.toggle("blank", Boolean(this.view.blank));
      drawInspector(this);
      this.story.draw(this.table);
      this.#panel.draw();
      keepFromFinger(byId("ask").querySelector("[data-key=uncover]"));
    }
  }

  /** Asks for the view that this screen should have, and says whether the table is that view. */
  #lookAsWanted() {
    const { role, seats, seat, away, host } = this.table;
    if (role === "seat" || role === "watch") return true;
    const here = (each) => !this.welcome && !seats[each].bot && !away.includes(each);
    const people = [...seats.keys()].filter(here);
    this.view = this.inspecting
      ? { seat: inspectedSeat(this.table, people) }
      : this.#hotSeat.choose(this.table, people);
    const everything = this.inspecting && { everything: true, at: this.at };
    const look = { type: "look", seat: this.view.seat, ...everything };
    if (JSON.stringify(look) !== this.#look) {
      this.#look = JSON.stringify(look);
      this.#connection.send(look);
    }
    return seat === this.view.seat && Boolean(host?.everything) === this.inspecting;
  }
}

new Page().open();
