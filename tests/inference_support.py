"""Small games whose rules give something away, and a brute-force judge of what a seat can know."""

import textwrap
from collections import defaultdict
from itertools import chain, combinations, permutations, product
from unittest.mock import patch

import helpers
from shared_work import unshared

from ruleengine.program import passes

TRICKS = """
players: 3
enums:
  suit: [clubs, spades, hearts]
pieces:
  card: {every: {suit: suits, rank: 1..RANKS}}
zones:
  deck: {holds: card, seen_by: nobody}
  trick: card
  played: card
  player.hand: {holds: card, seen_by: owner}
state:
  led: no suit
  player.bid: {start: 0, seen_by: owner, values: 0..1}
  card.worn: false
functions:
  follows(c): not trick or c.suit == trick.first.suit
  by_early_returns(p):
    - return following(p) if not trick
    - let suit = trick.first.suit
    - let following = [c in p.hand if c.suit == suit]
    - return following if count(following) > 0
    - return p.hand
  can_follow(p):
    - for: c in p.hand
      do: return true if follows(c)
    - return false
  following(p): "[c in p.hand if follows(c)]"
  trumps(p): "[c in p.hand if c.suit == hearts]"
  beats(c): all(c.rank > t.rank for t in trick if t.suit == c.suit)
  pick(p):
    - return choose(p, following(p) or p.hand)
phases:
  turn(p):
TURN
play:
  - shuffle(deck)
  - deal(deck, p.hand, RANKS) for p in players
  - repeat: RANKS
    do:
      - turn(p) for p in players
      - move(trick, played); led = none
endings: {over: {rank: [most: count(p.hand)]}}
"""

DRAWING = """
players: 2
enums:
  suit: [clubs, hearts]
pieces:
  card: {every: {suit: suits, rank: 1..3}}
zones:
  deck: {holds: card, seen_by: nobody}
  pile: PILE
  player.hand: {holds: card, seen_by: owner}
state:
  passes: 0
functions:
  fits(c): c.suit == pile.top.suit or c.rank == pile.top.rank
  playable(p): "[c in p.hand if fits(c)]"
phases:
  turn(p):
TURN
play:
  - shuffle(deck)
  - deal(deck, p.hand, 2) for p in players
  - deal(deck, pile)
  - repeat: 2
    do: turn(p) for p in players if p.hand
endings: {over: {rank: [fewest: count(p.hand)]}}
"""

FISHING = """
players: 2
enums:
  rank: [one, two, three]
pieces:
  card: {every: {rank: ranks, colour: 1..2}}
zones:
  deck: {holds: card, seen_by: nobody}
  pile: card
  player.hand: {holds: card, seen_by: owner}
phases:
  turn(p):
TURN
play:
  - shuffle(deck)
  - deal(deck, p.hand, 2) for p in players
  - turn(p) for p in players if p.hand
endings: {over: {rank: [most: count(p.hand)]}}
"""


def with_turn(rules, turn, ranks=2, pile="card"):
    steps = textwrap.indent(textwrap.dedent(turn).strip("\n"), "    ")
    rules = rules.replace("RANKS", str(ranks)).replace("PILE", pile)
    return helpers.game(rules.replace("TURN", steps))


def inferences_of(program):
    found = []
    for routine in program.routines:
        for step in routine.code:
            for branch in getattr(step, "branches", ()):
                found += branch.inferences
            for name in ("if_true", "if_false", "at_end"):
                found += getattr(step, name, ())
    return found


class _Stacked:
    """Deals the deck in that order."""

    def __init__(self, order):
        self._order = order

    def answer(self, draw, outcomes):
        return self._order[draw.depth - 1]


def _deals(cards, hands):
    """Each way to deal hands of two, and then to order the rest."""
    if not hands:
        yield from permutations(cards)
        return
    for hand in combinations(cards, 2):
        for rest in _deals([card for card in cards if card not in hand], hands - 1):
            yield (*hand, *rest)


def information_sets(game, seat, answers):
    """Every state within so many answers of every deal, grouped by what the seat has seen."""
    groups = defaultdict(list)

    def walk(state, left):
        if state.is_over:
            return
        groups[str(state.history(seat)), state.to_act[0]].append(state)
        for action in state.legal_actions(state.to_act[0]) if left else ():
            following = state.clone()
            following.apply(state.to_act[0], action)
            walk(following, left - 1)

    cards = next(table.ids for table in game.program.tables if table.pieces)
    for order in _deals(cards, game.players):
        walk(game.start(seed=0, oracle=_Stacked(order)), answers)
    return list(groups.values())


def lie(position, faces=None):
    """Which cards are in which zone."""
    faces = faces or position.faces
    return tuple(frozenset(faces[piece] for piece in zone) for zone in position.zones)


def lies_allowed(position, seat):
    """Every lie of the cards that fits the seat's pools, and the faces that it has ruled out."""
    knowledge, pools = position.knowledge, defaultdict(list)
    ruled_out = knowledge.facts.ruled_out[seat] if knowledge.facts else {}
    for piece, pool in enumerate(knowledge.pools[seat]):
        if pool:
            pools[pool].append(piece)
    pieces, found = [piece for pool in pools.values() for piece in pool], set()
    for orders in product(*map(permutations, pools.values())):
        faces = list(position.faces)
        for piece, source in zip(pieces, chain(*orders), strict=True):
            faces[piece] = position.faces[source]
        if not any(mask >> faces[piece] & 1 for piece, mask in ruled_out.items()):
            found.add(lie(position, faces))
    return found


def without_inference(load):
    with unshared(), patch.object(passes, "add_inferences", lambda program: program):
        return load()


EVERY_KIND = """
    - let rank = choose(p, distinct(c.rank for c in p.hand))
    - if: deck and all(c.colour == 1 for c in p.hand)
      then: deal(deck, p.hand)
    - if: any(c.rank == two for c in p.hand)
      then: say("Close.")
    - else: say("Far.")
    - move(c, p.hand) for c in (p + 1).hand if c.rank == rank
    - move(choose(p, [c in p.hand if c.colour == 2] or p.hand), pile)
"""
"""For `FISHING`: it infers at an answer, at both ways of an `if` and at the end of a loop."""
