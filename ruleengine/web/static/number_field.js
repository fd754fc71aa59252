// A number that is typed, slid to or picked from a few, where a button for each would be too many.
// `runs` are the legal numbers: each is [lowest, highest, step], in rising order.

import { button, el } from "./dom.js";
import { msg, msgIn } from "./i18n.js";

const SCALES = { "": 1, k: 1e3, m: 1e6, 千: 1e3, 万: 1e4, 萬: 1e4, 亿: 1e8, 億: 1e8 };
const GROUPED = /^-?\d{1,3}([,. '_]\d{3})+$/;
const SCALED = /^(-?\d+)(?:\.(\d+))? ?(\D?)$/;

const shown = (number) => number.toLocaleString("en");
const sizeOf = ([low, high, step]) => (high - low) / step + 1;
const isIn = (number, [low, high, step]) => number >= low && number <= high && (number - low) % step === 0;

/** Reads `1,000`, `１０００`, `2.5k` or `3万`. Gives null for what is not a whole number. */
function readNumber(typed) {
  const text = typed.normalize("NFKC").trim().toLowerCase().replace("−", "-");
  if (GROUPED.test(text)) return Number(text.replace(/[^-\d]/g, ""));
  const [, whole, fraction = "", scale] = SCALED.exec(text) ?? [];
  const number = (Number(whole + fraction) * SCALES[scale]) / 10 ** fraction.length;
  return Number.isInteger(number) ? number + 0 : null;
}

/** How many legal numbers are below this one. */
function rankOf(number, runs) {
  const below = (run) => Math.min(sizeOf(run), Math.max(0, Math.ceil((number - run[0]) / run[2])));
  return runs.reduce((sum, run) => sum + below(run), 0);
}

function numberAt(rank, runs) {
  let left = Math.max(0, rank);
  for (const run of runs) {
    if (left < sizeOf(run)) return run[0] + left * run[2];
    left -= sizeOf(run);
  }
  return runs.at(-1)[1];
}

function limitsOf(runs) {
  const told = runs.slice(0, 4).map(([low, high, step]) => {
    const ends = { low: shown(low), high: shown(high), step: shown(step) };
    if (low === high) return ends.low;
    return step === 1 ? msg("{low} to {high}", ends) : msg("{low} to {high}, in steps of {step}", ends);
  });
  return [...told, ...(runs.length > 4 ? ["…"] : [])].join(msgIn("list", " or "));
}

/** `memory.text` keeps what was typed while the panel is drawn anew. `onPick` is given a key. */
export function numberField({ runs, suggested, before, after }, name, lang, memory, onPick) {
  const input = el("input", {
    type: "text",
    inputmode: runs[0][0] < 0 ? "text" : "numeric",
    autocomplete: "off",
    enterkeyhint: "send",
    "data-key": "number",
    "aria-label": name || msg("Number"),
    "aria-describedby": "number-limits",
    oninput: () => follow(),
    onfocus: () => input.select(),
    onkeydown: (event) => nudge(event),
  });
  const slider = el("input", {
    type: "range",
    max: rankOf(Infinity, runs) - 1,
    tabindex: -1, // The field has the arrow keys.
    "aria-hidden": "true",
    oninput: () => set(numberAt(slider.valueAsNumber, runs)),
  });
  const limits = el("p.hint", { id: "number-limits", "aria-live": "polite" });
  const label = name ? el("span", { lang }, name) : msgIn("button", "Choose");
  const send = el("button.answer", { type: "submit" }, label);

  const legal = () => {
    const number = readNumber(input.value);
    return number !== null && runs.some((run) => isIn(number, run)) ? number : null;
  };
  function follow(isRefused = false) {
    const number = readNumber(input.value);
    const numbers = limitsOf(runs);
    memory.text = input.value;
    if (number !== null) slider.value = rankOf(number, runs);
    input.ariaInvalid = String(legal() === null);
    limits.classList.toggle("refused", isRefused);
    limits.textContent = isRefused ? msg("Give one of these numbers: {numbers}.", { numbers }) : numbers;
  }
  function set(number) {
    input.value = shown(number);
    follow();
  }
  function nudge(event) {
    const by = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
    if (!by) return;
    event.preventDefault();
    const isBetween = legal() === null && by > 0;
    set(numberAt(rankOf(readNumber(input.value) ?? runs[0][0], runs) + by - isBetween, runs));
  }
  function submit(event) {
    event.preventDefault();
    if (legal() !== null) return onPick(`${before}${legal()}${after}`);
    follow(true);
    input.focus();
  }

  input.value = memory.text ?? shown(runs[0][0]);
  follow();
  const quick = suggested.map((number) => button(`number ${number}`, shown(number), () => set(number)));
  return el("form.number", { onsubmit: submit }, input, send, limits, slider, el("div.quick", {}, quick));
}
