// The story so far, what is new in it since the viewer's last move, and what is read aloud.

import { tint } from "./board/colours.js";
import { seatColour } from "./board/elements.js";
import { drawDigest } from "./digest.js";
import { byId, el, fill, outdated } from "./dom.js";
import { drawNotesInStory } from "./feedback.js";
import { msg } from "./i18n.js";
import { inWords, withIcons } from "./icons.js";
import { drawMoment } from "./moment.js";
import { recall, remember } from "./storage.js";

const root = byId("story");
const announcer = byId("announcer");
const MOST_READ_ALOUD = 30;
const NEAR_PX = 20;

export class Story {
  #lines = [];
  /** For each line, the seat whose turn it opens, -1 if it opens nobody's, or else null. */
  #turns = [];
  #list = el("ol", { tabindex: 0, "aria-labelledby": "story-title" });
  #drawn = [];
  #viewer;
  #status = "";
  /** For each viewer, how many lines there were at its last move. */
  #marks = recall("marks", {});
  #name;
  #more = el("button.more", { type: "button", tabindex: -1, onclick: () => this.#readOn() });
  /** The list shows the "news" from its start, or the "end" once the reader has got there. It stays
   * put while they are "reading" the news, until their next move, or looking "back" before it. */
  #keeps = "news";
  #firstNew;
  /** Where the list was, and its size, when it was last put in place. Null during a redraw. */
  #placed = null;

  constructor() {
    this.#list.addEventListener("scroll", () => this.#noteScroll());
    new ResizeObserver(() => this.#follow()).observe(this.#list);
    // What a phone shows of the news depends on the question, and on whether the story is open.
    const changes = new MutationObserver(() => requestAnimationFrame(() => this.#follow()));
    changes.observe(byId("ask"), { childList: true });
    changes.observe(byId("unfold"), { attributeFilter: ["aria-expanded"] });
  }

  /** The browser also scrolls a list whose lines or size change, and that is not the reader. */
  #noteScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.#list;
    const placed = this.#placed;
    if (!placed) return;
    if (placed.scrollHeight !== scrollHeight || placed.clientHeight !== clientHeight) {
      return this.#follow();
    }
    if (scrollTop === placed.scrollTop) return;
    const isBack = scrollTop < this.#startOfNews - NEAR_PX;
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_PX;
    this.#keeps = atEnd ? "end" : isBack ? "back" : "reading";
    placed.scrollTop = scrollTop;
    this.#countUnread();
  }

  /** How far to scroll for the first new line to be at the top, or as near to it as it can be. */
  get #startOfNews() {
    const list = this.#list;
    const end = list.scrollHeight - list.clientHeight;
    return Math.min(end, list.children[this.#firstNew]?.offsetTop ?? end);
  }

  #follow() {
    const list = this.#list;
    drawDigest(list, this.#name);
    if (this.#keeps === "news") list.scrollTop = this.#startOfNews;
    if (this.#keeps === "end") list.scrollTop = list.scrollHeight;
    const { scrollTop, scrollHeight, clientHeight } = list;
    this.#placed = { scrollTop, scrollHeight, clientHeight };
    this.#countUnread();
  }

  get #unread() {
    const foot = this.#list.scrollTop + this.#list.clientHeight + 2;
    const isBelow = (item) => item.offsetTop + item.offsetHeight > foot;
    return [...this.#list.querySelectorAll(".new")].filter(isBelow);
  }

  #countUnread() {
    const count = this.#unread.length;
    this.#more.textContent = count ? msg("{count} more", { count }) + " ▾" : "";
  }

  #readOn() {
    const [next] = this.#unread;
    // The button covers the line before.
    const top = (next.previousSibling ?? next).offsetTop;
    const { scrollTop, clientHeight } = this.#list;
    this.#list.scrollTop = top > scrollTop ? top : scrollTop + clientHeight;
  }

  receive({ from, lines, turns = [] }) {
    this.#turns = [...this.#turns.slice(0, from), ...turns];
    this.#lines = [...this.#lines.slice(0, from), ...lines];
  }

  /** Call it as a move is sent. It gives a function that takes the mark back. */
  mark() {
    const before = this.#marks;
    this.#setMarks({ ...before, [this.#viewer]: this.#lines.length });
    return () => this.#setMarks(before);
  }

  forgetMarks() {
    this.#setMarks({});
  }

  #setMarks(marks) {
    this.#marks = marks;
    remember("marks", marks);
  }

  get length() {
    return this.#lines.length;
  }

  line(index) {
    return this.#lines[index];
  }

  get news() {
    return this.#lines.slice(this.#marks[this.#viewer] ?? 0);
  }

  draw(table) {
    this.#noteScroll();
    this.#placed = null;
    const viewer = `${table.seat}${table.host?.everything ? " everything" : ""}`;
    const sameViewer = viewer === this.#viewer;
    this.#viewer = viewer;
    // A story that has shrunk was rewound, or is a new game's.
    if (this.#marks[viewer] > this.#lines.length) this.#setMarks({ ...this.#marks, [viewer]: 0 });
    if (outdated(root))
      fill(root, el("h2", { id: "story-title" }, msg("The story so far")), this.#list, this.#more);

    drawMoment(table.scene);

    const list = this.#list;
    const added = this.#extend();
    const firstNew = this.#marks[viewer] ?? Infinity;
    for (const [index, item] of [...list.children].entries()) {
      item.classList.toggle("new", index >= firstNew);
      this.#markTurn(item, this.#turns[index] ?? null, table.scene);
      if (index === firstNew) item.dataset.heading = msg("New since your last move");
      else delete item.dataset.heading;
    }
    drawNotesInStory(list, table);
    list.lang = table.lang;
    list.dataset.empty = msg("Nothing has happened yet.");
    const hasMoved = firstNew !== this.#firstNew && this.#keeps !== "back";
    if (hasMoved || !sameViewer) this.#keeps = "news";
    this.#firstNew = firstNew;
    this.#name = table.seats[table.seat]?.name;
    requestAnimationFrame(() => this.#follow());

    // What was read out to the last viewer may be their secret.
    if (!sameViewer) announcer.replaceChildren();
    this.#announce(sameViewer ? added : table.seat === null ? [] : this.news, table.lang);
  }

  #markTurn(item, turn, scene) {
    item.classList.toggle("opens", turn !== null);
    if (scene.players?.[turn]) tint(item, seatColour({ scene }, turn), "seat");
    else item.removeAttribute("style");
  }

  /** Says whose turn it is, or what is asked, after the lines that led to it. */
  announceStatus(status) {
    if (status !== this.#status) this.#announce([status]);
    this.#status = status;
  }

  #extend() {
    if (outdated(this.#list)) this.#list.childNodes.forEach((item) => item.replaceChildren(withIcons(item.textContent)));
    const differs = this.#drawn.findIndex((line, index) => line !== this.#lines[index]);
    const kept = differs < 0 ? this.#drawn.length : differs;
    while (this.#list.children.length > kept) this.#list.lastChild.remove();
    const added = this.#lines.slice(kept);
    for (const line of added) this.#list.append(el("li", {}, line));
    this.#drawn = this.#lines;
    // Lines that were only reworded, as in a change of language, are no news.
    return differs < 0 ? added : [];
  }

  #announce(lines, lang) {
    announcer.append(...lines.slice(-MOST_READ_ALOUD).map((line) => el("p", { lang }, inWords(line))));
    while (announcer.children.length > MOST_READ_ALOUD) announcer.firstChild.remove();
  }
}
