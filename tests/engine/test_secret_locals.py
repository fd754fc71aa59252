"""A secret that waits in a `let` or `choose` name reaches no sample, and so no bot."""

import random
from collections import Counter

import pytest
from helpers import game, keys
from native_support import needs_compiler

from ruleengine.bots import Seat, make_bot

TABLE = """
pieces:
  card:
    rows:
      - {id: rank_1, rank: 1, copies: 2}
      - {id: rank_2, rank: 2, copies: 2}
      - {id: rank_3, rank: 3, copies: 2}
zones:
  deck: {holds: card, seen_by: nobody}
  bin: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.known: {holds: card, seen_by: owner}
state:
  answer: 0
  guessed: 0
  player.bid: {start: 1, seen_by: owner, values: 1..3}
functions:
  guess(q): guessed = choose(q, 1..3)
  challenge(q, truth): [guess(q), answer = truth]
  relay(q, truth): challenge(q, truth)
  whisper(p): [{ask: p, secret: true, choose: {k: 1..3}}, return k]
  highest(p): max(c.rank for c in p.hand)
play:
  - let a = players.first; let b = players.last
  - move(first(deck, r), a.known) for r in [rank_1, rank_2, rank_3]
  - shuffle(deck); deal(deck, a.hand)
  - do: STEPS
  - {ask: a, then: nothing}
  - win(b if guessed == answer else a)
"""
SECRET = "{ask: a, secret: true, choose: {n: 1..3}}"
HIDING = {
    "a secret answer": f"[{SECRET}, guess(b), answer = n]",
    "a value made from one": f"[{SECRET}, let m = 4 - n, guess(b), answer = m]",
    "an argument": f"[{SECRET}, 'relay(b, n)']",
    "a result": "[let n = whisper(a), guess(b), answer = n]",
    "a secret kind of answer": "[let n = 1, {ask: a, secret: true, answers: "
    "{one: nothing, two: n = 2, three: n = 3}}, guess(b), answer = n]",
    "a secret variable": "[{ask: a, secret: true, choose: {k: 1..3}, then: a.bid = k},"
    " let n = a.bid, guess(b), answer = n]",
    "a card in a hand": "[let n = highest(a), guess(b), answer = n]",
    "a list of ranks": "['let ns = [c.rank for c in a.hand]', guess(b), answer = sum(ns)]",
    "a card that has moved": "[let n = deck.top.rank, 'deal(deck, bin)', guess(b), answer = n]",
    "a card as an argument": "['challenge(b, deck.top.rank)']",
    "a test of a card": "[let n = 1, n = 2 if highest(a) == 2, n = 3 if highest(a) == 3,"
    " guess(b), answer = n]",
    "one of a hand that is known": "['let c = choose(a, a.known)', guess(b), answer = c.rank]",
    "a growing list": f"[let ns = list of number, {SECRET}, ns += n, guess(b), answer = sum(ns)]",
    "before a together": f"[{SECRET}, {{together: q in players if q == b, do: guess(q)}},"
    " answer = n]",
}


def rules(steps):
    return game(TABLE.replace("STEPS", steps))


def at_the_guess(rules, seed):
    state = rules.start(seed)
    while 1 not in state.to_act:
        state.apply(0, random.Random(seed).choice(keys(state, 0)))
    return state


def answer_in(state):
    state = state.clone()
    state.apply(1, keys(state, 1)[0])
    return state.view(0)["values"]["answer"]["value"]


@pytest.mark.parametrize("name", HIDING)
def test_the_guesser_s_samples_are_the_same_whatever_the_secret(name):
    made, by_truth = rules(HIDING[name]), {}
    for seed in range(12):
        state = at_the_guess(made, seed)
        by_truth.setdefault(answer_in(state), state)
    assert sorted(by_truth) == [1, 2, 3]
    guesses = [[answer_in(s.sample(1, seed=n)) for n in range(60)] for s in by_truth.values()]
    assert guesses[0] == guesses[1] == guesses[2]
    assert min(Counter(guesses[0])[n] for n in (1, 2, 3)) >= 10


@pytest.mark.parametrize("name", [n for n in HIDING if "a card that" not in n and " as " not in n])
def test_whoever_knows_the_secret_keeps_it(name):
    for seed in range(4):
        state = at_the_guess(rules(HIDING[name]), seed)
        assert {answer_in(state.sample(0, seed=n)) for n in range(8)} == {answer_in(state)}


def test_a_name_agrees_with_the_sample_s_own_cards():
    state = at_the_guess(rules(HIDING["a card in a hand"]), 1)
    for sample in (state.sample(1, seed=n) for n in range(12)):
        (card,) = sample.view(0)["zones"]["A.hand"]["pieces"]
        assert card["id"] == f"rank_{answer_in(sample)}"


@pytest.mark.parametrize(
    "telling",
    [
        "{say: '{n}'}",
        "{announce: '{n}', to: b}",
        "guessed += n",
        "{ask: b, prompt: 'It is {n}.', choose: {k: [1]}}",
    ],
)
def test_a_secret_that_has_been_told_stays(telling):
    state = at_the_guess(rules(f"[{SECRET}, {telling}, guess(b), answer = n]"), 1)
    while len(keys(state, 1)) == 1:
        state.apply(1, keys(state, 1)[0])
    assert {answer_in(state.sample(1, seed=n)) for n in range(12)} == {answer_in(state)}


def test_a_sample_keeps_to_the_branch_that_was_taken():
    steps = f"[{SECRET}, {{if: n > 1, then: [guess(b), answer = n]}}]"
    state = rules(steps).start(1)
    state.apply(0, "3")
    assert {answer_in(state.sample(1, seed=n)) for n in range(20)} == {2, 3}


@needs_compiler
def test_a_search_in_c_makes_the_same_guesses(caplog):
    ways = ", ".join(f"way_{n}: {steps}" for n, steps in enumerate(HIDING.values()))
    made = rules(f"{{ask: a, answers: {{{ways}}}}}")
    native, interpreted = (make_bot("mcts:20", made, e) for e in ("native", "interpreter"))
    for number in range(len(HIDING)):
        for seed in range(3):
            state = made.start(seed)
            state.apply(0, f"way_{number}")
            if 1 not in state.to_act:
                state.apply(0, keys(state, 0)[seed])
            assert native.tally(Seat(state, 1)) == interpreted.tally(Seat(state, 1))
    assert not caplog.messages, "the C handed a search back"


def test_a_name_that_cannot_be_worked_out_in_a_sample_stays_as_it_is():
    steps = "['let c = first(x in a.hand if x.rank == 3)', let n = c.rank, guess(b), answer = n]"
    made = rules(f"[{{if: highest(a) == 3, then: {steps}}}]")
    state = next(s for s in map(made.start, range(20)) if 1 in s.to_act)
    assert {answer_in(state.sample(1, seed=n)) for n in range(12)} == {3}
    assert make_bot("mcts:20", made, "interpreter").choose(Seat(state, 1)) in state.legal_actions(1)
