"""A copy of a program that plays the same game, and notices whatever is new in it.

Each comparison, branch and stored value is passed through a table, which has an entry for all
that it has seen. So a known value costs one look-up, and only a new one runs any code.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any, cast

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import COMPARISONS, NONE, Value
from ruleengine.verify.counterexamples.diagnosis import reads_a_secret
from ruleengine.verify.fuzzing.silent_loops import stocks_by_test

_EXACT_BITS = 5
_TELLINGS = 3
"""Narration of something hidden is new until it has told this many different things."""
_LARGEST_TABLE = 20_000


class Feedback:
    """What has been seen, over all the programs of one game."""

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()
        self._gaps: dict[Hashable, int] = {}
        self.count = 0
        self.ways = 0
        """How many of the news were branches or answers, not values."""
        self.nearer: dict[Hashable, int] = {}
        """Comparisons that have just come closer to their other result, and how close.

        That is closer than ever or, for the one that is watched, than so far in this game.
        """
        self.fatal: set[Hashable] = set()
        """Comparisons whose other result is a fault."""
        self.conditions: dict[Hashable, Hashable] = {}
        """For a comparison, the branch that it helps to decide."""
        self.told: dict[Hashable, set[Hashable]] = {}
        """For narration that reads something hidden, what it has told."""
        self._watched: Hashable = None
        self._watched_gap = math.inf
        self._tables: dict[Hashable, list[_Table]] = {}

    def table(self, site: Hashable, notice: Callable[[Any], Any]) -> _Table:
        made = _Table(notice, lambda: site != self._watched)
        self._tables.setdefault(site, []).append(made)
        return made

    def watch(self, site: Hashable) -> None:
        """Call before each game. Even known values at that site will be noticed in it."""
        self._watched, self._watched_gap = site, math.inf
        self.nearer.clear()
        for table in self._tables.get(site, ()):
            table.clear()

    def value(self, site: Hashable, value: Value) -> None:
        number = len(value) if isinstance(value, tuple) else value
        dropped = max(0, number.bit_length() - _EXACT_BITS)
        self._add((site, dropped, number >> dropped))

    def way(self, site: Hashable, way: Hashable) -> None:
        self.ways += self._add((site, way))

    def comparison(self, site: Hashable, result: bool, gap: int) -> None:
        self._add((site, result))
        self.value(site, gap)
        if abs(gap) < self._gaps.get(site, abs(NONE)) and self.is_one_sided(site):
            self._gaps[site] = abs(gap)
            self.count += 1
            self.nearer[site] = abs(gap)
        if site == self._watched and abs(gap) < self._watched_gap:
            self._watched_gap = self.nearer[site] = abs(gap)

    def never_zero(self, site: Hashable, value: int) -> None:
        self.fatal.add(site)
        self.comparison(site, value == 0, value)

    def telling(self, site: Hashable, told: Hashable) -> None:
        """The first game to get here may have had no other secret that could have been told."""
        known = self.told.setdefault(site, set())
        if len(known) < _TELLINGS and (told not in known or site == self._watched):
            known.add(told)
            self.way(site, (told,))
            self.nearer[site] = 0

    def is_one_sided(self, site: Hashable) -> bool:
        """One in a condition stays so until the whole condition has gone both ways."""
        if site in self.told:
            return len(self.told[site]) < 2
        sites = (site, self.conditions.get(site, site))
        return any((each, way) not in self._seen for each in sites for way in (True, False))

    def _add(self, feature: Hashable) -> bool:
        if feature in self._seen:
            return False
        self._seen.add(feature)
        self.count += 1
        return True


class _Table(dict[Any, Any]):
    def __init__(self, notice: Callable[[Any], Any], may_keep: Callable[[], bool]) -> None:
        self._notice, self._may_keep = notice, may_keep

    def __missing__(self, key: Any) -> Any:
        if len(self) > _LARGEST_TABLE:
            self.clear()
        result = self._notice(key)
        if self._may_keep():
            self[key] = result
        return result


def instrumented(program: Program, feedback: Feedback) -> Program:
    """It also tests every invariant, which an untracked position otherwise leaves out."""
    instrumenter = _Instrumenter(program, feedback)
    routines = tuple(map(instrumenter.routine, program.routines))
    return replace(program, routines=routines, arrays=tuple(instrumenter.arrays))


class _Instrumenter:
    def __init__(self, program: Program, feedback: Feedback) -> None:
        self.arrays: list[Any] = list(program.arrays)
        self._program, self._feedback = program, feedback
        self._place = ""
        self._sites_at: dict[str, int] = {}

    def routine(self, routine: ins.Routine) -> ins.Routine:
        code = [self.instruction(step) for step in routine.code]
        for at, stocks in stocks_by_test(self._program, routine).items():
            test = cast(ins.JumpUnless, code[at])
            self._place, condition = f"{test.place} draws on", test.condition
            for stock in stocks:
                noted = self._passed(stock, self._feedback.never_zero)
                always = ex.Compare(">=", noted, ex.Const(NONE))
                condition = ex.Logic("and", condition, always)
            code[at] = replace(test, condition=condition)
        return replace(routine, code=tuple(code))

    def instruction(self, step: ins.Instruction) -> ins.Instruction:
        self._place = str(step.place)
        if isinstance(step, ins.Say):
            return self._narration(step)
        before = self._sites_at.get(self._place, 0)
        step = cast(ins.Instruction, self._within(step))
        match step:
            case ins.Assert():
                return replace(step, thorough=False)
            case ins.JumpUnless():
                branch = self._sites_at.get(self._place, 0) + 1
                for part in range(before + 1, branch):
                    self._feedback.conditions[self._place, part] = self._place, branch
                return replace(step, condition=self._passed(step.condition, self._feedback.way))
            case ins.Switch():
                return replace(step, value=self._passed(step.value, self._feedback.way))
            case ins.Store():
                return replace(step, value=self._passed(step.value, self._feedback.value))
        return step

    def _narration(self, step: ins.Say) -> ins.Instruction:
        """An untracked position says nothing, so a test that always holds takes its place."""
        hidden = [
            (type_.base == "piece", value)
            for type_, value in zip(step.phrase.types, step.phrase.arguments, strict=True)
            if reads_a_secret(self._program, value)
        ]
        if step.announced or not hidden:
            return step
        site, feedback, faces = self._site(), self._feedback, self._program.faces
        is_piece, value = hidden[0]

        def notice(told: Value) -> bool:
            pieces = told if isinstance(told, tuple) else (told,)
            feedback.telling(
                site, tuple(faces[p] for p in pieces if p != NONE) if is_piece else told
            )
            return True

        return ins.Assert(step.origin, self._table(site, notice, value), "", thorough=False)

    def _within(self, node: Any) -> Any:
        return replace(node, **{f: self._part(getattr(node, f)) for f in node.__struct_fields__})

    def _part(self, part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(self._part, part))
        if isinstance(part, ins.Branch | ins.Field):
            return self._within(part)
        if isinstance(part, ex.Const | ex.Local) or not isinstance(part, ex.Expr):
            return part
        node = self._within(part)
        if isinstance(node, ex.Compare):
            return self._comparison(node)
        if (
            isinstance(node, ex.Arithmetic)
            and node.op in ("//", "%")
            and not isinstance(node.right, ex.Const)
        ):
            return replace(node, right=self._passed(node.right, self._feedback.never_zero))
        if isinstance(node, ex.Need) and isinstance(node.value, ex.Top):
            return replace(node, value=replace(node.value, zone=self._drawn_from(node.value)))
        if isinstance(node, ex.Fold) and node.op == "all":
            return replace(node, body=self._progress(node))
        return node

    def _site(self) -> Hashable:
        """The same for the same piece of the rules, whatever the player count."""
        self._sites_at[self._place] = number = self._sites_at.get(self._place, 0) + 1
        return self._place, number

    def _table(self, site: Hashable, notice: Callable[[Any], Any], index: ex.Expr) -> ex.Expr:
        self.arrays.append(self._feedback.table(site, notice))
        return ex.Lookup(len(self.arrays) - 1, index, index.type)

    def _passed(self, value: ex.Expr, note: Callable[[Hashable, Any], None]) -> ex.Expr:
        site = self._site()

        def notice(seen: Value) -> Value:
            note(site, seen)
            return seen

        return self._table(site, notice, value)

    def _drawn_from(self, top: ex.Top) -> ex.Expr:
        """The fewer pieces a zone has when one is needed, the nearer that is to failing."""
        site, feedback = self._site(), self._feedback

        def notice(pair: tuple[int, int]) -> int:
            feedback.never_zero(site, pair[1])
            return pair[0]

        size = ex.Length(ex.Contents(top.zone, top.table, ordered=False))
        return self._table(site, notice, ex.MakeList((top.zone, size)))

    def _progress(self, fold: ex.Fold) -> ex.Expr:
        """An `all` stops at the first item that fails, so reaching a later one is progress."""
        site, feedback = self._site(), self._feedback

        def notice(pair: tuple[int, bool]) -> bool:
            feedback.value((site, pair[1]), pair[0])
            return pair[1]

        return self._table(
            site, notice, ex.MakeList((ex.Local(fold.slot, fold.source.type.item), fold.body))
        )

    def _comparison(self, node: ex.Compare) -> ex.Expr:
        if isinstance(node.left, ex.Position) and node.right == ex.Const(0):
            return self._passed(node, self._feedback.value)
        site, feedback, compare = self._site(), self._feedback, COMPARISONS[node.op]

        def notice(pair: tuple[Any, Any]) -> bool:
            left, right = pair
            result = compare(left, right)
            if isinstance(left, tuple):
                shared = sum(a == b for a, b in zip(left, right, strict=False))
                feedback.comparison(site, result, max(len(left), len(right)) - shared)
            else:
                feedback.comparison(site, result, NONE if NONE in pair else left - right)
            return result

        return self._table(site, notice, ex.MakeList((node.left, node.right)))
