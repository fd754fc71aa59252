// An answer is picked part by part. This works out what may be picked next.

const identity = (part) => JSON.stringify([part.target, part.label, part.number]);

export const isPlace = ({ target }) => Boolean(target?.startsWith("grid:"));

/** Whether the part is picked on the table, or is a tile that is turned there. */
const isShown = ({ target, on }) => Boolean(target || on);

/** An answer that stands for many has the number to be typed as its last part. */
const numberOf = (answer) => answer.parts.at(-1)?.number;

/** Whether all that is left of the choice is a number to type. */
export const endsInNumber = ({ answers, depth, target }) =>
  answers.length === 1 &&
  Boolean(numberOf(answers[0])) &&
  !target &&
  !answers[0].parts.slice(depth).some((part) => part.target);

export class Picking {
  #answers;
  /** The choices made so far. */
  trail = [];

  constructor(answers) {
    this.#answers = answers;
  }

  get #step() {
    return nextStep(this.trail.at(-1) ?? { answers: this.#answers, depth: 0 });
  }

  /** The parts that are settled, whether they were picked or had no alternative. */
  get settled() {
    const { groups, depth } = this.#step;
    return groups[0]?.[0].parts.slice(0, depth) ?? [];
  }

  /** Each choice has a `label`, perhaps a `target` and a `text`, and the `answers` it leaves.
   * A `shortcut` is a card that stands for `buy` and itself, as only `buy` can be done with it. */
  get choices() {
    const direct = choicesAt(this.#step);
    const branches = direct.filter((each) => !each.completes && !each.target && !each.field);
    const further = branches.flatMap((branch) => choicesAt(nextStep(branch)));
    const targets = [...direct, ...further].map((each) => each.target);
    const isPlain = ({ target }) =>
      target && targets.indexOf(target) === targets.lastIndexOf(target);
    const contested = further.filter((each) => isPlace(each) && !isPlain(each));
    const places = [...new Set(contested.map((each) => each.target))]
      .filter((target) => !direct.some((each) => each.target === target))
      .map((target) => placeFirst(contested.filter((each) => each.target === target), this.#step.depth));
    return [...direct, ...[...further.filter(isPlain), ...places].map((each) => ({ ...each, shortcut: true }))];
  }

  /** What could have been picked on the table instead of the last choice, if that was a place or a piece. */
  get instead() {
    if (!this.trail.at(-1)?.target) return [];
    const earlier = new Picking(this.#answers);
    earlier.trail = this.trail.slice(0, -1);
    return earlier.choices.filter((each) => each.target && !each.completes);
  }

  /** Gives the whole answer, if this choice completes one. */
  pick(choice) {
    if (choice.completes) return choice.answers[0];
    this.trail.push(choice);
    return null;
  }

  back() {
    this.trail.pop();
  }
}

/** One choice for a place with which several things can be done. What to do is then picked after it. */
function placeFirst(choices, depth) {
  const moved = ({ answers, depth: after }) =>
    answers.map((answer) => ({ ...answer, parts: answer.parts.toSpliced(after - 1, 1).toSpliced(depth, 0, answer.parts[after - 1]) }));
  return choice(choices.flatMap(moved), depth);
}

function nextStep({ answers, depth }) {
  const groups = grouped(answers, depth);
  // A word that every answer shares, such as the name of the only branch, is no choice.
  const shared = groups.length === 1 && answers.length > 1 && !isShown(answers[0].parts[depth]);
  return shared ? nextStep({ answers, depth: depth + 1 }) : { groups, depth };
}

const choicesAt = ({ groups, depth }) => groups.map((group) => choice(group, depth));

function grouped(answers, depth) {
  const groups = new Map();
  for (const answer of answers) {
    const id = depth < answer.parts.length ? identity(answer.parts[depth]) : answer.key;
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id).push(answer);
  }
  return [...groups.values()];
}

function choice(answers, depth) {
  const [part, ...rest] = answers[0].parts.slice(depth);
  if (!part) return { label: answers[0].label, answers, completes: true };
  const alone = answers.length === 1 && !numberOf(answers[0]);
  // What is left of a lone answer fits on one button, unless some of it is on the table.
  if (alone && rest.length && ![part, ...rest].some(isShown)) {
    const label = [part, ...rest].map((each) => each.label).join(" ");
    return { label, answers, completes: true };
  }
  // A move from place to place is whole, if the rest of it leaves no choice.
  const isMove = depth > 0 && isPlace(part) && answers[0].parts[depth - 1].target && !rest.some(isShown);
  return { ...part, answers, depth: depth + 1, completes: alone && (!rest.length || Boolean(isMove)) };
}
