"""Turns jsonschema's errors into located messages, for any schema.

A schema can improve its messages with `title` (a noun phrase, such as "a step"), `errorMessage`,
`patternErrorMessage`, and `x-hints` (a hint for each wrong key that people often try).
`x-is-step` marks the schema of a step, whose first key names it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ruleengine.definition.schema.texts import key_hint, schema_text
from ruleengine.definition.schema.wording import Subject, as_list, is_step, wrong_type, wrong_value
from ruleengine.definition.yaml.traps import STARTS_WITH_BRACE, quote_hint
from ruleengine.diagnostics import Diagnostic, Place, closest, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, is_empty
from ruleengine.document.paths import Path
from ruleengine.i18n import msg, problem

_GUESSES = {
    "do": "steps then body run effect actions",
    "then": "do steps",
    "else": "otherwise elif",
    "for": "foreach for_each each",
    "repeat": "loop times",
    "if": "when condition",
    "when": "if condition",
    "where": "filter",
    "say": "print log message text narrate",
    "prompt": "question text",
    "choose": "pick select choice choices options",
    "together": "simultaneous simultaneously",
    "after": "on",
    "stand_in": "assumed assumption placeholder",
    "about": "description desc note notes comment",
    "seen_by": "visible visibility visible_to hidden",
    "holds": "of type contains kind",
    "start": "initial init default value",
    "default": "value start",
    "copies": "count qty quantity",
    "name": "title",
    "state": "variables vars counters",
    "pieces": "cards components tokens",
    "play": "flow main setup",
    "from": "file csv source",
    "columns": "width",
    "rows": "height cards items",
    "most": "max highest",
    "fewest": "min lowest least",
}
_UNKNOWN = ("unknown-key", "unknown-step")
_BRACED = re.compile(r"\{[^:{}]*\}")


@dataclass(frozen=True, slots=True)
class Violation:
    path: Path
    """From the root to the faulty value, or to the mapping with the faulty key."""
    diagnostic: Diagnostic


def translate(errors: Iterable[Any], root: Node, key: str = "") -> list[Violation]:
    """One message for each mistake, leaving out errors that only follow from another."""
    by_path: dict[Path, list[Any]] = {}
    for error in errors:
        for cause in _causes(error):
            by_path.setdefault(tuple(cause.absolute_path), []).append(cause)
    faults = []
    hidden: set[Path] = set()
    for path in sorted(by_path, key=len):
        if any(path[:length] in hidden for length in range(len(path))):
            continue
        spot, group = _find(root, key, path), by_path[path]
        mistyped = [e for e in group if e.validator == "type" and not _is_about_key(e, spot)]
        if braced := _braced_text(spot.node):
            found = [Diagnostic(spot.node.place, STARTS_WITH_BRACE, quote_hint(braced))]
        elif mistyped:
            found = [wrong_type(mistyped[0], spot)]
        else:
            found = list(_explain(group, spot))
        if braced or mistyped:
            hidden.add(path)
        faults += [Violation(path, diagnostic) for diagnostic in dict.fromkeys(found)]
    return sorted(faults, key=lambda fault: _position(fault.diagnostic.place))


def _position(place: Place) -> tuple[str, int, int]:
    return place.file, place.line, place.column


def _causes(error: Any) -> Iterator[Any]:
    """For a choice of forms, the errors of the form that the author came closest to."""
    if not error.context or "errorMessage" in error.schema:
        yield error
        return
    forms: dict[int, list[Any]] = {}
    for inner in error.context:
        forms.setdefault(inner.relative_schema_path[0], []).append(inner)

    def distance(form: list[Any]) -> tuple[bool, int, int]:
        own = [inner for inner in form if not inner.relative_path]
        unknown = sum(len(_unknown_keys(e)) for e in own if e.validator == "additionalProperties")
        return any(inner.validator == "type" for inner in own), len(own) + unknown, len(form)

    best = min(forms.values(), key=distance)
    if distance(best)[0]:
        wrong = [e for e in error.context if e.validator == "type" and not e.relative_path]
        error.validator = "type"
        error.validator_value = [name for e in wrong for name in as_list(e.validator_value)]
        yield error
    else:
        for inner in best:
            yield from _causes(inner)


def _find(root: Node, key: str, path: Path) -> Subject:
    spot = Subject(root, f"`{key}`" if key else msg("the file"), root.place)
    for part in path:
        node = spot.node
        if isinstance(node, Mapping) and isinstance(part, str):
            spot = Subject(node.entries[part], f"`{part}`", node.key(part).place)
        elif isinstance(node, Sequence) and isinstance(part, int):
            spot = Subject(
                node.items[part], msg("an item of {list}", list=spot.name), node.items[part].place
            )
    return spot


def _braced_text(node: Node) -> str:
    """The text of a value such as `{p}`, which YAML takes for a key with no value."""
    if isinstance(node, Mapping) and len(node.entries) == 1:
        found = _BRACED.match(node.place.source, node.place.column - 1)
        if found and all(map(is_empty, node.entries.values())):
            return found[0]
    return ""


def _is_about_key(error: Any, spot: Subject) -> bool:
    return isinstance(spot.node, Mapping) and isinstance(error.instance, str)


def _unknown_keys(error: Any) -> list[str]:
    known, patterns = error.schema.get("properties", ()), error.schema.get("patternProperties", ())
    return [
        key
        for key in error.instance
        if key not in known and not any(re.search(pattern, key) for pattern in patterns)
    ]


def _meant(key: str, allowed: Iterable[str]) -> str | None:
    names = list(allowed)
    guessed = (name for name in names if key.lower() in _GUESSES.get(name, "").split())
    return next(guessed, None) or closest(key, names)


def _explain(errors: list[Any], spot: Subject) -> Iterator[Diagnostic]:
    """The faults of one value. A misspelt key is not also reported as a missing one."""
    node = spot.node
    wrong_keys: dict[str, Diagnostic] = {}
    meant: set[str | None] = set()
    others = []
    for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
        if not isinstance(node, Mapping):
            others.append(error)
        elif error.validator == "additionalProperties":
            known = [
                name for name in error.schema.get("properties", ()) if name not in node.entries
            ]
            for key in _unknown_keys(error)[:50]:
                meant.add(match := _meant(key, known))
                wrong_keys[key] = _unknown_key(error, spot, node.key(key), match, known)
        elif _is_about_key(error, spot):
            key = error.instance
            if error.validator == "enum":
                meant.add(_meant(key, error.validator_value))
            wrong_keys.setdefault(key, _wrong_key(error, node))
        else:
            others.append(error)
    unknown = any(error.validator == "additionalProperties" for error in errors)
    if unknown and any(meant):
        # With its head misspelt, a step is judged as the wrong kind of step.
        wrong_keys = {k: d for k, d in wrong_keys.items() if d.code in _UNKNOWN}
    yield from wrong_keys.values()
    for error in others:
        if error.validator == "required":
            for key in error.validator_value:
                if key not in error.instance and key not in meant and not _headless(error, meant):
                    example = _example(error.schema.get("properties", {}).get(key))
                    owner = schema_text(error.schema, "title") or spot.name
                    message = problem("missing-key", "{owner} needs `{key}`", owner=owner, key=key)
                    hint = msg("add `{key}: {example}`", key=key, example=example)
                    yield Diagnostic(spot.place, message, hint)
        elif not (wrong_keys and error.validator in ("anyOf", "oneOf")):
            yield wrong_value(error, spot)


def _headless(error: Any, meant: set[str | None]) -> bool:
    """Whether the rule belongs to a form that was picked while a key was misspelt."""
    return "properties" not in error.schema and any(meant)


def _example(schema: Any) -> str:
    return str(schema.get("const", "...")) if isinstance(schema, dict) else "..."


def _unknown_key(
    error: Any, spot: Subject, key: Scalar, match: str | None, known: list[str]
) -> Diagnostic:
    near = msg("did you mean `{name}`?", name=match) if match else suggestion(key.text, known)
    hint = key_hint(error.schema, key.text) or near
    if is_step(error.schema) and key.text == next(iter(error.instance)):
        if re.search(r"[=(,] *\{\w+$", key.text):
            hint = msg("in a step, write an amount like `2 wood + 1 clay`")
        hint = hint or msg("a call has brackets and no colon, as in `name(1, 2)`")
        return Diagnostic(
            key.place, problem("unknown-step", "unknown step `{key}`", key=key.text), hint
        )
    owner = schema_text(error.schema, "title") or spot.name
    message = problem("unknown-key", "unknown key `{key}` in {owner}", key=key.text, owner=owner)
    return Diagnostic(key.place, message, hint)


def _wrong_key(error: Any, node: Mapping) -> Diagnostic:
    key, place = error.instance, node.key(error.instance).place
    if error.validator == "enum":
        match = _meant(key, [name for name in error.validator_value if name not in node.entries])
        message = problem("misplaced-key", "`{key}` does not go here", key=key)
        if other := next((name for name in error.validator_value if name in node.entries), None):
            message = problem(
                "misplaced-key", "`{key}` does not go with `{other}`", key=key, other=other
            )
        usual = msg("check its indentation, or start a new `- `")
        near = msg("did you mean `{name}`?", name=match) if match else usual
        return Diagnostic(place, message, key_hint(error.schema, key) or near)
    message = problem("unusable-key", "`{key}` is not allowed here", key=key)
    if wanted := schema_text(error.schema, "title"):
        message = problem("unusable-key", "`{key}` is not {wanted}", key=key, wanted=wanted)
    hint = schema_text(error.schema, "patternErrorMessage")
    return Diagnostic(place, message, hint or schema_text(error.schema, "errorMessage"))
