"""All that each field of an answer could ever be. That gives every answer a fixed number."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import inf, prod

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, Scope, union
from ruleengine.program.analysis.value_flow import Use, ValueFlow, filtered, is_same
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir import prices
from ruleengine.program.ir.model import Family, Program, family_at, names_a_player


@dataclass(frozen=True, slots=True)
class Domain:
    """A field's values. For pieces, these are the faces, each as often as it has copies."""

    values: range | tuple[int, ...]
    blind_zones: tuple[int, ...] = ()
    """Where a piece may be picked unseen. Each has as many slots as there are pieces."""
    is_typed: bool = False
    """A wide number, whose values all share one id. The adapters then ask for its digits."""
    is_price: bool = False
    """It follows from the other fields, so its values all share one id too."""

    @property
    def size(self) -> int:
        return len(self.values) * (1 + len(self.blind_zones))

    def seen(self, value: int, copy: int = 0) -> int:
        return 0 if self.is_typed or self.is_price else self.values.index(value) + copy

    def blind(self, zone: int, slot: int) -> int:
        return len(self.values) * (1 + self.blind_zones.index(zone)) + slot


class Domains:
    """Each kind of answer has a block of numbers, one for each combination of its fields."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._flow = ValueFlow(program)
        self._intervals = Intervals(program, self._flow)
        uses: dict[Hashable, list[tuple[int, ins.Ask, ins.Branch]]] = {}
        for routine, _, step in self._flow.questions:
            for branch in step.branches:
                uses.setdefault(_kind(step, branch), []).append((routine, step, branch))
        fields = [
            tuple(self._domain(used, number) for number in range(len(used[0][2].fields)))
            for used in uses.values()
        ]
        sizes = (prod(domain.size for domain in domains) for domains in fields)
        *starts, self.first_digit = accumulate(sizes, initial=0)
        has_digits = any(domain.is_typed for domains in fields for domain in domains)
        self.count = self.first_digit + 10 * has_digits
        self._blocks = dict(zip(uses, zip(starts, fields, strict=True), strict=True))

    def block(self, step: ins.Ask, branch: ins.Branch) -> tuple[int, tuple[Domain, ...]]:
        """The first number of this kind of answer, and the domain of each field."""
        return self._blocks[_kind(step, branch)]

    def _domain(self, uses: list[tuple[int, ins.Ask, ins.Branch]], number: int) -> Domain:
        program, first = self.program, uses[0][2]
        field = first.fields[number]
        if prices.money_of(field):
            return Domain(range(1), is_price=True)
        table = field.type.table
        match field.type.base:
            case "bool":
                return Domain(range(2))
            case "player":
                return Domain(range(program.players))
            case "row":
                sources = [branch.fields[number].source for _, _, branch in uses]
                return Domain(_rows(program, table, sources))
            case "zone":
                return Domain(tuple(zone for f in self._holding(table) for zone in f.slots))
            case "piece":
                blind = {
                    zone
                    for routine, step, branch in uses
                    if not step.look
                    for family in self._unseen(
                        Use(routine, 0, branch.fields[number].source), table, (step.player,)
                    )
                    for zone in family.slots
                }
                faces = sorted(program.faces[piece] for piece in program.tables[table].pieces)
                return Domain(tuple(faces), tuple(sorted(blind)))
        bounds = union(self._bounds(routine, branch, number) for routine, _, branch in uses)
        is_endless = bounds.low == -inf or bounds.high == inf
        for _, step, branch in uses:
            if branch.wide and branch.wide.field == number and (step.is_always_wide or is_endless):
                return Domain(range(1), is_typed=True)
        if bounds.is_empty:
            return Domain(range(0))
        if is_endless:
            too_large = problem(
                "unbounded-answer",
                "cannot number the answers: nothing says how large `{name}` can be",
                name=field.name,
            )
            too_small = problem(
                "unbounded-answer",
                "cannot number the answers: nothing says how small `{name}` can be",
                name=field.name,
            )
            hint = msg(
                "give this `ask` its bounds, such as `range: {{{name}: 0..20}}`", name=field.name
            )
            raise error(first.place, too_large if bounds.high == inf else too_small, hint)
        return Domain(range(int(bounds.low), int(bounds.high) + 1))

    def _bounds(self, routine: int, branch: ins.Branch, number: int) -> Interval:
        if declared := branch.fields[number].bounds:
            return Interval(*declared)
        try:
            return self._intervals.fields(branch, Scope(routine))[number]
        except RecursionError:  # Hundreds of values, each made from the last.
            return ANY

    def _holding(self, table: int) -> list[Family]:
        return [
            family
            for family in self.program.zones
            if family.type.table == table and not family.is_reserve
        ]

    def _unseen(
        self, use: Use, table: int, own: tuple[ex.Expr, ...], inside: tuple[int, ...] = ()
    ) -> Iterator[Family]:
        """The zones where these pieces may lie unseen by the player who picks.

        Each of `own` is that player, or a name whose pieces are already counted. `inside` lists the
        calls that led here. Action ids depend on the result, so it must not be made tighter.
        """
        parts: list[Use] | None = None
        match node := use.node:
            case ex.Contents() | ex.Top() if family := family_at(self.program.zones, node.zone):
                if family.seen_by != "everyone" and not _is_hand_of(family, node.zone, own):
                    yield family
                return
            case ex.Lookup() if names_a_player(self.program, node):
                return
            case ex.Fold() if ex.is_local(node.body, node.slot):
                parts = [use.part(node.source)]
            case ex.Let():
                parts = [use.part(node.value), use.part(node.body)]
                own = (*own, ex.Local(node.slot, node.value.type))
            case ex.Local() if _is_among(node, own):
                return
            case ex.Local() if inside:
                # A pure routine's own locals are worked out afresh, so no piece has moved since.
                graph = self._flow.graph(use.routine)
                match graph.writers(node.slot):
                    case [at] if at != ENTRY and isinstance(graph.code[at], ins.SetLocal):
                        parts = self._flow.assigned(use.routine, at, node.slot)
            case ex.Call() if self.program.routines[node.routine].kind == "set_search":
                return  # It only filters the list beside it.
            case ex.Call() if node.routine not in inside:
                graph = self._flow.graph(node.routine)
                own = tuple(
                    ex.Local(slot, argument.type)
                    for slot, argument in enumerate(node.arguments)
                    if _is_among(argument, own) and graph.writers(slot) == [ENTRY]
                )
                inside, parts = (*inside, node.routine), self._flow.results(node.routine)
            case ex.Fold() | ex.Either() | ex.Item() | ex.Concat() | ex.MakeList() | ex.Need():
                parts = list(self._flow.inputs(use))
        if parts is None:
            yield from (f for f in self._holding(table) if f.seen_by != "everyone")
        for part in parts or ():
            yield from self._unseen(part, table, own, inside)


def _rows(program: Program, table: int, sources: list[ex.Expr]) -> range | tuple[int, ...]:
    """All the table's rows, or just those of the fixed lists that a board's places are picked from.

    Other tables, and those under `grids`, keep the numbers that they have always had.
    """
    every, listed = range(len(program.tables[table].ids)), set[int]()
    if not program.tables[table].board or table in program.hints.grids:
        return every
    for source in sources:
        while (whole := filtered(source)) is not None:
            source = whole
        if not isinstance(source, ex.Const) or not isinstance(source.value, tuple):
            return every
        listed.update(row for row in source.value if row in every)
    return every if len(listed) == len(every) else tuple(sorted(listed))


def _kind(step: ins.Ask, branch: ins.Branch) -> Hashable:
    return step.id, branch.name, tuple(field.type for field in branch.fields)


def _is_among(node: ex.Expr, others: tuple[ex.Expr, ...]) -> bool:
    return any(is_same(node, other) for other in others)


def _is_hand_of(family: Family, zone: ex.Expr, players: tuple[ex.Expr, ...]) -> bool:
    if family.seen_by != "owner":
        return False
    if isinstance(zone, ex.Const) and isinstance(zone.value, int):
        return _is_among(ex.Const(family.owner(zone.value, "player") or 0), players)
    return (
        isinstance(zone, ex.Address)
        and len(zone.terms) == len(family.axes)
        and family.axes[0].type.base == "player"
        and _is_among(zone.terms[0], players)
    )
