"""The message for a value that breaks one rule of a schema."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ruleengine.definition.schema.texts import schema_text
from ruleengine.definition.yaml.traps import quote_hint
from ruleengine.diagnostics import Diagnostic, Place, did_you_mean, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, is_empty
from ruleengine.i18n import Message, Problem, joined, msg, msg_in, problem, quoted

_TYPES = {
    "string": msg_in("kind of value", "text"),
    "integer": msg_in("kind of value", "a whole number"),
    "number": msg_in("kind of value", "a number"),
    "boolean": msg_in("kind of value", "`true` or `false`"),
    "array": msg_in("kind of value", "a list"),
    "object": msg_in("kind of value", "keys and values"),
    "null": msg_in("kind of value", "nothing"),
}


@dataclass(frozen=True, slots=True)
class Subject:
    """The value that a message is about."""

    node: Node
    name: Message | str
    """How to speak of it: by its key in backticks, or as an item."""
    place: Place
    """Of its key, if it has one."""


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def is_step(schema: Any) -> bool:
    return isinstance(schema, dict) and bool(schema.get("x-is-step"))


def wrong_type(error: Any, subject: Subject) -> Diagnostic:
    node, types = subject.node, as_list(error.validator_value)
    # A title in backticks only repeats the key.
    is_titled = "string" in types and not error.schema.get("title", "`").startswith("`")
    wanted = schema_text(error.schema, "title") if is_titled else _either(map(_TYPES.get, types))
    if is_empty(node):
        message = problem(
            "empty-value",
            "{subject} is empty, but must be {wanted}",
            subject=subject.name,
            wanted=wanted,
        )
        hint = msg("write `[]` for no steps") if is_step(error.schema) else None
        return Diagnostic(subject.place, message, hint)
    given: Message | str
    if isinstance(node, Scalar):
        given, hint = f"`{_short(node.text)}`", _scalar_hint(node.text, types, error.schema)
    else:
        given = _TYPES["array" if isinstance(node, Sequence) else "object"]
        hint = _collection_hint(node, types)
    message = problem(
        "wrong-form",
        "{subject} must be {wanted}, not {given}",
        subject=subject.name,
        wanted=wanted,
        given=given,
    )
    return Diagnostic(node.place, message, hint)


def _scalar_hint(text: str, types: list[str], schema: Any) -> Message | None:
    if "boolean" in types and text.lower() in ("yes", "no", "on", "off", "true", "false"):
        return msg(
            "write `{text}`", text="true" if text.lower() in ("yes", "on", "true") else "false"
        )
    if "integer" in types and re.fullmatch(r"-?[0-9]+", text):
        return msg("take away the quotes")
    if "array" in types:
        return msg("write a list: `[{text}]`", text=_short(text))
    if "string" in types and "pattern" not in schema:
        return quote_hint(text)
    if keys := list(schema.get("properties", ()))[:2]:
        return msg("write it as `{{{keys}}}`", keys=", ".join(f"{key}: ..." for key in keys))
    return schema_text(schema, "patternErrorMessage")


def _collection_hint(node: Node, types: list[str]) -> Message | None:
    opener = node.place.source[node.place.column - 1 : node.place.column]
    if "array" in types:
        return msg("start each item with `- `")
    if "string" in types and (opener in ("[", "{") or isinstance(node, Mapping)):
        return msg("text that starts with `[` or `{{`, or that has `: ` in it, needs quotes")
    if "object" in types and isinstance(node, Sequence):
        return msg("take away the dashes, and write `name: ...` on each line")
    return None


def wrong_value(error: Any, subject: Subject) -> Diagnostic:
    rule, limit, node, name = error.validator, error.validator_value, subject.node, subject.name
    place = node.place if isinstance(node, Scalar) else subject.place
    given = _short(node.text) if isinstance(node, Scalar) else ""
    if told := schema_text(error.schema, "errorMessage"):
        keys = [key for form in error.schema.get("anyOf", ()) for key in form.get("required", ())]
        return Diagnostic(place, problem("schema-rule", "{rule}", rule=told), suggestion("", keys))
    if rule in ("enum", "const"):
        choices = [Scalar(value, place).text for value in (limit if rule == "enum" else [limit])]
        message = problem(
            "not-a-choice",
            "{subject} must be {wanted}",
            subject=name,
            wanted=_either(quoted(choices)),
        )
        hint = msg("take away the quotes") if given in choices else did_you_mean(given, choices)
        return Diagnostic(place, message, hint)
    if rule == "pattern":
        wanted = schema_text(error.schema, "title") or name
        message = problem(
            "unusable-text", "`{given}` cannot be used as {wanted}", given=given, wanted=wanted
        )
        return Diagnostic(place, message, schema_text(error.schema, "patternErrorMessage"))
    if rule in ("dependencies", "dependentRequired") and isinstance(node, Mapping):
        for key, needed in limit.items():
            if key in node.entries and isinstance(needed, list):
                for other in (each for each in needed if each not in node.entries):
                    message = problem(
                        "missing-key", "`{key}` needs `{other}` beside it", key=key, other=other
                    )
                    return Diagnostic(node.key(key).place, message)
    return Diagnostic(place, _broken_limit(rule, limit, name))


def _broken_limit(rule: str, n: Any, name: Message | str) -> Problem:
    match rule, n:
        case "minItems" | "minProperties" | "minLength", 1:
            return problem("empty-value", "{subject} must not be empty", subject=name)
        case "minimum", _:
            return problem("too-small", "{subject} must be at least {n}", subject=name, n=n)
        case "maximum", _:
            return problem("too-large", "{subject} must be at most {n}", subject=name, n=n)
        case "minItems", _:
            return problem("too-few", "{subject} must have at least {n} items", subject=name, n=n)
        case "maxItems", _:
            return problem("too-many", "{subject} must have at most {n} items", subject=name, n=n)
        case "minProperties", _:
            return problem("too-few", "{subject} must have at least {n} keys", subject=name, n=n)
        case "maxProperties", 1:
            return problem("too-many", "{subject} must have only one key", subject=name)
        case "maxProperties", _:
            return problem("too-many", "{subject} must have at most {n} keys", subject=name, n=n)
        case "uniqueItems", _:
            return problem(
                "repeated-item", "{subject} must not have the same item twice", subject=name
            )
    return problem("wrong-form", "{subject} cannot be written this way", subject=name)


def _either(choices: Iterable[object]) -> object:
    *first, last = dict.fromkeys(choices)
    return msg("{others} or {last}", others=joined(first), last=last) if first else last


def _short(text: str) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= 40 else text[:37] + "..."
