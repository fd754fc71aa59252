"""What a routine or a stretch of code reads and writes, through calls, recursion included."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias, TypeGuard, get_args

from ruleengine.program.analysis.call_graph import CallGraph, calls_in
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node

Reader: TypeAlias = ex.Load | ex.Contents | ex.Top | ex.Where
_READERS = frozenset(get_args(Reader))


def _is_reader(part: ex.Expr) -> TypeGuard[Reader]:
    return type(part) in _READERS


class Site(NamedTuple):
    """An instruction, with its routine and its position there."""

    routine: int
    at: int
    step: ins.Instruction


@dataclass(frozen=True)
class Footprint:
    """All that some code may do."""

    sites: tuple[Site, ...]
    """Its own instructions, and then those of every routine that it may call."""

    @cached_property
    def readers(self) -> tuple[Reader, ...]:
        """Each expression that looks at a variable or a zone, once."""
        parts = (part for site in self.sites for part in site.step.expressions)
        return tuple(dict.fromkeys(part for part in parts if _is_reader(part)))

    @property
    def variables_read(self) -> set[int]:
        return {part.variable for part in self.readers if isinstance(part, ex.Load)}

    @property
    def variables_written(self) -> set[int]:
        return {site.step.variable for site in self.sites if isinstance(site.step, ins.Store)}

    @property
    def asks(self) -> bool:
        return any(type(site.step) is ins.Ask for site in self.sites)


class Effects:
    def __init__(self, program: Program, calls: CallGraph | None = None) -> None:
        self._routines, self._calls = program.routines, calls or CallGraph(program)
        self._own: dict[int, list[Site]] = {}

    def of_routine(self, routine: int) -> Footprint:
        return Footprint(self._sites(self._calls.closure([routine])))

    def of_code(
        self, routine: int, stretch: Iterable[int], follow: Callable[[int], bool] = lambda _: True
    ) -> Footprint:
        """For the instructions at those positions. Only callees that `follow` accepts count."""
        own = tuple(Site(routine, at, self._routines[routine].code[at]) for at in stretch)
        called = (call.routine for site in own for call in calls_in(site.step))
        return Footprint(own + self._sites(self._calls.closure(called, follow)))

    def readers(self, node: Node) -> list[Reader]:
        """What one instruction or expression looks at, itself or in the routines that it calls."""
        called = self._calls.closure(call.routine for call in calls_in(node))
        own = [part for part in ex.walk(node) if _is_reader(part)]
        return list(dict.fromkeys([*own, *Footprint(self._sites(called)).readers]))

    def _sites(self, routines: Iterable[int]) -> tuple[Site, ...]:
        found: list[Site] = []
        for n in routines:
            if n not in self._own:
                self._own[n] = [Site(n, at, step) for at, step in enumerate(self._routines[n].code)]
            found += self._own[n]
        return tuple(found)
