"""What every seat can tell of how the rules ran, from the events that they all see.

A test of a secret may leave no trace, as in `limit = 2 if ace in p.hand`. Nothing may be concluded
from such a test, nor from the steps after it until a question shows where play has got to.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE

_DEEPEST_CALL = 4
_ANYTHING = "anything"
"""An event that may look like any other."""
_CONTROL = (*ins.PURE_INSTRUCTIONS, ins.Invoke)


class _Signal(NamedTuple):
    """The events that one instruction may give. Those that differ can be told apart by anyone."""

    events: frozenset[Hashable] = frozenset()
    is_sure: bool = False


class _Point(NamedTuple):
    routine: int
    at: int
    callers: tuple[tuple[int, int], ...] = ()
    """The calls that the walk has entered."""


class Signals:
    """Errs towards saying that the seats cannot tell."""

    def __init__(self, flow: ValueFlow, has_a_turn: Callable[[int, int], bool]) -> None:
        """`has_a_turn` says whether the loop at a position of a routine has at least one item."""
        self._flow, self._program, self._has_a_turn = flow, flow.program, has_a_turn
        self._secrets = Secrets(flow.program, flow)
        self._locations = self._secrets.locations
        self.hidden_kinds = {self._program.zones[n].type.table for n in self._locations.hidden}
        self._public_calls: dict[int, bool] = {}
        self.is_told_apart = cache(self._is_told_apart)
        self.is_followed = cache(self._is_followed)

    def rides_on_hidden_pieces(self, family: Family) -> bool:
        return any(
            a.type.base == "piece" and a.type.table in self.hidden_kinds for a in family.axes
        )

    def is_public_variable(self, variable: int) -> bool:
        is_declared = bool(self._program.variables[variable].name)
        return is_declared and not self._secrets.holds_secret(variable)

    def is_public(self, routine: int, at: int, node: ex.Expr) -> bool:
        """Whether a seat that knows that play is at that instruction knows the value there."""
        return not self._secrets.is_secret(Use(routine, at, node)) and self._is_call_public(routine)

    def is_heard(self, routine: int, at: int) -> bool:
        """Whether everyone knows that it was the `Ask` at that position that got its answer."""
        step = self._program.routines[routine].code[at]
        assert isinstance(step, ins.Ask)
        if step.secret or step.continues or (routine, at) in self._in_together:
            return False
        return self._ids[step.id] == 1 or self.is_followed(routine, at)

    def shows_next(self, routine: int, at: int, slot: int) -> bool:
        """Whether the piece in the local is the next one shown to all, before any question."""
        states = [(_Point(routine, at), frozenset((slot,)))]
        for point, holders in states:
            step = self._step(point)

            def is_it(node: ex.Expr, holders: frozenset[int] = holders) -> bool:
                return any(ex.is_local(unwrapped(node), slot) for slot in holders)

            if move := self._move(step):
                if not (is_it(move.piece) and self._is_face_up(point, move)):
                    return False
                continue
            match step:
                case ins.Show(pieces=ex.MakeList((piece,)), audience=None) if is_it(piece):
                    continue
                case ins.Store() | ins.Say():
                    pass
                case _ if not isinstance(step, _CONTROL):
                    return False
            following = list(self._after(point))
            if isinstance(step, ins.JumpUnless):
                match step.condition:
                    case ex.Compare("!=", piece, ex.Const(value)) if value == NONE and is_it(piece):
                        following = [point._replace(at=point.at + 1)]
                    case ex.Compare("==", piece, ex.Const(value)) if value == NONE and is_it(piece):
                        following = [point._replace(at=step.target)]
            for onward in following:
                held = set(holders.difference(written_slots(step)))
                if isinstance(step, ins.SetLocal) and is_it(step.value):
                    held.add(step.slot)
                elif isinstance(step, ins.Invoke) and onward.callers != point.callers:
                    passed = {n for n, argument in enumerate(step.arguments) if is_it(argument)}
                    if passed:
                        held = passed
                    elif self._is_quiet(step.routine):
                        onward = point._replace(at=point.at + 1)
                    else:
                        return False
                elif isinstance(step, ins.Return):
                    call = self._step(onward._replace(at=onward.at - 1))
                    result = call.result if isinstance(call, ins.Invoke) else None
                    held = (
                        {result}
                        if result is not None and step.value and is_it(step.value)
                        else set()
                    )
                if not held or (isinstance(step, ins.Invoke) and onward == point):
                    return False
                if (state := (onward, frozenset(held))) not in states:
                    states.append(state)
            if not following and not isinstance(step, ins.Assert):
                return False
        return True

    def _is_quiet(self, routine: int) -> bool:
        """Whether it neither asks, nor moves or shows a piece."""
        sites = self._flow.effects.of_routine(routine).sites
        return all(isinstance(site.step, (*_CONTROL, ins.Store, ins.Say)) for site in sites)

    def _is_face_up(self, point: _Point, move: ins.Move) -> bool:
        zones = self._locations.of(Use(point.routine, point.at, move.zone))
        is_on_top = self._step(point) is move and not (move.bottom or move.position)
        return bool(zones) and all(
            family.seen_by == "everyone"
            or (is_on_top and self.shows_top(point.routine, point.at + 1, family))
            for family in (self._program.zones[n] for n in zones)
        )

    def shows_top(self, routine: int, at: int, family: Family) -> bool:
        """Whether what is on top of such a pile stays there until a question shows it."""
        if not family.shows_top:
            return False
        pile = self._program.zones.index(family)
        for point in reachable([_Point(routine, at)], self._until_question):
            step = self._step(point)
            if isinstance(step, ins.Move | ins.Shuffle):
                parts = (step.piece, step.zone) if isinstance(step, ins.Move) else (step.zone,)
                if any(pile in self._locations.of(Use(*point[:2], part)) for part in parts):
                    return False
            elif point in self._until_question(point):
                return False
        return True

    def _until_question(self, point: _Point) -> Iterator[_Point]:
        if not isinstance(self._step(point), ins.Ask | ins.Fork):
            yield from self._after(point)

    def _is_call_public(self, routine: int) -> bool:
        """Whether no unseen test can have decided which call of the routine is running."""
        if routine not in self._public_calls:
            self._public_calls[routine] = False  # For a routine that calls itself.
            sites = self._flow.calls.callers(routine)
            self._public_calls[routine] = not self._program.routines[routine].parameters or all(
                self._is_call_public(site.routine)
                and (len(sites) == 1 or self.is_followed(site.routine, site.at))
                for site in sites
            )
        return self._public_calls[routine]

    def _is_followed(self, routine: int, at: int) -> bool:
        """Whether everyone can tell when play reaches that instruction.

        Every test of a secret since the last question must have shown which way it went, or else
        have done nothing that can be seen.
        """
        if (routine, at) in self._in_together:
            return False
        pending = list(self._before(routine, at, may_leave=True))
        seen = set(pending)
        for number, position, may_leave in pending:
            step = self._program.routines[number].code[position]
            if isinstance(step, ins.Join) or (number, position) in self._in_together:
                return False
            if isinstance(step, ins.Ask):
                is_private = step.secret or any(branch.is_step for branch in step.branches)
                if step.continues or (is_private and len(step.branches) > 1):
                    return False
                if _is_always_asked(step) and self._ids[step.id] == 1:
                    continue
            elif self._hides_its_way(number, position):
                return False
            earlier = list(self._before(number, position, may_leave))
            if isinstance(step, ins.Invoke) and not self._program.routines[step.routine].is_pure:
                graph = self._flow.graph(step.routine)
                earlier += ((step.routine, last, False) for last in graph.predecessors[graph.exit])
            pending += (each for each in earlier if each not in seen)
            seen.update(earlier)
        return True

    def _before(self, routine: int, at: int, may_leave: bool) -> Iterator[tuple[int, int, bool]]:
        """The instructions that may run just before. With `may_leave`, those of callers too."""

        def callers(point: tuple[int, int]) -> Iterator[tuple[int, int]]:
            if may_leave and point[1] == 0:
                yield from ((site.routine, site.at) for site in self._flow.calls.callers(point[0]))

        for number, position in reachable([(routine, at)], callers):
            earlier = self._flow.graph(number).before(position)
            yield from ((number, each, may_leave) for each in earlier if each != ENTRY)

    def _hides_its_way(self, routine: int, at: int) -> bool:
        graph = self._flow.graph(routine)
        match step := graph.code[at]:
            case ins.JumpUnless(condition=tested) | ins.Switch(value=tested):
                pass
            case ins.Next():
                tested = ex.Length(ex.Local(step.items, graph.routine.locals[step.items]))
            case _:
                return False
        if not self._secrets.is_secret(Use(routine, at, tested)):
            return False
        sites = self._flow.effects.of_code(routine, graph.region(at)).sites
        if all(not self._signal(_Point(site.routine, site.at)).events for site in sites):
            return False
        return not self.is_told_apart(routine, at)

    def _is_told_apart(self, routine: int, at: int) -> bool:
        """Whether the first event after the branch shows which way it went."""
        ways = [self._first_events(routine, n) for n in self._flow.graph(routine).successors[at]]
        is_clear = all(_ANYTHING not in events for events in ways)
        return is_clear and all(a.isdisjoint(b) for a, b in combinations(ways, 2))

    def _first_events(self, routine: int, at: int) -> set[Hashable]:
        events: set[Hashable] = set()

        def onward(point: _Point) -> Iterator[_Point]:
            signal = self._signal(point)
            events.update(signal.events)
            if signal.is_sure or _ANYTHING in events:
                return
            loop = point._replace(at=point.at + 1)
            for following in self._after(point):
                if following == point:
                    events.add(_ANYTHING)
                is_entered = following == loop and isinstance(self._step(loop), ins.Next)
                skips_test = is_entered and self._has_a_turn(loop.routine, loop.at)
                yield loop._replace(at=loop.at + 1) if skips_test else following

        reachable([_Point(routine, at)], onward)
        return events

    def _after(self, point: _Point) -> Iterator[_Point]:
        """The instructions that may run next. A call that is too deep gives the point itself."""
        routine, at, callers = point
        match step := self._step(point):
            case ins.Invoke() if not self._program.routines[step.routine].is_pure:
                is_too_deep = len(callers) >= _DEEPEST_CALL
                yield point if is_too_deep else _Point(step.routine, 0, (*callers, (routine, at)))
            case ins.Return() if callers:
                yield _Point(callers[-1][0], callers[-1][1] + 1, callers[:-1])
            case ins.Return():
                yield from (_Point(s.routine, s.at + 1) for s in self._flow.calls.callers(routine))
            case _:
                yield from (point._replace(at=n) for n in self._flow.graph(routine).successors[at])

    def _signal(self, point: _Point) -> _Signal:
        def signal(event: Hashable, is_sure: bool) -> _Signal:
            return _Signal(frozenset((event,)), is_sure)

        step = self._step(point)
        if move := self._move(step):
            ends = (self._locations.of(Use(*point[:2], part)) for part in (move.piece, move.zone))
            return _Signal(frozenset(product(*ends)) or frozenset((_ANYTHING,)), True)
        match step:
            case ins.Ask():  # Until it is answered, the others do not know which question it is.
                return signal("ask", _is_always_asked(step))
            case ins.Say():
                texts = frozenset(("say", parts) for parts in step.phrase.text.versions.values())
                return _Signal(texts, step.audience is None)
            case ins.Show():
                has_piece = isinstance(step.pieces, ex.MakeList) and bool(step.pieces.items)
                return signal("show", has_piece and step.audience is None)
            case ins.Store() | ins.Disclose():
                family = self._program.variables[step.variable]
                is_open = family.shown and family.seen_by == "everyone" and not family.is_on_pieces
                changes = isinstance(step, ins.Store) and _adds_a_constant(step)
                return signal(step.variable, is_open and changes) if family.name else _Signal()
            case ins.Roll():
                return signal("roll", step.audience is None)
            case ins.Shuffle() | ins.End():
                return signal(type(step), True)
        return _Signal() if isinstance(step, _CONTROL) else signal(_ANYTHING, True)

    def _step(self, point: _Point) -> ins.Instruction:
        return self._program.routines[point.routine].code[point.at]

    def _move(self, step: ins.Instruction) -> ins.Move | None:
        """The move that the step is sure to make before anything else happens."""
        move = move_made(self._program, step)
        if move and isinstance(step, ins.Invoke):
            sites = self._flow.effects.of_routine(step.routine).sites
            triggers = (site.step.origin.trigger for site in sites)
            return None if any(t and t.timing != "after" for t in triggers) else move
        return move

    @cached_property
    def _ids(self) -> Counter[str]:
        return Counter(step.id for _, _, step in self._flow.questions)

    @cached_property
    def _in_together(self) -> set[tuple[int, int]]:
        """The instructions that may run inside a `together`, or at its join."""
        return {
            site[:2]
            for number, routine in enumerate(self._program.routines)
            for at, step in enumerate(routine.code)
            if type(step) is ins.Fork
            for site in self._flow.effects.of_code(number, range(at + 1, step.target)).sites
        }


def _is_always_asked(step: ins.Ask) -> bool:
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
