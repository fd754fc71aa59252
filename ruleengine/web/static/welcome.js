// The host's first screen, and the same form for every later game.

import { button, byId, el, field, fill, outdated, select } from "./dom.js";
import { msg, msgIn, plural } from "./i18n.js";
import { reachHint, seatRow, seating } from "./seats.js";
import { remember } from "./storage.js";

const root = byId("welcome");
/** What a bot did in the seat before the game was set up is taken back. */
const seatRequest = (seat, { bot, away }) => ({ type: "seat", seat, bot, away, afresh: true });
const differ = (one, other) => one.bot !== other.bot || one.away !== other.away;

export class Welcome {
  #page;
  #another;
  #sitters;
  /** A guest may name their own seat meanwhile, so only names typed here are sent. */
  #firstNames;
  /** Who sat where at the table when the form was last drawn. */
  #seated;
  #options = {};
  #seed = "";
  #unfolded = false;
  #starting = false;

  /** `another`: a game is being played here, so the new one needs a table of its own. */
  constructor(page, another) {
    this.#page = page;
    this.#another = another;
    this.#sitters = seating(page);
    this.#seated = seating(page);
    this.#firstNames = this.#sitters.map((sitter) => sitter.name);
  }

  get #needsTable() {
    const { seats, host } = this.#page.table;
    const changed = ({ name, value }) => (this.#options[name] ?? value) !== value;
    const reshaped = this.#sitters.length !== seats.length || host.setup.options.some(changed);
    return this.#another || reshaped || this.#seed !== "";
  }

  /** A seat may change meanwhile, as when a guest opens its link, and Play must not undo that. */
  #followTable() {
    const seated = seating(this.#page);
    for (const [seat, { bot, away }] of seated.entries()) {
      const sitter = this.#sitters[seat];
      if (sitter && differ(seated[seat], this.#seated[seat])) Object.assign(sitter, { bot, away });
    }
    this.#seated = seated;
  }

  draw() {
    if (!this.#another) this.#followTable();
    const { title, about, lang, host } = this.#page.table;
    const kinds = this.#sitters.map(({ bot, away }) => [bot, away]);
    const linked = this.#sitters.map((_, seat) => !this.#another && this.#seated[seat]?.away);
    if (!outdated(root, title, about, host.setup, kinds, linked, this.#another)) return;
    const row = (sitter, seat) =>
      seatRow(host, seat, sitter, linked[seat] ? host.links.seats[seat] : null, ({ isTyping, ...changes }) => {
        Object.assign(sitter, changes);
        // The link is on show at once, so the seat must be its holder's at once.
        if (changes.away && !this.#needsTable) this.#page.send(seatRequest(seat, changes));
        this.draw();
      });
    const start = el("button.primary", { "data-key": "start" }, msgIn("button", "Play"));
    const cancel =
      this.#another && button("cancel", msg("Back to the game"), () => this.#page.sitDown());
    const form = el(
      "form",
      { onsubmit: (event) => this.#submit(event) },
      el("div.heading", {}, el("h3", {}, msg("Who is playing?")), this.#count(host.setup.players)),
      el("ol.sitters", {}, this.#sitters.map(row)),
      this.#sitters.some((sitter) => sitter.away) && reachHint(host),
      this.#optionsPart(host.setup.options),
      el("div.row.start", {}, start, cancel),
    );
    const heading = this.#another ? el("h2", {}, msg("New table")) : el("h2", { lang }, title);
    fill(root, heading, about && el("p.about", { lang }, about), form);
  }

  focus() {
    root.querySelector(".primary").focus({ preventScroll: true });
  }

  /** Makes the next form start afresh. */
  clear() {
    outdated(root);
    root.replaceChildren();
  }

  #count(counts) {
    if (counts.length === 1) return null;
    const choices = counts.map((count) => [count, plural("{n} player", "{n} players", count)]);
    const change = (count) => {
      const { setup } = this.#page.table.host;
      const bot = this.#sitters.findLast((sitter) => sitter.bot)?.bot ?? setup.usual_bot;
      const sitter = (_, seat) => this.#sitters[seat] ?? { name: "", bot, away: false };
      this.#sitters = Array.from({ length: count }, sitter);
      this.draw();
    };
    return select("count", choices, this.#sitters.length, change, {
      "aria-label": msg("Number of players"),
    });
  }

  #optionsPart(options) {
    const { lang } = this.#page.table;
    const option = (each) =>
      field(el("span", { lang }, each.about || each.label || each.name), this.#control(each));
    const seed = el("input", {
      value: this.#seed,
      inputmode: "numeric",
      pattern: "\\s*-?[0-9]{1,4300}\\s*",
      placeholder: msgIn("web page", "Random"),
      "data-key": "seed",
      oninput: (event) => {
        this.#seed = event.target.value;
        this.draw();
      },
    });
    const ontoggle = (event) => (this.#unfolded = event.target.open);
    const summary = el("summary", {}, msgIn("web page", "Options"));
    const fields = el(
      "div.options",
      {},
      options.map(option),
      field(msg("Seed: the same number gives the same deal"), seed),
    );
    const part = el("details", { open: this.#unfolded, ontoggle }, summary, fields);
    // The browser can only point at a wrong value that is on show.
    part.addEventListener("invalid", () => (part.open = true), true);
    return part;
  }

  #control({ name, value: usual, min, max, choices, labels }) {
    const value = this.#options[name] ?? usual;
    const key = `option ${name}`;
    const set = (chosen) => {
      this.#options[name] = chosen;
      this.draw();
    };
    if (typeof usual === "boolean") {
      return select(
        key,
        [
          [true, msgIn("web page", "Yes")],
          [false, msgIn("web page", "No")],
        ],
        value,
        set,
      );
    }
    if (choices) {
      const label = (choice, index) => labels?.[index] ?? String(choice).replaceAll("_", " ");
      return select(
        key,
        choices.map((each, index) => [each, label(each, index)]),
        value,
        set,
      );
    }
    const oninput = (event) => event.target.value && set(event.target.valueAsNumber);
    const limits = { type: "number", min, max, required: true };
    return el("input", { ...limits, value, "data-key": key, oninput });
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#starting) return;
    this.#starting = true;
    const isLeaving = await (this.#needsTable ? this.#startElsewhere() : this.#startHere());
    // The form stays shut while the next page loads. The browser's Back may bring it back.
    if (isLeaving) addEventListener("pageshow", () => (this.#starting = false), { once: true });
    else this.#starting = false;
  }

  async #startElsewhere() {
    const { options } = this.#page.table.host.setup;
    const seated = seating(this.#page);
    const reply = await this.#page.send({
      type: "new",
      seats: this.#sitters.map(({ name, ...kind }, seat) => ({
        name: name === this.#firstNames[seat] ? seated[seat].name : name,
        ...kind,
      })),
      with_guests: !this.#another,
      options: Object.fromEntries(options.map((o) => [o.name, this.#options[o.name] ?? o.value])),
      seed: this.#seed === "" ? null : this.#seed.trim(),
    });
    if (!reply) return;
    const hasGuests = this.#sitters.some((sitter) => sitter.away);
    remember("inviting", hasGuests, reply.link);
    this.#page.goTo(reply.link);
    return true;
  }

  async #startHere() {
    const page = this.#page;
    const before = seating(page);
    const requests = this.#sitters.flatMap(({ name, ...kind }, seat) => [
      name !== this.#firstNames[seat] && { type: "name", seat, name },
      differ(kind, before[seat]) && seatRequest(seat, kind),
    ]);
    // A name is given up before another seat takes it.
    const wanted = this.#sitters.map((sitter) => sitter.name);
    for (const [seat, name] of this.#firstNames.entries()) {
      const moves = name && name !== wanted[seat] && wanted.includes(name);
      if (moves) requests.unshift({ type: "name", seat, name: "" });
    }
    for (const request of requests.filter(Boolean)) if (!(await page.send(request))) return;
    page.sitDown();
  }
}
