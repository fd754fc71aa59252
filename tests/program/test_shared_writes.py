"""`check` follows the steps of a `together` into the functions that they call."""

import pytest
from helpers import diagnostics

TABLE = """
pieces: {card: {rows: [{id: ace}]}}
zones: {deck: card, player.hand: card, player.pile: card}
state: {player.coins: 0, leader: players.first}
functions:
  pay(q): q.coins += 2
  relay(q): pay(q)
  again(q, n): [pay(q), "again(q, n - 1) if n > 0"]
  put(c, z): move(c, z)
  stash(q, c): put(c, q.pile)
  pay_if_me(me, q): q.coins += 2 if q == me
  pay_if(q, flag): q.coins += 2 if flag
  pay_instead(me, q): q = me; q.coins += 2
  read(me, q): me.coins += q.coins
  leads(q): q == leader
play:
  together: p in players
  do:
    - STEP
"""


def errors(step):
    return [d for d in diagnostics(TABLE.replace("STEP", step)) if d.severity == "error"]


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ("pay(p + 1)", "coins"),
        ("pay(leader) if p.coins == 77", "coins"),
        ("leader.coins += 2 if p.coins == 77", "coins"),
        ("(p + 1).coins += 2", "coins"),
        ("relay(p + 1)", "coins"),
        ("again(p + 1, 2)", "coins"),
        ("put(p.hand.top, deck) if p.hand", "deck"),
        ("put(deck.top, p.hand) if p.coins == 77", "deck"),
        ("stash(p + 1, p.hand.top) if p.hand", "pile"),
    ],
)
def test_a_shared_write_is_reported_at_the_call(step, name):
    (fault,) = errors(step)
    assert (fault.code, fault.place.line) == ("together-changes-shared", 18)
    assert f"`{name}`" in str(fault.message)


@pytest.mark.parametrize(
    "step",
    [
        "pay(p); relay(p); again(p, 2)",
        "stash(p, p.hand.top) if p.hand",
        "pay(leader) if p == leader",
        "pay(leader) if leads(p)",
        "leader.coins += 2 if p == leader",
        "pay_if_me(p, leader)",
        "pay_if(p + 1, false)",
        "pay_instead(p, p + 1)",
        "read(p, p + 1)",
    ],
)
def test_a_call_that_changes_only_the_players_own_passes(step):
    assert errors(step) == []


def test_it_is_reported_beside_other_faults():
    assert len(errors("misspelt(p); pay(p + 1)")) == 2
