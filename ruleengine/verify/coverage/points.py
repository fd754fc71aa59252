"""Finds the coverage points of an unoptimised program, from its origins and routine kinds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ruleengine.diagnostics import Place, printable
from ruleengine.i18n import Problem, problem
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import Role

Kind = Literal["phase", "function", "effect", "step", "branch", "answer", "ending"]
When = Literal["runs", "goes on", "jumps", "is answered"]

_UNTAKEN: dict[Role, tuple[Problem, Problem]] = {
    "if": (
        problem("if-never-true", "this `if` was never true"),
        problem("if-never-false", "this `if` was never false"),
    ),
    "filter": (
        problem("filter-never-true", "this `if` let no item in"),
        problem("filter-never-false", "this `if` kept no item out"),
    ),
    "loop": (
        problem("loop-never-continued", "this condition never let the loop go on"),
        problem("loop-never-stopped", "this condition never stopped the loop"),
    ),
}
"""For each role of a designer's test: what to say if it never went on, and if it never jumped."""


@dataclass
class Point:
    """Something in the rules that can happen."""

    place: Place
    kind: Kind
    message: Problem
    """What to say if it never does."""
    within: Point | None = field(default=None, compare=False)
    """The question of an answer, or else the phase, function or effect that it is part of."""

    @property
    def key(self) -> tuple[Span, Problem]:
        """Equal for the same point in every program made from the same files."""
        return _span(self.place), self.message

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.place.with_cell(self.message)}")

    def to_json(self) -> dict[str, str | int]:
        return {
            "file": self.place.file,
            "line": self.place.line,
            "column": self.place.column,
            "kind": self.kind,
            "code": self.message.code,
            "message": str(self.message),
        }


class Mark(NamedTuple):
    """The point is reached when the instruction at index `at` of its routine does `when`."""

    at: int
    when: When
    point: Point
    offer: tuple[int, int] | None = None
    """If given, the point counts only once the question at this index offers this branch."""


Span = tuple[Place, int | None, int]


def _span(place: Place) -> Span:
    """Tells apart the places in one cell of a card list, which share a row and a column."""
    return place, place.caret, place.width


def marks(program: Program, routine: ins.Routine) -> Iterator[Mark]:
    """Every point in the routine, with each instruction that reaches it."""
    if not _holds_a_rule(program, routine):
        return
    whole = _routine_point(routine)
    if whole is not None:
        yield Mark(0, "runs", whole)
    steps = dict(_step_points(routine, whole))
    for at, step in enumerate(routine.code):
        if at in steps:
            yield Mark(at, "runs", steps[at])
        match step:
            case ins.End() if not _is_unwritten_fallback(program, step):
                message = problem(
                    "ending-never-reached",
                    "the game never ended here, with `{ending}`",
                    ending=program.endings[step.ending],
                )
                yield Mark(at, "runs", Point(step.place, "ending", message, whole))
            case ins.JumpUnless() if step.origin.role in _UNTAKEN and step.target != at + 1:
                went_on, jumped = _UNTAKEN[step.origin.role]
                yield Mark(at, "goes on", Point(step.place, "branch", went_on, whole))
                yield Mark(at, "jumps", Point(step.place, "branch", jumped, whole))
            case ins.Ask() if len(step.branches) > 1:
                yield from _answers(at, step, steps.get(at, whole))


def _holds_a_rule(program: Program, routine: ins.Routine) -> bool:
    """False for a routine that only tests the game, reports on it, dispatches, or does nothing."""
    match routine.kind:
        case "play" | "trigger" | "payoff":
            return True
        case "score":  # With no `score` section, the language reads the variable of that name.
            return all(routine.place != variable.place for variable in program.variables)
        case "phase" | "function" | "field":
            return any(step.origin.role != "support" for step in routine.code)
    return False


def _routine_point(routine: ins.Routine) -> Point | None:
    """The point for the routine as a whole. `play` has none, since it always runs."""
    row, name = routine.origin.row, routine.name
    kind: Kind = "effect"
    match routine.kind:
        case "play":
            return None
        case "trigger" if row:
            message = problem(
                "row-trigger-never-ran", "the trigger of `{row}` was never set off", row=row.id
            )
        case "trigger":
            message = problem("trigger-never-ran", "this trigger was never set off")
        case "field" if row:
            message = problem(
                "effect-never-ran",
                "the `{column}` of `{row}` never happened",
                column=name.removeprefix(f"{row.id}."),
                row=row.id,
            )
        case "score" | "payoff":
            kind = "function"
            message = problem(
                "formula-never-ran", "this `{key}` was never worked out", key=routine.kind
            )
        case _:
            kind = "phase" if routine.kind == "phase" else "function"
            message = problem("routine-never-ran", "`{name}` never ran", name=name)
    return Point(routine.place, kind, message)


def _step_points(routine: ins.Routine, whole: Point | None) -> Iterator[tuple[int, Point]]:
    """One point for each step that acts, with the index of each of its instructions.

    Supporting instructions reach it too, so a deal of no cards has happened. A step's own test
    divides it: what follows the test has not happened merely because the test has.
    """
    parts: defaultdict[tuple[Span, int], list[int]] = defaultdict(list)
    tests_passed: Counter[Span] = Counter()
    for at, step in enumerate(routine.code):
        if step.origin.step is not None:
            span = _span(step.origin.step.place)
            if step.origin.role in _UNTAKEN:
                tests_passed[span] += 1
            else:
                parts[span, tests_passed[span]].append(at)
    for (span, _), indices in parts.items():
        actions = [routine.code[at] for at in indices if routine.code[at].origin.role == "action"]
        is_formula = len(routine.code) == 1 and isinstance(routine.code[0], ins.Return)
        if actions and not is_formula and not any(isinstance(a, ins.End) for a in actions):
            place = next((a.place for a in actions if _span(a.place) == span), actions[0].place)
            message = problem("step-never-ran", "this step never happened")
            point = Point(place, "step", message, whole)
            yield from ((at, point) for at in indices)


def _answers(at: int, question: ins.Ask, within: Point | None) -> Iterator[Mark]:
    for number, branch in enumerate(question.branches):
        if branch.name:
            message = problem("answer-never-given", "nobody answered `{name}`", name=branch.name)
        else:
            message = problem("nothing-chosen", "nobody chose anything")
        # An answer that the language adds, such as `done`, may be ruled out by the call's values.
        is_added = branch.condition is not None and _span(branch.place) == _span(question.place)
        point = Point(branch.place, "answer", message, within)
        yield Mark(branch.target, "is answered", point, (at, number) if is_added else None)


def _is_unwritten_fallback(program: Program, end: ins.End) -> bool:
    """Whether the language made this ending up, in case `play` runs out, and there are others.

    No step leads to it, and its winners are worked out at `play`, not under `endings`.
    """
    return (
        end.origin.step is None
        and len(program.endings) > 1
        and any(r.kind == "winners" and r.place == end.place for r in program.routines)
    )
