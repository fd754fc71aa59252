"""Long runs of answers that differ only in a number. People type that, and pick no button."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ruleengine.engine.state.position import Answer
from ruleengine.engine.state.shortlists import Runs, Shortlist, add_run, count_of, ladder
from ruleengine.engine.view import NumberChoice
from ruleengine.i18n import Message, msg, one_of
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.limits import ANSWERS_PER_QUESTION

_MOST_BUTTONS = 30
_MOST_RUNS = 4
"""Listed numbers in more runs than this, such as the ranks in a hand, follow no rule to tell."""
_MOST_SUGGESTED = 5
_RUN = re.compile(r"(.*?)(-?[0-9]{1,10})\.\.(-?[0-9]{1,10})(?: by ([1-9][0-9]{0,9}))?(.*)")


def number_choices(step: Ask, answers: list[Answer], keys: Sequence[str]) -> list[NumberChoice]:
    """`keys` are those of the listed answers."""
    found = []
    for indexes, at, runs in _groups(step, answers):
        first, second = (keys[index].split(" ") for index in indexes[:2])
        word = next(
            n for n, pair in enumerate(zip(first, second, strict=False)) if len(set(pair)) > 1
        )
        before, after = " ".join([*first[:word], ""]), " ".join(["", *first[word + 1 :]])
        if all(keys[index] == f"{before}{answers[index][at]}{after}" for index in indexes):
            listed = [answers[index][at] for index in indexes]
            rungs = listed if len(listed) < count_of(runs) else ladder(runs, ())
            found.append(
                NumberChoice(tuple(indexes), at - 1, runs, before, after, _suggested(rungs))
            )
    return found


def _groups(step: Ask, answers: list[Answer]) -> Iterator[tuple[Sequence[int], int, Runs]]:
    if isinstance(answers, Shortlist):
        for group in answers.groups:
            if group.at and count_of(group.runs) > len(group.listed):
                yield group
    for number, branch in enumerate(step.branches if len(answers) > _MOST_BUTTONS else ()):
        own = [index for index, answer in enumerate(answers) if answer[0] == number]
        places = [at for at, field in enumerate(branch.fields, 1) if field.type.base == "number"]
        if not places or (branch.wide and isinstance(answers, Shortlist)):
            continue
        at = max(places, key=lambda at: len({answers[index][at] for index in own}))
        alike: dict[Answer, list[int]] = defaultdict(list)
        for index in own:
            alike[answers[index][:at] + answers[index][at + 1 :]].append(index)
        for indexes in alike.values():
            runs: list[range] = []
            for value in sorted(answers[index][at] for index in indexes):
                _add(runs, value)
            if len(indexes) > _MOST_BUTTONS and len(runs) <= _MOST_RUNS:
                yield indexes, at, tuple(runs)


def _add(runs: list[range], number: int) -> None:
    """Three lone numbers with equal gaps start a run with that step."""
    if len(runs) > 1 and len(runs[-1]) == len(runs[-2]) == 1:
        first, second = runs[-2][0], runs[-1][0]
        if number - second == second - first:
            runs[-2:] = [range(first, number + 1, second - first)]
            return
    add_run(runs, range(number, number + 1))


def _suggested(rungs: Sequence[int]) -> tuple[int, ...]:
    """The ends, and a few of the roundest numbers between them."""

    def digits(number: int) -> tuple[int, int]:
        return len(str(abs(number)).rstrip("0")), -abs(number)

    between = sorted(rungs[2:-1], key=digits)[: _MOST_SUGGESTED - 2]
    return tuple(sorted({rungs[0], *between, rungs[-1]}))


def in_words(runs: Runs) -> Message:
    """Such as "from 100 to 30,000 in steps of 100, 30,050"."""
    parts = []
    for run in runs[:8]:
        ends = {"low": run[0], "high": run[-1]}
        if len(run) < 3:
            parts += [Message(f"{number:,}") for number in run]
        elif run.step == 1:
            parts.append(msg("from {low:,} to {high:,}", **ends))
        else:
            parts.append(
                msg("from {low:,} to {high:,} in steps of {step:,}", step=run.step, **ends)
            )
    parts += [Message("…")] * (len(runs) > 8)
    return one_of(parts) if len(parts) > 1 else parts[0]


def abridged(choices: Sequence[NumberChoice], keys: Sequence[str]) -> list[str]:
    """The keys, with one such as `raise 100..30000 by 100` for each run of numbers."""
    found = {index: [key] for index, key in enumerate(keys)}
    for choice in choices:
        found.update({index: [] for index in choice.answers})
        found[choice.answers[0]] = [
            f"{choice.before}{_as_key(run)}{choice.after}" for run in choice.runs
        ]
    return [key for some in found.values() for key in some]


def _as_key(run: range) -> str:
    if len(run) == 1:
        return str(run[0])
    return f"{run[0]}..{run[-1]}" + (f" by {run.step}" if run.step > 1 else "")


def spelt_out(keys: Iterable[str]) -> list[str]:
    """Undoes `abridged` for each run that is short enough to list, and sorts the keys."""
    found: list[str] = []
    for key in keys:
        match = _RUN.fullmatch(key)
        run = match and range(int(match[2]), int(match[3]) + 1, int(match[4] or 1))
        if match and run and len(run) <= ANSWERS_PER_QUESTION:
            found += (f"{match[1]}{number}{match[5]}" for number in run)
        else:
            found.append(key)
    return sorted(found)
