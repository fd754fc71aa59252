"""Samples keep to what follows from legal moves, and nothing else about a game changes."""

import random
from collections import Counter
from contextlib import suppress
from functools import cache

import helpers
import pytest
import random_games
import random_legality
from hypothesis import given
from inference_support import (
    EVERY_KIND,
    FISHING,
    TRICKS,
    inferences_of,
    information_sets,
    lie,
    with_turn,
    without_inference,
)
from native_support import course, programs_to_try

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.engine import RuleFault
from ruleengine.engine.operations import narrowing

MUST_TRUMP = "- move(choose(p, following(p) or trumps(p) or p.hand), trick)"


@cache
def narrowed_sets():
    """What the first player may have seen, wherever they have inferred something."""
    groups = information_sets(with_turn(TRICKS, MUST_TRUMP), 0, 2)
    return [states for states in groups if states[0].position.knowledge.facts]


def cards_in_order(position):
    return [[position.faces[piece] for piece in zone] for zone in position.zones]


def test_states_that_a_seat_cannot_tell_apart_give_the_same_sample():
    groups = [states for states in narrowed_sets() if len(states) > 1][::4]
    assert len(groups) > 10
    for seed, states in enumerate(groups):
        samples = [cards_in_order(state.sample(0, seed).position) for state in states]
        assert all(sample == samples[0] for sample in samples)


def test_samples_are_spread_evenly_over_the_deals_that_fit():
    states = next(states for states in narrowed_sets() if len(states) == 2)
    drawn = Counter(lie(states[0].sample(0, seed).position) for seed in range(400))
    assert drawn.keys() == {lie(state.position) for state in states}
    assert all(160 < count < 240 for count in drawn.values())


def test_no_sample_of_hearts_fills_a_void():
    game, checked = ruleengine.load("hearts"), 0
    for seed in range(2):
        state, chooser, voids, trick = game.start(seed), random.Random(seed), set(), []
        while not state.is_over:
            seat = state.to_act[0]
            card = chooser.choice(state.legal_actions(seat)).key
            if not state.is_simultaneous:
                trick = [*trick[: len(trick) % 4], card.split("_")[1]]
                voids |= {(seat, trick[0])} if trick[-1] != trick[0] else set()
            state.apply(seat, card)
            sample = state.sample(chooser.randrange(4), checked) if voids else state
            for seat, suit in voids:
                hand = sample.view(seat)["zones"][f"{'ABCD'[seat]}.hand"]["pieces"]
                assert not any(card["id"].endswith(suit) for card in hand)
                checked += bool(hand)
    assert checked > 100


@pytest.fixture
def conclusions(monkeypatch):
    """For each inference drawn, whether it was true. The engine would pass over a false one."""
    drawn, narrow = [], narrowing.narrow

    def watched(position, step, pieces, values, viewers):
        if step.silent:
            drawn.append(all(values[position.faces[piece]] for piece in pieces))
        narrow(position, step, pieces, values, viewers)

    monkeypatch.setattr(narrowing, "narrow", watched)
    return drawn


def play_checking_truth(game, seed):
    with suppress(RuleFault):
        for state in helpers.play_randomly(game.start(seed), seed):
            facts, faces = state.position.knowledge.facts, state.position.faces
            for masks in facts.ruled_out if facts else ():
                assert not any(mask >> faces[piece] & 1 for piece, mask in masks.items())


def test_every_inference_in_the_bundled_games_is_true(conclusions):
    for game in map(ruleengine.load, bundled_games()):
        for seed in range(3 if inferences_of(game.program) else 0):
            play_checking_truth(game, seed)
    assert conclusions and all(conclusions)


def test_every_inference_in_random_programs_is_true(conclusions):
    @programs_to_try(12)
    @given(random_legality.turns())
    def in_tricks(turn):
        game = with_turn(TRICKS, turn, ranks=4)
        for seed in range(4 if inferences_of(game.program) else 0):
            play_checking_truth(game, seed)

    @programs_to_try(2)
    @given(random_games.games())
    def in_any_game(text):
        play_checking_truth(helpers.game(text), 1)

    in_tricks()
    in_any_game()
    assert conclusions and all(conclusions)


@pytest.mark.parametrize(
    "load", [lambda: ruleengine.load("hearts"), lambda: with_turn(FISHING, EVERY_KIND)]
)
def test_play_is_as_it_would_be_without_inference(load):
    def watched(game, seed):
        states = helpers.play_randomly(game.start(seed), seed)
        seen = [(s.position.work, s.disclosures, s.view(1)) for s in states]
        *_, last = helpers.play_randomly(game.start(seed), seed)
        return seen, last.history(None), last.history(1), last.story(1), course(game, seed)

    game, plain = load(), without_inference(load)
    assert inferences_of(game.program) and not inferences_of(plain.program)
    assert watched(game, 2) == watched(plain, 2)
