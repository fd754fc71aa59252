"""The fuzzing build plays the interpreter's game, and each of its tactics gets somewhere."""

from itertools import islice
from random import Random

import helpers
import pytest
import random_games
from hypothesis import given
from native_support import needs_compiler, programs_to_try

from ruleengine.native.fuzzing.search import NativeSearch, Reason, Tactic
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.fuzzing.executor import Executor, FuzzInput
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import Policy

pytestmark = needs_compiler


def finds(program, seed, work, tactics=~Tactic.LOOPS):
    search = NativeSearch(program, {}, seed, 500, tactics=tactics)
    search.add_setup(program.option_values)
    while search.tally.work < work:
        yield from search.explore(work - search.tally.work)


def interpreted(executor, find):
    plan = Plan(Setup(2), find.seed, list(map(Pick, find.picks)), {})
    return executor.play(FuzzInput(plan, Policy(Random(0)), len(find.picks), find=find))


def assert_agreement(text, work):
    program = helpers.game(text).program
    executor = Executor(helpers.game(text, optimise=False).program, Feedback())
    found = [find for seed in range(3) for find in islice(finds(program, seed, work), 20)]
    assert found
    pairs = [(find, interpreted(executor, find)) for find in found]
    for find, played in pairs:
        if played.fault is None:
            assert [pick.number for pick in played.plan.picks] == find.picks
        if find.reason is Reason.CLAIM_MET:
            assert played.is_over and played.claims
    return pairs


@programs_to_try(1)
@given(text=random_games.games())
def test_a_game_of_a_random_program_is_the_same_on_the_interpreter(text):
    assert_agreement(text + "possible: {it ends: 'true'}\n", 300)


def test_copies_and_cards_put_back_are_drawn_as_the_interpreter_draws_them():
    """The sum names the very pieces that were drawn, as each copy carries its own mark."""
    pairs = assert_agreement(
        """
        pieces: {card: {rows: [{id: ace, copies: 3}, {id: two, copies: 3}, {id: six, copies: 2}]}}
        zones: {deck: {holds: card, seen_by: nobody}, pile: card}
        state: {card.mark: 0, sum: 0, next: 0, share: 0}
        play:
          - {for: c in deck, do: next += 1; c.mark = next}
          - repeat: 3
            do:
              - move(pile, deck); shuffle(deck)
              - repeat: 3
                do:
                  - sum = (sum * 7 + deck.top.mark + roll(6)) % 41
                  - ask: players.first
                    answers: {take: 'deal(deck, pile)', bury: 'move_under(deck.top, deck)'}
          - share = 1 // sum
        """,
        3000,
    )
    failed = [played for find, played in pairs if find.reason is Reason.FAULTED]
    assert len(failed) > 20
    assert all(played.fault is not None for played in failed)


SAFE = """
    state: {open: 0, share: 0}
    play:
      - for: wheel in 1..12
        do: {ask: players.first, choose: {k: 0..9}, then: open += 1 if k == wheel * wheel * 7 % 10}
      - share = 1 // (12 - open)
"""
PURSES = """
    state: {player.gold: 0, share: 0}
    play:
      repeat: 14
      do:
        for: p in players
        do:
          - {ask: p, choose: {k: 0..9}, then: p.gold += 1 if k == 6}
          - share = 1 // (12 - p.gold)
    score: p.gold
    endings: {over: {rank: [most: score(p)]}}
"""
FLUSH = """
    pieces: {card: {every: {suit: 1..4, rank: 1..13}}}
    zones: {deck: {holds: card, seen_by: nobody}, hand: card}
    state: {share: 0}
    play:
      - shuffle(deck); deal(deck, hand, 11)
      - share = 1 // (11 - count(c in hand if c.suit == 3))
"""


@pytest.mark.parametrize(
    ("text", "tactic"),
    [
        (SAFE, Tactic.NEAR_MISSES),  # By chance, 1 game in 10 to the 12th.
        (PURSES, Tactic.MERIT),  # 12 of 14 at one in ten: under 1 in 10 to the 9th.
        (PURSES, Tactic.FORESIGHT),
        (FLUSH, Tactic.HABITS),  # 78 of the 60 billion hands.
    ],
    ids=["near misses", "merit", "foresight", "habits"],
)
def test_a_tactic_finds_a_fault_that_uniform_play_does_not(text, tactic):
    program = helpers.game(text).program

    def first_fault(tactics):
        found = finds(program, 1, 200_000, tactics)
        return next((find for find in found if find.reason is Reason.FAULTED), None)

    assert first_fault(Tactic.UNIFORM) is None
    executor = Executor(helpers.game(text, optimise=False).program, Feedback())
    assert interpreted(executor, first_fault(tactic)).fault is not None


# The count is neither stored nor compared, so only the lookup shows how near a game came.
TALLY = """
    constants: {prize: MAP}
    state: {'wheel[1..12]': 0, won: 0}
    play:
      - for: n in 1..12
        do: {ask: players.first, choose: {k: 0..9}, then: 'wheel[n] = k'}
      - won = LOOKUP
"""
RIGHT = "count(n in 1..12 if wheel[n] == n * n * 7 % 10)"


def table(keys):
    return "{" + ", ".join(f"{key}: {key * key}" for key in keys) + "}"


@pytest.mark.parametrize(
    ("prizes", "lookup"),
    [
        (table(range(12)), f"prize[{RIGHT}]"),
        (table(range(1, 13)), f"prize[12 - {RIGHT}]"),
        (table([*range(12), *range(13, 40)]), f"prize[{RIGHT}]"),
        (f"{{1: {table(range(12))}, 2: {table(range(12))}}}", f"prize[roll(2)][{RIGHT}]"),
    ],
    ids=["past the highest", "below the lowest", "in a gap", "in an inner map"],
)
def test_a_key_that_a_map_lacks_is_climbed_to(prizes, lookup):
    """By chance, 1 game in 10 to the 12th."""
    text = TALLY.replace("MAP", prizes).replace("LOOKUP", lookup)
    found = finds(helpers.game(text).program, 1, 2_000_000)
    find = next(find for find in found if find.reason is Reason.FAULTED)
    assert find.picks == [n * n * 7 % 10 for n in range(1, 13)]


@pytest.mark.parametrize(
    ("key", "is_closing_in"), [(RIGHT, True), ("12 - wheel[1]", False)], ids=["climb", "at once"]
)
def test_only_a_near_miss_that_was_hard_to_reach_keeps_the_search_going(key, is_closing_in):
    """Both keys stop at 12, one short of a fault."""
    text = TALLY.replace("MAP", table(range(13))).replace("LOOKUP", f"prize[{key}]")
    search = NativeSearch(helpers.game(text).program, {}, 1, 500)
    search.add_setup(())
    while search.tally.work < 500_000:
        search.explore(500_000)
    assert search.is_closing_in() == is_closing_in
