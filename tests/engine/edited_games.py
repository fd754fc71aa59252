"""Small games, and ways to edit them while they are being played."""

from engine.playing import after
from helpers import game

from ruleengine.engine import Fixed
from ruleengine.engine.changes import carried_on

MARKET = """
pieces:
  card:
    fields: {worth: 1, effect(p): nothing}
    rows:
      - {id: ant, copies: 4}
      - {id: bee, worth: 2, copies: 4, effect: p.gold += 10}
zones:
  deck: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
state:
  player.gold: 0
play:
  - shuffle(deck); deal(deck, p.hand, 2) for p in players
  - for: round in 1..3
    do: turn(p, round) for p in players
  - end richest
phases:
  turn(p, round):
    - let stake = round * 100
    - ask: p
      answers:
        sell:
          choose: {c: p.hand}
          do: move(c, table); p.gold += c.worth; c.effect(p)
        bet: p.gold += stake
        wait: nothing
    - say: "Done."
score: p.gold
endings:
  richest: {rank: [most: p.gold]}
"""
HANDS = {"deck 1.1": "bee", "deck 1.2": "ant", "deck 1.3": "bee", "deck 1.4": "ant"}


def edited(text, *changes):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return game(text)


def market(*answers):
    """Each player holds a bee and an ant."""
    return after(game(MARKET), *answers, oracle=Fixed(HANDS))


def give(state, *answers):
    for key in answers:
        state.apply(state.to_act[0], key)
    return state


TRIGGERS = """
pieces:
  charm:
    rows:
      - {id: owl, triggers: ["after feast in shelf do total += choose(players.first, 1..2)"]}
      - {id: pike, triggers: ["after feast in shelf do total += 10"]}
      - {id: rook, triggers: ["after feast in shelf do total += 100"]}
zones: {shelf: charm}
state: {total: 0}
play: [feast, "total += 0 * choose(players.first, 1..2)", end over]
phases: {feast: total += 1000}
endings: {over: {rank: [most: total]}}
"""

BIDS = """
players: 3
pieces: {card: {rows: [{id: ant, copies: 3}, {id: bee, copies: 3}]}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.put: {holds: card, seen_by: owner}
state:
  player.bid: {start: 0, values: 0..50, seen_by: owner}
play:
  - shuffle(deck); deal(deck, p.hand, 2) for p in players
  - together: p in players
    do:
      - let n = choose(p, 1..3)
      - move(p.hand.top, p.put)
      - p.bid = n + choose(p, 1..3)
  - end over
score: p.bid
endings: {over: {rank: [most: p.bid]}}
"""


def bids():
    """A has finished, B is half way, and C has not begun."""
    before = game(BIDS).start(1)
    for seat, key in ((0, "1"), (0, "2"), (1, "3")):
        before.apply(seat, key)
    more = ("[{id: ant", "[{id: asp}, {id: ant", "state:", "state:\n  luck: 0")
    return before, carried_on(before, edited(BIDS, "n + choose", "10 * n + choose", *more))
