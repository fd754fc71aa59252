"""`verify` with C beside the interpreter, without it, and on a busy machine."""

import json
from itertools import count

import pytest
from helpers import document
from native_support import needs_compiler

from ruleengine.verify import Budget, verify
from ruleengine.verify.fuzzing import loop_share, native_search

# Four right answers of ten: 1 game in 10,000. Only the last step tests them, with no near miss.
LOCK = """
    state: {code: 0, share: 0, pile: [1]}
    play:
      - {repeat: 4, do: {ask: players.first, choose: {k: 0..9}, then: code = code * 10 + k}}
      - STEP
"""
IS_OPEN = "code in [5297]"


@pytest.fixture(autouse=True)
def c_starts_at_once(monkeypatch):
    monkeypatch.setattr(native_search, "_WARM_UP_GAMES", 1)
    monkeypatch.setattr(native_search, "_WARM_UP_SECONDS", 0)
    monkeypatch.setattr(native_search, "_FEWEST_GAMES", 1)
    monkeypatch.setattr(native_search, "_WORK_PER_ANSWER", 3_000)
    monkeypatch.setattr(loop_share.LoopShare, "take_turn", lambda *_: None)


def lock(step, rest=""):
    return document(LOCK.replace("STEP", step) + rest)


@needs_compiler
@pytest.mark.parametrize(
    ("step", "rest", "kind", "line"),
    [
        (f"share = 1 // (0 if {IS_OPEN} else 1)", "", "rule", 4),
        (f"say: '{{1 // (0 if {IS_OPEN} else 1)}}'", "", "rule", 4),
        (
            f"{{ask: players.first, prompt: '{{1 // (0 if {IS_OPEN} else 1)}}?'}}",
            "",
            "rule",
            4,
        ),
        ("nothing", f"    invariants: {{it stays shut: 'not {IS_OPEN}'}}", "invariant", 5),
    ],
    ids=["step", "narration", "prompt", "invariant"],
)
def test_a_rare_fault_is_found_in_c_and_told_by_the_interpreter(step, rest, kind, line):
    report = verify(lock(step, rest), 1, Budget(games=100, shrinks=False))
    [found] = report.findings
    assert (found.kind, found.diagnostic.place.line) == (kind, line)
    assert [pick.number for pick in found.plan.picks] == [5, 2, 9, 7]
    assert report.tried["native_games"] > 0


@needs_compiler
def test_a_rare_claim_is_met_and_the_same_seed_gives_the_same_search():
    rules = lock("nothing", f"    possible: {{it opens: '{IS_OPEN}'}}")
    first, second = (verify(rules, 1, Budget(games=40)) for _ in range(2))
    assert (first.findings, first.notes) == ([], [])
    assert first.tried == second.tried
    [found] = verify(rules, 1, Budget(games=40, is_native=False)).findings
    assert found.kind == "impossible"


@needs_compiler
def test_under_a_budget_of_time_c_searches_on_its_own_thread():
    rules = lock(f"share = 1 // (0 if {IS_OPEN} else 1)")
    report = verify(rules, 1, Budget(seconds=600, shrinks=False))
    assert [found.diagnostic.place.line for found in report.findings] == [4]
    assert report.tried["native_games"] > 0


@needs_compiler
def test_a_game_that_c_has_no_room_for_is_no_fault(monkeypatch):
    monkeypatch.setattr(native_search, "_WORK_PER_ANSWER", 100)
    report = verify(lock("{repeat: 300, do: pile += 1}"), 1, Budget(games=30))
    assert report.findings == []
    assert "so the interpreter played" in str(report.notes[0])


@pytest.mark.parametrize("is_native", [pytest.param(True, marks=needs_compiler), False])
def test_loaded_dice_do_not_hang_a_roll_that_is_repeated_until_it_differs(is_native, monkeypatch):
    monkeypatch.setattr(native_search, "_WORK_PER_ANSWER", 100)
    rules = document("""
        state: {a: 0, b: 0}
        play:
          - {while: a == b, do: a = roll(6); b = roll(6)}
          - {ask: players.first, choose: {k: 0..1}}
    """)
    report = verify(rules, 1, Budget(games=200, is_native=is_native))
    assert (report.findings, report.notes) == ([], [])


def test_without_a_compiler_the_interpreter_searches_and_says_so(monkeypatch):
    monkeypatch.setenv("RULEENGINE_CC", "no-such-compiler")
    report = verify(lock("share = 2"), 1, Budget(games=20))
    assert (report.ok, report.tried["games"]) == (True, 20)
    [note] = report.notes
    assert "on the interpreter alone" in str(note) and "no C compiler" in str(note)


@pytest.mark.parametrize(("slowdown", "is_cut_short"), [(3, False), (20, True)])
def test_a_busy_machine_gets_the_same_search_or_says_that_it_did_not(slowdown, is_cut_short):
    def run(slowdown):
        ticks, now = count(), [0.0]

        def clock():
            now[0] = next(ticks) / 100
            return now[0]

        budget = Budget(3, clock=clock, wall_clock=lambda: slowdown * now[0], is_native=False)
        return verify(lock("share = 2"), 1, budget)

    idle, busy = run(1), run(slowdown)
    assert (busy.tried["games"] < idle.tried["games"]) == is_cut_short
    told = ["got only 1.5 of its 3 seconds" in str(note) for note in busy.notes]
    assert told == [True] * is_cut_short


def test_a_search_whose_first_game_fails_counts_no_game_as_ended():
    report = verify(lock("share = 1 // (code - code)"), 1, Budget(games=5, is_native=False))
    assert json.dumps([report.tried["games"], report.tried["ended"]]) == "[1, 0]"
