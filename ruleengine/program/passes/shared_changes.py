"""Inside `together`, puts off until the join each change to what is not the player's own.

A store into such a variable, and a move out of such a zone, becomes a call of a small routine that
waits for the join. Its values are worked out at once, except for the variable's own old value and
the top, or first fitting, piece of a pile. Whose a thing is may only show in play, so the step
tests that first.

A move into such a zone needs nothing: the player's copy makes it, and the join repeats it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from ruleengine.i18n import problem
from ruleengine.program.analysis.effects import Site
from ruleengine.program.analysis.ownership import Ownership, all_forks, owner_term, steps_together
from ruleengine.program.analysis.value_flow import Use, ValueFlow, is_same, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.assembler import Assembler
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.origins import Origin
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type, Value
from ruleengine.program.ir.visitor import Transformer

_NOBODY = -1


def defer_shared_changes(program: Program) -> Program:
    """A program whose players can only change their own things is given back as it is."""
    flow = ValueFlow(program)
    steps = steps_together(flow, all_forks(flow))
    ownership = Ownership(flow, steps)
    shared = [site for site in steps if _may_be_shared(program, ownership, site)]
    return _Deferrer(program, shared).run() if shared else program


def _may_be_shared(program: Program, ownership: Ownership, site: Site) -> bool:
    if isinstance(site.step, ins.Store):
        return bool(program.variables[site.step.variable].name) and ownership.may_store_abroad(site)
    move = move_made(program, site.step)
    return move is not None and ownership.may_be_foreign(Use(*site[:2], unwrapped(move.piece)))


class _Deferrer:
    def __init__(self, program: Program, shared: list[Site]) -> None:
        self.program, self.shared = program, {site[:2] for site in shared}
        self.routines, self.arrays = list(program.routines), list(program.arrays)
        base = sum(len(family.slots) for family in program.variables)
        self.family = Family("", shared[0].step.place, NUMBER, base, (), False, shown=False)
        self.acting = ex.Load(len(program.variables), ex.Const(base), NUMBER)

    def run(self) -> Program:
        changed = {routine for routine, _ in self.shared}
        for number, routine in enumerate(self.program.routines):
            if number in changed or any(type(step) is ins.Fork for step in routine.code):
                self.routines[number] = self._rewritten(number, routine)
        return replace(
            self.program,
            routines=tuple(self.routines),
            arrays=tuple(self.arrays),
            variables=(*self.program.variables, self.family),
            acting_seat=self.family.base,
        )

    def _rewritten(self, number: int, routine: ins.Routine) -> ins.Routine:
        code = Assembler(routine)
        for at, step in enumerate(routine.code):
            code.place(at)
            code.origin = replace(step.origin, role="support")
            if (number, at) in self.shared:
                is_own, call = (
                    self._store(code, step)
                    if isinstance(step, ins.Store)
                    else self._move(code, step, routine.code[at - 1])
                )
                is_together = ex.Compare("!=", self.acting, ex.Const(0))
                with code.when(ex.Logic("and", is_together, ex.Not(is_own))):
                    code.emit(call)
                    code.jump(at + 1)
            code.emit(step)
            if isinstance(step, ins.Fork):
                seat = ex.Local(step.slot, PLAYER)
                code.store(self.acting, ex.Arithmetic("+", seat, ex.Const(1), step.place))
        return code.finish()

    def _store(self, code: Assembler, step: ins.Store) -> tuple[ex.Expr, ins.Invoke]:
        """Whether the variable is the player's own, and the call that changes it otherwise."""
        family = self.program.variables[step.variable]

        def is_old_value(node: ex.Expr) -> bool:
            is_load = isinstance(node, ex.Load) and node.variable == step.variable
            return is_load and is_same(ex.operands(node)[0], step.address)

        owner = owner_term(family, step.address)
        is_own = self._is_acting(self._seat_of(owner)) if owner else ex.FALSE
        steps: list[ins.Instruction] = [step]
        if family.is_amount:
            overdrawn = problem(
                "together-takes-too-much",
                "inside `together`, the players take more from `{name}` than it has; say who gets "
                "it, in a function that you call with `afterwards(...)`",
                name=family.name,
            )
            left = ex.Load(step.variable, step.address, NUMBER)
            steps.append(ins.Assert(code.origin, ex.Compare(">=", left, ex.Const(0)), overdrawn))
        return is_own, self._call(code, f"change {family.name}", steps, is_old_value)

    def _move(
        self, code: Assembler, step: ins.Instruction, before: ins.Instruction
    ) -> tuple[ex.Expr, ins.Invoke]:
        """Whether the piece is in the player's own zone, and the call that takes it otherwise."""
        move, origin = move_made(self.program, step), code.origin
        assert move is not None
        named = move.piece
        if (  # A move that has triggers keeps its piece in a local first.
            isinstance(before, ins.SetLocal)
            and before.origin.role == "support"
            and ex.is_local(named, before.slot)
            and _pile_of(before.value)
        ):
            named = before.value
        pile, kind = _pile_of(named), named.type.table
        piece = code.local(Type("piece", kind, optional=True))
        sure = ex.Local(piece.slot, piece.type.sure)
        steps: list[ins.Instruction] = [ins.SetLocal(origin, piece.slot, named)]
        if pile is not None:
            zone = pile.zone
            steps.append(
                ins.JumpUnless(origin, ex.Compare("!=", piece, ex.Const(NONE, piece.type)), 3)
            )
        else:
            zone = ex.Where(move.piece, kind)
            taken = problem(
                "together-takes-twice",
                "inside `together`, a player takes a piece that an earlier seat has already moved;"
                " say who gets it, in a function that you call with `afterwards(...)`",
            )
            steps.append(ins.Assert(origin, ex.Compare("==", ex.Where(sure, kind), zone), taken))
        if isinstance(step, ins.Invoke):
            steps.append(replace(step, arguments=(sure, ex.Where(sure, kind), *step.arguments[2:])))
        else:
            steps.append(replace(move, piece=sure))
        name = f"take {self.program.tables[kind].name}"
        call = self._call(code, name, steps, lambda node: node is pile)
        return self._is_own_zone(code, zone), call

    def _call(
        self,
        code: Assembler,
        name: str,
        steps: Sequence[ins.Instruction],
        is_late: Callable[[ex.Expr], bool],
    ) -> ins.Invoke:
        outliner = _Outliner(self.program, code.locals, steps, is_late)
        self.routines.append(outliner.routine_of(f"{name} at the join", code.origin))
        arguments = tuple(outliner.arguments)
        return ins.Invoke(code.origin, len(self.routines) - 1, arguments, waits_for_join=True)

    def _is_acting(self, seat: ex.Expr) -> ex.Expr:
        return ex.Compare(
            "==", ex.Arithmetic("+", seat, ex.Const(1), self.family.place), self.acting
        )

    def _seat_of(self, owner: ex.Expr) -> ex.Expr:
        """A player, or whoever owns or else holds a piece. It may be `_NOBODY`."""
        if owner.type.base == "player":
            return owner
        number, kind = owner.type.table, self.program.tables[owner.type.table]
        if kind.owned:
            rows = ex.Const(len(kind.ids))
            return ex.Arithmetic("//", ex.Face(owner, number), rows, self.family.place)
        return self._by_zone(ex.Where(owner, number), NUMBER, _seat)

    def _is_own_zone(self, code: Assembler, value: ex.Expr) -> ex.Expr:
        zone = code.local(value.type)
        is_own = self._is_acting(self._by_zone(zone, NUMBER, _seat))
        families = (f for f in self.program.zones if f.type.table == value.type.table)
        for host in {a.type for f in families for a in f.axes if a.type.base == "piece"}:
            pieces = self.program.tables[host.table].pieces

            def host_of(family: Family, slot: int, pieces: range = pieces) -> int:
                piece = family.owner(slot, "piece")
                is_host = piece in pieces and _seat(family, slot) == _NOBODY
                return piece if is_host and piece is not None else NONE

            is_hosted = self._by_zone(zone, BOOL, lambda f, slot: host_of(f, slot) != NONE)
            holder = self._seat_of(self._by_zone(zone, host, host_of))
            is_own = ex.Either(is_hosted, self._is_acting(holder), is_own)
        return ex.Let(zone.slot, value, is_own)

    def _by_zone(
        self, zone: ex.Expr, type_: Type, fact: Callable[[Family, int], Value]
    ) -> ex.Lookup:
        facts = tuple(fact(family, slot) for family in self.program.zones for slot in family.slots)
        if facts not in self.arrays:
            self.arrays.append(facts)
        return ex.Lookup(self.arrays.index(facts), zone, type_)


def _pile_of(piece: ex.Expr) -> ex.Top | ex.Contents | None:
    """The read of a zone, if the piece is whichever is on top of it, or its first that fits."""
    match found := unwrapped(piece):
        case ex.Top():
            return found
        case ex.Fold("first", ex.Contents() as pieces) if ex.is_local(found.body, found.slot):
            return pieces
    return None


def _seat(family: Family, slot: int) -> int:
    seat = family.owner(slot, "player")
    return _NOBODY if seat is None else seat


class _Outliner(Transformer):
    """Makes a routine of some steps. Each largest part that is not late becomes an argument.

    A part is late if `is_late` says so, or if it reads a local that the steps themselves set.
    """

    def __init__(
        self,
        program: Program,
        types: Sequence[Type],
        steps: Sequence[ins.Instruction],
        is_late: Callable[[ex.Expr], bool],
    ) -> None:
        super().__init__(program)
        self._types, self._steps, self._is_late = types, steps, is_late
        self._inner = [step.slot for step in steps if isinstance(step, ins.SetLocal)]
        self._parameters = 0
        self.arguments: list[ex.Expr] = []

    def routine_of(self, name: str, origin: Origin) -> ins.Routine:
        for step in self._steps:  # This finds the arguments, whose slots come first.
            self.visit(step)
        self._parameters = len(self.arguments)
        code = (*map(self.visit, self._steps), ins.Return(origin))
        locals_ = (*(a.type for a in self.arguments), *(self._types[n] for n in self._inner))
        return ins.Routine(origin, name, self._parameters, locals_, code, None, "shared_change")

    def visit(self, node: Node) -> Any:
        match node:
            case ex.Const():
                return node
            case ex.Address():  # Analyses tell a family by its address.
                return self.generic_visit(node)
        if isinstance(node, ex.Expr) and self._is_early(node):
            if node not in self.arguments:
                self.arguments.append(node)
            return ex.Local(self.arguments.index(node), node.type)
        if isinstance(node, ex.Local | ex.Binder | ins.SetLocal):
            if node.slot not in self._inner:
                self._inner.append(node.slot)
            node = replace(node, slot=self._parameters + self._inner.index(node.slot))
        return self.generic_visit(node)

    def _is_early(self, node: ex.Expr) -> bool:
        return not any(
            self._is_late(part) or (isinstance(part, ex.Local) and part.slot in self._inner)
            for part in ex.walk(node)
        )
