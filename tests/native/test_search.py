"""A search in C makes the very playouts that the interpreter's does."""

import random

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.native.compilers import compilers
from ruleengine.native.engines import native_game
from ruleengine.native.playouts import Playouts

pytestmark = pytest.mark.skipif(not any(compilers()), reason="needs a C compiler")


def seats(rules, seed):
    for state in play_randomly(rules.start(seed), seed):
        yield from (Seat(state.clone(), number) for number in state.to_act)


def assert_alike(bot, seat):
    native, interpreted = (make_bot(bot, seat.game, e) for e in ("native", "interpreter"))
    found = native.tally(seat)
    assert found is not None
    assert found == interpreted.tally(seat)


@pytest.mark.parametrize(
    "name", ["connect_four", "hearts", "kungfu_hedgehog", "kungfu_king", "leduc_poker"]
)
def test_a_bundled_game(name, caplog, request):
    if name == "hearts":
        request.getfixturevalue("optimised")  # An optimiser must not change how search rounds.
    rules = ruleengine.load(name)
    met = list(seats(rules, 1))
    for seat in random.Random(1).sample(met, min(5, len(met))):
        assert_alike("mcts:10", seat)
    assert_alike("mcts:300", met[-2])
    assert_alike("greedy", met[-2])
    assert not caplog.messages, "the C handed a search back"


def test_plain_mcts():
    assert_alike("mcts", Seat(ruleengine.load("connect_four").start(1), 0))


HARD = {
    "several answers together, then questions at the join": """
        pieces:
          card: {every: {rank: 1..9}}
        zones:
          deck: {holds: card, seen_by: nobody}
          player.hand: {holds: card, seen_by: owner}
          player.played: {holds: card, seen_by: everyone}
        state: {player.points: 0}
        functions:
          boast(p): [p.points += 1]
        triggers:
          - after: boast
            do: {ask: others(p).first, choose: {n: 1..2}, then: p.points += n * count(p.played)}
        players: 3
        play:
          - shuffle(deck); deal(deck, p.hand, 3) for p in players
          - together: p in players
            do:
              repeat: 2
              do:
                - ask: p
                  choose: {c: p.hand}
                - move(c, p.played); p.points += c.rank; boast(p)
        endings: {over: {rank: [most: p.points]}}
    """,
    "hidden fields, secret lists and a look through the deck": """
        pieces:
          card: {every: {rank: 1..6}}
        zones:
          deck: {holds: card, seen_by: nobody}
          player.hand: {holds: card, seen_by: owner}
        state:
          card.wear: 0
          player.dice: {start: "[1, 1]", seen_by: owner, values: 1..3}
        play:
          - c.wear = c.rank * c.rank for c in deck
          - shuffle(deck)
          - {for: p in players, do: "p.dice = [roll(1..3), roll(1..3)]"}
          - for: p in players
            do:
              - {ask: p, look: true, choose: {c: x in deck if x.rank > 2}, then: "move(c, p.hand)"}
              - deal(deck, p.hand); shuffle(p.hand)
          - for: p in players
            do: {ask: p, choose: {c: others(p).first.hand, n: 1..2}, then: c.wear += n}
        endings: {over: {rank: [most: sum(c.wear for c in p.hand) + 5 * sum(p.dice)]}}
    """,
    "questions in recursion": """
        state: {player.points: 0}
        phases:
          dare(p, stake):
            - ask: p
              answers:
                stop: p.points += stake
                raise: {if: stake < 4, do: "dare(others(p).first, stake + 1)"}
            - p.points += roll(0..stake)
        play: {for: p in players, do: "dare(p, 1)"}
        endings: {over: {rank: [fewest: p.points]}}
        payoff: 0 - p.points
    """,
}


@pytest.mark.parametrize("name", HARD)
def test_every_question_of_an_awkward_game(name, caplog):
    rules = game(HARD[name])
    for seed in range(2):
        for seat in seats(rules, seed):
            assert_alike("mcts:60", seat)
    assert not caplog.messages


def test_a_list_that_outgrows_its_room_gets_more(caplog):
    rules = game("""
        state: {trail: "[0]"}
        play:
          repeat: 3
          do:
            - {ask: first(players), choose: {n: 1..2}}
            - {repeat: 100 * n, do: "trail = trail + [n]"}
        endings: {over: {among: count(trail) > 500}}
    """)
    for seat in seats(rules, 1):
        assert_alike("mcts:10", seat)
    assert not caplog.messages


def test_a_fault_goes_to_the_interpreter_and_leaves_the_c_as_it_was(caplog):
    rules = game("""
        pieces:
          card: {every: {rank: 1..5}}
        zones:
          deck: {holds: card, seen_by: nobody}
        state: {player.points: 0}
        play:
          - shuffle(deck)
          - for: p in players
            do: {ask: p, choose: {n: 1..3}, then: p.points = 60 // (deck.top.rank - n)}
        endings: {over: {rank: [most: p.points]}}
        score: p.points
    """)
    native = native_game(rules.program, "native")
    before = list(Playouts(native, 1, range(50)).results())
    assert_alike("mcts:50", Seat(rules.start(1), 0))
    assert list(Playouts(native, 1, range(50)).results()) == before
    slow, fault = caplog.messages
    assert "run on the interpreter" in slow
    assert fault.startswith("test.yaml:9:")
