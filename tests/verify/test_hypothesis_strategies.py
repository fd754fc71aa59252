import re
from pathlib import Path

import hypothesis
from hypothesis import HealthCheck, settings

import ruleengine
from ruleengine.verify.strategies import games, states

QUICK = settings(
    max_examples=300,
    database=None,
    deadline=None,
    derandomize=True,
    suppress_health_check=list(HealthCheck),
)


def smallest(strategy, condition):
    return hypothesis.find(strategy, condition, settings=QUICK)


def test_games_vary_what_is_not_fixed():
    assert smallest(games("kuhn_poker"), lambda game: game.players != 2).players == 3
    assert smallest(games("pig"), lambda game: game.options["goal"] > 100).options["goal"] == 101
    assert smallest(games("kuhn_poker", players=3), lambda game: True).players == 3
    assert smallest(games("pig", options={"goal": 33}), lambda game: True).options["goal"] == 33


def test_states_shrink_to_the_shortest_game():
    over = smallest(states(ruleengine.load("kuhn_poker"), max_answers=3), lambda s: s.is_over)
    assert [action.key for _, action in over.answers] == ["pass", "pass"]


def test_a_drawn_state_plays_on_after_the_draw():
    state = smallest(states(games("pig"), max_answers=0), lambda state: True)
    state.apply(0, "roll")
    assert any("roll" in line for line in state.story(0))


def test_the_manual_s_property_holds():
    page = (Path(__file__).parents[2] / "docs" / "verify.md").read_text(encoding="utf-8")
    [example] = [b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "@given" in b]
    names = {}
    exec(example, names)
    settings(QUICK, max_examples=10)(names["test_a_sample_looks_the_same"])()
