"""Forms that designers reach for first."""

import pytest
from helpers import diagnostics, game


def scores(text):
    return game(text).start(1).scores


@pytest.mark.parametrize(
    ("step", "first", "second"),
    [
        ("p.score += 1 if p == players.first else p.score -= 10", 1, -10),
        ("bonus(p) if p == players.first else p.score -= 10", 5, -10),
        ("p.score = 2 if p == players.first else bonus(p); p.score += 1", None, None),
        ("bonus(p) if false else p.score += 2 if p == players.last else p.score -= 3", -3, 2),
        ("p.score = 7 if p == players.first else 8", 7, 8),
    ],
)
def test_a_step_or_else_another(step, first, second):
    text = f"""
        state: {{player.score: 0}}
        functions: {{bonus(p): p.score += 5}}
        play:
          for: p in players
          do: {step}
    """
    if first is None:
        assert "gives no value" in str(diagnostics(text)[0].message)
    else:
        assert scores(text) == [first, second]


def test_taking_from_a_list_takes_one_copy():
    text = """
        state: {tools: [1, 1, 1]}
        play: tools -= 1; tools += 2
        score: count(tools, 1) * 10 + count(tools, 2)
    """
    assert scores(text) == [21, 21]


AMOUNTS = """
    enums: {resource: [wood, clay, food]}
    tables:
      building: {rows: [{id: hut, cost: {wood: 2, clay: 1}}]}
    state:
      player.stock[resource]: {start: {wood: 5, clay: position(p)}}
    play: p.stock[r] -= 1 for p in players for r in hut.cost
    score: p.stock[wood] * 100 + p.stock[clay] * 10 + p.stock[food]
"""


def test_amounts():
    assert scores(AMOUNTS) == [300, 310]


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("wood: 2", "wood: -2", "an amount is"),
        ("wood: 2", "wood: lots", "an amount is"),
        ("wood: 5", "wod: 5", "did you mean `wood`?"),
        ("wood: 2, clay: 1", "wod: 2, clay: 1, food: 1", "did you mean `wood`?"),
    ],
)
def test_faulty_amounts(right, wrong, told):
    assert told in str(diagnostics(AMOUNTS.replace(right, wrong))[0])


def test_a_chain_of_ors_works_out_each_part_once():
    chain = " or ".join(["[n in 1..3 if n > 5]"] * 30)
    assert scores(f"play: nothing\nscore: sum({chain} or [4])") == [4, 4]


def test_an_announcement_to_some_goes_unnoticed_by_the_rest():
    state = game("""
        players: 3
        pieces: {role: {rows: [{id: spy}, {id: guard, copies: 2}]}}
        zones: {bag: {holds: role, seen_by: nobody}}
        play:
          - shuffle(bag)
          - {announce: "It is {bag.top}.", to: players.first}
    """).start(1)
    assert [event["event"] for event in state.history(0)] == ["shuffle", "show", "say", "end"]
    assert [event["event"] for event in state.history(1)] == ["shuffle", "end"]


def test_the_engine_s_own_narration_says_what_was_asked_and_what_changed():
    state = game("""
        state: {pot: 0, player.gold: 3}
        play:
          - let p = players.first
          - {ask: p, choose: {stake: 1..2}, then: p.gold -= stake; pot += stake}
          - {ask: p, prompt: Roll now?, then: let total = roll(1) + roll(1)}
    """).start(1)
    state.apply(0, "2")
    state.apply(0, "yes")
    assert state.story(1)[:-1] == [
        "A chooses stake 2.",
        "A's gold goes down by 2, to 1.",
        "The pot is now 2.",
        "A says yes to “Roll now?”",
        "The dice show 1 and 1.",
    ]
