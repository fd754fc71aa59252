"""Plays many games and adds up their results. The totals depend on the seed alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from math import inf, sqrt
from typing import Any

from ruleengine.bots import Seat, bot_stream, make_bot
from ruleengine.bots.lineups import native_players
from ruleengine.bots.training import Training, adopt
from ruleengine.engine import Game, Outcome, derive, find_answer
from ruleengine.engine.lowlevel import Position, shortlists
from ruleengine.lab.playing.batches import Batches, processes
from ruleengine.lab.playing.trainees import Trainees, train_bots
from ruleengine.native.arena.games import NO_LIMIT, Batch, Lineup, batches
from ruleengine.native.engines import native_game
from ruleengine.native.game import Result, building
from ruleengine.native.learning.policy import Policy
from ruleengine.native.playouts import Playouts, Totals
from ruleengine.program.limits import WORK_BETWEEN_ANSWERS

ROTATING = "rotating"
"""Stands for a seat's bot in the summary, when different bots took that seat in turn."""
_GAMES_PER_CALL = 4096
_SECONDS_A_GAME, _SECONDS_AN_ANSWER, _SECONDS_A_UNIT_OF_WORK = 5e-5, 1e-5, 1e-7
"""On the interpreter, fitted to random play of the bundled games."""
_SECONDS_A_BOT_S_ANSWER = 1e-4


@dataclass(frozen=True)
class Plan:
    """What `simulate` is to play."""

    games: int
    seed: int
    bots: tuple[str, ...]
    rotate: bool = False
    """Each game, the bots move one seat on."""
    engine: str = "auto"

    @property
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def turns(self) -> int:
        """How many games it takes for the bots to be back in their first seats."""
        return len(self.bots) if self.rotate else 1

    def bots_in_game(self, number: int) -> tuple[str, ...]:
        shift = -number % len(self.bots) if self.rotate else 0
        return self.bots[shift:] + self.bots[:shift]


@dataclass
class SimulationTotals:
    """Whole-number sums over games, so that the order of the batches changes nothing."""

    games: int = 0
    decisions: int = 0
    handed_back: int = 0
    """Games that C began, and left to the interpreter."""
    sums: Counter[tuple[str, int | str]] = field(default_factory=Counter)
    squares: Counter[tuple[str, int | str]] = field(default_factory=Counter)
    wins: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """By seat, by the bot's place in the plan, and by the number who shared the win."""

    def add(self, outcome: Outcome, decisions: int, turn: int) -> None:
        """In this game, the bots had moved `turn` seats on."""
        players = len(outcome.scores)
        self.games += 1
        self.decisions += decisions
        self.sums["ending", outcome.ending] += 1
        for what, values in (("score", outcome.scores), ("metric", outcome.metrics)):
            for index, value in enumerate(values):
                self.sums[what, index] += value
                self.squares[what, index] += value * value
        for seat, score in enumerate(outcome.scores):
            self.sums["bot score", (seat - turn) % players] += score
        for seat in outcome.winners:
            self.wins[seat, (seat - turn) % players, len(outcome.winners)] += 1

    def add_totals(self, totals: Totals, turn: int) -> None:
        """As `add`, for games that C has already summed."""
        players = len(totals.wins)
        self.games += sum(totals.endings)
        self.decisions += totals.answers
        for ending, count in enumerate(totals.endings):
            self.sums["ending", ending] += count
        for at, (total, square) in enumerate(zip(totals.sums, totals.squares, strict=True)):
            key = ("score", at) if at < players else ("metric", at - players)
            self.sums[key] += total
            self.squares[key] += square
        for seat, counts in enumerate(totals.wins):
            self.sums["bot score", (seat - turn) % players] += totals.sums[seat]
            for sharers, count in enumerate(counts, 1):
                self.wins[seat, (seat - turn) % players, sharers] += count

    def merge(self, other: SimulationTotals) -> None:
        self.games += other.games
        self.decisions += other.decisions
        self.handed_back += other.handed_back
        self.sums.update(other.sums)
        self.squares.update(other.squares)
        self.wins.update(other.wins)

    def mean(self, what: str, index: int) -> float:
        return self.sums[what, index] / self.games

    def deviation(self, what: str, index: int) -> float:
        spread = self.squares[what, index] * self.games - self.sums[what, index] ** 2
        return sqrt(spread / (self.games * max(1, self.games - 1)))

    def win_share(self, seat: int) -> float:
        wins = self.wins.items()
        return float(
            sum(Fraction(n, k) for (winner, _, k), n in wins if winner == seat) / self.games
        )

    def of_bot(self, places: list[int]) -> dict[str, float]:
        """The figures, for each seat held, of the bot that has those places in the plan."""
        wins = sum(Fraction(n, k) for (_, place, k), n in self.wins.items() if place in places)
        score = sum(self.sums["bot score", place] for place in places)
        return {
            "seats": len(places),
            "win_share": float(wins / self.games) / len(places),
            "mean_score": score / self.games / len(places),
        }


def play_through(
    game: Game,
    seed: int,
    bots: tuple[str, ...],
    engine: str = "auto",
    on_answer: Callable[[Position, int, int], None] | None = None,
    tracked: bool = False,
) -> Position:
    """One game, to its end. `engine` is what bots search with.

    `on_answer` is given the position, the seat and the answer's index, before it is taken.
    Random players need no knowledge, so their game is `tracked` only on request.
    """
    machine = game.machine
    if set(bots) == {"random"}:
        streams = [bot_stream(seed, seat) for seat in range(game.players)]
        with game.locating(None, seed):
            position = machine.new_position(seed, tracked)
        with game.locating(position, seed):
            machine.enter(position, game.program.main)
            while position.outcome is None:
                seat = position.waiting()[0] if position.forks else position.asked
                indexes = shortlists.every_index(position.thread(seat).answers or ())
                index = indexes[streams[seat].below(len(indexes))]
                if on_answer:
                    on_answer(position, seat, index)
                machine.answer(position, seat, index)
        return position
    players = [make_bot(name, game, engine) for name in bots]
    state, on_forced = game.start(seed), machine.on_forced
    while not state.is_over:
        seat = state.to_act[0]
        machine.on_forced = None  # What a bot imagines does not count.
        action = players[seat].choose(Seat(state, seat))
        machine.on_forced = on_forced
        if on_answer:
            on_answer(state.position, seat, find_answer(state, seat, action)[0])
        state.apply(seat, action)
    return state.position


def play_out(game: Game, seed: int, bots: tuple[str, ...], engine: str = "auto") -> Result:
    """One game's outcome, and how many answers were given."""
    position = play_through(game, seed, bots, engine)
    assert position.outcome is not None
    return position.outcome, position.answered


def playouts(game: Game, plan: Plan, numbers: range) -> Iterator[Playouts]:
    """Plays the numbered games in the playout build. Yields nothing unless all play at random."""
    native = native_game(game.program, plan.engine, playouts=True) if plan.is_random else None
    if native is None:
        return
    for start in range(0, len(numbers), _GAMES_PER_CALL):
        played = Playouts(native, plan.seed, numbers[start : start + _GAMES_PER_CALL])
        native = played.native
        yield played


def arena_batches(
    game: Game, plan: Plan, numbers: range, is_traced: bool = False, limit: int = NO_LIMIT
) -> Iterator[Batch]:
    """Plays the numbered games in the arena build. Yields nothing if they are not for C."""
    if plan.engine == "interpreter" or game.machine.watcher:
        return
    with building():
        players = native_players(plan.bots, game, plan.engine)
    if players and (native := native_game(game.program, plan.engine, arena=True)):
        lineup = Lineup(players, plan.seed, plan.rotate, is_traced, limit)
        yield from batches(native, lineup, numbers)


def _interpreted(game: Game, plan: Plan, number: int) -> Result:
    """Plays one game in the interpreter. It also replays any that C gave up on, for the fault."""
    return play_out(game, derive(plan.seed, number), plan.bots_in_game(number), plan.engine)


def _tally(
    plan: Plan, policies: dict[Training, Policy], game: Game, numbers: range
) -> SimulationTotals:
    with building():
        for training, policy in policies.items():
            adopt(game.program, training, policy)
    tally, left = SimulationTotals(), []
    for lean in playouts(game, plan, numbers):
        tally.add_totals(lean.totals(), 0)
        left += lean.unfinished()
    for batch in () if plan.is_random else arena_batches(game, plan, numbers):
        for turn in range(plan.turns):
            tally.add_totals(batch.totals(turn, plan.turns), turn)
        left += [batch.numbers[at] for at, _ in batch.unfinished()]
    tally.handed_back = len(left)
    for number in left if left or tally.games else numbers:
        tally.add(*_interpreted(game, plan, number), number % plan.turns)
    return tally


def _engine_for(game: Game, plan: Plan, trainees: Trainees) -> str:
    """The engine that `auto` stands for. Compiles the C, if that is chosen."""
    if plan.engine == "interpreter" or game.machine.watcher or not trainees.has_compiler:
        return "interpreter"
    is_whole = native_players(plan.bots, game, plan.engine) is not None
    thinks = bool(trainees.policies) or any(map(_searches, plan.bots))
    if not is_whole and not thinks:
        return "interpreter"
    seconds = inf
    if not thinks and plan.engine == "auto":
        seconds = plan.games * _guessed_seconds(game, plan)
    arena = (is_whole and not plan.is_random) or bool(trainees.policies)
    native = native_game(game.program, plan.engine, seconds, arena, plan.is_random)
    return "native" if native else "interpreter"


def _guessed_seconds(game: Game, plan: Plan) -> float:
    """Of the first game on the interpreter. It counts work, so a busy machine guesses the same."""
    work_left: list[int] = []

    def note(position: Position, seat: int, _: int) -> None:
        work_left.append(position.thread(seat).work)

    end = play_through(game, derive(plan.seed, 0), plan.bots_in_game(0), plan.engine, note)
    work = sum(WORK_BETWEEN_ANSWERS - left for left in (*work_left, end.work))
    an_answer = _SECONDS_AN_ANSWER if plan.is_random else _SECONDS_A_BOT_S_ANSWER
    return _SECONDS_A_GAME + end.answered * an_answer + work * _SECONDS_A_UNIT_OF_WORK


def _searches(bot: str) -> bool:
    return any(part.partition(":")[0].strip() in ("greedy", "mcts") for part in bot.split("+"))


def simulate(
    game: Game, plan: Plan, jobs: int = 1, progress: Callable[[int], None] | None = None
) -> dict[str, Any]:
    """The summary that `simulate --json` prints."""
    trainees, total = train_bots(game, plan.bots, plan.engine), SimulationTotals()
    names, plan = plan.bots, replace(plan, bots=trainees.bots)
    plan = replace(plan, engine=_engine_for(game, plan, trainees))
    with processes(min(jobs, plan.games)) as workers:
        shared = Batches(game, partial(_tally, plan, trainees.policies), workers)
        for tally in shared.over(range(plan.games)):
            total.merge(tally)
            if progress:
                progress(total.games)
    program = game.program
    return {
        "game": game.name,
        "players": game.players,
        "options": game.settings,
        "games": total.games,
        "seed": plan.seed,
        "engine": plan.engine,
        "handed_back": total.handed_back,
        "seconds": shared.seconds,
        "decisions": total.decisions,
        "seats": [
            {
                "bot": ROTATING if plan.rotate and len(set(names)) > 1 else bot,
                "win_share": total.win_share(seat),
                "mean_score": total.mean("score", seat),
                "sd_score": total.deviation("score", seat),
            }
            for seat, bot in enumerate(names)
        ],
        "bots": {
            bot: total.of_bot([place for place, name in enumerate(names) if name == bot])
            for bot in dict.fromkeys(names)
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
