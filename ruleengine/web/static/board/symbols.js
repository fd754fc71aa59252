// Pictures, drawn here so that none depends on a font. Each is a filled path in a 24 × 24 box.

import { el } from "../dom.js";

const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 1 ${2 * r} 0a${r} ${r} 0 1 1 ${-2 * r} 0z`;
const hole = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const PATHS = {
  anchor: `${dot(12, 4, 3)}${hole(12, 4, 1.3)}M11 6.5h2V8h3.5v2H13v9c2.5-.4 4.5-1.7 5.4-3.5L16.5 14 22 12l.2 6-1.7-1.2C19 20 15.5 21 12 23 8.5 21 5 20 3.5 16.8L1.8 18 2 12l5.5 2-1.9 1.5C6.5 17.3 8.5 18.6 11 19v-9H7.5V8H11z`,
  arrow: "M2 9h11V3l9 9-9 9v-6H2z",
  bishop: `${dot(12, 2.6, 1.6)}M12 3.5c1 .7 2 1.5 2.7 2.4L11.3 10l1.2 1 3.1-3.7c1.6 3 .9 5.7-1.1 7.2H16V16h-2c0 1.5 1 2.5 2 3.2h3V22H5v-2.8h3c1-.7 2-1.7 2-3.2H8v-1.5h1.5C6 12 7 7 12 3.5z`,
  bolt: "M14 1 4 14h6l-1 9 11-13h-7z",
  check: "M2 13l3-3 4.5 4.5L19 5l3 3L9.5 20.5z",
  circle: dot(12, 12, 9),
  city: "M2 22V9l5-6.5L12 9v3h10v10z",
  club: `${dot(12, 6.5, 4.8)}${dot(6.3, 13.5, 4.8)}${dot(17.7, 13.5, 4.8)}M10 10h4l-1 6c0 3 1 5 3 6.5H8c2-1.5 3-3.5 3-6.5z`,
  coin: `${dot(12, 12, 10)}${hole(12, 12, 7.5)}${dot(12, 12, 6)}`,
  cross: "M5.5 2.5 12 9l6.5-6.5 3 3L15 12l6.5 6.5-3 3L12 15l-6.5 6.5-3-3L9 12 2.5 5.5z",
  crown: "M2 6l5.5 5L12 3l4.5 8L22 6l-2 12H4zM4 19.5h16V22H4z",
  diamond: "M12 1c2.5 4 5.5 8 9 11-3.5 3-6.5 7-9 11-2.5-4-5.5-8-9-11 3.5-3 6.5-7 9-11z",
  drop: "M12 1.5c3 5 7.5 9 7.5 13.5a7.5 7.5 0 0 1-15 0C4.5 10.5 9 6.5 12 1.5z",
  eye: `M1 12c3-5 6.5-7.5 11-7.5S20 7 23 12c-3 5-6.5 7.5-11 7.5S4 17 1 12z${hole(12, 12, 5)}${dot(12, 12, 2.7)}`,
  flag: "M4 2h2v1h15l-3.5 5 3.5 5H6v9H4z",
  gem: "M6 3h12l5 6H1zM1.5 10.5h21L12 22z",
  heart: "M12 22C7 17 2 13.5 2 8.3 2 2.5 9.5 1 12 6.5 14.5 1 22 2.5 22 8.3 22 13.5 17 17 12 22z",
  hexagon: "M12 1.5l9 5.2v10.6l-9 5.2-9-5.2V6.7z",
  house: "M12 2l11 10h-3v10h-6v-7h-4v7H4V12H1z",
  king: "M11 .8h2v2h2v2h-2v3.4C16 5 22 6 22 11c0 3.2-3.5 5-4.5 7.5H19V22H5v-3.5h1.5C5.5 16 2 14.2 2 11c0-5 6-6 9-2.8V4.8H9v-2h2zM10.6 15.5c0-4-2-6.3-4-6C3.5 10.3 5.5 13.5 8 15.5zM16 15.5c2.5-2 4.5-5.2 1.4-6-2-.3-4 2-4 6z",
  knight: `M9 1.5l2.5 2.3C18 4.5 20 11 19 19h1v3H6v-3h1.5c0-4 4-5 4.5-8.5-1.5 1.5-3.5 1.7-4.5 2.5L6 14.8c-2 .2-3.5-1-3.3-2.6C4.5 9.5 5.5 6 8 4.5z${hole(9, 7.3, 0.8)}`,
  leaf: "M22 2c0 11-4 17-11.5 17-1.5 0-2.8-.4-3.8-1L4 22l-2-1C5 15 9 11 14 8c-4 1-7 3.5-9.5 6.5C3.5 6 12 3 22 2z",
  moon: "M10 2a9 9 0 0 0 12 12A10.3 10.3 0 1 1 10 2z",
  mountain: "M9 3l5.5 10L17 9l6.5 12H.5z",
  paw: `${dot(4, 11, 2.5)}${dot(8.8, 5.5, 2.8)}${dot(15.2, 5.5, 2.8)}${dot(20, 11, 2.5)}M12 11c3 0 4 3 6 5s1 5.5-2 5.5c-1.5 0-2.5-.8-4-.8s-2.5.8-4 .8c-3 0-4-3.5-2-5.5s3-5 6-5z`,
  pawn: "M12 3.5a3.6 3.6 0 0 1 2.2 6.5H16v2h-2c0 3 1.3 5.3 3 7h1v3H6v-3h1c1.7-1.7 3-4 3-7H8v-2h1.8A3.6 3.6 0 0 1 12 3.5z",
  person: `${dot(12, 6.5, 4.5)}M3 22c0-6 3.5-9.5 9-9.5s9 3.5 9 9.5z`,
  queen: `M2.5 7.5 7 12.5 6.8 4.5l3.4 7L12 3l1.8 8.5 3.4-7-.2 8 4.5-5-4 11H19V22H5v-3.5h1.5z${dot(2.4, 6.6, 1.5)}${dot(6.7, 3.8, 1.5)}${dot(12, 2.5, 1.5)}${dot(17.3, 3.8, 1.5)}${dot(21.6, 6.6, 1.5)}`,
  ring: `${dot(12, 12, 10)}${hole(12, 12, 6)}`,
  rook: "M5.5 3h3v2.3h2V3h3v2.3h2V3h3v5L16 10v6.5l2 2.5h1.5v3h-15v-3H6l2-2.5V10L5.5 8z",
  sheep: `${dot(6, 11, 4.3)}${dot(10, 8.5, 4)}${dot(14, 10, 4)}${dot(9, 13.5, 4)}${dot(13.5, 13.5, 3.8)}${dot(20, 8.5, 3.2)}${hole(20.8, 8, 0.8)}M6.5 16h2v5h-2zM13 16h2v5h-2zM15 8l3-3 1 5z`,
  shield: "M12 1.5 21 5v6c0 5.5-3.5 9.5-9 11.5C6.5 20.5 3 16.5 3 11V5z",
  spade: "M12 1c4 5 10 8 10 13 0 4.5-6 6-9 2.5 0 2.5 1 4.5 3 6H8c2-1.5 3-3.5 3-6C8 20 2 18.5 2 14 2 9 8 6 12 1z",
  spikes: `M2 18 .5 14l2.7-.5L1.5 9.5l3.7.5-.2-4 3.4 2L10 3.5l2.2 3.7L15 4.5l.7 4L19 7.5 18 11.5l5.5 4.5-4 2H17v2.5h-2V18H8v2.5H6V18z${hole(18.3, 14.5, 0.9)}`,
  square: "M3.5 3.5h17v17h-17z",
  star: "M12 1.5l3.1 7 7.4.7-5.6 5 1.7 7.5L12 17.8l-6.6 3.9 1.7-7.5-5.6-5 7.4-.7z",
  sword: "M22 2l-1 5L11 16l2 2-1.5 1.5L9 17l-4.5 5L2 19.5 7 15l-2.5-2.5L6 11l2 2 9-10z",
  tree: "M12 1l6 8h-3l6 9h-7.5v5h-3v-5H3l6-9H6z",
  triangle: "M12 2.5 22.5 21h-21z",
  wheat: "M12 1c3 3 3 5 0 8-3-3-3-5 0-8zM5 6c4 .5 6.5 3 6.5 7C7.5 12.5 5 10 5 6zM19 6c0 4-2.5 6.5-6.5 7 0-4 2.5-6.5 6.5-7zM5 12c4 .5 6.5 3 6.5 7C7.5 18.5 5 16 5 12zM19 12c0 4-2.5 6.5-6.5 7 0-4 2.5-6.5 6.5-7zM11.2 8h1.6v15h-1.6z",
};

const SVG = "http://www.w3.org/2000/svg";
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

function picture(outline) {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "b-symbol");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

export const isPicture = (name) => Object.hasOwn(PATHS, name);

/** The path of a picture, in a 24 × 24 box. */
export const outlineOf = (name) => PATHS[name];

export function symbol(name) {
  return isPicture(name) ? picture(PATHS[name]) : el("span.b-letters", {}, name);
}

export function die(value) {
  const pips = PIPS[value]?.map((at) => dot(6 + 6 * (at % 3), 6 + 6 * Math.floor(at / 3), 2.3));
  return el(String(value).length > 3 ? "span.b-die.b-long" : "span.b-die", {}, pips ? picture(pips.join("")) : String(value));
}
