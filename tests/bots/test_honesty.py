"""A bot's every playout depends only on what its seat knows, and its guesses are fair."""

import json
from collections import Counter
from itertools import islice, permutations, product

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.engine import Stream
from ruleengine.engine.lowlevel import InformationSet

GAMES = ["goofspiel", "hearts", "kungfu_hedgehog", "kungfu_king", "night_ferry", "wreckers_cove"]


def thinking(state, number, bot="mcts:8"):
    seat = Seat(state, number)
    seat.seed = 5
    player = make_bot(bot, state.game, "interpreter")
    return player.tally(seat), player.choose(seat)


def truth(state):
    position = state.position
    return position.future_key(), position.faces


@pytest.mark.parametrize(
    "name", ["leduc_poker", "liars_dice", "goofspiel", "kungfu_hedgehog", "kungfu_king"]
)
def test_real_games_with_one_history_are_thought_about_alike(name):
    rules, met, compared = ruleengine.load(name), {}, 0
    for seed in range(200):
        for state in islice(play_randomly(rules.start(seed), seed), 3):
            for seat in state.to_act:
                twin = met.setdefault((seat, json.dumps(state.history(seat))), state.clone())
                if compared < 4 and truth(twin) != truth(state):
                    compared += 1
                    assert thinking(twin, seat) == thinking(state, seat)
        if compared == 4:
            break
    assert compared == 4


@pytest.mark.parametrize("name", GAMES)
def test_redrawing_the_secrets_changes_no_thought(name):
    states = [state.clone() for state in play_randomly(ruleengine.load(name).start(3))][:-1]
    for state in states[len(states) // 2], states[-1]:
        seat = state.to_act[-1]
        assert thinking(state.sample(seat, 9), seat) == thinking(state, seat)


def test_a_pending_answer_is_not_seen():
    rules, found = ruleengine.load("goofspiel"), set()
    for answer in (None, 0, 2):
        state = rules.start(1)
        if answer is not None:
            state.apply(0, state.legal_actions(0)[answer])
        found.add(repr([thinking(state, 1, bot) for bot in ("greedy", "mcts:20")]))
    assert len(found) == 1


SECRETS = """
    pieces:
      card: {every: {rank: 1..4}}
    zones:
      deck: {holds: card, seen_by: nobody}
      player.hand: {holds: card, seen_by: owner}
    state:
      player.die: {start: 1, seen_by: owner, values: 1..2}
    play:
      - shuffle(deck); deal(deck, p.hand) for p in players
      - {for: p in players, do: p.die = roll(1..2)}
      - {ask: first(players), choose: {n: 1..2}}
"""


def test_guesses_are_uniform_over_what_the_seat_does_not_know():
    state = game(SECRETS).start(1)
    real = state.position
    infoset = InformationSet(state.game.machine, state.sample(0, 1).position, 0, [0, 1])
    deck, own, other = real.zones
    stream, counts = Stream(1, "test"), Counter()
    for _ in range(6000):
        guess = infoset.determinize(stream)
        faces = [tuple(guess.faces[piece] for piece in zone) for zone in guess.zones]
        assert (faces[1], guess.values[0]) == ((real.faces[own[0]],), real.values[0])
        counts[faces[0] + faces[2], guess.values[1]] += 1
    unseen = [real.faces[piece] for piece in deck + other]
    assert set(counts) == set(product(permutations(unseen), (1, 2)))
    # Chi-squared with 11 degrees of freedom is above 31.3 one time in a thousand.
    assert sum((count - 500) ** 2 / 500 for count in counts.values()) < 31.3
