"""YAML as designers type it."""

import pytest
from definition.support import BASE, HEAD, assert_says, data, faults, write

from ruleengine.definition import limits, plain, read_game, read_yaml
from ruleengine.definition.yaml.reader import parse
from ruleengine.diagnostics import DefinitionError


def reported(text):
    try:
        return parse(text, "game.yaml")[1]
    except DefinitionError as fault:
        return list(fault.diagnostics)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on: play", {"on": "play"}),
        ("vote: [yes, no, true, false]", {"vote": ["yes", "no", True, False]}),
        ("a: [2:1, 010, 2024-13-01, 1.50]", {"a": ["2:1", 10, "2024-13-01", "1.50"]}),
        ("a: [0x1f, 1_000, -3, +3, '7']", {"a": ["0x1f", "1_000", -3, 3, "7"]}),
        ("a: " + "9" * 5000, {"a": "9" * 5000}),
        ("name: +2\ntext: 007", {"name": "+2", "text": "007"}),
        ("a: [~, null]\nb:", {"a": [None, None], "b": None}),
        ("1: a\ntrue: b\nnull: c", {"1": "a", "true": "b", "null": "c"}),
        ("a: b # a comment\nc: d ## another", {"a": "b", "c": "d"}),
        ("a:\tb\t\n\t\n\t# note\nc: d", {"a": "b", "c": "d"}),
        ("a: {prompt: Follow?}", {"a": {"prompt": "Follow?"}}),
        ("text: 抽一张，弃一张：“快”", {"text": "抽一张，弃一张：“快”"}),
        ("a: {text: “红，蓝”}", {"a": {"text": "“红，蓝”"}}),
        ("text:\n  de: „Hallo“", {"text": {"de": "„Hallo“"}}),
        ("reading:\n  - 注意：平手", {"reading": ["注意：平手"]}),
        ("text: |\n  \u3000\u3000很久以前\n  \tend", {"text": "\u3000\u3000很久以前\n\tend"}),
        ("translations: {zh: {a: 红，b：蓝}}", {"translations": {"zh": {"a": "红，b：蓝"}}}),
        ("a: e\u0301", {"a": "\u00e9"}),
        ("a:\n  - https://example.org", {"a": ["https://example.org"]}),
        ("a: {deck, bust}", {"a": {"deck": None, "bust": None}}),
        ("a: {b: 1, c: }", {"a": {"b": 1, "c": None}}),
        ("a: &x {b: 1, c: 2}\nd: {c: 3, <<: *x}", {"a": {"b": 1, "c": 2}, "d": {"c": 3, "b": 1}}),
        ("- &x {a: 1}\n- &y {a: 2}\n- <<: [*x, *y]", [{"a": 1}, {"a": 2}, {"a": 1}]),
        ("---\na: 1\n---\n", {"a": 1}),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_means_what_was_typed(text, expected):
    node, diagnostics = parse(text, "game.yaml")
    assert (plain(node), diagnostics) == (expected, [])


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("a: 1\nb: 2\na: 3", 3, 1, "on line 1 and on line 3"),
        ("if: ! done", 1, 5, "write `not`"),
        ("if: !done", 1, 5, "write `not`"),
        ("a: !!python/object/apply:os.getcwd []", 1, 4, "tags"),
        ("do: [draw(deck, 2)]", 1, 6, "a comma splits"),
        ("choose: {n: 1..min(3, x)}", 1, 13, "in quotes"),
        ("a: {text: Draw, then discard}", 1, 17, "comma ends the value `Draw`"),
        ("a: {cost: 1,000}", 1, 13, "comma ends the value `1`"),
        ("a:\n  cost:3", 2, 7, "add a space"),
        ("a:\n  - cost:3", 2, 9, "add a space"),
        ("a: {cost:3}", 1, 9, "add a space"),
        ("a:\n  cost:3\n  b: 1", 2, 7, "add a space"),
        ("a:\n  b: 1\n  cost:3\n  c: 1", 3, 7, "add a space"),
        ("a:\n  - b\n  -c", 3, 3, "add a space"),
        ("text: Action: draw 2", 1, 13, '"Action: draw 2"'),
        ("text: *Flying*", 1, 7, '"*Flying*"'),
        ("text: *Flying", 1, 7, "in quotes"),
        ("text: [Fire] burn", 1, 7, '"[Fire] burn"'),
        ("- say: {p} wins", 1, 8, '"{p} wins"'),
        ("- say: {p} wins\n- b", 1, 8, '"{p} wins"'),
        ("- [a, b] = c", 1, 3, '"[a, b] = c"'),
        ('text: "Run" he said', 1, 7, "'\"Run\" he said'"),
        ("text: 'Tis the season\nb: it's", 1, 7, "never closed"),
        ('from: "C:\\cards.csv"', 1, 7, "'C:\\cards.csv'"),
        ('a: "\\U00110000"', 1, 4, "single quotes"),
        ('a: "\\ud800"', 1, 4, "single quotes"),
        ("a: !<%ED%A0%80> b", 1, 4, "`!`"),
        ("text: @home", 1, 7, '"@home"'),
        ("text: > 3 cards", 1, 7, '"> 3 cards"'),
        ("a: {n: hand[0]}", 1, 12, "in quotes"),
        ("a: {say: Go {p}}", 1, 13, "in quotes"),
        ("a: [b, c\nd: 1", 1, 4, "still open"),
        ("a:\n\tb: 1", 2, 1, "a tab"),
        ("a:\n\u3000b: 1", 2, 1, "U+3000"),
        ("a:\n  \u00a0b: 1", 2, 3, "U+00A0"),
        ("a: 1\nb:\u00a02\nc: 3", 2, 3, "U+00A0"),
        ("a:\n  -\u3000b", 2, 4, "U+3000"),
        ("a:\n  cost：3", 2, 7, "U+FF1A"),
        ("a: 1\ncost：3\nb: 2", 2, 5, "U+FF1A"),
        ("a: [红，蓝]", 1, 6, "U+FF0C"),
        ("a: {b: 1，c: 2}", 1, 9, "U+FF0C"),
        ("a: 【红，蓝】", 1, 4, "U+3010"),
        ("a: “red”", 1, 4, "U+201C"),
        ("optional: False", 1, 11, "write `false`"),
        ("- a = 1\n  - b = 2", 2, 3, "indented too far"),
        ("a:\n  - b: 1\n   c: 2", 3, 4, "line up"),
        ("a:\n  b: 1\n    c: 2", 3, 5, "line up"),
        ("a: 1\n---\nb: 2", 2, 1, "second document"),
        ("a: b\x07", 1, 5, "U+0007"),
        ("a: b\u2028c", 1, 5, "U+2028"),
        ("a: caf\ufffd", 1, 7, "wrong encoding"),
        ("a: &x [*x]", 1, 8, "never end"),
        ("<<: 3", 1, 5, "merges only"),
        ("[" * 200, 1, limits.NESTING + 2, "limit of 50"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_trap_is_one_located_error(text, line, column, words):
    (found,) = reported(text)
    assert found.severity == "error"
    assert_says(found, line, column, words)


@pytest.mark.parametrize(
    ("text", "column"),
    [("text: Give to player #1", 22), ("colour: #ff0000", 9), ("text: &c and so on", 7)],
)
def test_dropped_text_is_a_warning(text, column):
    (found,) = reported(text)
    assert (found.severity, found.place.column) == ("warning", column)


def test_every_syntax_error_is_reported_in_one_run():
    text = "a:\n  - say: {p} wins\n  - say: fine\n  - text: A: b\nc:3\nd: *x*\n"
    assert [found.place.line for found in reported(text)] == [2, 4, 5, 6]


def test_aliases_that_expand_to_millions_are_refused():
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 9)]
    (found,) = reported("\n".join(["a0: &a0 [x]", *levels]))
    assert "limit of 50,000" in str(found.message)


def test_endless_brackets_are_refused():
    (found,) = reported("[" * 100_000)
    assert "limit of 50 levels" in str(found.message)


def test_aliases_cannot_nest_past_the_limit():
    levels = [f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, 200)]
    (found,) = reported("\n".join(["a0: &a0 [x]", *levels]))
    assert "limit of 50 levels" in str(found.message)


@pytest.mark.parametrize(
    "content",
    [
        BASE.encode("utf-8-sig"),
        BASE.replace("\n", "\r\n").encode(),
        BASE.replace("\n", "\r").encode(),
        BASE.encode("utf-16"),
        BASE.encode("utf-16-be"),
        BASE.encode("utf-32"),
        BASE.rstrip().encode(),
        f"---\n{BASE}".encode(),
    ],
    ids=["bom", "crlf", "cr", "utf-16", "utf-16-no-bom", "utf-32", "no-newline", "dashes"],
)
def test_every_way_to_save_gives_the_same_game(tmp_path, content):
    assert plain(read_game(write(tmp_path, "game.yaml", content)).root) == data(BASE)


@pytest.mark.parametrize(
    ("word", "encoding"), [("功夫刺猬", "gbk"), ("功夫刺蝟", "big5"), ("Späher", "cp1252")]
)
def test_legacy_encodings_are_refused(tmp_path, word, encoding):
    (found,) = faults(write(tmp_path, "game.yaml", f"{HEAD}about: {word}\n".encode(encoding)))
    assert found.place.line == 4
    assert "UTF-8" in str(found.hint)


def test_an_oversized_file_is_refused(tmp_path):
    (found,) = faults(write(tmp_path, "game.yaml", b"#" * (limits.YAML_BYTES + 1)))
    assert "limit of 4 MB" in str(found.message)


def test_read_yaml_returns_warnings_and_raises_errors(tmp_path):
    node, warnings = read_yaml(write(tmp_path, "a.yaml", "- seat #1"))
    assert (plain(node), [found.severity for found in warnings]) == (["seat"], ["warning"])
    with pytest.raises(DefinitionError, match="given twice"):
        read_yaml(write(tmp_path, "b.yaml", "a: 1\na: 2"))


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("a: x + gold", 1, 8),
        ("a: 紅 + gold", 1, 8),
        ("a: &n x + gold\nb: *n", 1, 11),
        ("a: 'it''s gold'", 1, 11),
        ('a: "\\"x\\" \\u00e9\\t\\x20 gold"', 1, 24),
        ('a: "x \\\n    gold"', 2, 5),
        ("a: x +\n\n    y + gold", 3, 9),
        ("a: >- # gold\n  x +\n  y + gold\nb: 1", 3, 7),
        ("a: |\n  x\n\n     gold\n", 4, 6),
    ],
)
def test_a_span_of_a_value_has_its_true_place(text, line, column):
    scalar = parse(text, "game.yaml")[0].entries["a"]
    start = scalar.text.index("gold")
    place = scalar.place_at(start, start + 4)
    assert (place.line, place.column, place.width) == (line, column, 4)
    assert place.source[column - 1 : column + 3] == "gold"


@pytest.mark.parametrize(
    ("text", "line", "column"), [("a: x +", 1, 7), ("a: 'x +'", 1, 8), ("a: |\n  x +\nb: 1", 2, 6)]
)
def test_the_end_of_a_value_has_a_place(text, line, column):
    scalar = parse(text, "game.yaml")[0].entries["a"]
    place = scalar.place_at(len(scalar.text), len(scalar.text))
    assert (place.line, place.column) == (line, column)
