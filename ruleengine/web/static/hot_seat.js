// Hot-seat play: whose view a shared screen shows, and when it must be handed over first.

export class HotSeat {
  /** The person who said that only they can see the screen. */
  #holder = null;
  #edition = null;
  #people = null;
  /** Simultaneous play: the round, who is still to be visited, and who has answered here. The
   * visits go on if the round ends first, or the others could tell who had nothing to decide. */
  #round = null;
  #visits = [];
  #answered = new Set();

  /** `people` are the seats played here. Gives the `seat` to show; whom to `cover` the screen for,
   * and whether it must be `blank` meanwhile; and whether the seat is `idle`, with no choice. */
  choose(table, people) {
    this.#keepUp(table, people);
    if (people.length <= 1) return { seat: people[0] ?? null };
    if (this.#visits.length) {
      if (!this.#visits.includes(this.#holder)) return this.#coverFor(this.#visits[0], true);
      return { seat: this.#holder, idle: !this.#isAskedInRound(table) };
    }
    const { result, waiting_for: waiting } = table.scene;
    const due = table.together ? [] : waiting.filter((seat) => people.includes(seat));
    if (result || !table.secrets) {
      this.#holder = null;
      return {
        seat: result ? null : (due[0] ?? (people.includes(table.seat) ? table.seat : null)),
      };
    }
    if (!due.length || due.includes(this.#holder)) return { seat: this.#holder };
    return this.#coverFor(due[0], false);
  }

  #coverFor(cover, blank) {
    this.#holder = null;
    return { seat: null, cover, blank };
  }

  #isAskedInRound(table) {
    return table.together === this.#round && Boolean(table.ask);
  }

  #keepUp(table, people) {
    if (table.edition !== this.#edition) this.reset();
    this.#edition = table.edition;
    if (!people.includes(this.#holder)) this.#holder = null;
    if (this.#answered.has(table.seat) && !this.#isAskedInRound(table)) this.finish(table.seat);
    const stays = (seat) => people.length > 1 && people.includes(seat);
    this.#visits = this.#visits.filter(stays);
    // Someone may take a seat here in the middle of a round.
    const regrouped = String(people) !== this.#people;
    this.#people = String(people);
    if (regrouped || (!this.#visits.length && table.together !== this.#round)) {
      this.#round = table.together;
      this.#visits = table.together ? table.scene.waiting_for.filter(stays) : [];
      this.#answered.clear();
    }
  }

  /** Starts again from the cover. */
  reset() {
    this.#holder = this.#people = null;
  }

  handTo(seat) {
    this.#holder = seat;
  }

  answered(seat) {
    this.#answered.add(seat);
  }

  finish(seat) {
    this.#visits = this.#visits.filter((each) => each !== seat);
  }
}

const FINGER_PX = 48;
let lastTap = null;
document.addEventListener("pointerdown", (event) => (lastTap = event.clientY), true);
document.addEventListener("keydown", () => (lastTap = null), true);
const placed = new WeakSet();

/** Moves a new button clear of the last tap, so that tapping again shows nobody's secrets. */
export function keepFromFinger(button) {
  if (!button || placed.has(button)) return;
  placed.add(button);
  if (lastTap === null) return;
  const below = () => lastTap + FINGER_PX - button.getBoundingClientRect().top;
  const above = () => button.getBoundingClientRect().bottom - (lastTap - FINGER_PX);
  const isClear = () => Math.min(above(), below()) < 1;
  if (isClear()) return;
  // A panel at the foot of the screen grows upwards, and any other downwards.
  button.style.setProperty("margin-bottom", `${above()}px`);
  if (isClear()) return;
  button.style.removeProperty("margin-bottom");
  button.style.setProperty("margin-top", `${below()}px`);
}

/** With everything on show there is nothing to cover: follow whichever person here is asked. */
export function inspectedSeat(table, people) {
  const asked = table.host.everything?.rules.map((rule) => rule.seat) ?? [];
  const order = [...asked.filter((seat) => seat === table.seat), ...asked, table.seat, ...people];
  return order.find((seat) => people.includes(seat)) ?? null;
}
