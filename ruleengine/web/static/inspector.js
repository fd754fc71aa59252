// The host's view of everything: the moves so far, and the rule that is asking.

import { button, byId, el, fill, outdated } from "./dom.js";
import { drawNotesAtPosition } from "./feedback.js";
import { msg, msgIn } from "./i18n.js";
import { openScenario } from "./tools.js";

const root = byId("inspector");

export function drawInspector(page) {
  const { everything } = page.table.host ?? {};
  root.hidden = !everything;
  if (outdated(root, root.hidden)) fill(root, everything && frame(page));
  if (!everything) return;
  const { at, length, moves, rules } = everything;
  const name = (seat) => page.table.seats[seat].name;
  const last = at > 0 && ` · ${name(moves[at - 1].seat)}: ${moves[at - 1].label}`;
  const position = msg("Move {at} of {length}", { at, length }) + (last || "");
  const slider = root.querySelector("input");
  Object.assign(slider, { max: length, value: page.at ?? length });
  slider.setAttribute("aria-valuetext", position);
  root.querySelector("output").textContent = position;
  // A button that is truly disabled would drop the focus.
  const idle = { first: !at, earlier: !at, later: at === length, now: at === length };
  for (const [key, off] of Object.entries({ ...idle, branch: at === length })) {
    root.querySelector(`[data-key="${key}"]`).setAttribute("aria-disabled", off);
  }
  const place = ({ file, line }) =>
    msg("{file}, line {line}", { file: file.split(/[\\/]/).at(-1), line });
  const places = new Map(rules.map((rule) => [place(rule), rule.source]));
  const line = ([where, source]) => el("p", {}, `${where} `, el("code", {}, source.trim()));
  fill(root.querySelector(".rule"), [...places].map(line));
  drawNotesAtPosition(root.querySelector(".position-notes"), page);
}

function frame(page) {
  const length = () => page.table.host.everything.length;
  const at = () => page.at ?? length();
  const go = (to) => page.inspect(true, to >= length() ? null : Math.max(0, to));
  const step = (key, sign, name, to) => {
    const made = button(key, sign, () => go(to()));
    made.title = made.ariaLabel = name;
    return made;
  };
  const oninput = (event) => go(event.target.valueAsNumber);
  const branch = () => page.at !== null && page.send({ type: "branch", at: page.at });
  return [
    el(
      "div.row",
      {},
      el("h2", {}, msg("Seeing everything")),
      button("branch", msg("Play on from here"), branch),
      button("scenario", msg("Save as a scenario…"), () => openScenario(page)),
      button("stop", msg("Hide secrets"), () => page.inspect(false)),
    ),
    el(
      "div.row.timeline",
      {},
      step("first", "|◀", msg("To the start"), () => 0),
      step("earlier", "◀", msg("One move back"), () => at() - 1),
      el("input", { type: "range", min: 0, "aria-label": msgIn("web page", "Move"), oninput }),
      step("later", "▶", msg("One move forward"), () => at() + 1),
      step("now", "▶|", msg("To the present"), length),
      el("output"),
    ),
    el("div.rule"),
    el("div.row.position-notes"),
  ];
}
