"""All that each field of an answer could ever be. That gives every answer a fixed number."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import inf, prod

from msgspec.structs import replace

from ruleengine.diagnostics import error
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, Scope, union
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at
from ruleengine.program.ir.values import NUMBER


@dataclass(frozen=True, slots=True)
class Domain:
    """A field's values. For pieces, these are the faces, each as often as it has copies."""

    values: range | tuple[int, ...]
    blind_zones: tuple[int, ...] = ()
    """Where a piece may be picked unseen. Each has as many slots as there are pieces."""

    @property
    def size(self) -> int:
        return len(self.values) * (1 + len(self.blind_zones))

    def seen(self, value: int, copy: int = 0) -> int:
        return self.values.index(value) + copy

    def blind(self, zone: int, slot: int) -> int:
        return len(self.values) * (1 + self.blind_zones.index(zone)) + slot


class Domains:
    """Each kind of answer has a block of numbers, one for each combination of its fields."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._intervals = Intervals(program)
        uses: dict[Hashable, list[tuple[int, ins.Ask, ins.Branch]]] = {}
        for index, routine in enumerate(program.routines):
            for step in routine.code:
                if isinstance(step, ins.Ask):
                    for branch in step.branches:
                        uses.setdefault(_kind(step, branch), []).append((index, step, branch))
        fields = [
            tuple(self._domain(used, number) for number in range(len(used[0][2].fields)))
            for used in uses.values()
        ]
        sizes = (prod(domain.size for domain in domains) for domains in fields)
        *starts, self.count = accumulate(sizes, initial=0)
        self._blocks = dict(zip(uses, zip(starts, fields, strict=True), strict=True))

    def block(self, step: ins.Ask, branch: ins.Branch) -> tuple[int, tuple[Domain, ...]]:
        """The first number of this kind of answer, and the domain of each field."""
        return self._blocks[_kind(step, branch)]

    def _domain(self, uses: list[tuple[int, ins.Ask, ins.Branch]], number: int) -> Domain:
        program, first = self.program, uses[0][2]
        field = first.fields[number]
        table = field.type.table
        match field.type.base:
            case "bool":
                return Domain(range(2))
            case "player":
                return Domain(range(program.players))
            case "row":
                return Domain(range(len(program.tables[table].ids)))
            case "zone":
                return Domain(tuple(zone for f in self._holding(table) for zone in f.slots))
            case "piece":
                blind = {
                    zone
                    for _, step, branch in uses
                    if not step.look
                    for family in self._unseen(
                        branch.fields[number].source, table, {_untyped(step.player)}
                    )
                    for zone in family.slots
                }
                faces = sorted(program.faces[piece] for piece in program.tables[table].pieces)
                return Domain(tuple(faces), tuple(sorted(blind)))
        bounds = union(self._bounds(routine, branch, number) for routine, _, branch in uses)
        if bounds.is_empty:
            return Domain(range(0))
        if bounds.low == -inf or bounds.high == inf:
            size = "large" if bounds.high == inf else "small"
            raise error(
                first.place,
                f"cannot number the answers: nothing says how {size} `{field.name}` can be",
                f"give this `ask` its bounds, such as `range: {{{field.name}: 0..20}}`",
            )
        return Domain(range(int(bounds.low), int(bounds.high) + 1))

    def _bounds(self, routine: int, branch: ins.Branch, number: int) -> Interval:
        if declared := branch.fields[number].bounds:
            return Interval(*declared)
        try:
            return self._intervals.fields(branch, Scope(routine))[number]
        except RecursionError:  # Hundreds of values, each made from the last.
            return ANY

    def _holding(self, table: int) -> list[Family]:
        return [family for family in self.program.zones if family.type.table == table]

    def _unseen(
        self, node: ex.Expr, table: int, asked: set[ex.Expr], inside: tuple[int, ...] = ()
    ) -> Iterator[Family]:
        """The zones where these pieces may lie unseen. Each of `asked` is the player who picks."""
        parts: list[ex.Expr] | None = None
        match node:
            case ex.Contents() | ex.Top() if family := family_at(self.program.zones, node.zone):
                if family.seen_by != "everyone" and not _is_hand_of(family, node.zone, asked):
                    yield family
                return
            case ex.Fold() if node.op in ("sort", "least", "most") or ex.is_local(
                node.body, node.slot
            ):
                parts = [node.source]
            case ex.Fold():
                parts = [node.body]
            case ex.Let():
                parts = [node.value, node.body]
                asked = asked | {ex.Local(node.slot, NUMBER)}  # Its pieces are those of the value.
            case ex.Local() if _untyped(node) in asked:
                return
            case ex.Either():
                parts = [node.then, node.otherwise]
            case ex.Item():
                parts = [node.items]
            case ex.Concat() | ex.MakeList() | ex.Need():
                parts = list(ex.operands(node))
            case ex.Local() if inside:
                # A pure routine's own locals are worked out afresh, so no piece has moved since.
                routine = self.program.routines[inside[-1]]
                sets = [
                    s for s in routine.code if isinstance(s, ins.SetLocal) and s.slot == node.slot
                ]
                if len(sets) == 1 and _is_fresh(routine, node.slot):
                    parts = [sets[0].value]
            case ex.Call() if node.routine not in inside:
                code = self.program.routines[node.routine].code
                changed = {s.slot for s in code if isinstance(s, ins.SetLocal)}
                asked = {
                    ex.Local(slot, NUMBER)
                    for slot, argument in enumerate(node.arguments)
                    if _untyped(argument) in asked and slot not in changed
                }
                inside = (*inside, node.routine)
                parts = [s.value for s in code if isinstance(s, ins.Return) and s.value]
        if parts is None:
            yield from (f for f in self._holding(table) if f.seen_by != "everyone")
        for part in parts or ():
            yield from self._unseen(part, table, asked, inside)


def _kind(step: ins.Ask, branch: ins.Branch) -> Hashable:
    return step.id, branch.name, tuple(field.type for field in branch.fields)


def _untyped(node: ex.Expr) -> ex.Expr:
    return replace(node, type=NUMBER) if isinstance(node, ex.Local | ex.Const) else node


def _is_fresh(routine: ins.Routine, slot: int) -> bool:
    looped = any(isinstance(step, ins.Next) and step.slot == slot for step in routine.code)
    return slot >= routine.parameters and not looped


def _is_hand_of(family: Family, zone: ex.Expr, asked: set[ex.Expr]) -> bool:
    if family.seen_by != "owner":
        return False
    if isinstance(zone, ex.Const) and isinstance(zone.value, int):
        return ex.Const(family.owner(zone.value, "player") or 0) in asked
    return (
        isinstance(zone, ex.Address)
        and len(zone.terms) == len(family.axes)
        and family.axes[0].type.base == "player"
        and _untyped(zone.terms[0]) in asked
    )
