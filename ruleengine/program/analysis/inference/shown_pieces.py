"""Whether everyone is sure to see a hidden piece before the next question."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.inference.paths import CONTROL, Paths, Point
from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE

_QUIET = (*CONTROL, ins.Store, ins.Say)
"""These neither ask, nor move or show a piece."""


class _Held(NamedTuple):
    """A point, and the locals that hold the piece there. With none, the piece is lost."""

    point: Point
    slots: frozenset[int]

    def is_in(self, node: ex.Expr | None) -> bool:
        return node is not None and any(ex.is_local(unwrapped(node), n) for n in self.slots)


def is_shown_next(paths: Paths, point: Point, slot: int) -> bool:
    """Whether the piece in the local is the next one that is moved or shown, and face up."""
    start = _Held(point, frozenset((slot,)))
    return all(held.slots for held in reachable([start], lambda held: _onward(paths, held)))


def _onward(paths: Paths, held: _Held) -> Iterator[_Held]:
    """Nothing once the piece is shown."""
    point, slots = held
    step, lost = paths.step(point), _Held(point, frozenset())
    if move := paths.move(step):
        if not (held.is_in(move.piece) and _is_face_up(paths, point, move)):
            yield lost
        return
    kept = slots.difference(written_slots(step))
    match step:
        case ins.Show(pieces=ex.MakeList((piece,)), audience=None) if held.is_in(piece):
            pass
        case _ if not slots or not isinstance(step, _QUIET) or paths.is_too_deep(point):
            yield lost
        case ins.JumpUnless(_, ex.Compare("==" | "!=" as op, piece, ex.Const(value)), target) if (
            value == NONE and held.is_in(piece)
        ):
            yield _Held(point.moved(target if op == "==" else point.at + 1), slots)
        case ins.SetLocal() if held.is_in(step.value):
            yield _Held(point.moved(point.at + 1), slots | {step.slot})
        case ins.Invoke():
            sites = paths.flow.effects.of_routine(step.routine).sites
            if all(isinstance(site.step, _QUIET) for site in sites):
                yield _Held(point.moved(point.at + 1), kept)
            else:
                passed = frozenset(n for n, each in enumerate(step.arguments) if held.is_in(each))
                yield from (_Held(entry, passed) for entry in paths.after(point))
        case ins.Return():
            if not (returns := paths.after(point)) or not held.is_in(step.value):
                yield lost
            for back in returns:
                call = paths.step(back.moved(back.at - 1))
                yield _Held(back, frozenset(written_slots(call)))
        case _:
            yield from (_Held(following, kept) for following in paths.after(point))


def _is_face_up(paths: Paths, point: Point, move: ins.Move) -> bool:
    is_on_top = paths.step(point) is move and not (move.bottom or move.position)
    families = [paths.program.zones[n] for n in paths.zones(point, move.zone)]
    return bool(families) and all(
        family.seen_by == "everyone"
        or (is_on_top and is_top_shown(paths, point.moved(point.at + 1), family))
        for family in families
    )


def is_top_shown(paths: Paths, start: Point, family: Family) -> bool:
    """Whether what is on top of a `seen_by: top` pile stays there until a question shows it."""
    if not family.shows_top:
        return False
    pile = paths.program.zones.index(family)

    def onward(point: Point) -> list[Point]:
        return [] if isinstance(paths.step(point), ins.Ask | ins.Fork) else paths.after(point)

    def may_change_it(point: Point) -> bool:
        match step := paths.step(point):
            case ins.Move():
                return pile in paths.zones(point, step.piece) | paths.zones(point, step.zone)
            case ins.Shuffle():
                return pile in paths.zones(point, step.zone)
        return paths.is_too_deep(point)

    return not any(map(may_change_it, reachable([start], onward)))
