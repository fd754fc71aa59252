import pytest
from helpers import game

import ruleengine
from ruleengine.program.analysis.live_code import live_code

RULES = """
    options:
      long: false
      laps: {default: 1, min: 0, max: 3}
      mode: {default: calm, values: [calm, wild, mad]}
    state: {armed: false, total: 0, holder: no player}
    functions: {is_marathon(): laps > 2}
    endings: {special: {}, usual: {}}
    play:
"""


@pytest.mark.parametrize(
    ("steps", "allowing"),
    [
        ("[end special if long]", {"long": True}),
        ("[end special if long and roll(2) == 1]", {"long": True}),
        ("[end usual if not long, end special]", {"long": True}),
        ("[end special if mode == wild]", {"mode": "wild"}),
        ("['end special if mode in [wild, mad]']", {"mode": "mad"}),
        ("[end special if is_marathon]", {"laps": 3}),
        ("[armed = true if long, end special if armed]", {"long": True}),
        ("[{for: n in 1..laps, do: end special if n == 2}]", {"laps": 2}),
        ("[{for: n in 1..laps, do: end usual}, end special]", {"laps": 0}),
        ("[{repeat: laps, do: end usual}, end special]", {"laps": 0}),
        ("[{repeat: laps - 1, do: end special}]", {"laps": 2}),
        ("[{ask: players.first, answers: {a: nothing, b: {if: long, do: end special}}}]",
         {"long": True}),
    ],
)  # fmt: skip
def test_options_rule_an_ending_out_or_in(steps, allowing):
    rules = f"{RULES}      - do: {steps}\n      - end usual"
    assert "special" not in live_code(game(rules).program).endings
    assert "special" in live_code(game(rules, options=allowing).program).endings
    assert "special" in live_code(game(rules).program, any_options=True).endings


@pytest.mark.parametrize(
    "steps",
    [
        "[end special if roll(1000) == 1]",
        "[{repeat: 5, do: total += 1}, end special if total == 5]",
        "[{repeat: 2, do: [end special if armed, armed = true]}]",
        "[holder = players.first if roll(2) == 1, end special if holder != players.first]",
        "[{for: n in 1..roll(2) - 1, do: end usual}, end special]",
    ],
)
def test_an_ending_that_can_happen_is_kept(steps):
    assert (
        "special"
        in live_code(game(f"{RULES}      - do: {steps}\n      - end usual").program).endings
    )


def test_one_deal_and_a_match_of_several_end_in_different_ways():
    def endings(deals):
        return live_code(
            ruleengine.load("kungfu_hedgehog", options={"deals": deals}).program
        ).endings

    assert (endings(1), endings(3)) == ({"deck", "bust"}, {"match"})
