"""Finds which step of an edited routine, or which trigger, is which of the old ones."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import Origin, StepRef

T = TypeVar("T")


@dataclass(eq=False)
class Step:
    """One written step of one routine. A YAML alias that is used twice gives two."""

    ref: StepRef
    parent: Step | None
    answer: str | None
    """The answer that it follows, if its parent asks a question."""
    questions: list[str] = field(default_factory=list)
    work: set[str] = field(default_factory=set)
    """Whether it asks, loops or plays together, and the names of what it runs."""
    before: Step | None = None
    after: Step | None = None

    @property
    def code(self) -> str:
        return _squeezed(self.ref.heading)

    def around(self) -> list[Step]:
        """Itself, and then the steps that it is inside."""
        return [self, *self.parent.around()] if self.parent else [self]


class Outline:
    """The steps of a routine, in the order in which they are written."""

    def __init__(self, program: Program, routine: ins.Routine) -> None:
        self.steps: list[Step] = []
        self._by_identity: dict[int, Step] = {}
        self._answers: dict[int, str] = {}
        branches = {
            branch.target: (id(step.origin.step), branch.name)
            for step in routine.code
            if isinstance(step, ins.Ask)
            for branch in step.branches
        }
        for at, instruction in enumerate(routine.code):
            if at in branches:
                asker, self._answers[asker] = branches[at]
            if step := self._entered(instruction.origin.step):
                _note_work(step, program, instruction, at)

    def _entered(self, ref: StepRef | None) -> Step | None:
        if ref is not None and id(ref) not in self._by_identity:
            step = Step(ref, self._entered(ref.parent), self._answers.get(id(ref.parent)))
            if self.steps:
                step.before, self.steps[-1].after = self.steps[-1], step
            self.steps.append(step)
            self._by_identity[id(ref)] = step
        return self.step(ref)

    def step(self, ref: StepRef | None) -> Step | None:
        return self._by_identity.get(id(ref))


def _note_work(step: Step, program: Program, instruction: ins.Instruction, at: int) -> None:
    match instruction:
        case ins.Ask():
            step.questions.append(instruction.id)
            step.work.add("asks")
        case ins.Fork():
            step.work.add("together")
        case ins.Jump() if instruction.target <= at and instruction.origin.role == "support":
            step.work.add("loops")
        case ins.Invoke() if program.routines[instruction.routine].kind != "move_event":
            callee = program.routines[instruction.routine]
            if not callee.is_pure:
                step.work.add(f"runs {callee.name}")


def pair_steps(old: Outline, new: Outline) -> dict[Step, Step]:
    """For each old step that is still there, the new one. Surer signs are tried first."""
    pairs: dict[Step, Step] = {}

    def beside(sign: Callable[[Step], Hashable], side: str) -> Callable[[Step], Hashable]:
        """The sign, among steps that have the same neighbour on that side."""

        def key(step: Step) -> Hashable:
            neighbour = getattr(step, side)
            return sign(step) and (sign(step), pairs.get(neighbour, neighbour))

        return key

    def code(step: Step) -> Hashable:
        return step.code

    def work(step: Step) -> Hashable:
        return frozenset(step.work) or step.ref.heading.partition(" ")[0]

    signs: list[Callable[[Step], Hashable]] = [
        lambda step: step.ref.id,
        code,
        beside(lambda step: (step.code, step.answer), "parent"),
        beside(code, "before"),
        beside(code, "after"),
        beside(work, "before"),
        beside(work, "after"),
        lambda step: tuple(step.questions),
    ]
    while any(pair_by(sign, old.steps, new.steps, pairs) for sign in signs):
        pass
    return pairs


def pair_triggers(old: Program, new: Program) -> dict[int, int]:
    """For the number of each old trigger that is still there, its new number."""

    def event(number: int) -> Hashable:
        origin = origins[number]
        assert origin.trigger is not None
        return origin.row, origin.trigger.timing, origin.trigger.event

    def heading(number: int) -> Hashable:
        trigger = origins[number].trigger
        assert trigger is not None
        return event(number), _squeezed(trigger.heading)

    olds, news = _triggers(old), {~number: each for number, each in _triggers(new).items()}
    origins = olds | news
    pairs: dict[int, int] = {}
    for sign in (heading, event):
        pair_by(sign, olds, news, pairs)
    return {number: ~other for number, other in pairs.items()}


def _triggers(program: Program) -> dict[int, Origin]:
    origins = (routine.origin for routine in program.routines)
    found = {origin.trigger.number: origin for origin in origins if origin.trigger}
    return dict(sorted(found.items()))


def pair_by(
    sign: Callable[[T], Hashable], old: Iterable[T], new: Iterable[T], pairs: dict[T, T]
) -> bool:
    """Pairs in order those that have one sign, where both sides have as many of them left."""
    groups: defaultdict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
    taken = {*pairs, *pairs.values()}
    for side, things in enumerate((old, new)):
        for thing in things:
            if thing not in taken and (key := sign(thing)):
                groups[key][side].append(thing)
    count = len(pairs)
    for olds, news in groups.values():
        if len(olds) == len(news):
            pairs.update(zip(olds, news, strict=True))
    return len(pairs) > count


def _squeezed(code: str) -> str:
    return "".join(code.split())
