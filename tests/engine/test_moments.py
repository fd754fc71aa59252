"""What lay open for only a moment stays in the view, with who played each piece."""

from itertools import islice

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.cli.terminal.moments import moment_line
from ruleengine.scene.drawing import scene

TRICKS = """
pieces: {card: {every: {rank: 1..4}}}
zones:
  deck: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
  player.down: {holds: card, seen_by: owner}
state: {player.stake: 0}
"""
DEAL = "play:\n  - deal(deck, p.hand, 2) for p in players\n"
WAIT = "  - let more = agrees(players.first)\n"


def after(rules, *picks):
    """A holds 4 and 3, and B holds 2 and 1."""
    state = game(TRICKS + rules).start(1)
    for pick in picks:
        state.apply(state.to_act[0], pick)
    return state


def line(state, seat):
    moment = state.observe(seat).recent.moment
    return moment and moment_line(moment).plain


def table_zone(state):
    return next(t for t in scene(state, 0)["table"]["middle"] if t["id"] == "table")


def test_a_swept_trick_stays_whole_until_the_next_is_swept():
    play = "{for: p in players, do: 'move(choose(p, p.hand), table)'}"
    rules = DEAL + f"  - {{repeat: 2, do: [{play}, 'move(table, deck)']}}\n" + WAIT
    state = after(rules, "4")
    assert line(state, 0) is None
    assert [piece["by"] for piece in table_zone(state)["pieces"]] == [0]

    state.apply(1, "1")
    assert line(state, 0) == line(state, None) == "Last table: 4 (A), 1 (B)"
    left = table_zone(state)
    assert left["count"] == 0
    assert [(p["label"], p["by"]) for p in left["last"]["pieces"]] == [("4", 0), ("1", 1)]

    state.apply(0, "3")
    assert line(state, 1) == "Last table: 4 (A), 1 (B)" and "last" not in table_zone(state)
    state.apply(1, "2")
    assert line(state, 1) == "Last table: 3 (A), 2 (B)"


@pytest.mark.parametrize(
    ("then", "seen"),
    [("nothing", "3 (A), face down (B)"), ("reveal(p.down) for p in players", "3 (A), 1 (B)")],
)
def test_picks_made_together_show_only_as_far_as_they_were_seen(then, seen):
    bid = "  - {together: p in players, do: 'move(choose(p, p.hand), p.down)'}\n"
    assert line(after(f"{DEAL}{bid}  - {then}\n{WAIT}", "3", "1"), 0) == f"Last played: {seen}"


def test_a_card_that_is_turned_up_keeps_the_stakes_that_it_settled():
    rules = (
        "play:\n  - players.last.stake = choose(players.last, 1..3)\n"
        "  - deal(deck, table); players.last.stake = 0\n"
    )
    assert line(after(rules + WAIT, "2"), 0) == "Last turned up: 4 · stake 2 (B)"


def test_a_card_that_is_looked_for_and_taken_is_not_turned_up():
    rules = (
        "play:\n  - players.last.stake = 2\n"
        "  - {ask: players.first, choose: {c: deck}, look: true, then: 'move(c, table)'}\n"
        "  - players.last.stake = 0\n"
    )
    assert line(after(rules + WAIT, "3"), 1) is None


def test_a_piece_that_passes_through_a_players_open_zone_is_kept():
    rules = TRICKS.replace("down: {holds: card, seen_by: owner}", "down: card") + (
        f"play:\n{WAIT}  - deal(deck, p.down) for p in players\n"
        "  - move(p.down, deck) for p in players\n" + WAIT.replace("more", "again")
    )
    state = game(rules).start(1)
    state.apply(0, "yes")
    assert line(state, 1) == "Last taken: 4 (A), 3 (B)"


def test_a_capture_is_kept_though_other_pieces_stay():
    capture = "  - move(choose(players.first, players.first.hand), table)\n"
    capture += "  - move(c in table if c.rank > 1, players.first.down)\n"
    rules = DEAL + "  - move(players.last.hand, table)\n" + capture + WAIT
    assert line(after(rules, "4"), 1) == "Last taken: 2 (B), 4 (A)"


def test_a_private_look_is_only_the_lookers_moment():
    state = after(f"play:\n{WAIT}  - look(players.first, deck.top)\n{WAIT}", "yes")
    assert [line(state, seat) for seat in (0, 1, None)] == ["Last shown: 4", None, None]


@pytest.mark.parametrize("name", ["hearts", "goofspiel", "kungfu_hedgehog", "night_ferry"])
def test_states_that_a_seat_cannot_tell_apart_have_the_same_moment(name):
    moments = set()
    for step, state in enumerate(islice(play_randomly(ruleengine.load(name).start(1)), 0, 40, 3)):
        recent = state.observe(0).recent
        assert state.sample(0, seed=step).observe(0).recent == recent
        moments.add(recent.moment and moment_line(recent.moment).plain)
    assert len(moments) > 2
