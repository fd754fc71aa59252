// The page: it keeps the last table that the server sent, and has each part draw it.

import { Ask } from "./ask.js";
import { Connection } from "./connection.js";
import { byId } from "./dom.js";
import { Eyes, inspectedSeat } from "./eyes.js";
import { drawHeader } from "./header.js";
import { drawInspector } from "./inspector.js";
import { EVERYWHERE, recall, remember } from "./memory.js";
import { drawNotices } from "./notices.js";
import { accepted, hush, refreshDialog, tell } from "./overlays.js";
import { openSeats } from "./seats.js";
import { Story } from "./story.js";
import { Welcome } from "./welcome.js";
import { knows, ownLanguage, t, useLanguage } from "./words.js";

const FIRST_LOOK = JSON.stringify({ type: "look", seat: null });
// The server sends an empty scene when a fault in the rules keeps it from drawing one.
const NO_SCENE = { players: null, answers: [], phase: [], waiting_for: [], result: null };

class Page {
  table = null;
  /** What `Eyes` chose to show. */
  view = {};
  /** Whether the last table sent is the one on show, and not on its way to another's view. */
  settled = false;
  /** The form that sets up a game, while it is on show. */
  welcome = null;
  /** The seats whose people have devices of their own, so that the host's screen leaves them be. */
  away = recall("away", []);
  inspecting = false;
  /** While inspecting: how many moves into the game to look, or null for the present. */
  at = null;
  /** Null leaves it to the server, which is told a language when it is started. */
  lang = recall("lang", null, EVERYWHERE) ?? browsersLanguage();
  story = new Story();

  #eyes = new Eyes();
  #ask = new Ask(this);
  #look = FIRST_LOOK;
  #connection = new Connection({
    lang: () => this.lang,
    onTable: (table) => this.#receive(table),
    onState: (state) => this.#showConnection(state),
  });

  open() {
    useLanguage(this.lang);
    byId("connection").textContent = t("connecting");
    this.#connection.open();
  }

  /** Gives the reply, or else shows the refusal and gives null. */
  async send(message) {
    return accepted(await this.#connection.send(message));
  }

  async answer(key) {
    const { ask, seat } = this.table;
    hush();
    const unmark = this.story.mark();
    this.#eyes.answered(seat);
    if (!(await this.send({ type: "answer", ask, key }))) unmark();
  }

  uncover() {
    if (this.settled) this.#eyes.handTo(this.view.cover);
    this.#draw();
  }

  finishVisit() {
    if (this.settled) this.#eyes.finish(this.table.seat);
    this.#draw();
  }

  inspect(inspecting, at = null) {
    if (this.welcome) this.sitDown();
    // Whoever saw everything may not be the person who last held the screen.
    this.#eyes.reset();
    Object.assign(this, { inspecting, at });
    this.#draw();
  }

  speak(lang) {
    this.lang = lang;
    remember("lang", lang, EVERYWHERE);
    this.send({ type: "lang", lang });
    this.#draw();
  }

  setAway(seats) {
    this.away = seats;
    remember("away", seats);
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
    this.#ask.focus();
  }

  goTo(link) {
    remember("seated", true, link);
    location.assign(link);
  }

  #showConnection(state) {
    this.#look = FIRST_LOOK;
    document.body.dataset.connection = state;
    byId("connection").textContent = state === "open" ? "" : t(`connection_${state}`);
  }

  #receive(table) {
    const first = !this.table;
    const replaced = !first && table.edition !== this.table.edition;
    if (replaced) this.at = null;
    if (replaced && table.why !== "reload") this.story.forgetMarks();
    this.table = { ...table, scene: { ...NO_SCENE, ...table.scene } };
    this.story.receive(table.story);
    if (first && table.host && !table.host.begun && !recall("seated", false)) {
      this.welcome = new Welcome(this, false);
    }
    this.#draw();
    if (replaced && knows(`after_${table.why}`)) tell(t(`after_${table.why}`));
    if (first) this.welcome?.focus();
    if (first && recall("inviting", false)) {
      remember("inviting", false);
      openSeats(this);
    }
  }

  #draw() {
    useLanguage(this.lang ?? this.table.lang);
    this.settled = this.#lookAsWanted();
    this.#ask.showBusy();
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
      this.#ask.draw();
    }
  }

  /** Asks for the view that this screen should have, and says whether the table is that view. */
  #lookAsWanted() {
    const { role, seats, seat, host } = this.table;
    if (role === "seat" || role === "watch") return true;
    const here = (each) => !this.welcome && !seats[each].bot && !this.away.includes(each);
    const people = [...seats.keys()].filter(here);
    this.view = this.inspecting
      ? { seat: inspectedSeat(this.table, people) }
      : this.#eyes.choose(this.table, people);
    const everything = this.inspecting && { everything: true, at: this.at };
    const look = { type: "look", seat: this.view.seat, ...everything };
    if (JSON.stringify(look) !== this.#look) {
      this.#look = JSON.stringify(look);
      this.#connection.send(look);
    }
    return seat === this.view.seat && Boolean(host?.everything) === this.inspecting;
  }
}

/** English is most browsers' default, so it is not taken as a wish. */
function browsersLanguage() {
  const own = ownLanguage(navigator.language);
  return own === "en" ? null : (own ?? navigator.language);
}

new Page().open();
