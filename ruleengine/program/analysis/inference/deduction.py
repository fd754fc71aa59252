"""Finds what follows from an answer, from the way an `if` went, and from cards handed over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeAlias

from ruleengine.program.analysis.control_flow import ENTRY, ControlFlow, written_slots
from ruleengine.program.analysis.inference.algebra import Algebra
from ruleengine.program.analysis.inference.conclusions import holdings, lacks
from ruleengine.program.analysis.inference.evaluation import Evaluator, Scope
from ruleengine.program.analysis.inference.formulas import ALWAYS, NEVER, Formula, TooHard
from ruleengine.program.analysis.inference.paths import Point
from ruleengine.program.analysis.inference.shown_pieces import is_shown_next, is_top_shown
from ruleengine.program.analysis.inference.signals import Signals
from ruleengine.program.analysis.inference.symbols import UNKNOWN, Card, Known, Symbol
from ruleengine.program.analysis.value_flow import ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import Type

Inferences: TypeAlias = tuple[ins.Inference, ...]
_HARMLESS = (ins.SetLocal, ins.Jump, ins.JumpUnless, ins.Assert, ins.Say, ins.Show, ins.Store)
"""These move no piece, so what was true of a zone before them is still true after."""
_LONGEST_LEAD_IN = 30


class Deductions:
    """For one program. Each method takes a routine and the position of an instruction."""

    def __init__(self, flow: ValueFlow) -> None:
        self.flow, self.program = flow, flow.program
        self.signals = Signals(flow, cache(self._has_a_turn))
        self._spares: dict[int, dict[tuple[int, Type], ex.Local]] = {}
        self._searchers: dict[int, bool] = {}

    def spare_local(self, routine: int, number: int, type_: Type) -> ex.Local:
        spares = self._spares.setdefault(routine, {})
        slot = len(self.program.routines[routine].locals) + len(spares)
        return spares.setdefault((number, type_), ex.Local(slot, type_))

    def spare_locals(self, routine: int) -> tuple[Type, ...]:
        """The locals that the routine needs at its end, for its inferences to bind."""
        return tuple(type_ for _, type_ in self._spares.get(routine, ()))

    def may_conclude(self, routine: int) -> bool:
        """A quick test, which most routines fail: whether it may look inside a hidden zone."""
        if routine not in self._searchers:
            self._searchers[routine] = False  # For a routine that calls itself.
            code = self.program.routines[routine].code
            self._searchers[routine] = any(self._looks_inside(step.expressions) for step in code)
        return self._searchers[routine]

    def from_answer(self, routine: int, at: int, branch: ins.Branch) -> Inferences:
        """It takes in the tests that led to the question, since the answer shows which it was."""
        site = _Site(self, routine, at)
        sources = (f.source for f in branch.fields if not isinstance(f.source, ex.Contents))
        tests = (step.condition for step in site.steps if isinstance(step, ins.JumpUnless))
        parts = (branch.condition, branch.where, *sources, *tests)
        if (
            branch.is_step
            or self.signals.is_private(routine, at)
            or not self._searches(site, parts)
        ):
            return ()
        # That a player holds some card is no news once they have played it.
        picks_piece = any(field.type.base == "piece" for field in branch.fields)
        found = site.concluded(partial(site.allows, branch), with_holdings=not picks_piece)
        return found if found and self.signals.is_heard(routine, at) else ()

    def from_test(self, routine: int, at: int) -> tuple[Inferences, Inferences]:
        """For when the condition of a `JumpUnless` holds, and for when it does not."""
        site, step = _Site(self, routine, at), self.program.routines[routine].code[at]
        assert isinstance(step, ins.JumpUnless)
        if step.origin.role == "support" or not self._searches(site, (step.condition,)):
            return (), ()
        if not self.signals.is_seen(routine, at):
            return (), ()
        holds, fails = (
            partial(site.goes, test) for test in (step.condition, ex.Not(step.condition))
        )
        return site.concluded(holds), site.concluded(fails)

    def from_loop(self, routine: int, at: int) -> Inferences:
        """At the end of a loop that only moves its items: none of them is left where they were."""
        code = self.program.routines[routine].code
        loop = code[at]
        assert isinstance(loop, ins.Next)
        turn = [step for step in code[at + 1 : loop.target] if not isinstance(step, ins.Show)]
        match turn:
            case [ins.Move() as move, ins.Jump(target=again)] if again == at:
                test = None
            case [ins.JumpUnless(_, test, skip), ins.Move() as move, ins.Jump(target=again)]:
                if again != at or skip not in (at, loop.target - 1):
                    return ()
            case _:
                return ()
        site = _Site(self, routine, at - 1)
        is_part = test is not None or any(
            step.find(ex.Fold) or step.find(ex.Call) for step in site.steps
        )
        items = ex.Local(loop.items, self.program.routines[routine].locals[loop.items])
        if not (ex.is_local(move.piece, loop.slot) and is_part and self._searches(site, (items,))):
            return ()
        found = site.concluded(partial(site.leaves_behind, loop, test, move.zone))
        # The zones change while the loop runs.
        parts = (
            test,
            move.zone,
            *(p for each in found for p in (each.condition, each.step.values)),
        )
        readers = (reader for part in parts if part for reader in self.flow.effects.readers(part))
        if not all(isinstance(reader, ex.Load) for reader in readers):
            return ()
        return found if found and self.signals.is_followed(routine, at - 1) else ()

    def _has_a_turn(self, routine: int, at: int) -> bool:
        loop, site = self.program.routines[routine].code[at], _Site(self, routine, at - 1)
        assert isinstance(loop, ins.Next)
        try:
            return site.reached(partial(site.is_empty, loop.items)) == NEVER
        except TooHard:
            return False

    def _searches(self, site: _Site, nodes: Iterable[ex.Expr | None]) -> bool:
        """Whether they, or the names that were just set for them, look inside a hidden zone."""
        parts = [part for node in nodes for part in ex.walk(node)]
        for step in site.steps:
            if isinstance(step, ins.SetLocal) and any(ex.is_local(p, step.slot) for p in parts):
                parts += step.expressions
                parts += (p for s in site.steps if type(s) is ins.JumpUnless for p in s.expressions)
        return self._looks_inside(parts)

    def _looks_inside(self, parts: list[ex.Expr]) -> bool:
        counted = {id(part.items) for part in parts if type(part) is ex.Length}
        for part in parts:
            if type(part) is ex.Call and self.may_conclude(part.routine):
                return True
            if type(part) is ex.Contents and id(part) not in counted:
                family = family_at(self.program.zones, part.zone)
                is_open = family is not None and family.seen_by == "everyone"
                if not is_open and part.table in self.signals.hidden_kinds:
                    return True
        return False


class _Site:
    """One instruction, with the steps that lead up to it and move nothing."""

    def __init__(self, owner: Deductions, routine: int, at: int) -> None:
        self._routine, self._at, self._signals = routine, at, owner.signals
        self._code = owner.program.routines[routine].code
        self._lead_in = _lead_in(owner.flow.graph(routine), at)
        self.steps = [self._code[n] for n in self._lead_in]
        """Those that lead up to it, the last first."""
        self._writes = Counter(slot for step in self.steps for slot in written_slots(step))
        spare = partial(owner.spare_local, routine)
        self._algebra = Algebra(owner.program, self._code[at].place, spare)
        self._formulas = self._algebra.formulas
        sees_top = partial(is_top_shown, owner.signals.paths, Point(routine, at))
        self._evaluator = Evaluator(self._algebra, owner.signals, sees_top)

    def concluded(
        self, observed: Callable[[Scope], Formula], with_holdings: bool = False
    ) -> Inferences:
        """What hidden zones lack, and what hands hold, if `observed` is true at the instruction."""
        try:
            formula = self.reached(observed)
            held = holdings(self._algebra, formula) if with_holdings else ()
            return (*lacks(self._algebra, formula), *held)
        except TooHard:
            return ()

    def reached(self, observed: Callable[[Scope], Formula]) -> Formula:
        """The condition for play to get to the instruction, with `observed` true there."""
        stores = frozenset(step.variable for step in self.steps if type(step) is ins.Store)
        start = Scope({}, self._outer, stores)
        return self._follow(min(self._lead_in, default=self._at), start, observed)

    def _follow(self, at: int, scope: Scope, observed: Callable[[Scope], Formula]) -> Formula:
        self._formulas.charge()
        if at == self._at:
            return observed(scope._replace(stale=frozenset()))
        if at not in self._lead_in:
            return NEVER
        match step := self._code[at]:
            case ins.SetLocal():
                scope = scope.binding(step.slot, self._assigned(at, step, scope))
            case ins.Jump():
                return self._follow(step.target, scope, observed)
            case ins.JumpUnless():
                ways = (self._follow(way, scope, observed) for way in (at + 1, step.target))
                return self._formulas.either(self._evaluator.test(step.condition, scope), *ways)
        return self._follow(at + 1, scope, observed)

    def _assigned(self, at: int, step: ins.SetLocal, scope: Scope) -> Symbol:
        value = self._evaluator.value(step.value, scope)
        if value == UNKNOWN and self._writes[step.slot] == 1:
            return self._held(ex.Local(step.slot, step.value.type))
        return value

    def _outer(self, local: ex.Local) -> Symbol:
        return UNKNOWN if self._writes[local.slot] else self._held(local)

    def _held(self, local: ex.Local) -> Symbol:
        """The value that the frame has at the instruction."""
        step = self._code[self._at]
        is_asked = isinstance(step, ins.Ask) and ex.is_local(unwrapped(step.player), local.slot)
        if is_asked or self._signals.is_public(self._routine, self._at, local):
            return self._algebra.of_type(local)
        return UNKNOWN

    def allows(self, branch: ins.Branch, scope: Scope) -> Formula:
        """Whether the answer that the frame now holds was on offer."""
        allowed = self._evaluator.test(branch.condition, scope)
        for field in branch.fields:
            picked = self._picked(branch, field)
            offered = self._algebra.contains(self._evaluator.value(field.source, scope), picked)
            allowed, scope = (
                self._formulas.both(allowed, offered),
                scope.binding(field.slot, picked),
            )
        return self._formulas.both(allowed, self._evaluator.test(branch.where, scope))

    def _picked(self, branch: ins.Branch, field: ins.Field) -> Symbol:
        local, signals = ex.Local(field.slot, field.type), self._signals
        if field.type.base == "zone":
            return UNKNOWN
        if field.type.base != "piece" or field.type.table not in signals.hidden_kinds:
            return self._algebra.of_type(local)
        if field.type.optional:
            return UNKNOWN
        if is_shown_next(signals.paths, Point(self._routine, branch.target), field.slot):
            return Card(self._algebra.face_in(ex.Face(local, field.type.table), field.type.table))
        is_open = signals.is_public(self._routine, branch.target, local)
        return Known(local) if is_open else UNKNOWN

    def goes(self, condition: ex.Expr, scope: Scope) -> Formula:
        return self._evaluator.test(condition, scope)

    def is_empty(self, slot: int, scope: Scope) -> Formula:
        return self._formulas.negated(self._algebra.is_filled(scope.values.get(slot, UNKNOWN)))

    def leaves_behind(
        self, loop: ins.Next, test: ex.Expr | None, to: ex.Expr, scope: Scope
    ) -> Formula:
        """Whether the loop would have left the probe where it is."""
        algebra, formulas = self._algebra, self._formulas
        items = scope.values.get(loop.items, UNKNOWN)
        target = self._evaluator.value(to, scope.binding(loop.slot, UNKNOWN))
        stays = ALWAYS
        for zone in list(self._evaluator.hidden_zones):
            is_there, probe = algebra.probe_in(zone)
            passes = self._evaluator.test(test, scope.binding(loop.slot, probe))
            is_taken = formulas.both(algebra.contains(items, probe), passes)
            leaves = formulas.both(is_taken, algebra.compare("!=", target, Known(zone.zone)))
            stays = formulas.both(stays, formulas.negated(formulas.both(is_there, leaves)))
        return stays


def _lead_in(graph: ControlFlow, at: int) -> list[int]:
    """The harmless instructions between a dominator of `at` and `at`, with no loop among them."""
    found: list[int] = []
    passed, frontier = [at], set(graph.before(at))
    while frontier and len(passed) <= _LONGEST_LEAD_IN:
        last = max(frontier)
        if ENTRY in frontier or last >= passed[-1] or not isinstance(graph.code[last], _HARMLESS):
            break
        passed.append(last)
        if len(frontier) == 1:
            found = passed[1:]
        frontier = frontier - {last} | set(graph.before(last))
    return found
