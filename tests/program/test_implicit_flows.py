"""A question with one answer is skipped only if no secret could have given it more."""

import pytest
from helpers import document, game

from ruleengine.loading import build
from ruleengine.program.analysis.secrets import Secrets

TABLE = """
pieces:
  card:
    rows: [{id: ace, n: 2}, {id: king, n: 1TRIGGER}]
zones:
  deck: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
state: {open: 1, working: {start: 1, shown: false}, held: no card}
functions:
  me(): players.first
  has_ace(): ace in me.hand
  base(): 2
  same(x): x
  stepped(flag): [let k = 1, k = 2 if flag, return k]
  searched(): [{for: "c in [d in me.hand if d == ace]", do: return 2}, return 1]
  offer(k): {ask: me, id: bid, choose: {k: 1..k}}
  raise_it(): working = 2
  play_card(c): move(c, table)
  maybe(): [let k = 1, {if: has_ace, then: [k = 2, return if open == 0]}, 'k = choose(me, 1..k)']
play:
  - shuffle(deck); deal(deck, me.hand); let n = 1
  - STEPS
  - {ask: players.last, choose: {z: 1..2}}
"""
LEAKS = [
    "n = 2 if has_ace; offer(n)",
    "n = 2 if me.hand.top == ace; let m = n + 0; offer(same(m))",
    "n += 1 for c in me.hand if c == ace; offer(n)",
    "n += 1 for c in [d in me.hand if d == ace]; offer(n)",
    "{do: [{while: n < me.hand.top.n, do: n += 1}, offer(n)]}",
    "{do: [{repeat: 1, do: [break if not has_ace, n = 2]}, offer(n)]}",
    "{do: [{repeat: 1, do: [{if: has_ace, then: [n = 2, continue if open == 0]}, offer(n)]}]}",
    "{do: [{if: has_ace, then: [n = 2, win(me) if open == 0]}, offer(n)]}",
    "offer(searched)",
    "maybe",
    "let flag = false; flag = true if has_ace; offer(stepped(flag))",
    "working = 2 if has_ace; offer(working)",
    "raise_it if has_ace; offer(working)",
    "held = me.hand.top; offer(held.n)",
]
NO_LEAKS = [
    "n = 2 if open == 0; offer(n)",
    "n = 2 if count(me.hand) > 1; offer(n)",
    "n = 0; n += 1 for c in me.hand; offer(n)",
    "n = 2 if has_ace; n = 1; offer(n)",
    "offer(n); n = 2 if has_ace",
    "{if: has_ace, then: [let m = 0, m += 1, offer(m)]}",
    "open = 2 if has_ace; offer(1 if open > 0 else 2)",
    "let c = me.hand.top; reveal(c); n = 0 + 1 if c == ace; offer(n)",
    "let c = me.hand.top; move(c, table); n = 0 + 1 if c == ace; offer(n)",
    "let c = me.hand.top; play_card(c); n = 0 + 1 if c == ace; offer(n)",
    "held = me.hand.top; move(held, table); offer(min(1, held.n))",
    "let other = same(me.hand.top.n); offer(same(1))",
]


def table(steps, trigger=""):
    return TABLE.replace("STEPS", steps).replace("TRIGGER", trigger)


def first_to_act(rules):
    return {rules.start(seed).to_act[0] for seed in range(8)}


@pytest.mark.parametrize("steps", LEAKS)
def test_the_question_is_asked_whatever_the_secret(steps):
    assert first_to_act(game(table(steps))) == {0}


@pytest.mark.parametrize("steps", LEAKS)
def test_format_1_still_skips_it(steps):
    assert first_to_act(build(document(table(steps)), format=1)) == {0, 1}


@pytest.mark.parametrize("steps", NO_LEAKS)
def test_a_question_that_no_secret_decides_is_skipped(steps):
    assert first_to_act(game(table(steps))) == {1}


def test_a_trigger_in_a_hand_is_a_secret():
    text = table("offer(base)", ", triggers: modify base in hand to 1")
    assert first_to_act(game(text)) == {0}


@pytest.mark.parametrize(
    ("score", "is_secret"),
    [("count(p.hand)", False), ("sum(c.n for c in table)", False), ("searched", True)],
)
def test_whether_a_result_is_secret(score, is_secret):
    program = game(table("nothing") + f"score: {score}\n", optimise=False).program
    assert Secrets(program).gives_secret(program.score) == is_secret
