"""A quick part of the faulty games, and sound games that must pass. Lines come from the files."""

from pathlib import Path

import pytest
from helpers import document

from ruleengine.definition import read_game
from ruleengine.verify import Budget, verify

FAULTY = Path(__file__).parent / "faulty"


def is_marked(place):
    return place is not None and place.source.rstrip().endswith("# fault")


def findings(text, games=60):
    return verify(document(text), 1, Budget(games=games)).findings


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("goofspiel_rolls_together", "load"),
        ("kuhn_is_a_card_short", "rule"),
        ("pig_one_odd_goal", "rule"),
        ("pig_lucky_streak", "rule"),
        ("pig_overshoots", "endless"),
        ("hedgehog_mints_tokens", "invariant"),
        ("from_docs/pig_streak_bonus", "invariant"),
        ("tic_tac_toe_claims_too_much", "impossible"),
        ("kuhn_narrates_a_hand", "leak"),
        ("kuhn_prompt_names_a_card", "leak"),
        ("kuhn_choice_reads_a_hand", "leak"),
        ("kuhn_shows_the_spare_card", "leak"),
        ("liars_dice_counts_in_public", "leak"),
        ("hearts_leader_is_a_secret", "leak"),
        ("from_docs/ferry_smuggler_draws_more", "leak"),
        ("kuhn_keeps_a_secret_in_a_name", "kept_secret"),
        ("kuhn_is_never_shuffled", "same_deal"),
    ],
)
def test_the_fault_is_found_at_its_marked_line(name, kind):
    games = 500 if kind in ("impossible", "kept_secret", "same_deal") else 3000  # These go on.
    report = verify(read_game(FAULTY / f"{name}.yaml"), 1, Budget(games=games))
    [found] = report.findings
    assert found.kind == kind
    assert is_marked(found.diagnostic.place) or is_marked(found.cause)
    assert report.ok == (kind in ("kept_secret", "same_deal"))


@pytest.mark.parametrize(
    "name", ["kuhn_poker", "leduc_poker", "liars_dice", "goofspiel", "kungfu_hedgehog"]
)
def test_a_bundled_game_passes_a_short_run(name):
    games = 1 if name.startswith("kungfu") else 10
    report = verify(read_game(name), 1, Budget(games=games), players=2)
    assert [f for f in report.findings if f.kind != "impossible"] == []
    assert report.tried["twins"] > 0


TELLS = """
    pieces:
      card: {rows: [{id: ace}, {id: king}, {id: queen}]}
    zones:
      deck: {holds: card, seen_by: nobody}
    play:
      - shuffle(deck)
      - VERB: "The top card is {deck.top}."
      - {ask: players.first, choose: {n: 1..2}}
"""


def test_announcing_a_secret_marks_it_as_meant():
    [found] = findings(TELLS.replace("VERB", "say"))
    assert (found.kind, found.diagnostic.place.line) == ("leak", 7)
    assert findings(TELLS.replace("VERB", "announce")) == []


def test_a_claim_about_an_ending_needs_that_ending_and_its_condition():
    [found] = findings("""
        state: {n: 0}
        play:
          - {ask: players.first, choose: {k: 1..3}, then: n = k}
          - end early if n == 1
          - end late
        endings: {early: {rank: [most: n]}, late: {rank: [most: n]}}
        possible:
          it ends early: {ending: early}
          it ends late with 3: {ending: late, holds: n == 3}
          it ends early with 3: {ending: early, holds: n == 3}
    """)
    assert (found.kind, found.diagnostic.place.line) == ("impossible", 10)


def test_a_failure_shrinks_to_the_fewest_answers_players_and_options():
    [found] = findings("""
        players: {min: 2, max: 5, default: 4}
        options: {noise: {default: 1, min: 0, max: 9}}
        state: {n: 0}
        play: {repeat: 60, do: turn}
        phases:
          turn: {ask: players.first, answers: {a: nothing, b: nothing, c: nothing, up: n += 1}}
        invariants:
          it stays low: n < 3
    """)
    assert found.plan.setup == (2, ())
    assert found.to_json()["values"] == ["At that point: n = 3"]
    assert [a["answer"] for a in found.records[0]["answers"]] == ["up"] * 3


def test_answers_that_do_not_matter_are_cut_out():
    [found] = findings("""
        state: {n: 0, share: 0}
        play:
          repeat: 200
          do:
            - ask: players.first
              answers: {a: nothing, b: nothing, c: nothing, down: n = 0, up: n += 1}
            - share = 12 // (3 - n)
    """)
    assert [a["answer"] for a in found.records[0]["answers"]] == ["up"] * 3


def test_a_loop_that_spins_is_told_briefly_with_its_values():
    [found] = findings("""
        state: {n: 1}
        play:
          - while: n == 1
            do: {say: Again.}
    """)
    assert found.diagnostic.place.line == 3
    assert len(found.story) == 1
    assert found.to_json()["values"] == ["At that point: n = 1"]
