// Picks that are not yet sent: their list and buttons in the panel, and their marks on the table.

import { button, el } from "./dom.js";
import { msg, msgIn } from "./i18n.js";

const titleOf = ({ subject, label }) => (subject ? `${subject.label} → ${label}` : label);
/** What stands for a pick on the table: the piece that it is about, or else what was picked. */
const handlesOf = ({ subject, targets }) => (subject?.target ? [subject.target] : targets);

/** The things on the table that show as picked. */
export const pickedTargets = (draft) => draft?.picks.flatMap(handlesOf) ?? [];

/** The places in the draft of the picks that a click on `target` takes back. */
export const picksOn = (draft, target) =>
  [...(draft?.picks.keys() ?? [])].filter((at) => handlesOf(draft.picks[at]).includes(target));

/** The same, for the picks that gave the answer with that key. */
export const picksOf = (draft, key) =>
  [...(draft?.picks.keys() ?? [])].filter(
    (at) => draft.picks[at].key === key && !draft.picks[at].subject,
  );

/** In a draft, what has been picked, or can no longer be, stays among the choices. */
export const isSpent = (choice) => choice.answers.every((answer) => answer.spent);

export const unpicking = (picks) => picks.length > 0 && { type: "unpick", picks };

/** Picks one more while there is one to pick, and then takes them all back. */
export const toggling = (draft, key) =>
  draft.answers.some((answer) => answer.key === key && answer.held)
    ? { type: "pick", key }
    : unpicking(picksOf(draft, key));

/** The count, Undo and Confirm. They are there from before the first pick, and never move. */
export function draftControls(draft, { onUndo, onSend, canUndo }) {
  const { picks, closing, count, can_send: canSend } = draft;
  const declining = !picks.length && closing;
  const refusal = closing?.key === "done" ? msgIn("button", "Pick none") : closing?.label;
  const undo = button("undo", msgIn("button", "Undo"), onUndo);
  const send = button("send", declining ? refusal : msgIn("button", "Confirm"), onSend);
  send.classList.toggle("primary", canSend && !declining);
  undo.disabled = !canUndo;
  send.disabled = !canSend;
  return el("div.draft", {}, el("strong.count", {}, count), undo, send);
}

/** With `onRemove`, each pick is a button that takes it back. */
export function pickList(picks, lang, onRemove) {
  if (!picks.length) return null;
  const prompts = new Set(picks.filter((pick) => !pick.subject).map((pick) => pick.prompt));
  const item = (pick, at) => {
    const question = !pick.subject && prompts.size > 1 && el("small", {}, pick.prompt, " ");
    const words = el("span", { lang }, question, titleOf(pick));
    if (!onRemove) return el("span.pick", { title: pick.prompt }, words);
    const cross = el("span.cross", {}, "×");
    const chip = button(`pick ${at}`, [words, cross], () => onRemove(at), ".pick");
    chip.title = pick.prompt;
    chip.setAttribute("aria-label", msg("Take back: {pick}", { pick: words.textContent }));
    return chip;
  };
  const name = onRemove ? msg("Picked, and not yet sent") : msg("Your secret choice");
  const items = picks.map((pick, at) => el("li", {}, item(pick, at)));
  return el("ul.picks", { "aria-label": name }, items);
}

/** Ticks what is picked, and tags each piece with where it goes and each place with who comes. */
export function markBoard(board, draft, sent) {
  const drawn = [...board.querySelectorAll("[data-id], [data-target], [data-twin]")];
  const all = (id) => {
    const buttons = drawn.filter(({ dataset }) => (dataset.target ?? dataset.twin) === id);
    return buttons.length ? buttons : drawn.filter(({ dataset }) => dataset.id === id).slice(0, 1);
  };
  const tags = new Map();
  const ticks = new Map();
  const tag = (id, words) => id && tags.set(id, [...(tags.get(id) ?? []), words]);
  const picks = [...sent, ...(draft?.picks ?? [])];
  for (const { subject, label, targets } of picks) {
    tag(subject?.target, targets.length ? `→ ${label}` : label);
    for (const id of targets) {
      if (subject) tag(id, subject.label);
      else ticks.set(id, (ticks.get(id) ?? 0) + 1);
    }
  }
  for (const [id, lines] of tags) {
    const list = lines.map((line) => el("span", {}, line));
    const isPlace = !picks.some(({ subject }) => subject?.target === id);
    mark(all(id)[0], el(isPlace ? "span.b-tags.b-comers" : "span.b-tags", {}, list), lines.join(", "));
  }
  for (const [id, count] of ticks) tick(all(id), count);
  if (draft?.subject) all(draft.subject)[0]?.classList.add("b-subject");
}

/** Copies that lie apart are one choice, so only as many are ticked as have been picked. */
function tick(stacks, count) {
  let left = count;
  for (const stack of stacks) {
    const size = (stack.matches(".b-piece") && parseInt(stack.dataset.state)) || 1;
    const here = stack === stacks.at(-1) ? left : Math.min(left, size);
    left -= here;
    const number = (size > 1 || here > 1) && String(here);
    const told = number && msg("{count} picked", { count: here });
    if (here) mark(stack, el("span.b-chosen", {}, "✓", number), told);
    else if (stack.matches(".b-picked")) {
      stack.classList.remove("b-picked");
      stack.setAttribute("aria-pressed", "false");
    }
  }
}

function mark(element, badge, description) {
  if (!element) return;
  badge.setAttribute("aria-hidden", "true");
  element.classList.add("b-marked");
  element.append(badge);
  const name = element.getAttribute("aria-label");
  if (name && description) element.setAttribute("aria-label", `${name}, ${description}`);
}
