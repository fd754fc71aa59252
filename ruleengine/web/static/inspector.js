// The host's view of everything: the moves so far, and the rule that is asking.

import { button, byId, el, fill, outdated } from "./dom.js";
import { openScenario } from "./tools.js";
import { t } from "./words.js";

const root = byId("inspector");

export function drawInspector(page) {
  const { everything } = page.table.host ?? {};
  root.hidden = !everything;
  if (outdated(root, root.hidden)) fill(root, everything && frame(page));
  if (!everything) return;
  const { at, length, moves, rules } = everything;
  const name = (seat) => page.table.seats[seat].name;
  const last = at > 0 && ` · ${name(moves[at - 1].seat)}: ${moves[at - 1].label}`;
  const position = t("move_of", { at, length }) + (last || "");
  const slider = root.querySelector("input");
  Object.assign(slider, { max: length, value: page.at ?? length });
  slider.setAttribute("aria-valuetext", position);
  root.querySelector("output").textContent = position;
  // A button that is truly disabled would drop the focus.
  const idle = { first: !at, earlier: !at, later: at === length, now: at === length };
  for (const [key, off] of Object.entries({ ...idle, branch: at === length })) {
    root.querySelector(`[data-key="${key}"]`).setAttribute("aria-disabled", off);
  }
  const place = ({ file, line }) => t("file_line", { file: file.split(/[\\/]/).at(-1), line });
  const places = new Map(rules.map((rule) => [place(rule), rule.source]));
  const line = ([where, source]) => el("p", {}, `${where} `, el("code", {}, source.trim()));
  fill(root.querySelector(".rule"), [...places].map(line));
}

function frame(page) {
  const length = () => page.table.host.everything.length;
  const at = () => page.at ?? length();
  const go = (to) => page.inspect(true, to >= length() ? null : Math.max(0, to));
  const step = (key, sign, to) => {
    const made = button(key, sign, () => go(to()));
    made.title = made.ariaLabel = t(`step_${key}`);
    return made;
  };
  const oninput = (event) => go(event.target.valueAsNumber);
  const branch = () => page.at !== null && page.send({ type: "branch", at: page.at });
  return [
    el(
      "div.row",
      {},
      el("h2", {}, t("seeing_everything")),
      button("branch", t("branch"), branch),
      button("scenario", t("save_scenario"), () => openScenario(page)),
      button("stop", t("stop_seeing"), () => page.inspect(false)),
    ),
    el(
      "div.row.timeline",
      {},
      step("first", "|◀", () => 0),
      step("earlier", "◀", () => at() - 1),
      el("input", { type: "range", min: 0, "aria-label": t("timeline"), oninput }),
      step("later", "▶", () => at() + 1),
      step("now", "▶|", length),
      el("output"),
    ),
    el("div.rule"),
  ];
}
