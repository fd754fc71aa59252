import pytest
from engine.playing import after, bundled, finish, known_to_each
from helpers import game

from ruleengine import Action, IllegalAction, RuleFault
from ruleengine.program import limits

RULES = """
phases:
  trouble:
    - {step}
  deeper: deeper
pieces: {{card: {{rows: [{{id: ace}}]}}}}
zones: {{deck: card, table: card}}
state: {{n: 2}}
play:
  - {{ask: players.first, then: trouble}}
  - win(players.first)
"""


@pytest.mark.parametrize(
    ("step", "line", "message"),
    [
        ("deal(deck, table, 2)", 3, "cannot deal from `deck`: it is empty"),
        ("{ask: players.last, choose: {c: table}}", 3, "B has no answer"),
        ("{while: n > 0, do: n = 1}", 3, "goes on and on"),
        ("{repeat: 9, do: n *= n}", 3, "beyond the limit"),
        ("n = 1 // (n - 2)", 3, "zero|by 0"),
        ("deeper", 4, "nested more than 2,000 deep"),
        ("{ask: players.last, choose: {k: 1..n}, range: {k: 0..1}}", 3, "outside its `range`"),
    ],
)
def test_a_fault_names_its_line_phase_and_seed_and_changes_nothing(step, line, message):
    state = after(game(RULES.format(step=step)), seed=41)
    before = known_to_each(state)
    with pytest.raises(RuleFault, match=message) as raised:
        state.apply(0, "yes")
    assert raised.value.place.line == line
    assert ("deeper" if step == "deeper" else "in phase trouble") in str(raised.value)
    assert "2 players, seed 41" in str(raised.value)
    assert known_to_each(state) == before
    state.apply(0, "no")
    assert state.winners == [0]


def test_a_game_that_never_ends_is_a_fault(monkeypatch):
    monkeypatch.setattr(limits, "ANSWERS_PER_GAME", 50)
    rules = game("""
        phases:
          stall: {repeat: forever, do: {ask: players.first, then: nothing}}
        play: [stall, win(players.first)]
    """)
    with pytest.raises(RuleFault, match=r"test.yaml:2:.*not ended after 50.*phase stall.*seed 9"):
        finish(rules.start(9))


@pytest.mark.parametrize(
    ("seat", "action", "message"),
    [
        (0, "raise", "`raise` is not a legal answer for seat 0, who can give: pass, bet"),
        (0, None, "not a legal answer"),
        (0, 0, "not a legal answer"),
        (0, Action("elsewhere", "bet", "bet"), "answers `elsewhere`"),
        (1, "bet", "seat 1 is not being asked"),
        (-1, "bet", "no seat -1"),
        (2, "bet", "no seat 2"),
        ("A", "bet", "no seat 'A'"),
        (0.0, "bet", "no seat 0.0"),
    ],
)
def test_an_illegal_answer_says_why_and_changes_nothing(seat, action, message):
    state = after(bundled("kuhn_poker", 2))
    before = known_to_each(state)
    with pytest.raises(IllegalAction, match=message):
        state.apply(seat, action)
    assert known_to_each(state) == before and state.answers == []


def test_nothing_is_legal_after_the_end():
    with pytest.raises(IllegalAction, match="the game is over"):
        finish(after(bundled("kuhn_poker", 2))).apply(0, "bet")


def test_a_view_needs_a_real_seat_and_a_name_for_each():
    state = after(bundled("kuhn_poker", 2))
    with pytest.raises(ValueError, match="seats are 0 to 1"):
        state.view(-1)
    with pytest.raises(ValueError, match="a name for each of the 2 seats"):
        state.view(0, names=["North"])
