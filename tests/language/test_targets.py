"""Values that are a card or a player."""

import textwrap

import helpers
import pytest

from ruleengine import RuleFault
from ruleengine.bots import Seat, make_bot
from ruleengine.program.ir.verifier import verify


def table(play, more=""):
    return (
        "pieces:\n  card:\n    rows: [{id: bear, attack: 3}, {id: rat, attack: 1, copies: 2}]\n"
        "zones: {board: card, player.field: card, deck: {holds: card, seen_by: nobody}}\n"
        "state: {card.damage: 0, player.damage: 0, player.armour: 2}\n"
        "play:\n"
        "  - let a = players.first; let b = players.last; let everyone = board + players\n"
        f"{textwrap.indent(textwrap.dedent(play).strip(), '  ')}\n"
        "functions:\n"
        "  hurt(x, n): x.damage += n\n"
        "  blow(x): x.armour if is_player(x) else x.attack\n"
        "  guard(p): [return p if not p.field, return p.field.top]\n"
        f"{textwrap.dedent(more).strip(chr(10))}\n"
    )


def started(play, more="", seed=1):
    game = helpers.game(table(play, more))
    verify(game.program)
    return game.start(seed=seed)


def said(state):
    return [event["text"] for event in state.history(0) if event["event"] == "say"]


AIM = """
- ask: a
  choose: {target: board + players}
  then: hurt(target, 2); say("{target} {[x.damage for x in everyone]}")
"""


@pytest.mark.parametrize(
    ("answer", "told"), [("bear", "bear 2, 0, 0, 0, 0"), ("B", "B 0, 0, 0, 0, 2")]
)
def test_one_function_hurts_whichever_is_chosen(answer, told):
    state = started(AIM)
    assert helpers.keys(state, 0) == ["bear", "rat", "A", "B"]
    state.apply(0, answer)
    assert said(state) == [told]


def test_each_target_has_its_own_action_id_and_none_is_kept_for_hidden_cards():
    state = started(AIM)
    assert (state.action_ids(0), state.game.action_count) == ([0, 1, 3, 4], 5)


def test_later_choices_and_where_read_an_earlier_target():
    play = """
    - ask: a
      choose: {one: "[c in board if c == bear] + b", second: x in board + players if x != one}
      where: is_player(one) != is_player(second)
      then: say("{one} {second}")
    """
    state = started(play)
    assert helpers.keys(state, 0) == ["bear A", "bear B", "B bear", "B rat"]
    state.apply(0, "B rat")
    assert said(state) == ["B rat"]


@pytest.mark.parametrize(
    ("value", "told"),
    [
        ("[blow(x) for x in everyone]", "3, 1, 1, 2, 2"),
        ("blow(a) + blow(board[1])", "5"),
        ("[x in everyone if x in players]", "A, B"),
        ("[x in everyone if x in board and x != bear]", "rat, rat"),
        ("[x in everyone if x == b or x == board[1]]", "bear, B"),
        ("[x.holder for x in everyone]", "nobody, nobody, nobody, A, B"),
        ("[b in everyone, rat in everyone, a in everyone - a]", "yes, yes, no"),
        ("a.field or [b]", "B"),
        ("a.field.top or b", "B"),
        ("with_most(blow(x) for x in everyone)", "bear"),
        ("[blow(x) for x in [bear, a]] + blow(bear)", "3, 2, 3"),
        ("guard(a)", "A"),
    ],
)
def test_expressions_of_targets(value, told):
    assert said(started(f'- say("{{{value}}}")')) == [told]


def test_a_target_may_be_chosen_beside_a_set_but_not_inside_one():
    ask = '- {ask: a, choose: {cards: "subsets(SOURCE, 1, 1)", t: everyone}, then: \'say("{t}")\'}'
    state = started(ask.replace("SOURCE", "board"))
    state.apply(0, "bear")
    state.apply(0, "B")
    assert said(state) == ["B"]
    found = helpers.diagnostics(table(ask.replace("SOURCE", "everyone")))
    assert [each.code for each in found if each.severity == "error"] == ["set-of-targets"]


def test_a_roll_and_a_one_line_choice_take_targets():
    rolled = {said(started('- say("{x}") for x in [roll(everyone)]', seed=n))[0] for n in range(20)}
    assert rolled == {"bear", "rat", "A", "B"}
    state = started('- let x = may_choose(a, everyone, "Not {everyone.last}?"); say("{x}")')
    state.apply(0, "A")
    assert said(state) == ["A"]


def test_a_trigger_tests_an_input_that_is_sometimes_a_card_and_sometimes_a_player():
    more = 'triggers: after hurt when x == players.last or x == bear do say("{x}")'
    state = started(
        "- hurt(a, 1); hurt(b, 1); hurt(board[1], 1); hurt(x, 1) for x in everyone", more
    )
    assert said(state) == ["B", "bear", "bear", "B"]


def test_a_target_changes_until_the_end_of_a_phase():
    more = 'phases:\n  turn(x): x.damage += 2 until end of turn; say("{x.damage}")'
    state = started('- turn(x) for x in [b, board[1]]; say("{b.damage} {bear.damage}")', more)
    assert said(state) == ["2", "2", "0 0"]


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ('say("{x.attack}")', "is a player here, and has no `attack`.*is_player"),
        ("x.armour += 1", "is a `card` here, and has no `armour`"),
        ("move(x, deck)", "is a player here, but a `card` is needed"),
        ("win(x)", "is a `card` here, but a player is needed"),
    ],
)
def test_using_the_wrong_side_is_a_fault_that_says_what_to_write(step, told):
    with pytest.raises(RuleFault, match=told):
        started(f"- {step} for x in everyone")


def test_a_card_and_a_player_are_still_not_compared_by_mistake():
    found = helpers.diagnostics(table("- hurt(x, 1) for x in everyone if board.top == a"))
    assert [each.code for each in found if each.severity == "error"] == ["type-mismatch"]


def test_a_strategy_speaks_of_cards_and_players_alike():
    rules = "strategies:\n  bully: [prefer: is_player(target) and target != me]"
    state = started(AIM, rules)
    assert make_bot("bully", state.game).choose(Seat(state, 0)).key == "B"


def test_a_sample_chooses_a_secret_target_again():
    play = """
    - {ask: a, secret: true, choose: {target: board + players}}
    - {ask: b}
    - say("{target}")
    """

    def guesses(answer):
        state = started(play)
        state.apply(0, answer)
        samples = [state.sample(1, seed=seed) for seed in range(20)]
        for sample in samples:
            sample.apply(1, "yes")
        return [said(sample)[0] for sample in samples]

    assert guesses("B") == guesses("bear")
    assert set(guesses("B")) == {"bear", "rat", "A", "B"}
