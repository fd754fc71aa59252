// The panel that takes a player's answer, by mouse or keyboard. `panel_states.js` has its headings.
// It also draws the board, since what may be clicked there belongs to the question.

import { drawBoard } from "./board/board.js";
import { tilePicture } from "./board/places/tiles.js";
import { button, byId, el, fill, keepingFocus, outdated } from "./dom.js";
import {
  draftControls,
  isSpent,
  markBoard,
  pickedTargets,
  pickList,
  picksOf,
  picksOn,
  toggling,
  unpicking,
} from "./draft.js";
import { msg, msgIn } from "./i18n.js";
import { NumberKeys, tabToChoices, tabToConfirm } from "./keys.js";
import { Laying } from "./laying.js";
import { numberField } from "./number_field.js";
import { dialogIsOpen } from "./overlays.js";
import { headingOf, panelOf, sentPicks } from "./panel_states.js";
import { endsInNumber, isPlace, Picking } from "./picking.js";
import { EVERYWHERE, recall, remember } from "./storage.js";

const root = byId("ask");
const board = byId("board");

const isTyping = () => document.activeElement.matches("input[type=text], textarea");

export class QuestionPanel {
  #page;
  #question;
  #picking;
  /** While a tile is being turned on its place. */
  #laying = null;
  #sending = false;
  /** Changes to the draft go to the server one after another, so that no quick click is lost. */
  #changes = Promise.resolve();
  #unanswered = 0;
  #hasTabbedBack = false;
  #numbers = new NumberKeys();
  /** What has been typed into the number field, for this question. */
  #typed = {};
  #listing = recall("listing", false, EVERYWHERE);

  constructor(page) {
    this.#page = page;
    document.addEventListener("keydown", (event) => {
      if (!dialogIsOpen() && root.dataset.state === "asked") this.#onKey(event);
    });
    // The second click of a double click would land on the next question's answer.
    const isMeant = ({ target }) =>
      target.closest(".b-tools, [data-key=turn], .b-spot.b-picked") || (this.#draft && target.closest("[data-key=undo], .b-stack"));
    const once = (event) => event.detail === 2 && !isMeant(event) && event.stopPropagation();
    for (const part of [root, board]) part.addEventListener("click", once, true);
  }

  get #draft() {
    const { table, view } = this.#page;
    return view.idle ? null : table.draft;
  }

  draw() {
    const { table, view, story } = this.#page;
    const answers = table.ask && !view.idle ? (table.draft ?? table.scene).answers : [];
    const question = JSON.stringify([table.ask, table.seat, answers, this.#draft, table.sent]);
    const isNew = question !== this.#question;
    // What is typed next replaces the new field's number, and is not added to it.
    if (isNew && root.contains(document.activeElement) && isTyping()) this.focus();
    if (isNew) [this.#picking, this.#typed, this.#laying] = [new Picking(answers), {}, null];
    this.#question = question;

    const focused = document.activeElement;
    const { choices, trail } = this.#picking;
    if (!Laying.isNext(choices)) this.#laying = null;
    else if (this.#laying?.turns[0].answers[0] !== choices[0].answers[0]) this.#laying = new Laying(choices);
    const onBoard = this.#drawBoard(choices);
    const panel = panelOf(this.#page, choices, () => this.#answers(choices, onBoard));
    const facts = [question, trail.map((each) => each.label), view, onBoard.size, this.#listing, panel.title];
    if (outdated(root, facts, table.seed, table.seats, table.scene.phase, table.scene.result, panel.status)) {
      root.dataset.state = panel.state;
      this.#numbers.reset();
      this.#hasTabbedBack = false;
      fill(root, headingOf(this.#page, panel), panel.body);
    }
    document.title = (table.ask ? "● " + msg("Your turn") + " · " : "") + table.title;
    story.announceStatus([panel.status, panel.title, this.#draft?.count, this.#laying?.choice.sides.join(", ")].filter(Boolean).join(" · "));
    // When the control that had the focus is gone, Tab starts again from the question.
    if (focused !== document.body && document.activeElement === document.body) this.focus();
  }

  /** While an answer or a change of view is on its way, what is on show cannot be used. */
  showBusy() {
    root.ariaBusy = this.#isLocked || this.#unanswered ? "true" : null;
  }

  get #isLocked() {
    return this.#sending || !this.#page.settled;
  }

  focus() {
    byId("prompt")?.focus({ preventScroll: true });
  }

  /** After a reply from the server, by when the player may be typing or reading elsewhere. */
  get #mayMoveFocus() {
    return !dialogIsOpen() && !isTyping();
  }

  #onKey(event) {
    if (event.key === "Escape") return this.#undo();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#draft) {
      event.preventDefault();
      return void this.#confirm();
    }
    const last = [...board.querySelectorAll("button[data-target]")].at(-1);
    // Only once for each change, so that the keyboard is never trapped.
    const confirm = !this.#hasTabbedBack && root.querySelector("[data-key=send]:enabled");
    this.#hasTabbedBack ||= tabToConfirm(event, last, confirm);
    const field = root.querySelector("[data-key=number]");
    const first = root.querySelector("[data-key=number], .answer:enabled");
    tabToChoices(event, first ?? board.querySelector("[data-target]"));
    // A digit goes into the number field, wherever the focus was.
    const isDigit = /^[\d-]$/.test(event.key) && !(event.ctrlKey || event.altKey || event.metaKey);
    if (field && isDigit && !event.target.matches("input, select, textarea")) return field.focus();
    const typed = this.#numbers.read(event, this.#picking.choices);
    if (!typed || !root.offsetHeight) return;
    event.preventDefault();
    const { choice, isFinal } = typed;
    if (isFinal) return void this.#pick(choice);
    const controls = [...root.querySelectorAll(".answer"), ...board.querySelectorAll(".b-pick")];
    const isIts = ({ dataset, firstChild }) =>
      dataset.target ? dataset.target === choice.target : firstChild?.textContent === choice.label;
    if (choice) controls.find(isIts)?.focus();
  }

  /** Gives the choices that can be made on the board. */
  #drawBoard(choices) {
    const { table } = this.#page;
    board.hidden = !table.scene.players;
    if (board.hidden) return new Set();
    const byTarget = new Map();
    for (const choice of choices.filter((each) => each.target)) {
      // Two choices about one thing can only be told apart by their buttons.
      byTarget.set(choice.target, byTarget.has(choice.target) ? null : choice);
    }
    const isOffered = (target) => byTarget.get(target) && !isSpent(byTarget.get(target));
    const pickable = new Set([...byTarget.keys()].filter(isOffered));
    const settled = this.#picking.settled.map((part) => part.target).filter(Boolean);
    const picked = new Set([...settled, ...pickedTargets(this.#draft)]);
    const laying = this.#laying?.choice ?? this.#picking.settled.find((part) => part.on);
    if (outdated(board, table.scene, this.#question, [...pickable], [...picked], laying?.label)) {
      const onPick = (target) => this.#pickOnBoard(target);
      const instead = new Set(this.#picking.instead.map((each) => each.target));
      keepingFocus(board, () => drawBoard(board, table.scene, { pickable, picked, instead, laying, onPick }));
      markBoard(board, this.#draft, table.sent);
    }
    const drawn = [...board.querySelectorAll("button[data-target]")];
    const spent = choices.filter((each) => each.target && isSpent(each));
    return new Set([...drawn.map((each) => byTarget.get(each.dataset.target)), ...spent].filter(Boolean));
  }

  #answers(choices, onBoard) {
    const { table } = this.#page;
    const { draft } = table;
    const { trail, settled } = this.#picking;
    const answer = (choice) => {
      const label = [el("span", {}, choice.label), choice.text && el("small", {}, choice.text)];
      const more = !choice.completes && el("span.more", { "aria-hidden": "true" }, "…");
      const onclick = () => this.#pick(choice);
      const node = el("button.answer", { type: "button", onclick }, label, more, choice.art && tilePicture(choice.art));
      if (draft && choice.completes) {
        const { key } = choice.answers[0];
        const isPicked = picksOf(draft, key).length > 0;
        node.dataset.key = `answer ${key}`;
        node.setAttribute("aria-pressed", String(isPicked));
        node.disabled = isSpent(choice) && !isPicked;
      }
      return node;
    };
    // One number is typed at once. Among several, a button first says which.
    const numbers = choices.filter((each) => !each.shortcut && endsInNumber(each));
    const typed = numbers.length === 1 ? numbers[0] : null;
    const listed = choices.filter(
      (each) => each !== typed && !each.shortcut && !each.on && (this.#listing || !onBoard.has(each)),
    );
    // Among an answer's several parts, a bare `2` or `left` needs to say which part it is.
    const named = listed.find((choice) => choice.field && choice.answers[0].parts.length > 1);
    const field = named && el("span.hint", {}, named.field);
    const listable = [...onBoard].some((choice) => !choice.shortcut);
    const toggleLabel = this.#listing ? msg("Hide the list") : msgIn("button", "List them");
    const toggle = button("list", toggleLabel, () => this.#list(), ".link");
    const sofar = msg("So far: {what}", { what: settled.map((part) => part.label).join(" › ") });
    const back = el(
      "button.back",
      { type: "button", onclick: () => this.#back() },
      msgIn("button", "← Back"),
    );
    return [
      table.together &&
        el("p.hint.aside", {}, msg("Nobody sees your choice until all have chosen.")),
      settled.length > 0 &&
        (trail.length > 0 || !choices.every(isPlace)) &&
        el("p.trail", {}, el("span", {}, sofar), trail.length > 0 && back),
      onBoard.size > 0 &&
        el(
          "p.hint.advice",
          {},
          draft && !draft.prompt
            ? msg("To undo a pick, pick it again.")
            : msg("On the table, pick what has a gold ring or dot."),
          " ",
          listable && toggle,
        ),
      this.#laying?.controls(() => this.#turnTile(), () => this.#pick(this.#laying.choice)),
      (listed.length > 0 || typed) &&
        el("div.answers", { lang: table.lang }, field, listed.map(answer), typed && this.#numberField(typed)),
      sentPicks(table),
      draft && pickList(draft.picks, table.lang, (at) => this.#takeBack(at)),
      draft &&
        draftControls(draft, {
          canUndo: draft.picks.length + trail.length > 0,
          onUndo: () => this.#undo(),
          onSend: () => this.#confirm(),
        }),
    ];
  }

  #numberField({ answers: [{ parts, held }] }) {
    const name = parts.slice(0, -1).map((part) => part.label).join(" ");
    const onPick = async (key) => {
      if (held) return this.#change(() => ({ type: "pick", key }));
      if (root.ariaBusy) return;
      await this.#send(() => this.#page.answer(key));
      if (this.#mayMoveFocus) this.focus();
    };
    const field = numberField(parts.at(-1).number, name, this.#page.table.lang, this.#typed, onPick);
    field.lang = document.documentElement.lang;
    return field;
  }

  #turnTile() {
    this.#laying.turn();
    this.draw();
  }

  #list() {
    this.#listing = !this.#listing;
    remember("listing", this.#listing, EVERYWHERE);
    this.draw();
  }

  #back() {
    this.#picking.back();
    this.#typed = {};
    this.draw();
    this.focus();
  }

  #undo() {
    if (this.#picking.trail.length) return this.#back();
    this.#change(({ picks }) => unpicking(picks.length ? [picks.length - 1] : []));
  }

  #takeBack(at) {
    // While another change is on its way, the list on show may be out of date.
    if (!root.ariaBusy) this.#change(() => unpicking([at]));
  }

  #pickOnBoard(target) {
    const choice = this.#picking.choices.find((each) => each.target === target);
    const other = this.#picking.instead.find((each) => each.target === target);
    if (choice) this.#pick(choice);
    else if (this.#laying?.choice.on === target) this.#turnTile();
    else if (other && other.target === this.#picking.trail.at(-1).target) this.#back();
    else if (other && !root.ariaBusy) {
      this.#picking.back();
      this.#pick(other);
    } else this.#change((draft) => unpicking(picksOn(draft, target)));
  }

  async #pick(choice) {
    const isGathered = choice?.completes && (choice.answers[0].held || isSpent(choice));
    if (isGathered) return this.#change((draft) => toggling(draft, choice.answers[0].key));
    if (!choice || root.ariaBusy) return;
    const answer = this.#picking.pick(choice);
    if (answer) await this.#send(() => this.#page.answer(answer.key));
    else this.draw();
    // Half-way through a move, the keyboard stays on the board.
    const goesOn = !answer && document.activeElement.closest(".b-frame") && (this.#laying || this.#picking.choices.some(isPlace));
    if (this.#mayMoveFocus && !goesOn) this.focus();
  }

  async #confirm() {
    const { ask } = this.#page.table;
    await this.#changes;
    if (this.#isLocked || ask !== this.#page.table.ask || !this.#draft?.can_send) return;
    await this.#send(() => this.#page.confirm());
    if (this.#mayMoveFocus) this.focus();
  }

  async #send(request) {
    this.#sending = true;
    this.showBusy();
    await request();
    this.#sending = false;
    this.showBusy();
  }

  /** `requestFor` gives the request, if any, for the draft as it is when its turn comes. */
  #change(requestFor) {
    if (this.#isLocked || !this.#draft) return;
    const { ask } = this.#page.table;
    this.#unanswered += 1;
    this.showBusy();
    this.#changes = this.#changes.then(async () => {
      const draft = ask === this.#page.table.ask && this.#draft;
      const request = draft && requestFor(draft);
      if (request) await this.#page.send({ ...request, draft: draft.id });
      this.#unanswered -= 1;
      this.showBusy();
      const now = this.#draft;
      if (!request || !now || now.prompt === draft.prompt || !this.#mayMoveFocus) return;
      if (!now.prompt) root.querySelector("[data-key=send]")?.focus();
      else if (draft.prompt || now.subject) this.focus();
    });
  }
}
