"""`mcts`, and what it shares with `greedy`: from a seat, through a search, to an answer."""

from __future__ import annotations

import logging
from weakref import WeakKeyDictionary

from ruleengine.bots.mcts_tree import Search
from ruleengine.bots.search_terms import Method, Tally
from ruleengine.bots.seat import Seat
from ruleengine.engine import Action, Game
from ruleengine.engine.lowlevel import Fault, InformationSet, chance
from ruleengine.i18n import msg

_ROOM = 2**21
_EXPLORATION = 0.5 * 0.693 / 65536
"""UCB1 with a constant of the root of a half, for a logarithm as `rough_log` gives it."""

_EFFORT = 320_000
"""What plain `mcts` spends, in units of about a microsecond on the interpreter."""
_PILOT_EFFORT = _EFFORT // 16
_MOST_PLAIN_ITERATIONS = 2500


class _Experience:
    """What the bots have met in one game's rules. It never changes a move."""

    def __init__(self) -> None:
        self.seconds = 0.0
        """Roughly what the searches so far would take on the interpreter."""
        self.said: set[object] = set()


_experience: WeakKeyDictionary[Game, _Experience] = WeakKeyDictionary()


class MctsBot:
    """With no number of iterations, it takes as many as the interpreter does in a moment."""

    def __init__(self, game: Game, iterations: int | None, engine: str) -> None:
        self.iterations = iterations
        # Compiling would take longer than a plain search, and gain it nothing.
        self.engine = "interpreter" if iterations is None and engine == "auto" else engine

    def method(self, infoset: InformationSet, seed: int) -> Method:
        return Method(self.iterations or _affordable(infoset, seed), _ROOM, _EXPLORATION)

    def choose(self, seat: Seat) -> Action:
        return seat.actions[_best(self.tally(seat), seat.seed) if len(seat.actions) > 1 else 0]

    def tally(self, seat: Seat) -> Tally:
        """The playouts of each of `seat.actions`."""
        game, seed = seat.game, chance.mix(seat.seed)
        experience = _experience.setdefault(game, _Experience())
        infoset = seat.information_set()
        method = self.method(infoset, seed)
        experience.seconds += method.iterations * _guessed_seconds(game)
        if self.engine != "interpreter":
            # Imported late, so that a game against plain `mcts` starts sooner.
            from ruleengine.native.search import search

            sums = search(game.program, infoset, method, seed, self.engine, experience.seconds)
            if sums is not None:
                return Tally(*sums)
        interpreted = Search(infoset, method, seed)
        found = interpreted.run()
        for met in interpreted.faults:
            _warn_of_fault(experience, met)
        return found


def _best(found: Tally, seed: int) -> int:
    """The quickest of the choices that always paid the most, or else the most tried."""

    def merit(choice: int) -> tuple[float, ...]:
        visits, payoff = found.visits[choice], found.payoffs[choice]
        if visits and found.highest > found.lowest and payoff == visits * found.highest:
            return 1, -found.answers[choice] / visits, chance.mix(seed + choice)
        return 0, visits, payoff, chance.mix(seed + choice)

    return max(range(len(found.visits)), key=merit)


def _guessed_seconds(game: Game) -> float:
    """Of one playout on the interpreter: longer rules tend to mean longer games."""
    return 3e-6 * game.machine.entries[-1]


def _affordable(infoset: InformationSet, seed: int) -> int:
    """Counts the work of a few playouts, and never the time, so a seed repeats the game."""
    pilot, root = Search(infoset, Method(0, 0, 0.0), seed), infoset.root
    size = len(root.values) + len(root.zones) + sum(len(p.pieces) for p in infoset.dealer.pools)
    effort = 0
    while effort < _PILOT_EFFORT and not pilot.faults:
        pilot.iterate()
        effort = pilot.root.total * (60 + size) + pilot.work // 4
        effort += 10 * sum(pilot.lengths) + 25 * pilot.answers_together
    return max(1, min(_MOST_PLAIN_ITERATIONS, pilot.root.total * _EFFORT // effort))


def _warn_of_fault(experience: _Experience, fault: Fault) -> None:
    if fault.place not in experience.said:
        experience.said.add(fault.place)
        message = msg(
            "{fault}. A bot met this while thinking, and counts such games as lost by everyone",
            fault=fault.message,
        )
        warning = msg("warning: {message}", message=message)
        line = "".join(c if c.isprintable() else "?" for c in f"{fault.place}: {warning}")
        logging.getLogger("ruleengine").warning("%s", line)
