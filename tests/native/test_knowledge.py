"""The arena build knows what the interpreter knows, in a whole game and after an import."""

from array import array
from ctypes import c_int32, c_uint64

import helpers
import pytest
import random_games
from hypothesis import given
from knowledge_support import AWKWARD, probed, words_at
from native_support import (  # noqa: F401
    FUZZ,
    interpreted_table,
    native_table,
    needs_compiler,
    programs_to_try,
    unoptimised,
)

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.engine import RuleFault, Stream
from ruleengine.engine.state.facts import Facts
from ruleengine.native.game import OUT_OF_ROOM, OVER, WAITING, pointer
from ruleengine.native.importing import Importer

pytestmark = needs_compiler


def known_in_c(native, state):
    words = (c_int32 * 20_000)()
    return words[: native.call("probe_knowledge", pointer(state), words)]


def known_in_python(native, thread):
    knowledge, layout, words = thread.knowledge, thread.layout, []
    for seat in layout.seats:
        words += knowledge.pools[seat]
        slots = range(len(layout.slot_family))
        words += (knowledge.secret_viewers.get(slot, -1) >> seat & 1 for slot in slots)
    for piece in range(len(thread.faces)) if native.unit.hides_pieces else ():
        words += knowledge.on_show.get(piece, 0), piece in knowledge.handpicked
    facts, size = knowledge.facts or Facts(len(layout.seats)), 8 * native.unit.fact_words
    for piece in range(len(thread.faces)) if size else ():
        words.append(facts.pointed.get(piece, 0))
        for masks in facts.ruled_out:
            words += array("i", masks.get(piece, 0).to_bytes(size, "little"))
    return words


def shown(native):
    """The last question that `on_question` saw: its number, seat, offers, topics and faces."""
    words = (c_int32 * 20_000)()
    return words[: native.call("probe_shown", words)]


def assert_same(native, state, thread):
    assert native_table(native, state) == interpreted_table(thread)
    assert known_in_c(native, state) == known_in_python(native, thread)


def imported(native, importer, game, seat):
    state, words = bytearray(native.state_size), importer.waiting(game.position, seat)
    status = native.call("probe_import", pointer(state), native.options, words_at(words))
    thread = game.position.thread(seat)
    assert (status, native.question(state)) == (WAITING, (seat, len(thread.answers)))
    assert_same(native, state, thread)
    return state


def play_in_step(rules, native, seed):
    """A game wholly in C, and one that is imported now and then, follow the interpreter's."""
    importer, stream, asked = Importer(native.unit), Stream(seed, "test"), 0
    whole, followers = bytearray(native.state_size), []
    status = native.call("probe_start", pointer(whole), native.options, c_uint64(seed))
    question = shown(native)
    try:
        game = rules.start(seed)
        while not game.is_over and status != OUT_OF_ROOM:
            seat, asked = game.to_act[0], asked + 1
            for state in (whole, *followers):
                assert_same(native, state, game.position.thread(seat))
            fresh = imported(native, importer, game, seat)
            assert shown(native) == question
            imported(native, importer, game, game.to_act[-1])
            # An import has no later seat's answers, nor an earlier seat's.
            if seat == min(game.position.forks or [seat]):
                followers = [fresh, *followers[: asked % 4]]
            legal = game.legal_actions(seat)
            index = stream.below(len(legal))
            game.apply(seat, legal[index])
            for state in followers:
                native.answer(state, index)
            status, question = native.answer(whole, index), shown(native)
    except RuleFault:
        return asked
    if status == OUT_OF_ROOM:
        return play_in_step(rules, probed(rules, native.unit.room * 4), seed)
    assert status == OVER
    assert_same(native, whole, game.position)
    return asked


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
