"""To go on under the same rules, however they are laid out, changes nothing at any point."""

import random
import re

import helpers
import pytest
import random_games
from engine.playing import GAMES
from hypothesis import HealthCheck, Phase, given, settings

from ruleengine import RuleFault, load
from ruleengine.definition import from_data
from ruleengine.engine.changes import carried_on
from ruleengine.engine.lowlevel import Position
from ruleengine.loading import build

MOST_ANSWERS = 60


def rewritten(game, optimise):
    """From data, so that every place differs, and with its sections in another order."""
    rules = dict(game.rules)
    for section in ("functions", "phases", "enums", "tables"):
        if section in rules:
            rules[section] = dict(reversed(rules[section].items()))
    return build(from_data(rules, "again"), game.players, optimise=optimise)


def seen(state):
    seats = range(state.game.players)
    return (
        [state.view(seat) for seat in (None, *seats)],
        shown_lately(state),
        [[action.key for action in state.legal_actions(seat)] for seat in seats],
        [position.knowledge.pools for position in state.position.with_forks()],
        [position.knowledge.secret_viewers for position in state.position.with_forks()],
        (state.ending, state.winners, state.scores, state.metrics),
    )


def shown_lately(state):
    """Tables are numbered afresh, so faces are compared by their ids."""
    return re.sub(r"table=\d+", "", repr(state.observe(0).recent))


def told(state):
    histories = (state.history(seat) for seat in (None, *range(state.game.players)))
    return [[event for event in each if event["event"] != "rules"] for each in histories]


def check(game, twins, seed):
    """One game is carried before every answer, to each twin in turn. The other is never carried."""
    chooser, plain, carried = random.Random(seed), game.start(seed), game.start(seed)
    for number in range(MOST_ANSWERS):
        if plain.is_over:
            break
        carried = carried_on(carried, twins[number % len(twins)])
        assert seen(carried) == seen(plain)
        seat = chooser.choice(plain.to_act)
        key = chooser.choice(plain.legal_actions(seat)).key
        plain.apply(seat, key)
        carried.apply(seat, key)
    assert seen(carried) == seen(plain)
    assert told(carried) == told(plain)


@pytest.mark.parametrize("path", sorted(GAMES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_bundled_game(path):
    game = load(path)
    check(game, [rewritten(game, False), game], 1)


def test_games_with_every_form_of_step():
    @settings(
        max_examples=2,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    @given(random_games.games())
    def unchanged(text):
        game = helpers.game(text)
        try:
            check(game, [rewritten(game, False), game], 1)
        except RuleFault as fault:  # These games may have a faulty last step.
            assert fault.diagnostics[0].place.file == "test.yaml"

    unchanged()


def test_every_part_of_a_position_has_been_thought_of():
    """A new part must be carried in `engine/carrying`, or be right when it starts afresh."""
    carried = """
        answered excused forks frame given knowledge log oracle pc put_off rolls seat seed stack
        stored turns values where zones
    """
    afresh = "answers asked depth faces is_guess layout outcome overtime unsettled work"
    assert set(Position.__slots__) == {*carried.split(), *afresh.split()}
