// Draws the blocks of a rulebook's section. All text in them stays text.

import { el } from "./dom.js";

// A cell with more letters than this holds a sentence. On a phone it gets a line of its own.
const LONGEST_VALUE = 24;
const LONGEST_NARROW_ROW = 70;
const MOST_NARROW_COLUMNS = 4;

/** `goTo(id)` follows a link to another section. */
export function drawBlocks(blocks, goTo) {
  const line = (runs) => runs.map((run) => drawRun(run, goTo));
  const draw = {
    paragraph: ({ runs }) => el("p", {}, line(runs)),
    heading: ({ runs }) => el("h6", {}, line(runs)),
    listing: ({ items, start }) =>
      el(
        start === null ? "ul" : "ol",
        { start },
        items.map((item) => el("li", {}, drawBlocks(item, goTo))),
      ),
    aside: ({ blocks: inner }) => el("blockquote", {}, drawBlocks(inner, goTo)),
    diagram: ({ text }) => el("pre", { tabindex: 0 }, text),
    table: (table) => drawTable(table, line),
  };
  return blocks.map((block) => draw[block.kind](block));
}

function drawRun({ text, bold, italic, link }, goTo) {
  let node = bold ? el("strong", {}, text) : text;
  if (italic) node = el("em", {}, node);
  if (!link) return node;
  if (!link.startsWith("#")) return el("a", { href: link, target: "_blank", rel: "noreferrer" }, node);
  const onclick = (event) => {
    event.preventDefault();
    goTo(link.slice(1));
  };
  return el("a", { href: link, onclick }, node);
}

const textOf = (runs) => runs.map(({ text }) => text).join("");
// A Chinese character is as wide as two letters.
const widthOf = (runs) => textOf(runs).replace(/[\u2e80-\uffef]/g, "..").length;

/** A table that is too wide for a phone is marked, and there each row becomes a card. */
function drawTable({ headings, rows }, line) {
  const widths = headings.map((_, at) => Math.max(0, ...rows.map((row) => widthOf(row[at]))));
  const isLong = widths.map((width) => width > LONGEST_VALUE);
  const isCrowded = widths.length > 2 && widths.reduce((a, b) => a + b) > LONGEST_NARROW_ROW;
  const isWide = isCrowded || widths.length > MOST_NARROW_COLUMNS;
  const cell = (runs, at) =>
    el(isLong[at] ? "td.long" : "td", { "data-heading": textOf(headings[at]) }, line(runs));
  const head = el("tr", {}, headings.map((runs) => el("th", { scope: "col" }, line(runs))));
  return el(
    "div.book-table",
    {},
    el(
      isWide ? "table.wide" : "table",
      {},
      headings.some(textOf) && el("thead", {}, head),
      el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell)))),
    ),
  );
}
