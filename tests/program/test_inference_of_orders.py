"""`<` and `>` of two lists say nothing of whether they are equal."""

import pytest
from inference_support import TRICKS, inferences_of, with_turn


@pytest.mark.parametrize("test", ["RANKS >= []", "[] <= RANKS"])
def test_nothing_follows_from_an_order_of_lists_that_always_holds(test):
    test = test.replace("RANKS", "[c.rank for c in following(p)]")
    turn = f"- move(choose(p, p.hand if {test} else trumps(p) or p.hand), trick)"
    assert not inferences_of(with_turn(TRICKS, turn).program)
