"""Big Two against its rules, written again here from the rulebook."""

import random
from collections import Counter
from itertools import combinations

import pytest
from helpers import keys

import ruleengine

RANKS = "three four five six seven eight nine ten jack queen king ace two".split()  # noqa: SIM905
SUITS = ["diamonds", "clubs", "hearts", "spades"]
CARDS = {f"{r}_{s}": (m, n) for m, r in enumerate(RANKS) for n, s in enumerate(SUITS)}


@pytest.fixture(scope="module")
def game():
    return ruleengine.load("big_two")


def strength(ids):
    """Comparable between plays of one size. None if the cards are no play."""
    cards = sorted(CARDS[each] for each in ids)
    (rank, most), *others = Counter(rank for rank, _ in cards).most_common()
    if len(cards) < 5:
        return (0, cards[-1]) if not others and len(cards) < 4 else None
    if len(others) == 1:
        return {3: 3, 4: 4}[most], (rank, 0)
    is_straight = [rank for rank, _ in cards] == list(range(cards[0][0], cards[0][0] + 5))
    is_flush = len({suit for _, suit in cards}) == 1
    kind = {(True, True): 5, (False, True): 2, (True, False): 1}.get((is_straight, is_flush))
    return kind and (kind, cards[-1])


def legal_plays(hand, table, is_first):
    sizes = [len(table)] if table else [1, 2, 3, 4, 5]
    plays = (set(play) for size in sizes for play in combinations(hand, size) if strength(play))
    if table:
        return [play for play in plays if strength(play) > strength(table)]
    return [play for play in plays if "three_diamonds" in play or not is_first]


def test_it_has_an_action_id_for_each_card_and_for_done_and_pass(game):
    assert game.action_count == 52 + 2


def test_every_offer_is_what_brute_force_gives(game):
    kinds = set()
    for seed in range(6):
        state, chance = game.start(seed), random.Random(seed)
        hands = [
            {card["id"] for card in state.view(seat)["zones"][f"{'ABCD'[seat]}.hand"]["pieces"]}
            for seat in range(4)
        ]
        seat = next(seat for seat in range(4) if "three_diamonds" in hands[seat])
        table, last = set(), None
        while all(hands):
            table = set() if seat == last else table
            plays, picked = legal_plays(hands[seat], table, last is None), set()
            longest = [play for play in plays if len(play) == max(map(len, plays))]
            goal = chance.choice(chance.choice([plays, longest]) or [set()])
            while more := {card for play in plays if play > picked for card in play - picked}:
                ways_out = ["done"] * (picked in plays) + ["pass"] * bool(table and not picked)
                assert set(keys(state, seat)) == {f"play {card}" for card in more} | {*ways_out}
                if picked == goal:
                    state.apply(seat, "done")
                    break
                picked.add(card := chance.choice(sorted(goal - picked)))
                state.apply(seat, f"play {card}")
            if plays:
                hands[seat], table, last = hands[seat] - goal, goal, seat
                kinds.add((len(goal), strength(goal)[0]))
            else:
                assert keys(state, seat) == ["pass"]
                state.apply(seat, "pass")
            seat = (seat + 1) % 4
        assert state.winners == [last]
        assert state.scores == [len(h) * (1 + (len(h) >= 10) + (len(h) == 13)) for h in hands]
    assert kinds >= {(1, 0), (2, 0), (5, 1), (5, 2), (5, 3)}
