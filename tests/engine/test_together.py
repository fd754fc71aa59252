import pytest
from engine.playing import after, finish, known_to, result
from helpers import game, keys

from ruleengine import DefinitionError, IllegalAction

BIDDING = """
players: 3
state: {player.bid: 0, player.saw: 0}
play:
  - together: p in players if p != players.last
    do:
      while: p.bid < 3 and agrees(p)
      do:
        - p.bid += 1; p.saw = sum(q.bid for q in players)
        - say: "{p} raises."
  - win(with_most(p.bid for p in players))
"""


def values(state, seat, name):
    return [v["value"] for v in state.view(seat)["values"].values() if v["name"] == name]


def test_a_seat_reads_its_own_writes_and_the_rest_as_on_entry():
    state = after(game(BIDDING), (1, "yes"), (1, "yes"), (0, "yes"))
    assert (values(state, 0, "bid"), values(state, 2, "bid")) == ([1, 0, 0], [0, 0, 0])
    state.apply(1, "no")
    state.apply(0, "no")
    assert values(state, 2, "saw") == [1, 2, 0]


def test_narration_waits_for_the_join_and_comes_in_seat_order():
    state = after(game(BIDDING), (1, "yes"), (1, "no"), (0, "yes"))
    assert state.story(2) == []
    state.apply(0, "no")
    assert [line for line in state.story(2) if "raises" in line] == ["A raises.", "B raises."]


@pytest.mark.parametrize("seat", [0, 2, None])
def test_nobody_sees_how_far_another_seat_has_got(seat):
    rules = game(BIDDING)
    for answers in (["no"], ["yes"], ["yes", "yes", "yes"]):
        state = after(rules, *((1, answer) for answer in answers))
        assert known_to(state, seat) == known_to(after(rules), seat)


@pytest.mark.parametrize(
    ("seat", "own", "waiting"), [(0, ["yes"], [0, 1]), (0, ["yes", "no"], [1]), (2, [], [0, 1])]
)
def test_a_sample_rewinds_the_other_seats(seat, own, waiting):
    state = after(game(BIDDING), (1, "yes"), (1, "yes"), *((seat, answer) for answer in own))
    drawn = state.sample(seat, 1)
    assert drawn.to_act == waiting
    assert known_to(drawn, seat) == known_to(state, seat)
    assert values(drawn, 1, "bid")[1] == 0 and drawn.history(1) == []
    while not drawn.is_over:
        drawn.apply(drawn.to_act[0], "no")
    assert values(drawn, 2, "bid") == [own.count("yes"), 0, 0]


def test_a_seat_that_has_finished_cannot_answer_again():
    state = after(game(BIDDING), (0, "no"))
    assert keys(state, 0) == []
    with pytest.raises(IllegalAction, match="seat 0 is not being asked"):
        state.apply(0, "yes")
    assert result(finish(state))[0] is not None


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("p.bid = roll(6)", "draws on chance"),
        ("win(p)", "ends the game"),
    ],
)
def test_chance_and_endings_are_refused_at_load(step, message):
    text = "state: {pot: 0, player.bid: 0}\nplay:\n  - together: p in players\n    do: "
    with pytest.raises(DefinitionError, match=f"test.yaml:4:.*{message}"):
        game(text + step + "\n  - win(players.first)")
