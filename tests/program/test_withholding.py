"""One seat goes without one row. Each game here is small enough to work out by hand."""

import pytest
from helpers import game, keys

import ruleengine
from ruleengine.engine import Game
from ruleengine.lab.playing.simulation import play_out
from ruleengine.program.ir.verifier import verify
from ruleengine.program.passes.withholding import Mark, withholding

SHOP = """
    pieces:
      card:
        fields: {effect(user): nothing, worth(p): 0}
        rows:
          - {id: coin, copies: 6, effect: user.points += 1}
          - {id: gem, worth: 10}
          - {id: mill, triggers: after dawn in hand when p == this.holder do p.points += 100}
          - {id: rock}
    zones: {box: card, market: card, scrap: card, player.hand: card}
    state: {player.points: 0}
    phases:
      dawn(p): nothing
    play:
      - move(take(c in box if c == coin, 3), p.hand) for p in players
      - move(box, market)
      - for: p in players
        do:
          ask: p
          answers:
            buy: {choose: {card: market}, do: "move(card, p.hand)"}
            burn: {choose: {card: market}, do: "move(card, scrap)"}
      - dawn(p) for p in players
      - c.effect(p) for p in players for c in p.hand
    score: p.points + sum(c.worth(p) for c in p.hand)
"""
GIFTS = SHOP.replace(
    "move(box, market)", "move(c in box if c != rock, players.first.hand)"
).replace("{card: market}", "{card: box}")
ARMY = """
    pieces:
      unit: {per: player, rows: [{id: giant, size: 5}, {id: dwarf, size: 1}]}
    zones: {player.hand: unit}
    state: {unit.sent: false}
    play:
      together: p in players
      do:
        for: u in sorted_by(-u.size for u in p.hand)
        do: {ask: p, prompt: "Send {u.name}?", then: u.sent = true}
    score: sum(u.size for u in p.hand if u.sent)
"""


def without(text, seat, row):
    """The state in which the seat goes without the row, and a function that reads rows' marks."""
    rules = game(text)
    made = withholding(rules.program)
    verify(made.program.unoptimised)
    ids = [rules.program.tables[s.table].ids[s.row] for s in made.subjects]
    state = Game(made.without(seat, row and ids.index(row))).start(1)
    return state, lambda id_: Mark(made.marks(state.position.outcome.metrics, ids.index(id_)))


def answer(state, *labels):
    for label in labels:
        seat = state.to_act[0]
        state.apply(seat, next(a for a in state.legal_actions(seat) if a.key == label))
    return state


def test_a_seat_that_picks_the_piece_is_asked_again_and_may_still_scrap_it():
    state, _ = without(SHOP, 0, "gem")
    assert "buy gem" in keys(state, 0)
    answer(state, "buy gem")
    assert state.to_act[0] == 0
    assert set(keys(state, 0)) == {"buy mill", "buy rock", "burn gem", "burn mill", "burn rock"}
    assert list(answer(state, "buy rock", "buy gem").scores) == [3, 13]


def test_only_one_of_several_starting_copies_is_blank():
    state, marks = without(SHOP, 1, "coin")
    assert list(answer(state, "burn gem", "burn rock").scores) == [3, 2]
    assert marks("coin") == Mark.HAD | Mark.DEALT | Mark.SEVERAL


@pytest.mark.parametrize(
    ("seat", "row", "first"), [(0, None, 113), (0, "gem", 103), (0, "mill", 13), (1, "mill", 113)]
)
def test_values_and_triggers_are_off_for_that_seat_alone(seat, row, first):
    state, _ = without(GIFTS.replace("burn: {", "wait: nothing\n            burn: {"), seat, row)
    assert list(answer(state, "wait", "wait").scores) == [first, 3]


def test_a_watched_seat_is_marked_with_what_it_took_and_was_offered():
    state, marks = without(SHOP, 1, None)
    answer(state, "buy gem", "buy mill")
    assert marks("mill") == Mark.HAD | Mark.TOOK | Mark.OFFERED
    assert (marks("rock"), marks("gem")) == (Mark.OFFERED, Mark(0))


def test_a_question_keeps_its_only_answer():
    text = GIFTS.replace("burn: {", "burn: {if: false, ").replace(
        "for: p in players\n", "for: p in [players.first]\n"
    )
    state, marks = without(text, 0, "rock")
    assert state.is_over
    assert Mark.FORCED in marks("rock")


def test_a_piece_that_is_only_in_the_prompt_is_never_sent():
    state, marks = without(ARMY, 0, "giant")
    assert list(answer(state, "yes", "yes", "yes", "yes").scores) == [1, 6]
    assert Mark.PLAYED in marks("giant")


def test_a_game_with_no_pieces_has_nothing_to_withhold():
    assert withholding(ruleengine.load("pig").program) is None


@pytest.mark.parametrize("name", ["kungfu_king", "kungfu_hedgehog", "wreckers_cove", "night_ferry"])
def test_a_game_is_unchanged_until_the_seat_has_the_row(name):
    rules = ruleengine.load(name)
    made, bots = withholding(rules.program), ("random",) * rules.players
    verify(made.program)
    for seed in range(2):
        real, answers = play_out(rules, seed, bots)
        watched, _ = play_out(Game(made.without(1, None)), seed, bots)
        numbers = range(len(made.subjects))
        absent = [n for n in numbers if not made.marks(watched.metrics, n) & Mark.HAD]
        for subject in None, *absent[-1:]:
            outcome, length = play_out(Game(made.without(1, subject)), seed, bots)
            assert (outcome.scores, outcome.winners, length) == (real.scores, real.winners, answers)
