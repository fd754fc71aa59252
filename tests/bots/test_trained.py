"""`trained` learns games whose best play is known, from what its seat knows and nothing else."""

import json
from collections import Counter
from itertools import islice

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native.engines import arena_game
from ruleengine.native.learning import policy, self_play

pytestmark = pytest.mark.usefixtures("optimised")

BOT = "trained@0.15s.1"

# The ways to win are an option, so that they share one compile.
NUMBERS = """
    players: 4
    options:
      goal: {default: highest, values: [highest, lowest, teams, lock]}
    state:
      turn: 0
      player.total: 0
    play:
      - repeat: 6
        do:
          - turn += 1
          - together: p in players
            do:
              ask: p
              choose: {n: 1..6}
              then:
                if: goal == lock
                then: p.total += 1 if n == 7 - turn else 0
                else: p.total += n
      - end opened if goal == lock
      - end sides if goal == teams
      - end least if goal == lowest
      - end most
    score: p.total
    endings:
      most: {rank: [most: p.total]}
      least: {rank: [fewest: p.total]}
      sides: {rank: [most: p.total + (p + 2).total - 3 * (p + 1).total - 3 * (p + 3).total]}
      opened: {among: "all(q.total == 6 for q in players)"}
"""


def played(rules, bots, games=200):
    return simulate(rules, Plan(games, 1, tuple(bots)))["seats"]


@pytest.mark.parametrize(("goal", "best"), [("highest", 36), ("lowest", 6), ("teams", 36)])
def test_it_finds_which_way_the_score_should_go(goal, best):
    for seat in played(game(NUMBERS, options={"goal": goal}), [BOT] * 4):
        assert seat["mean_score"] == pytest.approx(best, abs=1)


def test_it_learns_from_the_score_where_random_play_never_wins():
    rules = game(NUMBERS, options={"goal": "lock"})  # One random game in 6 ** 24 is won.
    assert sum(seat["win_share"] for seat in played(rules, [BOT] * 4)) > 0.8


PEEK = """
    players: 1
    options: {peeks: true}
    enums: {colour: [red, black]}
    pieces:
      card: {every: {colour: colours, rank: 1..10}}
    zones:
      deck: {holds: card, seen_by: nobody}
      box: {holds: card, seen_by: nobody}
    state: {player.score: 0}
    play:
      repeat: 4
      do:
        - move(box, deck); shuffle(deck)
        - let p = players.first
        - look(p, deck.top) if peeks
        - {ask: p, prompt: Ready?, then: nothing}
        - {ask: p, choose: {guess: colours}}
        - p.score += 1 if guess == deck.top.colour else 0
        - deal(deck, box)
"""


@pytest.mark.parametrize(("peeks", "right"), [(True, 4), (False, 2)])
def test_alone_it_uses_a_card_that_it_has_seen_and_no_other(peeks, right):
    (seat,) = played(game(PEEK, options={"peeks": peeks}), [BOT], 2000)
    assert seat["mean_score"] == pytest.approx(right, abs=0.1)


def move(state, number, seed, bot="trained@0.02s.1"):
    seat = Seat(state, number)
    seat.seed = seed * 0x9E3779B97F4A7C15 % 2**64
    return make_bot(bot, state.game).choose(seat)


def moves(state, number):
    """A short training leaves every answer likely, so these seeds would show any change."""
    return [move(state, number, seed) for seed in range(25)]


def with_other_top(state, deck):
    """The top card has changed places with one below, so a meadow is now a wolf, or the reverse."""
    twin = state.clone()
    position, faces = twin.position, list(twin.position.faces)
    *below, top = position.zones[deck]
    other = next(piece for piece in below if (faces[piece] == 0) != (faces[top] == 0))
    faces[top], faces[other] = faces[other], faces[top]
    for copy in position.with_forks():
        copy.faces = tuple(faces)
    return twin


def test_after_scout_it_acts_on_the_card_and_the_others_do_not():
    rules, cases, changes = ruleengine.load("kungfu_hedgehog"), Counter(), Counter()
    deck = next(zone.base for zone in rules.program.zones if zone.name == "deck")
    for seed in range(30):
        for state in islice(play_randomly(rules.start(seed), seed), 40):
            for seat in state.to_act:
                pools = state.position.knowledge.pools
                unknown = [[pool[piece] for piece in state.position.zones[deck]] for pool in pools]
                is_staking = state.legal_actions(seat)[0].question in ("send.number", "follow.face")
                if is_staking and any(not top for *_, top in unknown) and all(unknown[seat][:-1]):
                    has_seen = not unknown[seat][-1]
                    both = state, with_other_top(state, deck)
                    cases[has_seen] += 1
                    answers = {move(each, seat, seed, "trained@1s.1") for each in both}
                    changes[has_seen] += len(answers) > 1
    assert changes[True] > cases[True] / 5 > 4
    assert changes[False] == 0 < cases[False]


@pytest.mark.parametrize("name", ["hearts", "kungfu_hedgehog"])
def test_redrawing_the_secrets_changes_no_move(name):
    states = [state.clone() for state in play_randomly(ruleengine.load(name).start(3))][:-1]
    varied = 0
    for state in states[::4]:
        seat = state.to_act[-1]
        found = moves(state, seat)
        assert moves(state.sample(seat, 9), seat) == found
        varied += len(set(found)) > 1
    assert varied > 2


def test_real_games_with_one_history_get_the_same_move():
    rules, met, compared = ruleengine.load("kungfu_hedgehog"), {}, 0
    for seed in range(100):
        for state in islice(play_randomly(rules.start(seed), seed), 4):
            for seat in state.to_act:
                twin = met.setdefault((seat, json.dumps(state.history(seat))), state.clone())
                if twin.position.future_key() != state.position.future_key() and compared < 30:
                    compared += 1
                    assert moves(twin, seat) == moves(state, seat)
    assert compared == 30


STASH = """
    pieces:
      card: {every: {rank: 1..2}}
    zones:
      deck: {holds: card, seen_by: nobody}
    state:
      noted: {start: 0, shown: false}
      player.die: {start: 1, seen_by: owner, values: 1..2}
      player.score: 0
    play:
      - shuffle(deck)
      - noted = deck.top.rank
      - let p = players.first
      - (p + 1).die = deck.top.rank
      - {ask: p, choose: {guess: 1..2}}
      - p.score = 2 if guess == deck.top.rank else 0
"""


def test_a_secret_in_a_variable_is_not_read():
    first, _ = played(game(STASH), [BOT] * 2, 2000)
    assert first["mean_score"] == pytest.approx(1, abs=0.1)


def test_the_policy_is_the_same_with_any_width_of_vector(monkeypatch):
    native = arena_game(game(PEEK).program)
    own = self_play.train(native, 0.02, 1)
    assert self_play.train(native, 0.02, 2) != own
    library = policy.network_library
    monkeypatch.setattr(policy, "network_library", lambda level: library(0))
    assert self_play.train(native, 0.02, 1) == own


def test_reporting_progress_changes_nothing(monkeypatch):
    native, shares = arena_game(game(PEEK).program), []
    whole = self_play.train(native, 0.02, 1)
    monkeypatch.setattr(self_play, "_WORK_BETWEEN_REPORTS", 10**6)
    assert self_play.train(native, 0.02, 1, shares.append) == whole
    assert len(shares) > 10
    assert shares == sorted(shares)
    assert shares[-1] == 1
