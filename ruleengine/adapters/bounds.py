"""What holds for every play of a game: its payoffs, its length, its chance and its secrets.

A small game is walked whole, so its figures are exact. The others' come from the rules alone.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ruleengine.adapters.codes import bounds, face_count
from ruleengine.adapters.lengths import most_moves
from ruleengine.engine import Fixed, Game, State, Stream, Undecided
from ruleengine.engine.lowlevel import Fault, Position
from ruleengine.lab.transpositions import Transpositions
from ruleengine.program import limits
from ruleengine.program.analysis.intervals import Interval, Intervals, union
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_MOST_STEPS = 20_000
_TRACKED_STEP = 2
"""How many steps one counts as, where it keeps track of what the seats know."""
_MOST_HISTORIES = 2_000_000
_DEEPEST = 60
_PROBES = 8
_ANY_DRAWS = 2**30
"""The rules set no limit. OpenSpiel adds the length to this, in 32 bits."""


@dataclass(frozen=True)
class Bounds:
    lowest: float
    highest: float
    total: float | None
    """What the payoffs always add up to, if that is known."""
    moves: int
    draws: int
    outcomes: int
    """Of one draw. It is 0 in a game without chance."""


def _steps(program: Program) -> Iterator[tuple[int, ins.Instruction]]:
    return ((at, step) for at, routine in enumerate(program.routines) for step in routine.code)


class Utilities:
    """A game's payoffs, as they are or in zero-sum form."""

    def __init__(self, game: Game, zero_sum: bool, promised: float | None) -> None:
        self.players, self.zero_sum, self.promised = game.players, zero_sum, promised
        ends = [step for _, step in _steps(game.program) if isinstance(step, ins.End)]
        is_share = all(end.payoffs is None for end in ends)
        self.scale = Fraction(self.players, max(self.players - 1, 1)) if is_share else Fraction(1)
        """It makes a sole winner's zero-sum payoff 1."""
        self.cut_short = (promised or 0) / self.players
        """Each player's, when a game reaches the length limit."""

    def of(self, payoffs: Sequence[float]) -> list[float]:
        if not self.zero_sum:
            return list(payoffs)
        # Shares of a win, such as thirds, are made exact so that a draw gives exactly 0.
        exact = [Fraction(payoff).limit_denominator(self.players) for payoff in payoffs]
        mean = sum(exact) / Fraction(self.players)
        return [float((payoff - mean) * self.scale) for payoff in exact]

    def within(self, low: float, high: float) -> tuple[float, float]:
        """Their bounds, given those of the game's own payoffs."""
        if self.zero_sum:
            high = float(Fraction(high - low) * (self.players - 1) / self.players * self.scale)
            low = -high
        return low, high


def game_bounds(game: Game, utilities: Utilities) -> Bounds:
    intervals = Intervals(game.program)
    outcomes = max(_outcome_counts(game.program, intervals), default=0)
    try:
        walk = _Walk(game)
        moves, draws = walk.longest()
    except (_TooLarge, Fault):  # A fault is reported to whoever plays that line.
        low, high = utilities.within(*_payoff_range(game.program, intervals))
        moves = int(min(most_moves(game.program, intervals), limits.ANSWERS_PER_GAME))
        if moves == limits.ANSWERS_PER_GAME:
            low, high = min(low, utilities.cut_short), max(high, utilities.cut_short)
        draws, total = _ANY_DRAWS if outcomes else 0, None
    else:
        results = [utilities.of(payoffs) for payoffs in walk.payoffs]
        low, high = min(map(min, results)), max(map(max, results))
        totals = {round(sum(result), 9) for result in results}
        total, outcomes = totals.pop() if len(totals) == 1 else None, walk.outcomes
    # OpenSpiel wants the least and the greatest to differ.
    return Bounds(low, high if high > low else low + 1, total, moves, draws, outcomes)


def has_secrets(program: Program) -> bool:
    """Whether a seat can be asked something without knowing all that has happened."""
    families = [family for family in program.zones + program.variables if not family.is_reserve]
    if any(family.seen_by != "everyone" for family in families):
        return True
    return any(
        isinstance(step, ins.Fork)
        or (isinstance(step, ins.Ask) and step.secret)
        or (isinstance(step, ins.Roll) and step.audience is not None)
        for _, step in _steps(program)
    )


def _outcome_counts(program: Program, intervals: Intervals) -> Iterator[int]:
    for routine, step in _steps(program):
        if isinstance(step, ins.Roll):
            yield int(min(bounds(intervals, step.outcomes, routine).length, limits.LIST_LENGTH))
        elif isinstance(step, ins.Shuffle):
            yield from (face_count(program, kind) for kind in program.tables if kind.pieces)


def _payoff_range(program: Program, intervals: Intervals) -> tuple[float, float]:
    found = union(
        Interval(0, 1) if step.payoffs is None else bounds(intervals, step.payoffs, routine)
        for routine, step in _steps(program)
        if isinstance(step, ins.End)
    )
    largest = limits.LARGEST_NUMBER
    return (0, 0) if found.is_empty else (max(found.low, -largest), min(found.high, largest))


class _TooLarge(Exception):
    pass


class _Walk:
    """Every answer and every draw, with positions that play on alike taken once."""

    def __init__(self, game: Game) -> None:
        self.game, self.machine = game, game.machine
        self.payoffs: set[tuple[float, ...]] = set()
        self.outcomes = self._taken = 0
        self._known: dict[Hashable, tuple[int, int]] = {}
        self._is_tracked = any(isinstance(step, ins.Shuffle) for _, step in _steps(game.program))
        """A card is drawn when it is first shown or named, which happens only with knowledge."""

    def longest(self) -> tuple[int, int]:
        """The most moves, and the most draws, in one game."""
        if any(isinstance(s, ins.Ask) and s.is_always_wide for _, s in _steps(self.game.program)):
            raise _TooLarge
        self._refuse_if_large()
        self._key = Transpositions(self.machine).key
        start = self.machine.new_position(0, self._is_tracked)
        return self._after(start, [partial(self.machine.enter, routine=self.game.program.main)], 0)

    def _refuse_if_large(self) -> None:
        """Estimates the number of histories from a few random ones (Knuth, 1975)."""
        probe, histories = _Probe(), 0
        for _ in range(_PROBES):
            probe.ways, position = 1, self.machine.new_position(0, False, probe)
            self.machine.enter(position, self.game.program.main)
            while position.outcome is None:
                seat = position.waiting()[0]
                self.machine.answer(position, seat, probe.pick(self._answers(position, seat)))
                if position.answered > _DEEPEST:
                    raise _TooLarge
            histories += probe.ways
        if histories > _MOST_HISTORIES * _PROBES:
            raise _TooLarge

    def _answers(self, position: Position, seat: int) -> int:
        thread = position.thread(seat)
        if self.machine.questions[thread.pc].step.is_wide:
            state = State(self.game, position, 0)
            if len(set(state.action_ids(seat))) != len(state.legal_actions(seat)):
                raise _TooLarge  # A number that is given digit by digit takes several moves.
        return len(thread.answers or ())

    def _below(self, position: Position, depth: int) -> tuple[int, int]:
        if position.outcome is not None:
            self.payoffs.add(tuple(State(self.game, position, 0).payoffs or ()))
            return 0, 0
        if (key := self._key(position)) not in self._known:
            seat = position.waiting()[0]
            indexes = range(self._answers(position, seat))
            acts = [partial(self.machine.answer, seat=seat, index=index) for index in indexes]
            moves, draws = self._after(position, acts, depth + 1)
            self._known[key] = moves + 1, draws
        return self._known[key]

    def _after(
        self, position: Position, acts: Sequence[Callable[[Position], None]], depth: int
    ) -> tuple[int, int]:
        """Runs each act again for every way that chance can go during it."""
        moves = draws = 0
        pending = [(act, dict[str, str]()) for act in acts]
        while pending:
            act, fixed = pending.pop()
            self._taken += _TRACKED_STEP if self._is_tracked else 1
            if self._taken > _MOST_STEPS or max(depth, len(fixed)) > _DEEPEST:
                raise _TooLarge
            copy = position.clone()
            for thread in copy.with_forks():
                thread.oracle = Fixed(fixed, strict=True)
            try:
                act(copy)
                if self._is_tracked and copy.unsettled and copy.outcome is None:
                    State(self.game, copy, 0).prompt(copy.waiting()[0])
            except Undecided as draw:
                outcomes = _different(draw.outcomes)
                self.outcomes = max(self.outcomes, len(outcomes))
                pending += [(act, {**fixed, str(draw.draw): outcome}) for outcome in outcomes]
                continue
            below = self._below(copy, depth)
            moves, draws = max(moves, below[0]), max(draws, below[1] + len(fixed))
        return moves, draws


def _different(outcomes: Sequence[str]) -> list[str]:
    if len(outcomes) > limits.LIST_LENGTH:
        raise _TooLarge
    return sorted(set(outcomes))


class _Probe:
    """Picks at random, and multiplies up the number of ways that there were."""

    def __init__(self) -> None:
        self.ways, self._stream = 1, Stream(0, "bounds")

    def pick(self, count: int) -> int:
        self.ways *= count
        if self.ways > _MOST_HISTORIES * _PROBES:
            raise _TooLarge
        return self._stream.below(count)

    def answer(self, draw: object, outcomes: Sequence[str]) -> str:
        different = _different(outcomes)
        return different[self.pick(len(different))]
