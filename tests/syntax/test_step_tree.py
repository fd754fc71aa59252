"""Steps as a syntax tree: parsing, walking, transforming and writing back."""

import pickle

import pytest
from msgspec.structs import replace

from ruleengine.definition import bundled_games, plain, read_game
from ruleengine.definition.yaml.reader import parse
from ruleengine.syntax import (
    GameCode,
    NodeTransformer,
    NodeVisitor,
    OutlineParser,
    Parser,
    statement_text,
    steps,
    unparse,
    walk,
)
from ruleengine.syntax import expressions as sx

CHAIN = """
- {id: rich, if: n > 9, then: a}
- {id: fair, elif: n > 5, then: b, about: The usual case}
- {elif: n > 1, then: c}
- {id: poor, else: d}
- e
"""


def node(text):
    return parse(text, "a.yaml")[0]


def block(text):
    return Parser().block(node(text))


def kinds(tree):
    found = (n for n in walk(tree) if isinstance(n, steps.Step) and not isinstance(n, steps.Block))
    return " ".join(type(step).__name__ for step in found)


def codes(tree):
    return [fault.code for n in walk(tree) for fault in getattr(n, "diagnostics", ())]


def after(transformer, text):
    return plain(GameCode(node(text)).transformed(transformer))


@pytest.mark.parametrize(
    ("line", "mapping"),
    [
        ("x = 1 if t", "{if: t, then: x = 1}"),
        ("x = 1 if t else y = 2", "{if: t, then: x = 1, else: y = 2}"),
        ("return if t", "{if: t, then: return}"),
        ("p.x += 1 for p in ps", "{for: p in ps, do: p.x += 1}"),
        ("x = 1 if p.t for p in ps", "{for: p in ps, do: {if: p.t, then: x = 1}}"),
        ("f(a) for p in ps for a in p.h", "{for: p in ps, do: {for: a in p.h, do: f(a)}}"),
        ("end bust if t", "{if: t, end: bust}"),
    ],
)
def test_a_line_and_a_mapping_give_the_same_kinds(line, mapping):
    assert kinds(block(line)) == kinds(block(mapping))
    assert statement_text(block(line)) == line


def test_a_value_with_else_is_not_a_guard():
    assert kinds(block("x = 1 if t else 2; let y = 1; break")) == "Assign Let Break"


@pytest.mark.parametrize(
    ("body", "is_value"),
    [
        ("a + 1", True),
        ("a if t else b", True),
        ("p in ps if p.t", True),
        ("f(1) if t", False),
        ("a; b", False),
        ("[a]", False),
        ("nothing", False),
    ],
)
def test_a_body_of_one_expression_has_a_value(body, is_value):
    assert (block(body).value() is not None) == is_value


def test_a_word_of_the_game_is_a_value_and_not_a_step():
    assert block("nothing").value(["nothing"]).name == "nothing"


def test_elif_items_are_arms_of_one_if():
    choice, _ = block(CHAIN).steps
    assert [arm.test and arm.test.at.text for arm in choice.arms] == [
        "n > 9",
        "n > 5",
        "n > 1",
        None,
    ]
    assert (choice.id, [arm.id for arm in choice.arms]) == ("rich", [None, "fair", None, "poor"])
    assert choice.arms[1].notes.about.text == "The usual case"


def test_a_guard_has_the_id_and_its_question_can_still_find_it():
    (guard,) = block("{id: bid, if: t, ask: p, else: fold}").steps
    (ask,) = guard.arms[0].body.steps
    assert guard.is_guard and (guard.id, ask.id, ask.question_id) == ("bid", None, "bid")
    assert (ask.decline, kinds(ask.otherwise)) == ("no", "Action")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[x = = 1, y = 2]", ["unexpected-token"]),
        ("{while: a b 1, do: x = (}", None),
        ("{for: players, do: x = 1}", ["not-a-clause"]),
        ("x = p in ps if t", ["filter-or-guard"]),
        ("[a, {elif: t, then: b}, {else: c}]", ["stray-branch"]),
        ("[{if: t, then: a, else: b}, {elif: u, then: c}]", ["branch-after-else"]),
        ("[{ask: {a: 1}, answers: [1], choose: 3}]", ["not-one-expression"]),
        ("[{}, [[]], {end: []}, {repeat: 2}]", ["empty-step"]),
    ],
)
def test_what_cannot_be_read_is_kept_with_its_fault(text, expected):
    source = node(text)
    tree = Parser().block(source)
    assert codes(tree) == (expected or ["unexpected-token", "unmatched-bracket"])
    assert unparse(tree, source) is source


def test_a_faulty_let_may_have_defined_a_name():
    assert [block(text).steps[0].may_define_names for text in ("let a = +", "a = +")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("text", [":(", ":)", "[", "a; b", "it's (", "] ) ("])
def test_punctuation_in_quotes_is_only_text(text):
    tree = block(f'|\n  say("{text}")\n  f(1,\n    2)\n  n += 1\n')
    assert kinds(tree) == "Action Action Assign"


def test_quoted_text_in_brackets_can_go_over_a_line():
    assert kinds(block('|\n  say("a\n  b")\n  n += 1\n')) == "Action Assign"


def test_the_unclosed_bracket_is_the_one_outside_quotes():
    (fault,) = block('say(":)"').steps[0].diagnostics
    assert (fault.code, fault.place.column) == ("unmatched-bracket", 4)


@pytest.mark.parametrize(
    ("line", "when", "action"),
    [
        ('after f when t == "a do b" do say("x do y")', 't == "a do b"', 'say("x do y")'),
        ("modify f in hand, table when g(a, to ) to 1", "g(a, to )", "1"),
        ("instead of f when t == ':(' do a; b", "t == ':('", "a; b"),
    ],
)
def test_a_trigger_is_split_only_outside_quotes_and_brackets(line, when, action):
    (trigger,) = Parser().triggers(node(line)).triggers
    assert (trigger.when.at.text, (trigger.body or trigger.value).at.text) == (when, action)


def test_each_site_knows_its_owner():
    code = GameCode(
        node("""
play: a
functions: {f(x): x}
score: p.n
pieces:
  card:
    fields: {cost: 0, effect(p): []}
    rows: [{id: spy, cost: 1, effect: a, triggers: after f in hand do a}]
""")
    )
    assert [(s.kind, s.section, s.name, s.table, s.row_id) for s in code.sites] == [
        ("steps", "play", "play", None, None),
        ("steps", "functions", "f", None, None),
        ("steps", "pieces", "effect", "card", None),
        ("steps", "pieces", "effect", "card", "spy"),
        ("triggers", "pieces", "triggers", "card", "spy"),
    ]
    assert [site.name for site in code.expression_sites] == ["score"]
    assert code.tree(code.sites[0]) is code.parser.block(code.root.entries["play"])
    assert kinds((copy := pickle.loads(pickle.dumps(code))).tree(copy.sites[0])) == "Action"


def test_a_visitor_reaches_expressions_in_every_kind_of_step():
    class Numbers(NodeVisitor):
        def visit_Number(self, number):
            seen.append(number.value)

    seen = []
    Numbers().visit(
        block("""
- {repeat: 1, until: 2, do: x = 3}
- {turns: p in 4 if 5, do: {say: hello, to: 6}}
- {ask: 7, answers: {a: {if: 8, choose: {n: 9}, where: 10, do: 11}}, else: 12}
""")
    )
    assert sorted(seen) == list(range(1, 13))


class Doubled(NodeTransformer):
    def visit_Number(self, number):
        return replace(number, value=number.value * 2)


def test_changed_expressions_are_written_back_wherever_they_are():
    game = """
score: p.n + {0}
triggers: [after f when n > {0} do n = {1}, {{modify: g, to: {0}}}]
play:
  - {{id: a, if: n > {0}, then: n = {0} if t, rule: 7}}
  - {{elif: n > {1}, then: [b], else: n = {0}}}
  - {{if: {0}, for: p in f({0}) if {1}, do: a; f({1})}}
  - {{ask: p, choose: {{n: [{0}, {1}]}}, then: n = {0}}}
  - {{react: p in ps, answers: {{fold: , bet: n = {1}, call: {{if: {0}}}}}}}
"""
    assert after(Doubled(), game.format(1, 3)) == plain(node(game.format(2, 6)))


def test_a_changed_operator_keeps_its_operands():
    class Added(NodeTransformer):
        def visit_Binary(self, binary):
            binary = self.generic_visit(binary)
            return replace(binary, op="+") if binary.op == "*" else binary

    assert after(Added(), "score: a * b // c") == {"score": "(a + b) // c"}


def test_steps_can_be_removed_and_repeated():
    class Edit(NodeTransformer):
        def visit_Say(self, step):
            return None

        def visit_Assign(self, step):
            return [step, step]

    text = "play: [{say: a}, a; n += 1, {id: x, if: t, say: b}, {while: t, do: {say: c}}]"
    assert after(Edit(), text)["play"] == [
        "a; n += 1; n += 1",
        {"id": "x", "if": "t", "then": []},
        {"while": "t", "do": []},
    ]


def test_without_its_first_arm_the_next_becomes_the_if():
    source = node(CHAIN)
    choice = Parser().block(source).steps[0]
    first, *_ = plain(unparse(replace(choice, arms=choice.arms[2:]), source))
    assert first == {"if": "n > 1", "then": "c"}


@pytest.mark.parametrize("parser", [Parser, OutlineParser])
def test_an_unchanged_game_is_written_back_as_the_same_nodes(parser):
    for name in bundled_games():
        code = GameCode(read_game(name).root, parser())
        for site in (*code.sites, *code.expression_sites):
            assert unparse(tree := code.tree(site), site.node) is site.node
            assert not codes(tree) and isinstance(tree, sx.SyntaxNode)
