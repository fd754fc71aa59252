"""The places at which the fuzzing build has probes, and the tables that its fuzzer reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program, Table
from ruleengine.program.ir.values import Type

Resources: TypeAlias = Mapping[tuple[int, int], Sequence[ex.Expr]]
"""By the routine and index of a loop's test: numbers that may hang the loop if they reach 0."""

_PIECE_FIELD = -1
_MOST_TRAITS = 12


class Test(IntEnum):
    """What a site asks of its value. The numbers are those of `fuzzing/feedback.h`."""

    NOTHING = 0
    IS_TRUE = 1
    IS_ZERO = 2
    IS_BELOW_ZERO = 3
    IS_ABOVE_ZERO = 4


class Site(NamedTuple):
    name: Hashable
    """The same for the same rule, whatever the player count."""
    test: Test
    is_way: bool = False
    """It decides which steps run, so a new result is shown to the interpreter."""
    is_urgent: bool = False
    """Its other result is a fault, or may settle an invariant or a claim."""
    is_claim: bool = False
    """It is a whole claim under `possible`."""


class Sites:
    """Numbers the probes as they are written. The first are the sizes of the families of zones."""

    def __init__(self, program: Program, resources: Resources) -> None:
        self._program, self.resources = program, resources
        self.all = [Site(family.name, Test.NOTHING) for family in program.zones]
        self._claims = {claim.routine for claim in (*program.invariants, *program.possible)}
        self._counts: Counter[Place] = Counter()
        self._place = program.routines[program.main].place
        self._is_urgent = False

    def enter(self, routine: int, step: ins.Instruction) -> None:
        """Call before writing each instruction."""
        self._place = step.place
        self._is_urgent = routine in self._claims or isinstance(step, ins.Assert)

    def add(self, test: Test, is_way: bool = False, is_urgent: bool = False) -> int:
        self._counts[self._place] += 1
        name = self._place, self._counts[self._place]
        self.all.append(Site(name, test, is_way, is_urgent or self._is_urgent))
        return len(self.all) - 1

    def add_claim(self, place: Place) -> int:
        self.all.append(Site(place, Test.IS_TRUE, is_urgent=True, is_claim=True))
        return len(self.all) - 1

    def tables(self, questions: Sequence[ins.Ask]) -> dict[str, list[int]]:
        """Call once every routine has been written."""
        program = self._program
        branches = [branch for question in questions for branch in question.branches]
        types: dict[Type, int] = {}
        traits = [[(kind, t) for t in _traits(program, kind)] for kind in program.tables]
        columns = [column for of_kind in traits for column in of_kind]
        starts = accumulate((len(values) for _, values in columns), initial=0)
        return {
            "SITE_TEST": [site.test for site in self.all],
            "SITE_FLAGS": [s.is_way + 2 * s.is_urgent + 4 * s.is_claim for s in self.all],
            "ZONE_SITE": [n for n, family in enumerate(program.zones) for _ in family.slots],
            "FIRST_BRANCH": list(accumulate((len(q.branches) for q in questions), initial=0)),
            "FIRST_FIELD": list(accumulate((len(b.fields) for b in branches), initial=0)),
            "FIELD_TYPE": [
                _PIECE_FIELD if f.type.base == "piece" else types.setdefault(f.type, len(types))
                for branch in branches
                for f in branch.fields
            ],
            "FIRST_TRAIT": list(accumulate(map(len, traits), initial=0)),
            "TRAIT_START": [
                start - kind.pieces.start for start, (kind, _) in zip(starts, columns, strict=False)
            ],
            "TRAITS": [value for _, values in columns for value in values],
        }


def _traits(program: Program, kind: Table) -> list[list[int]]:
    """For the row and for each column that tells pieces apart: a number for each piece."""
    rows = [program.faces[piece] % len(kind.ids) for piece in kind.pieces]
    found = [rows]
    for column in kind.columns.values():
        ranks = {value: rank for rank, value in enumerate(sorted(set(column.values)))}
        if len(ranks) > 1 and len(column.values) >= len(kind.ids):
            found.append([ranks[column.values[row]] for row in rows])
    return found[:_MOST_TRAITS]
