"""Decides which copies of a piece are one answer, by setting `may_repeat` and `copy_keys`.

The engines merge copies that have the same face, zone and fields. This pass adds a key for each
other way in which a rule could tell two copies apart:

- its place in a zone whose order is observed;
- its place among pieces whose triggers do not commute with its own;
- whether a variable, a live local or an earlier field holds it.

A key tells only what the player who chooses can see. Where the holder is a secret, or a local of
some caller, the piece's place stands in for it, which keeps all the copies in that zone apart.
A place is read only in a zone that the player sees, so no key settles a shuffle.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

from msgspec.structs import replace

from ruleengine.program.analysis.commutativity import Commutativity
from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.liveness import IdentityLiveness
from ruleengine.program.analysis.locations import NOWHERE, Zones
from ruleengine.program.analysis.observed_order import ObservedOrder
from ruleengine.program.analysis.repeats import Repeats, kinds_with_copies
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.origins import RowRef
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.program.ir.visitor import Transformer

_ZERO = ex.Const(0)
_MOST_SLOTS = 64
"""A variable with more slots than this does not get a key for each."""

_Caller: TypeAlias = tuple[int, int, tuple[tuple[int, int], ...]]
"""A routine, the position of a call, and which of its locals reach which parameters."""


def tell_copies_apart(program: Program) -> Program:
    return _Keys(program).run()


class _Keys(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._flow = ValueFlow(program)
        self._asking = {routine for routine, _, _ in self._flow.questions}
        self._with_copies = kinds_with_copies(program)
        self._repeats, self._liveness = Repeats(self._flow), IdentityLiveness(self._flow)
        self._secrets = Secrets(program, self._flow)
        self._locations = self._secrets.locations

    @cached_property
    def _order(self) -> ObservedOrder:
        return ObservedOrder(self._flow, self._locations)

    @cached_property
    def _rivals(self) -> list[set[RowRef]]:
        return list(Commutativity(self._flow, self._locations).rival_triggers())

    def rewrite_routine(self, number: int) -> ins.Routine:
        asks = number in self._asking
        return super().rewrite_routine(number) if asks else self.program.routines[number]

    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        branches = tuple(
            replace(b, fields=tuple(self._field(step, b, n) for n in range(len(b.fields))))
            for b in step.branches
        )
        return replace(step, branches=branches)

    def _here(self, node: ex.Expr) -> Use:
        return Use(self.routine_number, self.position, node)

    def _field(self, step: ins.Ask, branch: ins.Branch, index: int) -> ins.Field:
        field = branch.fields[index]
        if field.type.base != "piece" or field.type.table not in self._with_copies:
            return replace(field, may_repeat=self._repeats.may_repeat(self._here(field.source)))
        has_keys = self.program.format != 1 and self._matters(branch, index, field.slot)
        keys = dict.fromkeys(self._keys(step, branch, index) if has_keys else ())
        return replace(field, may_repeat=True, copy_keys=tuple(keys))

    def _matters(self, branch: ins.Branch, index: int, slot: int) -> bool:
        """Whether anything after this field cares which copy the local holds."""
        later = (branch.where, *(field.source for field in branch.fields[index + 1 :]))
        is_live = self._liveness.is_live(self.routine_number, branch.target, slot)
        return is_live or self._liveness.is_used(later, slot)

    def _keys(self, step: ins.Ask, branch: ins.Branch, index: int) -> Iterator[ex.Expr]:
        field = branch.fields[index]
        piece = ex.Local(field.slot, field.type)
        offered = self._locations.of(self._here(field.source))
        offered = frozenset(n for n in offered if self.program.zones[n].seen_by != "nobody")
        by_place = self._order.among(offered) if offered else NOWHERE
        for holder in (*self._locals_holding(step, branch, index), *self._callers_holding(field)):
            if not isinstance(holder, ex.Local):
                by_place |= holder
            elif unseen := self._secretly_held(holder, step):
                by_place |= unseen
            else:
                is_ordered = holder.type.is_list and self._is_ordered(holder)
                yield _is_held(piece, holder, is_ordered)
        for number, family in enumerate(self.program.variables):
            if not _holds(family.type, field.type):
                continue
            if family.seen_by != "everyone" or len(family.slots) > _MOST_SLOTS:
                by_place |= self._locations.holding(field.type.table)
            else:
                loads = (ex.Load(number, ex.Const(slot), family.type) for slot in family.slots)
                is_ordered = family.type.is_list and self._order.of_variable(number)
                yield from (_is_held(piece, load, is_ordered) for load in loads)
        yield from self._where_seen(step, piece, offered & by_place, _place(piece))
        live = (offered - by_place) & self._locations.with_triggers
        for rows in self._rivals if live else ():
            if rank := self._rank_among(piece, rows, step):
                yield from self._where_seen(step, piece, live, rank)

    def _is_ordered(self, local: ex.Local) -> bool:
        return self._order.of_local(self.routine_number, local.slot)

    def _locals_holding(self, step: ins.Ask, branch: ins.Branch, index: int) -> Iterator[ex.Local]:
        field = branch.fields[index]
        unset = set(written_slots(step)) - {earlier.slot for earlier in branch.fields[:index]}
        for local in self._piece_locals(self.routine_number, field.type):
            is_the_source = ex.is_local(field.source, local.slot)
            if is_the_source and not self._is_ordered(local):
                continue
            if local.slot not in unset and self._matters(branch, index, local.slot):
                yield local

    def _callers_holding(self, field: ins.Field) -> Iterator[ex.Local | Zones]:
        """For each live local of a caller: the parameter that is equal to it, or else its zones."""
        own = tuple((slot, slot) for slot in range(self.routine.parameters))
        first = self._callers((self.routine_number, self.position, own))
        for routine, at, passed in reachable(first, self._callers):
            parameters = dict(passed)
            call = self.program.routines[routine].code[at]
            for local in self._piece_locals(routine, field.type):
                if local.slot in written_slots(call):
                    continue
                if not self._liveness.is_live(routine, at + 1, local.slot):
                    continue
                if (slot := parameters.get(local.slot)) is not None:
                    yield ex.Local(slot, self.routine.locals[slot])
                else:
                    yield self._locations.of(Use(routine, at, local))

    def _callers(self, callee: _Caller) -> Iterator[_Caller]:
        routine, _, passed = callee
        graph = self._flow.graph(routine)
        kept = [
            (slot, parameter)
            for slot, parameter in passed
            if graph.writers(slot) == [ENTRY] and graph.routine.locals[slot].base == "piece"
        ]
        for site in self._flow.calls.callers(routine):
            given = ((unwrapped(site.call.arguments[slot]), parameter) for slot, parameter in kept)
            pairs = sorted((a.slot, parameter) for a, parameter in given if isinstance(a, ex.Local))
            yield site.routine, site.at, tuple(pairs)

    def _piece_locals(self, routine: int, kind: Type) -> Iterator[ex.Local]:
        """A loop's own list is left out: a loop that asks observes the order of its zone."""
        graph = self._flow.graph(routine)
        looped = {step.items for step in graph.code if isinstance(step, ins.Next)}
        for slot, type_ in enumerate(graph.routine.locals):
            if _holds(type_, kind) and graph.writers(slot) and slot not in looped:
                yield ex.Local(slot, type_)

    def _secretly_held(self, holder: ex.Local, step: ins.Ask) -> Zones:
        """The zones where the player may see the local's piece, and not know that it is the one."""
        use = self._here(holder)
        if holder.slot in written_slots(step):
            return NOWHERE
        zones = self._locations.of(use)
        others = {
            (r, at) for r, at, s in self._flow.questions if s.secret and s.player != step.player
        }
        if others and any(each[:2] in others for each in reachable([use], self._flow.inputs)):
            return zones
        return zones if zones - self._locations.hidden and self._secrets.is_secret(use) else NOWHERE

    def _rank_among(self, piece: ex.Local, rows: set[RowRef], step: ins.Ask) -> ex.Expr | None:
        """How many pieces of the other rows lie under it, if it is of one of the rows."""
        kind = piece.type.table
        table, ids = self.program.tables[kind], self.program.tables[kind].ids
        every = sorted({self.program.faces[each] for each in table.pieces})
        faces = tuple(face for face in every if RowRef(table.name, ids[face % len(ids)]) in rows)
        if len(faces) < 2:
            return None
        other = self.fresh_local(piece.type)
        is_unlike = ex.Compare("!=", ex.Face(other, kind), ex.Face(piece, kind))
        is_rival = ex.Logic("and", _is_one_of(ex.Face(other, kind), faces), is_unlike)
        counts = ex.Logic("and", is_rival, ex.Compare("<", _place(other), _place(piece)))
        zone = ex.Contents(ex.Where(piece, kind), kind)
        rank = ex.Fold("count", zone, other.slot, counts, ex.Const(1), step.place)
        return ex.Either(_is_one_of(ex.Face(piece, kind), faces), rank, _ZERO)

    def _where_seen(
        self, step: ins.Ask, piece: ex.Local, zones: Zones, key: ex.Expr
    ) -> Iterator[ex.Expr]:
        """The key for a piece in one of the zones, if the player sees into it, and else 0."""
        families = [self.program.zones[zone] for zone in sorted(zones)]
        seen = tuple(
            tuple(slot for family in families for slot in family.slots if _sees(seat, family, slot))
            for seat in range(self.program.players)
        )
        if any(seen):
            where = ex.Where(piece, piece.type.table)
            own = ex.Lookup(self.constant_array(seen), step.player, where.type.listed)
            yield ex.Either(ex.Compare(">", ex.Position(where, own), _ZERO), key, _ZERO)


def _holds(holder: Type, piece: Type) -> bool:
    return (holder.base, holder.table) == (piece.base, piece.table)


def _sees(seat: int, family: Family, slot: int) -> bool:
    if family.seen_by == "owner":
        return family.owner(slot, "player") == seat
    return family.seen_by == "everyone"


def _place(piece: ex.Local) -> ex.Expr:
    return ex.Position(piece, ex.Contents(ex.Where(piece, piece.type.table), piece.type.table))


def _is_one_of(value: ex.Expr, values: tuple[int, ...]) -> ex.Expr:
    return ex.Compare(">", ex.Position(value, ex.Const(values, NUMBER.listed)), _ZERO)


def _is_held(piece: ex.Local, holder: ex.Expr, is_ordered: bool) -> ex.Expr:
    if not holder.type.is_list:
        return ex.Compare("==", piece, holder)
    position = ex.Position(piece, holder)
    return position if is_ordered else ex.Compare(">", position, _ZERO)
