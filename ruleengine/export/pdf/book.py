"""A rulebook's sections as `book.typ` takes them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins

from ruleengine.export.model import Inventory
from ruleengine.export.typesetting import runs
from ruleengine.rulebook.model import Section


def book_data(box: Inventory, sections: Sequence[Section]) -> Any:
    """A run that has icons in it also gets `parts`, which are its stretches of text and icons."""

    def with_icons(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [with_icons(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "text" in value and "kind" not in value:
            parts = runs(box, value["text"])
            return value if parts == [value["text"]] else {**value, "parts": parts}
        return {key: with_icons(item) for key, item in value.items()}

    return with_icons(to_builtins(sections))
