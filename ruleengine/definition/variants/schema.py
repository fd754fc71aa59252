"""Derives the variant schema from the game schema, since editors need each in one file.

After changing a schema, run `python -m ruleengine.definition.variants.schema`. That also widens the
types of all three for editors: see `schema/editors.py`.
"""

from __future__ import annotations

import copy
import json
from typing import Any

from ruleengine.definition.bundled import schema_path
from ruleengine.definition.schema.editors import for_editors
from ruleengine.definition.variants.merge import MERGED_SECTIONS, NAMED_SECTIONS

_PARTLY_GIVEN = ("option", "board", "grid", "zone", "variable", "invariant")


def _steps(description: str) -> dict[str, Any]:
    steps = {"$ref": "#/definitions/steps"}
    return {"description": description, "allOf": [steps], "examples": [["supply -= 1"]]}


_STEP_EDIT = {
    "title": "a change to a step",
    "type": ["string", "object"],
    "if": {"type": "string"},
    "then": {
        "const": "remove",
        "errorMessage": "write `remove`, or one of `replace:`, `before:`, `after:` and `change:`",
    },
    "minProperties": 1,
    "properties": {
        "replace": _steps("The steps that take its place."),
        "before": _steps("Steps to run just before it."),
        "after": _steps("Steps to run just after it."),
        "change": {
            "description": "New values for some of its keys. A key left empty is taken away.",
            "type": "object",
            "examples": [{"repeat": 4}],
        },
    },
    "additionalProperties": False,
    "x-hints": {"remove": "write the step's id, a colon and `remove`"},
}
_REMOVAL = {
    "title": "a list of names",
    "type": ["string", "integer", "array", "object"],
    "items": {"type": ["string", "integer"]},
    "additionalProperties": {"$ref": "#/definitions/removal"},
}


def _sections(title: str, about: str, sections: dict[str, Any], example: Any) -> dict[str, Any]:
    return {
        "title": title,
        "description": about,
        "type": "object",
        "properties": sections,
        "additionalProperties": False,
        "examples": [example],
    }


def variant_schema() -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(schema_path("game").read_text(encoding="utf-8"))
    game, definitions = schema["properties"], schema["definitions"]
    for name in _PARTLY_GIVEN:
        del definitions[name]["required"]
    del definitions["player_count"]["else"]
    definitions.update(step_edit=copy.deepcopy(_STEP_EDIT), removal=copy.deepcopy(_REMOVAL))
    sections = [*NAMED_SECTIONS, "triggers", *MERGED_SECTIONS]
    removals = {
        name: {
            "description": f"The names to take out of `{name}`.",
            "allOf": [{"$ref": "#/definitions/removal"}],
            "examples": [["first", "second"]],
        }
        for name in (*sections, "rulebook")
    }
    directives = {
        "extends": {
            "description": (
                "The game to change: a path from this file, or a bundled game's name. "
                "A list combines variants of one game, in that order."
            ),
            "type": ["string", "array"],
            "items": {"type": "string"},
            "minItems": 1,
            "examples": ["base.yaml", ["base.yaml", "winter.yaml", "ships.yaml"]],
        },
        "add": _sections(
            "`add`",
            "Things that the base game lacks, in the same sections as in a game.",
            {name: {"$ref": f"#/properties/{name}"} for name in sections},
            {"pieces": {"card": {"rows": [{"id": "spy", "copies": 2}]}}},
        ),
        "remove": _sections(
            "`remove`",
            "Things to take out of the base game, as a list of names in each section.",
            removals,
            {"endings": ["deck"], "pieces": {"card": {"rows": ["scout"]}}},
        ),
        "steps": {
            "description": "Changes to single steps of the base game, each under the step's `id`.",
            "type": "object",
            "additionalProperties": {"$ref": "#/definitions/step_edit"},
            "examples": [{"deal": {"after": "supply -= 1"}, "upkeep": "remove"}],
        },
    }
    del schema["x-hints"]
    schema.update(
        description="A variant of a ruleengine game. Generated from game.schema.json.",
        title="a variant",
        required=["extends"],
        properties=directives | game,
    )
    for_editors(schema)
    return schema


def _laid_out(value: Any, margin: str = "", used: int = 0) -> str:
    """JSON that keeps on one line whatever fits there."""
    flat = json.dumps(value, ensure_ascii=False)
    has_objects = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    if not (isinstance(value, dict) or has_objects) or len(margin) + used + len(flat) < 100:
        return flat
    inner = margin + "  "
    if has_objects:
        return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{margin}]"
    lines = [
        f"{inner}{json.dumps(key)}: {_laid_out(item, inner, len(key) + 4)}"
        for key, item in value.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{margin}}}"


def _write(name: str, schema: dict[str, Any]) -> None:
    for_editors(schema)
    schema_path(name).write_text(_laid_out(schema) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for written in ("game", "scenarios"):
        _write(written, json.loads(schema_path(written).read_text(encoding="utf-8")))
    _write("variant", variant_schema())
