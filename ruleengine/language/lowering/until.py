"""The step `x += 2 until end of turn`. `temporary` has how such a change is kept and read."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import columns, holdings, names, temporary
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_piece, mismatch, sure
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.language.symbols.needs import TemporaryChange
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Axis, Temporary
from ruleengine.program.ir.values import NUMBER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st
from ruleengine.syntax import walk


def assign(body: Body, step: st.Assign, phase: Scalar) -> None:
    _check_phase(body, phase)
    place, at = step.place, step.target.at
    change, terms = _column(body, step.target) or _variable(body, step.target)
    change = change._replace(phase=phase.text, op="+" if step.op == "-=" else step.op[0])
    if change.op != "=" and change.type != NUMBER:
        hint = msg("give it a whole new value, with `=`")
        raise mismatch(body.context, at, change.type, msg("a number"), hint)
    terms = [body.fixed(Typed(term, term.type.sure), place) for term in terms]
    value = body.expect(step.value, change.type)
    if step.op == "-=":
        value = ex.Arithmetic("-", ex.Const(0), value, place)
    if change in body.context.needs.temporary:
        held = temporary.parts(body, change.owner, change.name, terms)
        key = Temporary(change.name, change.phase, change.op, change.is_shown)
        temporary.change(body, held, key, value, place)
    elif body.context.is_settled:
        message = problem(
            "not-in-the-rules", "the game's rules never make this change to `{text}`", text=at.text
        )
        raise error(place, message, msg("call the function or the card's effect that makes it"))
    body.context.found.temporary.setdefault(change, place)


def _check_phase(body: Body, phase: Scalar) -> None:
    phases = [name for name, function in body.symbols.functions.items() if function.is_phase]
    if phase.text in phases:
        return
    if body.report.is_poisoned(phase.text):
        raise Reported
    code = body.context.code
    steps = (step for site in code.nested_sites for step in walk(code.tree(site)))
    if phase.text != temporary.TURN or not any(isinstance(step, st.Turns) for step in steps):
        message = problem("unknown-phase", "`{name}` is not a phase", name=phase.text)
        hint = suggestion(phase.text, phases) or msg("define it under `phases`")
        raise error(phase.place, message, hint)


def _column(body: Body, node: sx.Syntax) -> tuple[TemporaryChange, list[ex.Expr]] | None:
    if not isinstance(node, sx.Member):
        return None
    with body.aside() as code:
        owner, name = body.value(node.owner), node.name.name
    if owner.type.base not in ("row", "piece") or owner.type.is_list:
        return None
    table = body.symbols.tables[owner.type.table]
    if name not in table.headings:
        return None
    body.code += code
    owner = sure(as_piece(body, owner, node.owner.at), node.owner.at)
    printed = columns.read(body.context, owner, name)
    if printed is None or printed.type.base == "text":
        raise _cannot_last(node.at.place, node.at.text)
    body.value(replace(node, owner=Lowered(node.owner.at, node.owner, typed(owner.expr))))
    axis = Axis(table.type, range(0 if table.is_kind else len(table.ids)))
    return TemporaryChange(table.type, name, printed.type, (axis,), "", "="), [owner.expr]


def _variable(body: Body, node: sx.Syntax) -> tuple[TemporaryChange, list[ex.Expr]]:
    found = names.resolve(body, node)
    holder = holdings.behind(body, found) if isinstance(found, Typed) else found
    if holder is not None and holder.family.is_amount:
        raise holdings.only_stored(holder.family.name, node.at.place)
    if isinstance(found, Typed) or found.variable < 0:
        raise _cannot_last(node.at.place, node.at.text)
    family = found.family
    if family.seen_by != "everyone":
        message = problem(
            "secret-until",
            "`{text}` is secret, so its change cannot have `until`",
            text=node.at.text,
        )
        raise error(node.at.place, message, msg("change it back in a step of its own"))
    axes = tuple(replace(a, values=range(0)) if a.type.base == "piece" else a for a in family.axes)
    change = TemporaryChange(
        family.owner_type, family.name, family.type, axes, "", "=", family.shown
    )
    return change, list(found.terms)


def _cannot_last(place: Place, text: str) -> DefinitionError:
    message = problem("not-assignable", "`{text}` cannot be changed", text=text)
    return error(place, message, msg("`until` changes a name under `state`, or a column"))
