"""Rule coverage. What a run must miss is read from each game's text."""

import pytest
from cli_support import write_game
from helpers import document, play_randomly

from ruleengine.definition import read_game
from ruleengine.loading import build
from ruleengine.verify.coverage.collector import Coverage


def play(coverage, text, *answers, **settings):
    state = coverage.watch(build(document(text), optimise=False, **settings)).start(1)
    for answer in answers:
        state.apply(state.to_act[0], answer)
    return [(point.place.line, str(point.message)) for point in coverage.missed()]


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


@pytest.mark.parametrize("name", ["late", "size", "scenario", "lead", "after_go", "plain"])
def test_a_function_is_counted_whatever_it_is_called(name):
    text = f"""
        state: {{n: 0}}
        functions:
          {name}(p): [return 5 if n > 9, return 1]
        play: ['n = {name}(players.first)', end late]
        endings: {{late: {{rank: [most: n]}}}}
        metrics: {{size: n + 1}}
    """
    coverage = Coverage()
    assert play(coverage, text) == [
        (3, "this `if` was never true"),
        (3, "this step never happened"),
    ]
    assert coverage.tally()["function"] == (1, 1)


@pytest.mark.parametrize(
    "step", ["deal(deck, hand, n)", "move(hand, deck)", "deal_up_to(hand, deck, 2)"]
)
def test_a_step_that_moves_nothing_has_still_happened(step):
    text = f"""
        pieces: {{card: {{copies: 2}}}}
        zones: {{deck: card, hand: card}}
        state: {{n: 0}}
        play: {step}
    """
    coverage = Coverage()
    assert play(coverage, text) == []
    assert coverage.tally()["step"] == (1, 1)


def test_a_step_behind_its_own_condition_has_not_happened():
    text = "state: {n: 0}\nplay: {if: n > 0, say: Hello.}"
    assert {message for _, message in play(Coverage(), text)} == {
        "this `if` was never true",
        "this step never happened",
    }


@pytest.mark.parametrize(
    ("endings", "missed"),
    [("", []), ("endings: {draw: {}}", [(2, "the game never ended here, with `draw`")])],
)
def test_running_out_of_steps_is_an_ending_only_if_it_is_declared(endings, missed):
    text = f"state: {{n: 0}}\nplay: {{turns: p in players, do: n += 1; win(p) if n > 1}}\n{endings}"
    assert play(Coverage(), text) == missed


@pytest.mark.parametrize(
    ("bounds", "missed"), [("2, 2", []), ("n, n", []), ("1, 2", [(2, "nobody answered `done`")])]
)
def test_done_is_an_answer_only_where_it_is_offered(bounds, missed):
    text = f"state: {{n: 2}}\nplay: n = count(choose_some(players.first, 1..4, {bounds}))"
    assert play(Coverage(), text, "1", "2") == missed


def test_the_steps_in_one_cell_of_a_card_list_are_counted_apart(tmp_path):
    (tmp_path / "cards.csv").write_text("id,effect\naxe,n = 1 if n == 0; n = 2 if n == 0\n")
    rules = """
        pieces: {card: {from: cards.csv, fields: {effect(): nothing}}}
        zones: {deck: card}
        state: {n: 0}
        play: deck.top.effect
    """
    coverage = Coverage()
    coverage.watch(build(read_game(write_game(tmp_path / "g.yaml", rules)), optimise=False)).start(
        1
    )
    assert sorted(point.message.code for point in coverage.missed()) == [
        "if-never-false",
        "if-never-true",
        "step-never-ran",
    ]


def test_a_modifier_is_counted_and_a_score_that_nobody_wrote_is_not():
    text = """
        state: {player.score: 0}
        functions: {prize(): 2}
        triggers: [modify prize when count(players) > 5 to value + 1]
        play: players.first.score = prize
    """
    coverage = Coverage()
    assert play(coverage, text) == [(3, "this trigger was never set off")]
    assert coverage.tally()["function"] == (1, 1)


def test_watching_changes_no_game():
    plain = build(read_game("kungfu_king"), optimise=False)
    ends = [list(play_randomly(g.start(4)))[-1] for g in (plain, Coverage().watch(plain))]
    assert ends[0].history(0) == ends[1].history(0)
