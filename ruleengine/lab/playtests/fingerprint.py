"""A digest of what plays in a program, by which versions of the rules are told apart.

Wording, pictures, layout, narration, metrics, strategies and invariants are left out. So is
whatever they could renumber: routines, variables, tables and texts are numbered as they are met.
"""

from __future__ import annotations

import hashlib
from itertools import accumulate

from msgspec import Struct

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, Table
from ruleengine.program.ir.texts import Phrase
from ruleengine.program.ir.values import NONE, Type

_NO_PART_OF_PLAY = frozenset(
    (
        *("origin", "place", "message", "prompt", "narrated", "metrics"),
        *("wide", "inferences", "if_true", "if_false", "at_end"),  # These follow from the rest.
    )
)
_LOCALS = frozenset(("slot", "cursor", "result", "items"))


def fingerprint(program: Program) -> str:
    """Equal for two programs only if a record of one is the same game in the other."""
    program = program.unoptimised or program
    (whole := _Outline(program, set())).digest()
    hidden = {at for at, family in enumerate(program.variables) if not family.is_told}
    return _Outline(program, hidden - whole.read).digest()


class _Outline:
    def __init__(self, program: Program, idle: set[int]) -> None:
        """`idle` are the variables that nobody sees and no rule reads, such as a metric's."""
        self._program, self._idle = program, idle
        self.read: set[int] = set()
        """The variables that are read, other than to update themselves."""
        self._storing: int | None = None
        kinds = "routine", "variable", "table", "text"
        self._numbers: dict[str, dict[int, int]] = {kind: {} for kind in kinds}
        self._targets: list[int] = []

    def digest(self) -> str:
        program = self._program
        parts: list[object] = [program.players, program.faces, program.homes]
        parts += [program.dice, program.endings]
        parts += [(z.name, z.shown, z.shows_top, self._family(z)) for z in program.zones]
        for index in (program.setup, program.main):
            self._number("routine", index)
        routines, done = self._numbers["routine"], 0
        while waiting := list(routines)[done:]:
            done += len(waiting)
            parts += (self._routine(program.routines[index]) for index in waiting)
        parts += [self._family(program.variables[index]) for index in self._numbers["variable"]]
        parts += (_table(program.tables[index]) for index in self._numbers["table"])
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def _number(self, kind: str, index: int) -> int:
        known = self._numbers[kind]
        return known.setdefault(index, len(known))

    def _family(self, family: Family) -> object:
        return self._part((family.type, family.axes, family.seen_by, family.redraw))

    def _routine(self, routine: ins.Routine) -> object:
        plays = _playing(routine.code, self._idle)
        self._numbers["local"] = {slot: slot for slot in range(routine.parameters)}
        self._targets = list(accumulate(plays, initial=0))
        return [self._part(step) for step, kept in zip(routine.code, plays, strict=True) if kept]

    def _part(self, part: object) -> object:
        match part:
            case ex.Option():
                return self._part(ex.Const(self._program.option_values[part.index], part.type))
            case ex.Const():
                return self._values(part.value, part.type)
            case ex.Lookup():
                array = self._program.arrays[part.array]
                return self._values(array, part.type), self._part(part.index)
            case ins.Store():
                self._storing = part.variable
                stored = "Store", self._slot(part.variable, part.address), self._part(part.value)
                self._storing = None
                return stored
            case ex.Load() | ins.Disclose():
                if part.variable != self._storing:
                    self.read.add(part.variable)
                audience = self._part(part.audience) if isinstance(part, ins.Disclose) else "Load"
                return audience, self._slot(part.variable, part.address)
            case Type():
                return part.base, part.table >= 0 and self._number("table", part.table)
            case Phrase():
                return self._part(part.arguments)
            case Struct():
                names = (name for name in part.__struct_fields__ if name not in _NO_PART_OF_PLAY)
                return type(part).__name__, [self._field(n, getattr(part, n)) for n in names]
            case tuple():
                return [self._part(item) for item in part]
        return part

    def _slot(self, variable: int, address: ex.Expr) -> object:
        """Counted from the variable's first slot, which other variables may have moved."""
        number, base = self._number("variable", variable), self._program.variables[variable].base
        if isinstance(address, ex.Const) and isinstance(address.value, int):
            return number, address.value - base
        if isinstance(address, ex.Address):
            return number, address.offset - base, address.strides, self._part(address.terms)
        return number, base, self._part(address)

    def _field(self, name: str, value: object) -> object:
        if name == "targets" and isinstance(value, tuple):
            return [self._targets[target] for target in value]
        if type(value) is not int:
            return self._part(value)
        if name == "target":
            return self._targets[value]
        kind = "local" if name in _LOCALS else name
        return self._number(kind, value) if kind in self._numbers else value

    def _values(self, value: object, type_: Type) -> object:
        """Of texts, play can tell only which are the same."""
        if isinstance(value, tuple):
            return [self._values(item, type_) for item in value]
        assert isinstance(value, int)
        self._part(type_)
        return self._number("text", value) if type_.base == "text" and value != NONE else int(value)


def _playing(code: tuple[ins.Instruction, ...], idle: set[int]) -> list[bool]:
    """Whether each instruction is part of play. A jump over none that are is not."""
    plays, next_playing = [True] * len(code), len(code)
    for at, step in reversed(list(enumerate(code))):
        match step:
            case ins.Say():
                plays[at] = step.announced
            case ins.Store():
                plays[at] = step.variable not in idle
            case ins.Assert():
                plays[at] = step.invariant is None
            case ins.Jump() | ins.JumpUnless():
                plays[at] = not at < step.target <= next_playing
        if plays[at]:
            next_playing = at
    return plays


def _table(table: Table) -> object:
    return table.name, table.ids, table.pieces, table.owned, table.spares
