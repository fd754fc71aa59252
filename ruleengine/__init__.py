"""Tabletop games as data: load one from YAML, then play, simulate or verify it."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ruleengine.diagnostics import DefinitionError
    from ruleengine.engine import Action, Game, IllegalAction, RuleFault, State
    from ruleengine.loading import load

__version__ = "0.1.0"
__all__ = ["Action", "DefinitionError", "Game", "IllegalAction", "RuleFault", "State", "load"]

# Imported on first use, so that `ruleengine --help` is instant.
_HOMES = {
    "Action": "engine",
    "DefinitionError": "diagnostics",
    "Game": "engine",
    "IllegalAction": "engine",
    "RuleFault": "engine",
    "State": "engine",
    "load": "loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
