"""`modify` on variables, a `modify` that reads what it changes, and changes with `until`."""

import textwrap

import helpers
import pytest

from ruleengine.program.ir.verifier import verify


def table(play, *rows, state="", more=""):
    """`a` and `b` are the players. Each row is one card, which starts on the board."""
    listed = "".join(f"      - {row}\n" for row in rows or ["{id: bear, attack: 3}"])
    return (
        f"pieces:\n  card:\n    fields: {{attack: 1, health: 1}}\n    rows:\n{listed}"
        "zones: {board: card, bin: card, player.hand: {holds: card, seen_by: owner}}\n"
        f"state: {{{state}}}\n"
        "narrate: []\n"
        "play:\n"
        "  - let a = players.first; let b = players.last\n"
        f"{textwrap.indent(textwrap.dedent(play).strip(), '  ')}\n"
        f"{textwrap.dedent(more).strip(chr(10))}\n"
    )


def started(*parts, **more):
    game = helpers.game(table(*parts, **more))
    verify(game.program)
    return game.start(seed=1)


def said(*parts, **more):
    events = started(*parts, **more).history(0)
    return [event["text"] for event in events if event["event"] == "say"]


def errors(*parts, **more):
    found = helpers.diagnostics(table(*parts, **more))
    return [each for each in found if each.severity == "error"]


def aura(name, trigger, attack=1):
    return f"{{id: {name}, attack: {attack}, triggers: '{trigger}'}}"


LORD = aura("lord", "modify power in board when it != this to value + 1")


def test_a_pieces_variable_is_modified_while_the_trigger_is_live():
    play = '- say("{bear.power} {lord.power}"); move(lord, bin); say("{bear.power}")'
    assert said(play, LORD, "{id: bear}", state="card.power: 1") == ["2 1", "1"]


def test_adding_changes_what_is_stored_and_so_does_not_keep_the_bonus():
    play = '- bear.power += 3; say("{bear.power}"); move(lord, bin); say("{bear.power}")'
    assert said(play, LORD, "{id: bear}", state="card.power: 1") == ["5", "4"]


def test_a_players_and_the_games_variables_are_modified():
    triggers = """
    triggers:
      - modify limit when it == players.last and p == it to value * 2
      - modify tax to value + 1
      - modify price when index == 2 to 0
    """
    play = '- say("{a.limit} {b.limit} {tax} {price[1]} {price[2]}")'
    state = "player.limit: 7, tax: 1, 'price[1..2]': 5"
    assert said(play, state=state, more=triggers) == ["7 14 2 5 0"]


def test_a_modified_score_variable_decides_the_result():
    more = "triggers: modify score when it == players.last to value + 5"
    assert started("- a.score = 2", state="player.score: 0", more=more).scores == [2, 5]


def test_a_variable_that_holds_an_amount_cannot_be_modified():
    more = "enums: {good: [wood, ore]}\ntriggers: modify stock to value"
    (fault,) = errors("- stock += 1 wood", state="stock: amount of good", more=more)
    assert fault.code == "modified-amount"


def test_a_name_that_cards_and_players_share_must_say_whose_it_is():
    state = "card.power: 1, player.power: 1"
    (fault,) = errors("- nothing", LORD, state=state)
    assert "`card.power` or `player.power`" in str(fault.hint)
    lord = LORD.replace("modify power", "modify card.power")
    assert said('- say("{bear.power} {a.power}")', lord, "{id: bear}", state=state) == ["2 1"]


def test_a_view_shows_a_modified_variable_unless_that_would_tell_of_a_hidden_card():
    charm = aura("charm", "modify limit in board, hand when it == this.holder to value + 1")
    play = "- move(charm, a.hand)\n- {ask: a, then: nothing}"
    state = started(play, charm, state="player.limit: 7", more="triggers: modify limit to value")
    assert state.observe(1).values["A.limit"].value.data == 7
    open_charm = aura("charm", "modify limit in board to value + 1")
    state = started("- {ask: a, then: nothing}", open_charm, state="player.limit: 7")
    assert state.observe(1).values["A.limit"].value.data == 8


STRONG = "modify attack in board when it != this and it.attack >= 3 to value + 1"
BIGGEST = "modify attack in board when it.attack == max(c.attack for c in board) to value + 2"
SUM = "modify attack in board when it == this to value + sum(c.attack for c in board if c != this)"
ALL = '- say("{[c.attack for c in board]}")'
BEAR, CUB = "{id: bear, attack: 3}", "{id: cub, attack: 2}"


@pytest.mark.parametrize(
    ("rows", "attacks"),
    [
        ([aura("lord", STRONG), BEAR, CUB], "1, 4, 2"),
        ([aura("lord", STRONG), aura("lady", STRONG, 3), BEAR], "1, 4, 5"),
        ([aura("lord", BIGGEST), BEAR, CUB], "1, 5, 2"),
        ([aura("lord", STRONG.replace("it.attack >= 3", "is_big(it)")), BEAR, CUB], "1, 4, 2"),
        # The first counts the second as printed. The second counts the first with its bonus.
        ([aura("lord", SUM), aura("lady", SUM, 2), BEAR], "6, 11, 3"),
        # The bonus that comes first lifts the cub to 3, and one that comes last does not count.
        (
            [aura("drum", "modify attack in board to value + 1"), aura("lord", STRONG), CUB],
            "2, 2, 4",
        ),
        (
            [aura("lord", STRONG), aura("drum", "modify attack in board to value + 1"), CUB],
            "2, 2, 3",
        ),
    ],
)
def test_a_modifier_that_needs_its_own_result_gets_the_value_so_far(rows, attacks):
    assert said(ALL, *rows, more="functions: {is_big(c): c.attack >= 3}") == [attacks]


def test_a_modifier_reads_an_id_in_the_same_way():
    assert said('- say("{bear.attack}")', aura("lord", STRONG), BEAR) == ["4"]


def test_two_columns_that_read_each_other_end():
    first = aura("lord", "modify attack in board to value + it.health")
    second = aura("lady", "modify health in board to value + it.attack")
    play = '- say("{board.top.attack} {board.top.health}")'
    assert said(play, first, second, BEAR) == ["7 5"]


def test_a_crowd_that_all_read_each_other_takes_little_work():
    crowd = [f"{{id: c{n}, attack: {n}}}" for n in range(2, 16)]
    assert said('- say("{board.top.attack}")', aura("lord", BIGGEST), *crowd) == ["17"]


def test_a_reading_that_ends_gets_the_other_pieces_whole_value():
    chain = "modify attack in board when position(it) > 1 to value + board[position(it) - 1].attack"
    drum = aura("drum", "modify attack in board to value + 1")
    assert said(ALL, aura("lord", chain), drum, BEAR) == ["2, 4, 8"]


TURN = """
phases:
  turn: STEPS
  round: turn; say("between {n}")
"""


def after_a_round(steps):
    more = TURN.replace("STEPS", "\n" + textwrap.indent(textwrap.dedent(steps).strip(), "    "))
    return said('- round; say("after {n}")', state="n: 1", more=more)


@pytest.mark.parametrize(
    ("steps", "values"),
    [
        ("n += 2 until end of turn; n += 3 until end of turn", (6, 1, 1)),
        ("n -= 2 until the end of the turn; n += 10", (9, 11, 11)),
        ("n += 2 until end of round; n += 3 until end of turn", (6, 3, 1)),
        ("n = 5 until end of turn; n = 7 until end of round", (7, 7, 1)),
        ("n = 7 until end of round; n = 5 until end of turn", (5, 7, 1)),
        ("n += 1 until end of round; n = 5 until end of turn", (6, 2, 1)),
        ("n *= 3 until end of turn; n += 1 until end of round", (6, 2, 1)),
        ("n += 2 until end of round; n = 4", (4, 4, 4)),
        ("n += i until end of turn for i in 1..3 if i != 2", (5, 1, 1)),
        ("n += i for i in 1..3 until end of turn", (7, 1, 1)),
        ("n += 2 until end of turn if n > 5 else n += 1", (2, 2, 2)),
    ],
)
def test_changes_stack_and_each_ends_with_its_own_phase(steps, values):
    during, between, after = values
    expected = [f"during {during}", f"between {between}", f"after {after}"]
    assert after_a_round(f'- {steps}\n- say("during {{n}}")') == expected


def test_a_return_from_inside_a_loop_ends_the_phase_too():
    steps = "- {repeat: forever, do: n += 2 until end of turn; return if n > 4}"
    assert after_a_round(steps) == ["between 1", "after 1"]


@pytest.mark.parametrize("leave", ["break", "continue if p == a else break"])
def test_with_no_such_phase_a_turn_is_one_of_a_turns_loop(leave):
    play = f"""
    - turns: p in players
      do: n += 2 until end of turn; say("{{n}}"); {leave}
    - say("{{n}}")
    """
    assert said(play, state="n: 1") == ["3"] * (1 + ("continue" in leave)) + ["1"]


def test_a_column_changes_before_its_modifiers_and_is_shown_and_told():
    double = aura("lord", "modify attack in board when it != this to value * 2")
    more = "phases:\n  turn: [c.attack += 2 until end of turn for c in board, {ask: players.first}]"
    text = table("- turn\n- {ask: a}", double, BEAR, more=more).replace("narrate: []\n", "")
    state = helpers.game(text).start(seed=1)

    def shown():
        pieces = state.observe(1).zones["board"].pieces
        return [[change.now.data for change in piece.changes] for piece in pieces]

    assert shown() == [[3], [10]]
    state.apply(0, "yes")
    assert shown() == [[], [6]]
    story = state.story(1)
    assert "Until the end of the turn, the attack of lord and bear has +2." in story
    assert "The change to the attack of lord and bear ends." in story


def test_the_story_leaves_out_a_change_to_a_variable_that_is_not_shown():
    more = 'phases: {turn: [n += 2 until end of turn, say: "{n}"]}'
    text = table("- turn\n- {ask: a}", state="n: {start: 1, shown: false}", more=more)
    assert helpers.game(text.replace("narrate: []\n", "")).start(seed=1).story(1) == ["3"]


@pytest.mark.parametrize(
    ("step", "code", "advice"),
    [
        ("n += 1 until end of trun", "unknown-phase", "`turn`"),
        ("n += 1 until turn", "unexpected-token", "until end of turn"),
        ("move(bear, bin) until end of turn", "misplaced-until", "until end of turn"),
        ("let x = 1; x += 1 until end of turn", "not-assignable", "or a column"),
        ("modify attack to value + 1 until end of turn", "misplaced-until", "read a variable"),
        ("a.bid = 1 until end of turn", "secret-until", "change it back"),
        ("seen += 1 until end of turn", "type-mismatch", "with `=`"),
    ],
)
def test_a_misuse_of_until_gets_one_error(step, code, advice):
    state = "n: 1, seen: list of number, player.bid: {start: 0, seen_by: owner, values: 0..3}"
    (fault,) = errors(f"- {step}; turn", state=state, more="phases: {turn: nothing}")
    assert (fault.code, advice in str(fault.hint)) == (code, True)


def test_until_is_still_free_as_a_name_and_in_a_text():
    play = '- let until = 2; n += until; say("{n} until end of turn")'
    assert said(play, state="n: 1") == ["3 until end of turn"]
