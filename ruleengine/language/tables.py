"""An old import path. Use `ruleengine.language`."""

from __future__ import annotations

from ruleengine.language.declarations.tables import BUILT_IN_COLUMNS

__all__ = ["BUILT_IN_COLUMNS"]
