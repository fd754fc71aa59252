"""The locals that hold on to a piece while a question is asked, and whether that is a secret."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.liveness import IdentityLiveness
from ruleengine.program.analysis.locations import NOWHERE, Zones
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins


class Holders:
    def __init__(self, flow: ValueFlow, liveness: IdentityLiveness, secrets: Secrets) -> None:
        self._flow, self._liveness, self._secrets = flow, liveness, secrets
        self._locations = secrets.locations

    def locals_of(self, routine: int, table: int) -> Iterator[ex.Local]:
        """The routine's locals for that kind of piece, or for lists of it.

        A loop's own list is left out: a loop that asks observes the order of its zone.
        """
        graph = self._flow.graph(routine)
        looped = {step.items for step in graph.code if isinstance(step, ins.Next)}
        for slot, type_ in enumerate(graph.routine.locals):
            is_piece = type_.base == "piece" and type_.table == table
            if is_piece and slot not in looped and graph.writers(slot):
                yield ex.Local(slot, type_)

    def leading_to(self, routine: int) -> list[int]:
        """The routine, and all that may be waiting for it to return."""
        calls = self._flow.calls
        return reachable([routine], lambda n: (site.routine for site in calls.callers(n)))

    def in_callers(self, routine: int, table: int) -> Iterator[Use]:
        """At each call that may lead to the routine, the locals whose identity is live after it."""
        for callee in self.leading_to(routine):
            for caller, at, _ in self._flow.calls.callers(callee):
                written = written_slots(self._flow.graph(caller).code[at])
                for local in self.locals_of(caller, table):
                    slot = local.slot
                    if slot not in written and self._liveness.is_live(caller, at + 1, slot):
                        yield Use(caller, at, local)

    def secret_zones(self, holder: Use) -> Zones:
        """The zones where a player may see the local's piece, and not know that it is the one.

        The holder is at an `Ask`, for the player asked, or at a call, for anyone asked inside it.
        """
        step = self._flow.graph(holder.routine).code[holder.at]
        asked = (holder.routine, step.player) if isinstance(step, ins.Ask) else None
        others = {(r, n) for r, n, s in self._flow.questions if s.secret and (r, s.player) != asked}
        is_secret = bool(others) and any(
            use[:2] in others for use in reachable([holder], self._flow.inputs)
        )
        if not is_secret:
            # A call that shows the piece before it asks anything has made it public in time.
            shown = holder if asked else holder._replace(at=holder.at + 1)
            origins = (use for use in reachable([holder], self._passed) if not self._passed(use))
            is_secret = any(map(self._is_secret_in_view, origins)) and self._secrets.is_secret(
                shown
            )
        if not is_secret:
            return NOWHERE
        zones = self._locations.of(holder)
        return zones if asked else zones | self._moved_to(holder)

    def _is_secret_in_view(self, use: Use) -> bool:
        is_in_view = self._locations.of(use) - self._locations.hidden
        return bool(is_in_view) and self._secrets.is_secret(use)

    def _passed(self, use: Use) -> list[Use]:
        """For a parameter that is never set, the arguments, so that each caller is judged alone."""
        node = unwrapped(use.node)
        if isinstance(node, ex.Local) and self._flow.graph(use.routine).writers(node.slot) == [
            ENTRY
        ]:
            return self._flow.arguments(use.routine, node.slot)
        return []

    def _moved_to(self, holder: Use) -> Zones:
        """Where the call may take the piece."""
        footprint = self._flow.effects.of_code(holder.routine, [holder.at])
        moves = [
            (self._locations.of(Use(r, at, move.piece)), self._locations.of(Use(r, at, move.zone)))
            for r, at, step in footprint.sites
            if (move := move_made(self._flow.program, step))
        ]
        return frozenset(
            reachable(
                self._locations.of(holder),
                lambda zone: (n for origins, targets in moves if zone in origins for n in targets),
            )
        )
