"""`easy`, `normal` and `hard`: the trained bot, as an opponent for people."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from ruleengine.bots.seat import Bot, Seat
from ruleengine.engine import Action, Game, RuleFault, Stream
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import WORK_BETWEEN_ANSWERS

LEVELS = ("easy", "normal", "hard")
_ANSWERS_PER_SLIP = 3

# Work is counted in units of about a nanosecond in C.
_WORK_PER_MOVE = 200_000_000
_PER_QUESTION, _PER_ANSWER, _PER_SLOT = 1000, 200, 10
_FEWEST_ITERATIONS, _MOST_ITERATIONS = 16, 5000
_PILOT_GAMES = 3

_iterations: WeakKeyDictionary[Game, int | None] = WeakKeyDictionary()


def level_of(name: str, program: Program) -> str | None:
    """The level in a name such as `easy@8s.3+careful`. A game's own strategy is never a level."""
    parts = {part.strip() for part in name.split("+")} - {s.name for s in program.strategies}
    kinds = {part.partition("@")[0] for part in parts}
    return next((level for level in LEVELS if level in kinds), None)


def usual_opponent(program: Program) -> str:
    return "hard" if level_of("hard", program) else "trained:200"


class Careless:
    """Gives some of its answers at random."""

    def __init__(self, then: Bot) -> None:
        self._then = then

    def choose(self, seat: Seat) -> Action:
        draws = Stream(seat.seed, "careless")
        if draws.below(_ANSWERS_PER_SLIP):
            return self._then.choose(seat)
        return seat.actions[draws.below(len(seat.actions))]


def hard_iterations(game: Game) -> int | None:
    """As many as leave a move well under a second. None if that is too few to help the policy."""
    if game not in _iterations:
        pilot = Game(game.program)  # Whatever watches the real game must not see these.
        work = max(_work_of_game(pilot, seed) for seed in range(_PILOT_GAMES))
        iterations = min(_MOST_ITERATIONS, _WORK_PER_MOVE // work)
        _iterations[game] = iterations if iterations >= _FEWEST_ITERATIONS else None
    return _iterations[game]


def _work_of_game(game: Game, seed: int) -> int:
    """What the policy would spend on a game as long as this random one. No clock is read."""
    machine, work, draws = game.machine, 1, Stream(seed, "pilot")
    try:
        position = game.start(seed).position
        slots = len(position.values) + sum(map(len, position.zones))
        with game.locating(position, seed):
            while position.outcome is None and work * _FEWEST_ITERATIONS <= _WORK_PER_MOVE:
                seat = position.waiting()[0]
                thread = position.thread(seat)
                answers = len(thread.answers or ())
                machine.answer(position, seat, draws.below(answers))
                work += _PER_QUESTION + answers * _PER_ANSWER + slots * _PER_SLOT
                work += WORK_BETWEEN_ANSWERS - min(position.work, thread.work)
    except RuleFault:  # The real game reports it, if it comes to that.
        pass
    return work
