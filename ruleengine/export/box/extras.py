"""What players bring themselves: dice, and a way to keep track of what has no component."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ruleengine.export.box.edition import Edition
from ruleengine.export.box.rehearsal import Rehearsal
from ruleengine.export.model import Dice
from ruleengine.i18n import Message, joined, msg
from ruleengine.program.analysis.intervals import Intervals, Scope
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import Value

_MOST_SIDES = 100
_MOST_OUTCOMES = 20


def held_dice(edition: Edition) -> list[Family]:
    """The variables in which each player keeps dice of their own."""
    return [
        family
        for family in edition.variables
        if edition.program.dice and family.axes and edition.hint(family).form == "dice"
    ]


def dice(edition: Edition, rehearsal: Rehearsal) -> tuple[list[Dice], list[Message]]:
    """The dice, and a sentence for each roll that no ordinary die makes."""
    intervals, notes = Intervals(edition.program), []
    by_line: Counter[tuple[int, str, int]] = Counter()
    seen = set()
    for number, routine in enumerate(edition.program.routines):
        for roll in (step for step in routine.code if isinstance(step, ins.Roll)):
            if (place := roll.origin.place) in seen:  # A routine may be lowered several times.
                continue
            seen.add(place)
            if sides := _sides(roll.outcomes, intervals, Scope(number)):
                by_line[sides, place.file, place.line] += 1
            else:
                notes.append(_other_roll(edition, roll))
    counts: Counter[int] = Counter()
    for (sides, _, _), count in by_line.items():
        counts[sides] = max(counts[sides], count)
    if len(counts) == 1:  # With several sorts, a rehearsal does not tell which were rolled.
        held = (
            sum(
                len(v) if isinstance(v, tuple) else 1 for f in held_dice(edition) for v in m[f.base]
            )
            for m in rehearsal.moments()
        )
        in_a_loop = rehearsal.most_dice if counts.total() == 1 else 0
        counts |= Counter(dict.fromkeys(counts, max([in_a_loop, *held])))
    return [Dice(sides, count) for sides, count in sorted(counts.items())], notes


def _sides(outcomes: ex.Expr, intervals: Intervals, scope: Scope) -> int | None:
    """If the outcomes are always the numbers from 1 up."""
    if isinstance(outcomes, ex.Range):
        low, high = (intervals.of(end, scope) for end in (outcomes.low, outcomes.high))
        is_die = low.low == low.high == 1 and 1 < high.low == high.high <= _MOST_SIDES
        return int(high.high) if is_die else None
    if isinstance(outcomes, ex.Const) and outcomes.type.base == "number":
        faces = outcomes.value
        if isinstance(faces, tuple) and faces == tuple(range(1, len(faces) + 1)):
            return len(faces)
    return None


def _other_roll(edition: Edition, roll: ins.Roll) -> Message:
    outcomes = roll.outcomes
    values: list[Value] = []
    if isinstance(outcomes, ex.Const) and isinstance(outcomes.value, tuple):
        values = [*outcomes.value]
    elif isinstance(outcomes, ex.MakeList) and all(isinstance(i, ex.Const) for i in outcomes.items):
        values = [item.value for item in outcomes.items if isinstance(item, ex.Const)]
    if not 0 < len(values) <= _MOST_OUTCOMES:
        return msg("You need a way to choose at random, such as drawing lots.")
    faces = [edition.words.value(value, roll.type) for value in values]
    return msg("You need a die or lots with these faces: {faces}.", faces=joined(faces))


def to_keep_track_of(edition: Edition, served: set[int]) -> Iterator[Message]:
    """`served` has the `base` of each variable that something in the box stands for."""
    program, words = edition.program, edition.words
    changed = {
        step.variable
        for number, routine in enumerate(program.routines)
        if number != program.setup
        for step in routine.code
        if isinstance(step, ins.Store)
    }
    columns = {each.variable for kind in program.tables for each in kind.live}
    by_owner: dict[int | str | None, list[str]] = {}
    for number, family in enumerate(program.variables):
        hint = edition.hint(family)
        is_shown = family in edition.variables or number in columns
        is_rolled = hint.form == "dice" and family.type.is_list and family.seen_by == "everyone"
        if is_shown and number in changed and family.base not in served and not is_rolled:
            name = words.name(family.name)
            if family.seen_by != "everyone":
                name = edition.say(msg("{name} (secret)", name=name))
            by_owner.setdefault(_owner(family), []).append(name)
    for owner, names in by_owner.items():
        listed = joined(dict.fromkeys(names))
        if owner is None:
            yield msg("Keep track of these, on paper or with markers: {names}.", names=listed)
        elif isinstance(owner, str):
            yield msg("Keep track of these for each player: {names}.", names=listed)
        else:
            kind = words.name(program.tables[owner].name)
            yield msg("Keep track of these for each {kind}: {names}.", kind=kind, names=listed)


def _owner(family: Family) -> int | str | None:
    """`player`, or the table that its first axis goes through, if it has either."""
    first = family.axes[0].type if family.axes else None
    if first is None or first.base == "number":
        return None
    return first.base if first.table < 0 else first.table
