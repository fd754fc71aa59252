"""At the keyboard, a number among many is typed as people write it."""

import helpers
import pytest

from ruleengine.cli.terminal.menu import Menu

GAME = """
play:
  - ask: players.first
    answers:
      fold: nothing
      bet: {choose: {n: 10..%d}, where: n %% 10 == 0, do: nothing}
%s
  - win(players.first)
"""
GIFTS = "      give: {choose: {n: 1..99, whom: players}, do: nothing}"


def menu(most, more=""):
    return Menu.at(helpers.game(GAME % (most, more)).start(1), 0)


@pytest.mark.parametrize("most", [15_000, 5_000_000])
def test_ways_to_write_a_number(most):
    found = menu(most)
    assert [action.key for action in found.actions] == ["fold"]
    for typed in (
        "12500",
        "12,500",
        "12 500",
        "Bet 12.5k",
        "1.25\u4e07",
        "\uff11\uff12\uff15\uff10\uff10",
    ):
        assert found.exact(typed).key == "bet 12500"
    for typed in ("12,50", "125.5", "12505", "raise 12500", "9" * 5000):
        assert found.exact(typed) is None
    assert f"from 10 to {most:,} in steps of 10" in str(found.objection("12505"))


def test_a_number_that_several_answers_take_needs_their_words():
    found = menu(5_000_000, GIFTS)
    assert found.exact("50") is None and "which answer" in str(found.objection("50"))
    assert [found.exact(typed).key for typed in ("bet 50", "give 50 b")] == ["bet 50", "give 50 B"]
