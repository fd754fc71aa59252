"""Dispatches each node of the syntax tree to the module that lowers it."""

from __future__ import annotations

from ruleengine.language.lowering import control, expressions, instances, questions, statements
from ruleengine.language.lowering.body import Body
from ruleengine.syntax import steps as st
from ruleengine.syntax.visitor import NodeVisitor


class LoweringBody(Body, NodeVisitor):
    """To add a kind of step, write a function of a body and a node, and name it here."""

    value = expressions.value
    expect = expressions.expect
    items = expressions.items
    condition = expressions.condition
    stepless = expressions.stepless
    call = instances.call
    instantiate = staticmethod(instances.instantiate)

    visit_Action = statements.action
    visit_Ask = questions.ask
    visit_Assign = statements.assign
    visit_Do = control.group
    visit_End = statements.end
    visit_For = control.for_each
    visit_If = control.branch
    visit_Invalid = statements.invalid
    visit_Keyword = statements.keyword
    visit_Let = statements.let
    visit_React = questions.react
    visit_Repeat = control.repeat
    visit_Return = statements.leave
    visit_Say = statements.say
    visit_Together = control.together
    visit_Turns = control.turns
    visit_While = control.while_true

    def visit_Step(self, step: st.Step) -> None:
        raise TypeError(f"no lowering is named for {type(step).__name__}")

    def steps(self, tree: st.Step) -> None:
        waiting = [tree]
        while waiting:
            step = waiting.pop()
            if isinstance(step, st.Block):
                waiting += reversed(step.steps)
                continue
            with self.report.recovering(), self.inside_step(step):
                self.visit(step)
