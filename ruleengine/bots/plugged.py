"""A user's own bot class, named as `module:Class` or `file.py:Class`."""

from __future__ import annotations

import importlib
import runpy
from copy import copy
from functools import cache
from typing import Any

from ruleengine.bots.seat import Bot, Seat, all_actions
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Action
from ruleengine.i18n import msg
from ruleengine.programs import restore_imports


@cache
def _names_in(source: str) -> dict[str, Any]:
    restore_imports()
    try:
        return (
            runpy.run_path(source)
            if source.endswith(".py")
            else vars(importlib.import_module(source))
        )
    except (ImportError, OSError, SyntaxError, TypeError, ValueError) as fault:
        raise UsageError(
            msg("cannot load a bot from `{source}`: {reason}", source=source, reason=str(fault))
        ) from None


class PluggedBot:
    def __init__(self, name: str) -> None:
        source, _, class_name = name.rpartition(":")
        found = _names_in(source).get(class_name)
        if found is None or not hasattr(found, "choose"):
            raise UsageError(
                msg(
                    "`{source}` has no class `{name}` with a `choose` method",
                    source=source,
                    name=class_name,
                )
            )
        self._name = name
        self._bot: Bot = found()

    def choose(self, seat: Seat) -> Action:
        allowed = copy(all_actions(seat))
        action = self._bot.choose(seat)
        if action not in allowed:
            raise UsageError(
                msg(
                    "the bot `{name}` chose {action}, not one of `seat.actions`",
                    name=self._name,
                    action=repr(action),
                )
            )
        return action
