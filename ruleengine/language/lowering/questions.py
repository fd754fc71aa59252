"""`ask` and `react`: the answers on offer, and what follows each."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import control, evaluation, set_answers, texts, trying
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_list, coerce
from ruleengine.language.lowering.enums import add_enum
from ruleengine.language.reading import check_name
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st

MOST_FIELDS = 8


def ask(body: Body, step: st.Ask) -> None:
    try:
        with body.in_header():
            player = body.expect(step.player, PLAYER)
        _question(body, step, step.place_of("ask"), player, None)
    except (DefinitionError, Reported):
        body.lost_names = True
        raise


def react(body: Body, step: st.React) -> None:
    """Goes round, asking each player, until all have passed in a row."""
    with control.rounds(body, step) as (player, busy):
        _question(body, step, step.place_of("react"), body.expect(player, PLAYER), busy)


def _question(
    body: Body, step: st.Question, place: Place, player: ex.Expr, on_answer: ins.Instruction | None
) -> None:
    prompt = texts.prompt(body, step.prompt) if step.prompt else None
    decline, done = step.decline, body.label()
    if decline is not None:
        check_name(decline, step.place_of("optional"))
    branches: list[ins.Branch] = []
    with body.aside() as following:
        for answer in step.answers:
            with body.scope():
                branches.append(_branch(body, answer))
                body.code += [branches[-1].target] + ([on_answer] if on_answer else [])
                if say := answer.say:
                    audience = ex.MakeList((player,)) if step.secret else None
                    body.emit(ins.Say(body.action(say.place), texts.phrase(body, say), audience))
                start = len(body.code)
                body.steps(answer.body)
                if decline is None and _turns_down(answer, body.code[start:]):
                    branches[-1] = replace(branches[-1], declines=True)
                body.emit(ins.Jump(body.origin(answer.name.place), done))
        fields = () if step.has_named_answers else branches[0].fields
        if decline is not None:
            if decline in (branch.name for branch in branches):
                raise error(
                    place,
                    problem(
                        "duplicate-name",
                        "this question has two answers called `{name}`",
                        name=decline,
                    ),
                )
            branches.append(ins.Branch(body.action(place), decline, body.label(), declines=True))
            body.mark(branches[-1].target)
            for chosen in fields:
                nothing = set_answers.after_a_pass(chosen)
                body.emit(ins.SetLocal(body.origin(place), chosen.slot, nothing))
            if step.otherwise is not None:
                with body.scope():
                    body.steps(step.otherwise)
        elif step.otherwise is not None:
            hint = msg("add `optional: true`")
            raise error(
                step.place_of("else"),
                problem("else-without-pass", "`else` runs when the player passes, but they cannot"),
                hint,
            )
    id_ = step.question_id or question_id(body, place, branches)
    question = ins.Ask(
        body.action(place), id_, player, tuple(branches), prompt, look=step.look, secret=step.secret
    )
    body.code += [*set_answers.asking(body, question), *following, done]
    for chosen in fields:
        body.locals[chosen.slot] = set_answers.after_a_pass(chosen).type if decline else chosen.type
        body.scopes[-1][chosen.name] = typed(body.read(chosen.slot))


def _turns_down(answer: st.Answer, code: Sequence[object]) -> bool:
    """For a question that is not `optional`: the answer is `no`, or does nothing but narrate."""
    does_nothing = all(isinstance(step, ins.Say) for step in code)
    name = answer.name.text
    return not answer.choices and (name in ("no", "pass") or (does_nothing and name != "yes"))


def question_id(body: Body, place: Place, branches: list[ins.Branch]) -> str:
    """Named after its phase and first answer, so that it survives edits elsewhere."""
    body.symbols.used_texts.update(branch.name for branch in branches)
    first = branches[0]
    return body.program.question_id(place, f"{body.name}.{first.name or first.fields[0].name}")


def _branch(body: Body, answer: st.Answer) -> ins.Branch:
    def test(node: sx.Syntax | None) -> ex.Expr | None:
        with trying.every_call(body):
            return body.stepless(node, BOOL).expr if node else None

    name, place = answer.name.text, answer.name.place
    if not answer.is_part:
        check_name(name, place)
    body.symbols.used_texts.add(name)
    condition = test(answer.condition)
    fields = {choice.name.text: _field(body, choice) for choice in answer.choices}
    if len(fields) > MOST_FIELDS:
        message = problem(
            "too-many-choices", "one answer can choose at most {limit} things", limit=MOST_FIELDS
        )
        raise error(place, message, msg("ask for the rest in a second question"))
    if not name and not fields:
        raise error(place, problem("nothing-to-choose", "`choose` lists nothing to choose"))
    for bounds in answer.ranges:
        key = bounds.name
        if key.text not in fields or fields[key.text].type.item != NUMBER:
            message = problem(
                "unknown-choice", "`{name}` is not a number that this answer chooses", name=key.text
            )
            raise error(key.place, message, suggestion(key.text, fields))
        wide = evaluation.wide_range(body.context, bounds.value)
        values = (wide[0], wide[-1]) if wide else evaluation.numbers(body.context, bounds.value)
        fields[key.text] = replace(fields[key.text], bounds=(min(values), max(values)))
    return ins.Branch(
        body.action(place),
        name,
        body.label(),
        condition,
        tuple(fields.values()),
        test(answer.where),
        narrated=answer.say is not None,
    )


def _field(body: Body, choice: st.Binding) -> ins.Field:
    key, syntax = choice.name, choice.value
    check_name(key.text, key.place)
    body.symbols.used_texts.add(key.text)
    listed = set_answers.listed_in(body, syntax)
    if isinstance(listed, sx.ListOf) and _are_new_words(body, listed):
        words = [Scalar(item.at.text, item.at.place) for item in listed.items]
        add_enum(body.context, key.text, key.place, words)
    if subsets := set_answers.subsets_field(body, key.text, syntax):
        return subsets
    if (each := sx.as_clause(syntax)) and each.condition is None:
        syntax = each.source
    return field(body, key.text, body.stepless(syntax), syntax.at)


def _are_new_words(body: Body, syntax: sx.ListOf) -> bool:
    """A list of words that mean nothing yet declares them."""
    context = body.context
    # Among new words, the name of an optional input is one too: the list may be the older.
    others = [item for item in syntax.items if item.at.text not in body.optional_inputs]
    return bool(others) and all(
        isinstance(item, sx.Name)
        and item.name not in ("true", "false", "none")
        and item.name not in context.symbols.words
        and not context.symbols.is_global(item.name)
        and item.name not in context.report.poisoned
        and body.scope_of(item.name) is None
        for item in others
    )


def field(body: Body, name: str, source: Typed, at: sx.Span) -> ins.Field:
    if source.type.nested:
        return set_answers.lists_field(body, name, source, at)
    source = as_list(body, source, at)
    if source.type.base in ("text", "key", "unknown"):
        noun = body.symbols.describe(source.type)
        raise error(
            at.place,
            problem("nothing-to-choose", "cannot choose from {type}", type=noun),
            msg("list ids, unquoted"),
        )
    source = coerce(body, source, source.type.sure, at)
    type_ = source.type.item
    return ins.Field(name, body.bind(name, type_), type_, source.expr)
