"""How the search reaches far corners, and keeps to its budget."""

from itertools import count
from random import Random

import pytest
from helpers import document

from ruleengine.definition import read_game
from ruleengine.loading import build
from ruleengine.program.ir.instructions import Say
from ruleengine.verify import verify
from ruleengine.verify.counterexamples.plans import Plan, Setup, cut
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.fuzzing.budget import Budget, Timer
from ruleengine.verify.fuzzing.checker import Checker
from ruleengine.verify.fuzzing.executor import Executor, FuzzInput, branch_off, with_another_answer
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import Policy
from ruleengine.verify.leaks.suspects import Suspects

STEPS_UP = """
    state: {n: 0, share: 0}
    play:
      for: turn in 1..40
      do:
        - {ask: players.first, choose: {k: 0..3}, then: n += 1 if k == turn * turn // 3 % 4}
        - share = 12 // (26 - n)
"""


def checker_of(name, **options):
    rules = read_game(name)
    setups = Setups(rules, 2, options)
    return Checker(rules, setups, None, Random(1), Timer(Budget(games=1))), setups.usual


def test_it_climbs_to_a_value_that_random_play_never_reaches():
    """26 right guesses of 40, each one in four, is about 1 game in 10 million."""
    rules = document(STEPS_UP)
    [found] = verify(rules, 1, Budget(games=1500, shrinks=False)).findings
    assert found.to_json()["values"] == ["At that point: n = 26"]


@pytest.mark.parametrize(
    ("body", "distances"),
    [
        ("gain", [5]),
        ("[gain, 'deal(deck, taken)']", [3, 5]),
        ("[gain, {ask: players.first, choose: {k: 0..3}}]", []),
    ],
)
def test_it_aims_to_drain_what_a_loop_that_asks_nothing_draws_on(body, distances):
    rules = document(f"""
        pieces: {{card: {{rows: [{{id: blank, copies: 3}}]}}}}
        zones: {{deck: card, taken: card}}
        state: {{supply: 5, player.gold: 0}}
        functions: {{gain(): 'players.first.gold += min(1, supply)'}}
        play: {{while: players.first.gold == 0, do: {body}}}
    """)
    feedback = Feedback()
    execution = Executor(build(rules, optimise=False).program, feedback).play(
        FuzzInput(Plan(Setup(2), 1, (), {}), Policy(Random(1)))
    )
    assert (
        sorted({gap for site, gap, _ in execution.approaches if site in feedback.fatal})
        == distances
    )


@pytest.mark.parametrize(("verb", "told"), [("say", [{7}]), ("announce", [])])
def test_narration_of_a_secret_is_noticed_in_a_fast_game(verb, told):
    rules = document(f"""
        state: {{code: {{start: 7, seen_by: nobody, values: 1..9}}}}
        play: {{{verb}: "It is {{code}}."}}
    """)
    feedback = Feedback()
    executor = Executor(build(rules, optimise=False).program, feedback)
    executor.play(FuzzInput(Plan(Setup(2), 1, (), {})))
    assert list(feedback.told.values()) == told


def test_narration_is_ranked_by_how_directly_it_reads_a_secret():
    rules = document("""
        pieces: {card: {every: {rank: 1..3}}}
        zones: {deck: {holds: card, seen_by: nobody}}
        play:
          - shuffle(deck); let top_rank = deck.top.rank
          - say: "There are {count(deck)}."
          - say: "It is {top_rank}."
          - say: "It is {deck.top}."
    """)
    program = build(rules, optimise=False).program
    code, suspects = program.routines[program.main].code, Suspects(program)
    uses = [(program.main, at, step) for at, step in enumerate(code) if isinstance(step, Say)]
    assert [suspects.is_suspect(*use) for use in uses] == [False, True, True]
    assert [suspects.is_prime_suspect(*use) for use in uses] == [False, False, True]


def test_shrinking_stops_soon_after_the_time_is_up():
    rules = document("""
        state: {n: 0, share: 0}
        play:
          repeat: 400
          do:
            - {ask: players.first, answers: {a: nothing, b: nothing, c: nothing, up: n += 1}}
            - share = 12 // (20 - n)
    """)
    [shrunk] = verify(rules, 1, Budget(games=50)).findings
    ticks = count()  # A second passes at each look at the clock.
    [hurried] = verify(rules, 1, Budget(3, clock=lambda: next(ticks), is_native=False)).findings
    assert next(ticks) < 15
    assert hurried.diagnostic.place == shrunk.diagnostic.place
    assert len(hurried.plan.picks) > len(shrunk.plan.picks) == 20


def test_a_game_resumed_from_a_copy_is_the_game_played_from_the_start():
    checker, setup = checker_of("kungfu_king")
    executor, policy = checker.executor(setup), Policy(Random(1))
    first = executor.play(FuzzInput(Plan(setup, 1, (), {}), policy))
    for at in range(12, len(first.plan.picks) - 5, 11):
        for start in branch_off(first, at, policy), with_another_answer(first, at, at + 5, policy):
            resumed = executor.play(start)
            again = executor.play(FuzzInput(resumed.plan))
            assert resumed.skipped > again.skipped == 0
            assert (again.plan, again.is_over) == (resumed.plan, resumed.is_over)


def test_a_new_deal_of_hedgehog_does_not_tell_which_card_was_boxed():
    checker, setup = checker_of("kungfu_hedgehog", deals=3)

    def first_deal(seed):
        plan = (
            checker.executor(setup)
            .play(FuzzInput(Plan(setup, seed, (), {}), Policy(Random(seed))))
            .plan
        )
        drawn = next(n for n, draw in enumerate(plan.chance) if draw.turn == 2)
        return cut(plan, next(n for n, mark in enumerate(plan.marks) if mark > drawn))

    # After a short deal, much of the deck is still unknown.
    shortest = min(map(first_deal, range(6)), key=lambda plan: len(plan.picks))
    assert list(checker.check(shortest, 24, "end")) == []
    assert checker.tried["twins"] == 24


@pytest.mark.parametrize(("step", "kinds"), [("nothing", []), ("say('It is {card}.')", ["leak"])])
def test_the_pile_from_which_a_player_picks_a_hidden_card_is_no_secret(step, kinds):
    rules = document(f"""
        pieces: {{card: {{every: {{rank: 1..6}}}}}}
        zones:
          left: {{holds: card, seen_by: nobody}}
          right: {{holds: card, seen_by: nobody}}
          player.hand: {{holds: card, seen_by: owner}}
        play:
          - deal(left, right, 3); shuffle(left); shuffle(right)
          - ask: players.first
            choose: {{card: "[left.top, right.top]"}}
            then: ["move(card, players.first.hand)", "{step}"]
          - {{ask: players.last, choose: {{k: 0..1}}}}
    """)
    checker = Checker(rules, Setups(rules), None, Random(1), Timer(Budget(games=1)))
    plan = checker.executor(Setup(2)).play(FuzzInput(Plan(Setup(2), 1, (), {}), Policy(Random(1))))
    assert sorted({found.kind for found in checker.check(plan.plan, 30, "end")}) == kinds
