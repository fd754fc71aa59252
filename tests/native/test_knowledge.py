"""The arena build knows what the interpreter knows, in a whole game and after an import."""

from array import array

import helpers
import pytest
import random_games
from hypothesis import given
from knowledge_support import AWKWARD, imported, play_in_step, probed, shown
from native_support import FUZZ, needs_compiler, programs_to_try

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.native.importing import Importer

pytestmark = needs_compiler


@pytest.mark.parametrize("name", bundled_games() if FUZZ else ["kungfu_king"])
def test_a_bundled_game(name):
    rules = ruleengine.load(name)
    assert play_in_step(rules, probed(rules), 1) > 1


def test_an_awkward_game():
    rules = helpers.game(AWKWARD)
    assert all(play_in_step(rules, probed(rules), seed) > 10 for seed in range(12))


def test_a_sample_is_imported_with_its_own_faces_which_are_then_put_back():
    rules = helpers.game(AWKWARD)
    native, sample = probed(rules), rules.start(1).sample(0, 2)
    faces = list(sample.position.faces)
    assert faces != list(rules.program.faces)
    imported(native, Importer(native.unit), sample, 0)
    assert shown(native)[-len(faces) :] == faces
    assert play_in_step(rules, native, 1)


def test_random_programs():
    asked = array("i")

    @programs_to_try(2)
    @given(random_games.games())
    def agree(text):
        rules = helpers.game(text)
        asked.extend(play_in_step(rules, probed(rules), seed) for seed in range(4))

    agree()
    assert sum(asked) > 40
