"""Works out who knows the position at which a piece is put into a zone."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.ownership import all_forks, steps_together
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import all_hold, contains
from ruleengine.program.ir.values import NUMBER, PLAYER
from ruleengine.program.ir.visitor import Transformer

_POSITION, _KNOWERS = 3, 4
"""Among the arguments of a move that goes by way of its triggers."""


def hide_positions(program: Program) -> Program:
    """Sets `Move.knowers` where the position is made from a secret.

    A secret answer, a secret roll and a player's own secret variable are known to their players.
    Of any other secret nobody is taken to know, so the pass errs towards telling less.
    """
    steps = (step for routine in program.routines for step in routine.code)
    if not any(type(step) is ins.Move and step.position is not None for step in steps):
        return program
    return _Hider(program).run()


class _Hider(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._flow = ValueFlow(program)
        self._secrets = Secrets(program, self._flow)
        self._together = {site[:2] for site in steps_together(self._flow, all_forks(self._flow))}
        """The steps that may run in a seat's own copy, where no other seat hears an answer."""

    def is_affected(self, step: ins.Instruction) -> bool:
        if (
            isinstance(step, ins.Invoke)
            and self.program.routines[step.routine].kind == "move_event"
        ):
            is_insertion = step.arguments[_POSITION].type == NUMBER
            return is_insertion and step.arguments[_KNOWERS] == ins.ALL_KNOW
        return isinstance(step, ins.Move) and step.knowers == ins.ALL_KNOW

    def visit_move(self, step: ins.Move) -> ins.Move:
        assert step.position is not None
        return replace(step, knowers=self._knowers(step.position, step.place))

    def visit_invoke(self, step: ins.Invoke) -> ins.Invoke:
        arguments = list(step.arguments)
        arguments[_KNOWERS] = self._knowers(arguments[_POSITION], step.place)
        return replace(step, arguments=tuple(arguments))

    def _knowers(self, position: ex.Expr, place: Place) -> ex.Expr:
        use = Use(self.routine_number, self.position, position)
        audiences = list(self._audiences(use, set()))
        if not audiences and not self._secrets.is_secret(use):
            return ins.ALL_KNOW
        named = [each for each in audiences if each is not None and self._still_holds(each)]
        if not named or len(named) < len(audiences):
            return ex.Const(0)
        seat, seats = self.fresh_local(PLAYER), range(self.program.players)
        test = all_hold(ex.TRUE, *(contains(audience.node, seat) for audience in named))
        bit = ex.Lookup(self.constant_array(tuple(1 << n for n in seats)), seat, NUMBER)
        return ex.Fold("sum", ex.Const(tuple(seats), PLAYER.listed), seat.slot, test, bit, place)

    def _audiences(self, use: Use, seen: set[tuple[int, int, int]]) -> Iterator[Use | None]:
        """For each secret in the value, the list of players who know it, or else None."""
        routine, at, node = use
        if isinstance(node, ex.Local):
            for writer in self._flow.graph(routine).reaching(at, node.slot):
                if (routine, writer, node.slot) not in seen:
                    seen.add((routine, writer, node.slot))
                    yield from self._defined(routine, writer, node.slot, seen)
        elif isinstance(node, ex.Load) and (owner := self._owner(node)):
            yield use.part(ex.MakeList((owner,)))
        elif isinstance(node, ex.Arithmetic | ex.Need | ex.Either | ex.Compare | ex.Logic | ex.Not):
            for part in ex.operands(node):
                yield from self._audiences(use.part(part), seen)
        elif self._secrets.is_secret(use):
            yield None
        else:
            for part in ex.walk(node):
                if isinstance(part, ex.Local):
                    yield from self._audiences(use.part(part), seen)

    def _defined(
        self, routine: int, writer: int, slot: int, seen: set[tuple[int, int, int]]
    ) -> Iterator[Use | None]:
        step = None if writer == ENTRY else self.program.routines[routine].code[writer]
        if isinstance(step, ins.Ask):
            if step.secret or (routine, writer) in self._together:
                yield Use(routine, writer, ex.MakeList((step.player,)))
        elif isinstance(step, ins.Roll):
            if step.audience is not None:
                yield Use(routine, writer, step.audience)
        else:
            for use in self._flow.assigned(routine, writer, slot):
                yield from self._audiences(use, seen)

    def _owner(self, load: ex.Load) -> ex.Expr | None:
        """The player whose secret variable it is."""
        family, address = self.program.variables[load.variable], load.address
        if family.seen_by != "owner" or family.axes[0].type.base != "player":
            return None
        if isinstance(address, ex.Const) and isinstance(address.value, int):
            return ex.Const(family.owner(address.value, "player") or 0, PLAYER)
        is_plain = isinstance(address, ex.Address) and len(address.terms) == len(family.axes)
        return ex.operands(address)[0] if is_plain else None

    def _still_holds(self, audience: Use) -> bool:
        """Whether the expression names the same players at the move as where it was written."""
        if audience.routine != self.routine_number:
            return False
        graph, effects = self._flow.graph(audience.routine), self._flow.effects
        between = [
            at
            for at in graph.back_to(self.position, {audience.at})
            if at not in (ENTRY, audience.at)
        ]
        slots = {slot for at in between for slot in written_slots(graph.code[at])}
        variables = effects.of_code(audience.routine, between).variables_written
        return not any(
            isinstance(part, ex.Local) and part.slot in slots for part in ex.walk(audience.node)
        ) and all(
            isinstance(part, ex.Load) and part.variable not in variables
            for part in effects.readers(audience.node)
        )
