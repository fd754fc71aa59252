"""A numbered series of games between given bots, and what is kept of each."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import repeat
from typing import Literal, NamedTuple

from ruleengine.engine import Game, Outcome, RuleFault, derive, win_shares
from ruleengine.engine.lowlevel import Position
from ruleengine.i18n import best_language, languages, speaking
from ruleengine.lab.playing.native_traces import read_traces
from ruleengine.lab.playing.simulation import Plan, arena_batches, play_through
from ruleengine.lab.playing.tracing import Trace, Tracer
from ruleengine.native.arena.games import CUT_OFF, Batch
from ruleengine.program.limits import ANSWERS_PER_GAME

Status = Literal["finished", "cut_off", "fault"]


@dataclass(frozen=True)
class Match:
    """The settings that, with the rules, decide every game of a series.

    The engine and the workers make no difference to the results.
    """

    bots: tuple[str, ...]
    seed: int
    rotate: bool = False
    watched: bool = False
    """Whether each game is traced."""
    limit: int = ANSWERS_PER_GAME
    """A game is cut off after this many answers."""

    def plan(self, engine: str = "auto") -> Plan:
        return Plan(0, self.seed, self.bots, self.rotate, engine)


class GameResult(NamedTuple):
    """The result of one numbered game, as it is stored."""

    number: int
    status: Status
    answers: int
    outcome: Outcome | None = None
    trace: Trace | None = None
    fault: str = ""
    """The diagnostic as it is printed. It is stored, so it is in English whoever played it."""

    @property
    def fault_place(self) -> str:
        """The `FILE:LINE:COLUMN` that every printed diagnostic starts with."""
        return self.fault.partition(": ")[0]

    @property
    def shares(self) -> list[float]:
        """Each seat's share of the win, in a finished game."""
        assert self.outcome is not None
        return win_shares(self.outcome)


def play(
    match: Match, engine: str, game: Game, numbers: range, handed_back: list[int] | None = None
) -> list[GameResult]:
    """Plays the games with these numbers. C plays them whole if it has all the bots.

    It uses only the arena build, so a study compiles each program once. `handed_back` gains
    the number of each game that C gave up on, though its rules did not fail.
    """
    games: list[GameResult] = []
    for batch in arena_batches(game, match.plan(engine), numbers, match.watched, match.limit):
        games += _results(match, engine, game, batch, [] if handed_back is None else handed_back)
    return games or [_play_one(match, engine, game, number) for number in numbers]


def _results(
    match: Match, engine: str, game: Game, batch: Batch, handed_back: list[int]
) -> list[GameResult]:
    """The interpreter plays again each game that the C gave up on, and says what went wrong."""
    traces = read_traces(batch) if match.watched else repeat(None)
    if traces is None:
        handed_back += batch.numbers
        return [_play_one(match, engine, game, number) for number in batch.numbers]
    columns = batch.numbers, repeat("finished"), batch.answers, batch.outcomes(), traces, repeat("")
    games = list(map(GameResult._make, zip(*columns, strict=False)))
    for at, reason in batch.unfinished():
        if reason == CUT_OFF:
            games[at] = GameResult(batch.numbers[at], "cut_off", match.limit)
        else:
            games[at] = _play_one(match, engine, game, batch.numbers[at])
            if games[at].status != "fault":
                handed_back.append(batch.numbers[at])
    return games


def worded_fault(match: Match, engine: str, game: Game, played: GameResult) -> str:
    """The game's fault in the language of its texts. Only English is stored, so it is replayed."""
    lang = best_language(game.program.language(game.lang), languages()) or "en"
    if not played.fault or lang == "en":
        return played.fault
    return _play_one(match, engine, game, played.number, lang).fault or played.fault


class _CutOff(Exception):
    pass


def _play_one(match: Match, engine: str, game: Game, number: int, lang: str = "en") -> GameResult:
    tracer, answers = Tracer(game) if match.watched else None, 0

    def on_answer(position: Position, seat: int, index: int) -> None:
        nonlocal answers
        if answers >= match.limit:
            raise _CutOff
        answers += 1
        if tracer:
            tracer.chosen(position, seat, index)

    seed, bots = derive(match.seed, number), match.plan().bots_in_game(number)
    game.machine.on_forced = tracer.forced if tracer else None
    try:
        position = play_through(game, seed, bots, engine, on_answer, match.watched)
    except _CutOff:
        return GameResult(number, "cut_off", answers)
    except RuleFault as fault:
        with speaking(lang):
            return GameResult(number, "fault", answers, fault=str(fault))
    finally:
        game.machine.on_forced = None
    trace = tracer.trace(position) if tracer else None
    return GameResult(number, "finished", answers, position.outcome, trace)
