// A phone has no room for the story, so it shows the news in whole lines: those about the viewer
// first, in the strip at the top, and the rest in the room that the question leaves unused.

import { byId, el } from "./dom.js";
import { msg } from "./i18n.js";

const ask = byId("ask");
const toggle = byId("unfold");
const rest = el("div", { id: "news", "aria-hidden": "true" });
ask.after(rest);
/** No box holds more lines than this, so no more are tried. */
const MOST_TRIED = 24;

function mentions(line, name) {
  const literal = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(^|[^A-Za-z0-9])${literal}($|[^A-Za-z0-9])`).test(line);
}

/** What came of the viewer's move matters most, then the latest lines, and last the headings. */
function byWeight(items, name) {
  const weight = (item) =>
    item.classList.contains("opens") ? 0 : name && mentions(item.textContent, name) ? 2 : 1;
  return [...items].reverse().sort((one, other) => weight(other) - weight(one));
}

/** Shows each of `items`, in that order, that still fits in `box`, and gives the others. */
function showWhole(box, items) {
  return items.filter((item, at) => {
    if (at >= MOST_TRIED) return true;
    item.classList.add("brief");
    return !item.classList.toggle("brief", box.scrollHeight <= box.clientHeight);
  });
}

/** `list` is the story's, and `name` the viewer's. With no news, the latest lines stand for it. */
export function drawDigest(list, name) {
  for (const item of list.querySelectorAll(".brief")) item.classList.remove("brief", "cut");
  rest.replaceChildren();
  toggle.replaceChildren();
  if (!toggle.offsetHeight || toggle.getAttribute("aria-expanded") === "true") return;
  const news = [...list.querySelectorAll(".new")];
  const wanted = news.length ? byWeight(news, name) : [...list.children].slice(-4).reverse();
  const left = showWhole(list, wanted);
  if (left.length === wanted.length) wanted[0]?.classList.add("brief", "cut");
  const unseen = news.length ? showInPanel(news, left, list.lang) : 0;
  if (unseen) toggle.append(el("small", {}, msg("{count} more", { count: unseen })));
}

/** Gives the number of lines for which there was no room there either. */
function showInPanel(news, left, lang) {
  const used = Math.max(...[...ask.children].map((part) => part.getBoundingClientRect().bottom));
  const room = ask.getBoundingClientRect().bottom - used - ask.scrollTop;
  const copies = new Map(left.map((item) => [item, el("p", {}, item.textContent)]));
  rest.lang = lang;
  rest.style.setProperty("--room", `${Math.max(0, room)}px`);
  rest.append(...news.map((item) => copies.get(item)).filter(Boolean));
  return showWhole(rest, [...copies.values()]).length;
}
