"""Refuses what simultaneous players may not do: change or draw from anything shared.

The steps of a `together` are followed into the routines that they call, with each parameter
standing for its argument. What only shows in play, such as moving a piece that turns out to be
another's, is a fault then. The program may have other faults, and so be incomplete.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import Problem, msg, problem
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.value_flow import ValueFlow, is_same, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at

_HINT = msg("each player may change only their own things here; do the rest after the `together`")
_NOT_SIMPLY_NAMED = (ex.Arithmetic, ex.Load, ex.Const)


class _Argument(NamedTuple):
    """A value that is not the player's own, and the call in which the designer wrote it."""

    value: ex.Expr
    call: ins.Invoke


class _Frame(NamedTuple):
    routine: int
    stretch: range
    arguments: tuple[_Argument | None, ...] = ()


def check_together(program: Program) -> Iterator[Diagnostic]:
    """An error for each step that a `together` may not take."""
    flow = ValueFlow(program)
    for number, routine in enumerate(program.routines):
        for at, step in enumerate(routine.code):
            if type(step) is ins.Fork:
                block = _Frame(number, range(at + 1, step.target))
                yield from dict.fromkeys(_Together(flow, step).faults(block))


class _Together:
    def __init__(self, flow: ValueFlow, fork: ins.Fork) -> None:
        self._flow, self._program, self._fork = flow, flow.program, fork
        self._line = fork.place.line
        self._singled_out = [
            unwrapped(player)
            for part in ex.walk(fork.players)
            if isinstance(part, ex.MakeList) or (isinstance(part, ex.Compare) and part.op == "==")
            for player in ex.operands(part)
        ]
        """Players who may be the only one in the `together`, as in `p in [leader]`."""

    def faults(self, block: _Frame) -> Iterator[Diagnostic]:
        for _, step in self._steps(block):
            if isinstance(step, ins.SetLocal) and step.slot <= self._fork.slot:
                fault = problem(
                    "together-changes-name",
                    "this step changes a name that was made outside it,"
                    " inside the `together` at line {line}",
                    line=self._line,
                )
                yield Diagnostic(step.place, fault, _HINT)
        for frame in reachable([block], self._callees):
            for at, step in self._steps(frame):
                if forbidden := self._forbidden(step):
                    yield Diagnostic(step.place, forbidden, _HINT)
                elif shared := next(self._shared_writes(frame, at, step), None):
                    yield shared

    def _steps(self, frame: _Frame) -> Iterator[tuple[int, ins.Instruction]]:
        code = self._program.routines[frame.routine].code
        for at in frame.stretch:
            step = code[at]
            if not isinstance(step, ins.Invoke) or step.routine < len(self._program.routines):
                is_move = isinstance(step, ins.Invoke) and len(step.arguments) == 4
                yield at, (move_made(self._program, step) if is_move else None) or step

    def _callees(self, frame: _Frame) -> Iterator[_Frame]:
        for at, step in self._steps(frame):
            if isinstance(step, ins.Invoke) and not step.waits_for_join:
                callee = self._program.routines[step.routine]
                given = tuple(
                    self._passed(frame, at, step, self._written(frame, value), type_.base)
                    for value, type_ in zip(step.arguments, callee.locals, strict=False)
                )
                yield _Frame(step.routine, range(len(callee.code)), given)

    def _passed(
        self, frame: _Frame, at: int, call: ins.Invoke, node: ex.Expr, base: str
    ) -> _Argument | None:
        """The argument, if a write through it would be refused in place, or it is a fixed flag."""
        if isinstance(node, ex.Local):
            return self._argument(frame, at, node)
        zone = node.zone if isinstance(node, ex.Top) else node if base == "zone" else None
        if zone and (family := self._zone(zone)):
            if given := self._argument(frame, at, _owner(family, zone)):
                return _Argument(node, given.call)
            is_shared = _is_shared(family, zone)
        elif base == "bool":
            return _Argument(node, call) if isinstance(node, ex.Const) else None
        else:
            is_shared = base == "player" and isinstance(node, _NOT_SIMPLY_NAMED)
        return _Argument(node, call) if is_shared and self._is_another(frame, at, node) else None

    def _zone(self, node: ex.Expr) -> Family | None:
        return family_at(self._program.zones, node)

    def _argument(self, frame: _Frame, at: int, node: ex.Expr | None) -> _Argument | None:
        """What the caller passed, if the expression is a parameter that still holds it."""
        given = self._parameter(frame, at, node)
        return given if given and not self._is_guarded(frame, at) else None

    def _parameter(self, frame: _Frame, at: int, node: ex.Expr | None) -> _Argument | None:
        node = self._written(frame, node) if node else None
        if not isinstance(node, ex.Local) or node.slot >= len(frame.arguments):
            return None
        is_unchanged = self._flow.graph(frame.routine).reaching(at, node.slot) == [ENTRY]
        return frame.arguments[node.slot] if is_unchanged else None

    def _written(self, frame: _Frame, node: ex.Expr) -> ex.Expr:
        """What the designer wrote, without the checks and the temporaries that lowering adds."""
        node, graph = unwrapped(node), self._flow.graph(frame.routine)
        if isinstance(node, ex.Local) and len(writers := graph.writers(node.slot)) == 1:
            setter = graph.code[writers[0]] if writers[0] in frame.stretch else None
            if isinstance(setter, ins.SetLocal) and setter.origin.role == "support":
                return unwrapped(setter.value)
        return node

    def _is_another(self, frame: _Frame, at: int, player: ex.Expr) -> bool:
        """Whether nothing on the way suggests that it is the player whose steps these are."""
        is_singled_out = any(is_same(player, part) for part in self._singled_out)
        return not is_singled_out and not self._is_guarded(frame, at)

    def _is_guarded(self, frame: _Frame, at: int) -> bool:
        """Whether a test on the way may tell who the player is, or be a fixed flag."""
        graph = self._flow.graph(frame.routine)
        tests = (n for n in graph.controllers(at) if n in frame.stretch)
        for test, part in ((n, part) for n in tests for part in graph.code[n].expressions):
            if _tests_a_player(part):
                return True
            given = self._parameter(frame, test, part) if isinstance(part, ex.Local) else None
            if given and part.type.base == "bool":
                return True
        return False

    def _shared_writes(self, frame: _Frame, at: int, step: ins.Instruction) -> Iterator[Diagnostic]:
        for family, address in self._targets(step):
            if family is None:
                if given := self._argument(frame, at, address):
                    zone = given.value.zone if isinstance(given.value, ex.Top) else given.value
                    if named := self._zone(zone):
                        yield self._through_call(named, given, step)
            elif _is_shared(family, address):
                yield self._in_place(family, step)
            elif owner := _owner(family, address):
                player = self._written(frame, owner)
                if given := self._argument(frame, at, owner):
                    yield self._through_call(family, given, step)
                elif isinstance(player, _NOT_SIMPLY_NAMED) and self._is_another(frame, at, player):
                    yield self._in_place(family, step)

    def _targets(self, step: ins.Instruction) -> Iterator[tuple[Family | None, ex.Expr]]:
        """What the step changes: an address with its family if that is plain, or a piece."""
        if (
            isinstance(step, ins.Store)
            and (variable := self._program.variables[step.variable]).name
        ):
            yield variable, step.address
        elif isinstance(step, ins.Move):
            yield self._zone(step.zone), step.zone
            piece = unwrapped(step.piece)
            yield (
                (self._zone(piece.zone), piece.zone) if isinstance(piece, ex.Top) else (None, piece)
            )

    def _in_place(self, family: Family, step: ins.Instruction) -> Diagnostic:
        fault = problem(
            "together-changes-shared",
            "this step changes `{name}`, which is not the player's own,"
            " inside the `together` at line {line}",
            name=family.name,
            line=self._line,
        )
        return Diagnostic(step.place, fault, _HINT)

    def _through_call(self, family: Family, given: _Argument, step: ins.Instruction) -> Diagnostic:
        fault = problem(
            "together-changes-shared",
            "this call changes `{name}` at line {write}, which is not the player's own,"
            " inside the `together` at line {line}",
            name=family.name,
            write=step.place.line,
            line=self._line,
        )
        return Diagnostic(given.call.place, fault, _HINT)

    def _forbidden(self, step: ins.Instruction) -> Problem | None:
        match step:
            case ins.Roll() | ins.Shuffle():
                return problem(
                    "together-draws-on-chance",
                    "this step draws on chance, inside the `together` at line {line}",
                    line=self._line,
                )
            case ins.End():
                return problem(
                    "together-ends-game",
                    "this step ends the game, inside the `together` at line {line}",
                    line=self._line,
                )
            case ins.Fork():
                return problem(
                    "together-nested",
                    "this step starts another `together`, inside the `together` at line {line}",
                    line=self._line,
                )
        return None


def _tests_a_player(node: ex.Expr) -> bool:
    """As `p == leader`, `p in winners`, `is_leader(p)` and `p.leads` do."""
    match node:
        case ex.Compare(_, part) | ex.Position(part):
            return part.type.base == "player"
        case ex.Call() | ex.Load() if node.type.base == "bool":
            return any(part.type.base == "player" for part in ex.walk(node))
    return False


def _owner(family: Family, address: ex.Expr) -> ex.Expr | None:
    """The player in the address of a variable or a zone."""
    terms = address.terms if isinstance(address, ex.Address) else ()
    pairs = zip(family.axes, terms, strict=False)
    return next((term for axis, term in pairs if axis.type.base == "player"), None)


def _is_shared(family: Family, address: ex.Expr) -> bool:
    """Whether it belongs to the table, or to a player who is not simply named."""
    if not isinstance(address, ex.Address):
        return True
    if owner := _owner(family, address):
        return isinstance(owner, _NOT_SIMPLY_NAMED)
    return all(axis.type.base != "piece" for axis in family.axes)
