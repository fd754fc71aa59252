"""Counters, for amounts and for the numbers that the layout shows `as: tokens`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil

from ruleengine.export.box.edition import Edition
from ruleengine.export.box.rehearsal import Rehearsal
from ruleengine.export.box.supplies import Supplies, with_slack
from ruleengine.export.model import Size
from ruleengine.i18n import joined, msg, msg_in
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE, Value
from ruleengine.scene.boards.looks import Look, look_of, spare_colour

_COUNTER = Size(18, 18)
_MOST_ALIKE = 80
"""Past this many, counters that are worth more take the place of some."""
_WORTHS = (1, 5, 25, 100, 500, 2500, 10_000)


def counted(edition: Edition) -> list[Family]:
    """The variables that counters stand for. Those of one thing may move on and off a board."""
    return [
        family
        for family in edition.variables
        if family.is_amount or edition.hint(family).form == "tokens"
    ]


def add_counters(supplies: Supplies, rehearsal: Rehearsal) -> None:
    edition, families = supplies.edition, counted(supplies.edition)
    amounts: dict[int, list[Family]] = defaultdict(list)
    for family in families:
        if family.is_amount:
            amounts[family.axes[-1].type.table].append(family)
    for index, pool in amounts.items():
        table = edition.program.tables[index]
        for row, word in enumerate(table.ids):
            look = look_of(edition.program, index, row)
            look = look._replace(colour=look.colour or spare_colour(row))
            label, share = table.labels[row].plain(edition.lang), slice(row, None, len(table.ids))
            add_heap(supplies, rehearsal, pool, label, look, word, share)
        supplies.groups[supplies.components[-1].group] = edition.words.name(table.name)
    for pool in _pools(supplies, [family for family in families if not family.is_amount]):
        names = list(dict.fromkeys(edition.words.name(family.name) for family in pool))
        label = edition.say(msg_in("on a card", "token")) if names[1:] else names[0]
        add_heap(supplies, rehearsal, pool, label, supplies.look(pool[0]))
        supplies.groups[supplies.components[-1].group] = label
        if names[1:]:
            told = msg("The same tokens serve for all of these: {names}.", names=joined(names))
            supplies.notes.append(edition.say(told))


def add_heap(
    supplies: Supplies,
    rehearsal: Rehearsal,
    pool: Sequence[Family],
    label: str,
    look: Look,
    part: str = "",
    share: slice = slice(None),
) -> None:
    """Counters of one look, for that share of the slots of those variables."""
    totals = [
        sum(total(moment[family.base][share]) for family in pool) for moment in rehearsal.moments()
    ]
    most = max(totals, default=0)
    start = totals[0] if totals else 0
    needed = most if 0 < most == start else with_slack(most, 10)
    sides = _sides(supplies.edition, pool) or [(label, look)]
    enough = dict(_denominations(max(start, needed // 2)))
    for worth, copies in _denominations(needed):
        optional = max(copies - enough.get(worth, 0), 0)
        number = worth if worth > 1 else None
        front, *back = (supplies.front(*side, number=number) for side in sides)
        supplies.add(
            pool[0],
            f"{part}×{worth}",
            front,
            copies,
            None,
            _COUNTER,
            back[0] if back else None,
            optional,
        )
    supplies.served.update(family.base for family in pool)


def _sides(edition: Edition, pool: Sequence[Family]) -> list[tuple[str, Look]]:
    """The two words that the hint `sides` names. A variant may have changed their number."""
    program = edition.program
    named = {edition.hint(family).sides for family in pool}
    for index, table in enumerate(program.tables):
        if table.name in named and len(table.ids) == 2:
            labels = (label.plain(edition.lang) for label in table.labels)
            return [(label, look_of(program, index, row)) for row, label in enumerate(labels)]
    return []


def total(values: Sequence[Value]) -> int:
    return sum(abs(value) for value in values if isinstance(value, int) and value != NONE)


def _pools(supplies: Supplies, families: list[Family]) -> Iterator[list[Family]]:
    """Numbers that look alike share their counters if one of them is a common supply or a pot."""
    alike: dict[Look, list[Family]] = defaultdict(list)
    for family in families:
        alike[supplies.look(family)].append(family)
    for pool in alike.values():
        if any(not family.axes for family in pool):
            yield pool
        else:
            yield from ([family] for family in pool)


def _denominations(needed: int) -> Iterator[tuple[int, int]]:
    """Each worth with its copies. There is small change for several players."""
    for worth in _WORTHS:
        if needed <= worth * _MOST_ALIKE or worth == _WORTHS[-1]:
            yield worth, needed if worth == 1 else min(5 * ceil(needed / worth / 5), _MOST_ALIKE)
            return
        yield worth, _MOST_ALIKE // 2
