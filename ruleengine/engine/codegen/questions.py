"""Writes the Python that lists a question's answers, and asks it."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.engine import faults
from ruleengine.engine.codegen.context import Context, QuestionContext
from ruleengine.engine.codegen.expressions import ExpressionWriter
from ruleengine.engine.codegen.writer import Writer
from ruleengine.engine.state.position import WAIT, Answer
from ruleengine.program.ir.expressions import TRUE
from ruleengine.program.ir.instructions import Branch
from ruleengine.program.limits import ANSWERS_PER_QUESTION, WORK_PER_TURN


def offer_function(context: Context, question: QuestionContext) -> Callable[..., list[Answer]]:
    """Takes the position, the frame, the seat and whether to merge copies. Gives the answers."""
    out = Writer("seat", "merged=True")
    _write_answers(context, out, question)
    out.line("return answers")
    return out.finish()


def write_ask(context: Context, out: Writer, question: QuestionContext) -> None:
    """Ends a block by asking. The common cases are written out, and the rest call `pose`."""
    step = question.step
    out.line(f"seat, merged = {ExpressionWriter(context, out).value(step.player)}, True")
    wrong_seat = f"{out.object(faults.asks_another_seat)}({out.object(step.place)}, s.seat, seat)"
    out.line(f"if s.seat is not None and seat != s.seat: raise {wrong_seat}")
    if step.is_wide:
        out.line(f"answers = {out.object(question.offer)}(s, f, seat)")
    else:
        _write_answers(context, out, question)
    last = len(step.branches) - 1
    if last >= 0 and not (step.branches[last].fields or step.look or step.asks_if_forced(False)):
        # The seat can only pass.
        is_quiet = f"s.work >= {WORK_PER_TURN} and {out.object(context)}.on_forced is None"
        with out.under(f"if len(answers) == 1 and answers[0][0] == {last} and {is_quiet}"):
            out.line(f"s.work -= {WORK_PER_TURN}")
            out.line(f"return {question.targets[last]}")
    unusual = "True" if step.look else "len(answers) < 2"
    out.line(f"if {unusual}: return {out.object(question.pose)}(s, f, seat, answers)")
    out.line(f"s.pc = {question.pc}; s.asked = seat; s.answers = answers")
    out.line(f"return {WAIT}")


def _write_answers(context: Context, out: Writer, question: QuestionContext) -> None:
    out.line("answers = []")
    for number, branch in enumerate(question.step.branches):
        expressions = ExpressionWriter(context, out)
        with out.under(f"if {expressions.value(branch.condition or TRUE)}"):
            _write_fields(expressions, question, branch, [str(number)])


def _write_fields(
    expressions: ExpressionWriter, question: QuestionContext, branch: Branch, answer: list[str]
) -> None:
    """A loop over the next field's values, around the loops of the fields after it."""
    out, step, index = expressions.out, question.step, len(answer) - 1
    so_far = f"({', '.join(answer)},)"
    if index == len(branch.fields):
        where = expressions.value(branch.where) if branch.where and not branch.fields else "1"
        out.line(f"if {where}: answers.append({so_far})")
        return
    field, values, value = branch.fields[index], out.name(), out.name()
    out.line(f"{values} = {expressions.value(branch.offered(index))}")
    if field.may_repeat or field.bounds or step.look:
        distinct = f"{out.object(question.distinct)}(s, f, {so_far}, {values}, seat, merged)"
        out.line(f"if len({values}) > {0 if field.bounds else 1}: {values} = {distinct}")
    expressions.spend(f"len({values})", step.place)
    with out.under(f"for {value} in {values}"):
        expressions.bound[field.slot] = value
        _write_fields(expressions, question, branch, [*answer, value])
    out.fail_if(f"len(answers) > {ANSWERS_PER_QUESTION}", faults.too_many_answers, step.place)
