"""Whether the next thing that everyone sees shows which way a branch went."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.inference.paths import CONTROL, Paths, Point
from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

_ANYTHING = "anything"
"""An event that may look like any other."""
_QUESTION = "question"
"""Until it is answered, the others do not know which question it is."""


class Trace(NamedTuple):
    """The events that one instruction may give. Those that differ can be told apart by anyone."""

    events: frozenset[Hashable] = frozenset()
    is_sure: bool = False


class Traces:
    def __init__(self, paths: Paths, has_a_turn: Callable[[int, int], bool]) -> None:
        """`has_a_turn` says whether the loop at a position of a routine has at least one item."""
        self._paths, self._flow, self._has_a_turn = paths, paths.flow, has_a_turn
        self.is_told_apart = cache(self._is_told_apart)

    def of(self, point: Point) -> Trace:
        def trace(event: Hashable, is_sure: bool) -> Trace:
            return Trace(frozenset((event,)), is_sure)

        paths = self._paths
        if move := paths.move(step := paths.step(point)):
            routes = frozenset(
                product(paths.zones(point, move.piece), paths.zones(point, move.zone))
            )
            return Trace(routes, True) if routes else trace(_ANYTHING, True)
        match step:
            case ins.Ask():
                return trace(_QUESTION, is_always_asked(step))
            case ins.Say():
                texts = frozenset(("say", parts) for parts in step.phrase.text.versions.values())
                return Trace(texts, step.audience is None)
            case ins.Show():
                has_piece = isinstance(step.pieces, ex.MakeList) and bool(step.pieces.items)
                return trace(ins.Show, has_piece and step.audience is None)
            case ins.Store() | ins.Disclose():
                changes = isinstance(step, ins.Store) and _adds_a_constant(step)
                is_declared = paths.program.variables[step.variable].name
                is_sure = changes and self._is_on_view(step.variable)
                return trace(step.variable, is_sure) if is_declared else Trace()
            case ins.Roll():
                return trace(ins.Roll, step.audience is None)
            case ins.Shuffle() | ins.End():
                return trace(type(step), True)
        is_quiet = isinstance(step, CONTROL) and not paths.is_too_deep(point)
        return Trace() if is_quiet else trace(_ANYTHING, True)

    def _is_on_view(self, variable: int) -> bool:
        family = self._paths.program.variables[variable]
        is_open = family.shown and family.seen_by == "everyone"
        return bool(family.name) and is_open and not family.is_on_pieces

    def _is_told_apart(self, routine: int, at: int) -> bool:
        ways = [Point(routine, n) for n in self._flow.graph(routine).successors[at]]
        if self._differ([self._first_events(way) for way in ways]):
            return True
        return len(ways) == 2 and any(
            self._passes_over(Point(routine, at), *pair) for pair in (ways, ways[::-1])
        )

    @staticmethod
    def _differ(ways: list[set[Hashable]]) -> bool:
        is_clear = all(_ANYTHING not in events for events in ways)
        return is_clear and all(a.isdisjoint(b) for a, b in combinations(ways, 2))

    def _passes_over(self, test: Point, asking: Point, skipping: Point) -> bool:
        """Whether one way asks a player at once, and the other can only ask by this test again.

        With nothing seen to change, the test would go the same way for the same player. So if the
        question that comes is theirs, it was not skipped.
        """
        paths, graph = self._paths, self._flow.graph(test.routine)
        step, way = paths.step(test), self._until_seen(asking)
        questions = [each for each in map(paths.step, way) if not isinstance(each, CONTROL)]
        if not isinstance(step, ins.JumpUnless) or any(p != asking.moved(p.at) for p in way):
            return False
        if not all(isinstance(each, ins.Ask) and is_always_asked(each) for each in questions):
            return False
        players = {unwrapped(each.player) for each in questions if isinstance(each, ins.Ask)}
        if len(players) != 1 or not isinstance(player := players.pop(), ex.Local):
            return False
        if any(player.slot in written_slots(paths.step(point)) for point in way):
            return False

        def is_fixed(at: int, node: ex.Expr) -> bool:
            """Whether only the player and the table decide it."""
            loads = (each for each in self._flow.effects.readers(node) if type(each) is ex.Load)
            names = {part.slot for part in ex.walk(node) if type(part) is ex.Local}
            return all(self._is_on_view(load.variable) for load in loads) and all(
                slot == player.slot or not graph.writers(slot) or is_just_set(at - 1, slot)
                for slot in names
            )

        def is_just_set(at: int, slot: int) -> bool:
            step = graph.code[at]
            if graph.before(at + 1) != [at] or not isinstance(step, ins.SetLocal):
                return False
            if step.slot == slot:
                return is_fixed(at, step.value)
            return step.slot != player.slot and is_just_set(at - 1, slot)

        others = self._first_events(skipping, test)
        return is_fixed(test.at, step.condition) and self._differ([others, {_QUESTION}])

    def _first_events(self, start: Point, stop: Point | None = None) -> set[Hashable]:
        return {event for point in self._until_seen(start, stop) for event in self.of(point).events}

    def _until_seen(self, start: Point, stop: Point | None = None) -> list[Point]:
        """All that may run up to the first sure event. It goes no further from `stop`."""

        def onward(point: Point) -> Iterator[Point]:
            if self.of(point).is_sure or (stop and point[:2] == stop[:2]):
                return
            for following in self._paths.after(point):
                is_entered = following == point.moved(point.at + 1)
                is_loop = is_entered and isinstance(self._paths.step(following), ins.Next)
                has_turn = is_loop and self._has_a_turn(following.routine, following.at)
                yield following.moved(following.at + 1) if has_turn else following

        return reachable([start], onward)


def is_always_asked(step: ins.Ask) -> bool:
    """A question with one answer may be skipped, and then nobody hears of it."""

    def fewest(field: ins.Field) -> int:
        values = field.source.value if isinstance(field.source, ex.Const) else None
        return len(set(values)) if isinstance(values, tuple) and field.type.base != "piece" else 0

    free = (branch for branch in step.branches if not (branch.condition or branch.where))
    return step.even_if_forced or sum(prod(map(fewest, branch.fields)) for branch in free) > 1


def _adds_a_constant(step: ins.Store) -> bool:
    match step.value:
        case ex.Arithmetic("+" | "-", ex.Load(variable, address), ex.Const(amount)):
            return bool(amount) and (variable, address) == (step.variable, step.address)
    return False
