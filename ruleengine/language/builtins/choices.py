"""Built-in steps that ask a player, and give the answer as a value."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import questions, set_answers, texts
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_list, coerce
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import is_filled
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER
from ruleengine.syntax.expressions import Span, Syntax


def _inline_question(
    body: Body, at: Span, who: ex.Expr, branches: list[ins.Branch], prompt: Syntax | None
) -> None:
    phrase = texts.quoted_prompt(body, prompt) if prompt else None
    name = questions.question_id(body, at.place, branches)
    question = ins.Ask(body.action(at.place), name, who, tuple(branches), phrase)
    body.code += set_answers.asking(body, question)


def _unnamed_field(body: Body, source: Typed, at: Span) -> ins.Field:
    name = body.symbols.tables[source.type.table].name if source.type.table >= 0 else ""
    name = "" if source.type.base == "target" else name
    with body.scope():
        return questions.field(body, name or source.type.base, source, at)


def _field_for(body: Body, items: Syntax) -> ins.Field:
    """For one item of a list, or for a set."""
    with body.scope():
        if subsets := set_answers.subsets_field(body, "", items):
            type_ = subsets.type
            name = body.symbols.tables[type_.table].name if type_.table >= 0 else type_.base
            return replace(subsets, name=name)
    found = body.value(items)
    source = found if found.type.nested else as_list(body, found, items.at)
    return _unnamed_field(body, source, items.at)


def _choose(usage: str, optional: bool) -> None:
    @built_in(usage, True)
    def lower(
        body: Body, at: Span, who: Syntax, items: Syntax, prompt: Syntax | None = None
    ) -> Typed:
        player, place = body.expect(who, PLAYER), at.place
        field = _field_for(body, items)
        nothing = set_answers.after_a_pass(field)
        branches = [ins.Branch(body.action(place), "", body.label(), fields=(field,))]
        if optional:
            branches.append(ins.Branch(body.action(place), "pass", body.label(), declines=True))
            body.locals[field.slot] = nothing.type
        _inline_question(body, at, player, branches, prompt)
        if optional:
            body.code += [
                branches[1].target,
                ins.SetLocal(body.origin(place), field.slot, nothing),
            ]
        body.mark(branches[0].target)
        return Typed(body.read(field.slot), body.locals[field.slot])


_choose("choose(player, items, prompt?)", False)
_choose("may_choose(player, items, prompt?)", True)


@built_in("choose_some(player, items, fewest, most, prompt?)", True)
def _choose_some(
    body: Body,
    at: Span,
    who: Syntax,
    items: Syntax,
    fewest: Syntax,
    most: Syntax,
    prompt: Syntax | None = None,
) -> Typed:
    """Asks for one item at a time. With too few items to reach `fewest`, all are chosen."""
    place = at.place
    player = body.store(Typed(body.expect(who, PLAYER), PLAYER), place)
    source = body.items(items)
    source = coerce(body, source, source.type.sure, items.at)
    left, chosen = body.store(source, place), body.store(literal((), source.type), place)
    low, high = (
        body.store(Typed(body.expect(bound, NUMBER), NUMBER), place) for bound in (fewest, most)
    )
    field = _unnamed_field(body, Typed(left, source.type), items.at)
    again, done, picked = body.label(), body.label(), body.read(field.slot)
    pick = ins.Branch(body.action(place), "", body.label(), fields=(field,))
    has_enough = ex.Compare(">=", ex.Length(chosen), low)
    stop = ins.Branch(body.action(place), "done", done, has_enough, declines=True)
    has_room = ex.Compare("<", ex.Length(chosen), high)
    has_more = is_filled(left)
    body.code += [
        again,
        ins.JumpUnless(body.origin(place), ex.Logic("and", has_room, has_more), done),
    ]
    _inline_question(body, at, player, [pick, stop], prompt)
    index = body.local(NUMBER)
    positions = ex.Range(ex.Const(1), ex.Length(left), place)
    is_other = ex.Compare("!=", index, ex.Position(picked, left))
    rest = ex.Fold("list", positions, index.slot, is_other, ex.Item(left, index), place)
    body.code += [
        pick.target,
        ins.SetLocal(
            body.origin(place), chosen.slot, ex.Concat(chosen, ex.MakeList((picked,)), place)
        ),
        ins.SetLocal(body.origin(place), left.slot, rest),
        ins.Jump(body.origin(place), again),
        done,
    ]
    return Typed(chosen, source.type)


@built_in("agrees(player, prompt?)", True)
def _agrees(body: Body, at: Span, who: Syntax, prompt: Syntax | None = None) -> Typed:
    player, place = body.expect(who, PLAYER), at.place
    answer = body.store(Typed(ex.TRUE, BOOL), place)
    yes, no = (
        ins.Branch(body.action(place), "yes", body.label()),
        ins.Branch(body.action(place), "no", body.label(), declines=True),
    )
    _inline_question(body, at, player, [yes, no], prompt)
    body.code += [no.target, ins.SetLocal(body.origin(place), answer.slot, ex.FALSE), yes.target]
    return Typed(answer, BOOL)
