"""The values of a piece that differ from its printed ones, as far as a reader may know them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from weakref import WeakKeyDictionary

from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.censoring import censored
from ruleengine.engine.presentation.texts import worded
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.guards import Unseen
from ruleengine.engine.state.observations import describe
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import Change, Name, Worded
from ruleengine.i18n import msg_in
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.ir.model import Family, LiveColumn, Program
from ruleengine.program.ir.values import Value


class _Rules:
    """A game as it was before it was optimised, since a cached result hides what it has read."""

    def __init__(self, program: Program) -> None:
        self.program = program.unoptimised or program
        self._open: dict[int, bool] = {}

    @cached_property
    def machine(self) -> Machine:
        return Machine(self.program)

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(self.program)

    def is_open(self, family: Family) -> bool:
        if family.base not in self._open:
            index = self.program.variables.index(family)
            self._open[family.base] = not self._secrets.holds_secret(index)
        return self._open[family.base]


_rules: WeakKeyDictionary[Machine, _Rules] = WeakKeyDictionary()


class CurrentValues:
    """Reads one position for the viewers of `wording`, and leaves it untouched."""

    def __init__(self, machine: Machine, position: Position, wording: Wording) -> None:
        self._machine, self._position, self._wording = machine, position, wording

    @cached_property
    def _rules(self) -> _Rules:
        if self._machine not in _rules:
            _rules[self._machine] = _Rules(self._machine.program)
        return _rules[self._machine]

    @cached_property
    def _seen(self) -> Position:
        return censored(self._position, self._wording.viewers, self._rules.is_open)

    def value(self, slot: int) -> Value:
        """For a variable that the viewers see. If its changes rest on a secret, as it is stored."""
        family = self._position.layout.slot_family[slot]
        value: Value = self._position.values[slot]
        if (reader := self._machine.program.readers.get(family.base)) is not None:
            with suppress(Unseen, Fault):
                value = self._rules.machine.read(self._seen, reader, *family.coordinates(slot))
        return value

    def _seen_value(self, slot: int) -> Value:
        """Raises `Unseen` if the viewers do not see the variable."""
        stored: Value = self._seen.values[slot]
        return self.value(slot) if self._machine.program.readers else stored

    def changes(self, piece: int) -> tuple[Change, ...]:
        """For a piece that the viewers see. A value that rests on a secret is left as printed."""
        kind = self._machine.program.tables[self._position.layout.piece_table[piece]]
        found = []
        for live in kind.live:
            column = kind.columns[live.column]
            printed = column.values[self._position.faces[piece] % len(kind.ids)]
            try:
                now = self._now(live, piece)
            except (Unseen, Fault):  # The rules may never read it for this piece, or not now.
                continue
            if now != printed:
                name = self._name(live, kind.live)
                values = (worded(column.type, value, self._wording) for value in (now, printed))
                found.append(self._change(live.column, name, *values))
        return tuple(found)

    def variables(self, piece: int) -> list[str]:
        """Its other variables that the viewers see, such as `damage 2`, unless 0, no or none."""
        layout, wording = self._position.layout, self._wording
        slots = layout.piece_slots.get(piece, ())
        live = self._machine.program.tables[layout.piece_table[piece]].live
        variables = self._machine.program.variables
        columns = [variables[each.variable] for each in live if each.variable is not None]
        found = []
        for slot in slots:
            family = layout.slot_family[slot]
            if not family.shown or len(family.axes) > 1 or family in columns:
                continue
            try:
                value = describe(self._position, family.type, self._seen_value(slot))
            except Unseen:
                continue
            told, name = worded(family.type, value, wording), wording.word(family.name)
            if told.data is True:
                found.append(name)
            elif told.data or (told.data == 0 and family.type.base == "player"):
                found.append(f"{name} {told.text}")
        return found

    def _change(self, column: str, name: str, now: Worded, printed: Worded) -> Change:
        label = self._wording.word(name)
        told = msg_in(
            "story",
            "{name} {now}, printed {printed}",
            name=label,
            now=now.text,
            printed=printed.text,
        )
        return Change(column, Name(name, label), now, printed, self._wording.say(told))

    def _now(self, live: LiveColumn, piece: int) -> Value:
        if live.variable is not None:
            family = self._machine.program.variables[live.variable]
            return self._seen_value(family.base + family.axes[0].values.index(piece))
        assert live.routine is not None
        value: Value = self._rules.machine.read(self._seen, live.routine, piece)
        return value

    def _name(self, live: LiveColumn, others: Sequence[LiveColumn]) -> str:
        """A variable goes by its column, unless players see its own name or that is unclear."""
        if live.variable is None:
            return live.column
        family = self._machine.program.variables[live.variable]
        is_shared = Counter(other.column for other in others)[live.column] > 1
        return family.name if family.shown or is_shared else live.column
