"""Figures that OpenSpiel 2.0.2 gives for the same rules, under uniform random play."""

from math import sqrt

import pytest

import ruleengine
from ruleengine.definition import bundled_games, read_game
from ruleengine.lab.exploration import count_sequences, explore
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.language import check

EXACT = [
    ("tic_tac_toe", 2, {}, 255_168, None, ["187/630", "-187/630"]),
    ("kuhn_poker", 2, {}, 30, [6, 6], ["1/8", "-1/8"]),
    ("kuhn_poker", 3, {}, 312, [16, 16, 16], ["15/64", "-3/64", "-3/16"]),
    ("leduc_poker", 2, {}, 5_520, [468, 468], ["-5/64", "5/64"]),
    ("liars_dice", 2, {}, 147_420, None, ["-7/216", "7/216"]),
    ("goofspiel", 2, {"cards": 4}, 13_824, [1_804, 1_804], ["0", "0"]),
]


@pytest.mark.parametrize(("name", "players", "options", "histories", "states", "means"), EXACT)
def test_the_whole_tree(name, players, options, histories, states, means):
    found = explore(ruleengine.load(name, players, options))
    assert found["terminal_histories"] == histories
    assert found["mean_scores"] == means
    assert states is None or found["information_states"] == states
    if name == "goofspiel":
        assert found["shared_or_no_win"] == "7/36"


def test_the_whole_tree_of_liars_dice_with_four_sides(tmp_path):
    """OpenSpiel's `dice_sides=4`. With six sides, the walk is 36 times as long."""
    text = bundled_games()["liars_dice"].read_text("utf-8")
    text = text.replace("6", "4").replace("rulebook: rulebooks/liars_dice.md", "")
    (tmp_path / "dice.yaml").write_text(text, "utf-8")
    found = explore(ruleengine.load(tmp_path / "dice.yaml"))
    assert (found["terminal_histories"], found["mean_scores"]) == (4_080, ["-1/64", "1/64"])


def test_connect_four_sequences():
    found = count_sequences(ruleengine.load("connect_four"), 7)
    assert found == {"sequences": [7, 49, 343, 2_401, 16_807, 117_649, 823_536]}


def played(name, games):
    game = ruleengine.load(name)
    return simulate(game, Plan(games, 1, ("random",) * game.players))


def share_near(share, games):
    return pytest.approx(share, abs=3.5 * sqrt(share * (1 - share) / games))


def test_connect_four_results():
    found = played("connect_four", 8000)
    assert found["seats"][0]["win_share"] == share_near(0.5552, 8000)
    assert found["endings"]["draw"] == share_near(0.0025, 8000)


def test_pig_results():
    assert played("pig", 4000)["seats"][0]["win_share"] == share_near(0.512658, 4000)


def test_hearts_results():
    found = played("hearts", 3000)
    for seat in found["seats"]:
        assert seat["mean_score"] == pytest.approx(6.6417, abs=3.5 * seat["sd_score"] / sqrt(3000))
    assert found["metrics"]["moons"]["mean"] == share_near(0.0109, 3000)


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_is_clean(name):
    assert check(read_game(name)) == []
