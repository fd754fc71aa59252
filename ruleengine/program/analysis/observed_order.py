"""The zones and the lists whose order some rule can observe.

Order is observed by `top`, `[n]`, `position`, `first`, a tie in `with_most`, a comparison of
lists, or a loop whose turns do not commute. From there a backward slice finds the zones that the
list was made from, and then the zones whose pieces are moved into those and not shuffled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ruleengine.program.analysis.commutativity import Commutativity, Traces
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.faces import keeps_one_face
from ruleengine.program.analysis.locations import EVENT_KINDS, NOWHERE, Locations, Zones
from ruleengine.program.analysis.value_flow import Use, ValueFlow, filtered, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

_NOT_RULES = frozenset((ins.Say, ins.Assert))
_LOOKS = frozenset((ex.Compare, ex.Fold, ex.Top, ex.Item, ex.Position, ex.Where))
"""Only these can look at the order of a list, or at which piece is which."""


class ObservedOrder:
    """Only the rules count: not invariants, strategies, scenarios, narration or how a piece shows.

    The order in which triggers run is left to `Commutativity.rival_triggers`.
    """

    def __init__(self, flow: ValueFlow, locations: Locations) -> None:
        self._flow, self._program, self._locations = flow, flow.program, locations
        self._made_from: FixedPoint[Use, Zones] = FixedPoint(self._zones_behind, NOWHERE)
        self._lists: set[Use] = set()
        self._zones: Zones = NOWHERE
        """Those in which the place of any piece may be observed."""
        self._faces: defaultdict[int, set[int]] = defaultdict(set)
        """By zone: the faces whose order among themselves a filtered loop observes."""
        self._commutativity = Commutativity(flow, locations)
        self._steps = list(self._rules())
        self._unjudged: list[Use] = []
        """The lists of the loops that have not been looked into yet."""
        self._commuting: list[tuple[Use, Traces]] = []
        for number, at, step in self._steps:
            if not _LOOKS.isdisjoint(map(type, step.expressions)):
                lists = [Use(number, at, part) for part in self._observed_in(step)]
                self._observe(use for use in lists if not self._is_just_shuffled(use))
            if type(step) is ins.Next:
                type_ = self._program.routines[number].locals[step.items]
                self._unjudged.append(Use(number, at, ex.Local(step.items, type_)))

    def among(self, zones: Zones) -> Zones:
        """Those of the zones whose order is observed. Only loops that bear on them are judged."""
        self._judge_loops(zones)
        return zones & self._zones

    def faces_in(self, zone: int) -> tuple[int, ...]:
        """For a zone that `among` left out, the faces whose places are observed all the same."""
        return tuple(sorted(self._faces.get(zone, ())))

    def _faces_looped(self, items: Use) -> set[int] | None:
        """The faces that the loop keeps, if it filters a zone's own contents."""
        is_zone = all(isinstance(use.node, ex.Contents) for use in self._flow.inputs(items))
        return self._commutativity.faces_kept(items.routine, items.at) if is_zone else None

    def _judge_loops(self, zones: Zones | None) -> None:
        """With `None`, every loop over pieces or over what was made from a zone."""

        def bears(items: Use) -> bool:
            if zones is None:
                return items.node.type.base == "piece" or bool(self._made_from[items])
            return bool(self._made_from[items] & zones - self._zones)

        while True:
            wider = self._widened(zones)
            zones, is_steady = wider, wider == zones
            if not (batch := list(filter(bears, self._unjudged))) and is_steady:
                break
            judged = set(batch)
            self._unjudged = [items for items in self._unjudged if items not in judged]
            for items in batch:
                if (traces := self._commutativity.of_loop(items.routine, items.at)) is None:
                    self._observe([items], self._faces_looped(items))
                    continue
                kept = traces.zones - self._shuffled_next(items, traces.zones)
                self._commuting.append((items, traces._replace(zones=kept)))
        while fresh := [
            items
            for items, traces in self._commuting
            if items not in self._lists
            and (traces.zones & self._zones.union(self._faces) or traces.lists & self._lists)
        ]:
            self._observe(fresh)

    def _widened(self, zones: Zones | None) -> Zones | None:
        """With the zones that loops move their pieces to. `None` if a loop lists those pieces."""
        for items, traces in self._commuting:
            if zones is not None and self._made_from[items] & zones:
                zones = None if traces.lists else zones | traces.zones
        return zones

    def of_variable(self, variable: int) -> bool:
        self._judge_loops(None)
        nodes = (use.node for use in self._lists)
        return any(isinstance(node, ex.Load) and node.variable == variable for node in nodes)

    def of_local(self, routine: int, slot: int) -> bool:
        self._judge_loops(None)
        return any(use.routine == routine and ex.is_local(use.node, slot) for use in self._lists)

    def _rules(self) -> Iterator[tuple[int, int, ins.Instruction]]:
        routines = self._program.routines

        def callees(number: int) -> list[int]:
            code, calls = routines[number].code, routines[number].calls
            return [call.routine for at, call in calls if type(code[at]) not in _NOT_RULES]

        for number in reachable([self._program.main], callees):
            # An event's own loops and searches are over its triggers. A set's test is also
            # in the question that asks for it.
            if routines[number].kind not in (*EVENT_KINDS, "set_search"):
                for at, step in enumerate(routines[number].code):
                    if type(step) not in _NOT_RULES:
                        yield number, at, step

    def _observed_in(self, step: ins.Instruction) -> Iterator[ex.Expr]:
        pending = _looks_in(step)
        while pending:
            match node := pending.pop():
                case ex.Compare(_, ex.Position() as search, ex.Const(0)):
                    pending += _looks_in(search)  # Only asks whether it is there.
                    continue
                case ex.Fold(source=ex.Range()) if whole := filtered(node):
                    pending.append(whole)
                    continue
                case ex.Fold(source=ex.Kernel(), body=ex.Item(items)):
                    pending += [*_looks_in(node.source), items]  # Grouping goes by keys.
                    continue
                case ex.Top():
                    yield ex.Contents(node.zone, node.table)
                case ex.Item() | ex.Position():
                    yield node.items
                case ex.Fold("first" | "least" | "most") if not self._finds_any_copy(node):
                    yield node.source
                case ex.Compare() if node.left.type.is_list:
                    yield from (node.left, node.right)
            pending += _looks_in(node)

    @cached_property
    def _singled_out(self) -> set[int]:
        """The kinds whose pieces have fields, or are compared, looked for or located."""
        types = [axis.type for family in self._program.variables for axis in family.axes]
        steps = (s for _, _, s in self._steps if not _LOOKS.isdisjoint(map(type, s.expressions)))
        pending = [part for step in steps for part in _looks_in(step)]
        while pending:
            match node := pending.pop():
                case ex.Fold(source=ex.Range()) if whole := filtered(node):
                    pending.append(whole)
                    continue
                case ex.Compare() if not isinstance(node.right, ex.Const):
                    types.append(node.left.type)
                case ex.Position(piece) | ex.Where(piece):
                    types.append(piece.type)
            pending += _looks_in(node)
        return {type_.table for type_ in types if type_.base == "piece"}

    def _finds_any_copy(self, node: ex.Fold) -> bool:
        """Whether it keeps only copies of one piece, and no rule could care which comes first."""
        names_a_piece = node.op == "first" and isinstance(node.source, ex.Const)
        if node.condition is None or not keeps_one_face(self._program, node):
            return False
        return names_a_piece or node.source.type.table not in self._singled_out

    def _observe(self, lists: Iterable[Use], faces: set[int] | None = None) -> None:
        if not (fresh := [use for use in lists if use not in self._lists]):
            return
        zones = NOWHERE.union(*(self._made_from[use] for use in fresh))
        if faces is None:
            self._zones |= zones
        else:
            for zone in zones:
                self._faces[zone] |= faces
        self._lists.update(
            reachable(fresh, lambda use: (u for u in self._ordered_by(use) if u not in self._lists))
        )

    def _zones_behind(self, use: Use) -> Zones:
        is_pieces = isinstance(use.node, ex.Const) and use.node.type.base == "piece"
        if is_pieces or isinstance(use.node, ex.Contents):
            return self._locations.of(use)
        return NOWHERE.union(*(self._made_from[each] for each in self._ordered_by(use)))

    def _ordered_by(self, use: Use) -> list[Use]:
        """The lists whose order this one takes over."""
        match node := use.node:
            case ex.Fold("list") if self._finds_any_copy(node):
                return []
            case ex.Fold() if whole := filtered(node):
                return [use.part(whole)]
            case ex.Fold("sort") if ex.is_local(unwrapped(node.body), node.slot):
                return []
            case ex.Fold():
                return [use.part(part) for part in (node.source, node.body) if part.type.is_list]
        return [each for each in self._flow.inputs(use) if each.node.type.is_list]

    def _is_just_shuffled(self, use: Use) -> bool:
        """Whether it is a zone that has been shuffled since anyone was last asked anything."""
        if not isinstance(use.node, ex.Contents):
            return False
        graph, zone = self._flow.graph(use.routine), use.node.zone
        if isinstance(zone, ex.Local) and len(writers := graph.writers(zone.slot)) == 1:
            setter = graph.code[writers[0]] if writers != [ENTRY] else None
            zone = setter.value if isinstance(setter, ins.SetLocal) else zone

        def shuffles(at: int) -> bool:
            return isinstance(step := graph.code[at], ins.Shuffle) and step.zone == zone

        def interrupts(at: int) -> bool:
            step = graph.code[at]
            return isinstance(step, ins.Ask | ins.Invoke) and not move_made(self._program, step)

        since = reachable(graph.before(use.at), lambda n: () if shuffles(n) else graph.before(n))
        return ENTRY not in since and not any(map(interrupts, since))

    def _shuffled_next(self, loop: Use, zones: Zones) -> Zones:
        """Those of the zones that are sure to be shuffled after the loop, before any look."""
        routine, graph = loop.routine, self._flow.graph(loop.routine)
        (start,) = ins.targets(graph.code[loop.at])

        def is_shuffled(zone: int) -> bool:
            def shuffles(at: int) -> bool:
                step = graph.code[at] if at < graph.exit else None
                return isinstance(step, ins.Shuffle) and self._locations.of(
                    Use(routine, at, step.zone)
                ) == {zone}

            before = reachable([start], lambda at: () if shuffles(at) else graph.successors[at])
            return all(at < graph.exit and self._is_blind(graph.code[at]) for at in before)

        return frozenset(filter(is_shuffled, zones))

    def _is_blind(self, step: ins.Instruction) -> bool:
        if isinstance(step, ins.Ask | ins.End | ins.Invoke) and not move_made(self._program, step):
            return False
        return next(self._observed_in(step), None) is None


def _looks_in(node: ins.Instruction | ex.Expr) -> list[ex.Expr]:
    """The outermost of the `_LOOKS` inside the node."""
    found, pending = [], ex.operands(node)
    for part in pending:
        if type(part) in _LOOKS:
            found.append(part)
        elif part.CHILDREN:
            pending += ex.operands(part)
    return found
