"""Each mistake gets one message, with carets under the culprit and the likely fix."""

import pytest
from helpers import diagnostics, document

from ruleengine.diagnostics import UsageError
from ruleengine.loading import build

BASE = """\
enums: {colour: [red, blue], side: [left, right], way: [left, up]}
options: {goal: {default: 3, min: 1, max: 5}}
pieces:
  card:
    fields: {effect(user): nothing}
    rows: [{id: ant, cost: 1, colour: red}, {id: bee, cost: 2, colour: blue, copies: 2}]
zones: {deck: {holds: card, seen_by: nobody}, player.hand: card}
state: {pot: 0, player.gold: 0}
functions:
  gain(p, n): p.gold += n
endings: {over: {}}
play:
  - let p = players.first
  - STEP
"""


def errors(text):
    return [fault for fault in diagnostics(text) if fault.severity == "error"]


def culprit(fault):
    start = fault.place.column - 1
    return fault.place.source[start : start + fault.place.width]


@pytest.mark.parametrize(
    ("step", "marked", "told"),
    [
        ("p.gold += pto", "pto", "did you mean `pot`?"),
        ("p.glod += 1", "glod", "did you mean `gold`?"),
        ("gold += 1", "gold", "`p.gold`"),
        ("pot = deck.top.cots", "cots", "did you mean `cost`?"),
        ("gian(p, 1)", "gian", "did you mean `gain`?"),
        ("gain(p)", "gain(p)", "write `gain(p, n)`"),
        ("shuffle(deck, 2)", "shuffle(deck, 2)", "write `shuffle(zone)`"),
        ("shuffle(p)", "p", "expected a zone"),
        ("{if: pot = 3, then: nothing}", "=", "did you mean `==`?"),
        ("pot = 1 if pot = 3", "=", "did you mean `==`?"),
        ("pot == 3", "pot == 3", "did you mean `=`?"),
        ("pot = 1 if pot", "pot", "write `pot > 0`"),
        ("pot = 1 if deck > 2", "deck", "write `count(deck)`"),
        ("pot = 1 if 1 < pot < 3", "<", "two things at a time"),
        ("pot = 1 if pot > 1 && pot < 3", "&", "write `and`"),
        ("pot = pot / 2", "/", "write `//`"),
        ("pot = 1.5", "5", "numbers are whole"),
        ("pot = （1）", "（", "write the plain `(`"),
        ("pot = (1 + 2", "(", "never closed"),
        ("pot = 99999999999", "99999999999", "numbers go up to"),
        ("pot = red", "red", "expected a number"),
        ("pot = none", "none", "`no number`"),
        ("pot = 1 if deck.top.colour == rde", "rde", "did you mean `red`?"),
        ("pot = 1 if deck.top.colour == up", "up", "expected a `colour`"),
        ("pot = position(left)", "left", "`side.left` or `way.left`"),
        ("pot = deck[0].cost", "0", "count from 1"),
        ("pot = count(c.cost > 1 for c in deck)", "c.cost > 1", "put the test last"),
        ("deck.top.cost = 2", "deck.top.cost", "cannot be changed"),
        ("goal = 2", "goal", "cannot be changed"),
        ("deck = p.hand", "deck", "use `move` or `deal`"),
        ("let pot = 1", "pot", "leave out `let`"),
        ("let x = []", "[]", "`list of number`"),
        ("move(bee, p.hand)", "bee", "exactly one piece"),
        ("pot = shuffle(deck)", "shuffle(deck)", "gives no value"),
        ("count(deck)", "count(deck)", "nothing uses it"),
        ("break", "break", "not inside a loop"),
        ("end ovre", "ovre", "did you mean `over`?"),
        ("{for: players, do: nothing}", "players", "`p in players`"),
        ("{for: n in pot, do: nothing}", "pot", "`1..pot`"),
        ("say: Hello {plyers}", "plyers", "did you mean `players`?"),
        ("say: Hello {p", "{", "no partner"),
        ("say: You get {roll(6)}", "roll(6)", "may only read"),
        ("{ask: pot}", "pot", "expected a player"),
        ("{together: q in players, do: pot += roll(6)}", "roll(6)", "draws on chance"),
        ("{together: q in players, do: q.gold = roll(6)}", "roll(6)", "draws on chance"),
    ],
)
def test_a_faulty_step(step, marked, told):
    (fault,) = errors(BASE.replace("STEP", step))
    assert (fault.place.line, culprit(fault)) == (14, marked)
    assert told in f"{fault.message} {fault.hint}"


@pytest.mark.parametrize(
    ("right", "wrong", "line", "told"),
    [
        ("colour: blue", "colour: bleu", 6, "did you mean `blue`?"),
        ("cost: 2", "cots: 2", 6, "`cots`"),
        ("cost: 2", "cost: two", 6, "must be a number"),
        ("id: bee", "id: ant", 6, "listed already"),
        ("copies: 2", "copies: -2", 6, "from 0 to"),
        ("copies: 2", "copies: 2, effect: user.glod += 1", 6, "did you mean `gold`?"),
        ("holds: card", "holds: crad", 7, "did you mean `card`?"),
        ("seen_by: nobody", "seen_by: owner", 7, "`player.deck`"),
        ("player.gold: 0", "player.gold: 0, plyer.x: 0", 8, "did you mean `player`?"),
        ("pot: 0", "pot: 0, deck: 0", 8, "already the name of the zone"),
        ("pot: 0", "pot: 0, boss: none", 8, "`no player`"),
        ("default: 3", "default: 9", 2, "from 1 up to 5"),
    ],
)
def test_a_faulty_declaration(right, wrong, line, told):
    uses = "pot = deck.top.cost; deck.top.effect(p) if deck.top.colour == red"
    (fault,) = errors(BASE.replace("STEP", uses).replace(right, wrong))
    assert fault.place.line == line
    assert told in f"{fault.message} {fault.hint}"


def test_a_misspelt_column_with_a_default_is_an_error():
    text = BASE.replace("{effect", "{cost: 0, effect").replace("cost: 2", "cots: 2")
    (fault,) = errors(text.replace("STEP", "pot = deck.top.cost"))
    assert (culprit(fault), str(fault.hint)) == ("cots", "did you mean `cost`?")


def test_all_faults_are_reported_in_one_run():
    text = BASE.replace("STEP", "pto = 1\n  - {drwa: 2}\n  - gian(p, 1)\n  - p.glod = 1")
    assert [fault.place.line for fault in errors(text)] == [14, 15, 16, 17]


def test_a_fault_at_one_player_count_says_so():
    (fault,) = errors("""
        players: {min: 2, max: 4}
        pieces: {card: {copies: 3 - count(players)}}
        zones: {deck: card}
        play: nothing
    """)
    assert str(fault.summary).endswith("(with 4 players)")


def test_unused_names_and_unreached_phases_are_warnings():
    found = diagnostics("""
        options: {speed: 1}
        state: {pot: 0}
        phases: {lost: nothing}
        play: nothing
    """)
    assert [(fault.severity, str(fault.message)) for fault in found] == [
        ("warning", "nothing uses the option `speed`"),
        ("warning", "nothing uses the variable `pot`"),
        ("warning", "nothing reaches the phase `lost`"),
    ]


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"players": 3}, "is for 2 players"),
        ({"options": {"gaol": 2}}, "did you mean `goal`?"),
        ({"options": {"goal": 6}}, "from 1 up to 5"),
        ({"options": {"goal": "many"}}, "a whole number"),
        ({"options": {"goal": True}}, "a whole number"),
    ],
)
def test_a_wrong_call(settings, told):
    with pytest.raises(UsageError) as raised:
        build(document(BASE.replace("STEP", "nothing")), **settings)
    assert told in str(raised.value)


def test_changing_a_printed_column_points_at_the_pieces_own_variable():
    text = BASE.replace("pot: 0", "card.power: 0, card.tapped: false")
    found = diagnostics(text.replace("STEP", "deck.top.cost += 2"))
    (fault,) = (each for each in found if each.severity == "error")
    assert str(fault.hint) == "what can change in play is `deck.top.power`"
