"""Writes the C for a question. The offer is pure, so a resumed question just makes it again."""

from __future__ import annotations

from functools import partial
from math import prod

from ruleengine.native.codegen import knowledge, wide_offers
from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.inferences import infer
from ruleengine.native.codegen.probes import ProbingWriter
from ruleengine.native.codegen.sites import Test
from ruleengine.native.codegen.writer import Buffer, Items, number
from ruleengine.program.analysis.earlier_picks import earlier_picks
from ruleengine.program.analysis.prompts import picks_so_far, subjects_of, topics
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.limits import ANSWERS_PER_QUESTION

_MOST_COMBINATIONS = 4096


def ask(expressions: ExpressionWriter, step: ins.Ask, suspend: str) -> None:
    """In a search, `guided` is set, and an answer may be told by its values."""
    out, program, label = expressions.out, expressions.unit.program, expressions.out.name()
    at = next(
        n for n, each in enumerate(program.routines[expressions.routine].code) if each is step
    )
    question = next(n for n, each in enumerate(expressions.unit.questions) if each is step)
    values = out.variable("0", "const int32_t *")
    out.line(f"if (UNLIKELY(guided) && is_root(s, {question})) goto {label}_told;")
    seat = expressions.kept(step.player)
    offers, unlisted = _offers(expressions, step, seat)
    total = out.variable(" + ".join(offer.length for offer in offers) or "0")
    out.require(f"{total} > 0 && {total} <= {ANSWERS_PER_QUESTION}")
    knowledge.look_through(expressions, step, seat)
    asked = f"{seat}, {total}, {_if_forced(step)}"
    out.line(f"if (UNLIKELY(guided) && guide(s, {question}, {asked})) goto {label}_told;")
    if expressions.unit.arena:
        _show_to_bots(expressions, step, offers, seat, total, unlisted)
    if step.is_wide:
        out.line(f"if ({unlisted}) take_any_number(s, {seat}, {total}, {unlisted});")
        out.line(f"s->unlisted = {unlisted};")
    pick = out.variable(f"choose(s, {asked})")
    out.line(f"if (UNLIKELY({pick} < 0)) {suspend}")
    if step.is_wide:
        out.line("s->unlisted = 0;")
    for n, (branch, offer) in enumerate(zip(step.branches, offers, strict=True)):
        fields = branch.fields
        with out.under("" if branch is step.branches[-1] else f"if ({pick} < {offer.length})"):
            if fields:
                out.line(f"{values} = {offer.start} + {pick} * {len(fields)};")
            out.line(f"{label}_{n}:;")
            knowledge.after_answer(expressions, at, n, values)
            if not step.secret:
                pieces = sum(1 << i for i, field in enumerate(fields) if field.type.base == "piece")
                heard = f"{question}, {n}, {values}, {len(fields)}, {pieces}"
                out.line(f"if (UNLIKELY(guided)) hear(s, {heard});")
            for index, field in enumerate(fields):
                out.line(f"l{field.slot} = {values}[{index}];")
            infer(expressions, branch.inferences, "s->answerer >= 0")
            out.line(f"goto at{branch.target};")
        out.line(f"{pick} -= {offer.length};")
    out.line(f"{label}_told: {values} = told + TOLD_VALUES;")
    with out.under("switch (told[TOLD_BRANCH])"):
        for n in range(len(step.branches)):
            out.line(f"case {n}: goto {label}_{n};")
        out.line("default: fault();")


def ask_at_random(expressions: ExpressionWriter, step: ins.Ask, may_be_together: bool) -> None:
    """The question in the playout build."""
    out, seat = expressions.out, expressions.kept(step.player)
    factors = _factors(expressions, step, seat)
    offers, unlisted = list[Items](), "0"
    if factors:
        total = out.variable(" * ".join(factor.length for factor in factors))
    else:
        offers, unlisted = _offers(expressions, step, seat)
        total = out.variable(" + ".join(offer.length for offer in offers) or "0")
    out.require(f"{total} > 0 && {total} <= {ANSWERS_PER_QUESTION}")
    out.require(f"(uint32_t){seat} < PLAYERS")
    is_asked = f"{total} > 1 || {_if_forced(step)}"
    if may_be_together:
        out.require(f"!IN_TOGETHER(s) || {seat} == s->seat")
        is_asked = f"IS_ASKED(s, {total}, {_if_forced(step)})"
    if step.is_wide:
        is_asked, total = f"{unlisted} > 1 || {is_asked}", f"{unlisted} ? {unlisted} : {total}"
    pick = out.variable(f"pick_at_random(s, {seat}, {total}, {is_asked})")
    if step.is_wide:
        out.line(f"if ({unlisted}) {pick} = nearest_listed({pick}, 1);")
    if factors:
        (branch,) = step.branches
        for field, (start, length) in reversed([*zip(branch.fields, factors, strict=True)]):
            index = pick if field is branch.fields[0] else f"(uint32_t){pick} % {length}"
            out.line(f"l{field.slot} = {start}[{index}]; {pick} = (uint32_t){pick} / {length};")
        out.line(f"goto at{branch.target};")
        return
    for branch, offer in zip(step.branches, offers, strict=True):
        with out.under("" if branch is step.branches[-1] else f"if ({pick} < {offer.length})"):
            _take(expressions, branch, offer, pick)
        out.line(f"{pick} -= {offer.length};")


def _factors(expressions: ExpressionWriter, step: ins.Ask, seat: str) -> list[Items]:
    """Each field's values, if every combination is an answer, so that none need be listed."""
    if len(step.branches) != 1 or not expressions.out.is_prepaid:
        return []
    (branch,) = step.branches
    slots = {field.slot for field in branch.fields}
    if len(slots) < 2 or branch.condition or branch.where:
        return []
    for field in branch.fields[1:]:
        reads = (part.slot for part in ex.walk(field) if isinstance(part, ex.Local))
        if not ex.is_plain(field.source) or field.copy_keys or not slots.isdisjoint(reads):
            return []
    return [_values(expressions, step, branch, index, seat) for index in range(len(slots))]


def _take(expressions: ExpressionWriter, branch: ins.Branch, offer: Items, pick: str) -> None:
    for index, field in enumerate(branch.fields):
        value = f"{offer.start}[{pick} * {len(branch.fields)} + {index}]"
        expressions.out.line(f"l{field.slot} = {value};")
    expressions.out.line(f"goto at{branch.target};")


def ask_fuzzer(probes: ProbingWriter, step: ins.Ask, suspend: str) -> None:
    """The question in the fuzzing build, whose players are shown the whole offer."""
    out, seat = probes.out, probes.kept(step.player)
    question = next(n for n, each in enumerate(probes.unit.questions) if each is step)
    offers, _ = _offers(probes, step, seat)
    total = probes.never_zero(" + ".join(offer.length for offer in offers) or "0")
    out.require(f"{total} > 0 && {total} <= {ANSWERS_PER_QUESTION}")
    with out.under(f"if ({total} > 1)"):
        probes.try_phrase(step.prompt)
    lists = ", ".join(f"{{{offer.start}, {offer.length}}}" for offer in offers) or "{0}"
    asked = f"{question}, (List[]){{{lists}}}, {seat}, {total}, {_if_forced(step)}"
    pick = out.variable(f"answer_question(s, {asked})")
    out.line(f"if (UNLIKELY({pick} < 0)) {suspend}")
    for branch, offer in zip(step.branches, offers, strict=True):
        with out.under("" if branch is step.branches[-1] else f"if ({pick} < {offer.length})"):
            probes.probe("0", Test.NOTHING, is_way=True)
            _take(probes, branch, offer, pick)
        out.line(f"{pick} -= {offer.length};")


def _if_forced(step: ins.Ask) -> int:
    """The last argument of `IS_ASKED`."""
    return step.asks_if_forced(False) + step.asks_if_forced(True)


def _show_to_bots(
    expressions: ExpressionWriter,
    step: ins.Ask,
    offers: list[Items],
    seat: str,
    total: str,
    unlisted: str,
) -> None:
    out, unit = expressions.out, expressions.unit
    index = next(n for n, each in enumerate(unit.questions) if each is step)
    with out.under("if (on_question)"):
        out.require(f"IN_TOGETHER(s) ? {seat} == s->seat : (uint32_t){seat} < PLAYERS")
        known = topics(unit.program, step) + picks_so_far(step) + earlier_picks(unit.program, step)
        about = ", ".join(map(expressions.value, known)) or "0"
        lists = ", ".join(f"{{{offer.start}, {offer.length}}}" for offer in offers)
        is_asked = f"IS_ASKED(s, {total}, {_if_forced(step)})"
        parts = f"{index}, {seat}, {total}, {is_asked}, (List[]){{{lists}}}, (int32_t[]){{{about}}}"
        subjects = ", ".join(expressions.value(value) for _, value in subjects_of(step)) or "0"
        out.line(f"on_question(s, &(Question){{{parts}, (int32_t[]){{{subjects}}}, {unlisted}}});")


def _offers(expressions: ExpressionWriter, step: ins.Ask, seat: str) -> tuple[list[Items], str]:
    """Each branch's listed answers, and how many are legal in all, or 0 if those are all."""
    offer = partial(_offer, expressions, step, seat=seat)
    if step.is_wide:
        return wide_offers.offers(expressions, step, offer)
    return list(map(offer, step.branches)), "0"


def _offer(expressions: ExpressionWriter, step: ins.Ask, branch: ins.Branch, seat: str) -> Items:
    """The branch's answers, each as one value for each field."""
    out, fields = expressions.out, branch.fields
    start, count = out.variable("0", "const int32_t *"), out.variable("0")
    with out.under(f"if ({expressions.condition(branch.condition or ex.TRUE)})"):
        if not fields:
            out.line(f"{count} = {expressions.value(branch.where or ex.TRUE)} != 0;")
        elif len(fields) == 1:
            values = _values(expressions, step, branch, 0, seat)
            out.line(f"{start} = {values.start}; {count} = {values.length};")
        else:
            guess = min(ANSWERS_PER_QUESTION, _MOST_COMBINATIONS * expressions.unit.room)
            most = min(guess, prod(expressions.capacity(field.source) for field in fields))
            buffer = out.buffer(most * len(fields))
            out.line(f"{start} = {buffer.start};")
            _combine(expressions, step, branch, seat, [], Buffer(buffer.start, most), count)
    return Items(start, count)


def _combine(
    expressions: ExpressionWriter,
    step: ins.Ask,
    branch: ins.Branch,
    seat: str,
    chosen: list[str],
    buffer: Buffer,
    count: str,
) -> None:
    out = expressions.out
    if len(chosen) == len(branch.fields):
        out.require_room(f"{count} < {buffer.capacity}")
        for index, value in enumerate(chosen):
            out.line(f"{buffer.start}[{count} * {len(chosen)} + {index}] = {value};")
        out.line(f"{count}++;")
        return
    values, at = _values(expressions, step, branch, len(chosen), seat), out.name()
    with out.under(f"for (int32_t {at} = 0; {at} < {values.length}; {at}++)"):
        value = out.variable(f"{values.start}[{at}]")
        inner = expressions.binding(branch.fields[len(chosen)].slot, value)
        _combine(inner, step, branch, seat, [*chosen, value], buffer, count)


def _values(
    expressions: ExpressionWriter, step: ins.Ask, branch: ins.Branch, index: int, seat: str
) -> Items:
    out, field = expressions.out, branch.fields[index]
    source = branch.offered(index)
    values = expressions.items(source)
    if field.bounds:
        out.line(f"require_between({', '.join((*values, *map(number, field.bounds)))});")
    if field.may_repeat or field.bounds or step.look:
        buffer = out.buffer(expressions.capacity(source))
        out.require_room(f"{values.length} <= {buffer.capacity}")
        arguments = f"{buffer.start}, {values.start}, {values.length}"
        if field.type.base == "piece":
            merged = f"distinct_pieces(s, {arguments}, {seat}, {int(step.look)})"
        else:
            merged = f"distinct({arguments})"
        count = out.variable(merged)
        if field.copy_keys:
            with out.under(f"if ({count} < {values.length})"):
                _merge_by_keys(
                    expressions, field, values, buffer, count, f"{seat}, {int(step.look)}"
                )
        values = Items(buffer.start, count)
    out.spend(values.length)
    return values


def _merge_by_keys(
    expressions: ExpressionWriter,
    field: ins.Field,
    pieces: Items,
    buffer: Buffer,
    count: str,
    viewer: str,
) -> None:
    """Merges the pieces into `buffer` again, keeping apart copies whose `copy_keys` differ."""
    out, width, at = expressions.out, len(field.copy_keys), expressions.out.name()
    keys, work = out.buffer(buffer.capacity * width), out.variable("s->work", "int64_t")
    with out.under(f"for (int32_t {at} = 0; {at} < {pieces.length}; {at}++)"):
        piece = out.variable(f"{pieces.start}[{at}]")
        out.line(f"if (!has_copy(s, {', '.join(pieces)}, {piece}, {viewer})) continue;")
        out.line("s->work = WORK_BETWEEN_ANSWERS;")
        for index, key in enumerate(field.copy_keys):
            value = expressions.binding(field.slot, piece).value(key)
            out.line(f"{keys.start}[{at} * {width} + {index}] = {value};")
    out.line(f"s->work = {work};")
    arguments = f"{buffer.start}, {', '.join(pieces)}, {keys.start}, {width}, {viewer}"
    out.line(f"{count} = distinct_by_keys(s, {arguments});")
