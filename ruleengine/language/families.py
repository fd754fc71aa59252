"""An old import path. Use `ruleengine.language`."""

from __future__ import annotations

from ruleengine.language.lowering.endings import is_counter

__all__ = ["is_counter"]
