"""An old import path. Use `ruleengine.language`."""

from __future__ import annotations

from ruleengine.language.scenario_code import Extras, Probe

__all__ = ["Extras", "Probe"]
