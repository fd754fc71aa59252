import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from engine.playing import after, bundled, ids
from helpers import game

from ruleengine.engine.state.chance import Stream, derive

# The 99.9th percentile of chi-square, by degrees of freedom.
CRITICAL = {5: 20.515, 23: 49.728}
FOUR_CARDS = """
pieces: {card: {every: {n: 1..4}}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
play:
  - shuffle(deck); deal(deck, players.last.hand, 4)
  - {ask: players.first, then: win(players.first), else: win(players.last)}
"""


def assert_uniform(outcomes, kinds):
    counts = Counter(outcomes)
    expected = counts.total() / kinds
    assert len(counts) == kinds
    assert sum((n - expected) ** 2 / expected for n in counts.values()) < CRITICAL[kinds - 1]


def test_the_generator_is_splitmix64():
    """The reference implementation's first outputs from the state 1234567."""
    stream = Stream(0, "")
    stream.state = 1234567
    assert [stream.bits() for _ in range(5)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
        4593380528125082431,
        16408922859458223821,
    ]


@pytest.mark.parametrize("seed_of", [lambda n: n, lambda n: derive(1, n)], ids=["in a row", "run"])
def test_shuffles_are_uniform(seed_of):
    rules = game(FOUR_CARDS)
    assert_uniform((tuple(ids(rules.start(seed_of(n)), 1, "B.hand")) for n in range(720)), 24)


def test_samples_are_uniform():
    state = after(game(FOUR_CARDS))
    assert_uniform((tuple(ids(state.sample(0, n), 1, "B.hand")) for n in range(720)), 24)


def test_rolls_are_uniform():
    state = after(game("play: [{repeat: 1200, do: let n = roll(6)}, win(players.first)]"))
    assert_uniform((e["value"] for e in state.history(0) if e["event"] == "roll"), 6)


def test_a_sample_has_a_future_of_its_own():
    state, rolled = after(bundled("pig")), []
    for seed in range(300):
        drawn = state.sample(0, seed)
        drawn.apply(0, "roll")
        rolled += [event["value"] for event in drawn.history(0) if event["event"] == "roll"]
    assert_uniform(rolled, 6)


def test_a_seed_gives_the_same_game_in_another_process():
    script = (
        "import json, ruleengine\n"
        "state = ruleengine.load('kungfu_hedgehog', players=4).start(7).sample(1, 8)\n"
        "while not state.is_over:\n"
        "    state.apply(state.to_act[0], state.legal_actions(state.to_act[0])[0])\n"
        "told = json.dumps(state.history(2))\n"
    )
    here = {}
    exec(script, here)
    there = subprocess.run(
        [sys.executable, "-c", script + "print(told)"],
        env={**os.environ, "PYTHONHASHSEED": "12345"},
        capture_output=True,
        check=True,
    )
    assert json.loads(there.stdout) == json.loads(here["told"])


def test_a_seed_that_is_not_a_whole_number_is_refused():
    with pytest.raises(TypeError, match="a seed is a whole number, not '7'"):
        bundled("pig").start("7")
