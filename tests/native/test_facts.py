"""The C knows the same facts about hidden pieces as the interpreter, and deals the same guesses."""

import random
from array import array
from ctypes import c_int32, c_uint64
from functools import cache
from itertools import islice

import helpers
import pytest
import random_facts
from hypothesis import given
from knowledge_support import play_in_step, probed, words_at
from native_support import FUZZ, needs_compiler, programs_to_try

from ruleengine.bots import Seat, make_bot
from ruleengine.engine import Stream
from ruleengine.engine.determinization.fitting import Counted, Matched, fitting
from ruleengine.lab.playing.matches import Match, play

pytestmark = needs_compiler

TRAINED = "trained{}@0.01s.1".format
"""It has learnt next to nothing, so any change in what it sees shows over a few seeds."""

every_step = cache(lambda: helpers.game(random_facts.game_of(random_facts.STEPS)))
with_probes = cache(lambda: probed(every_step()))


def test_the_facts_are_the_same_after_every_answer_and_every_import():
    assert all(play_in_step(every_step(), with_probes(), seed) for seed in range(8 + FUZZ))
    rules = helpers.game(random_facts.game_of(random_facts.STEPS), options={"hands_only": True})
    assert all(play_in_step(rules, probed(rules), seed) for seed in range(8 + FUZZ))


def test_the_dealers_agree_on_any_facts():
    native, chooser, ways = with_probes(), random.Random(1), set()
    chips = every_step().program.tables[-1].pieces
    for seed in range(60):
        count = chooser.choice([2, 5, 9, 24])
        faces = [chooser.choice([0, 1, 2, 3, 64, 65]) for _ in range(count)]
        facts = [chooser.getrandbits(66) for _ in range(chooser.choice([1, 3, 8]))]
        masks = [chooser.choice(facts) & ~(1 << face) for face in faces]
        if (fit := fitting(tuple(sorted(faces)), tuple(masks))) is None:
            continue
        ways.add(type(fit))
        sets = array("i", b"".join(mask.to_bytes(16, "little") for mask in masks))
        pack, dealt = array("i", sorted(faces)), (c_int32 * count)()
        given = chips[0], count, words_at(pack), words_at(sets), c_uint64(seed)
        native.call("probe_deal", *given, dealt)
        assert list(dealt) == fit.deal(Stream.at(seed))
    assert ways == {Counted, Matched}


def searches_agree(rules, games):
    """The interpreter's games search in Python. The others never leave C."""
    match = Match(("mcts:6", "greedy", TRAINED(":6"), TRAINED(""))[: rules.players], 1, rotate=True)
    assert play(match, "native", rules, range(games)) == play(
        match, "interpreter", rules, range(games)
    )


def states(rules, seed):
    return islice(helpers.play_randomly(rules.start(seed), seed), 4, None, 3)


def test_searches_in_whole_games_agree():
    searches_agree(every_step(), 1)


def test_a_search_from_an_imported_position_makes_the_same_playouts(caplog):
    native, interpreted = (make_bot("mcts:8", every_step(), e) for e in ("native", "interpreter"))
    for state in states(every_step(), 2):
        for seat in state.to_act[-1:]:
            assert native.tally(Seat(state, seat)) == interpreted.tally(Seat(state, seat))
    assert not caplog.messages, "the C handed a search back"


def moves(state, number, name):
    seat, bot, found = Seat(state, number), make_bot(name, state.game), []
    for seed in range(8):
        seat.seed = seed * 0x9E3779B97F4A7C15 % 2**64
        found.append(bot.choose(seat).key)
    return found


@pytest.mark.parametrize("name", [TRAINED(""), TRAINED(":4")])
def test_redrawing_the_secrets_changes_no_move(name):
    varied = 0
    for seed in range(2 + FUZZ):
        for state in states(every_step(), seed):
            for seat in state.to_act[-1:]:
                found = moves(state, seat, name)
                assert moves(state.sample(seat, 9), seat, name) == found
                varied += len(set(found)) > 1
    assert varied > 6


@pytest.mark.skipif(not FUZZ, reason="each program is two compiles")
@programs_to_try(1)
@given(random_facts.games())
def test_random_programs(text):
    rules = helpers.game(text)
    native = probed(rules)
    assert all(play_in_step(rules, native, seed) for seed in range(20))
    searches_agree(rules, 3)


GUESSING = """
    players: 2
    enums: {colour: [red, green, blue]}
    pieces: {card: {every: {colour: colours}, copies: 6}}
    zones:
      deck: {holds: card, seen_by: nobody}
      player.hat: {holds: card, seen_by: others}
    state: {player.score: 0}
    play:
      - let p = players.first
      - shuffle(deck); deal(deck, p.hat, 4)
      - reveal(c.colour) for c in p.hat
      - let card = choose(p, p.hat)
      - let guess = choose(p, colours)
      - p.score = 1 if guess == card.colour else 0
    payoff: score
"""


def test_the_trained_bot_remembers_which_unseen_card_it_picked():
    """The pick is made for it. Naming the commonest colour would be right about 23 times."""
    rules, right = helpers.game(GUESSING), 0
    bot = make_bot("trained@0.1s.1", rules)
    for seed in range(40):
        state = rules.start(seed)
        state.apply(0, state.legal_actions(0)[seed % 4])
        state.apply(0, bot.choose(Seat(state, 0)))
        right += state.scores[0]
    assert right >= 38
