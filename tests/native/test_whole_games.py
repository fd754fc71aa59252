"""Whole games in the arena build give exactly the interpreter's results and traces."""

import ctypes
import json

import helpers
import pytest
import random_games
from hypothesis import given
from native_support import FUZZ, needs_compiler, programs_to_try

import ruleengine
from ruleengine.definition import bundled_games
from ruleengine.lab.playing import matches
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native.arena import games as arena_games
from ruleengine.native.arena.players import Player
from ruleengine.native.engines import arena_game

pytestmark = needs_compiler

RANKED = "\nendings: {over: {rank: [most: score(p)]}}"


def agreed(game, numbers, bots=("random",), seed=1, **how):
    """The games, and the numbers of those that C left to the interpreter."""
    match = Match(bots * (game.players // len(bots)), seed, **{"watched": True, **how})
    expected, replayed, play_one = play(match, "interpreter", game, numbers), [], matches._play_one
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matches, "_play_one", lambda *all: replayed.append(all[3]) or play_one(*all))
        found = play(match, "native", game, numbers)
    assert found == expected
    assert json.dumps(found) == json.dumps(expected), "a saved run keeps the order of each trace"
    return found, replayed


@pytest.mark.parametrize("name", bundled_games() if FUZZ else ["kungfu_king", "hearts"])
def test_a_bundled_game(name):
    game = ruleengine.load(name)
    played, replayed = agreed(game, range(5, 9))
    assert not replayed and all(any(each.trace.taken) for each in played)
    assert not agreed(game, range(3), watched=False, seed=-(2**70))[1]
    longest = max(each.answers for each in played)
    for limit in (1, longest - 1, longest):
        cut, replayed = agreed(game, range(5, 9), limit=limit)
        assert [each.status == "cut_off" for each in cut] == [g.answers > limit for g in played]
        assert not replayed


def test_random_programs():
    statuses = []

    @programs_to_try(3)
    @given(random_games.games())
    def agree(text):
        game = helpers.game(text)
        for limit in (3, 1000):
            played, replayed = agreed(game, range(8), limit=limit)
            statuses.extend(each.status for each in played if each.number not in replayed)

    agree()
    assert "finished" in statuses


def test_faults_come_from_the_interpreter_even_past_the_cut_off():
    game = helpers.game(
        "state: {player.x: 0, n: 0}\nplay:\n  - n = roll(3)\n"
        "  - together: p in players\n    do:\n"
        "      - p.x = 6 // (n - 1) if p == players.last\n"
        "      - {repeat: 3, do: {ask: p, choose: {more: 1..2}, then: p.x += more}}\n"
        "score: p.x\nlead: 12 // (p.x - 4)" + RANKED
    )
    for limit, others in ((2, "cut_off"), (9, "finished")):
        played, replayed = agreed(game, range(40), limit=limit)
        assert {each.status for each in played} == {"fault", others}
        assert replayed == [each.number for each in played if each.status == "fault"]


def test_a_game_or_its_trace_that_outgrows_its_room_gets_more(monkeypatch):
    monkeypatch.setattr(arena_games, "_TALLY_ENTRIES_PER_GAME", 1)
    game = helpers.game(
        "state: {log: [0]}\nplay:\n  - {ask: players.first, choose: {n: 1..400}}\n"
        "  - {repeat: n, do: log += 1}\nscore: count(log)" + RANKED
    )
    played, replayed = agreed(game, range(12))
    assert not replayed and max(each.outcome.scores[0] for each in played) > 300


MARKET = """
    pieces:
      card: {rows: [{id: ant, cost: 1}, {id: bee, cost: 5, copies: 2}, {id: cat, cost: 7}]}
      pawn: {per: player, rows: [{id: big, name: Big}, {id: small, name: Small}]}
    zones:
      deck: {holds: card, seen_by: nobody}
      shop: card
      player.hand: {holds: card, seen_by: owner}
      player.home: pawn
    state: {player.gold: 0}
    play:
      - shuffle(deck)
      - {ask: players.first, prompt: "Keep {deck.top}?", then: "move(deck.top, players.first.hand)"}
      - move(deck.top, shop); move(deck.top, shop)
      - together: p in players
        do:
          for: b in p.home
          do:
            {ask: p, prompt: "Send {b.name}?", choose: {n: 1..3}, optional: stay, then: p.gold += n}
      - for: p in players
        do:
          ask: p
          answers:
            buy: {choose: {card: shop}, do: "move(card, p.hand); p.gold += card.cost"}
            draw: {choose: {blind: deck}, do: "move(blind, p.hand); p.gold += blind.cost"}
            wait: nothing
    score: p.gold
    strategies:
      open:
        - avoid: b == small
        - most: n
        - {prefer: wait, if: "any(c == cat for c in me.hand)"}
        - fewest: card.cost
      peeking: [{prefer: wait, if: deck.top == ant}]
      groping: [most: blind.cost]
"""


@pytest.fixture(scope="module")
def market():
    return helpers.game(MARKET)


@pytest.mark.parametrize(
    "bots",
    [
        ("never:big+never:cat", "never:2+never:wait+never:bee"),
        ("open", "never:3+open"),
        ("never:stay+never:big", "random"),
        ("mcts:3+never:small", "greedy+open"),
    ],
)
def test_strategies_and_bars_narrow_alike(market, bots):
    assert not agreed(market, range(3, 24), bots, rotate=True)[1]


@pytest.mark.parametrize("bot", ["peeking", "groping"])
def test_a_strategy_that_has_to_guess_is_left_to_the_interpreter(market, bot):
    assert agreed(market, range(6), (bot,))[1] == list(range(6))


def test_a_trained_bot_plays_alike(market):
    bots = ("trained@0.02s.1", "never:cat+open+trained@0.02s.1")
    assert not agreed(market, range(20), bots, rotate=True)[1]


def test_simulate_adds_up_alike_with_any_engine_and_workers(market):
    def summary(engine, jobs):
        found = simulate(market, Plan(41, 3, ("trained@0.02s.1", "open"), True, engine), jobs)
        assert found.pop("engine") == engine and found.pop("seconds")
        return found

    assert summary("native", 2) == summary("interpreter", 1)


def test_ctrl_c_stops_a_series_and_leaves_the_next_one_sound(market):
    match = Match(("random", "random"), 1, watched=True)
    before, native = play(match, "native", market, range(3)), arena_game(market.program)
    native.call("watch_signals", stopping := ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 1))
    try:
        batch = arena_games.Batch(native, arena_games.Lineup([Player()] * 2, 1), range(999), 0)
    finally:
        native.call("watch_signals", ctypes.pythonapi.PyErr_CheckSignals)
        del stopping
    assert len(batch.numbers) < 256
    assert play(match, "native", market, range(3)) == before
