"""One mistake gives one error, at the line that has the mistake."""

import helpers
import pytest

GAME = """
    options: {mode: {default: calm, values: [calm, wild]}}
    constants: {reach: 2, toll: {atlanta: 1, paris: 2}}
    enums: {city: [atlanta, paris]}
    grids: {cell: {columns: 3, rows: reach}}
    tables: {year: {every: {number: 1..3}}}
    pieces:
      card:
        fields: {worth(): 1}
        rows:
          - {id: ant, home: paris, worth: far(players.first)}
          - {id: bee, home: atlanta, triggers: after fly in hand do nothing}
    zones: {deck: card, player.hand: card}
    state: {player.at: atlanta, pot: 0}
    functions:
      abroad(p): p.at == paris
      far(p): toll[p.at] if abroad(p) else 0
      total(): [let sum_so_far = sum(far(p) for p in players), return sum_so_far]
      fly(p): p.at = deck.top.home
    phases:
      turn: {ask: players.first, choose: {steps: 1..reach}, then: pot += steps}
    play:
      - turn
      - pot = total() + ant.worth + count(cells) + a1.row + year_2.number
      - fly(p) for p in players if not abroad(p) and mode == wild and bee in p.hand
      - end over if pot > 3
      - end early
    endings: {over: {rank: [most: far(p)]}, early: {among: abroad(p)}}
    strategies: {bold: [most: steps]}
"""


def test_the_game_is_sound():
    assert helpers.diagnostics(GAME) == []


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("default: calm", "default: clam", 1),
        ("reach: 2", "reach: tow", 2),
        ("paris: 2", "pairs: 2", 2),
        ("[atlanta, paris]", "[atlanta, paris, for]", 3),
        ("columns: 3", "columns: 99", 4),
        ("1..3}", "1..tree}", 5),
        ("worth(): 1", "worth(): won", 8),
        ("id: bee,", "id: bee}\n          - {id: bee,", 12),
        ("player.hand: card", "player.hand: crad", 12),
        ("at: atlanta", "at: atlnta", 13),
        ("p.at == paris", "p.at == pairs", 15),
        ("abroad(p): p", "abroad(p, p): p", 15),
        ("sum(far(p) for", "sum(fra(p) for", 17),
        ("ask: players.first", "ask: plyers.first", 20),
        ("end over if pot > 3", "end over if pto > 3", 25),
    ],
)
def test_nothing_that_depends_on_a_fault_is_blamed(right, wrong, line):
    found = helpers.diagnostics(GAME.replace(right, wrong))
    assert [(fault.severity, fault.place.line) for fault in found] == [("error", line)]


EFFECTS = """
    pieces:
      card:
        fields: {effect(target): nothing}
        rows: [{id: bolt, effect: target.damage += 3}, {id: bear}]
    zones: {table: card}
    state: {card.damage: 0}
    functions:
      relay(x): bear.effect(x)
      keep(x): let y = x
      twice(x): bear.damage = x * 2
      each(xs): x.effect(bolt) for x in xs
      ignore(x): bear.damage = 1 if x == none
    score: bear.damage
    play:
      - bolt.effect(bear)
      - STEP
"""


@pytest.mark.parametrize(
    "call", ["bear.effect(none)", "relay(none)", "keep(none)", "twice(none)", "each([])"]
)
def test_a_bare_none_is_blamed_on_each_call_that_gives_it(call):
    found = helpers.diagnostics(EFFECTS.replace("STEP", f"{call}\n      - {call}"))
    assert [(fault.code, fault.place.line) for fault in found] == [
        ("untyped-argument", 16),
        ("untyped-argument", 17),
    ]


@pytest.mark.parametrize(("call", "damage"), [("bear.effect(no card)", 3), ("ignore(none)", 1)])
def test_a_none_that_says_enough_plays(call, damage):
    assert helpers.game(EFFECTS.replace("STEP", call)).start(1).scores[0] == damage


def test_a_function_s_own_fault_is_not_blamed_on_a_none():
    text = EFFECTS.replace("STEP", "ignore(none)").replace("damage = 1 if", "damge = 1 if")
    assert [(f.code, f.place.line) for f in helpers.diagnostics(text)] == [("unknown-member", 12)]


FIELD_NAMED_FOR_ITS_KIND = """
    grids: {cell: {columns: 3, rows: 3}}
    state: {cell.taken: %s, pot: 0}
    play:
      - {ask: players.first, choose: {cell: c in cells if not c.taken}}
      - pot = cell.row
"""


@pytest.mark.parametrize(("written", "meant"), [("no", "false"), ("yes", "true")])
def test_yes_or_no_in_code_is_one_error_that_gives_the_word(written, meant):
    (fault,) = helpers.diagnostics(FIELD_NAMED_FOR_ITS_KIND % written)
    assert f"write `{meant}`" in str(fault)
    assert helpers.diagnostics(FIELD_NAMED_FOR_ITS_KIND % meant) == []
