"""Writes the C for the offer of a question with a wide number: see `wide.h`."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.codegen.writer import Items, number
from ruleengine.program import limits
from ruleengine.program.ir import instructions as ins


def sizes(unit: TranslationUnit) -> dict[str, int]:
    widths = (len(b.fields) for ask in unit.questions for b in ask.branches if b.wide)
    return {"WIDE_FIELDS": max(widths, default=0), "WIDE_ANSWERS": limits.WIDE_ANSWERS}


def offers(
    expressions: ExpressionWriter, step: ins.Ask, offer: Callable[[ins.Branch], Items]
) -> tuple[list[Items], str]:
    """Each branch's listed answers, and how many are legal in all, or 0 if those are all."""
    out = expressions.out
    work = out.variable("s->work", "int64_t")
    out.line("begin_offer();")
    found = []
    for branch, outlined in zip(step.branches, step.outline.branches, strict=True):
        answers = offer(outlined)
        if branch.wide is None:
            out.line(f"add_ordinary({answers.length});")
        else:
            answers = _listed(expressions, branch, branch.wide, answers)
        found.append(answers)
    total = out.variable("unlisted_total()")
    if not step.is_always_wide:
        most, longest = limits.ANSWERS_PER_QUESTION, limits.LIST_LENGTH
        with out.under(f"if (wide.total <= {most} && wide.longest <= {longest})"):
            out.line(f"s->work = {work}, {total} = 0;")
            for branch, answers in zip(step.branches, found, strict=True):
                full = offer(branch)
                out.line(f"{answers.start} = {full.start}, {answers.length} = {full.length};")
    return found, total


def _listed(
    expressions: ExpressionWriter, branch: ins.Branch, wide: ins.Wide, outlines: Items
) -> Items:
    out, width, row = expressions.out, len(branch.fields), expressions.out.name()
    start = out.variable("wide.answers + wide.words", "const int32_t *")
    before = out.variable("wide.listed")
    with out.under(f"for (int32_t {row} = 0; {row} < {outlines.length}; {row}++)"):
        answer = out.variable(f"{outlines.start} + {row} * {width}", "const int32_t *")
        inner = expressions
        for index, field in enumerate(branch.fields):
            inner = inner.binding(field.slot, out.variable(f"{answer}[{index}]"))
        low, high = inner.kept(wide.low), inner.kept(wide.high)
        out.line(f"if ({low} > {high}) continue;")
        out.line(f"begin_numbers({low}, {high});")
        if wide.test is None:
            out.line(f"add_run({low}, (int64_t){high} + 1, 1);")
        else:
            _sift(inner, wide, branch.fields[wide.field].slot, f"{low}, (int64_t){high} + 1")
        out.line("if (wide.run_count == wide.group) continue;")
        marks = ", ".join(map(expressions.kept, wide.landmarks)) or "0"
        landmarks = f"(List){{(int32_t[]){{{marks}}}, {len(wide.landmarks)}}}"
        largest = limits.LARGEST_NUMBER
        bounds = ", ".join(map(number, branch.fields[wide.field].bounds or (-largest, largest)))
        out.line(f"list_numbers({answer}, {width}, {wide.field}, {landmarks}, {bounds});")
    return Items(start, out.variable(f"wide.listed - {before}"))


def _sift(expressions: ExpressionWriter, wide: ins.Wide, slot: int, ends: str) -> None:
    """Adds the runs of numbers that pass the test."""
    assert wide.test is not None
    out = expressions.out
    for turn in wide.turns:
        search = out.variable(f"{{{ends}}}", "Bisection")
        with out.under(f"while (next_guess(&{search}))"):
            trying = expressions.binding(slot, out.variable(f"{search}.guess"))
            out.line(f"{search}.holds = {trying.value(turn)} != 0;")
    for points in wide.points:
        out.line(f"add_points({', '.join(expressions.items(points))});")
    steps = ", ".join(map(expressions.kept, (wide.step, wide.offset)))
    sieve = out.variable(f"{{{steps}}}", "Sieve")
    with out.under(f"while (next_trial(&{sieve}))"):
        trying = expressions.binding(slot, out.variable(f"{sieve}.guess"))
        out.line(f"{sieve}.holds = {trying.value(wide.test)} != 0;")
