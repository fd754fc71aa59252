"""`elif` and `constants`, in a game and under a variant's changes."""

import pytest
from definition.support import HEAD, write

from ruleengine.definition import Broken, notes, plain, read_game, read_game_text, schema_texts
from ruleengine.diagnostics import DefinitionError
from ruleengine.i18n import Message

GAME = (
    HEAD
    + """\
constants:
  limit: 7
  price: {wood: 2, clay: {wet: 3, dry: 4}}
play:
  - {id: rich, if: a, then: x}
  - {id: fair, elif: b, then: {id: inner, do: y}, reading: Ties count}
  - {id: poor, else: z}
  - last
"""
)
NEW_ARM = "{elif: c, then: w}"


def varied(tmp_path, text):
    write(tmp_path, "base.yaml", GAME)
    return read_game(write(tmp_path, "variant.yaml", f"extends: base.yaml\n{text}"))


def outline(document):
    assert not document.diagnostics
    return " ".join(
        step if isinstance(step, str) else step.get("if") or step.get("elif") or "else"
        for step in plain(document.root)["play"]
    )


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ("fair: remove", "a else last"),
        ("poor: remove", "a b last"),
        ("rich: remove", "last"),
        ("rich: {replace: other}", "other last"),
        ("rich: {before: one, after: two}", "one a b else two last"),
        (f"rich: {{after: [{NEW_ARM}, two]}}", "a c b else two last"),
        (f"fair: {{replace: {NEW_ARM}}}", "a c else last"),
        (f"poor: {{before: {NEW_ARM}}}", "a b c else last"),
        ("rich: {change: {if: d}}, fair: {change: {elif: e}}", "d e else last"),
        ("inner: remove", "a b else last"),
    ],
)
def test_a_variant_edits_a_whole_choice_or_one_branch(tmp_path, edits, expected):
    assert outline(varied(tmp_path, f"steps: {{{edits}}}")) == expected


@pytest.mark.parametrize("edits", ["rich: remove, inner: remove", "rich: remove, poor: remove"])
def test_a_branch_that_is_taken_away_cannot_be_edited(tmp_path, edits):
    with pytest.raises(DefinitionError) as raised:
        varied(tmp_path, f"steps: {{{edits}}}")
    assert [fault.code for fault in raised.value.diagnostics] == ["step-taken-away"]


@pytest.mark.parametrize(
    ("play", "code", "hint"),
    [
        ("[x, {elif: b, then: y}, {else: z}]", "stray-branch", "straight after"),
        ("[{if: a, do: x}, {elif: b, then: y}]", "stray-branch", "under `then:`"),
        ("[{ask: p}, {else: y}]", "stray-branch", "delete the `-`"),
        ("[{if: a, then: x}, {else: y}, {else: z}]", "branch-after-else", "comes last"),
        ("[{if: a, then: x, elif: b}]", "misplaced-key", "- elif: TEST"),
        ("[{if: a, then: x}, {elif: b}, {else: z}]", "missing-key", "then"),
        ("[{iff: a, then: x}, {elif: b, then: y}]", "unknown-step", "`if`"),
    ],
)
def test_a_misplaced_branch_is_one_fault_and_is_set_aside(play, code, hint):
    document = read_game_text(f"{HEAD}play: {play}")
    (fault,) = document.diagnostics
    assert fault.code == code and hint in str(fault.hint)
    assert any(isinstance(step, Broken) for step in document.root.entries["play"].items)


def test_a_note_on_a_branch_is_listed():
    (note,) = notes(read_game_text(GAME).root, "reading")
    assert (note.text, note.subject) == ("Ties count", "play > rich > fair")


@pytest.mark.parametrize(
    ("text", "price"),
    [
        ("constants: {price: {clay: {wet: 9}}}", {"wood": 2, "clay": {"wet": 9, "dry": 4}}),
        ("constants: {price: {clay: 1}}", {"wood": 2, "clay": 1}),
        ("remove: {constants: {price: [clay]}}", {"wood": 2}),
        (
            "add: {constants: {price: {ore: 5}}}",
            {"wood": 2, "clay": {"wet": 3, "dry": 4}, "ore": 5},
        ),
    ],
)
def test_a_variant_changes_only_the_keys_of_a_map_that_it_names(tmp_path, text, price):
    assert plain(varied(tmp_path, text).root)["constants"] == {"limit": 7, "price": price}


def test_a_misspelt_key_of_a_map_is_a_fault(tmp_path):
    with pytest.raises(DefinitionError, match="did you mean `wood`"):
        varied(tmp_path, "constants: {price: {wod: 1}}")


def test_a_bracket_in_quotes_does_not_look_like_a_split_call():
    assert not read_game_text(HEAD + """play: [say("Too bad :(")]""").diagnostics


def test_what_a_message_takes_from_a_schema_is_offered_for_translation():
    texts = set(schema_texts())
    (fault,) = read_game_text(HEAD + "play: [{if: a, then: x, elseif: b}]").diagnostics
    assert {fault.hint.english, fault.message.arguments["owner"].english} <= texts
    assert not any("{{" in str(Message(text)) for text in texts)
