"""Hypothesis strategies, for properties that are easier to write in Python."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache

from hypothesis import strategies as st

from ruleengine.definition import read_game
from ruleengine.engine import Draw, Game, State
from ruleengine.loading import build
from ruleengine.verify.counterexamples.plans import Setup
from ruleengine.verify.counterexamples.setups import Setups

__all__ = ["games", "states"]


def setups(allowed: Setups) -> st.SearchStrategy[Setup]:
    """It shrinks towards the fewest players, and each option towards its default."""
    written = allowed.written_numbers()

    def values(among: Sequence[object], default: object) -> st.SearchStrategy[object]:
        if not isinstance(among, range) or not isinstance(default, int):
            return st.sampled_from(among)
        anywhere = st.integers(among[0] - default, among[-1] - default).map(default.__add__)
        named = sorted((n for n in written if n in among), key=lambda n: abs(n - default))
        return anywhere | st.sampled_from(named) if 0 < len(named) < len(among) else anywhere

    options = {name: values(each, allowed.defaults[name]) for name, each in allowed.values.items()}
    some: st.SearchStrategy[dict[str, object]] = st.fixed_dictionaries({}, optional=options)
    changed = some | st.fixed_dictionaries(options) if len(options) > 1 else some
    return st.builds(allowed.make, st.sampled_from(allowed.counts), changed)


def games(
    game: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, object] | None = None,
) -> st.SearchStrategy[Game]:
    """The game for any player count and options that it allows, apart from those fixed here."""
    document = read_game(game)

    @lru_cache(64)
    def built(setup: Setup) -> Game:
        return build(document, setup.players, dict(setup.options))

    return setups(Setups(document, players, options)).map(built)


@st.composite
def states(draw: st.DrawFn, game: Game | st.SearchStrategy[Game], max_answers: int = 200) -> State:
    """A state that play can reach. Hypothesis gives every answer, roll and shuffle on the way."""
    chosen = game if isinstance(game, Game) else draw(game)
    state = chosen.start(draw(st.integers(0, 2**32)), oracle=_Drawn(draw))
    for _ in range(draw(st.integers(0, max_answers))):
        if state.is_over:
            break
        seat = draw(st.sampled_from(state.to_act))
        legal = state.legal_actions(seat)
        state.apply(seat, legal[draw(st.integers(0, len(legal) - 1))])
    for position in state.position.with_forks():
        position.oracle = None  # From here on, the seed answers chance.
    return state


class _Drawn:
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw
        self._given: dict[Draw, str] = {}

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        """During `together`, several copies of a position may ask for the same card."""
        if draw not in self._given:
            self._given[draw] = outcomes[self._draw(st.integers(0, len(outcomes) - 1))]
        return self._given[draw]
