"""Birds on Hats: bots that hear the hints score far more, and without them nothing is told."""

from functools import cache
from itertools import islice

import helpers
import pytest
from native_support import needs_compiler

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.lab.playing.simulation import Plan, simulate

TRAINED = "trained@0.15s.1"


@cache
def game(birds_sing=True):
    return ruleengine.load("birds_on_hats", options={"birds_sing": birds_sing})


def mean_score(rules, bot, games):
    return simulate(rules, Plan(games, 1, (bot,) * rules.players))["seats"][0]["mean_score"]


@needs_compiler
@pytest.mark.parametrize(("bot", "games"), [(TRAINED, 200), ("greedy", 60)])
def test_hints_at_least_double_the_score(bot, games):
    assert mean_score(game(), bot, games) > 2 * mean_score(game(False), bot, games) > 0


@pytest.mark.parametrize("birds_sing", [True, False])
def test_a_whistle_tells_of_the_birds_only_if_they_sing(birds_sing):
    """A whistles at B, in games that differ only in what B cannot see."""
    start, heard = game(birds_sing).start(1), set()
    for seed in range(10):
        state = start.sample(1, seed)
        assert helpers.keys(state, 0) == helpers.keys(start, 0)
        state.apply(0, helpers.keys(state, 0)[0])
        knowledge = state.position.knowledge
        hat = state.position.zones[hat_of(state, 1)]
        faces = state.position.faces
        heard.add(tuple(frozenset(knowledge.could_be(1, bird, faces)) for bird in hat))
    assert (len(heard) > 1) == birds_sing


def hat_of(state, seat):
    return next(zone.base for zone in state.game.program.zones if zone.name == "hat") + seat


def whistles(state, number):
    seat, bot, found = Seat(state, number), make_bot(TRAINED, state.game), []
    for seed in range(20):
        seat.seed = seed * 0x9E3779B97F4A7C15 % 2**64
        found.append(bot.choose(seat).key)
    return found


@needs_compiler
def test_the_trained_bot_minds_what_its_friends_have_been_told():
    changed = 0
    for state in islice(helpers.play_randomly(game().start(1), 1), 8, 30):
        seat = state.to_act[0]
        if state.legal_actions(seat)[0].question.startswith("give_hint"):
            untold = state.clone()
            for friend in {0, 1, 2} - {seat}:
                for bird in state.position.zones[hat_of(state, friend)]:
                    untold.position.knowledge.facts.forget(seat, bird)
            changed += whistles(untold, seat) != whistles(state, seat)
    assert changed > 2
