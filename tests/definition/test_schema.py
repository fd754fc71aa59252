"""The schemas, their messages, and the documents that pass them."""

import json

import pytest
from definition.support import BASE, HEAD, assert_says, data, faults, write
from jsonschema import Draft7Validator

from ruleengine.definition import (
    Broken,
    bundled_games,
    from_data,
    plain,
    read_game,
    read_game_text,
    schema_path,
    validate,
)
from ruleengine.definition.schema import validation as schema
from ruleengine.definition.variants.schema import variant_schema
from ruleengine.definition.yaml.reader import parse
from ruleengine.diagnostics import DefinitionError, UsageError


def load(name):
    return json.loads(schema_path(name).read_text(encoding="utf-8"))


def documented_keys(whole, part):
    for name, key in part.get("properties", {}).items():
        target = whole
        for step in key.get("$ref", "#").split("/")[1:]:
            target = target[step]
        yield name, target if "$ref" in key else key
    for inner in part.values():
        if isinstance(inner, dict):
            yield from documented_keys(whole, inner)


@pytest.mark.parametrize("name", ["game", "variant"])
def test_every_key_is_described_with_valid_examples(name):
    whole = load(name)
    Draft7Validator.check_schema(whole)
    validator = Draft7Validator(whole)
    keys = list(documented_keys(whole, whole))
    assert len(keys) > 100
    for key, part in keys:
        assert part["description"] and part["examples"], key
        for example in part["examples"]:
            validator.evolve(schema=part).validate(example)


def test_the_variant_schema_is_in_step():
    assert load("variant") == variant_schema(), (
        "run python -m ruleengine.definition.variants.schema"
    )


def test_an_editor_accepts_what_the_loader_does():
    Draft7Validator(load("game")).validate(data(BASE))


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("zone: {}", 5, 1, "did you mean `zones`?"),
        ("assumed: x", 5, 1, "did you mean `stand_in`?"),
        ("add: {}", 5, 1, "`extends`"),
        ("zones: {hand: {holds: card, per: player}}", 5, 29, "`player.hand`"),
        ("zones: {hand: {hold: card}}", 5, 16, "did you mean `holds`?"),
        ("zones: {hand: {seen_by: owner}}", 5, 9, "needs `holds`"),
        ("zones: {hand: {holds: card, seen_by: onwer}}", 5, 38, "did you mean `owner`?"),
        ("zones: {hand: {holds: card, covered: yes}}", 5, 38, "write `true`"),
        ("options: {a: {default: 1, max: '5'}}", 5, 32, "take away the quotes"),
        ("options: {a: 1.5}", 5, 14, "whole number"),
        ("enums: {colour: red}", 5, 17, "`[red]`"),
        ("enums: {colour: [light blue]}", 5, 18, "one word"),
        ("metrics: {gold left: 1}", 5, 11, "`gold left` is not a name"),
        ("endings: {a: {rank: [{highest: x}]}}", 5, 23, "did you mean `most`?"),
        ("endings: {a: {rank: [{most: x, fewest: y}]}}", 5, 22, "only one key"),
        ("pieces: {card: {sheet: Cards}}", 5, 17, "`sheet` needs `from`"),
        ("pieces: {card: {rows: {id: a}}}", 5, 23, "start each item with `- `"),
        ("pieces: {card: {rows: [{text: [Fire]}]}}", 5, 31, "needs quotes"),
        ("about:\n  Action: draw", 6, 3, "language tag"),
        ("triggers: [{after: a, instead: b, do: c}]", 5, 23, "does not go with `after`"),
        ("triggers: [{modify: a}]", 5, 12, "needs `to`"),
        ("triggers: [{do: a}]", 5, 12, "needs `after`, `instead` or `modify`"),
        ("score:", 5, 1, "`score` is empty"),
    ],
)
def test_fault_outside_steps_is_raised(text, line, column, words):
    (found,) = faults(f"{HEAD}play: a\n{text}")
    assert_says(found, line, column, words)


@pytest.mark.parametrize(
    ("step", "column", "words"),
    [
        ("{aks: p, then: x}", 12, "unknown step `aks`\ndid you mean `ask`?"),
        ("{foreach: p, do: x}", 12, "did you mean `for`?"),
        ("{for: p, steps: x}", 20, "did you mean `do`?"),
        ("{for: p}", 11, "needs `do`"),
        ("{for: p, while: q, do: x}", 20, "`while` does not go with `for`"),
        ("{if: a}", 11, "needs `then`"),
        ("{if: a, do: b, else: c}", 26, "write `then`"),
        ("{ask: p, do: x}", 20, "did you mean `then`?"),
        ("{ask: p, answers: {a: }, where: x}", 36, "each answer has its own"),
        ("{ask: p, answers: {a: {end: x}}}", 34, "under `do`"),
        ("{say: {p}}", 17, '"{p}"'),
        ("{id: x}", 11, "does not say what to do"),
        ("[a, b]", 11, "not a list"),
    ],
)
def test_faulty_step_is_broken_and_the_rest_is_kept(step, column, words):
    document = read_game_text(f"{HEAD}play: [a, {step}, b]")
    (found,) = document.diagnostics
    assert_says(found, 4, column, words)
    assert plain(document.root)["play"] == ["a", None, "b"]
    assert isinstance(document.root.entries["play"].items[1], Broken)


def test_only_the_innermost_step_is_broken_wherever_steps_occur():
    text = BASE.replace('say: "{user}', 'sya: "{user}').replace("do: pot", "od: pot")
    document = read_game_text(text.replace("gain, do: supply += 1", "gain, do: {x: 1}"))
    game = plain(document.root)
    assert [found.place.line for found in document.diagnostics] == [20, 41, 46]
    assert game["pieces"]["card"]["rows"][1]["effect"] == [None]
    assert game["phases"]["trade"][0]["do"][0]["answers"] == {"fold": None, "bet": {"do": None}}
    assert game["triggers"] == [{"id": "tax", "after": "gain", "do": None}]


def test_all_faults_come_in_one_error():
    found = faults(f"{HEAD}play: {{sya: x}}\nzone: 1\nscore: a\nscore: b\nabout: seat #1")
    assert [(fault.place.line, fault.severity) for fault in found] == [
        (4, "error"),
        (5, "error"),
        (7, "error"),
        (8, "warning"),
    ]


def test_a_game_with_too_many_faults_to_set_aside_is_refused():
    found = faults(f"{HEAD}play:\n" + "- end:\n" * 900)
    assert len(found) == 201
    assert "first 200" in str(found[-1].message)


def test_step_ids_are_unique():
    document = read_game_text(f"{HEAD}play:\n- {{id: a, do: x}}\n- {{id: a, do: y}}")
    assert_says(document.diagnostics[0], 6, 8, "<text>:5:8 already has the id `a`")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "does not hold a game"),
        ("format: 2\nnew_key: 1", "newer format"),
        ("name: a\nplayers: 2\nplay: a", "format: 1"),
        ("format: 1\nname: a\nplayers: 17\nplay: a", "at most 16"),
        ("format: 1\nname: a\nplayers: 2-4\nplay: a", "{min: ..., max: ...}"),
    ],
)
def test_faults_of_the_top_level(text, words):
    (found,) = faults(text)
    assert words in str(found)


def test_a_yes_no_option_accepts_yes():
    options = "options: {a: yes, b: {default: No}, c: {default: no, values: [no, some]}}"
    assert data(f"{HEAD}play: a\n{options}")["options"] == {
        "a": True,
        "b": {"default": False},
        "c": {"default": "no", "values": ["no", "some"]},
    }


def test_stored_rules_come_back_unchanged():
    stored = json.loads(json.dumps(data(BASE)))
    document = from_data(stored, "gems")
    assert (plain(document.root), document.name, document.files) == (stored, "gems", ())


@pytest.mark.parametrize(
    "change",
    [{"extends": "a.yaml"}, {"pieces": {"a": {"from": "a.csv"}}}, {"score": 1.5}, {"players": 0}],
)
def test_stored_rules_are_validated_and_read_no_file(change):
    with pytest.raises(DefinitionError):
        from_data(data(BASE) | change, "gems")


def test_games_are_found_by_path_or_bundled_name(tmp_path):
    path = write(tmp_path, "gems.yml", BASE)
    document = read_game(str(path))
    assert (document.name, document.path, document.files) == ("gems", path, (path,))
    for name, bundled in bundled_games().items():
        assert read_game(name).path == bundled
        with pytest.raises(UsageError, match=f"did you mean `{name}`"):
            read_game(name + "x")
    with pytest.raises(UsageError, match="no game or file"):
        read_game(tmp_path / "missing.yaml")


def test_messages_are_made_for_any_schema(tmp_path, monkeypatch):
    def form(key):
        properties = {key: {"type": "integer"}, "seat": {"type": "integer"}}
        return {"type": "object", "required": [key], "properties": properties} | closed

    closed = {"additionalProperties": False}
    forms = {"items": {"anyOf": [{"type": "string"}, form("roll"), form("expect")]}}
    path = write(tmp_path, "other.json", json.dumps(forms))
    monkeypatch.setattr(schema, "schema_path", lambda name: path)
    node, _ = parse("- fine\n- roll: six\n- {expect: 1, saet: 2}\n- [a]", "a.yaml")
    assert [(found.place.line, str(found.message)) for found in validate(node, "other")] == [
        (2, "`roll` must be a whole number, not `six`"),
        (3, "unknown key `saet` in an item of the file"),
        (4, "an item of the file must be text or keys and values, not a list"),
    ]
