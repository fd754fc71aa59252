// Building SVG. A board's units are multiplied by `UNIT`, as browsers draw tiny text badly.

import { urlOf } from "../../pictures.js";
import { isPicture, outlineOf } from "../symbols.js";

export const UNIT = 100;

/** As `el` in dom.js. */
export function svg(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".").filter(Boolean);
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) if (value != null) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const pointsOf = (points) => points.map(([x, y]) => `${x * UNIT},${y * UNIT}`).join(" ");

export const moveTo = ([x, y]) => `translate(${x * UNIT} ${y * UNIT})`;

/** Text centred on a point. It shrinks if it would be wider than `room`. */
export function words(classes, text, x, y, size, room = Infinity) {
  const width = [...String(text)].reduce((sum, letter) => sum + (letter >= "\u2e80" ? 1 : 0.58), 0);
  return svg(`text.${classes}`, { x, y, dy: "0.35em", "font-size": Math.min(size, room / width) }, String(text));
}

/** A picture, or one or two characters, centred on a point. */
export function figure(classes, name, x, y, size) {
  if (!isPicture(name)) return words(classes, name, x, y, size * 0.9, size * 1.2);
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 24})`;
  return svg(`path.${classes}`, { d: outlineOf(name), transform });
}

/** A designer's picture over the box round some points, cut to their outline. */
export function covering(key, points, attributes = {}) {
  const [[x, right], [y, bottom]] = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...points.map((at) => at[axis]))));
  const [width, height] = [right - x, bottom - y];
  const image = pictureIn(key, [x, y, width, height], attributes);
  const shares = points.map(([atX, atY]) => `${(100 * (atX - x)) / width}% ${(100 * (atY - y)) / height}%`);
  image.style.setProperty("clip-path", `polygon(${shares.join(", ")}) fill-box`);
  return image;
}

export const pictureIn = (key, [x, y, width, height], attributes = {}) =>
  svg("image", { "data-picture": key, href: urlOf(key), x, y, width, height, preserveAspectRatio: "xMidYMid slice", ...attributes });

/** A designer's picture on a disc that is centred on 0, 0. */
export function roundPicture(key, radius) {
  const image = pictureIn(key, [-radius, -radius, 2 * radius, 2 * radius]);
  image.style.setProperty("clip-path", "circle(50%) fill-box");
  return image;
}

export const lengthOf = (line) =>
  line.slice(1).reduce((sum, [x, y], at) => sum + Math.hypot(x - line[at][0], y - line[at][1]), 0);
