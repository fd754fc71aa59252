// Draws a variable's value: a number, a word, a tick, dice or tokens.

import { el, named } from "../dom.js";
import { msgIn } from "../i18n.js";
import { tint } from "./colours.js";
import { seatBadge, tracked } from "./elements.js";
import { die, symbol } from "./symbols.js";

const MOST_TOKENS = 20;

export function drawValue(table, value) {
  const isFlag = value.type === "bool" && !value.hidden && value.items.length === 1;
  const icon = value.symbols.length && value.form !== "tokens" && symbol(value.symbols[0]);
  const label = el("span.b-label", {}, icon, value.label);
  const classes = [value.form && `b-${value.form}`, isFlag && "b-flag", value.empty && "b-off"]
    .filter(Boolean)
    .join(".");
  const tile = el(
    `div.b-value.${classes}`,
    {},
    label,
    el("span.b-amount", {}, valueContent(table, value)),
  );
  return tracked(tint(tile, value.colour), value.id, value.text);
}

export function valueContent(table, value) {
  const { items, text } = value;
  if (value.hidden)
    return named(
      value.form === "dice" ? die("?") : el("span.b-secret", {}, "?"),
      msgIn("board", "hidden"),
    );
  if (value.type === "bool" && items.length === 1) {
    return named(el("span.b-tick", {}, items[0] && symbol("check")), text);
  }
  if (value.empty) return named(el("span", {}, "–"), text);
  if (value.form === "dice")
    return named(
      el(
        "span.b-dice-row",
        {},
        items.map((n) => die(n || "–")),
      ),
      text,
    );
  if (value.form === "tokens") {
    const length = Math.max(0, Math.min(items[0], MOST_TOKENS));
    const chips = Array.from({ length }, () => el("span.b-chip", {}, value.symbols.map(symbol)));
    return [text, el("span.b-chips", {}, chips)];
  }
  if (value.type === "player" && items.length === 1) {
    const { name, letter } = table.scene.players[items[0]];
    return [
      seatBadge(table, items[0]),
      (name !== letter || table.hasGrid) && el("span.b-word", {}, name),
    ];
  }
  const icons = (value.shows?.symbols ?? []).map(symbol);
  const shown = el(value.type === "number" ? "span" : "span.b-word", {}, icons, text);
  return tint(shown, value.shows?.colour, "own");
}
