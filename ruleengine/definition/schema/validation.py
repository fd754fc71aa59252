"""Checks nodes against one of the JSON schemas."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from jsonschema import Draft7Validator, ValidationError, validators

from ruleengine.definition.bundled import schema_path
from ruleengine.definition.schema.editors import for_loader
from ruleengine.definition.schema.messages import Violation, translate
from ruleengine.diagnostics import MOST_MESSAGES, Diagnostic
from ruleengine.document.nodes import Node, plain
from ruleengine.i18n import problem

_MOST_REMEMBERED = 256
_valid: set[bytes] = set()
"""Digests of what has passed, so that a game that is read again is not checked again."""


def validate(node: Node, schema_name: str) -> list[Diagnostic]:
    """Every way in which `node` breaks the named schema, in a designer's words."""
    return list(dict.fromkeys(fault.diagnostic for fault in schema_faults(node, schema_name)))


def schema_faults(
    node: Node, schema_name: str, definition: str = "", key: str = ""
) -> list[Violation]:
    """Checks against the whole schema, or one of its definitions. `key` is what `node` is under."""
    data = plain(node)
    digest = hashlib.sha256(ascii((schema_name, definition, data)).encode()).digest()
    if digest in _valid:
        return []
    errors = _validator(schema_name, definition).iter_errors(data)
    if not (first := list(islice(errors, 4 * MOST_MESSAGES))):
        if len(_valid) >= _MOST_REMEMBERED:
            _valid.clear()
        _valid.add(digest)
    faults = translate(first, node, key)
    if next(errors, None):
        faults.append(
            Violation(
                (),
                Diagnostic(
                    node.place, problem("too-many-faults", "there are too many faults to list")
                ),
            )
        )
    return faults


@cache
def _validator(schema_name: str, definition: str) -> Any:
    schema = json.loads(schema_path(schema_name).read_text(encoding="utf-8"))
    kind = validators.validator_for(schema, Draft7Validator)
    schema.pop("$schema", None)
    for_loader(schema)
    _link(schema, schema, set())
    quick: Any = validators.extend(kind, {"type": _type, "pattern": _pattern})  # type: ignore[no-untyped-call]
    return quick(schema["definitions"][definition] if definition else schema)


def _link(part: Any, root: Any, seen: set[int]) -> None:
    """Replaces each local reference by its target, which validates several times faster."""
    if not isinstance(part, dict | list) or id(part) in seen:
        return
    seen.add(id(part))
    for key, value in list(part.items() if isinstance(part, dict) else enumerate(part)):
        part[key] = _target(value, root)
        _link(part[key], root, seen)


def _target(part: Any, root: Any) -> Any:
    if not isinstance(part, dict):
        return part
    rules = part.keys() - {"description", "examples"}
    if rules == {"allOf"} and len(part["allOf"]) == 1:
        return _target(part["allOf"][0], root)
    if rules != {"$ref"} or not str(part["$ref"]).startswith("#"):
        return part
    found = root
    for name in part["$ref"].split("/")[1:]:
        found = found[name]
    return _target(found, root)


def _type(validator: Any, types: Any, instance: Any, schema: Any) -> Iterator[ValidationError]:
    """As jsonschema's own, which also prints the whole instance each time that an `if` fails."""
    for name in [types] if isinstance(types, str) else types:
        if validator.is_type(instance, name):
            return
    yield ValidationError("type")


def _pattern(validator: Any, pattern: str, instance: Any, schema: Any) -> Iterator[ValidationError]:
    """As in JSON Schema, and unlike in Python, `$` does not match before a last newline."""
    if pattern.endswith("$") and not pattern.endswith("\\$"):
        pattern = pattern[:-1] + r"\Z"
    if isinstance(instance, str) and not re.search(pattern, instance):
        yield ValidationError("pattern")
