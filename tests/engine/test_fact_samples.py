"""Samples that keep to revealed facts, against every deal that a seat's history allows."""

import json
from collections import Counter, defaultdict
from itertools import permutations

import pytest
from helpers import game

from ruleengine.engine.determinization import fitting
from ruleengine.engine.state.chance import Fixed, Stream

CARDS = """
enums: {colour: [red, blue]}
pieces:
  card:
    rows:
      - {id: r1, colour: red, number: 1}
      - {id: r2, colour: red, number: 2}
      - {id: r3, colour: red, number: 3}
      - {id: b1, colour: blue, number: 1}
      - {id: b2, colour: blue, number: 2}
score: 0
"""
IDS = ("r1", "r2", "r3", "b1", "b2")
BLIND_HAND = """
zones:
  deck: {holds: card, seen_by: nobody}
  pile: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: others}
play:
  - let a = players.first; shuffle(deck); deal(deck, a.hand, 3)
  - reveal(c.colour == red) for c in a.hand
  - move(a.hand[2], pile); deal(deck, a.hand)
  - look(a, c.number == 1) for c in a.hand
  - {ask: a, choose: {n: 1..2}}
"""
OWN_HAND = """
zones:
  deck: {holds: card, seen_by: nobody}
  pile: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
play:
  - let b = players.last; shuffle(deck); deal(deck, b.hand, 3)
  - FIRST
  - {ask: b, choose: {c: b.hand}, then: SECOND}
  - {ask: b, choose: {c: b.hand}, then: THIRD}
  - {ask: players.first, choose: {n: 1..2}}
"""


def every_deal(rules):
    for order in permutations(IDS):
        draws = {f"deck 1.{depth}": name for depth, name in enumerate(order[:-1], 1)}
        yield rules.start(0, oracle=Fixed(draws))


def until_a_is_asked(state):
    """Every way in which B can answer."""
    if state.to_act[0] == 0:
        yield state
        return
    for action in state.legal_actions(1):
        following = state.clone()
        following.apply(1, action)
        yield from until_a_is_asked(following)


def by_history(rules):
    found = defaultdict(list)
    for start in every_deal(rules):
        for state in until_a_is_asked(start):
            found[json.dumps(state.history(0))].append(state)
    return found.values()


def world(state):
    """The faces in each zone. The order of an owner's hand means nothing."""
    position = state.position
    zones = [[position.faces[piece] for piece in zone] for zone in position.zones]
    pairs = zip(zones, position.layout.is_hand, strict=True)
    return tuple(tuple(sorted(faces) if is_hand else faces) for faces, is_hand in pairs)


def chi_square(counts, cells):
    expected = counts.total() / len(cells)
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


def allowed_chi_square(freedom):
    """Exceeded about once in 3,000 fair trials (Wilson and Hilferty's formula)."""
    spread = 2 / (9 * freedom)
    return freedom * (1 - spread + 3.4 * spread**0.5) ** 3


def test_samples_of_a_hand_that_its_owner_cannot_see_are_the_true_posterior():
    total = freedom = 0
    for states in by_history(game(CARDS + BLIND_HAND)):
        truth = {world(state) for state in states}
        assert len(truth) == len(states)
        drawn = Counter(world(states[0].sample(0, seed=n)) for n in range(20 * len(truth)))
        assert set(drawn) == truth
        total, freedom = total + chi_square(drawn, truth), freedom + len(truth) - 1
    assert freedom > 50
    assert total < allowed_chi_square(freedom)


def fits(state, truth):
    """Whether A's knowledge in `state` allows these faces, in any order within a hand."""
    position = state.position
    for pieces, faces, is_hand in zip(position.zones, truth, position.layout.is_hand, strict=True):
        could_be = [position.knowledge.could_be(0, piece, position.faces) for piece in pieces]
        orders = permutations(faces) if is_hand else [faces]
        if not any(all(map(set.__contains__, could_be, order)) for order in orders):
            return False
    return True


@pytest.mark.parametrize(
    "steps",
    [
        ("reveal(c.colour) for c in b.hand", "move(c, pile)", "move(c, table)"),
        ("reveal(b.hand.top.colour)", "reveal(c.number)", "move(c, table)"),
        ("reveal(b.hand.top)", "reveal(c.colour)", "reveal(c.number > 1); move(c, pile)"),
        ("reveal(c.number == 1) for c in b.hand", "reveal(c.colour)", "reveal(c)"),
    ],
)
def test_facts_about_a_secret_hand_depend_only_on_the_history_and_exclude_no_deal(steps):
    text = OWN_HAND
    for name, step in zip(("FIRST", "SECOND", "THIRD"), steps, strict=True):
        text = text.replace(name, json.dumps(step))
    narrowed = 0
    for states in by_history(game(CARDS + text)):
        first, *others = {world(state): state for state in states}.values()
        view, sample = first.view(0), world(first.sample(0, seed=1))
        narrowed += "known" in json.dumps(view)
        assert fits(first, sample)
        for state in others:
            assert state.view(0) == view
            assert world(state.sample(0, seed=1)) == sample
            assert fits(first, world(state))
    assert narrowed


def deals_that_fit(faces, masks):
    orders = permutations(range(len(faces)))
    return [o for o in orders if not any(m >> faces[c] & 1 for m, c in zip(masks, o, strict=True))]


PACKS = [
    ((0, 0, 1, 2, 3), (0b0001, 0b0001, 0b0110, 0, 0)),
    ((0, 1, 2, 3, 4), (0b11100, 0b11001, 0b10011, 0b00111, 0b01110)),
    ((0, 1, 1, 2, 2, 3), (0b0011, 0b0011, 0b1100, 0b0100, 0b1001, 0)),
]


@pytest.mark.parametrize(("faces", "masks"), PACKS)
def test_the_counted_dealer_is_uniform_over_the_deals_that_fit(faces, masks):
    truth, dealer, stream = (
        deals_that_fit(faces, masks),
        fitting.fitting(faces, masks),
        Stream(1, ""),
    )
    drawn = Counter(tuple(dealer.deal(stream)) for _ in range(60 * len(truth)))
    assert set(drawn) == set(truth)
    assert chi_square(drawn, truth) < allowed_chi_square(len(truth) - 1)


@pytest.mark.parametrize(("faces", "masks"), PACKS)
def test_the_matching_dealer_gives_every_deal_that_fits_and_no_other(faces, masks):
    truth, dealer, stream = (
        deals_that_fit(faces, masks),
        fitting.Matched(faces, masks),
        Stream(1, ""),
    )
    assert {tuple(dealer.deal(stream)) for _ in range(15 * len(truth))} == set(truth)


def test_a_table_too_large_to_count_still_gets_a_deal_that_fits():
    # Each place allows only its own face and the next: two deals fit, of 40 factorial.
    faces = tuple(range(40))
    masks = tuple((1 << 40) - 1 ^ 1 << face ^ 1 << (face + 1) % 40 for face in faces)
    dealer, stream = fitting.fitting(faces, masks), Stream(1, "")
    assert isinstance(dealer, fitting.Matched)
    assert {tuple(dealer.deal(stream)) for _ in range(12)} == {faces, (*faces[1:], 0)}


def test_a_fact_that_rules_nothing_out_changes_no_sample():
    plain = BLIND_HAND.replace("c.colour == red", "c.number > 0").replace("== 1", "< 9")
    without = "\n".join(line for line in BLIND_HAND.splitlines() if "for c in" not in line)
    a, b = (game(CARDS + text + "\n").start(seed=3) for text in (plain, without))
    assert all(world(a.sample(0, seed=n)) == world(b.sample(0, seed=n)) for n in range(10))
