// An answer is picked part by part. This works out what may be picked next.

const identity = (part) => JSON.stringify([part.target, part.label]);

export class Picking {
  #answers;
  /** The choices made so far. */
  trail = [];

  constructor(answers) {
    this.#answers = answers;
  }

  /** Each choice has a `label`, perhaps a `target` and a `text`, and the `answers` it leaves. */
  get choices() {
    const last = this.trail.at(-1);
    const answers = last?.answers ?? this.#answers;
    let depth = last?.depth ?? 0;
    let groups = grouped(answers, depth);
    // A word that every answer shares, such as the name of the only branch, is no choice.
    while (groups.length === 1 && answers.length > 1 && !answers[0].parts[depth].target) {
      groups = grouped(answers, ++depth);
    }
    return groups.map((group) => choice(group, depth));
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
  const alone = answers.length === 1;
  // What is left of a lone answer fits on one button, unless some of it is on the table.
  if (alone && rest.length && ![part, ...rest].some((each) => each.target)) {
    const label = [part, ...rest].map((each) => each.label).join(" ");
    return { label, answers, completes: true };
  }
  return { ...part, answers, depth: depth + 1, completes: alone && !rest.length };
}
