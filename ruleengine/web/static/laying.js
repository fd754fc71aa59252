// Laying a tile: once its place is picked, it is shown there and turned until it is confirmed.

import { button, el } from "./dom.js";
import { msg, msgIn } from "./i18n.js";

export class Laying {
  #at = 0;

  /** `turns` are the choices of how the tile lies. Each has its `art`, and the place that it is `on`. */
  constructor(turns) {
    this.turns = turns;
  }

  static isNext = (choices) => choices.length > 0 && choices.every((choice) => choice.on);

  get choice() {
    return this.turns[this.#at];
  }

  turn() {
    this.#at = (this.#at + 1) % this.turns.length;
  }

  controls(onTurn, onConfirm) {
    const canTurn = this.turns.length > 1;
    const turn = canTurn && button("turn", "↻ " + msgIn("button", "Turn it"), onTurn);
    const hint = canTurn ? msg("Pick the tile to turn it, or pick another place.") : msg("It fits here in only one way.");
    return [
      el("p.hint.advice", {}, hint),
      el("div.answers.laying", {}, turn, button("send", msgIn("button", "Lay it here"), onConfirm, ".primary")),
    ];
  }
}
