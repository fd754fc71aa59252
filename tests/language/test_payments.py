import helpers
import pytest
import random_payments
from helpers import keys
from native_support import FUZZ, goes_as, needs_compiler, play_in_step
from random_payments import outcomes, reached, values

from ruleengine.engine import CannotCarryOn, RuleFault
from ruleengine.engine.changes import carried_on
from ruleengine.engine.drafts import Draft
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify

PURSE = """
enums:
  gem: [red, blue, gold]
state:
  bank: amount of gem
  player.purse: {start: "%s"%s}
payments:
  gems:
    discount: 1 blue
    wild: gold
    sources:
      purse: {spend: p.purse, to: bank}
play:
  - pay(players.first, %s)
"""


def paying(purse, cost, more="", text=PURSE):
    return helpers.game(text % (purse, more, cost)).start(seed=0)


def bank(state):
    return [values(state)[f"bank[{gem}]"] for gem in ("red", "blue", "gold")]


@pytest.mark.parametrize("without", [(), ("    wild: gold\n", "    any: anything\n")])
def test_paying_agrees_with_brute_force_and_asks_only_when_it_matters(without):
    text = random_payments.GAME
    for line in without:
        text = (
            text.replace(line, "").replace(" + rare * anything", "").replace(" + rare * gold", "")
        )
    game, seen = helpers.game(text), set()
    verify(game.program)
    for seed in range(FUZZ or 50):
        state = game.start(seed=seed)
        before = values(state)
        wanted = outcomes(before)
        assert before["able"] == bool(wanted), seed
        state.apply(0, "yes")
        assert state.is_over == (len(wanted) < 2), seed
        assert reached(state, before) == (wanted or {frozenset()}), seed
        seen.add(min(2, len(wanted)))
    assert seen == {0, 1, 2}


def test_without_asking_the_payment_is_one_of_the_cheapest():
    game = helpers.game(random_payments.GAME.replace("ask: true", "ask: false"))
    for seed in range(FUZZ or 40):
        state = game.start(seed=seed)
        wanted = outcomes(before := values(state)) or {frozenset()}
        state.apply(0, "yes")
        assert state.is_over
        (paid,) = reached(state, before)
        assert paid in wanted
        assert dict(paid).get("coins", 0) == max(dict(each).get("coins", 0) for each in wanted)


@needs_compiler
def test_both_engines_agree_on_random_payments():
    game = helpers.game(random_payments.GAME)
    plain, native = helpers.game(random_payments.GAME, optimise=False), NativeGame(game.program)
    assert all(play_in_step(game, native, seed) for seed in range(FUZZ or 30))
    assert all(goes_as(game, plain, seed) for seed in range(5))


def test_an_earlier_choice_of_an_either_or_source_is_undone_along_a_chain():
    game = helpers.game("""
        enums: {good: [wood, clay, ore, glass]}
        state: {able: list of number}
        payments:
          goods:
            sources:
              a: {one_of: [wood, glass]}
              b: {one_of: [wood, clay]}
              c: {one_of: [clay, ore]}
              d: {one_of: [ore]}
        functions:
          test(cost): able += (1 if can_pay(players.first, cost) else 0)
        play:
          - test(1 wood + 1 clay + 1 ore + 1 glass)
          - test(1 wood + 2 clay + 1 glass)
          - test(2 wood + 1 clay + 1 ore)
        """)
    assert values(game.start(seed=0))["able"] == [1, 0, 1]


def test_wild_goods_that_are_needed_are_spent_without_a_question():
    state = paying("1 red + 2 blue + 2 gold", "3 red + 2 blue")
    assert state.is_over and bank(state) == [1, 1, 2]


def test_spare_wild_goods_may_stand_in_and_the_picks_are_one_draft():
    state = paying("2 red + 2 blue + 2 gold", "2 red + 2 blue")
    assert state.prompt(0) == "Pay 2 red and 1 blue, or use gold in place of something?"
    assert keys(state, 0) == ["red", "blue", "done"]
    draft = Draft.start(state, 0)
    assert draft.holds(next(iter(draft.choices)))
    state.apply(0, "blue")
    assert keys(state, 0) == ["red", "done"]
    state.apply(0, "done")
    assert bank(state) == [2, 0, 1]


def test_a_payment_goes_on_under_edited_rules_unless_its_words_have_moved():
    text = PURSE % ("2 red + 2 gold", "", "2 red")
    state = helpers.game(text).start(seed=0)
    carried = carried_on(state, helpers.game(text.replace("discount: 1", "discount: 2")))
    carried.apply(0, "done")
    assert bank(carried) == [2, 0, 0]
    with pytest.raises(CannotCarryOn):
        carried_on(state, helpers.game(text.replace("[red, blue, gold]", "[blue, red, gold]")))


def test_a_secret_purse_is_asked_even_when_it_has_no_choice():
    state = paying("2 red", "2 red", ", seen_by: owner, values: 0..2")
    assert keys(state, 0) == ["done"]


def test_large_counts_take_few_questions():
    two = PURSE.replace("to: bank}", "to: bank}\n      mine: {one_of: [red, blue]}")
    state = paying("500000 red + 300 gold", "500301 red", text=two)
    assert state.is_over and bank(state) == [500_000, 0, 300]
    state = paying("500000 red + 300 gold", "500101 red", text=two)
    assert state.prompt(0) == "Pay 201 red with what?"
    assert keys(state, 0) == ["purse red", "purse gold red", "cheapest"]
    assert state.legal_actions(0)[1].label == "purse gold for red"
    state.apply(0, "cheapest")
    assert bank(state) == [500_000, 0, 100]


def test_cards_in_a_hand_are_goods_and_one_kind_can_be_wild():
    state = helpers.game("""
        enums: {colour: [red, blue, rainbow]}
        pieces: {card: {every: {colour: colours}, copies: 3}}
        zones: {box: card, discard: card, player.hand: card}
        payments:
          cards: {wild: rainbow, sources: {hand: {spend: p.hand, to: discard}}}
        play:
          - let p = players.first
          - transfer(1 red + 2 blue + 1 rainbow, box, p.hand)
          - pay(p, 2 red + 1 blue)
        """).start(seed=0)
    zones = state.observe(0).zones
    assert [piece.face.id for piece in zones["discard"].pieces] == ["red", "blue", "rainbow"]
    assert [piece.face.id for piece in zones["A.hand"].pieces] == ["blue"]


def test_to_pay_what_cannot_be_paid_is_a_fault_at_the_call():
    with pytest.raises(RuleFault, match=r"test.yaml:13:.*cannot pay `3 red`"):
        paying("1 red + 1 gold", "3 red")


def test_a_price_paid_inside_together_reaches_the_seller_at_the_join():
    state = helpers.game("""
        enums: {good: [wood]}
        state: {player.coins: 3}
        payments:
          goods(extra):
            money: p.coins
            fee: extra
            sources:
              shop: {for: q in others(p), use: 1 wood, price: 2, paid_to: q.coins}
        play:
          together: p in players
          do: {ask: p, prompt: Buy?, then: "pay(p, 1 wood, goods(1))"}
        """).start(seed=0)
    state.apply(0, "yes")
    state.apply(1, "no")
    assert [values(state)[f"{seat}.coins"] for seat in "AB"] == [0, 5]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("to: bank}", "to: bank, price: 1}", "say what `price` is paid with"),
        ("spend: p.purse", "spend: 2 red", "expected a variable that holds an amount"),
        ("wild: gold", "wild: glod", "unknown name `glod`"),
        ("1 red)", "1 red, gams)", "there is no `gams` under `payments`"),
        ("1 red)", "1 red, gems(2))", "`gems` is given the wrong number of values"),
        ("1 red)", "3)", "expected an amount, or a list of ids, but `3` is a number"),
        ("payments:", "payments:\n  other: {sources: {x: {use: 1 red}}}", "say which way"),
        ("pay(players.first, 1 red)", "bank = players.first.purse", "no `pay` or `can_pay` uses"),
    ],
)
def test_a_misuse_gives_one_message(old, new, told):
    (found,) = helpers.diagnostics((PURSE % ("1 red", "", "1 red")).replace(old, new))
    assert told in str(found)


MARKET = """
enums: {good: [wood, clay]}
state: {player.coins: 9, player.store: 1 wood}
payments:
  goods:
    money: p.coins
    sources:
      store: {spend: p.store}
      buy: {for: seller in others(p), use: 1 wood, price: position(seller) - 1}
players: 3
play:
  - pay(players.first, 1 wood)
"""


def test_an_answer_shows_the_price_that_is_then_paid():
    state = helpers.game(MARKET).start(seed=0)
    assert keys(state, 0) == ["store wood", "buy B wood", "buy C wood"]
    assert [action.label for action in state.legal_actions(0)] == [
        "store wood",
        "buy B wood (costs 1 coin)",
        "buy C wood (costs 2 coins)",
    ]
    parts = state.observe(0).question.answers[2].parts
    assert [part.label for part in parts] == ["C", "wood (costs 2 coins)"]
    state.apply(0, "buy C wood")
    assert values(state)["A.coins"] == 7


def test_a_price_takes_no_action_ids_and_is_not_told_to_the_others():
    game = helpers.game(MARKET)
    unpriced = helpers.game(MARKET.replace("price: position(seller) - 1", "do: nothing"))
    state = game.start(seed=0)
    assert game.action_count == unpriced.action_count
    assert len(set(state.action_ids(0))) == 3
    state.apply(0, "buy C wood")
    assert "priced" not in str(state.history(1))


SHARED_BANK = """
players: 2
enums: {good: [wood, clay]}
pieces: {card: {every: {good: goods}, copies: 4}}
zones: {supply: card, player.hand: card}
state: {bank: 4 wood, player.store: amount of good}
play:
  together: p in players
  do:
    - let n = choose(p, 1..3)
    - %s
"""


def taking(step, *numbers, more=""):
    state = helpers.game(SHARED_BANK % step + more).start(seed=0)
    for seat, number in enumerate(numbers):
        state.apply(seat, str(number))
    return state


@pytest.mark.parametrize("step", ["transfer(n * wood, bank, p.store)", "bank[wood] -= n"])
def test_players_who_together_overdraw_an_amount_are_a_fault(step):
    assert values(taking(step, 3, 1))["bank[wood]"] == 0
    with pytest.raises(RuleFault, match="take more from `bank` than it has"):
        taking(step, 3, 2)


@pytest.mark.parametrize("more", ["", "triggers: [after move_card do bank += 1 clay]"])
def test_goods_that_are_cards_are_taken_from_a_shared_pile_at_the_join(more):
    step = "transfer(n * wood, supply, p.hand)"
    zones = taking(step, 3, 1, more=more).view(0)["zones"]
    assert [len(zones[name]["pieces"]) for name in ("A.hand", "B.hand", "supply")] == [3, 1, 4]
    with pytest.raises(RuleFault, match="does not have enough"):
        taking(step, 3, 2, more=more)


@needs_compiler
@pytest.mark.parametrize("step", ["bank, p.store", "supply, p.hand"])
def test_both_engines_agree_on_takings_at_the_join(step):
    game = helpers.game(SHARED_BANK.replace("1..3", "1..2") % f"transfer(n * wood, {step})")
    native = NativeGame(game.program)
    assert all(play_in_step(game, native, seed) for seed in range(8))
