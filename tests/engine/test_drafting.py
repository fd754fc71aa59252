"""Inside `together`, changes to shared things happen at the join, in seat order."""

import itertools

import pytest
from engine.playing import after
from helpers import diagnostics, document, game, keys

from ruleengine import RuleFault
from ruleengine.engine.changes import carried_on
from ruleengine.verify import Budget, verify

TABLE = """
players: 3
pieces:
  card: {rows: [{id: ant}, {id: bee}, {id: cat}, {id: dog}, {id: eel}, {id: fox}, {id: gnu}]}
zones:
  deck: {holds: card, seen_by: nobody}
  market: card
  bin: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.city: card
state: {pot: 0, best: 0, order: list of player, player.gold: 5, card.wear: 0}
functions:
  give(from, to, n): from.gold -= n; to.gold += n
  claim(p, card): move(card, p.city) if card in market
  count_cities(p): p.gold = sum(count(q.city) for q in players)
play:
  - deal(deck, market); deal(deck, p.hand, 2) for p in players
  - together: p in players
    do: STEPS
  - {ask: players.first, then: nothing}
  - win(players.first)
"""
"""The market has the gnu. A holds fox and eel, B dog and cat, and C bee and ant."""
DRAFT = "move(choose(p, p.hand), bin); move(p.hand, (p + 1).hand)"


def table(steps, *changes):
    text = TABLE.replace("STEPS", f'"{steps}"')
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        text = text.replace(old, new)
    return text


def value(state, name, seat=0):
    return state.view(seat)["values"][name]["value"]


def golds(state):
    return [value(state, f"{seat}.gold") for seat in "ABC"]


def ids(state, zone, seat=0):
    return [piece and piece.get("id") for piece in state.view(seat)["zones"][zone]["pieces"]]


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_payments_add_up_in_whatever_order_the_answers_come(order):
    steps = "let n = choose(p, 1..3); give(p, p + 1, n); pot += p.gold; p.gold -= 1; order += p"
    state = after(game(table(steps)), *((seat, str(seat + 1)) for seat in order))
    assert golds(state) == [5 - 1 - 1 + 3, 5 - 2 - 1 + 1, 5 - 3 - 1 + 2]
    assert value(state, "pot") == 4 + 3 + 2
    assert value(state, "order") == [0, 1, 2]


def test_nobody_sees_a_shared_change_before_the_join():
    state = game(table("give(p, p + 1, choose(p, 1..3)); pot += 1")).start(seed=1)
    before = state.view(1)
    state.apply(0, "3")
    assert state.view(1) == before
    assert (value(state, "pot"), golds(state)) == (0, [2, 5, 5])


def test_the_old_value_is_read_at_the_join():
    steps = "best = max(best, choose(p, 1..3)); pot = pot * 10 + position(p)"
    state = after(game(table(steps)), (0, "1"), (1, "3"), (2, "2"))
    assert (value(state, "best"), value(state, "pot")) == (3, 123)


def test_a_piece_that_was_given_away_or_lies_in_the_open_is_changed_at_the_join():
    steps = "let c = p.hand.top; move(c, market); c.wear += 2; gnu.wear += 1"
    state = game(table(steps + "; afterwards(add_up(p))", "functions:", ADD_UP)).start(seed=1)
    assert ids(state, "market") == ["gnu", "eel", "cat", "ant"]
    assert golds(state) == [3 * 2 + 3] * 3


ADD_UP = "functions:\n  add_up(p): p.gold = sum(c.wear for c in market)"


def test_a_passed_hand_stays_known_to_whoever_passed_it():
    rules = game(table(DRAFT, "deal(deck, market)", "shuffle(deck); deal(deck, market)"))
    state = rules.start(seed=1)
    kept = [keys(state, seat)[1] for seat in range(3)]
    for seat in range(3):
        state.apply(seat, keys(state, seat)[0])
    for seat, letter in enumerate("BCA"):
        assert ids(state, f"{letter}.hand", (seat + 1) % 3) == [kept[seat]]
        for seed in range(10):
            assert ids(state.sample(seat, seed=seed), f"{letter}.hand", (seat + 1) % 3) == [
                kept[seat]
            ]


def test_a_sample_taken_after_a_gift_gives_it_once():
    rules = game(table("move(choose(p, p.hand), (p + 1).hand); p.gold += choose(p, 1..2)"))
    state = after(rules, (0, "fox")).sample(0, seed=1)
    while len(state.to_act) > 1 or keys(state, state.to_act[0]) != ["yes", "no"]:
        state.apply(state.to_act[0], keys(state, state.to_act[0])[0])
    hands = [ids(state, f"{letter}.hand", seat) for seat, letter in enumerate("ABC")]
    assert [len(hand) for hand in hands] == [2, 2, 2]
    assert "fox" in hands[1]


@pytest.mark.parametrize("draw", ["deal(deck, p.city)", "deal_up_to(deck, p.city, 1)"])
@pytest.mark.parametrize("trigger", ["", "triggers: [after move_card do pot += 1]\n"])
def test_draws_take_the_top_cards_in_seat_order(draw, trigger):
    text = table(draw, "deal(deck, p.hand, 2) for p in players", "nothing") + trigger
    state = game(text).start(seed=1)
    assert [ids(state, f"{seat}.city") for seat in "ABC"] == [["fox"], ["eel"], ["dog"]]
    assert value(state, "pot") == 4 * bool(trigger)


def test_deal_up_to_stops_when_the_earlier_seats_have_emptied_the_pile():
    text = table("deal_up_to(deck, p.city, 4)", "deal(deck, p.hand, 2) for p in players", "nothing")
    state = game(text).start(seed=1)
    assert [len(ids(state, f"{seat}.city")) for seat in "ABC"] == [4, 2, 0]


def test_two_players_cannot_take_the_same_piece():
    rules = game(table("move(gnu, p.city) if agrees(p)"))
    assert ids(after(rules, (0, "no"), (1, "yes"), (2, "no")), "B.city") == ["gnu"]
    with pytest.raises(RuleFault, match=r"test.yaml:18:.*already moved"):
        after(rules, (0, "no"), (1, "yes"), (2, "yes"))


def test_afterwards_settles_a_clash_and_sees_what_every_seat_did():
    steps = "afterwards(count_cities(p)); move(p.hand.top, p.city); afterwards(claim(p, gnu))"
    state = game(table(steps)).start(seed=1)
    assert ids(state, "A.city") == ["eel", "gnu"]
    assert golds(state) == [3, 4, 4]


def test_afterwards_may_ask_and_roll():
    text = table("afterwards(bet(p))", "functions:", "functions:\n  bet(p): " + BET)
    state = game(text).start(seed=1)
    for seat in range(3):
        assert list(state.to_act) == [seat]
        state.apply(seat, "2")
    assert value(state, "pot") == 3 * 12


BET = "pot += choose(p, 1..2) + roll([10])"


def test_a_game_may_have_its_own_afterwards():
    text = table("afterwards(p)", "functions:", "functions:\n  afterwards(p): p.gold = 9")
    assert golds(game(text).start(seed=1)) == [9, 9, 9]


def test_what_waits_for_the_join_is_carried_to_edited_rules():
    steps = "give(p, p + 1, choose(p, 1..3)); afterwards(claim(p, gnu))"
    state = after(game(table(steps)), (0, "3"))
    state = carried_on(state, game(table(steps, "pot: 0", "pot: 0, spare: 1")))
    state.apply(1, "1")
    state.apply(2, "1")
    assert (golds(state), ids(state, "A.city")) == ([3, 7, 5], ["gnu"])


@pytest.mark.parametrize(
    ("steps", "codes"),
    [
        ("pot -= 1 if pot > 0", ["together-tests-shared"]),
        ("deal(deck, p.hand); move(choose(p, p.hand), bin)", ["together-draws-then-asks"]),
        ("move(choose(p, p.hand), bin); deal(deck, p.hand)", []),
        ("pot += 1 if best > 0", []),
        ("best = choose(p, 1..3)", ["together-overwrites-shared"]),
        ("best = max(best, choose(p, 1..3))", []),
        ("afterwards(pot + 1)", ["not-a-function"]),
        ("afterwards(shuffle(deck))", []),
    ],
)
def test_what_would_not_work_as_it_reads_is_reported(steps, codes):
    found = diagnostics(table(steps))
    assert [d.code for d in found if d.place.line == 18] == codes


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [
        ("give(p, choose(p, others(p)), 1)", []),
        ("let q = choose(p, others(p)); afterwards(give(p, q, 1))", []),
        ("pot += choose(p, 1..2); pot += count(c in p.hand if c < dog)", ["leak"]),
    ],
)
def test_verify_takes_the_result_of_a_choice_as_meant_but_not_a_look_at_a_hand(steps, kinds):
    text = table(steps, "deal(deck, market)", "shuffle(deck)")
    report = verify(document(text), 1, Budget(games=60))
    assert [found.kind for found in report.findings if found.kind == "leak"] == kinds


def test_players_who_change_only_their_own_things_need_no_tests_in_play():
    own = "give(p, p, 1); let c = choose(p, p.hand); move(c, p.city); c.wear += 1"
    assert game(table(own)).program.acting_seat is None
    assert game(table("give(p, p + 1, 1)")).program.acting_seat is not None
