"""An editor reads YAML 1.2 and checks it against the published schema. It flags nothing we load."""

import copy
import json
import re
from functools import cache

import pytest
import yaml
from docs_support import ROOT
from jsonschema import Draft7Validator

from ruleengine.definition import read_game_text, schema_path, validate
from ruleengine.definition.schema import validation
from ruleengine.definition.schema.editors import for_editors
from ruleengine.definition.yaml.reader import parse
from ruleengine.diagnostics import DefinitionError

# The core schema, from section 10.3.2 of the YAML 1.2.2 specification.
CORE = [
    (r"null|Null|NULL|~|", lambda text: None),
    (r"true|True|TRUE|false|False|FALSE", lambda text: text[0] in "tT"),
    (r"[-+]?[0-9]+", int),
    (r"0o[0-7]+|0x[0-9a-fA-F]+", lambda text: int(text, 0)),
    (r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?", float),
    (r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)", lambda text: float(text.replace(".", ""))),
]
TEXTS = ["4.10", "1e3", "0x1F", "0o7", ".inf", "Null", "NULL", "2024-01-05", "1:30", "yes"]
HEAD = "format: 1\nplayers: 2\n"


def as_an_editor_reads(node):
    if isinstance(node, yaml.MappingNode):
        found = {key.value: as_an_editor_reads(value) for key, value in node.value}
        return found.pop("<<", {}) | found
    if isinstance(node, yaml.SequenceNode):
        return [as_an_editor_reads(item) for item in node.value]
    kinds = (read for form, read in CORE if not node.style and re.fullmatch(form, node.value))
    return next(kinds, str)(node.value)


def published(name):
    return json.loads(schema_path(name).read_text(encoding="utf-8"))


@cache
def editor(name):
    schema = published(name)
    del schema["$schema"]
    validation._link(schema, schema, set())  # It only makes the check quicker.
    return Draft7Validator(schema)


def flagged(text):
    data = as_an_editor_reads(yaml.compose(text, yaml.CBaseLoader))
    name = "scenarios" if "scenarios" in data else "variant" if "extends" in data else "game"
    return [list(error.absolute_path) for error in editor(name).iter_errors(data)]


@pytest.mark.parametrize("name", ["game", "scenarios"])
def test_the_schemas_are_widened(name):
    widened = copy.deepcopy(schema := published(name))
    for_editors(widened)
    assert widened == schema, "run python -m ruleengine.definition.variants.schema"


def test_every_bundled_file_and_whole_example_is_accepted():
    texts = {path: path.read_text(encoding="utf-8") for path in (ROOT / "games").rglob("*.yaml")}
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for at, text in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.S)):
            if re.search(r"^(extends|scenarios):|^format:(?s:.*)^play:", text, re.M):
                texts[page, at] = text
    assert len(texts) > 50
    assert {where: paths for where, text in texts.items() if (paths := flagged(text))} == {}


@pytest.mark.parametrize("text", TEXTS)
def test_what_only_an_editor_takes_for_something_else_is_accepted(text):
    game = f"""{HEAD}name: {text}
about: {{en: {text}}}
pieces:
  card:
    rows:
      - id: ace
        name: {text}
play:
  - rule: {text}
    say: {text}
"""
    variant = f"extends: pig\nname: {text}\nrule: {text}\n"
    scenarios = f"scenarios:\n  a:\n    about: {text}\n    rule: [{text}]\n    script: [A: {text}]"
    for name, source in ("game", game), ("variant", variant), ("scenarios", scenarios):
        assert validate(parse(source, "a.yaml")[0], name) == []
        assert flagged(source) == []


def test_the_loader_is_as_strict_as_ever_and_an_editor_still_finds_mistakes():
    with pytest.raises(DefinitionError, match="`name` is empty"):
        read_game_text(f"{HEAD}name:\nplay: []")
    assert flagged(f"{HEAD}name: [a]\nplay: []\noptions: {{a: 1.5}}") == [
        ["name"],
        ["options", "a"],
    ]
