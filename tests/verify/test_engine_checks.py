"""Each check of the engine's own promises fails when that promise is broken."""

import pytest
from helpers import document

from ruleengine.engine import State
from ruleengine.engine.operations import table
from ruleengine.verify import Budget, verify
from ruleengine.verify.fuzzing import engine_checks as engine_checks

GAME = """
    pieces:
      coin: {rows: [{id: penny, copies: 2}]}
    zones: {purse: coin, pot: coin}
    state: {player.bid: 0}
    play:
      - together: p in players
        do: {ask: p, choose: {n: 1..9}, then: p.bid = n}
      - move(purse.top, pot)
"""


def lose_a_piece(patch):
    move = table.move

    def lossy(position, piece, to, *rest, **named):
        move(position, piece, to, *rest, **named)
        position.zones[to] = ()

    patch.setattr(table, "move", lossy)


def forget_an_answer(patch):
    make = engine_checks.make_record
    patch.setattr(
        engine_checks, "make_record", lambda s: {**make(s), "answers": make(s)["answers"][1:]}
    )


def share_a_copy(patch):
    clone = State.clone
    patch.setattr(State, "clone", lambda state: clone(state) if state.is_over else state)
    patch.setattr(engine_checks, "_replays", lambda run: True)


def favour_the_quickest(patch):
    apply = State.apply

    def racing(state, seat, action):
        if seat != state.to_act[0]:
            legal = state.legal_actions(seat)
            action = legal[legal.index(action) - 1]
        apply(state, seat, action)

    patch.setattr(State, "apply", racing)


def search():
    return verify(document(GAME), 1, Budget(games=20))


def test_the_sound_engine_passes():
    report = search()
    assert report.findings == []
    assert report.tried["replays"] > 0


@pytest.mark.parametrize(
    ("sabotage", "words"),
    [
        (lose_a_piece, "a piece is lost"),
        (forget_an_answer, "does not replay"),
        (share_a_copy, "a copy of this position"),
        (favour_the_quickest, "the order of these simultaneous answers"),
    ],
)
def test_a_broken_engine_is_reported(monkeypatch, sabotage, words):
    sabotage(monkeypatch)
    [found] = search().findings
    assert found.kind == "engine"
    assert words in str(found.diagnostic.message)
