"""C draws the same conclusions as the interpreter, and only in the build that tracks knowledge."""

from inference_support import EVERY_KIND, FISHING, inferences_of, with_turn, without_inference
from knowledge_support import play_in_step, probed
from native_support import needs_compiler, source_of

import ruleengine

pytestmark = needs_compiler


def test_hearts():
    """The searches of `test_search.py` then show that both engines deal the same samples."""
    rules = ruleengine.load("hearts")
    assert play_in_step(rules, probed(rules), 1) >= 52


def test_every_kind_of_inference():
    rules = with_turn(FISHING, EVERY_KIND)
    assert len(inferences_of(rules.program)) == 5
    native = probed(rules)
    assert all(play_in_step(rules, native, seed) for seed in range(12))


def test_the_lean_build_gains_only_room_for_what_a_search_is_told():
    def load():
        return with_turn(FISHING, EVERY_KIND)

    sources = (source_of(game).splitlines() for game in (load(), without_inference(load)))
    changed = [ours for ours, plain in zip(*sources, strict=True) if ours != plain]
    assert all("FACT_WORDS" in line or "KIND_FACES" in line for line in changed)
