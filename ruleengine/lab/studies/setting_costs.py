"""What each further setting of a study costs before its first game: mostly, compiling its C.

Like the costs of games, these come from counting, and never from the clock.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace

from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.i18n import Message, msg
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.studies.axes import Axes
from ruleengine.language import Setting

Warn = Callable[[Message], None]

_SECONDS_TO_START_COMPILER, _SECONDS_TO_COMPILE_A_STEP = 0.9, 0.0045
_SECONDS_FOR_A_SETTING = 0.25
"""To load it, to play its pilot games and to work out its figures."""
_IN_THE_ALLOWANCE = 0.3
"""A request's time for play leaves out this much again, which these costs use up first."""
_LEAST_FOR_PLAY = 0.3
_WORTH_A_WARNING = 10
_CORES = 2


class SettingCosts:
    """`game_with` compiles the rules with some of the axes' settings."""

    def __init__(
        self, game_with: Callable[[dict[str, Setting]], Game], axes: Axes, engine: str
    ) -> None:
        base = game_with({})
        steps = sum(len(routine.code) for routine in base.program.routines)
        self._compiling = _SECONDS_TO_START_COMPILER + steps * _SECONDS_TO_COMPILE_A_STEP
        self._builds = int(engine != "interpreter")
        for name, values in axes.items() if self._builds else ():
            keys = {_build_key(base)}
            for value in (values[0], values[-1]):
                with suppress(DefinitionError):
                    keys.add(_build_key(game_with({name: value})))
            self._builds *= len(values) if len(keys) > 1 else 1

    def of(self, settings: int) -> float:
        """The core seconds that so many settings need before any is played."""
        return settings * _SECONDS_FOR_A_SETTING + min(settings, self._builds) * self._compiling

    def left_for_play(self, request: Request, settings: int, warn: Warn) -> Request:
        """The request, less the time that so many settings take to prepare.

        If too little is left, the study keeps some time for play, and `warn` says that it is late.
        """
        whole, seconds = request.core_seconds, self.of(settings)
        share = min(1, 1 + _IN_THE_ALLOWANCE - seconds / whole)
        if request.games:
            return request
        if share < _LEAST_FOR_PLAY and seconds > _WORTH_A_WARNING:
            warn(
                msg(
                    "Preparing {n} settings alone takes about {seconds:,} seconds, so this will "
                    "run late, with few games of each. Try fewer values, or `--seconds {enough}`.",
                    n=settings,
                    seconds=round(seconds / _CORES),
                    enough=10 * round(seconds / 5),
                )
            )
        return replace(request, seconds=request.seconds * max(share, _LEAST_FOR_PLAY))


def _build_key(game: Game) -> Hashable:
    """Games with one key can share their C. A cell changes it, and most options do not."""
    program = game.program
    return game.players, program.arrays, program.faces, tuple(game.cells.items())
