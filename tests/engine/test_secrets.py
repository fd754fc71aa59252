"""Who knows what, on games small enough to reason about by hand."""

import random

import pytest
from engine.playing import after, finish, ids, known_to, known_to_each, step, truth
from helpers import game, keys

from ruleengine.engine.state.chance import Fixed

TABLE = """
players: 3
pieces:
  card:
    rows: [{id: ace, copies: 2, n: 1}, {id: king, n: 2}, {id: queen, n: 3}, {id: jack, n: 4}]
zones:
  deck: {holds: card, seen_by: nobody}
  pile: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
functions:
  me(): players.first
  you(): players.first + 1
  wait(): {ask: players.last, answers: {go: nothing, stop: nothing}}
"""


def cards(*steps, extra=""):
    return game(
        TABLE + extra + "play:\n" + "".join(f"  - {s}\n" for s in (*steps, "wait", "win(me)"))
    )


def top_down(*order):
    return Fixed({f"deck 1.{depth}": card for depth, card in enumerate(order, 1)})


def alike(seat, first, second):
    assert known_to(first, seat) == known_to(second, seat)
    for seed in range(5):
        assert truth(first.sample(seat, seed)) == truth(second.sample(seat, seed))


def test_a_card_seen_entering_a_hand_stays_known():
    rules = cards("shuffle(deck); deal(deck, table); deal(deck, me.hand); deal(table, me.hand)")
    state = after(rules, oracle=top_down("king", "queen"))
    assert ids(state, 1, "A.hand") == ["king", None]
    hands = {frozenset(ids(state.sample(1, seed), 0, "A.hand")) for seed in range(40)}
    assert hands == {frozenset({"king", other}) for other in ("ace", "queen", "jack")}


def test_playing_a_twin_of_a_known_card_does_not_tell_which_was_played():
    rules = cards(
        "shuffle(deck); deal(deck, me.hand); deal(deck, table); deal(table, me.hand)",
        "move(choose(me, me.hand), table)",
        "wait",
    )
    twins, single = (after(rules, oracle=top_down(hidden, "ace")) for hidden in ("ace", "king"))
    assert keys(twins, 0) == ["ace"]  # One answer, yet asked: skipping it would show the pair.
    for state in (twins, single):
        state.apply(0, "ace")
    assert ids(twins, 1, "A.hand") == [None]
    alike(1, twins, single)
    assert twins.disclosures == single.disclosures


def test_a_face_down_play_hides_which_known_card_it_was():
    rules = cards(
        "shuffle(deck); deal(deck, table, 2); move(table, me.hand)",
        "move(choose(me, me.hand), pile)",
    )
    king, queen = (after(rules, c, oracle=top_down("king", "queen")) for c in ("king", "queen"))
    alike(1, king, queen)
    assert ids(king, 0, "pile") == ["king"]
    kept = {ids(king.sample(1, seed), 0, "A.hand")[0] for seed in range(20)}
    assert kept == {"king", "queen"}


def test_a_blind_pick_goes_by_slot_and_shows_only_the_two_players():
    rules = cards("shuffle(deck); deal(deck, you.hand, 2)", "move(choose(me, you.hand), me.hand)")
    first, second = (after(rules, oracle=top_down("ace", c)) for c in ("ace", "king"))
    assert keys(first, 0) == ["B.hand[1]", "B.hand[2]"]
    assert first.action_ids(0) == second.action_ids(0)
    alike(0, first, second)
    drawn = first.sample(0, 3)
    in_slot = ids(drawn, 1, "B.hand")[1]
    for state in (first, second, drawn):
        state.apply(0, "B.hand[2]")
    assert (ids(second, 1, "A.hand"), ids(drawn, 0, "A.hand")) == (["king"], [in_slot])
    alike(2, first, second)


def test_a_look_tells_one_seat():
    rules = cards("shuffle(deck); look(me, deck.top)")
    king, jack = (after(rules, oracle=top_down(card)) for card in ("king", "jack"))
    assert ids(king, 0, "deck") == ids(king.sample(0, 1), 0, "deck") == [None] * 4 + ["king"]
    alike(1, king, jack)


def test_a_shuffle_forgets_a_look():
    assert ids(after(cards("look(me, deck); shuffle(deck)")), 0, "deck") == [None] * 5


def test_a_search_of_a_pile_that_all_know_hides_the_pick():
    rules = cards('{ask: me, choose: {c: deck}, look: true, then: "move(c, me.hand)"}')
    assert keys(after(rules), 0) == ["ace", "king", "queen", "jack"]
    assert known_to(after(rules, "king"), 1) == known_to(after(rules, "jack"), 1)


def test_a_searcher_remembers_where_the_pick_went():
    rules = cards(
        "shuffle(deck); deal(deck, you.hand, 2)",
        '{ask: me, choose: {c: you.hand}, look: true, then: "move(c, pile)"}',
    )
    state = after(rules, "king", oracle=top_down("king", "jack"))
    assert (ids(state, 0, "pile"), ids(state, 0, "B.hand")) == (["king"], ["jack"])
    assert ids(state, 2, "pile") == [None]


def test_a_search_does_not_tell_the_others_how_many_cards_match():
    rules = cards(
        "shuffle(deck); deal(deck, pile, 3)",
        "{ask: me, choose: {c: x in pile if x.n < 3}, look: true, optional: true}",
    )
    deals = [("ace", "ace", "king"), ("ace", "queen", "jack"), ("ace", "king", "jack")]
    told = [known_to(after(rules, oracle=top_down(*deal)), 1) for deal in deals]
    assert told[0] == told[1] == told[2]


def test_a_card_shown_to_one_seat_is_not_named_to_another_who_knows_the_hand():
    rules = cards(
        "shuffle(deck); deal(deck, table, 2); move(table, me.hand)",
        "let c = choose(me, me.hand); look(you, c); shown = c",
        extra="state: {shown: no card}\n",
    )
    king, queen = (after(rules, c, oracle=top_down("king", "queen")) for c in ("king", "queen"))
    assert known_to(king, 2) == known_to(queen, 2)
    assert known_to(king, 1) != known_to(queen, 1)


def test_in_a_sample_a_hidden_cards_fields_go_with_its_face():
    rules = cards(
        "shuffle(deck); deal(deck, you.hand, 5)", extra="state: {card.power: this.n * 10}\n"
    )
    powers = {"ace": 10, "king": 20, "queen": 30, "jack": 40}
    for seed in range(5):
        for piece in after(rules).sample(0, seed).view(1)["zones"]["B.hand"]["pieces"]:
            assert [v["value"] for v in piece["values"].values()] == [powers[piece["id"]]]


def test_a_sample_holds_no_truth_in_other_seats_histories_or_answers():
    rules = cards("shuffle(deck); deal(deck, you.hand, 2)", "move(choose(you, you.hand), pile)")
    first = after(rules, "king", oracle=top_down("king", "ace")).sample(0, 1)
    second = after(rules, "jack", oracle=top_down("queen", "jack")).sample(0, 1)
    assert known_to_each(first) == known_to_each(second)
    assert first.answers == []
    assert known_to_each(finish(first)) == known_to_each(finish(second))


def test_a_forced_question_about_public_things_is_skipped():
    state = after(cards("deal(deck, table); move(choose(me, table), pile)"))
    assert state.to_act == [2]


SECRET = "state: {player.pick: {start: 0, seen_by: owner, values: 0..6}}\n"


def test_a_secret_roll_is_hidden_until_revealed():
    rules = cards("me.pick = roll(6)", "wait", "reveal(me.pick)", extra=SECRET)
    two, five = (after(rules, oracle=Fixed({"roll in play 1": side})) for side in "25")
    assert two.view(0)["values"]["A.pick"]["value"] == 2
    alike(1, two, five)
    guesses = {two.sample(1, seed).view(0)["values"]["A.pick"]["value"] for seed in range(60)}
    assert guesses == set(range(7))
    five.apply(2, "go")
    assert five.sample(1, 1).view(1)["values"]["A.pick"]["value"] == 5


@pytest.mark.parametrize(
    ("question", "one", "another"),
    [
        ("{ask: me, secret: true, choose: {n: 1..3}, then: me.pick = n}", "1", "3"),
        ("{ask: me, secret: true, answers: {low: me.pick = 1, high: me.pick = 6}}", "low", "high"),
        ("{ask: me, secret: true, answers: {low: nothing, high: me.pick = 6}}", "low", "high"),
        ("{ask: me, secret: true, choose: {n: 1..3}, optional: go, then: me.pick = n}", "2", "go"),
        ('{ask: me, secret: true, choose: {n: 1..3}, say: "{n} it is."}', "1", "3"),
        ("{ask: me, secret: true, then: me.pick = 1, else: me.pick = 2}", "yes", "no"),
        ("{together: p in players if p == me, do: {ask: p, then: p.pick = 3}}", "yes", "no"),
    ],
)  # fmt: skip
def test_a_secret_answer_stays_secret(question, one, another):
    rules = cards(question, extra=SECRET)
    alike(1, after(rules, one), after(rules, another))
    assert known_to(after(rules, one), 0) != known_to(after(rules, another), 0)


def test_a_constant_that_the_rules_set_in_the_open_is_known():
    state = after(cards("me.pick = roll(6); me.pick = 0", extra=SECRET))
    assert state.sample(1, 1).view(1)["values"]["A.pick"]["value"] == 0


HANDLING = [
    "deal(deck, me.hand) if deck",
    "deal(deck, you.hand) if deck",
    "deal(deck, table) if deck",
    "deal(pile, table) if pile",
    "deal(pile, you.hand) if pile",
    "move(table, you.hand)",
    "move(you.hand, pile)",
    "move(choose(you, you.hand), table) if you.hand",
    "move(choose(you, you.hand), pile) if you.hand",
    "move(choose(me, you.hand), me.hand) if you.hand",
    "move(choose(me, me.hand), you.hand) if me.hand",
    "reveal(choose(you, you.hand)) if you.hand",
    "look(me, deck.top) if deck",
    "look(me, you.hand)",
    "shuffle(pile)",
    "shuffle(you.hand)",
]


@pytest.mark.parametrize("number", range(20))
def test_a_view_and_a_sample_follow_from_the_history_however_cards_are_handled(number):
    chooser, first_with = random.Random(number), {}
    rules = cards("shuffle(deck); deal(deck, you.hand)", *chooser.choices(HANDLING, k=6))
    for seed in range(30):
        state = rules.start(seed)
        while state.to_act != [2]:
            step(state, chooser)
        for seat in (0, 2):
            drawn = state.sample(seat, 1)
            assert known_to(drawn, seat) == known_to(state, seat)
            told = state.view(seat), truth(drawn)
            assert first_with.setdefault((seat, str(state.history(seat))), told) == told


@pytest.mark.parametrize(
    "answers",
    [
        "answers: {hide: me.bid = 1, wait: nothing}",
        "answers: {wait: nothing, hide: [me.bid = 1, return]}",
        "answers: {wait: return, hide: nothing}",
        "choose: {n: 0..1}, then: me.bid = 1 if n == 1",
    ],
)
def test_what_a_secret_answer_may_set_is_unknown_wherever_its_branches_meet(answers):
    after_it = "me.bid = 1" if "wait: return" in answers else "nothing"
    rules = game(f"""
        state: {{player.bid: {{start: 0, seen_by: owner, values: 0..1}}}}
        functions:
          me(): players.first
          decide(): [{{ask: me, secret: true, {answers}}}, {after_it}]
        play: [decide, {{ask: players.last, choose: {{z: 1..2}}}}]
    """)
    first, second = (after(rules, key) for key in keys(rules.start(1), 0))
    assert (first.view(1), first.history(1)) == (second.view(1), second.history(1))
