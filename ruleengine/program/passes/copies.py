"""Decides which copies of a piece are one answer, by setting `may_repeat` and `copy_keys`.

The engines merge copies that have the same face, zone and fields. This pass adds a key for each
other way in which a rule could tell two copies apart:

- its place in a zone whose order is observed, for all pieces or for those like it;
- its place among pieces whose triggers do not commute with its own;
- whether a variable, an earlier field, or a local of this routine or of a caller holds it, while
  that holder is live: some rule may yet care which copy it holds.

A key tells only what the player who chooses can see. Where the holder is a secret, the piece's
place stands in for it, which keeps all the copies in that zone apart.
A place is read only in a zone that the player sees, so no key settles a shuffle.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import groupby

from msgspec.structs import replace

from ruleengine.program.analysis.commutativity import Commutativity
from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.holders import Holders
from ruleengine.program.analysis.liveness import IdentityLiveness
from ruleengine.program.analysis.locations import NOWHERE, Zones
from ruleengine.program.analysis.observed_order import ObservedOrder
from ruleengine.program.analysis.repeats import Repeats, kinds_with_copies
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.origins import RowRef
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.program.ir.visitor import Transformer
from ruleengine.program.passes.extra_parameters import PassedList, pass_down

_MOST_SLOTS = 64
"""A variable with more slots than this does not get a key for each."""


def tell_copies_apart(program: Program) -> Program:
    return _Keys(program).run()


class _Keys(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._flow = ValueFlow(program)
        self._with_copies = kinds_with_copies(program)
        self._repeats, self._liveness = Repeats(self._flow), IdentityLiveness(self._flow)
        self._secrets = Secrets(program, self._flow)
        self._locations = self._secrets.locations
        self._holders = Holders(self._flow, self._liveness, self._secrets)
        self._liveness_outside = {NOWHERE: self._liveness}
        self._passed: dict[Hashable, PassedList] = {}

    def run(self) -> Program:
        return pass_down(super().run(), list(self._passed.values()))

    @cached_property
    def _order(self) -> ObservedOrder:
        return ObservedOrder(self._flow, self._locations)

    @cached_property
    def _rivals(self) -> list[set[RowRef]]:
        return list(Commutativity(self._flow, self._locations).rival_triggers())

    def is_affected(self, step: ins.Instruction) -> bool:
        return type(step) is ins.Ask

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
        is_live = self._liveness.is_live(self.routine_number, branch.target, slot)
        return is_live or self._liveness.is_used(_after(branch, index), (ex.Local, slot))

    def _variable_matters(self, branch: ins.Branch, index: int, variable: int) -> bool:
        """Likewise. Asking whether it lies in a zone that no copy on offer can reach is no use."""

        def is_live(liveness: IdentityLiveness) -> bool:
            later = liveness.is_variable_live(self.routine_number, branch.target, variable)
            return later or liveness.is_used(_after(branch, index), (ex.Load, variable))

        if not is_live(self._liveness):
            return False
        field = branch.fields[index]
        reached = self._locations.onward(self._locations.of(self._here(field.source)))
        barred = self._locations.holding(field.type.table) - reached
        if barred not in self._liveness_outside:
            self._liveness_outside[barred] = IdentityLiveness(self._flow, barred)
        return is_live(self._liveness_outside[barred])

    def _keys(self, step: ins.Ask, branch: ins.Branch, index: int) -> Iterator[ex.Expr]:
        field = branch.fields[index]
        piece = ex.Local(field.slot, field.type)
        offered = self._locations.of(self._here(field.source))
        offered = frozenset(n for n in offered if self.program.zones[n].seen_by != "nobody")
        by_place = self._order.among(offered) if offered else NOWHERE
        # Their owner tells such pieces apart by place alone, whatever the rules read.
        by_place |= {n for n in offered if self.program.zones[n].seen_by == "others"}
        for local in self._locals_holding(step, branch, index):
            is_field = local.slot in written_slots(step)
            if not is_field and (unseen := self._holders.secret_zones(self._here(local))):
                by_place |= unseen
            else:
                yield _is_held(piece, local, local.type.is_list and self._is_ordered(local))
        in_callers = self._holders.in_callers(self.routine_number, field.type.table)
        secret_in = {use: self._holders.secret_zones(use) for use in in_callers}
        by_place = by_place.union(*secret_in.values())
        yield from self._held_by_callers(piece, [u for u, zones in secret_in.items() if not zones])
        for number, family in enumerate(self.program.variables):
            if not _holds(family.type, field.type) or not self._variable_matters(
                branch, index, number
            ):
                continue
            if family.seen_by != "everyone" or len(family.slots) > _MOST_SLOTS:
                by_place |= self._locations.holding(field.type.table)
            else:
                loads = (ex.Load(number, ex.Const(slot), family.type) for slot in family.slots)
                is_ordered = family.type.is_list and self._order.of_variable(number)
                yield from (_is_held(piece, load, is_ordered) for load in loads)
        yield from self._where_seen(step, piece, offered & by_place, _place(piece))
        for zone in sorted(offered - by_place):
            if faces := self._order.faces_in(zone):
                is_looped = _is_one_of(ex.Face(piece, field.type.table), faces)
                key = ex.Either(is_looped, _place(piece), ex.ZERO)
                yield from self._where_seen(step, piece, frozenset({zone}), key)
        live = (offered - by_place) & self._locations.with_triggers
        for rows in self._rivals if live else ():
            if rank := self._rank_among(piece, rows, step):
                yield from self._where_seen(step, piece, live, rank)

    def _is_ordered(self, local: ex.Local) -> bool:
        return self._order.of_local(self.routine_number, local.slot)

    def _locals_holding(self, step: ins.Ask, branch: ins.Branch, index: int) -> Iterator[ex.Local]:
        field = branch.fields[index]
        unset = set(written_slots(step)) - {earlier.slot for earlier in branch.fields[:index]}
        for local in self._holders.locals_of(self.routine_number, field.type.table):
            is_the_source = ex.is_local(field.source, local.slot)
            if is_the_source and not self._is_ordered(local):
                continue
            if local.slot not in unset and self._matters(branch, index, local.slot):
                yield local

    def _held_by_callers(self, piece: ex.Local, holders: list[Use]) -> Iterator[ex.Expr]:
        """Keys that read the callers' locals, which are passed down to this routine for that.

        All the single pieces of a kind travel in one list. Each list travels by itself.
        """
        groups: defaultdict[Hashable, list[Use]] = defaultdict(list)
        for use in holders:
            groups[(use.routine, use.node) if use.node.type.is_list else piece.type.table].append(
                use
            )
        above = set(self._holders.leading_to(self.routine_number))
        for name, uses in groups.items():
            passed = self._passed.setdefault(name, PassedList(piece.type.maybe.listed, {}, {}))
            for site, held in groupby(uses, lambda use: (use.routine, use.at)):
                nodes = tuple(use.node for use in held)
                passed.added[site] = nodes[0] if nodes[0].type.is_list else ex.MakeList(nodes)
            calls = (self.program.routines[use.routine].code[use.at] for use in uses)
            called = (call.routine for call in calls if isinstance(call, ins.Invoke))
            below = self._flow.calls.closure(called, above.__contains__)
            passed.receivers.update({n: passed.receivers.get(n) for n in below})
            if (slot := passed.receivers[self.routine_number]) is None:
                slot = passed.receivers[self.routine_number] = self.fresh_local(passed.type).slot
            routine, _, first = uses[0]
            assert isinstance(first, ex.Local)
            # Under recursion several lists are joined, and only a position says which holds it.
            is_set = first.type.is_list and routine not in below
            is_ordered = not is_set or self._order.of_local(routine, first.slot)
            yield _is_held(piece, ex.Local(slot, passed.type), is_ordered)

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
        return ex.Either(_is_one_of(ex.Face(piece, kind), faces), rank, ex.ZERO)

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
            yield ex.Either(contains(own, where), key, ex.ZERO)


def _after(branch: ins.Branch, index: int) -> tuple[ex.Expr | None, ...]:
    """What the question itself works out once that field has a value."""
    return branch.where, *(field.source for field in branch.fields[index + 1 :])


def _holds(holder: Type, piece: Type) -> bool:
    return (holder.base, holder.table) == (piece.base, piece.table)


def _sees(seat: int, family: Family, slot: int) -> bool:
    if family.seen_by == "owner":
        return family.owner(slot, "player") == seat
    if family.seen_by == "others":
        return family.owner(slot, "player") != seat
    return family.seen_by == "everyone"


def _place(piece: ex.Local) -> ex.Expr:
    return ex.Position(piece, ex.Contents(ex.Where(piece, piece.type.table), piece.type.table))


def _is_one_of(value: ex.Expr, values: tuple[int, ...]) -> ex.Expr:
    return contains(ex.Const(values, NUMBER.listed), value)


def _is_held(piece: ex.Local, holder: ex.Expr, is_ordered: bool) -> ex.Expr:
    if not holder.type.is_list:
        return ex.Compare("==", piece, holder)
    position = ex.Position(piece, holder)
    return position if is_ordered else ex.Compare(">", position, ex.ZERO)
