// Building the page. A string only ever becomes text and icons, so nothing is read as markup.

import { iconsInUse, inWords, withIcons } from "./icons.js";

const TEXT_ONLY = ["option", "textarea", "code", "pre"];

export const byId = (id) => document.getElementById(id);

/** `el("p.note", {lang: "en", onclick}, "text", child)`. Absent values and children are left out. */
export function el(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".").filter(Boolean);
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value === true) node.setAttribute(name, "");
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children, !TEXT_ONLY.includes(tag)));
  return node;
}

/** Names an element for screen readers and for a hovering pointer. */
export function named(element, name) {
  if (element.tagName !== "BUTTON") element.setAttribute("role", "img");
  element.setAttribute("aria-label", inWords(name));
  element.title = inWords(name);
  return element;
}

const present = (children, hasIcons = true) =>
  children
    .flat(Infinity)
    .filter(Boolean)
    .map((child) => (hasIcons && typeof child === "string" ? withIcons(child) : child));

/** `key` names the control, so that the focus can return to it when it is drawn anew. */
export function button(key, label, onclick, look = "") {
  return el(`button${look}`, { type: "button", "data-key": key, onclick }, label);
}

/** `choices` are pairs of a value, of any type, and its label. */
export function select(key, choices, chosen, onchange, attributes = {}) {
  const pick = (event) => onchange(choices[event.target.selectedIndex][0]);
  return el(
    "select",
    { "data-key": key, onchange: pick, ...attributes },
    choices.map(([value, label]) => el("option", { selected: value === chosen }, String(label))),
  );
}

export const field = (label, control) => el("label.field", {}, el("span", {}, label), control);

/** Runs `change`, then gives the focus back to the same control under `root`, if it lost it. */
export function keepingFocus(root, change) {
  const before = document.activeElement;
  const name = root.contains(before) && ["key", "target"].find((each) => each in before.dataset);
  change();
  if (!name || document.activeElement === before) return;
  const same = `[data-${name}="${CSS.escape(before.dataset[name])}"]`;
  const after = root.querySelector(same);
  after?.focus({ preventScroll: true });
  if (after?.type === "text") after.setSelectionRange(before.selectionStart, before.selectionEnd);
}

export function fill(root, ...children) {
  keepingFocus(root, () => root.replaceChildren(...present(children)));
}

const drawnFrom = new WeakMap();

/** Whether `facts` differ from the last time. Parts that need not change are then left alone,
 * with their open menus, half-typed text and place in a screen reader. */
export function outdated(root, ...facts) {
  const now = JSON.stringify([document.documentElement.lang, iconsInUse(), facts]);
  if (drawnFrom.get(root) === now) return false;
  drawnFrom.set(root, now);
  return true;
}
