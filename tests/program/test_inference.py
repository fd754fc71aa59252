"""What follows from legal moves, against a walk of every deal and every answer."""

import pytest
import random_legality
from hypothesis import given
from inference_support import (
    DRAWING,
    FISHING,
    TRICKS,
    inferences_of,
    information_sets,
    lie,
    lies_allowed,
    with_turn,
)
from native_support import programs_to_try


def playing(offer):
    return f"- move(choose(p, {offer}), trick)"


FOLLOWING_SUIT = {
    "or": playing("following(p) or p.hand"),
    "not any": playing("[c in p.hand if follows(c) or not any(follows(d) for d in p.hand)]"),
    "count": playing("p.hand if count(c in p.hand if follows(c)) == 0 else following(p)"),
    "early returns": playing("by_early_returns(p)"),
    "a loop": playing("following(p) if can_follow(p) else p.hand"),
    "a helper that asks": "- move(pick(p), trick)",
    "trump if void": playing("following(p) or trumps(p) or p.hand"),
    "beat if able": playing("[c in following(p) if beats(c)] or following(p) or p.hand"),
    "where": """
        - ask: p
          choose: {card: p.hand}
          where: led == none or card.suit == led or all(c.suit != led for c in p.hand)
          then: led = card.suit if led == none; move(card, trick)
    """,
    "names": """
        - let options = following(p)
        - options = p.hand if options == []
        - let card = choose(p, options)
        - move(card, trick)
    """,
    "two questions": """
        - if: following(p)
          then: move(choose(p, following(p)), trick)
        - else: move(choose(p, p.hand), trick)
    """,
}

SHEDDING = {
    "an answer's if": """
        - ask: p
          answers:
            play: {choose: {card: playable(p)}, do: "move(card, pile)"}
            draw: {if: not playable(p), do: "deal_up_to(deck, p.hand, 1)"}
    """,
    "an if before the question": """
        - if: any(fits(c) for c in p.hand)
          then: move(choose(p, playable(p)), pile)
        - else:
            - say: "{p} cannot play."
            - deal_up_to(deck, p.hand, 1)
    """,
    "an else with nothing said": """
        - let options = playable(p)
        - if: options
          then: move(choose(p, options), pile)
        - else: deal_up_to(deck, p.hand, 1)
    """,
    "a draw with nothing said": """
        - if: deck and not playable(p)
          then: deal(deck, p.hand)
        - ask: p
          answers:
            play: {choose: {card: playable(p)}, do: "move(card, pile)"}
            pass: {if: not playable(p), do: nothing}
    """,
}

ASKING_FOR_A_RANK = {
    "an if": """
        - let rank = choose(p, distinct(c.rank for c in p.hand))
        - let matching = [c in (p + 1).hand if c.rank == rank]
        - if: matching
          then: reveal(matching); move(matching, p.hand)
        - else: deal_up_to(deck, p.hand, 1)
    """,
    "a loop": """
        - ask: p
          choose: {rank: ranks, other: others(p)}
          where: any(c.rank == rank for c in p.hand)
        - move(c, p.hand) for c in other.hand if c.rank == rank
    """,
}

KEEPING_SECRETS = {
    "a free choice": playing("p.hand"),
    "a secret answer": """
        - ask: p
          secret: true
          answers:
            boast: {if: not trumps(p), do: p.bid = 1}
            stay: p.bid = 0
        - move(choose(p, p.hand), trick)
    """,
    "a card played face down": "- move(choose(p, trumps(p) or p.hand), deck)",
    "a test that leaves no trace": """
        - p.bid = 1 if not trumps(p) else 0
        - move(choose(p, p.hand), trick)
    """,
    "two tests with one effect": """
        - if: not trumps(p)
          then: say("Hm.")
        - elif: not following(p)
          then: say("Hm.")
        - move(choose(p, p.hand), trick)
    """,
    "an earlier test that leaves the same trace": """
        - say("Hm.") if any(c.suit == clubs for c in p.hand)
        - say("Hm.") if not trumps(p)
        - move(choose(p, p.hand), trick)
    """,
    "a secret suit": playing("[c in p.hand if c.suit == (p + 1).hand.top.suit] or p.hand"),
    "a secret number": """
        - p.bid = count(trumps(p)) % 2
        - move(choose(p, [c in p.hand if c.rank > p.bid + 1] or p.hand), trick)
    """,
    "a changing field": """
        - c.worn = c.rank == 1 for c in p.hand
        - move(choose(p, [c in p.hand if c.worn] or p.hand), trick)
    """,
    "inside together": """
        - together: q in [p]
          do: move(choose(q, trumps(q) or q.hand), trick)
    """,
}


def judged(game, seat, answers):
    """For each thing that the seat may have seen: the lies that it allows, and the true ones."""
    for states in information_sets(game, seat, answers):
        allowed = [lies_allowed(state.position, seat) for state in states]
        assert all(each == allowed[0] for each in allowed), "it used what it could not know"
        true = {lie(state.position) for state in states}
        assert true <= allowed[0], "it ruled out a deal that is possible"
        yield states, allowed[0], true


@pytest.mark.parametrize("turn", FOLLOWING_SUIT.values(), ids=FOLLOWING_SUIT)
def test_a_seat_knows_exactly_what_following_suit_gives_away(turn):
    for states, allowed, true in judged(with_turn(TRICKS, turn), 0, 2):
        # That a player could follow is not kept, but the card that they then play shows it.
        assert allowed == true, states[0].history(0)


@pytest.mark.parametrize("turn", SHEDDING.values(), ids=SHEDDING)
@pytest.mark.parametrize("pile", ["card", "{holds: card, seen_by: top}"])
def test_a_player_who_draws_held_nothing_that_fits(turn, pile):
    draws = 0
    for states, allowed, true in judged(with_turn(DRAWING, turn, pile=pile), 1, 1):
        if len(states[0].view(1)["zones"]["A.hand"]["pieces"]) == 3:
            draws += 1
            assert allowed == true
    assert draws


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("turn", ASKING_FOR_A_RANK.values(), ids=ASKING_FOR_A_RANK)
def test_whoever_asks_for_a_rank_holds_it_and_the_other_is_left_with_none(turn, seat):
    for _, allowed, true in judged(with_turn(FISHING, turn), seat, 1):
        assert allowed == true


@pytest.mark.parametrize("turn", KEEPING_SECRETS.values(), ids=KEEPING_SECRETS)
def test_nothing_follows_from_what_the_others_cannot_see(turn):
    assert not inferences_of(with_turn(TRICKS, turn).program)


@pytest.mark.parametrize(
    ("trigger", "tells"),
    [
        ('after move when to == played do say("Taken.")', True),
        ("modify suit when it.rank == 1 and played to hearts", False),
        ("modify suit when it.worn to hearts", False),
        ("instead of move when to == trick and piece.worn do move(piece, deck)", False),
    ],
)
def test_triggers(trigger, tells):
    game = with_turn(f"{TRICKS}triggers: ['{trigger}']", FOLLOWING_SUIT["or"])
    assert bool(inferences_of(game.program)) == tells
    if tells:
        assert all(allowed == true for _, allowed, true in judged(game, 0, 2))


def test_a_value_that_doubles_in_length_at_each_step_is_given_up():
    steps = ["- let n = count(trick) % 7", *["- n = (n + n) % 7"] * 25]
    turn = "\n".join([*steps, playing("[c in p.hand if c.rank > n] or p.hand")])
    assert not inferences_of(with_turn(TRICKS, turn).program)


def test_a_loop_may_test_a_second_hand():
    turn = "- move(c, played) for c in p.hand if any(d.rank > c.rank for d in (p + 1).hand)"
    assert not inferences_of(with_turn(TRICKS, turn).program)


@programs_to_try(4)
@given(random_legality.turns())
def test_random_rules_give_away_only_what_every_deal_bears_out(turn):
    assert list(judged(with_turn(TRICKS, turn), 0, 2))
