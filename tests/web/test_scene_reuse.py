import pytest
from helpers import play_randomly

import ruleengine
from ruleengine.scene.drawing import _drawn, scene


@pytest.mark.parametrize("name", ["kungfu_king", "kungfu_hedgehog"])
def test_a_scene_does_not_depend_on_those_drawn_before_it(name):
    played = play_randomly(ruleengine.load(name, players=2).start(1), 1)
    states = [state.clone() for state, _ in zip(played, range(30), strict=False)]
    readers = [(0, (), False), (1, ("Li", "Bo"), False), (None, (), True)]
    in_turn = [(state, reader, scene(state, *reader)) for state in states for reader in readers]
    for state, reader, drawn in in_turn:
        _drawn.cache_clear()
        assert scene(state, *reader) == drawn
