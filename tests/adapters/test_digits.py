"""A wide number takes few action ids, and each of its values is reached by exactly one path."""

import helpers
import pytest
from wide_support import SEALED_BIDS

from ruleengine.adapters.digits import Answering
from ruleengine.adapters.tree import Chance, Tree

GAME = """
play:
  - ask: players.first
    optional: true
    choose: {n: %s, whom: players}
    where: n %% 997 == 0 or n == 5
    range: {n: -99999..99999}
  - win(players.first)
"""


def reachable(answering):
    assert answering.ids
    for action in answering.ids:
        following = answering.after(action)
        yield from reachable(following) if isinstance(following, Answering) else [following]


@pytest.mark.parametrize("numbers", ["1..30000", "-25000..700", "1..3000"])
def test_the_digits_lead_to_the_legal_answers_and_no_others(numbers):
    state = helpers.game(GAME % numbers).start(1)
    assert state.game.action_count == 2 + 1 + 10
    assert list(reachable(Answering(state, 0))) == sorted(
        state.legal_actions(0),
        key=lambda a: (a.key == "pass", a.key[-1], int(a.key.split()[0].replace("pass", "0"))),
    )


def test_a_tree_narrows_a_wide_roll_and_keeps_digits_to_their_seat():
    node, chance = Tree(helpers.game(SEALED_BIDS)).root, 1.0
    while isinstance(node, Chance):
        assert len(node.outcomes) <= 100 and sum(node.probabilities) == pytest.approx(1)
        chance, node = chance * node.probabilities[-1], node.child(len(node.outcomes) - 1)
    assert chance == pytest.approx(1e-6) and "1000000" in node.state.prompt(0)
    begun = node.child(node.ids[0])
    assert [begun.label(id_) for id_ in begun.ids] == ["0______", "1______", "2______"]
    low, high = (begun.child(id_) for id_ in begun.ids[:2])
    assert low.information(0) != high.information(0) and low.information(1) == high.information(1)
