"""`instead`, `after` and `modify`, and reaction windows, on small games of their own."""

import textwrap
from pathlib import Path

import helpers
import pytest

from ruleengine import RuleFault, load


def table(*rows, play, more=""):
    """A game whose cards have these triggers. A's score is `n`, and `note` appends a digit."""
    listed = "".join(f"      - {row}\n" for row in rows)
    return (
        f"pieces:\n  card:\n    rows:\n{listed}"
        "zones: {box: card, bin: card, player.field: card}\n"
        "state: {n: 0, player.life: 10}\n"
        "score: n if p == players.first else p.life\n"
        "play:\n"
        "  - let a = players.first; let b = players.last\n"
        f"{textwrap.indent(textwrap.dedent(play).strip(), '  ')}\n"
        "functions:\n"
        "  note(digit): n = n * 10 + digit\n"
        "  gain(amount): n += amount\n"
        "  hit(p, amount): p.life -= amount\n"
        f"{textwrap.dedent(more).strip(chr(10))}\n"
    )


def card(name, *triggers, copies=1):
    return f"{{id: {name}, copies: {copies}, triggers: {list(triggers)}}}"


def scores(*rows, **parts):
    return helpers.game(table(*rows, **parts)).start(seed=1).scores


def errors(text):
    return [found for found in helpers.diagnostics(text) if found.severity == "error"]


PLUS = card("plus", "instead of gain in field do gain(amount + 1)")
DOUBLE = card("double", "instead of gain in field do gain(amount * 2)")


@pytest.mark.parametrize(
    ("placing", "total"),
    [
        ("nothing", 3),
        ("move(plus, a.field)", 4),
        ("move(plus, a.field); move(double, a.field)", 8),
        ("move(double, a.field); move(plus, a.field)", 7),
        ("move(plus, b.field); move(double, a.field)", 7),
        ("move(plus, bin); move(double, a.field)", 6),
    ],
)
def test_competing_replacements_each_apply_once_by_owner_and_place(placing, total):
    assert scores(PLUS, DOUBLE, play=f"- {placing}; gain(3)")[0] == total


def test_the_games_own_replacement_comes_first():
    more = "triggers: [instead of gain do gain(amount + 10)]"
    assert scores(DOUBLE, play="- move(double, a.field); gain(1)", more=more)[0] == 22


def test_each_copy_replaces_once_for_each_event():
    twins = card("double", "instead of gain in field do gain(amount * 2)", copies=3)
    assert scores(twins, play="- move(box, a.field); gain(1); gain(10)")[0] == 88


def test_after_runs_once_with_the_replaced_values_and_not_for_a_cancelled_event():
    wall = card("wall", "instead of hit in field when amount == 1 do nothing")
    pad = card("pad", "instead of hit in field when amount > 2 do hit(p, amount - 2)")
    play = "- move(box, b.field); hit(b, 1); hit(b, 7)"
    assert scores(wall, pad, play=play, more="triggers: [after hit do note(amount)]") == [5, 5]


def test_what_a_replaced_event_causes_can_be_replaced_again():
    more = "triggers: [after gain when amount == 2 do gain(10)]"
    assert scores(DOUBLE, play="- move(box, a.field); gain(1)", more=more)[0] == 22


def test_two_mirrors_bounce_an_event_once_each():
    mirror = "instead of hit in field when p == this.holder do hit(p + 1, amount)"
    play = "- deal(box, p.field) for p in players\n- hit(b, 3); n = a.life"
    assert scores(card("mirror", mirror, copies=2), play=play) == [10, 7]


def test_a_handler_finishes_after_its_source_has_left():
    fuse = card("fuse", "after hit in field do move(this, bin); note(1); hit(p, 1); note(2)")
    assert scores(fuse, play="- move(fuse, a.field); hit(b, 1); hit(b, 1)") == [12, 7]


def test_a_queued_handler_runs_though_an_earlier_one_removed_its_source():
    broom = card("broom", "after hit in field do note(1); move(zone(this), bin)")
    bell = card("bell", "after hit in field do note(2)")
    assert scores(broom, bell, play="- move(box, a.field); hit(b, 1); hit(b, 1)")[0] == 12


def test_a_replacement_that_an_earlier_one_removed_does_not_apply():
    broom = card("broom", "instead of gain in field do move(double, bin); gain(amount)")
    assert scores(broom, DOUBLE, play="- move(box, a.field); gain(3)")[0] == 3


def test_modifiers_stack_in_order_and_are_worked_out_when_read():
    plus = card("plus", "modify power in field when p == this.holder to value + 1")
    double = card("double", "modify power in field when b_is_well to value * 2")
    more = "  power(p): 2\n  b_is_well(): players.last.life == 10"
    play = """
        - note(power(a)); move(plus, a.field); note(power(a)); note(power(b))
        - move(double, a.field); note(power(a)); hit(b, 1); note(power(a))
        - move(plus, bin); note(power(a))
    """
    text = table(plus, double, play=play).rstrip() + "\n" + more
    assert helpers.game(text).start(seed=1).scores[0] == 232632


def test_a_plain_column_can_be_modified():
    rows = (
        "{id: axe, cost: 5}",
        "{id: guild, cost: 3, triggers: modify cost in field when it != this to value - this.cost}",
    )
    play = "- note(box.first.cost); move(guild, a.field); note(box.first.cost); note(guild.cost)"
    assert scores(*rows, play=play)[0] == 523


def test_the_score_can_be_modified():
    crown = card("crown", "modify score in field when p == this.holder to value + 5")
    assert scores(crown, play="- move(crown, b.field)") == [0, 15]


def test_a_trigger_that_nothing_sets_off_gets_a_warning():
    found = helpers.diagnostics(table(card("x", "after move in box do note(1)"), play="- gain(1)"))
    assert [d.place.line for d in found if d.code == "idle-trigger"] == [4]


def test_a_move_to_a_shared_zone_inside_together_sets_off_its_trigger_at_the_join():
    play = "- move(x, b.field)\n- {together: p in players, do: 'move(p.field, bin); note(2)'}"
    assert scores(card("x", "after move in bin do note(1)"), play=play)[0] == 212


def test_after_move_sees_the_piece_and_both_ends():
    ghost = card("ghost", "after move in bin when piece == this and from != box do note(7)")
    play = "- move(ghost, bin); move(ghost, a.field); note(1); move(ghost, bin)"
    assert scores(ghost, play=play)[0] == 17


def test_instead_of_move_sends_a_piece_elsewhere():
    cat = card("cat", "instead of move in field when to in [bin] do move_under(piece, box)")
    play = "- move(cat, a.field); deal(a.field, bin); note(count(bin)); note(position(cat))"
    assert scores(cat, card("dog"), play="- note(9)\n" + play)[0] == 901


def test_a_phase_can_be_skipped_or_followed():
    more = "phases: {upkeep: note(1)}\ntriggers: [after upkeep do note(2)]"
    clock = card("clock", "instead of upkeep in field do move(this, bin); note(3)")
    play = "- upkeep; move(clock, a.field); upkeep; upkeep"
    assert scores(clock, play=play, more=more)[0] == 12312


def test_a_cards_effect_is_an_event_too():
    text = """
        pieces:
          card:
            fields: {effect(k): n += k}
            rows:
              - {id: plain}
              - {id: big, effect: n += 100 * k}
              - {id: echo, triggers: instead of effect in box when it == big do it.effect(k + 1)}
        zones: {box: card}
        state: {n: 0}
        play: c.effect(1) for c in box
        score: n
    """
    assert helpers.game(text).start(seed=1).scores[0] == 202


def test_a_handler_may_ask():
    shield = card("shield", "instead of hit in field do nothing if agrees(p) else hit(p, amount)")
    state = helpers.game(table(shield, play="- move(box, b.field); hit(b, 1); hit(b, 4)")).start(1)
    state.apply(1, "yes")
    state.apply(1, "no")
    assert state.scores[1] == 6


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_handlers_wait_for_the_join_and_run_in_seat_order(order):
    play = "- {together: p in players, do: 'hit(p, choose(p, 1..3))'}"
    more = "triggers: ['after hit do note(amount); note(players.last.life)']"
    state = helpers.game(table(card("unused"), play=play, more=more)).start(seed=1)
    for seat in order:
        assert state.view(None)["values"]["n"]["value"] == 0
        state.apply(seat, ("1", "3")[seat])
    assert state.scores == [1737, 7]


def test_a_replacement_used_up_at_the_join_does_not_apply_twice():
    shield = card("shield", "instead of hit in field do move(this, bin)")
    play = "- move(shield, b.field)\n- {together: p in players, do: 'hit(p, 4)'}\n- n = a.life"
    assert scores(shield, play=play) == [10, 6]


COUNTERS = """
    players: 3
    state: {n: 0, player.counters: 1}
    functions:
      resolves(caster):
        - react: p in others(caster) if p.counters > 0
          then: [p.counters -= 1, return false if resolves(p)]
        - return true
    play: n = 1 if resolves(players.first) else 0
    score: n
"""


@pytest.mark.parametrize(
    ("script", "resolved"),
    [
        ("B no, C no", 1),
        ("B yes, C no, A no", 0),
        ("B yes, C no, A yes, C no, C no", 1),
        ("B yes, C yes, A yes", 0),
        ("B yes, C no, A yes, C no, C yes", 0),
    ],
)
def test_a_counter_can_be_countered(script, resolved):
    state = helpers.game(COUNTERS).start(seed=1)
    for letter, answer in map(str.split, script.split(", ")):
        assert state.to_act == ["ABC".index(letter)]
        state.apply(state.to_act[0], answer)
    assert state.scores == [resolved] * 3


@pytest.mark.parametrize(
    "trigger",
    ["after gain do gain(1)", "after move do move(piece, to)", "modify size to size(k + 1)"],
)
def test_a_runaway_trigger_is_a_fault_at_the_trigger_or_its_event(trigger):
    text = table(card("x"), play="- gain(size()); move(x, bin)").rstrip()
    text += f"\n  size(k = 0): 1\ntriggers:\n  - {trigger}"
    with pytest.raises(RuleFault) as caught:
        helpers.game(text).start(seed=1)
    (fault,) = caught.value.diagnostics
    assert fault.place.source.strip(" -") in (
        trigger,
        "gain(amount): n += amount",
        "size(k = 0): 1",
    )
    assert "setting itself off" in str(fault.hint)


def test_a_cell_holds_one_trigger_on_each_line(tmp_path):
    (tmp_path / "cards.csv").write_text(
        'Name,Triggers\nLamp,"instead of gain in box, bin when amount > 1 do gain(amount + 1)\r\n'
        'after gain in box do n *= 2; n += 100"\n',
        encoding="utf-8",
        newline="",
    )
    (tmp_path / "game.yaml").write_text(
        "format: 1\nname: T\nplayers: 1\npieces: {card: {from: cards.csv}}\n"
        "zones: {box: card, bin: card}\nstate: {n: 0}\nfunctions: {gain(amount): n += amount}\n"
        "play: gain(2)\nscore: n\n",
        encoding="utf-8",
    )
    assert load(tmp_path / "game.yaml").start(seed=1).scores == [106]


@pytest.mark.parametrize(
    ("trigger", "message", "hint"),
    [
        ("after gian in field do nothing", "`gian` is not a function", "`gain`"),
        ("after gain(amount) in field do nothing", "is not a function", "brackets"),
        ("after life in field do nothing", "is not a function", "function of your own"),
        ("after shuffle in field do nothing", "is not a function", "function of your own"),
        ("after gain do nothing", "in which zones", "in field"),
        ("after gain in feild do nothing", "not a zone", "`field`"),
        ("after gain in field to 3", "cannot read", "do STEPS"),
        ("modify gain in field do nothing", "cannot read", "to NEW_VALUE"),
        ("when gain do nothing", "cannot read", "`after`"),
        ("modify gain in field to 1", "no value to modify", "instead"),
        ("after gain in field do note(amuont)", "unknown name", "`amount`"),
        ("after gain in field do note(q)", "unknown name", "`this`, `amount`"),
        ("after gain in field when roll(6) > 3 do nothing", "only read the game", "`do`"),
    ],
)
def test_a_faulty_trigger_says_what_to_write(trigger, message, hint):
    (fault,) = errors(table(card("x", trigger), play="- gain(1)"))
    assert fault.place.line == 4
    assert message in str(fault.message)
    assert hint in str(fault.hint)


def test_the_example_in_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "triggers.md").read_text(encoding="utf-8")
    example = page.split("```yaml\n")[1].split("```")[0]
    assert helpers.diagnostics(example) == []
    state = helpers.game(example).start(seed=1)
    for seat, answer in [(0, "clover"), (1, "magpie"), *[(0, "pass"), (1, "pass")] * 3]:
        state.apply(seat, answer)
    # In each of three rounds, A gains 3 and loses 1 to the magpie, and B gains 2 and that 1.
    assert state.scores == [6, 9]


def test_a_modifier_s_test_reads_the_value_so_far():
    game = helpers.game("""
        functions: {base(): 1}
        triggers:
          - modify base when value == 1 to value + 1
          - modify base when value == 1 to 100
          - modify base when value == 2 to value * 10
        score: base
        play: []
    """)
    assert game.start(seed=1).scores[0] == 20
