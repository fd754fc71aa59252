import itertools
import random

import helpers
import pytest
import random_amounts
from helpers import keys
from native_support import FUZZ, needs_compiler, play_in_step
from random_payments import values

from ruleengine.engine import RuleFault
from ruleengine.engine.drafts import Draft
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify

GOODS = """
enums:
  good: [wood, clay, gold]
constants:
  price: {wood: 3}
state:
  bank: 2 wood + 1 clay + 500 gold
  player.purse: amount of good
  player.bid: {start: {wood: 1}, seen_by: owner, values: 0..3}
translations:
  zh-Hans: {wood: 木材, clay: 黏土}
play:
  - let p = players.first
"""


def text_of(*steps):
    return GOODS + "".join(f"  - {step}\n" for step in steps)


def started(*steps, **settings):
    return helpers.game(text_of(*steps), **settings).start(seed=0)


def held(state, name="A.purse"):
    return tuple(values(state)[f"{name}[{word}]"] for word in random_amounts.WORDS)


def endings_of(state):
    """The purse after each way of answering. Each question must have an answer."""
    if state.is_over:
        return {held(state)}
    found = set()
    for action in state.legal_actions(0):
        (following := state.clone()).apply(0, action)
        found |= endings_of(following)
    return found


@needs_compiler
def test_random_expressions_agree_with_counters_in_both_engines():
    chance = random.Random(FUZZ)
    for _ in range(FUZZ or 1):
        made = [random_amounts.expression(chance, 2) for _ in range(40)]
        game = helpers.game(random_amounts.game([text for text, _ in made]))
        verify(game.program)
        found = values(game.start(seed=0))
        for number, (text, counter) in enumerate(made, 1):
            for word in random_amounts.WORDS:
                assert found[f"result[{number}, {word}]"] == counter[word], text
        assert play_in_step(game, NativeGame(game.program), 0)


def test_a_variable_changes_whole_or_by_one_word():
    state = started(
        "p.purse += price; p.purse += [clay, clay]; p.purse -= 1 wood + 7 gold",
        "p.purse[gold] += (wood + gold).gold + 3; p.purse *= 2",
    )
    assert held(state) == (4, 4, 8)


@pytest.mark.parametrize("chooser", ["choose_amount", "choose_counts"])
@pytest.mark.parametrize(("fewest", "most"), [(0, 2), (3, 3), (2, 9), (7, 8)])
def test_exactly_the_allowed_amounts_can_be_chosen(chooser, fewest, most):
    state = started(f"p.purse = {chooser}(p, 2 wood + 1 clay + 2 gold, {fewest}, {most})")
    every = itertools.product(range(3), range(2), range(3))
    assert endings_of(state) == {each for each in every if min(fewest, 5) <= sum(each) <= most}


def test_units_need_one_action_id_for_each_word_and_are_gathered():
    state = started("p.purse = choose_amount(p, bank, 2, 400)")
    assert state.game.action_count == len(["wood", "clay", "gold", "done"])
    draft = Draft.start(state, 0)
    assert draft.holds(next(iter(draft.choices)))


def test_counts_are_one_answer_that_nobody_else_sees_in_part():
    state = started('p.purse = choose_counts(p, bank, 0, 300, "Take what?")')
    assert state.prompt(0) == "Take what? (wood)"
    draft = Draft.start(state, 0)
    assert draft.holds(next(iter(draft.choices)))
    before = state.history(1)
    state.apply(0, "2")
    assert state.history(1) == before
    assert keys(state.sample(1, seed=0), 0) == ["0", "1", "2"]
    state.apply(0, "0")
    state.apply(0, "250")
    assert "A chooses 2 wood and 250 gold." in state.story(1)


def test_the_story_and_texts_tell_an_amount_as_one_value():
    steps = (
        "transfer(2 wood + 1 clay, bank, p.purse)",
        'say("{p.purse}; {p.purse - p.purse}")',
        "p.purse = 1 gold + 1 clay; reveal(p.bid)",
    )
    assert started(*steps).story(1)[:5] == [
        "The bank loses 2 wood and 1 clay.",
        "A's purse gains 2 wood and 1 clay.",
        "2 wood and 1 clay; nothing",
        "A's purse gains 1 gold, and loses 2 wood.",
        "A's bid turns out to be 1 wood.",
    ]
    told = started(*steps, lang="zh-Hans").story(1)[2]
    assert "2 木材" in told and "1 黏土" in told


def test_a_secret_amount_is_hidden_and_redrawn():
    state = started("p.bid += roll(2) * clay", "{ask: p + 1, prompt: Ready?, then: nothing}")
    seen = state.observe(1).values
    assert seen["A.bid[clay]"].value is None
    guesses = {held(state.sample(1, seed=seed), "A.bid") for seed in range(30)}
    assert guesses == {(1, clay, 0) for clay in range(4)}


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("transfer(3 wood, bank, p.purse)", "`bank` does not have enough"),
        ("p.purse[wood] -= 1", "less than 0 of anything: `p.purse"),
        ("p.purse += (bank[clay] - 2) * wood", "less than 0 of anything"),
    ],
)
def test_no_count_goes_below_zero(step, told):
    with pytest.raises(RuleFault, match=told):
        started(step)


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ("p.purse += 2", "say of what, as in `2 wood`"),
        ("p.purse += 2 wod", "did you mean `wood`?"),
        ("nothing if p.purse > 10", "`count(...)` gives an amount's total"),
        ("p.purse += -1 * wood", "to take some away, use `-`"),
        ("p.purse += [p]", "expected an amount of `good`"),
        ("let n = 1 + bank", "`count(...)` gives an amount's total"),
        ("transfer(1 wood, bank, price)", "is a map"),
        ("'p.purse += {wood: 2}'", "write an amount like `2 wood + 1 clay`"),
        ("p.purse = sum(roll(2) * g for g in goods)", "write `amount(...)`"),
        ("pay(p, 1 wood)", "add a `payments` section"),
    ],
)
def test_a_misuse_gives_one_error_with_a_hint(step, told):
    (found,) = [d for d in helpers.diagnostics(text_of(step)) if d.severity == "error"]
    assert told in str(found)


def test_modify_changes_a_column_of_amounts_but_is_refused_on_a_variable():
    text = """
        enums: {good: [wood, clay, gold]}
        tables: {plan: {fields: {cost: amount of good}, rows: [{id: hut, cost: 2 wood + 1 clay}]}}
        state: {player.purse: amount of good}
        triggers: ["%s"]
        play: players.first.purse = hut.cost
        """
    assert held(helpers.game(text % "modify cost to value - 1 wood").start(seed=0)) == (1, 1, 0)
    (found,) = helpers.diagnostics(text % "modify purse to value + 1")
    assert found.code == "modified-amount"


def test_a_games_own_names_come_before_the_built_ins():
    state = helpers.game("""
        pieces: {card: {rows: [{id: note, amount: 5}]}}
        zones: {box: card}
        state: {total: 0, can_pay: 1}
        functions:
          pay(n): total += n
          transfer(a, b): pay(a * b)
          choose_amount(): 2
        play:
          - let amount = box.top.amount
          - transfer(amount, choose_amount); pay(can_pay)
        """).start(seed=0)
    assert values(state)["total"] == 11
