"""Whether the turns of a loop, or the triggers of one event, give the same result in any order.

The order of narration and of dice does not count. Anything else that is not plainly harmless does.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.program.analysis.effects import Footprint, Site
from ruleengine.program.analysis.faces import value_for_face
from ruleengine.program.analysis.locations import NOWHERE, Locations, Zones
from ruleengine.program.analysis.specialisation import SpecialisedLoop
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RowRef

_UPDATES = {"+": "+", "-": "+", "*": "*", "min": "min", "max": "max"}
"""Operators that commute with those of the same group."""


class Traces(NamedTuple):
    """Where a loop that otherwise commutes leaves its order behind."""

    zones: Zones
    """It moves pieces to these."""
    lists: frozenset[Use]
    """It appends, by these expressions."""


class Commutativity:
    def __init__(self, flow: ValueFlow, locations: Locations) -> None:
        self._flow, self._program, self._locations = flow, flow.program, locations
        self._effects = flow.effects

    def of_loop(self, routine: int, at: int) -> Traces | None:
        """For the loop whose `Next` is at that position. `None` if its order matters in itself."""
        routines = self._program.routines
        head = routines[routine].code[at]
        assert isinstance(head, ins.Next)
        body, faces = range(at + 1, head.target), self.faces_kept(routine, at)
        barred = self._other_rows(routines[routine].locals[head.slot].table, faces)

        def may_run(number: int) -> bool:
            return routines[number].kind != "field" or routines[number].origin.row not in barred

        def is_direct(number: int) -> bool:
            return may_run(number) and routines[number].kind != "move_event"

        whole, direct = (self._effects.of_code(routine, body, f) for f in (may_run, is_direct))
        traces = self._traces(routine, body, whole, direct)
        if traces is None and faces is not None:
            loop = SpecialisedLoop(self._flow, Site(routine, at, head), whole, faces)
            return self._traces(routine, body, loop.footprint(may_run), loop.footprint(is_direct))
        return traces

    def _traces(
        self, routine: int, body: range, whole: Footprint, direct: Footprint
    ) -> Traces | None:
        """`direct` is the part of `whole` that no move's triggers lead to."""
        graph = self._flow.graph(routine)
        updates = [
            site
            for site in whole.sites[: len(body)]
            if isinstance(site.step, ins.SetLocal)
            and any(writer not in body for writer in graph.writers(site.step.slot))
        ]
        if not body or whole.asks or self._stops_early(whole, body):
            return None
        if not self._writes_commute(whole, updates, len(body)):
            return None
        targets = self._move_targets(direct)
        writes = (*updates, *(site for site in whole.sites if isinstance(site.step, ins.Store)))
        lists = (Use(r, n, part) for r, n, step in writes for part in ex.operands(step))
        appended = frozenset(use for use in lists if isinstance(use.node, ex.Concat))
        return None if targets is None else Traces(targets, appended)

    def rival_triggers(self) -> Iterator[set[RowRef]]:
        """For each event whose triggers do not commute, the rows that have one."""
        events: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number, routine in enumerate(self._program.routines):
            if routine.kind == "trigger" and routine.origin.row and routine.origin.trigger:
                events[routine.origin.trigger.timing, routine.origin.trigger.event].append(number)
        for numbers in events.values():
            rows = {row for n in numbers if (row := self._program.routines[n].origin.row)}
            if len(rows) > 1 and not self._triggers_commute(numbers):
                yield rows

    def _triggers_commute(self, numbers: list[int]) -> bool:
        routines = self._program.routines
        trigger = routines[numbers[0]].origin.trigger
        if trigger is None or trigger.timing == "instead":
            return False
        if trigger.timing == "modify":
            ways = {
                _update(use.node, ex.Local(routines[n].parameters - 1, use.node.type))
                for n in numbers
                for use in self._flow.results(n)
            }
            return len(ways) == 1 and None not in ways
        footprints = {number: self._effects.of_routine(number) for number in numbers}
        acting = {n for n, each in footprints.items() if each.asks or _does(each, ins.Move)}
        looking = (
            {n for n, each in footprints.items() if _counts_pieces(each)} if acting else acting
        )
        sites = {site[:2]: site for each in footprints.values() for site in each.sites}
        is_alone = len({routines[n].origin.row for n in acting | looking}) < 2
        return is_alone and self._writes_commute(Footprint(tuple(sites.values())), [], 0)

    def _stops_early(self, footprint: Footprint, body: range) -> bool:
        """A search that only returns one constant on finding something does not count."""
        own = [site.step for site in footprint.sites[: len(body)]]
        if any(not body.start - 1 <= n < body.stop for step in own for n in ins.targets(step)):
            return True
        results = {step.value for step in own if isinstance(step, ins.Return)}
        is_search = len(results) == 1 and all(r is None or isinstance(r, ex.Const) for r in results)
        return bool(results) and (not is_search or _does(footprint, ins.Store, ins.Move))

    def _writes_commute(self, footprint: Footprint, updates: list[Site], own: int) -> bool:
        """Each thing written is updated in one commutative way, and read for nothing else.

        `updates` set locals that outlast one turn. The first `own` sites are in their routine.
        """
        writes: list[tuple[Hashable, ex.Expr, ex.Expr]] = []
        for _, _, step in footprint.sites:
            if type(step) is ins.Store and self._is_shared(step.variable):
                stored = ex.Load(step.variable, step.address, step.value.type)
                writes.append((("variable", step.variable), step.value, stored))
        for _, _, step in updates:
            assert isinstance(step, ins.SetLocal)
            writes.append((("local", step.slot), step.value, ex.Local(step.slot, step.value.type)))
        ways: defaultdict[Hashable, set[Hashable]] = defaultdict(set)
        reads: Counter[Hashable] = Counter()
        for key, value, old in writes:
            ways[key].add(_update(value, old))
            reads[key] -= not isinstance(value, ex.Const)
        for index, site in enumerate(footprint.sites if ways else ()):
            for part in self._reads(site):
                if type(part) is ex.Load:
                    reads["variable", part.variable] += 1
                elif index < own and type(part) is ex.Local:
                    reads["local", part.slot] += 1
        return all(len(w) == 1 and None not in w and reads[key] <= 0 for key, w in ways.items())

    def _reads(self, site: Site) -> list[ex.Expr]:
        """Its expressions, unless it only narrates or checks."""
        step = site.step
        return [] if type(step) is ins.Say or type(step) is ins.Assert else step.expressions

    def _is_shared(self, variable: int) -> bool:
        """Not bookkeeping, the language's or a metric's, nor a field that each piece has."""
        family = self._program.variables[variable]
        is_field = any(axis.type.base == "piece" for axis in family.axes)
        is_idle = family.name in self._program.metrics and variable in self._idle_metrics
        return bool(family.name) and not is_field and not is_idle

    @cached_property
    def _idle_metrics(self) -> set[int]:
        """The variables that are metrics, and that no rule reads except to update them."""
        program = self._program
        idle = {n for n, family in enumerate(program.variables) if family.name in program.metrics}
        for step in [step for routine in program.routines for step in routine.code]:
            own = step.variable if type(step) is ins.Store else None
            for part in (replace(step, metrics=()) if type(step) is ins.End else step).expressions:
                if type(part) is ex.Load and part.variable != own:
                    idle.discard(part.variable)
        return idle

    def _move_targets(self, footprint: Footprint) -> Zones | None:
        """`None` if it deals, or looks into a zone that it changes."""
        targets = changed = read = NOWHERE
        for site in footprint.sites:
            routine, at, step = site
            if move := move_made(self._program, step):
                targets |= self._locations.of(Use(routine, at, move.zone))
                changed |= targets | self._locations.of(Use(routine, at, move.piece))
            for part in self._reads(site):
                if type(part) is ex.Contents or type(part) is ex.Top:
                    read |= self._locations.of(Use(routine, at, part))
        return None if read & changed else targets

    def faces_kept(self, routine: int, at: int) -> set[int] | None:
        """The faces that the `if` of the loop at that `Next` may let through, if it has one."""
        head, test = self._program.routines[routine].code[at : at + 2]
        assert isinstance(head, ins.Next)
        type_ = self._program.routines[routine].locals[head.slot]
        if type_.base != "piece" or not isinstance(test, ins.JumpUnless) or test.target != at:
            return None
        faces = {self._program.faces[piece] for piece in self._program.tables[type_.table].pieces}
        tested = partial(value_for_face, self._program, test.condition, head.slot)
        return {face for face in faces if tested(face) != 0}

    def _other_rows(self, kind: int, faces: set[int] | None) -> set[RowRef]:
        if faces is None:
            return set()
        table = self._program.tables[kind]
        kept = {face % len(table.ids) for face in faces}
        return {RowRef(table.name, id_) for row, id_ in enumerate(table.ids) if row not in kept}


def _update(value: ex.Expr, old: ex.Expr) -> Hashable:
    """Equal for ways of making `value` from `old` that commute. `None` if it is no such way."""
    match value:
        case ex.Const():
            return value.value
        case ex.Arithmetic(op, left) if _is_old(left, old):
            return _UPDATES.get(op)
        case ex.Concat(left) if _is_old(left, old):
            return "append"
    return None


def _is_old(node: ex.Expr, old: ex.Expr) -> bool:
    match unwrapped(node), old:
        case ex.Load() as one, ex.Load() as other:
            return (one.variable, one.address) == (other.variable, other.address)
        case ex.Local(slot), _:
            return ex.is_local(old, slot)
    return False


def _does(footprint: Footprint, *kinds: type) -> bool:
    return any(isinstance(site.step, kinds) for site in footprint.sites)


def _counts_pieces(footprint: Footprint) -> bool:
    return any(isinstance(part, ex.Contents | ex.Top) for part in footprint.readers)
