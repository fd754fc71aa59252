"""Inputs with defaults, and the variants that were written before their base had one."""

import helpers
import pytest

from ruleengine import load

BASE = """\
format: 1
name: Gates
players: 1
tables:
  boxer:
    fields:
      ability(here, gate = none): nothing
    rows: [{id: ox}]
state: {n: 0}
phases:
  duel(g): ox.ability(10, g)
play: duel(3)
score: n
"""
READS_HERE = "rows: [{id: ox, ability: n += here}]"
READS_GATE = "tables: {boxer: {rows: [{id: ox, ability: n += here + gate}]}}\n"


@pytest.mark.parametrize(
    ("variant", "score"),
    [
        (READS_GATE, 13),
        (f"tables: {{boxer: {{{READS_HERE}}}}}\nphases: {{duel(g): ox.ability(20)}}", 20),
        (f"tables: {{boxer: {{fields: {{ability(here): nothing}}, {READS_HERE}}}}}", 10),
        ("tables: {boxer: {fields: {ability(gate): n += gate}}}", 10),
        (
            "remove: {tables: {boxer: {fields: [ability]}}}\n"
            "add: {tables: {boxer: {fields: {ability(all): n += all}}}}",
            10,
        ),
        ("add: {triggers: [after ability do n += here + gate]}", 13),
        ("add: {triggers: [after ability do n += here]}\nphases: {duel(g): ox.ability(20)}", 20),
        (READS_GATE + "add: {options: {gate: 5}}", 15),
        (READS_GATE + "add: {functions: {gate(): 6}}", 16),
        ("add: {state: {gate: 7}, triggers: [after ability do gate += 1; n = gate]}", 8),
        ("tables: {boxer: {rows: [{id: ox, ability: let gate = 1; n = gate}]}}", 1),
    ],
)
def test_a_variant_works_with_or_without_the_input(tmp_path, variant, score):
    (tmp_path / "base.yaml").write_text(BASE)
    (tmp_path / "variant.yaml").write_text(f"extends: base.yaml\n{variant}\n")
    assert list(load(tmp_path / "variant.yaml").start(seed=1).scores) == [score]


def test_an_optional_input_s_name_can_still_be_a_word_to_choose():
    game = helpers.game(
        "phases:\n  f(gate = 1): {ask: players.first, choose: {x: [wall, gate]}}\nplay: f"
    )
    assert [action.label for action in game.start(seed=1).legal_actions(0)] == ["wall", "gate"]


def source(signature, call):
    return f'state: {{k: 4}}\nfunctions: {{"{signature}": a * 10 + b}}\nplay: k = {call}\nscore: k'


@pytest.mark.parametrize(
    ("signature", "call", "score"),
    [
        ("f(a, b = 2)", "f(1)", 12),
        ("f(a, b = 2)", "f(1, 3)", 13),
        ("f(a = max(1, 5), b = k)", "f", 54),
        ("f(a, b = k)", "sum(f(k) for k in [7])", 74),
    ],
)
def test_a_default_is_used_when_the_call_gives_no_value(signature, call, score):
    assert helpers.game(source(signature, call)).start(seed=1).scores[0] == score


@pytest.mark.parametrize(
    ("signature", "call", "code"),
    [
        ("f(a = 1, b)", "f(1, 2)", "missing-default"),
        ("f(a, b = 2)", "f()", "wrong-argument-count"),
        ("f(a, b = 2)", "f(1, 2, 3)", "wrong-argument-count"),
        ("f(a, b = twoo)", "f(1, 2)", "unknown-name"),
        ("f(a, b, k = 1)", "f(1, 2)", "hidden-input"),
    ],
)
def test_faults_of_defaults(signature, call, code):
    assert [found.code for found in helpers.diagnostics(source(signature, call))] == [code]
