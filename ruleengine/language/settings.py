"""An old import path. Use `ruleengine.language`."""

from __future__ import annotations

from ruleengine.language.declarations.settings import (
    OptionSpec,
    Setting,
    option_specs,
    player_counts,
)

__all__ = ["OptionSpec", "Setting", "option_specs", "player_counts"]
