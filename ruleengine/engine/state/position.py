"""The position in the rules, as plain data that can be copied at any question."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from ruleengine.engine.state.chance import Oracle, mix
from ruleengine.engine.state.events import Event, Log
from ruleengine.engine.state.knowledge import Knowledge
from ruleengine.engine.state.layout import Layout
from ruleengine.program import limits

WAIT = -1
"""What an instruction gives in place of a program counter when the rules stop running."""

Frame: TypeAlias = list[Any]
"""A routine's locals. One more entry at the end holds a result, or what a join has still to do."""

Answer: TypeAlias = tuple[int, ...]
"""The number of a branch, then the value of each of its fields."""


class KnownAnswer(NamedTuple):
    """An answer by its values, and the program counter of its question."""

    pc: int
    answer: Answer


class Unsettled(NamedTuple):
    """The stretch of a shuffled zone whose order nothing has needed yet."""

    low: int
    high: int
    key: int
    turn: int
    depth: int


class Outcome(NamedTuple):
    ending: int
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    payoffs: tuple[int, ...] | None
    metrics: tuple[int, ...]


class Position:
    """The whole state of a game: variables, zones, the call stack and the question that waits.

    With `knowledge` set to None, nothing is tracked or logged, and the game plays the same.
    """

    __slots__ = (
        "answered",
        "answers",
        "asked",
        "depth",
        "excused",
        "faces",
        "forks",
        "frame",
        "given",
        "is_guess",
        "knowledge",
        "layout",
        "log",
        "oracle",
        "outcome",
        "overtime",
        "pc",
        "put_off",
        "rolls",
        "seat",
        "seed",
        "stack",
        "stored",
        "turns",
        "unsettled",
        "values",
        "where",
        "work",
        "zones",
    )

    def __init__(self, layout: Layout, seed: int, oracle: Oracle | None = None) -> None:
        program = layout.program
        self.layout = layout
        self.values: list[Any] = [0] * len(layout.slot_family)
        contents: list[list[int]] = [[] for _ in layout.zone_family]
        for piece, zone in enumerate(program.homes):
            contents[zone].append(piece)
        self.zones = [tuple(pieces) for pieces in contents]
        self.where = list(program.homes)
        self.faces = program.faces
        self.unsettled: dict[int, Unsettled] = {}
        self.seed = mix(seed)
        self.turns: dict[int, int] = {}
        """How often each stream of chance has been used, by its key."""
        self.oracle = oracle
        self.is_guess = False
        """Whether a search is imagining this game."""
        self.rolls = 0
        self.pc = 0
        self.frame: Frame = []
        self.stack: list[tuple[int, Frame, int | None]] = []
        self.depth = 0
        self.work = limits.WORK_BETWEEN_ANSWERS
        self.overtime: tuple[int, int] | None = None
        """The laps since the last answer, and the work that was left at the first of them."""
        self.answered = 0
        self.asked = -1
        self.answers: list[Answer] | None = None
        self.outcome: Outcome | None = None
        self.knowledge: Knowledge | None = None
        self.log: Log = None
        self.excused: frozenset[str] = frozenset()
        """Invariants that a scenario's made-up position does not keep."""
        self.forks: dict[int, Position] | None = None
        """During `together`, each seat's own copy, while this one stays as it was on entry."""
        self.seat: int | None = None
        """In such a copy, whose it is."""
        self.put_off: tuple[tuple[Any, ...], ...] = ()
        self.stored: dict[int, bool] | None = None
        self.given: tuple[KnownAnswer, ...] = ()
        """In such a copy, with knowledge, what its seat has answered. A search repeats that."""

    def is_in_reserve(self, piece: int | None) -> bool:
        return piece is not None and self.layout.zone_family[self.where[piece]].is_reserve

    def clone(self) -> Position:
        twin = Position.__new__(Position)
        twin.layout, twin.faces, twin.seed, twin.oracle = (
            self.layout,
            self.faces,
            self.seed,
            self.oracle,
        )
        twin.values, twin.zones, twin.where = self.values[:], self.zones[:], self.where[:]
        twin.unsettled, twin.turns = self.unsettled.copy(), self.turns.copy()
        twin.pc, twin.frame, twin.depth, twin.work = self.pc, self.frame[:], 0, self.work
        twin.stack = [(pc, frame[:], result) for pc, frame, result in self.stack]
        twin.answered, twin.asked, twin.answers = self.answered, self.asked, self.answers
        twin.outcome, twin.overtime = self.outcome, self.overtime
        twin.knowledge = self.knowledge.clone() if self.knowledge else None
        twin.log, twin.excused = self.log, self.excused
        twin.forks = self.forks and {seat: fork.clone() for seat, fork in self.forks.items()}
        twin.seat, twin.put_off, twin.rolls = self.seat, self.put_off, self.rolls
        twin.stored = None if self.stored is None else self.stored.copy()
        twin.given, twin.is_guess = self.given, self.is_guess
        return twin

    def record(self, event: Event) -> None:
        self.log = (event, self.log)

    def thread(self, seat: int) -> Position:
        """The position as it is for that seat: its own copy during `together`."""
        return self.forks.get(seat, self) if self.forks else self

    def with_forks(self) -> tuple[Position, ...]:
        return self, *(self.forks or {}).values()

    def waiting(self) -> list[int]:
        """The seats that have a question to answer."""
        if self.forks:
            return [seat for seat, fork in self.forks.items() if fork.answers is not None]
        return [] if self.answers is None else [self.asked]

    def future_key(self) -> tuple[Any, ...]:
        """Equal for positions from which the rules must play on alike, given the same chance."""
        return (
            self.pc,
            tuple(self.values),
            tuple(self.zones),
            tuple(self.frame),
            tuple((pc, tuple(frame)) for pc, frame, _ in self.stack),
            tuple((zone, rest.low, rest.high) for zone, rest in self.unsettled.items()),
            self.forks and tuple(fork.future_key() for fork in self.forks.values()),
            self.put_off,
            self.outcome,
        )
