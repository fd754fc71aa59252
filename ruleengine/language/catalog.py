"""An old import path. Use `ruleengine.language`."""

from __future__ import annotations

from ruleengine.language.reading import entries, get, items, scalar, text_at

__all__ = ["entries", "get", "items", "scalar", "text_at"]
