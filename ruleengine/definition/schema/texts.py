"""The English in the JSON schemas, as messages that the catalogues can translate."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from ruleengine.definition.bundled import schema_path
from ruleengine.i18n import Message

_VALIDATED = ("game", "variant", "scenarios")
_TEXT_KEYS = ("title", "errorMessage", "patternErrorMessage")


def schema_text(schema: Any, key: str) -> Message | None:
    """A schema's `title` (a noun phrase), `errorMessage` or `patternErrorMessage`."""
    assert key in _TEXT_KEYS
    return _message(schema.get(key)) if isinstance(schema, dict) else None


def key_hint(schema: Any, key: str) -> Message | None:
    """The hint under a schema's `x-hints` for a wrong key that people often try."""
    return _message(schema.get("x-hints", {}).get(key))


def schema_texts() -> Iterator[str]:
    """Each text that a message can take from a schema, once, as the catalogue's key for it."""
    schemas = [json.loads(schema_path(name).read_text(encoding="utf-8")) for name in _VALIDATED]
    yield from dict.fromkeys(message.english for message in _messages(schemas) if message)


def _messages(part: Any) -> Iterator[Message | None]:
    if isinstance(part, dict):
        yield from (schema_text(part, key) for key in _TEXT_KEYS)
        yield from (key_hint(part, key) for key in part.get("x-hints", ()))
        part = [inner for key, inner in part.items() if key != "examples"]
    if isinstance(part, list):
        for inner in part:
            yield from _messages(inner)


def _message(english: object) -> Message | None:
    if not isinstance(english, str):
        return None
    return Message(english.replace("{", "{{").replace("}", "}}"))
