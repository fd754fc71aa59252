// Icons in a game's texts, such as `[gold]`. Each keeps its word, for screen readers and for copying.

/** The twin of `ICON` in program/ir/art.py. */
const ICON = /(?<![A-WYZa-wyz_])(?<![A-Za-z_][Xx])[[【]([^[\]【】\n]{1,40})[\]】]/gu;

let icons = new Map();
let drawSymbol = null;

/** `given` has, by its word, each icon's `symbol` or `picture`, and its `colour`. */
export function useIcons(given, draw) {
  [icons, drawSymbol] = [new Map(Object.entries(given)), draw];
}

/** What the icons are now, for whatever keeps what it has drawn. */
export const iconsInUse = () => [...icons];

/** The text with each icon as its bare word, for a place where only text can go. */
export const inWords = (text) =>
  icons.size ? String(text).replace(ICON, (all, word, at, whole) => (icons.has(word) ? spaced(word, whole[at - 1]) : all)) : text;

const spaced = (word, before = "") => (/[\d\]]/.test(before) ? ` ${word}` : word);

/** The text itself if it has no icon, and otherwise one element. */
export function withIcons(text) {
  const found = icons.size ? [...text.matchAll(ICON)].filter(([, word]) => icons.has(word)) : [];
  if (!found.length) return text;
  const line = document.createElement("span");
  let start = 0;
  for (const { 0: written, 1: word, index } of found) {
    line.append(text.slice(start, index), drawIcon(written, word));
    start = index + written.length;
  }
  line.append(text.slice(start));
  return line;
}

function drawIcon(written, word) {
  const { symbol, picture, colour } = icons.get(word);
  const [icon, standIn] = [document.createElement("span"), document.createElement("span")];
  Object.assign(icon, { className: "text-icon", role: "img", ariaLabel: word, title: word });
  standIn.textContent = written;
  icon.append(standIn);
  if (symbol) icon.append(drawSymbol(symbol));
  else icon.dataset.picture = picture;
  if (colour) icon.style.setProperty("color", colour);
  return icon;
}
