"""The parts of a program that grow as a game is lowered, and the numbers that they get."""

from __future__ import annotations

from collections import Counter

from ruleengine.diagnostics import Place
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import Type, Value


class ProgramBuilder:
    def __init__(self, language: str) -> None:
        self.languages = {language: None}
        self.option_settings: dict[str, int | bool | str] = {}
        self.option_values: list[int] = []
        self.variables: list[Family] = []
        self.zones: list[Family] = []
        self.running_handlers: ex.Load | None = None
        """With triggers: the variable that lists the `instead` handlers now running."""
        self.faces: list[int] = []
        self.homes: list[int] = []
        self.routines: list[ins.Routine | None] = []
        """`None` keeps the number of a routine that is still being lowered."""
        self.arrays: list[tuple[Value, ...]] = []
        self._array_numbers: dict[str, int] = {}
        self.column_arrays: dict[tuple[Type, str], int] = {}
        self.texts: list[Text] = []
        self.dice: dict[str, int] = {}
        self.endings: dict[str, int] = {}
        self._questions: dict[tuple[Place, tuple[int, ...]], str] = {}
        self._question_counts: Counter[str] = Counter()

    def array(self, values: tuple[Value, ...]) -> int:
        """The number of a constant array. Equal arrays share one, but 0 is not `False`."""
        number = self._array_numbers.setdefault(repr(values), len(self.arrays))
        if number == len(self.arrays):
            self.arrays.append(values)
        return number

    def text_value(self, text: Text) -> int:
        self.texts.append(text)
        return len(self.texts) - 1

    def add_routine(self, routine: ins.Routine | None) -> int:
        self.routines.append(routine)
        return len(self.routines) - 1

    def question_id(self, place: Place, stem: str) -> str:
        """`stem`, then `stem_2` and so on. A question that is lowered again keeps its id."""
        where = place, place.within
        if where not in self._questions:
            self._question_counts[stem] += 1
            count = self._question_counts[stem]
            self._questions[where] = stem if count == 1 else f"{stem}_{count}"
        return self._questions[where]
