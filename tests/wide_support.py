"""Games with wide numbers, and random ones for comparing the engines."""

from hypothesis import strategies as st

NO_LIMIT = """
options: {chips: 1000000}
pieces:
  card: {every: {rank: 1..13}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state: {pot: 0, player.stack: chips, player.bet: 0}
play:
  - shuffle(deck)
  - for: p in players
    do: deal(deck, p.hand); put_in(p, 10000)
  - turns: p in players
    do: betting(p, others(p).first)
phases:
  betting(p, rival):
    - let owed = rival.bet - p.bet
    - ask: p
      prompt: The pot is {pot}. Your move?
      answers:
        fold:
          if: owed > 0
          do: rival.stack += pot; end over
        call: put_in(p, owed); showdown if owed > 0 or p == players.last
        raise:
          choose: {amount: owed + 1..p.stack}
          where: amount % 100 == 0 and amount >= 2 * owed or amount == p.stack
          do: put_in(p, amount)
  put_in(p, n): p.stack -= n; p.bet += n; pot += n
  showdown:
    - reveal(p.hand) for p in players
    - with_most(p.hand.top.rank for p in players).stack += pot
    - end over
score: p.stack - chips
payoff: score
endings: {over: {rank: [most: p.stack]}}
"""

SEALED_BIDS = """
state:
  player.bid: {start: 0, seen_by: owner, values: 0..2000000}
  player.tip: {start: 0, seen_by: owner, values: 0..2000000}
  worth: 0
play:
  - worth = roll(1000000)
  - together: p in players
    do:
      - p.bid = choose(p, 0..2000000, "Your bid for {worth}?")
      - p.tip = choose(p, 0..p.bid, "Your tip?") if p.bid > 0
  - agrees(players.first, "Open the bids?")
  - reveal(p.bid) for p in players
  - end sold
score: worth - p.bid if p.bid == max(q.bid for q in players) else 0
endings: {sold: {rank: [most: score(p)]}}
"""

_TESTS = (
    *("n >= <k>", "n < <k>", "n != <k>", "n == <k>", "n + n // 10 <= <k>", "<k> - n > n"),
    *("n * me.luck < <k>", "n // 7 == <k> // 7", "n not in [<k>, <k>]", "n in <k>..<k>"),
    *("all(n > p.chips // 2 for p in players)", "all(n != p.chips for p in players)"),
    *("affords(me, n)", "min(n, <k>) >= <k>", "me.luck > 0", "abs(n - <k>) < 77"),
)
_STEPS = ("n % 100 == 0", "(n - <k>) % 7 == 3", "n % 2 != 0")
_AMOUNTS = ("pot", "me.chips", "me.chips // 3", "5", "12345", "-40", "26000")
_QUESTIONS = (
    "{ask: me, optional: true, choose: {n: -50..me.chips}, where: '<w>', then: 'pay(me, n)'}",
    "{ask: me, secret: true, optional: true, choose: {n: 0..me.chips, whom: players},"
    " where: '<w> and whom.luck < n', then: 'pay(whom, n)'}",
    "{ask: me, answers: {wait: nothing, give: {choose: {c: me.hand, n: c.rank..me.chips},"
    " where: '<w>', do: 'pay(me, n); move(c, deck, n % (count(deck) + 1) + 1)'},"
    " hide: {choose: {c: me.hand}, do: 'move(c, deck, choose(me, 1..count(deck) + 1))'}}}",
    "{ask: me, optional: true, choose: {n: 1..9000 + me.luck, whom: players}, where: '<w>',"
    " then: 'pay(me, n)'}",
    "{together: p in players, do: 'p.bid = choose(p, 0..max(0, p.chips))'}",
    "me.chips = roll(me.chips * me.luck % 50000 + 15000)",
)
_GAME = """
players: 3
pieces:
  card: {every: {rank: 1..6}, copies: 1 + this.rank % 2}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  pot: 0
  player.chips: 30000
  player.luck: position(p) - 2
  player.bid: {start: 0, seen_by: owner, values: 0..99999}
functions:
  affords(p, cost): 2 * cost <= p.chips + pot
play:
  - shuffle(deck); deal(deck, p.hand, 3) for p in players
  - turn(p) for p in players + players
  - end over
phases:
  pay(p, n): p.chips -= n // 3; pot += n // 3
  turn(me):
    - <q>
score: p.chips + p.bid
endings: {over: {rank: [most: score(p)]}}
"""


@st.composite
def conditions(draw):
    """A `where` for the number `n` of the player `me`."""
    parts = draw(st.lists(st.sampled_from(_TESTS), min_size=1, max_size=3))
    parts = [f"not ({part})" if draw(st.integers(0, 5)) == 5 else part for part in parts]
    parts += draw(st.lists(st.sampled_from(_STEPS), max_size=1))
    text, *others = draw(st.permutations(parts))
    for part in others:
        text = f"({text} {draw(st.sampled_from(('and', 'or')))} {part})"
    while "<k>" in text:
        text = text.replace("<k>", f"({draw(st.sampled_from(_AMOUNTS))})", 1)
    return text


def game_asking(*questions):
    return _GAME.replace("<q>", "\n    - ".join(questions))


@st.composite
def games(draw):
    questions = draw(st.permutations(_QUESTIONS))
    return game_asking(*(each.replace("<w>", draw(conditions())) for each in questions))


EVERY_FORM = game_asking(
    *(each.replace("<w>", "n % 100 == 0") for each in _QUESTIONS if "9000" not in each),
    "{ask: me, secret: true, choose: {at: 1..2}, then: 'move(deck.top, deck, at)'}",
    "{together: p in players, do: 'move(deck.top, deck, choose(p, 1..2))'}",
)
