"""Marks the questions and the stores that could give a secret away."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.secret_stores import secret_stores
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import Transformer


def keep_secrets(program: Program) -> Program:
    """Sets `Ask.even_if_forced` where a secret may decide the answers, since skipping would tell.

    Also clears `Store.obvious` where a secret answer decides whether the constant is stored.
    """
    flow = ValueFlow(program)
    is_open = all(family.seen_by == "everyone" for family in (*program.zones, *program.variables))
    if is_open and not any(step.secret for _, _, step in flow.questions):
        return program
    return _Marker(flow).run()


class _Marker(Transformer):
    def __init__(self, flow: ValueFlow) -> None:
        super().__init__(flow.program)
        secrets = Secrets(flow.program, flow)
        self._marked: set[tuple[int, int]] = set()
        for routine, at, step in flow.questions:
            if secrets.decides_answers(routine, at):
                self._marked.add((routine, at))
            if step.secret:
                self._marked.update(site[:2] for site in secret_stores(flow, routine, at))

    def is_affected(self, step: ins.Instruction) -> bool:
        return (self.routine_number, self.position) in self._marked

    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        return replace(step, even_if_forced=True)

    def visit_store(self, step: ins.Store) -> ins.Store:
        return replace(step, obvious=False)
