"""An event from before a change of rules, in the present program's numbers, for drawing."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.engine.state.tiles import Sited
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.texts import Phrase, Text
from ruleengine.program.ir.values import NONE, NUMBER, Type


def in_present_terms(earlier: ev.Earlier, wording: Wording) -> ev.Event:
    """It stays an `Earlier` if it names something that has gone, or is of no use to a drawing."""
    event, names = earlier.event, _Names(earlier.program, wording.program)
    try:
        match event:
            case ev.Answered():
                return replace(event, values=())
            case ev.Rolled() if event.type == NUMBER:
                return event
            case ev.Moved():
                origin, destination = names.spot(event.origin), names.spot(event.destination)
                piece = names.sight(event.piece)
                return replace(event, piece=piece, origin=origin, destination=destination)
            case ev.Shown():
                pieces = tuple(map(names.sight, event.pieces))
                return replace(event, pieces=pieces, zone=names.spot(event.zone))
            case ev.Changed():
                type_ = event.variable.family.type
                before = None if event.before is None else names.value(type_, event.before)
                value, variable = names.value(type_, event.value), names.spot(event.variable)
                return replace(event, variable=variable, value=value, before=before)
            case ev.Said():
                old = Wording(earlier.program, wording.lang, wording.viewers, wording.names)
                words = Text({wording.lang: (old.phrase(event.step.phrase, event.arguments),)})
                step = replace(event.step, phrase=Phrase(words, (), ()))
                return replace(event, step=step, arguments=())
    except ValueError:
        pass
    return earlier


class _Names:
    """What the new program lacks raises `ValueError`."""

    def __init__(self, old: Program, new: Program) -> None:
        self.old, self.new = old, new

    def _table(self, table: int) -> int:
        return [each.name for each in self.new.tables].index(self.old.tables[table].name)

    def _row(self, table: int, row: int) -> int:
        return self.new.tables[self._table(table)].ids.index(self.old.tables[table].ids[row])

    def _type(self, type_: Type) -> Type:
        return replace(type_.sure, table=self._table(type_.table) if type_.table >= 0 else -1)

    def sight(self, piece: ev.Sight) -> ev.Sight:
        seat, row = divmod(piece.face, len(self.old.tables[piece.table].ids))
        table = self._table(piece.table)
        face = seat * len(self.new.tables[table].ids) + self._row(piece.table, row)
        return ev.Sight(table, face, piece.viewers)

    def spot(self, spot: ev.Spot) -> ev.Spot:
        old = spot.family
        shape = old.name, self._type(old.type), [self._type(axis.type) for axis in old.axes]
        families = *self.new.zones, *self.new.variables
        shapes = [(new.name, new.type.sure, [axis.type for axis in new.axes]) for new in families]
        coordinates = (
            self.sight(at) if isinstance(at, ev.Sight) else self._item(axis.type, at)
            for axis, at in zip(old.axes, spot.coordinates, strict=True)
        )
        return replace(spot, family=families[shapes.index(shape)], coordinates=tuple(coordinates))

    def _item(self, type_: Type, value: int) -> int:
        if isinstance(value, Sited):
            raise ValueError  # Its name is in the words of the old program.
        return self._row(type_.table, value) if type_.base == "row" and value != NONE else value

    def value(self, type_: Type, value: ev.Described) -> ev.Described:
        if isinstance(value, tuple):
            return tuple([self.value(type_, item) for item in value])
        if isinstance(value, ev.Sight):
            return self.sight(value)
        return self.spot(value) if isinstance(value, ev.Spot) else self._item(type_, value)
