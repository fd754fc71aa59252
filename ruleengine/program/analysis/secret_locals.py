"""How a determinization replaces the secrets that are held in locals, such as `let` names.

At each point where a routine can wait, every live local that may hold a secret gets a `Redraw`:

- If what it was worked out from is as it was, it is worked out again from the new deal.
- If it was chosen in secret, it is chosen again.
- If it is a parameter, the caller does one of those for the argument.
- Otherwise it is drawn from the values that it can have. With no bound on those, it is left,
  and `verify` warns of it.

`engine/determinization/secret_locals.py` and `native/codegen/secret_locals.py` carry these out.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.effects import Footprint
from ruleengine.program.analysis.intervals import Intervals, Scope
from ruleengine.program.analysis.knowers import Knowers
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, names_a_player
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NONE, PLAYER, Type
from ruleengine.program.limits import LARGEST_NUMBER

ATTEMPTS = 16
"""How often a `Draw` picks from its list, to find a value that passes its tests."""
_MOST_LISTED = 256
_MOST_PASSED = 32
"""The arguments for which `Passed` has room in C."""


class Draw(NamedTuple):
    """One way to find a new value."""

    source: ex.Expr | None
    """The value, or a list to pick it from. With `None`, it is what the caller has passed."""
    picks: bool = False
    """A local that is a list keeps its length, and has each item picked."""
    tests: tuple[ex.Expr, ...] = ()
    """Each must hold with the new value in the local."""
    rounded: ex.Expr | None = None
    """What to take in place of a pick, worked out with the pick in the local."""


class Redraw(NamedTuple):
    """The first of `draws` that succeeds sets the local. If none does, it stays as it is."""

    slot: int
    draws: tuple[Draw, ...]
    known_by: tuple[ex.Expr, ...] = ()
    """Players, or lists of them, for whom it stays."""
    only_if: ex.Expr | None = None
    is_argument: bool = False
    """`slot` is a parameter of the routine that is being called, and the value is passed to it."""


def draw_number(depth: int, redraw: Redraw) -> int:
    """Tells apart the random numbers of one deal's redraws, by frame and by local."""
    return (depth << 24) + 2 * redraw.slot + redraw.is_argument + 1


class SecretLocals:
    """Answers are remembered, so share an instance."""

    def __init__(self, program: Program) -> None:
        self.program, self.flow = program, ValueFlow(program)
        self._plans: dict[tuple[int, int], tuple[Redraw, ...]] = {}

    def at(self, routine: int, at: int) -> tuple[Redraw, ...]:
        """For a routine that waits at that instruction, in the order in which to carry them out."""
        if (routine, at) not in self._plans:
            can_wait = self._has_secrets and self._can_wait(self.program.routines[routine].code[at])
            self._plans[routine, at] = _Point(self, routine, at).redraws() if can_wait else ()
        return self._plans[routine, at]

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(self.program, self.flow)

    @cached_property
    def intervals(self) -> Intervals:
        return Intervals(self.program, self.flow)

    @cached_property
    def _has_secrets(self) -> bool:
        families = (*self.program.zones, *self.program.variables)
        is_hidden = any(family.seen_by != "everyone" for family in families)
        return is_hidden or any(step.secret for _, _, step in self.flow.questions)

    @cached_property
    def _waiting(self) -> set[int]:
        """The routines that may ask, themselves or in a call."""
        asking = (routine for routine, _, _ in self.flow.questions)
        return set(reachable(asking, lambda n: (s.routine for s in self.flow.calls.callers(n))))

    def _can_wait(self, step: ins.Instruction) -> bool:
        if isinstance(step, ins.Invoke):
            return step.routine in self._waiting
        return isinstance(step, ins.Ask | ins.Fork | ins.Join)

    def values(self, use: Use) -> ex.Expr | None:
        """A constant list or range that holds every value that the expression can have."""
        type_, found = use.node.type, set[int]()
        for each in reachable([use], self._inputs):
            match each.node:
                case ex.Const(value):
                    found.update(value if isinstance(value, tuple) else (value,))
                case ex.Range(ex.Const(int(low)), ex.Const(int(high))) if high - low < _MOST_LISTED:
                    found.update(range(low, high + 1))
                case ex.Lookup(array):
                    for cell in self.program.arrays[array]:
                        found.update(cell if isinstance(cell, tuple) else (cell,))
                case ex.Load(variable) if self.program.variables[variable].redraw:
                    found.update(self.program.variables[variable].redraw)
                case _ if not self._inputs(each):
                    return self._span(use)
        found -= set() if type_.optional else {NONE}
        return ex.Const(tuple(sorted(map(int, found))), type_.item.listed) if found else None

    def _inputs(self, use: Use) -> list[Use]:
        return [] if isinstance(use.node, ex.Load) else list(self.flow.inputs(use))

    def _span(self, use: Use) -> ex.Expr | None:
        type_, place = use.node.type, self.program.routines[use.routine].place
        if type_.base == "number":
            low, high, _ = self.intervals.of(use.node, Scope(use.routine))
            if not -LARGEST_NUMBER // 2 < low <= high < LARGEST_NUMBER // 2:
                return None
            return ex.Range(ex.Const(int(low)), ex.Const(int(high)), place)
        rows = len(self.program.tables[type_.table].ids) if type_.base == "row" else 0
        count = {"bool": 2, "player": self.program.players}.get(type_.base, rows)
        return ex.Const((*range(count), *[NONE] * type_.optional), type_.listed) if count else None


class _Point:
    """One routine, waiting at one instruction."""

    def __init__(self, analysis: SecretLocals, routine: int, at: int) -> None:
        self.analysis, self.program, self.flow = analysis, analysis.program, analysis.flow
        self.routine, self.at, self.graph = routine, at, analysis.flow.graph(routine)
        self.step = self.graph.code[at]
        self._planned: dict[int, Redraw | None] = {}
        self._order: list[Redraw] = []

    @cached_property
    def _knowers(self) -> Knowers:
        return Knowers(self.flow, self.analysis.secrets, self.routine, self.at)

    def redraws(self) -> tuple[Redraw, ...]:
        lists = {step.items for step in self.graph.code if isinstance(step, ins.Next)}
        for slot in range(len(self.graph.routine.locals)):
            is_own = not self.graph.routine.local_ref(slot).holds_handlers and slot not in lists
            if is_own and self.graph.writers(slot) and self.graph.is_live(self.at, slot):
                self._plan(slot)
        if isinstance(self.step, ins.Invoke):
            for slot, argument in enumerate(self.step.arguments[:_MOST_PASSED]):
                self._plan_argument(slot, argument)
        return tuple(self._order)

    def _local(self, slot: int) -> ex.Local:
        return ex.Local(slot, self.graph.routine.locals[slot])

    def _is_secret(self, node: ex.Expr) -> bool:
        return self.analysis.secrets.is_secret(Use(self.routine, self.at, node))

    def _plan(self, slot: int) -> None:
        """Plans the locals that it is made from first."""
        if slot in self._planned:
            return
        self._planned[slot] = None
        local = self._local(slot)
        if self._is_secret(local) and (told := self._knowers.told(slot)) is not None:
            found = self._redraw(local)
            if found and found.draws:
                self._order.append(found._replace(known_by=(*found.known_by, *told)))
                self._planned[slot] = self._order[-1]

    def _plan_inputs(self, *nodes: ex.Expr) -> bool:
        """Gives whether any of the locals that these read is redrawn."""
        slots = [part.slot for n in nodes for part in ex.walk(n) if isinstance(part, ex.Local)]
        for slot in filter(self.graph.writers, slots):
            self._plan(slot)
        return any(self._planned.get(slot) for slot in slots)

    def _follows_the_deal(self, node: ex.Expr) -> bool:
        """Whether it can come out otherwise in another deal. `deck.top` is still the same piece."""
        variables, parts = self.program.variables, list(self._parts(node))
        loaded = (variables[part.variable] for part in parts if isinstance(part, ex.Load))
        is_dealt = any(family.seen_by != "everyone" or family.is_on_pieces for family in loaded)
        return self._plan_inputs(node) or is_dealt or any(type(part) is ex.Face for part in parts)

    def _plan_argument(self, slot: int, argument: ex.Expr) -> None:
        assert isinstance(self.step, ins.Invoke)
        callee = self.flow.graph(self.step.routine)
        if argument.type.is_list or callee.writers(slot) != [ENTRY]:
            return
        if not callee.readers(slot) or not self._is_secret(argument):
            return
        if self._is_repeatable(argument, self.at):
            if self._follows_the_deal(argument):
                self._order.append(Redraw(slot, (Draw(argument),), is_argument=True))
        elif values := self._values(argument):
            knowers = self._knowers.of_value(argument, self.at)
            self._order.append(Redraw(slot, (Draw(values, True),), knowers, is_argument=True))

    def _values(self, node: ex.Expr) -> ex.Expr | None:
        if node.type.base in ("piece", "zone", "text") or (
            node.type.is_list and node.type.optional
        ):
            return None
        return self.analysis.values(Use(self.routine, self.at, node))

    def _redraw(self, local: ex.Local) -> Redraw | None:
        slot, writers = local.slot, self.graph.reaching(self.at, local.slot)
        steps = [self.graph.code[at] for at in writers if at != ENTRY]
        tests = self._tests_passed(slot)
        if tests is None or (local.type.is_list and tests):
            return None
        if self.graph.writers(slot) == [ENTRY]:
            return None if local.type.is_list else Redraw(slot, (Draw(None, False, tests),))
        values = self._values(local)
        anything = (Draw(values, True, tests),) if values else ()
        asked = [at for at in writers if at != ENTRY and isinstance(self.graph.code[at], ins.Ask)]
        match steps:
            case [ins.SetLocal(value=value)] if len(writers) == 1 and self._is_repeatable(
                value, writers[0]
            ):
                if not self._follows_the_deal(value):
                    return None
                return Redraw(slot, (Draw(value, False, tests), *(anything if tests else ())))
        if len(asked) == 1 and (len(writers) == 1 or local.type.base == "piece"):
            return self._chosen_again(local, asked[0], tests, anything)
        return Redraw(slot, anything, self._knowers.of_local(slot))

    def _chosen_again(
        self, local: ex.Local, at: int, tests: tuple[ex.Expr, ...], anything: tuple[Draw, ...]
    ) -> Redraw | None:
        step, slot = self.graph.code[at], local.slot
        assert isinstance(step, ins.Ask)
        branch, field = next((b, f) for b in step.branches for f in b.fields if f.slot == slot)
        chooser, fields = self._knowers.player(step.player, at), written_slots(step)
        where = branch.where if field is branch.fields[-1] else None
        offer = (field.source, *([where] if where else []))
        is_repeatable = all(self._is_repeatable(part, at, fields) for part in offer)
        if is_repeatable:
            self._plan_inputs(*offer)
        if is_repeatable and branch.wide and field is branch.fields[branch.wide.field]:
            is_last = field is branch.fields[-1]
            draws = _wide_draws(local, branch.wide, is_last, tests, step.place)
            return Redraw(slot, (*draws, *anything), chooser)
        if local.type.base != "piece":
            again = (Draw(field.source, True, (*offer[1:], *tests)),) if is_repeatable else ()
            return Redraw(slot, (*again, *anything), chooser)
        is_there = ex.Compare("!=", local, ex.Const(NONE, local.type))
        if step.secret and is_repeatable:
            draws = (Draw(self._with_players(field), True, (*offer[1:], *tests)),)
            return Redraw(slot, draws, chooser, is_there)
        # All saw from which hand it was picked, but not which piece it was.
        locations = self.analysis.secrets.locations
        zones = locations.of(Use(self.routine, at, field.source))
        zones &= locations.of(Use(self.routine, self.at, local))
        hands = [f for n in sorted(zones) if (f := self.program.zones[n]).seen_by == "owner"]
        if not hands:
            return None
        holder, zone = _holder(local, hands), ex.Where(local, local.type.table)
        hand = ex.Contents(zone, local.type.table)
        is_offered = contains(field.source, local)
        fitting = (Draw(hand, True, (is_offered, *offer[1:], *tests)),) if is_repeatable else ()
        is_piece = ex.Compare(">=", ex.Local(slot, local.type.sure), ex.Const(0))
        is_in_a_hand = ex.Logic("and", is_piece, ex.Compare("!=", holder, ex.Const(NONE, PLAYER)))
        knowers = (holder, *(chooser if step.look or not is_repeatable else ()))
        return Redraw(slot, (*fitting, Draw(hand, True, tests)), knowers, is_in_a_hand)

    def _with_players(self, field: ins.Field) -> ex.Expr:
        """All that was on offer. The pieces of a choice of targets are filtered from that list."""
        steps = (self.graph.code[at] for at in self.graph.writers(field.slot) if at != ENTRY)
        values = (step.value for step in steps if isinstance(step, ins.SetLocal))
        if any(names_a_player(self.program, value) for value in values):
            return field.source.source if isinstance(field.source, ex.Fold) else field.source
        return field.source

    def _tests_passed(self, slot: int) -> tuple[ex.Expr, ...] | None:
        """What the way here shows of the local. `None` if a test of it cannot be made again."""
        tests = []
        for at in self.graph.controllers(self.at):
            step = self.graph.code[at]
            if at not in self.graph.readers(slot) or isinstance(step, ins.Ask | ins.Next):
                continue
            stops = {at, *self.graph.writers(slot)}
            ways = [n for n in self.graph.successors[at] if self.at in self.graph.up_to(n, stops)]
            if len(ways) == 1:
                if not isinstance(step, ins.JumpUnless):
                    return None
                if not self._is_repeatable(step.condition, at):
                    return None
                tests.append(step.condition if ways == [at + 1] else ex.Not(step.condition))
        return tuple(tests)

    def _is_repeatable(self, node: ex.Expr, since: int, own: tuple[int, ...] = ()) -> bool:
        """Whether nothing that it reads has changed since then, and no deal can make it fail.

        `own` are the locals that the instruction at `since` sets, and which it may read.
        """
        stretch = self._knowers.between(since)
        if isinstance(self.step, ins.Invoke):
            stretch = [*stretch, self.at]  # The call has begun.
        set_since = {
            n for at in stretch if at != self.at for n in written_slots(self.graph.code[at])
        }
        if since != self.at:
            set_since |= set(written_slots(self.graph.code[since])) - set(own)
        if any(isinstance(part, ex.Local) and part.slot in set_since for part in ex.walk(node)):
            return False
        readers = self.flow.effects.readers(node)
        changes = self.flow.effects.of_code(self.routine, stretch if readers else ())
        if any(self._is_changed(part, node, since, changes) for part in readers):
            return False
        return not any(map(_may_fail, self._parts(node)))

    def _is_changed(self, reader: ex.Expr, node: ex.Expr, since: int, changes: Footprint) -> bool:
        if isinstance(reader, ex.Load):
            return reader.variable in changes.variables_written
        locations = self.analysis.secrets.locations
        assert isinstance(reader, ex.Contents | ex.Top | ex.Where)
        is_named = isinstance(ex.operands(reader)[0], ex.Const | ex.Address)
        is_zone = is_named and not isinstance(reader, ex.Where)
        read = locations.of(Use(self.routine, since, reader)) if is_zone else None
        for routine, at, step in changes.sites:
            move = move_made(self.program, step)
            zone = move.zone if move else step.zone if isinstance(step, ins.Shuffle) else None
            if zone is not None and zone.type.table == reader.table:
                ends = (zone, move.piece) if move else (zone,)
                if read is None or any(read & locations.of(Use(routine, at, e)) for e in ends):
                    return True
        return False

    def _parts(self, node: ex.Expr) -> Iterator[ex.Expr]:
        """Its expressions, with those of the routines that it calls."""
        parts = ex.walk(node)
        yield from parts
        for routine in self.flow.calls.closure(p.routine for p in parts if isinstance(p, ex.Call)):
            for step in self.program.routines[routine].code:
                yield from step.expressions


def _holder(piece: ex.Local, hands: list[Family]) -> ex.Expr:
    """The player in whose hand the piece is, or `NONE`."""
    owners = {slot: family.owner(slot, "player") or 0 for family in hands for slot in family.slots}
    zones = ex.Const(tuple(owners), Type("zone", piece.type.table, is_list=True))
    number = ex.Position(ex.Where(piece, piece.type.table), zones)
    return ex.Item(ex.Const(tuple(owners.values()), PLAYER.listed), number)


def _may_fail(node: ex.Expr) -> bool:
    """Whether it could fail in one deal, having worked in another."""
    match node:
        case ex.Need(ex.Fold(condition=None) | ex.Top() | ex.Item(ex.Contents(), ex.Const())):
            return False
        case ex.Need(ex.Local() | ex.Load()):
            return False
        case ex.Arithmetic("//" | "%", _, divisor):
            return not isinstance(divisor, ex.Const)
    return isinstance(node, ex.Need)


def _wide_draws(
    local: ex.Local, wide: ins.Wide, is_last: bool, tests: tuple[ex.Expr, ...], place: Place
) -> tuple[Draw, ...]:
    """Few numbers of a wide range may be legal, so picks are rounded down to its step.

    Should none pass, any number of the range will do, since the true one must not stay.
    """
    span = ex.Range(wide.low, wide.high, place)
    if wide.test is None or not is_last:
        return (Draw(span, True, tests),)
    step = ex.Arithmetic("max", wide.step, ex.Const(1), place)
    over = ex.Arithmetic("%", ex.Arithmetic("-", local, wide.offset, place), step, place)
    rounded = ex.Arithmetic("max", ex.Arithmetic("-", local, over, place), wide.low, place)
    legal = (wide.test, *tests)
    return Draw(span, True, legal), Draw(span, True, legal, rounded), Draw(span, True, tests)
