"""The playout build, with a note in memory of which line is running."""

from __future__ import annotations

from ctypes import CFUNCTYPE, c_int, c_int32

from ruleengine.diagnostics import Place
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.game import LOCK, NativeGame


class ProfiledGame(NativeGame):
    """Its calls let other Python threads run, so that one can look at `running`."""

    def new_unit(self, room: int, arena: bool, playouts: bool) -> TranslationUnit:
        unit = TranslationUnit(self.program, room, playouts=True)
        unit.profiled_places = {}
        return unit

    def call(self, name: str, *arguments: object) -> int:
        if name == "watch_signals":  # That test needs Python's lock, which these calls give up.
            return 0
        function = CFUNCTYPE(c_int)((name, self._c))
        function.argtypes = None  # type: ignore[assignment]
        with LOCK:
            result: int = function(*arguments)
        return result

    def running(self) -> int:
        """0 outside the rules, and otherwise what `place` takes."""
        return c_int32.in_dll(self._c, "running_line").value

    def place(self, number: int) -> Place | None:
        return [None, *(self.unit.profiled_places or ())][number]
