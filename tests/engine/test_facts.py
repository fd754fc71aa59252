"""Partial knowledge: `seen_by: others` and `top`, and revealing one fact about a piece."""

import json

import pytest
from helpers import diagnostics, document, game, keys, play_randomly

from ruleengine.adapters.observations import Encoder, look
from ruleengine.cli import main
from ruleengine.cli.terminal.contents import Contents
from ruleengine.engine import Fixed
from ruleengine.engine.changes import TableComparison, carried_on
from ruleengine.scene.drawing import scene
from ruleengine.verify import Budget, verify

RULES = """
format: 1
name: Test
players: 3
enums: {colour: [red, green, blue]}
pieces:
  card: {every: {colour: colours, number: 1..3}, label: "{colour} {number}"}
zones:
  deck: {holds: card, seen_by: nobody}
  pile: {holds: card, seen_by: top}
  player.hand: {holds: card, seen_by: others}
state:
  player.mark: {start: 0, values: 0..6, seen_by: others}
functions:
  is_warm(c): any(c.colour == hue for hue in [red, green])
play:
  - let a = players.first; let b = players[2]; shuffle(deck); deal(deck, a.hand, 3)
  - STEPS
  - {ask: a, choose: {c: a.hand}, then: "move(c, deck)"}
  - {ask: a, choose: {n: 1..2}}
score: 0
"""
ORDER = ("red_3", "blue_1", "red_1", "green_2", "green_3", "blue_2")
HINT = "reveal(c.colour == red) for c in a.hand"


def rules(steps):
    return RULES.replace("STEPS", json.dumps(steps))


def start(steps, text=None):
    draws = {f"deck 1.{depth}": name for depth, name in enumerate(ORDER, 1)}
    return game(text or rules(steps)).start(0, oracle=Fixed(draws))


def known(state, seat, zone="A.hand", key="known"):
    pieces = state.view(seat)["zones"][zone]["pieces"]
    return [piece.get(key, {}).get("text") for piece in pieces]


def ids(state, seat, zone):
    return [piece["id"] for piece in state.view(seat)["zones"][zone]["pieces"]]


def test_all_but_the_owner_see_a_hand_and_a_variable():
    state = start("a.mark = roll(6)")
    assert ids(state, 1, "A.hand") == ids(state, 2, "A.hand") == [*ORDER[:3]]
    assert ids(state, 0, "A.hand") == ids(state, None, "A.hand") == [None] * 3
    assert keys(state, 0) == ["A.hand[1]", "A.hand[2]", "A.hand[3]"]
    assert [state.view(seat)["values"]["A.mark"]["hidden"] for seat in range(3)] == [1, 0, 0]
    rolls = [[e for e in state.history(seat) if e["event"] == "roll"] for seat in range(3)]
    assert list(map(len, rolls)) == [0, 1, 1]


def test_only_the_top_of_a_pile_is_seen_and_only_once_someone_is_asked():
    state = start("deal(deck, pile, 3); deal(pile, deck)")
    assert ids(state, None, "pile") == [None, "green_3"]
    assert "blue_2" not in json.dumps(state.history(0))
    assert state.story(0)[-1] == "Green 3 is on top of the pile."
    assert all(ids(state.sample(0, seed=n), 1, "pile")[-1] == "green_3" for n in range(5))


@pytest.mark.parametrize(
    ("steps", "texts"),
    [
        (HINT, ["a red card", "a card (not red)", "a red card"]),
        ("reveal(c.colour) for c in a.hand if c.colour == red", ["a red card", None, "a red card"]),
        ("reveal(c.number for c in a.hand)", ["a 3", "a 1", "a 1"]),
        (f"{HINT}; reveal(a.hand[1].number)", ["a red 3", "a card (not red)", "a red card"]),
        (
            "reveal(a.hand.top.colour); reveal(a.hand.top.number > 2)",
            [None, None, "a red card (not 3)"],
        ),
        (
            "reveal(is_warm(c)) for c in a.hand",
            ["a card (not blue)", "a blue card", "a card (not blue)"],
        ),
        (f"{HINT}; shuffle(a.hand)", [None] * 3),
        (
            "reveal(a.hand[1] == red_1); reveal(a.hand[3] in [red_1])",
            ["a card (not red 1)", None, "a red 1"],
        ),
        (
            "deal(deck, pile); let lead = pile.top; reveal(lead.number < c.number) for c in a.hand",
            ["a 3", "a card (not 3)", "a card (not 3)"],
        ),
        ("reveal(c.colour == green) for c in a.hand; shuffle(a.hand)", ["a card (not green)"] * 3),
    ],
)
def test_the_owner_is_shown_what_is_known_and_the_others_what_the_owner_knows(steps, texts):
    state = start(steps)
    assert known(state, 0) == known(state, 1, key="owner_knows") == texts


def test_a_fact_is_in_the_answers_the_story_and_the_history_and_follows_its_card():
    state = start(HINT)
    assert state.legal_actions(0)[0].label == "A's hand, no. 1 [a red card]"
    assert state.story(0)[-1] == "In A's hand, nos. 1 and 3 are red; no. 2 is not red."
    assert state.history(0)[-1]["pieces"][0] == {
        "place": 1,
        "could_be": ["red_1", "red_2", "red_3"],
    }
    state.apply(0, "A.hand[1]")
    assert known(state, 0) == ["a card (not red)", "a red card"]
    assert known(state, 0, "deck")[-1] == "a red card"
    assert state.story(0)[-1] == "A adds a red card to the deck."


def test_a_look_tells_only_that_player():
    state = start("look(a, a.hand[1].colour); look(b, deck.top.number)")
    assert known(state, 0)[0] == "a red card"
    assert known(state, 1, key="owner_knows") == [None] * 3
    assert [known(state, seat, "deck")[-1] for seat in (0, 1, 2, None)] == [None, "a 2", None, None]
    assert state.history(2)[-1]["pieces"] == [{"place": 6, "could_be": None}]
    assert known(state.sample(2, seed=1), 1, "deck")[-1] is None


def test_a_fact_inside_together_reaches_the_others_at_the_join():
    steps = "{together: p in players, do: [reveal(c.colour) for c in p.hand, agrees(p)]}"
    state = start("", RULES.replace("STEPS", steps.replace("agrees(p)", "let x = agrees(p)")))
    assert known(state, 0)[0] == "a red card"
    assert known(state, 1, key="owner_knows")[0] is None
    for seat in range(3):
        state.apply(seat, "yes")
    assert known(state, 1, key="owner_knows")[0] == "a red card"
    assert [[e["event"] for e in state.history(s)].count("fact") for s in range(3)] == [1, 1, 1]


def test_copies_in_a_hand_that_its_owner_cannot_see_are_separate_answers():
    text = rules("let x = choose(b, a.hand); reveal(x.colour)")
    state = game(
        text.replace("number: 1..3}", "number: 1..3}, copies: 3").replace("shuffle(deck); ", "")
    )
    state = state.start(0)
    assert len(set(ids(state, 1, "A.hand"))) == 1
    assert len(keys(state, 1)) == 3


def test_edited_rules_keep_the_facts_and_notice_a_hint_that_would_have_differed():
    state = start(HINT)
    wider = game(rules(HINT).replace("[red, green, blue]", "[green, blue, red]"))
    carried = carried_on(state, wider)
    assert known(carried, 0) == known(state, 0)
    assert all(ids(carried.sample(0, seed=n), 1, "A.hand")[0].startswith("red") for n in range(9))
    other = start(HINT.replace("red", "green"))
    assert TableComparison().differ(state, other)


def test_the_page_the_terminal_and_the_adapters_show_the_facts():
    state = start(HINT)
    hands = [
        next(t for t in scene(state, seat, "ABC")["players"][0]["things"] if t["kind"] == "zone")
        for seat in (0, 1)
    ]
    assert [p["clue"]["parts"] for p in hands[0]["pieces"]] == [["red"], ["not red"], ["red"]]
    assert [p["told"]["parts"] for p in hands[1]["pieces"]] == [["red"], ["not red"], ["red"]]
    contents = Contents(state.game.program, "en", False)
    lines = [contents.of(state.observe(seat).zones["A.hand"]).plain for seat in (0, 1)]
    assert lines[0] == "[1] ? (red)  [2] ? (not red)  [3] ? (red)"
    assert lines[1] == "[1] red 3 (red)  [2] blue 1 (not red)  [3] red 1 (red)"
    encoder = Encoder(state.game)
    own, other = (
        encoder.parts(encoder.encode(seat, look(state, seat)))["places/player.hand"][0]
        for seat in (0, 1)
    )
    assert own[0, 0].tolist() == other[0, 1].tolist() == [1, 1, 1, 0, 0, 0, 0, 0, 0]
    assert other[0, 0].tolist() == [0, 0, 1, 0, 0, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("steps", "codes"),
    [
        ("reveal(a.hand.top.number + position(a.hand.top))", ["not-a-fact"]),
        ("reveal(count(deck))", ["not-a-secret"]),
        ("reveal(a.hand.top.number > deck.top.number)", ["fact-tells-more"]),
        ("deal(deck, pile); reveal(pile.top.number > deck.top.number)", []),
    ],
)
def test_what_is_not_a_fact_about_one_piece_is_reported(steps, codes):
    found = [each.code for each in diagnostics(rules(steps)) if each.code != "unused-name"]
    assert found == codes


def test_only_a_zone_with_an_owner_is_seen_by_others():
    text = rules(HINT).replace("seen_by: top", "seen_by: others")
    assert "no-owner" in [each.code for each in diagnostics(text)]


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [
        (f"{HINT}; say('{{count(c in a.hand if c.colour == red)}}')", []),
        (f"{HINT}; say('{{a.hand.top.number}}')", ["leak"]),
    ],
)
def test_verify_takes_a_fact_as_declared_and_still_finds_what_else_leaks(steps, kinds):
    text = rules(steps.replace("'", '"'))
    assert [each.kind for each in verify(document(text), 1, Budget(games=60)).findings] == kinds


def test_a_scenario_checks_what_a_seat_knows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scenarios").mkdir()
    (tmp_path / "hints.yaml").write_text(rules(HINT))

    def passes(check, fact):
        script = json.dumps([{check: {"A": fact}}])
        scenario = f"{{cards: {{deck: [{', '.join(ORDER)}]}}, script: {script}}}"
        (tmp_path / "scenarios" / "hints.yaml").write_text(f"scenarios:\n  Mine: {scenario}\n")
        return main(["test", "hints.yaml"]) == 0

    assert passes("knows", ["A.hand[1].colour", "A.hand[2].colour != red"])
    assert passes("does_not_know", ["A.hand", "A.hand[1].number", "A.hand[2].colour"])
    assert not passes("knows", "A.hand[2].colour")
    assert "A does not know `A.hand[2].colour`" in "".join(capsys.readouterr())


def test_a_sample_has_the_same_view_and_story_all_through_a_game():
    for state in play_randomly(start(f"{HINT}; deal(deck, pile, 2); look(b, deck.top.colour)")):
        for seat in range(3):
            sample = state.sample(seat, seed=seat)
            assert (sample.view(seat), sample.story(seat)) == (state.view(seat), state.story(seat))
