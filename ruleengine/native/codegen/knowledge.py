"""Writes the calls by which the arena build tracks what each seat knows: see `arena/knowledge.h`.

Each function writes nothing for the lean build, or where the game hides nothing of that sort.
"""

from __future__ import annotations

from itertools import accumulate, chain

from ruleengine.native.codegen.expressions import ExpressionWriter
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.program.analysis.secret_stores import secret_slots
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family


def sizes(unit: TranslationUnit) -> dict[str, int]:
    families = (unit.layout.slot_family[slot] for slot in unit.secrets)
    return {
        "HIDES_PIECES": int(unit.hides_pieces),
        "FACT_WORDS": unit.fact_words,
        "SECRET_SPARES": len(unit.layout.secret_spares),
        "SECRETS": len(unit.secrets),
        "SECRET_RECIPE_WORDS": sum(1 + len(redraw_words(family)) for family in families),
    }


def tables(unit: TranslationUnit) -> dict[str, list[int]]:
    program, layout = unit.program, unit.layout
    spares = {
        "SPARE_FACES": [program.faces[piece] for piece in layout.secret_spares],
        "SPARE_HOMES": [program.homes[piece] for piece in layout.secret_spares],
    }
    if not unit.arena:
        return spares
    viewers = (layout.viewers(layout.slot_family[slot], slot) for slot in unit.secrets)
    peeked = _peeked_kinds(unit)
    return {
        **spares,
        "PRINTED_FACES": list(program.faces),
        "KIND_START": list(accumulate((len(kind.pieces) for kind in program.tables), initial=0)),
        "IS_HAND": list(layout.is_hand),
        "SLOT_SECRET": [unit.secrets.get(slot, -1) for slot in range(len(layout.slot_family))],
        "SECRET_UNAWARE": [layout.everyone & ~seats for seats in viewers],
        "IS_PEEKED_AT": [kind in peeked for kind in range(len(program.tables))],
        "SIGHTS": unit.sights(),
        **_redraws(unit),
    }


def _peeked_kinds(unit: TranslationUnit) -> set[int]:
    """The kinds of piece that a seat can be shown without the others learning which it saw."""
    shown = (s.pieces.type for s in unit.steps if isinstance(s, ins.Show) and s.unnoticed)
    looks = (branch for ask in unit.questions if ask.look for branch in ask.branches)
    offered = (field.type for branch in looks for field in branch.fields)
    return {type_.table for type_ in chain(shown, offered) if type_.base == "piece"}


def redraw_words(family: Family) -> list[int]:
    """Whether it is a list, and its values after their count. A wide range is `-count, lowest`."""
    values = family.redraw
    listed = (-len(values), values[0]) if isinstance(values, range) else (len(values), *values)
    return [family.type.is_list, *listed]


def _redraws(unit: TranslationUnit) -> dict[str, list[int]]:
    """For each secret variable: whether it is a list, and the values that a search may give it."""
    starts, words = [], []
    for slot in unit.secrets:
        family = unit.layout.slot_family[slot]
        if slot == family.base:
            words += redraw_words(family)
        starts.append(len(words) - len(redraw_words(family)))
    places = [unit.slot_words[slot] for slot in unit.secrets]
    return {"SECRET_WORD": places, "SECRET_REDRAW": starts, "REDRAWS": words}


def _if_tracked(expressions: ExpressionWriter, call: str) -> None:
    expressions.out.line(f"if (IS_TRACKED(s)) {call};")


def before_move(expressions: ExpressionWriter, step: ins.Move, piece: str, zone: str) -> None:
    if expressions.unit.hides_pieces:
        _if_tracked(expressions, f"follow_move(s, {piece}, {zone}, {int(step.with_the_rest)})")


def after_insertion(expressions: ExpressionWriter, zone: str, knowers: str) -> None:
    if expressions.unit.hides_pieces:
        _if_tracked(expressions, f"follow_insertion(s, {zone}, {knowers})")


def after_shuffle(expressions: ExpressionWriter, zone: str) -> None:
    if expressions.unit.hides_pieces:
        _if_tracked(expressions, f"follow_shuffle(s, {zone})")


def after_store(expressions: ExpressionWriter, step: ins.Store, slot: str) -> None:
    family = expressions.unit.program.variables[step.variable]
    if family.name and family.base in expressions.unit.secrets and family.slots:
        _if_tracked(expressions, f"follow_store(s, {slot}, {int(step.obvious)})")


def reveal(expressions: ExpressionWriter, step: ins.Show | ins.Disclose) -> None:
    """Where there is nothing to track, the operands can still fail."""
    unit = expressions.unit
    if isinstance(step, ins.Show) and unit.hides_pieces:
        pieces = ", ".join(expressions.items(step.pieces))
        _if_tracked(expressions, f"show(s, {pieces}, {audience(expressions, step.audience)})")
    elif (
        isinstance(step, ins.Disclose)
        and unit.program.variables[step.variable].base in unit.secrets
    ):
        slots = unit.program.variables[step.variable].slots
        index = f"within((int64_t){expressions.value(step.address)} - {slots.start}, {len(slots)})"
        viewers = audience(expressions, step.audience)
        _if_tracked(expressions, f"disclose(s, {slots.start} + {index}, {viewers})")
    else:
        for operand in ex.operands(step):
            if not ex.is_plain(operand):
                (expressions.items if operand.type.is_list else expressions.value)(operand)


def audience(expressions: ExpressionWriter, seats: ex.Expr | None) -> str:
    return "EVERYONE" if seats is None else f"mask_of({', '.join(expressions.items(seats))})"


def after_fork(expressions: ExpressionWriter, at: int, join: int) -> None:
    """`join` is where the frame keeps its words about the `together`."""
    if expressions.unit.arena:
        expressions.out.line(f"s->fork = (Fork){{(int32_t)(f - s->stack), {at + 1}, {join}}};")
        lists = _secrets_at_stake(expressions, at)
        _if_tracked(expressions, f"follow_fork(s, f + {join}, {expressions.unit.constant(lists)})")


def before_join(expressions: ExpressionWriter, join: str) -> None:
    if expressions.unit.arena:
        _if_tracked(expressions, f"follow_join(s, {join})")


def _secrets_at_stake(expressions: ExpressionWriter, at: int) -> list[int]:
    """For `hide_secrets`: those that each seat may go on to set from the `Ask` or `Fork`."""
    unit = expressions.unit
    lists = [
        [unit.secrets[slot] for slot in secret_slots(unit.program, expressions.routine, at, seat)]
        for seat in unit.layout.seats
    ]
    return list(chain(accumulate(map(len, lists), initial=len(lists) + 1), *lists))


def look_through(expressions: ExpressionWriter, step: ins.Ask, seat: str) -> None:
    """Shows the seat every piece on offer, copies too. A resumed question has done so already."""
    out, unit = expressions.out, expressions.unit
    if not (step.look and unit.hides_pieces):
        return
    pieces = out.buffer(len(unit.program.faces)).start
    with out.under("if (IS_TRACKED(s) && s->given < 0)"):
        count, work = out.variable("0"), out.variable("s->work", "int64_t")
        for branch in step.branches:
            if any(field.type.base == "piece" for field in branch.fields):
                with out.under(f"if ({expressions.value(branch.condition or ex.TRUE)})"):
                    _gather(expressions, branch, [], pieces, count)
        out.line(f"s->work = {work};")
        out.line(f"show(s, {pieces}, {count}, 1 << within({seat}, PLAYERS));")


def _gather(
    expressions: ExpressionWriter, branch: ins.Branch, chosen: list[str], pieces: str, count: str
) -> None:
    out = expressions.out
    if len(chosen) == len(branch.fields):
        for field, value in zip(branch.fields, chosen, strict=True):
            if field.type.base == "piece":
                out.line(f"{count} = add_looked_at(s, {pieces}, {count}, {value});")
        return
    values, at = expressions.items(branch.offered(len(chosen))), out.name()
    with out.under(f"for (int32_t {at} = 0; {at} < {values.length}; {at}++)"):
        value = out.variable(f"{values.start}[{at}]")
        inner = expressions.binding(branch.fields[len(chosen)].slot, value)
        _gather(inner, branch, [*chosen, value], pieces, count)


def after_answer(expressions: ExpressionWriter, at: int, branch: int, values: str) -> None:
    """The twin of `log_answer`. `s->answerer` is -1 if the answer was taken without asking."""
    out, unit = expressions.out, expressions.unit
    step = unit.program.routines[expressions.routine].code[at]
    assert isinstance(step, ins.Ask)
    fields = step.branches[branch].fields
    calls: list[str] = []
    if step.look and unit.hides_pieces:
        picked = (n for n, field in enumerate(fields) if field.type.base == "piece")
        calls += (f"handpick(s, s->answerer, {values}[{n}]);" for n in picked)
    if step.secret and unit.secrets:
        lists = unit.constant(_secrets_at_stake(expressions, at))
        calls.append(f"hide_secrets(s, {lists}, s->answerer);")
    if unit.arena and unit.has_together:
        index = next(n for n, each in enumerate(unit.questions) if each is step)
        noted = f"note_answer(s, {index}, {branch}, {values}, {len(fields)});"
        calls.append(f"if (IN_TOGETHER(s)) {noted}")
    if calls:
        out.line(f"if (IS_TRACKED(s) && s->answerer >= 0) {{ {' '.join(calls)} }}")
