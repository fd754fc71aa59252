"""Which of the designer's rules have happened, over any number of games and programs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ruleengine.diagnostics import Place, printable
from ruleengine.engine import Game
from ruleengine.engine.lowlevel import WAIT, Closure, Frame, Position, Watcher
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

Kind = Literal["phase", "function", "effect", "step", "branch", "answer", "ending"]
When = Literal["runs", "goes on", "jumps", "is answered"]

_PLURALS: dict[Kind, str] = {
    "phase": "phases",
    "function": "functions",
    "effect": "effects",
    "step": "steps",
    "branch": "branches",
    "answer": "answers",
    "ending": "endings",
}


@dataclass(frozen=True)
class Point:
    """Something in the rules that can happen. The same in every program made from them."""

    place: Place
    kind: Kind
    message: str
    """What to say if it never does."""
    within: Point | None = field(default=None, compare=False)
    """Its question, or else its phase, function or effect."""

    def __str__(self) -> str:
        cell = f"{self.place.cell}: " if self.place.cell else ""
        return printable(f"{self.place}: {cell}{self.message}")

    def to_json(self) -> dict[str, str | int]:
        return {
            "file": self.place.file,
            "line": self.place.line,
            "column": self.place.column,
            "kind": self.kind,
            "message": self.message,
        }


class _Mark(NamedTuple):
    at: int
    when: When
    point: Point


class Coverage:
    """Play the games that `watch` gives, then read `missed`.

    `count` only grows, so a run reached something new if `count` is higher after it.
    """

    def __init__(self) -> None:
        self._numbers: dict[Point, int] = {}
        self._reached: set[int] = set()
        self._following = WAIT
        """Where the last instruction led, unless it was a question."""

    def watch(self, game: Game) -> Game:
        """The same game, with everything that happens in it counted here."""
        return Game(game.program, game.rules, game.lang, self.watcher(game.program))

    def watcher(self, program: Program) -> Watcher:
        marks: dict[int, dict[When, list[int]]] = {}
        code: list[ins.Instruction] = []
        for index, routine in enumerate(program.routines):
            for at, when, point in _marks(program, index):
                number = self._numbers.setdefault(point, len(self._numbers))
                marks.setdefault(len(code) + at, {}).setdefault(when, []).append(number)
            code += routine.code
        return lambda pc, closure: self._watched(pc, code[pc], closure, marks.get(pc, {}))

    def _watched(
        self, pc: int, step: ins.Instruction, closure: Closure, marks: dict[When, list[int]]
    ) -> Closure:
        runs, answers = marks.get("runs"), marks.get("is answered")
        goes_on, jumps = marks.get("goes on"), marks.get("jumps", [])
        reach, asks, joins = self._reached.update, type(step) is ins.Ask, type(step) is ins.Join

        def watched(s: Position, f: Frame) -> int:
            if runs:
                reach(runs)
            # Other steps may lead to where an answer does, and so does the end of a `together`.
            if answers and self._following != pc and not (joins and s.seat is None):
                reach(answers)
            following: int = closure(s, f)
            if goes_on:
                reach(goes_on if following == pc + 1 else jumps)
            self._following = WAIT if asks else following
            return following

        return watched

    @property
    def count(self) -> int:
        """How many points have been reached."""
        return len(self._reached)

    @property
    def total(self) -> int:
        return len(self._numbers)

    def missed(self) -> list[Point]:
        """By file and line. What never happened stands for all that is within it."""
        unreached = [p for p, number in self._numbers.items() if number not in self._reached]
        idle = set(unreached)
        listed = [
            point for point in unreached if point.within not in idle or point.kind == "ending"
        ]
        return sorted(listed, key=lambda p: (p.place.file, p.place.line, p.place.column))

    def tally(self) -> dict[str, tuple[int, int]]:
        """For "steps", "branches" and so on: how many were reached, and how many there are."""
        return {
            plural: (len(self._reached.intersection(numbers)), len(numbers))
            for kind, plural in _PLURALS.items()
            if (numbers := [n for point, n in self._numbers.items() if point.kind == kind])
        }

    def summary(self) -> str:
        return ", ".join(f"{done}/{of} {plural}" for plural, (done, of) in self.tally().items())

    def to_json(self) -> dict[str, Any]:
        return {
            "reached": self.count,
            "total": self.total,
            "kinds": {name: {"reached": n, "total": of} for name, (n, of) in self.tally().items()},
            "missed": [point.to_json() for point in self.missed()],
        }


def _is_a_rule(program: Program, index: int) -> bool:
    """Not a scenario, a claim, a metric, or a routine that the language wrote to dispatch."""
    routine = program.routines[index]
    return not (
        index == program.setup
        or _is_the_lead(program, index)
        or (index > program.main and routine.name == "scenario")
        or any(claim.routine == index for claim in (*program.invariants, *program.possible))
        or (routine.returns is not None and routine.name in (*program.metrics, *program.endings))
        or any(isinstance(step, ins.Switch) for step in routine.code)
    )


def _is_the_lead(program: Program, index: int) -> bool:
    """Who is ahead is only for reports. A designer's own function may be called `lead` too."""
    if program.lead is None or program.routines[index].name != "lead":
        return index == program.lead
    parts = (part for step in program.routines[program.lead].code for part in ex.walk(step))
    return index == program.lead or any(
        isinstance(p, ex.Call) and p.routine == index for p in parts
    )


def _marks(program: Program, index: int) -> Iterator[_Mark]:
    """The language gives the instructions that it adds the very `Place` object of their cause."""
    if not _is_a_rule(program, index):
        return
    routine = program.routines[index]
    written = [
        (at, step)
        for at, step in enumerate(routine.code)
        if step.place is not routine.place or isinstance(step, ins.End)
    ]
    whole = _whole(program, routine) if index != program.main else None
    if whole and written:
        yield _Mark(0, "runs", whole)
    endings = {step.place for _, step in written if isinstance(step, ins.End)}
    for at, step in written:
        place = step.place
        itself = Point(place, "step", "this step never happened", whole)
        if isinstance(step, ins.End):
            message = f"the game never ended here, with `{program.endings[step.ending]}`"
            yield _Mark(at, "runs", Point(place, "ending", message, whole))
        elif isinstance(step, ins.JumpUnless):
            for when, message in _ways(routine.code, at, step):
                yield _Mark(at, when, Point(place, "branch", message, whole))
        elif _is_step(step, routine) and place not in endings:
            yield _Mark(at, "runs", itself)
        for branch in step.branches if isinstance(step, ins.Ask) and step.branches[1:] else ():
            message = f"nobody answered `{branch.name}`" if branch.name else "nobody chose anything"
            yield _Mark(
                branch.target, "is answered", Point(branch.place, "answer", message, itself)
            )


def _whole(program: Program, routine: ins.Routine) -> Point:
    row, _, column = routine.name.rpartition(".")
    timing, _, event = column.partition("_")
    if timing in ("after", "instead", "modify") and _text(routine.place) == event:
        whose = f"the trigger of `{row}`" if row else "this trigger"
        return Point(routine.place, "effect", f"{whose} was never set off")
    if row in program.endings and column == "score":
        return Point(routine.place, "function", "this `score` was never worked out")
    if row:
        return Point(routine.place, "effect", f"the `{column}` of `{row}` never happened")
    kind: Kind = "phase" if routine.is_phase else "function"
    return Point(routine.place, kind, f"`{routine.name}` never ran")


def _text(place: Place) -> str:
    start = place.column - 1 if place.caret is None else place.caret
    return place.source[start : start + place.width]


def _is_step(step: ins.Instruction, routine: ins.Routine) -> bool:
    if isinstance(step, ins.Jump):
        return _text(step.place) in ("break", "continue")
    if isinstance(step, ins.SetLocal):
        return not any(type(s) is ins.Next and s.place is step.place for s in routine.code)
    is_formula = isinstance(step, ins.Return) and len(routine.code) == 1
    return not is_formula and not isinstance(step, ins.Assert | ins.Next | ins.Roll)


def _ways(
    code: tuple[ins.Instruction, ...], at: int, test: ins.JumpUnless
) -> list[tuple[When, str]]:
    """Both ways of a designer's condition, and none for a counter or a test inside a built-in."""
    own = [type(step) if step.place is test.place else None for step in code]
    is_counter = (own[at - 1] is ins.SetLocal and test.target > at) or own[at + 1] is ins.Next
    if is_counter or {ins.Move, ins.Ask, ins.Invoke} & set(own) or test.target == at + 1:
        return []
    if test.target <= at:
        return [("goes on", "this `if` let no item in"), ("jumps", "this `if` kept no item out")]
    last = code[test.target - 1]
    if isinstance(last, ins.Jump) and last.target <= at and _text(last.place) != "continue":
        return [
            ("goes on", "this condition never let the loop go on"),
            ("jumps", "this condition never stopped the loop"),
        ]
    return [("goes on", "this `if` was never true"), ("jumps", "this `if` was never false")]
