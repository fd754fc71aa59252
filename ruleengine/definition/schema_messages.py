"""Turns jsonschema's errors into located messages, for any schema.

A schema can improve its messages with `title` (a noun phrase, such as "a step"), `errorMessage`,
`patternErrorMessage`, and `x-hints` (a hint for each wrong key that people often try).
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from ruleengine.definition.yaml_traps import quote_hint
from ruleengine.diagnostics import Diagnostic, Place, closest, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, is_empty

Path: TypeAlias = tuple[str | int, ...]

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
_TYPES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "`true` or `false`",
    "array": "a list",
    "object": "keys and values",
    "null": "nothing",
}
_BRACED = re.compile(r"\{[^:{}]*\}")


@dataclass(frozen=True, slots=True)
class Fault:
    path: Path
    """From the root to the faulty value, or to the mapping with the faulty key."""
    diagnostic: Diagnostic


@dataclass(frozen=True, slots=True)
class _Spot:
    node: Node
    name: str
    """How to speak of the value: by its key, or as an item."""
    place: Place
    """Of its key, if it has one."""


def translate(errors: Iterable[Any], root: Node) -> list[Fault]:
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
        spot, group = _find(root, path), by_path[path]
        wrong_type = [e for e in group if e.validator == "type" and not _is_about_key(e, spot)]
        if braced := _braced_text(spot.node):
            message = "YAML reads a value that starts with `{` as keys and values"
            found = [Diagnostic(spot.node.place, message, quote_hint(braced))]
        elif wrong_type:
            found = [_wrong_type(wrong_type[0], spot)]
        else:
            found = list(_explain(group, spot))
        if braced or wrong_type:
            hidden.add(path)
        faults += [Fault(path, diagnostic) for diagnostic in dict.fromkeys(found)]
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
        error.validator_value = [name for e in wrong for name in _as_list(e.validator_value)]
        yield error
    else:
        for inner in best:
            yield from _causes(inner)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _find(root: Node, path: Path) -> _Spot:
    spot = _Spot(root, "the file", root.place)
    for part in path:
        node = spot.node
        if isinstance(node, Mapping) and isinstance(part, str):
            spot = _Spot(node.entries[part], f"`{part}`", node.key(part).place)
        elif isinstance(node, Sequence) and isinstance(part, int):
            spot = _Spot(node.items[part], f"an item of {spot.name}", node.items[part].place)
    return spot


def _braced_text(node: Node) -> str:
    """The text of a value such as `{p}`, which YAML takes for a key with no value."""
    if isinstance(node, Mapping) and len(node.entries) == 1:
        found = _BRACED.match(node.place.source, node.place.column - 1)
        if found and all(map(is_empty, node.entries.values())):
            return found[0]
    return ""


def _is_about_key(error: Any, spot: _Spot) -> bool:
    return isinstance(spot.node, Mapping) and isinstance(error.instance, str)


def _title(error: Any, fallback: str) -> str:
    return str(error.schema.get("title", fallback)) if isinstance(error.schema, dict) else fallback


def _either(words: Iterable[str]) -> str:
    *first, last = dict.fromkeys(words)
    return f"{', '.join(first)} or {last}" if first else last


def _wrong_type(error: Any, spot: _Spot) -> Diagnostic:
    node, types = spot.node, _as_list(error.validator_value)
    kinds = _either(_TYPES[name] for name in types)
    titled = "string" in types and not _title(error, "`").startswith("`")
    wanted = _title(error, kinds) if titled else kinds
    hint = ""
    if is_empty(node):
        hint = "write `[]` for no steps" if wanted == "a step" else ""
        return Diagnostic(spot.place, f"{spot.name} is empty, but must be {wanted}", hint)
    if isinstance(node, Scalar):
        given = f"`{_short(node.text)}`"
        if "boolean" in types and node.text.lower() in ("yes", "no", "on", "off", "true", "false"):
            hint = f"write `{str(node.text.lower() in ('yes', 'on', 'true')).lower()}`"
        elif "integer" in types and re.fullmatch(r"-?[0-9]+", node.text):
            hint = "take away the quotes"
        elif "array" in types:
            hint = f"write a list: `[{_short(node.text)}]`"
        elif "string" in types and "pattern" not in error.schema:
            hint = quote_hint(node.text)
        elif keys := list(error.schema.get("properties", ()))[:2]:
            hint = "write it as `{" + ", ".join(f"{key}: ..." for key in keys) + "}`"
        hint = hint or error.schema.get("patternErrorMessage", "")
    else:
        given = "a list" if isinstance(node, Sequence) else "keys and values"
        opener = node.place.source[node.place.column - 1 : node.place.column]
        if "array" in types:
            hint = "start each item with `- `"
        elif "string" in types and (opener in ("[", "{") or isinstance(node, Mapping)):
            hint = "text that starts with `[` or `{`, or that has `: ` in it, needs quotes"
        elif "object" in types and isinstance(node, Sequence):
            hint = "take away the dashes, and write `name: ...` on each line"
    return Diagnostic(node.place, f"{spot.name} must be {wanted}, not {given}", hint)


def _short(text: str) -> str:
    text = text.replace("\n", " ")
    return text if len(text) <= 40 else text[:37] + "..."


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


def _explain(errors: list[Any], spot: _Spot) -> Iterator[Diagnostic]:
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
                hint = error.schema.get("x-hints", {}).get(key)
                hint = hint or (f"did you mean `{match}`?" if match else suggest(key, known))
                title = _title(error, spot.name)
                message = f"unknown key `{key}` in {title}"
                if title == "a step" and key == next(iter(node.entries)):
                    message = f"unknown step `{key}`"
                    hint = hint or "a call has brackets and no colon, as in `name(1, 2)`"
                wrong_keys[key] = Diagnostic(node.key(key).place, message, hint)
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
        wrong_keys = {k: d for k, d in wrong_keys.items() if str(d.message).startswith("unknown")}
    yield from wrong_keys.values()
    for error in others:
        if error.validator == "required":
            for key in error.validator_value:
                if key not in error.instance and key not in meant and not _headless(error, meant):
                    example = _example(error.schema.get("properties", {}).get(key))
                    hint = f"add `{key}: {example}`"
                    yield Diagnostic(spot.place, f"{_title(error, spot.name)} needs `{key}`", hint)
        elif not (wrong_keys and error.validator in ("anyOf", "oneOf")):
            yield _wrong_value(error, spot)


def _headless(error: Any, meant: set[str | None]) -> bool:
    """Whether the rule belongs to a form that was picked while a key was misspelt."""
    return "properties" not in error.schema and any(meant)


def _example(schema: Any) -> str:
    return str(schema.get("const", "...")) if isinstance(schema, dict) else "..."


def _wrong_key(error: Any, node: Mapping) -> Diagnostic:
    key, place = error.instance, node.key(error.instance).place
    if error.validator == "enum":
        allowed = [name for name in error.validator_value if name not in node.entries]
        match = _meant(key, allowed)
        present = [name for name in error.validator_value if name in node.entries]
        where = f"with `{present[0]}`" if present else "here"
        hint = f"did you mean `{match}`?" if match else "check its indentation, or start a new `- `"
        hint = error.schema.get("x-hints", {}).get(key, hint)
        return Diagnostic(place, f"`{key}` does not go {where}", hint)
    hint = error.schema.get("patternErrorMessage") or error.schema.get("errorMessage", "")
    title = _title(error, "")
    return Diagnostic(place, f"`{key}` is not {title or 'allowed here'}", hint)


def _wrong_value(error: Any, spot: _Spot) -> Diagnostic:
    rule, limit, node = error.validator, error.validator_value, spot.node
    place = node.place if isinstance(node, Scalar) else spot.place
    given = _short(node.text) if isinstance(node, Scalar) else "this"
    schema = error.schema if isinstance(error.schema, dict) else {}
    if "errorMessage" in schema:
        keys = [key for form in schema.get("anyOf", ()) for key in form.get("required", ())]
        return Diagnostic(place, schema["errorMessage"], suggest("", keys))
    if rule in ("enum", "const"):
        choices = [Scalar(value, place).text for value in (limit if rule == "enum" else [limit])]
        wanted = _either(f"`{choice}`" for choice in choices)
        hint = f"did you mean `{match}`?" if (match := closest(given, choices)) else ""
        hint = "take away the quotes" if given in choices else hint
        return Diagnostic(place, f"{spot.name} must be {wanted}", hint)
    if rule == "pattern":
        hint = schema.get("patternErrorMessage", "")
        return Diagnostic(place, f"`{given}` cannot be used as {_title(error, spot.name)}", hint)
    if rule in ("dependencies", "dependentRequired") and isinstance(node, Mapping):
        for key, needed in limit.items():
            if key in node.entries and isinstance(needed, list):
                for other in (name for name in needed if name not in node.entries):
                    return Diagnostic(node.key(key).place, f"`{key}` needs `{other}` beside it")
    if rule in ("minItems", "minProperties", "minLength") and limit == 1:
        return Diagnostic(place, f"{spot.name} must not be empty")
    demands = {
        "minimum": "be at least {}",
        "maximum": "be at most {}",
        "minItems": "have at least {} items",
        "maxItems": "have at most {} items",
        "minProperties": "have at least {} keys",
        "maxProperties": "have only one key" if limit == 1 else "have at most {} keys",
        "uniqueItems": "not have the same item twice",
    }
    if rule in demands:
        return Diagnostic(place, f"{spot.name} must {demands[rule].format(limit)}")
    return Diagnostic(
        place, f"{spot.name} cannot be written this way", schema.get("description", "")
    )
