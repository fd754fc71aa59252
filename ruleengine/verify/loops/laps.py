"""A lap is the answers of one time round a loop, in a form that fits each later time too."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ruleengine.engine import Game
from ruleengine.engine.lowlevel import Answer, Position
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.values import NONE
from ruleengine.verify.counterexamples.plans import Pick
from ruleengine.verify.loops.counters import Counters

Row: TypeAlias = tuple[int, int]
"""The number of a table, and of a row in it."""


class Step(NamedTuple):
    """An answer. A piece is named by its face and its zone, so that any copy there will do."""

    seat: int
    question: str
    """Where it is written, which is the same for each player count and each caller."""
    branch: int
    values: tuple[Hashable, ...]


Lap: TypeAlias = tuple[Step, ...]


class Rules:
    """One set-up's game, played with no knowledge tracked. It counts the answers that it takes."""

    def __init__(self, game: Game) -> None:
        self.game, self.machine, self.program = game, game.machine, game.program
        self.counters = Counters(game.machine)
        self.answers = 0
        self._questions: dict[int, tuple[str, list[tuple[str, ...]]]] = {}

    def answer(self, position: Position, index: int) -> None:
        """Answers for the first seat that is waiting. Raises `Fault` if a rule fails."""
        self.answers += 1
        self.machine.answer(position, asked(position).asked, index)

    def ask(self, thread: Position) -> Ask:
        return self.machine.questions[thread.pc].step

    def _question(self, thread: Position) -> tuple[str, list[tuple[str, ...]]]:
        """The waiting question's name, and the base type of each field of each branch."""
        if (found := self._questions.get(thread.pc)) is None:
            ask = self.ask(thread)
            bases: list[tuple[str, ...]] = [
                tuple(field.type.base for field in branch.fields) for branch in ask.branches
            ]
            found = self._questions[thread.pc] = str(ask.place), bases
        return found

    def question(self, thread: Position) -> str:
        return self._question(thread)[0]

    def step(self, thread: Position, answer: Answer) -> Step:
        name, bases = self._question(thread)
        values: tuple[Hashable, ...] = answer[1:]
        if "piece" in bases[answer[0]]:
            values = tuple(
                (thread.faces[v], thread.where[v]) if base == "piece" and v != NONE else v
                for base, v in zip(bases[answer[0]], answer[1:], strict=True)
            )
        return Step(thread.asked, name, answer[0], values)

    def rows(self, thread: Position, answer: Answer) -> Iterator[Row]:
        """The rows that the answer names, as pieces or as themselves."""
        fields = self.ask(thread).branches[answer[0]].fields
        for field, value in zip(fields, answer[1:], strict=True):
            if value != NONE and field.type.base == "piece":
                yield self.row_of(value)
            elif value != NONE and field.type.base == "row":
                yield field.type.table, value

    def row_of(self, piece: int) -> Row:
        table = self.machine.layout.piece_table[piece]
        return table, self.program.faces[piece] % len(self.program.tables[table].ids)

    def index_of(self, thread: Position, step: Step) -> int | None:
        """Where the step is among the answers on offer, if it is.

        An amount that can no longer be given, such as a bid that has been beaten, gives way to the
        first that can.
        """
        name, bases = self._question(thread)
        if step.seat != thread.asked or step.question != name:
            return None
        offered = [(n, a) for n, a in enumerate(thread.answers or ()) if a[0] == step.branch]
        for index, answer in offered:
            if self.step(thread, answer) == step:
                return index
        return offered[0][0] if offered and bases[step.branch] == ("number",) else None

    def index_like(self, thread: Position, pick: Pick) -> int:
        """As `Pick.among`, but another copy of the same piece will do."""
        answers = thread.answers or ()
        if pick.answer is not None and pick.answer not in answers:
            bases, faces = self._question(thread)[1], thread.faces
            for index, answer in enumerate(answers):
                if answer[0] == pick.answer[0] and len(answer) == len(pick.answer):
                    pairs = zip(bases[answer[0]], answer[1:], pick.answer[1:], strict=True)
                    if all(
                        a == b
                        or (base == "piece" and b in range(len(faces)) and faces[a] == faces[b])
                        for base, a, b in pairs
                        if a != NONE
                    ):
                        return index
        return pick.among(answers)

    def outline(self, position: Position) -> Hashable:
        """Equal wherever a loop may have come round, and quick to work out.

        It leaves out numbers, the order of zones and all that frames hold, so none of those can
        hide a loop. It is equal at many other positions too: only repeating the answers tells.
        """
        thread = asked(position)
        sizes = tuple(map(len, thread.zones))
        return thread.asked, thread.pc, sizes, self.counters.others(thread.values)


def asked(position: Position) -> Position:
    """The position as it is for the first seat that is waiting."""
    return position.thread(position.waiting()[0]) if position.forks else position


def names_pieces(steps: Sequence[Step]) -> bool:
    return any(isinstance(value, tuple) for step in steps for value in step.values)


def drivers(lap: Lap) -> list[int]:
    return sorted({step.seat for step in lap})
