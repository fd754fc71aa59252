"""`move(pieces, zone, position)`: where the pieces go, and who can still follow them."""

import helpers
import pytest

from ruleengine.engine import RuleFault

TABLE = """
pieces:
  card: {every: {rank: 1..6}}
zones:
  deck: {holds: card, seen_by: nobody}
  row: card
  player.pile: {holds: card, seen_by: nobody}
state:
  player.depth: {start: 1, seen_by: owner, values: 1..5}
"""
TRIGGER = "triggers: ['after move do say(\"Moved.\")']\n"
WAIT = "agrees(players.first); win(players.first)"


def started(steps, more="", seed=1):
    return helpers.game(f"{TABLE}{more}play:\n{steps}\n  - {WAIT}").start(seed)


def ranks(state, zone):
    position = state.sample(0, 0).position if state.position.unsettled else state.position
    return [position.faces[piece] + 1 for piece in position.zones[zone]]


def places_of_six(state, seat, zone=0):
    """Where the seat's samples have the 6."""
    return {ranks(state.sample(seat, seed), zone).index(6) + 1 for seed in range(60)}


@pytest.mark.parametrize("more", ["", TRIGGER])
@pytest.mark.parametrize(
    ("step", "row"),
    [
        ("move(deck.top, row, 1)", [3, 6, 5, 4]),
        ("move(deck.top, row, 3)", [6, 5, 3, 4]),
        ("move(deck.top, row, count(row) + 1)", [6, 5, 4, 3]),
        ("move(deck, row, 2)", [6, 1, 2, 3, 5, 4]),
        ("move(row.top, row, 2)", [6, 4, 5]),
        ("move(row.bottom, row, 4)", [5, 4, 6]),
    ],
)
def test_positions_count_from_the_bottom(step, row, more):
    assert ranks(started(f"  - deal(deck, row, 3); {step}", more), 1) == row


@pytest.mark.parametrize("position", ["0", "count(row) + 2"])
def test_a_position_that_is_not_there_is_a_fault(position):
    with pytest.raises(RuleFault, match="not a position in this zone"):
        started(f"  - move(deck.top, row, {position})")


@pytest.mark.parametrize("position", range(1, 7))
def test_an_open_position_in_a_shuffled_pile_stays_known(position):
    state = started(f"  - deal(deck, row); shuffle(deck); move(row.top, deck, {position})")
    assert places_of_six(state, 1) == {position}
    assert f"at position {position} from the bottom" in state.story(1)[-1]


ASKED = "  - {ask: players.first, secret: true, choose: {n: 1..5}}\n"


@pytest.mark.parametrize("more", ["", TRIGGER])
@pytest.mark.parametrize(
    "steps",
    [
        f"{ASKED}  - move(row.top, deck, n + 1)",
        f"{ASKED}  - players.first.depth = n\n  - move(row.top, deck, players.first.depth + 1)",
    ],
)
def test_only_the_chooser_follows_a_piece_to_a_secret_position(steps, more):
    states = [started(f"  - deal(deck, row); shuffle(deck)\n{steps}", more) for _ in range(2)]
    states[0].apply(0, "2")
    states[1].apply(0, "4")
    assert [places_of_six(state, 0) for state in states] == [{3}, {5}]
    assert places_of_six(states[0], 1) == {1, 2, 3, 4, 5, 6}
    assert states[0].history(1) == states[1].history(1)
    assert states[0].view(1) == states[1].view(1)
    assert "at a secret position" in " ".join(states[0].story(1))


def test_a_position_that_is_chosen_inside_together_is_secret():
    state = started(
        "  - deal(deck, row); move(row, players.first.pile); move(deck, players.first.pile)\n"
        "  - together: p in [players.first]\n"
        "    do: move(p.pile.bottom, p.pile, choose(p, 1..6))"
    )
    state.apply(0, "4")
    assert places_of_six(state, 0, zone=2) == {4}
    assert places_of_six(state, 1, zone=2) == {1, 2, 3, 4, 5, 6}
