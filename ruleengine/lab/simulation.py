"""Plays many games and adds up their results. The totals depend on the seed alone."""

from __future__ import annotations

import multiprocessing
import signal
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from typing import Any

from ruleengine.bots import Seat, bot_stream, make_bot
from ruleengine.engine.chance import derive
from ruleengine.engine.game import Game
from ruleengine.engine.position import Outcome
from ruleengine.program.model import Program

_BATCH = 100


@dataclass(frozen=True)
class Plan:
    games: int
    seed: int
    bots: tuple[str, ...]
    rotate: bool = False
    """Each game, the bots move one seat on."""

    def bots_in_game(self, number: int) -> tuple[str, ...]:
        shift = -number % len(self.bots) if self.rotate else 0
        return self.bots[shift:] + self.bots[:shift]


@dataclass
class Tally:
    """Exact sums, so that the order in which batches finish changes nothing."""

    games: int = 0
    decisions: int = 0
    sums: Counter[tuple[str, int | str]] = field(default_factory=Counter)
    squares: Counter[tuple[str, int | str]] = field(default_factory=Counter)
    wins: Counter[tuple[int, str, int]] = field(default_factory=Counter)
    """By seat, bot and the number who shared the win."""

    def add(self, outcome: Outcome, decisions: int, bots: tuple[str, ...]) -> None:
        self.games += 1
        self.decisions += decisions
        self.sums["ending", outcome.ending] += 1
        for what, values in (("score", outcome.scores), ("metric", outcome.metrics)):
            for index, value in enumerate(values):
                self.sums[what, index] += value
                self.squares[what, index] += value * value
        for seat in outcome.winners:
            self.wins[seat, bots[seat], len(outcome.winners)] += 1

    def merge(self, other: Tally) -> None:
        self.games += other.games
        self.decisions += other.decisions
        self.sums.update(other.sums)
        self.squares.update(other.squares)
        self.wins.update(other.wins)

    def mean(self, what: str, index: int) -> float:
        return self.sums[what, index] / self.games

    def deviation(self, what: str, index: int) -> float:
        spread = self.squares[what, index] * self.games - self.sums[what, index] ** 2
        return sqrt(spread / (self.games * max(1, self.games - 1)))

    def win_share(self, seat: int | None = None, bot: str | None = None) -> float:
        shares = (
            Fraction(count, sharers)
            for (winner, name, sharers), count in self.wins.items()
            if seat in (None, winner) and bot in (None, name)
        )
        return float(sum(shares) / self.games)


def play_out(game: Game, seed: int, bots: tuple[str, ...]) -> tuple[Outcome, int]:
    """One game's outcome, and how many answers were given."""
    if set(bots) == {"random"}:
        # Random players need no knowledge, and the game goes the same way without it.
        machine, streams = game.machine, [bot_stream(seed, seat) for seat in range(game.players)]
        with game.locating(None, seed):
            position = machine.new_position(seed, tracked=False)
        with game.locating(position, seed):
            machine.enter(position, game.program.main)
            while position.outcome is None:
                seat = position.waiting()[0] if position.forks else position.asked
                answers = position.thread(seat).answers or ()
                machine.answer(position, seat, streams[seat].below(len(answers)))
        return position.outcome, position.answered
    players = [make_bot(name, game) for name in bots]
    state = game.start(seed)
    while state.position.outcome is None:
        seat = state.to_act[0]
        state.apply(seat, players[seat].choose(Seat(state, seat)))
    return state.position.outcome, state.position.answered


def _play_batch(game: Game, plan: Plan, numbers: range) -> Tally:
    tally = Tally()
    for number in numbers:
        bots = plan.bots_in_game(number)
        tally.add(*play_out(game, derive(plan.seed, number), bots), bots)
    return tally


_worker_game: Game | None = None


def _start_worker(program: Program) -> None:
    global _worker_game
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker_game = Game(program)


def _worker_batch(plan: Plan, numbers: range) -> Tally:
    assert _worker_game is not None
    return _play_batch(_worker_game, plan, numbers)


def _batches(game: Game, plan: Plan, jobs: int) -> Iterator[Tally]:
    ranges = (range(n, min(n + _BATCH, plan.games)) for n in range(0, plan.games, _BATCH))
    if jobs == 1 or plan.games <= _BATCH:
        yield from (_play_batch(game, plan, numbers) for numbers in ranges)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (game.program,))
    running: deque[Future[Tally]] = deque()
    try:
        for numbers in ranges:
            running.append(pool.submit(_worker_batch, plan, numbers))
            if len(running) > 2 * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def simulate(
    game: Game, plan: Plan, jobs: int = 1, progress: Callable[[int], None] | None = None
) -> dict[str, Any]:
    """The summary that `simulate --json` prints."""
    for name in plan.bots:
        make_bot(name, game)
    total, started = Tally(), time.perf_counter()
    for tally in _batches(game, plan, jobs):
        total.merge(tally)
        if progress:
            progress(total.games)
    seconds, program = time.perf_counter() - started, game.program
    return {
        "game": game.name,
        "players": game.players,
        "options": game.options,
        "games": total.games,
        "seed": plan.seed,
        "engine": "interpreter",
        "seconds": seconds,
        "decisions": total.decisions,
        "seats": [
            {
                "bot": "rotating" if plan.rotate and len(set(plan.bots)) > 1 else bot,
                "win_share": total.win_share(seat),
                "mean_score": total.mean("score", seat),
                "sd_score": total.deviation("score", seat),
            }
            for seat, bot in enumerate(plan.bots)
        ],
        "bots": {
            bot: {"seats": count, "win_share": total.win_share(bot=bot) / count}
            for bot, count in Counter(plan.bots).items()
        },
        "endings": {
            name: total.mean("ending", index)
            for index, name in enumerate(program.endings)
            if total.sums["ending", index]
        },
        "metrics": {
            name: {"mean": total.mean("metric", index), "sd": total.deviation("metric", index)}
            for index, name in enumerate(program.metrics)
        },
    }
