// The rulebook's dialog: its contents, the player aid, and the section behind a question.

import { drawBlocks } from "./book_blocks.js";
import { request } from "./connection.js";
import { button, el, fill, outdated } from "./dom.js";
import { msg, msgIn } from "./i18n.js";
import { accepted, openDialog } from "./overlays.js";
import { drawSheet } from "./sheet.js";

export { withNames } from "./sheet.js";

const AID = "aid";
const MARGIN_PX = 12;

export const openRules = (page) => open(page, "book");

/** The link beside a question. It opens the book at the section that explains it. */
export function meaningButton(page) {
  const onclick = () => open(page, "book", page.table.scene.question);
  return button("meaning", msg("What does this mean?"), onclick, ".link.meaning");
}

function open(page, tab, question) {
  const reader = new Reader(page, tab, question);
  openDialog(msgIn("web page", "Rules"), (body) => reader.refresh(body));
}

class Reader {
  #page;
  #tab;
  #question;
  #body;
  #book;
  #text = el("div.book-text", { tabindex: 0 });

  constructor(page, tab, question) {
    [this.#page, this.#tab, this.#question] = [page, tab, question];
  }

  /** Fetches the book if the rules or the language have changed. The reader's place is kept. */
  async refresh(body) {
    this.#body = body;
    body.classList.add("book");
    body.removeAttribute("tabindex");
    if (!outdated(body, this.#page.table.edition, this.#page.table.lang)) return;
    const book = await this.#fetch("rulebook");
    if (!book) return;
    const [isFirst, top] = [!this.#book, this.#text.scrollTop];
    this.#book = book;
    await this.#show(this.#tab);
    this.#text.scrollTop = top;
    if (isFirst && this.#question) this.#goTo(book.questions[this.#question] ?? AID);
  }

  async #fetch(route) {
    const page = this.#page;
    const asked = new URLSearchParams({ lang: page.lang ?? page.table.page_lang });
    return accepted(await request(`${route}?${asked}`))?.response.json();
  }

  async #show(tab) {
    this.#tab = tab;
    const sheet = tab === "sheet" && (await this.#fetch("rules"));
    if (this.#tab !== tab) return;
    const sections = tab === "aid" ? this.#aid() : this.#book.sections;
    const title = el("h3.book-title", { lang: this.#page.table.lang }, this.#book.title);
    const faults = this.#book.faults.map((fault) => el("pre.book-fault", {}, fault));
    const drawn = sections.map((each) => this.#section(each));
    if (sheet) fill(this.#text, drawSheet(sheet, this.#page.table.lang));
    else fill(this.#text, tab === "book" && [faults, title], drawn);
    this.#body.dataset.tab = tab;
    fill(this.#body, this.#tabs(), tab === "book" && this.#contents(), this.#text);
    this.#text.scrollTop = 0;
  }

  /** The aid, and the sections inside it. */
  #aid() {
    const { sections } = this.#book;
    const start = sections.findIndex(({ id }) => id === AID);
    if (start < 0) return [];
    const end = sections.findIndex(({ depth }, at) => at > start && depth <= sections[start].depth);
    return sections.slice(start, end < 0 ? undefined : end);
  }

  #tabs() {
    const tab = (name, label) => {
      const control = button(`tab-${name}`, label, () => this.#show(name));
      control.setAttribute("aria-pressed", name === this.#tab);
      return control;
    };
    return el(
      "div.book-tabs",
      {},
      tab("book", msg("Rulebook")),
      this.#aid().length > 0 && tab("aid", msg("Player aid")),
      this.#page.table.host && tab("sheet", msg("Exact rules")),
    );
  }

  /** A list beside the text, or a menu above it where there is no room for that. */
  #contents() {
    const titled = this.#book.sections.filter(({ title }) => title);
    const link = ({ id, title, depth, lang }) =>
      el("li", { lang }, button(`to-${id}`, title, () => this.#goTo(id), depth ? ".inner" : ""));
    const jump = ({ target }) => {
      if (target.selectedIndex) this.#goTo(titled[target.selectedIndex - 1].id);
      target.selectedIndex = 0;
    };
    const options = titled.map(({ title, depth }) => "\u2003".repeat(depth) + title);
    const about = { "aria-label": msg("Contents") };
    return el(
      "nav.book-contents",
      about,
      el("ol", {}, titled.map(link)),
      el(
        "select",
        { ...about, onchange: jump },
        [msg("Contents"), ...options].map((label) => el("option", {}, label)),
      ),
    );
  }

  #section({ id, title, depth, lang, blocks }) {
    return el(
      "section",
      { lang, "data-section": id, tabindex: -1 },
      title && el(depth ? "h5" : "h4", {}, title),
      drawBlocks(blocks, (target) => this.#goTo(target)),
    );
  }

  async #goTo(id) {
    if (this.#tab !== "book") await this.#show("book");
    for (const section of this.#text.querySelectorAll("section")) {
      const isIt = section.dataset.section === id;
      section.classList.toggle("found", isIt);
      if (!isIt) continue;
      this.#text.scrollTop = section.offsetTop - MARGIN_PX;
      section.focus({ preventScroll: true });
    }
  }
}
