"""Slips that a designer makes with melds, amounts, bets and created pieces, and their advice."""

import helpers
import pytest

GAME = """
players: 2
enums: {suit: [clubs, hearts], good: [wood, gold]}
pieces:
  card:
    every: {suit: suits, rank: 1..4}
    label: "{rank} of {suit}"
    fields: {cost: amount of good}
    rows:
      - {id: joker, copies: 2, suit: none, rank: 0}
      - {id: wolf, copies: 0, suit: clubs, rank: 9}
zones: {deck: card, player.hand: card}
state:
  pot: 0
  player.store: 2 wood
payments:
  goods: {wild: gold, sources: {store: {spend: p.store}}}
play:
  - let p = players.first; let c = deck.top
  - STEP
"""


def advice(text):
    return [str(found.hint) for found in helpers.diagnostics(text) if found.hint]


@pytest.mark.parametrize(
    ("step", "hint"),
    [
        ("pot = deck.rank", "`x.rank for x in deck`"),
        ("pot = count(runs(deck, 3))", "`[x.suit, x.rank] for x in deck`"),
        ("pot = count(sets(deck, 3))", "`x.rank for x in deck`"),
        ("pot = 50,000", "no commas"),
        ("pot = choose(p, 100..pot by 100)", "`amount % 100 == 0`"),
        ("pot = choose(p, 100..900 by 100)", "`amount % 100 == 0`"),
        ("pot = c.cost.wood; pay(p, c)", "`c.cost`"),
        ("pot += 2 this turn", "until end of turn"),
        ("afterwards(pot -= 1)", "put the steps in a function"),
        ("pay(p, c)", "`c.cost`"),
        ("pay(p, 2)", "`2 wood`"),
        ("player.store += 1 wood", "called `p`"),
        ("move(c, p.store)", "`transfer(amount, from, to)`"),
        ("move(wolf, p.hand)", "`create(wolf, ZONE)`"),
        ("create(2, wolf, p.hand)", "`create(id, zone, number)`"),
    ],
)
def test_a_slip_in_a_step_is_told_what_to_write(step, hint):
    assert any(hint in each for each in advice(GAME.replace("STEP", step)))


def test_a_modify_that_names_its_column_is_told_of_value():
    text = GAME.replace("STEP", "pot = c.rank") + "triggers: [modify rank to rank + 1]"
    assert any("`value`" in each for each in advice(text))


def test_a_variable_cannot_be_a_list_of_lists():
    text = GAME.replace("STEP", "nothing").replace("pot: 0", "pot: list of list of card")
    assert any("use zones" in each for each in advice(text))


def test_sets_of_identical_pieces_need_no_key():
    text = GAME.replace("STEP", "pot = count(sets(deck, 3))")
    text = text.replace("    fields:", "    copies: 4\n    fields:")
    assert "no-key" not in [found.code for found in helpers.diagnostics(text)]


def test_a_row_that_lacks_a_part_of_the_label_goes_by_its_id():
    view = helpers.game(GAME.replace("STEP", "nothing")).start(seed=0).view(0)
    labels = [piece["label"] for piece in view["zones"]["deck"]["pieces"]]
    assert labels[-3:] == ["4 of hearts", "joker", "joker"]


@pytest.mark.parametrize(
    ("call", "is_warned"), [("summon(q)", True), ("afterwards(summon(q))", False)]
)
def test_a_piece_created_inside_together_cannot_be_used_before_the_end(call, is_warned):
    text = GAME.replace("STEP", f"{{together: q in players, do: {call}}}")
    text += "functions:\n  summon(q): let w = create(wolf, q.hand); q.store += w.rank * wood"
    codes = [found.code for found in helpers.diagnostics(text)]
    assert ("together-uses-new-piece" in codes) == is_warned
