"""Instruments a program for the fuzzer, so that it reports whatever is new in a game.

Each comparison, branch and stored value is passed through a table, which has an entry for all that
it has seen. So a known value costs one look-up, and only a new one runs any code.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import BOOL, COMPARISONS, NONE, Type, Value
from ruleengine.program.ir.visitor import Transformer
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.silent_loops import resources_by_test
from ruleengine.verify.leaks.suspects import Suspects


def instrumented(program: Program, feedback: Feedback) -> Program:
    """A watchable program, made to play the same game and report to `feedback`.

    It also tests every invariant, which an untracked position otherwise leaves out. The result
    must not be optimised: its look-ups have effects, which a pass would take to be pure.
    """
    instrumenter = _Instrumenter(program, feedback)
    return replace(instrumenter.run(), arrays=tuple(instrumenter.arrays))


class _Instrumenter(Transformer):
    def __init__(self, program: Program, feedback: Feedback) -> None:
        super().__init__(program)
        self.arrays: list[Any] = list(program.arrays)
        self._feedback, self._suspects, self._effects = (
            feedback,
            Suspects(program),
            Effects(program),
        )
        self._sites_at: Counter[Place] = Counter()
        self._loop_resources: dict[int, list[ex.Expr]] = {}

    def rewrite_routine(self, number: int) -> ins.Routine:
        self._loop_resources = resources_by_test(self.program, self._effects, number)
        return super().rewrite_routine(number)

    @property
    def _place(self) -> Place:
        return self.routine.code[self.position].place

    def visit_assert(self, step: ins.Assert) -> ins.Assert:
        return replace(self.generic_visit(step), thorough=False)

    def visit_jump_unless(self, step: ins.JumpUnless) -> ins.JumpUnless:
        place, before = self._place, self._sites_at[self._place]
        condition = self.visit(step.condition)
        branch = self._sites_at[place] + 1
        for part in range(before + 1, branch):
            self._feedback.conditions[str(place), part] = str(place), branch
        condition = self._passed(condition, self._feedback.way)
        for number, resource in enumerate(self._loop_resources.get(self.position, ())):
            site = str(place), "resource", number
            noted = self._passed(resource, self._feedback.never_zero, site)
            condition = ex.Logic("and", condition, ex.Compare(">=", noted, ex.Const(NONE)))
        return replace(step, condition=condition)

    def visit_switch(self, step: ins.Switch) -> ins.Switch:
        return replace(step, value=self._passed(self.visit(step.value), self._feedback.way))

    def visit_store(self, step: ins.Store) -> ins.Store:
        step = self.generic_visit(step)
        return replace(step, value=self._passed(step.value, self._feedback.value))

    def visit_say(self, step: ins.Say) -> ins.Instruction:
        """An untracked position skips narration, so the secret that it tells is only noted."""
        secrets = (
            number
            for number, value in enumerate(step.phrase.arguments)
            if self._suspects.is_prime_suspect(self.routine_number, self.position, value)
        )
        if step.announced or (secret := next(secrets, None)) is None:
            return step
        site, feedback, faces = self._site(), self._feedback, self.program.faces
        is_piece, value = step.phrase.types[secret].base == "piece", step.phrase.arguments[secret]

        def notice(told: Value) -> bool:
            pieces = told if isinstance(told, tuple) else (told,)
            feedback.telling(
                site, tuple(faces[p] for p in pieces if p != NONE) if is_piece else told
            )
            return True

        noted = self._table(site, notice, value, BOOL)
        return ins.SetLocal(step.origin, self.fresh_local(BOOL).slot, noted)

    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        """Its prompt is left alone, since only a view works that out."""
        return replace(self.generic_visit(replace(step, prompt=None)), prompt=step.prompt)

    def visit_arithmetic(self, node: ex.Arithmetic) -> ex.Expr:
        node = self.generic_visit(node)
        if node.op not in ("//", "%") or isinstance(node.right, ex.Const):
            return node
        return replace(node, right=self._passed(node.right, self._feedback.never_zero))

    def visit_need(self, node: ex.Need) -> ex.Expr:
        node = self.generic_visit(node)
        if not isinstance(node.value, ex.Top):
            return node
        return replace(node, value=replace(node.value, zone=self._drawn_from(node.value)))

    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        node = self.generic_visit(node)
        return replace(node, body=self._progress(node)) if node.op == "all" else node

    def _site(self) -> Hashable:
        """A new probe's key. It is the same for the same rule, whatever the player count."""
        self._sites_at[self._place] += 1
        return str(self._place), self._sites_at[self._place]

    def _table(
        self, site: Hashable, notice: Callable[[Any], Any], index: ex.Expr, type_: Type
    ) -> ex.Expr:
        """An expression whose value is `notice(index)`, called only for an index that is new."""
        self.arrays.append(self._feedback.table(site, notice))
        return ex.Lookup(len(self.arrays) - 1, index, type_)

    def _passed(
        self, value: ex.Expr, note: Callable[[Hashable, Any], None], site: Hashable = None
    ) -> ex.Expr:
        """An expression with the same value, which it also gives to `note`."""
        site = site or self._site()

        def notice(seen: Value) -> Value:
            note(site, seen)
            return seen

        return self._table(site, notice, value, value.type)

    def _drawn_from(self, top: ex.Top) -> ex.Expr:
        """The zone that a piece is needed from, noting its size as the distance to a fault."""
        site, feedback = self._site(), self._feedback

        def notice(pair: tuple[int, int]) -> int:
            feedback.never_zero(site, pair[1])
            return pair[0]

        size = ex.Length(ex.Contents(top.zone, top.table, ordered=False))
        return self._table(site, notice, ex.MakeList((top.zone, size)), top.zone.type)

    def _progress(self, fold: ex.Fold) -> ex.Expr:
        """An `all` stops at the first item that fails, so reaching a later one is progress."""
        site, feedback = self._site(), self._feedback

        def notice(pair: tuple[int, bool]) -> bool:
            feedback.value((site, pair[1]), pair[0])
            return pair[1]

        return self._table(
            site, notice, ex.MakeList((ex.Local(fold.slot, fold.source.type.item), fold.body)), BOOL
        )

    def visit_compare(self, node: ex.Compare) -> ex.Expr:
        node = self.generic_visit(node)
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

        return self._table(site, notice, ex.MakeList((node.left, node.right)), BOOL)
