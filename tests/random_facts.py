"""Games in which the players take turns to tell, hide and move cards, in every way that there is.

Each turn picks one of the steps, so random play tries them in many orders on one compile.
"""

import yaml
from hypothesis import strategies as st

STEPS = [
    "reveal(c.colour) for c in p.hat",
    "reveal(c.rank > 1) for c in q.hat",
    "look(q, c.rank) for c in q.hat if c.colour == red",
    "reveal(c.colour == red) for c in q.hand",
    "look(p, c.rank == 2) for c in q.hand",
    "reveal(c.rank > 2) for c in p.hand",
    "reveal(choose(p, p.hand).colour) if p.hand",
    "look(p, choose(p, q.hand).rank > 1) if q.hand",
    "reveal(q.hand.top.colour) if q.hand",
    "reveal(deck.top.colour) if deck",
    "look(p, c.rank) for c in take(deck, 3)",
    "reveal(c.colour) for c in deck",
    "reveal(c.number > 40) for c in take(bag, 2)",
    "look(p, choose(p, q.hand)) if q.hand",
    "look(p, choose(p, p.hat)) if p.hat",
    "move(choose(p, p.hand), pile) if p.hand",
    "move(choose(p, p.hand), q.hand) if p.hand",
    "move(choose(p, p.hand), q.hat) if p.hand",
    "move(choose(p, p.hand), heap) if p.hand",
    "move(choose(p, p.hat), pile) if p.hat",
    "move(choose(p, p.hat), q.hand) if p.hat",
    "move(choose(p, p.hat), deck, 1) if p.hat",
    "let card = choose(p, p.hand or cards); reveal(card.rank); move(card, deck)",
    "deal_up_to(deck, p.hand, 1, pile)",
    "deal_up_to(deck, p.hat, 1, heap)",
    "deal_up_to(heap, q.hand, 1)",
    "move(p.hand, heap); deal_up_to(deck, p.hand, 3, heap)",
    "shuffle(q.hat)",
    "shuffle(q.hand)",
    "shuffle(deck)",
    {"ask": "p", "look": True, "choose": {"c": "deck"}, "optional": True, "then": "move(c, heap)"},
    {
        "ask": "p",
        "choose": {"c": "[d in p.hand if d.colour == red] or p.hand"},
        "if": "p.hand",
        "then": "move(c, pile)",
    },
    {
        "together": "me in players",
        "do": [
            "reveal(c.colour == blue) for c in me.hat",
            "move(choose(me, me.hat), me.hand) if me.hat",
            "look(me + 1, c.rank) for c in me.hand",
            "move(choose(me, me.hand), heap) if me.hand",
        ],
    },
]


def _answer(step):
    """Facts pile up in the hands only if little else is done, which is what `hands_only` is for."""
    text = str(step)
    if "hand" in text and not any(word in text for word in ("hat", "heap", "shuffle")):
        return {"do": [step]}
    return {"if": "not hands_only", "do": [step]}


def game_of(steps, players=3, turns=24):
    """A second kind of piece has more faces than one word of C holds."""
    game = {
        "format": 1,
        "name": "Facts",
        "players": players,
        "options": {"hands_only": False},
        "enums": {"colour": ["red", "green", "blue"]},
        "pieces": {
            "card": {"every": {"colour": "colours", "rank": "1..3"}, "copies": 3},
            "chip": {"every": {"number": "1..66"}},
        },
        "zones": {
            "deck": {"holds": "card", "seen_by": "nobody"},
            "bag": {"holds": "chip", "seen_by": "nobody"},
            "heap": {"holds": "card", "seen_by": "top"},
            "pile": "card",
            "player.hand": {"holds": "card", "seen_by": "owner"},
            "player.hat": {"holds": "card", "seen_by": "others"},
        },
        "phases": {
            "turn(p, q)": {
                "ask": "p",
                "answers": {f"step_{n}": _answer(step) for n, step in enumerate(steps)},
            }
        },
        "play": [
            "shuffle(deck); shuffle(bag)",
            {"for": "p in players", "do": "deal(deck, p.hand, 4); deal(deck, p.hat, 2)"},
            {"for": f"n in 1..{turns}", "do": "turn(players.first + n, players.last + n // 2)"},
        ],
        "score": "sum(c.rank for c in p.hand) + 2 * count(c in p.hat if c.colour == red)"
        " + (deck.top.rank if deck else 0) + bag.bottom.number % 3",
        "payoff": "score",
    }
    return yaml.safe_dump(game, sort_keys=False, width=1000)


def games():
    """With fewer steps, each of them meets the others more often."""
    some_steps = st.lists(st.sampled_from(STEPS), min_size=4, max_size=10)
    return st.builds(game_of, some_steps, st.integers(2, 4))
