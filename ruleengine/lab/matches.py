"""A numbered series of games between given bots, and what is kept of each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ruleengine.engine import Game, Outcome, RuleFault, derive, win_shares
from ruleengine.engine.lowlevel import Position
from ruleengine.lab.simulation import Plan, play_through, playouts
from ruleengine.lab.watching import Course, Watch
from ruleengine.native.engines import native_game
from ruleengine.program.limits import ANSWERS_PER_GAME

Status = Literal["finished", "cut_off", "fault"]


@dataclass(frozen=True)
class Match:
    """With the rules, this settles every game. The engine and the workers change nothing."""

    bots: tuple[str, ...]
    seed: int
    rotate: bool = False
    watched: bool = False
    """Whether each game's course is kept."""
    limit: int = ANSWERS_PER_GAME
    """A game is cut off after this many answers."""

    def plan(self, engine: str = "auto") -> Plan:
        return Plan(0, self.seed, self.bots, self.rotate, engine)


class Played(NamedTuple):
    number: int
    status: Status
    answers: int
    outcome: Outcome | None = None
    course: Course | None = None
    fault: str = ""

    @property
    def shares(self) -> list[float]:
        """Of the win, in a finished game."""
        assert self.outcome is not None
        return win_shares(self.outcome)


def play(match: Match, engine: str, game: Game, numbers: range) -> list[Played]:
    """The numbered games. C plays those between random bots that need no watching."""
    is_for_c = not match.watched and match.plan().is_random and native_game(game.program, engine)
    results = playouts(game, match.plan("native"), numbers) if is_for_c else iter(())
    found = (result for batch in results for result in batch.results())
    games = []
    for number in numbers:
        result = next(found, None)
        if result is not None and result[1] <= match.limit:
            games.append(Played(number, "finished", result[1], result[0]))
        else:
            games.append(_play_one(match, engine, game, number))
    return games


class _CutOff(Exception):
    pass


def _play_one(match: Match, engine: str, game: Game, number: int) -> Played:
    watch, answers = Watch(game) if match.watched else None, 0

    def on_answer(position: Position, seat: int, index: int) -> None:
        nonlocal answers
        if answers >= match.limit:
            raise _CutOff
        answers += 1
        if watch:
            watch.chosen(position, seat, index)

    seed, bots = derive(match.seed, number), match.plan().bots_in_game(number)
    game.machine.on_forced = watch.forced if watch else None
    try:
        position = play_through(game, seed, bots, engine, on_answer, match.watched)
    except _CutOff:
        return Played(number, "cut_off", answers)
    except RuleFault as fault:
        return Played(number, "fault", answers, fault=str(fault))
    finally:
        game.machine.on_forced = None
    course = watch.course(position) if watch else None
    return Played(number, "finished", answers, position.outcome, course)
