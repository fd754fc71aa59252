"""Tells which cards and answers are simply points. That points go with winning is no news."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.lab.playing.tracing import is_answer
from ruleengine.program.analysis.effects import Footprint
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_CHANGING = (ins.Store, ins.Move, ins.Shuffle, ins.Show, ins.Narrow, ins.Disclose, ins.Ask, ins.End)


class Scoring:
    """The kinds of piece that a score adds up, and the answers that do nothing but score."""

    def __init__(self, program: Program) -> None:
        self._program = program = program.unoptimised or program
        self._flow = flow = ValueFlow(program)
        read = Footprint(()) if program.score is None else flow.effects.of_routine(program.score)
        self._variables = read.variables_read
        added = (store.value for n in self._variables for _, _, store in flow.stores(n))
        readers = [*read.readers, *(part for sum_ in added for part in flow.effects.readers(sum_))]
        self._tables = {part.table for part in readers if not isinstance(part, ex.Load)}
        self._kinds = {program.tables[table].name for table in self._tables}
        self._answers = set(self._scoring_answers())

    def __contains__(self, name: str) -> bool:
        """Takes the name that a card or an answer has in a trace."""
        first, second, *_ = name.split("|")
        return (first, second) in self._answers if is_answer(name) else first in self._kinds

    def _scoring_answers(self) -> Iterator[tuple[str, str]]:
        for routine, at, step in self._flow.questions:
            graph = self._flow.graph(routine)
            # An answer's steps end where it meets the other answers, or else at its closing jump.
            jumps = {n for n, other in enumerate(graph.code) if isinstance(other, ins.Jump)}
            ends = {graph.exit, *({graph.rejoin(at)} if len(step.branches) > 1 else jumps)}
            for branch in step.branches:
                own = set(graph.up_to(branch.target, ends)) - ends
                sites = self._flow.effects.of_code(routine, own).sites
                changes = [site.step for site in sites if isinstance(site.step, _CHANGING)]
                if changes and all(map(self._scores, changes)):
                    yield step.id, branch.name

    def _scores(self, step: ins.Instruction) -> bool:
        if isinstance(step, ins.Store):
            return step.variable in self._variables
        return isinstance(step, ins.Move) and step.piece.type.table in self._tables
