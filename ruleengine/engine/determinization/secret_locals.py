"""Redraws the secret locals of a dealt position. `native/codegen/secret_locals.py` is its twin."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from ruleengine.engine.faults import Fault
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.chance import GAMMA, below, mix
from ruleengine.engine.state.position import Frame, Position
from ruleengine.program.analysis.secret_locals import ATTEMPTS, Draw, Redraw, draw_number
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins


def redraw_locals(
    machine: Machine, position: Position, seat: int, own: Position | None = None
) -> None:
    """`position` has just been dealt again for the seat. `own` is its copy in a `together`."""
    work, passed = position.work, dict[int, Any]()
    for depth, (routine, at, frame) in enumerate(waiting_frames(machine, position)):
        given, passed = passed, {}
        for redraw in machine.secret_locals.at(routine, at):
            key = position.seed + draw_number(depth, redraw) * GAMMA
            try:
                value = _Drawer(machine, position, frame).value(redraw, seat, key, given)
            except Fault:  # It cannot be worked out in this deal. C hands such a search back.
                continue
            if value is None:
                continue
            if redraw.is_argument:
                passed[redraw.slot] = value
                continue
            frame[redraw.slot] = value
            if own is not None:
                own_frames = [*(each for _, each, _ in own.stack), own.frame]
                own_frames[depth][redraw.slot] = value
    position.work = work


def waiting_frames(machine: Machine, position: Position) -> Iterator[tuple[int, int, Frame]]:
    """Each running routine, outermost first, and the instruction at which it waits.

    During a `together`, that is its `Fork`.
    """
    for pc, frame, _ in position.stack:
        pc -= not isinstance(frame[-1], tuple)  # A caller is past its call, except at a join.
        yield machine.routine_at[pc], pc - machine.entries[machine.routine_at[pc]], frame
    pc = position.pc
    if isinstance(machine.instruction(pc), ins.Join):
        pc = machine.forks[pc][0] - 1
    yield machine.routine_at[pc], pc - machine.entries[machine.routine_at[pc]], position.frame


class _Drawer:
    def __init__(self, machine: Machine, position: Position, frame: Frame) -> None:
        self._machine, self._position, self._frame = machine, position, frame

    def value(self, redraw: Redraw, seat: int, key: int, given: dict[int, Any]) -> Any:
        """The new value, or `None` if the old one stays."""
        if redraw.only_if is not None and not self._read(redraw.only_if):
            return None
        for players in redraw.known_by:
            if seat in (self._read(players) if players.type.is_list else (self._read(players),)):
                return None
        for draw in redraw.draws:
            for value in self._candidates(draw, mix(key), redraw, given):
                if draw.rounded is not None:
                    value = self._with(redraw.slot, value, draw.rounded)
                if self._passes(draw, redraw.slot, value):
                    return value
        return None

    def _candidates(
        self, draw: Draw, key: int, redraw: Redraw, given: dict[int, Any]
    ) -> Iterator[Any]:
        source = draw.source
        if source is None or not draw.picks:
            if (value := self._read(source) if source else given.get(redraw.slot)) is not None:
                yield value
            return
        if isinstance(source, ex.Range):  # It may be too wide to list.
            values = range(self._read(source.low), self._read(source.high) + 1)
        else:
            values = self._read(source)
        picks = (values[below(mix(key + n * GAMMA), len(values))] for n in count())
        old = None if redraw.is_argument else self._frame[redraw.slot]
        if isinstance(old, tuple):
            yield tuple(islice(picks, len(old)))
        elif values:
            yield from islice(picks, ATTEMPTS)

    def _passes(self, draw: Draw, slot: int, value: Any) -> bool:
        return all(self._with(slot, value, test) for test in draw.tests)

    def _with(self, slot: int, value: Any, node: ex.Expr) -> Any:
        old, self._frame[slot] = self._frame[slot], value
        try:
            return self._read(node)
        finally:
            self._frame[slot] = old

    def _read(self, node: ex.Expr) -> Any:
        return self._machine.kept_closure(node)(self._position, self._frame)
