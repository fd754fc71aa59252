"""A user's own bot class, named as `module:Class` or `file.py:Class`."""

from __future__ import annotations

import importlib
import runpy
from functools import cache
from typing import Any

from ruleengine.bots.seat import Bot, Seat
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Action


@cache
def _names_in(source: str) -> dict[str, Any]:
    try:
        return (
            runpy.run_path(source)
            if source.endswith(".py")
            else vars(importlib.import_module(source))
        )
    except (ImportError, OSError, SyntaxError, TypeError, ValueError) as fault:
        raise UsageError(f"cannot load a bot from `{source}`: {fault}") from None


class PluggedBot:
    def __init__(self, name: str) -> None:
        source, _, class_name = name.rpartition(":")
        found = _names_in(source).get(class_name)
        if found is None or not hasattr(found, "choose"):
            raise UsageError(f"`{source}` has no class `{class_name}` with a `choose` method")
        self._name = name
        self._bot: Bot = found()

    def choose(self, seat: Seat) -> Action:
        allowed = list(seat.actions)
        action = self._bot.choose(seat)
        if action not in allowed:
            raise UsageError(f"the bot `{self._name}` chose {action!r}, not one of `seat.actions`")
        return action
