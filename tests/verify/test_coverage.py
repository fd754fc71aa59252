"""Rule coverage. What a run must miss is read from each game's text."""

import pytest
from helpers import game, play_randomly

import ruleengine
from ruleengine.verify.coverage.collector import Coverage


def play(coverage, text, *answers, **settings):
    state = coverage.watch(game(text, **settings)).start(1)
    for answer in answers:
        state.apply(state.to_act[0], answer)
    return [(point.place.line, point.message) for point in coverage.missed()]


@pytest.mark.parametrize(
    ("step", "missed"),
    [
        ("n += 1 if n == 0", ["this `if` was never false"]),
        ("n += 1 if n == 1", ["this `if` was never true", "this step never happened"]),
        ("{if: n == 0, then: n += 1}", ["this `if` was never false"]),
        ("n += k for k in 1..2 if k > 0", ["this `if` kept no item out"]),
        ("n += k for k in 1..2 if k > 1", []),
        ("{while: n < 2, do: n += 1}", []),
        ("{repeat: 2, do: n += 1}", []),
        ("{repeat: 2, until: n > 5, do: n += 1}", ["this condition never stopped the loop"]),
        ("{turns: p in players, until: n > 2, do: n += 1}", []),
        ("{for: k in 1..2, do: [continue if k > 0]}", ["this `if` was never false"]),
        ("n += 1 if n == 0 and roll(1) == 1", ["this `if` was never false"]),
        ("deal_up_to(deck, hand, 1, pile)", []),
    ],
)
def test_only_the_designers_conditions_are_branches(step, missed):
    text = f"""
        pieces: {{card: {{copies: 2}}}}
        zones: {{deck: card, hand: card, pile: card}}
        state: {{n: 0}}
        play:
          - {step if step[0] == "{" else repr(step)}
    """
    assert play(Coverage(), text) == [(5, message) for message in missed]


@pytest.mark.parametrize(
    ("step", "given", "other"),
    [
        ("'n += 1 * count([agrees(players.first)])'", "no", "yes"),
        ("'n += 1 * count([agrees(players.first)])'", "yes", "no"),
        ("{ask: players.first, choose: {k: 1..2}, optional: true}", "1", "pass"),
        ("{together: p in players.first, do: {ask: p}}", "yes", "no"),
    ],
)
def test_an_answer_is_not_reached_by_another_that_leads_to_the_same_step(step, given, other):
    step = step.replace("p in players.first", "p in players if p == players.first")
    text = f"state: {{n: 0}}\nplay:\n  - {step}"
    assert play(Coverage(), text, given) == [(3, f"nobody answered `{other}`")]


CARDS = """
    pieces:
      card:
        fields: {effect(): nothing}
        rows:
          - {id: axe, effect: n += 1; n += 2}
          - {id: bow, effect: n += 3; n += 4, triggers: after rest in deck do n = 0}
    zones: {deck: card}
    state: {n: 0}
    phases: {rest: n -= 1}
    play:
      - ask: players.first
        answers:
          chop: c.effect for c in deck if c == axe
          wait: [rest, end idle]
      - end busy
    endings: {idle: {}, busy: {}}
    invariants: {it is small: n < 99}
"""


def test_effects_triggers_phases_answers_and_endings_are_named():
    assert play(Coverage(), CARDS, "chop") == [
        (6, "the `effect` of `bow` never happened"),
        (6, "the trigger of `bow` was never set off"),
        (9, "`rest` never ran"),
        (14, "nobody answered `wait`"),
        (14, "this step never happened"),
        (14, "the game never ended here, with `idle`"),
    ]


def test_the_count_rises_only_for_something_new():
    coverage, counts = Coverage(), []
    for answer in ("chop", "chop", "wait"):
        missed = play(coverage, CARDS, answer)
        counts.append(coverage.count)
    assert 0 < counts[0] == counts[1] < counts[2]
    assert missed == [(6, "the `effect` of `bow` never happened")]


def test_player_counts_are_merged_by_place():
    text = "players: {min: 2, max: 3}\nstate: {n: 0}\nplay: [n = 1 if count(players) == 2]"
    coverage = Coverage()
    assert play(coverage, text, players=2) == [(3, "this `if` was never false")]
    total = coverage.total
    assert play(coverage, text, players=3) == []
    assert coverage.count == coverage.total == total


def test_watching_changes_no_game():
    plain = ruleengine.load("kungfu_king")
    ends = [list(play_randomly(g.start(4)))[-1] for g in (plain, Coverage().watch(plain))]
    assert ends[0].history(0) == ends[1].history(0)
