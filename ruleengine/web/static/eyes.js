// Whose view a shared screen shows, and when it must be handed over first.

export class Eyes {
  /** The person who said that only they can see the screen. */
  #holder = null;
  #round = null;
  #edition = null;
  /** In simultaneous play: who has answered on this screen, and who is done. */
  #answered = new Set();
  #done = new Set();

  /** `people` are the seats played here. Gives the `seat` to show, whom to `cover` the screen
   * for, and whether the seat is `idle`: visited only so that nobody can tell it has no choice. */
  choose(table, people) {
    this.#keepUp(table, people);
    if (people.length <= 1) return { seat: people[0] ?? null };
    if (table.scene.result) return { seat: null };
    const waiting = table.scene.waiting_for.filter((seat) => people.includes(seat));
    const due = waiting.filter((seat) => !this.#done.has(seat));
    if (!table.secrets && !table.together) {
      return { seat: due[0] ?? (people.includes(table.seat) ? table.seat : null) };
    }
    if (due.includes(this.#holder)) {
      return { seat: this.#holder, idle: Boolean(table.together) && !table.ask };
    }
    if (!due.length) return { seat: this.#holder };
    this.#holder = null;
    return { seat: null, cover: due[0] };
  }

  #keepUp(table, people) {
    if (table.together !== this.#round || table.edition !== this.#edition) {
      this.#answered.clear();
      this.#done.clear();
    }
    const open = !table.secrets && !table.together;
    const changed = table.edition !== this.#edition || !people.includes(this.#holder);
    if (open || changed || table.scene.result) this.#holder = null;
    [this.#round, this.#edition] = [table.together, table.edition];
    if (table.together && !table.ask && this.#answered.has(table.seat)) this.#done.add(table.seat);
  }

  handTo(seat) {
    this.#holder = seat;
  }

  answered(seat) {
    this.#answered.add(seat);
  }

  finish(seat) {
    this.#done.add(seat);
  }
}

/** With everything on show there is nothing to cover: follow whichever person here is asked. */
export function inspectedSeat(table, people) {
  const asked = table.host.everything?.rules.map((rule) => rule.seat) ?? [];
  const order = [...asked.filter((seat) => seat === table.seat), ...asked, table.seat, ...people];
  return order.find((seat) => people.includes(seat)) ?? null;
}
