"""A number from a range too wide to list: what is legal, and what callers see."""

import json
from collections import Counter

import helpers
import pytest
import wide_support
from hypothesis import given, settings
from native_support import FUZZ
from wide_support import NO_LIMIT, SEALED_BIDS

from ruleengine import IllegalAction
from ruleengine.bots import Seat, make_bot
from ruleengine.cli import main
from ruleengine.engine import RuleFault, shortlist
from ruleengine.engine.drafts import Draft
from ruleengine.lab.exploration import TooLarge, explore

BET = "state: {pot: 0}\nplay:\n  - %s\n  - win(players.first)"


def asking(question):
    return helpers.game(BET % question).start(1)


def test_the_actions_are_a_sequence_of_every_number():
    legal = asking("pot = choose(players.first, 100..2000000000)").legal_actions(0)
    assert len(legal) == 2_000_000_000 - 99
    assert [str(a) for a in (legal[0], *legal[7:9], legal[-1])] == [
        *("100", "107", "108", "2000000000")
    ]
    assert legal[123_456] in legal and legal.index(legal[123_456]) == 123_456
    with pytest.raises(IndexError):
        legal[len(legal)]


@pytest.mark.parametrize("answer", ["raise 123400", 123400, "123400"])
def test_any_legal_number_is_taken(answer):
    state = helpers.game(NO_LIMIT).start(1)
    state.apply(0, answer)
    assert state.answers[0].action.key == "raise 123400"
    assert state.view(1)["values"]["pot"]["value"] == 143_400


@pytest.mark.parametrize("answer", ["raise 150", "raise 0", "raise 990100", -5])
def test_a_refusal_says_which_numbers_are_legal(answer):
    state = helpers.game(NO_LIMIT).start(1)
    with pytest.raises(IllegalAction, match="from 100 to 990,000 in steps of 100"):
        state.apply(0, answer)
    with pytest.raises(IllegalAction, match=r"call, raise 100 \.\.\. raise 990000"):
        state.apply(0, "fold")
    assert not state.answers


@settings(max_examples=FUZZ or 15, deadline=None, derandomize=True, database=None)
@given(wide_support.conditions())
def test_the_legal_numbers_are_those_that_pass_one_by_one(where):
    """With a `range`, a question is wide however few its numbers. Without, these are listed."""
    where = where.replace("12345", "123").replace("26000", "260")
    ask = "{ask: me, optional: true, choose: {n: -50..400}, where: '%s'%s}"
    wide, plain = (
        helpers.game(wide_support.game_asking(ask % (where, more)).replace("30000", "300")).start(1)
        for more in (", range: {n: -50..999999}", "")
    )
    assert wide.to_act == plain.to_act
    for seat in wide.to_act:
        assert wide.question(seat).is_always_wide and not plain.question(seat).is_wide
        assert helpers.keys(wide, seat) == helpers.keys(plain, seat)


@pytest.mark.parametrize(
    "question",
    [
        "{ask: players.first, choose: {n: 1..99999}, where: n * n % 7 == 2}",
        "{ask: players.first, choose: {n: 1..99999, m: 1..n}}",
        "{ask: players.first, choose: {n: 1..99999}, where: n % 100 != 0}",
    ],
)
def test_what_cannot_be_worked_out_is_refused_with_advice(question):
    with pytest.raises(RuleFault, match="Ask for the rest in a second question"):
        asking(question)


def test_a_range_within_the_limits_is_listed_and_numbered_in_full():
    state = asking("pot = choose(players.first, 1..20000)")
    assert len(shortlist(state, 0)) == state.game.action_count == 20_000


def test_other_fields_can_make_a_range_wide():
    state = asking("{ask: players.first, choose: {n: 1..15000, p: players}, then: pot = n}")
    assert len(state.legal_actions(0)) == 30_000 and len(shortlist(state, 0)) < 60
    state.apply(0, "14321 B")
    assert state.view(0)["values"]["pot"]["value"] == 14_321


def test_random_is_uniform_over_all_answers():
    game = helpers.game(BET % "let n = may_choose(players.first, 0..999999)")
    bot = make_bot("random", game)
    picks = [bot.choose(Seat(game.start(seed), 0)).key for seed in range(500)]
    tenths = Counter(int(key) // 100_000 for key in picks)
    assert len(set(picks)) > 495 and all(25 < tenths[n] < 75 for n in range(10))


def test_the_shortlist_has_the_ends_and_the_pot_after_any_bet():
    state = helpers.game(NO_LIMIT).start(1)
    state.apply(0, "raise 33300")
    keys = [action.key for action in shortlist(state, 1)]
    assert {"fold", "call", "raise 66600", "raise 106600", "raise 990000"} <= set(keys)
    assert len(keys) < 25


def test_a_sealed_bid_stays_secret_and_samples_cover_its_range():
    game = helpers.game(SEALED_BIDS)
    states = [game.start(1), game.start(1)]
    for state, bid in zip(states, ("1234567", "77"), strict=True):
        for seat, answer in ((1, bid), (1, "70"), (0, "0")):
            state.apply(seat, answer)
    assert json.dumps(states[0].history(0)) == json.dumps(states[1].history(0))
    guesses = [states[0].sample(0, seed).view(1)["values"]["B.bid"]["value"] for seed in range(40)]
    assert len(set(guesses)) == 40 and min(guesses) < 400_000 and max(guesses) > 1_600_000


def test_a_draft_takes_a_number_that_is_not_listed():
    state = helpers.game(SEALED_BIDS).start(1)
    draft = Draft.start(state, 0).pick(state.legal_actions(0)[654_321])
    draft = draft.pick(draft.tip.legal_actions(0)[4_321])
    assert [action.key for action in draft.actions] == ["654321", "4321"]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("pot = roll(3000000)", "one roll has 3,000,000 outcomes"),
        ("pot = choose(players.first, 1..3000000)", "one question has 3,000,000 answers"),
    ],
)
def test_explore_refuses(step, reason):
    with pytest.raises(TooLarge, match=reason):
        explore(helpers.game(BET % step))


def test_a_secret_answer_is_guessed_among_its_legal_numbers():
    ask = "{ask: players.first, secret: true, choose: {n: 1..9999999}, where: n % 1000 == 0}"
    state = asking(f"{ask}\n  - agrees(players.last); pot = n; agrees(players.last)")
    state.apply(0, "5000")
    guesses = set()
    for seed in range(20):
        sample = state.sample(1, seed)
        sample.apply(1, "yes")
        guesses.add(sample.view(1)["values"]["pot"]["value"])
    assert len(guesses) == 20 and all(guess % 1000 == 0 for guess in guesses)


@pytest.mark.parametrize(("number", "inside"), [(0, 0), (1, 1), (9_000_000, 1), (9_000_001, 0)])
def test_a_number_is_looked_for_in_a_wide_range(number, inside):
    step = f"pot = {number}; pot = 1 if pot in 1..9000000 else 0 if pot not in 1..9000000 else 7"
    assert asking(step).view(0)["values"]["pot"]["value"] == inside


def test_a_scenario_names_runs_of_numbers_and_gives_any_one(tmp_path):
    (tmp_path / "bets.yaml").write_text(f"format: 1\nname: Bets\nplayers: 2{NO_LIMIT}", "utf-8")
    (path := tmp_path / "checks.yaml").write_text(
        "game: bets.yaml\nscenarios:\n  A raise:\n    script:\n"
        "      - legal: {A: [call, raise 100..990000 by 100]}\n"
        "      - A: raise 989500\n"
        "      - legal: {B: [fold, call, raise 990000]}\n",
        encoding="utf-8",
    )
    assert main(["test", str(path)]) == 0
    path.write_text(path.read_text(encoding="utf-8").replace(" by 100", ""), encoding="utf-8")
    assert main(["test", str(path)]) == 1


def test_a_range_is_wide_from_the_start_when_its_low_end_comes_from_a_function():
    state = helpers.game("""
        state: {player.chips: 50000, player.bet: 0}
        functions:
          high(): max(q.bet for q in players)
          put(p, n): p.chips -= n; p.bet += n
        play:
          - put(p, 100) for p in players
          - for: p in players
            do:
              ask: p
              answers:
                call: put(p, high - p.bet)
                raise:
                  choose: {amount: high - p.bet + 100..p.chips}
                  do: put(p, amount)
        """).start(1)
    assert state.question(0).is_always_wide
