"""Records in which the rules changed. The files are never written again."""

from pathlib import Path

import pytest

from ruleengine.records import read_record, recorded_game, replay

FIXTURES = Path(__file__).with_name("rule_changes")


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        # A: a bee by the first rules, a bet that waited through two changes, and an ant.
        # B: a bee by the second rules, an ant, and a bet in round 3.
        ("market", [12 + 205 + 4, 15 + 4 + 306]),
        # A had finished bidding, B was half way, and C had not begun.
        ("together", [1 + 2, 30 + 1, 20 + 3]),
        # One trigger was asking, two were waiting, and one was added too late to fire.
        ("triggers", [1000 + 2 + 30 + 100] * 2),
    ],
)
def test_it_replays_to_the_same_scores(name, scores):
    record = read_record(FIXTURES / f"{name}.json")
    assert replay(record, recorded_game(record)).scores == scores
