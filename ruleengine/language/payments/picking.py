"""Asks a player for an amount: a unit at a time, or a number for each word."""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.i18n import Message, languages, msg_in
from ruleengine.language.lowering import counts, questions
from ruleengine.language.lowering.body import Body
from ruleengine.language.payments.terms import Code, Term
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import is_filled
from ruleengine.program.ir.texts import Phrase, Text
from ruleengine.program.ir.values import NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx


class Choice(NamedTuple):
    """Each part is a local or a constant."""

    player: ex.Expr
    among: Typed
    fewest: ex.Expr
    most: ex.Expr
    prompt: Phrase | None


def worded(body: Body, message: Message, *values: Typed) -> Phrase:
    """One of the engine's own prompts. The message has `marker(n)` for the nth value."""
    versions = {}
    for tag in dict.fromkeys((body.context.language, *languages())):
        parts = message.text(tag).split("\0")
        versions[tag] = tuple(int(p) if at % 2 else p for at, p in enumerate(parts) if p)
    return Phrase(Text(versions), tuple(v.expr for v in values), tuple(v.type for v in values))


def marker(number: int) -> str:
    return f"\0{number}\0"


def by_units(body: Body, choice: Choice, at: sx.Span, always_asks: bool = False) -> Typed:
    """Has the shape of `choose_some`, so that a person's picks are gathered in the same way.

    With `always_asks`, the player says `done` even when nothing can be picked, so that the others
    do not learn whether anything could be.
    """
    place, among, origin = at.place, choice.among, body.origin(at.place)
    word = body.local(Type("row", among.type.counts))
    chosen, left = (body.store(literal((), word.type.listed), place) for _ in range(2))
    other = body.local(word.type)
    taken = ex.Fold("count", chosen, other.slot, ex.Compare("==", other, word), ex.ONE, place)
    has_more = ex.Compare(">", counts.count_of(body, among, word, place), taken)
    has_room = ex.Compare("<", ex.Length(chosen), choice.most)
    every = counts.every_word(body.context, among.type)
    offered = ex.Fold("list", every, word.slot, ex.Logic("and", has_room, has_more), word, place)
    again, done = body.label(), body.label()
    body.code += [again, ins.SetLocal(origin, left.slot, offered)]
    if not always_asks:
        body.emit(ins.JumpUnless(origin, is_filled(left), done))
    with body.scope():
        field = questions.field(body, body.symbols.tables[word.type.table].name, typed(left), at)
    pick = ins.Branch(body.action(place), "", body.label(), fields=(field,))
    has_enough = ex.Compare(">=", ex.Length(chosen), choice.fewest)
    stop = ins.Branch(body.action(place), "done", done, has_enough, declines=True)
    name = questions.question_id(body, place, [pick, stop])
    longer = ex.Concat(chosen, ex.MakeList((body.read(field.slot),)), place)
    body.code += [
        ins.Ask(body.action(place), name, choice.player, (pick, stop), choice.prompt),
        pick.target,
        ins.SetLocal(origin, chosen.slot, longer),
        ins.Jump(origin, again),
        done,
    ]
    return counts.counted(body, typed(chosen), among.type, at)


def by_words(body: Body, choice: Choice, at: sx.Span) -> Typed:
    """One answer, given in steps as a set is. A word that leaves no choice is not asked about.

    The opening step has locals of its own, since a sample clears those of the later steps.
    """
    code, type_ = Code(body, at.place), choice.among.type
    have = code.counts(choice.among)
    result, finished = code.let(code.listed()), body.label()

    def ask_next(chosen: Term, is_later: bool, end: int) -> tuple[ins.Ask, Term]:
        """Adds the counts that are forced, and jumps to `end` if no word is left after them."""
        with code.loop() as skipping:
            body.emit(
                ins.JumpUnless(body.origin(at.place), (chosen.length < have.length).expr, end)
            )
            row, so_far = chosen.length + 1, chosen.fold("sum", lambda n: n)
            later = have.positions.fold("sum", lambda w: have[w], lambda w: w > row)
            high = code.let(have[row].at_most(code(choice.most) - so_far).at_least(0))
            low = code.let((code(choice.fewest) - so_far - later).at_most(high).at_least(0))
            code.leave(skipping, low < high)
            chosen.set(chosen.joined(code.listed(low)))
        with body.scope():
            field = questions.field(
                body, "number", typed(ex.Range(low.expr, high.expr, at.place)), at
            )
        if (most := counts.known(choice.most)) is not None:
            field = replace(field, bounds=(0, max(0, most)))
        step = ins.Branch(body.action(at.place), "", body.label(), fields=(field,), is_step=True)
        word = code.let(code(counts.every_word(body.context, type_))[row])
        name, prompt = (
            questions.question_id(body, at.place, [step]),
            _naming(body, choice.prompt, word.expr),
        )
        origin = body.origin(at.place) if is_later else body.action(at.place)
        question = ins.Ask(origin, name, choice.player, (step,), prompt, continues=is_later)
        body.code += [question, step.target]
        return question, chosen.joined(code.listed(code(body.read(field.slot))))

    def whole(chosen: Term) -> ex.Expr:
        return ex.MakeList(
            tuple(chosen[row + 1].expr for row in body.symbols.every(Type("row", type_.counts)))
        )

    opening, begun = ask_next(result, False, finished)
    chosen = code.let(begun)
    with code.loop() as asking:
        chosen.set(ask_next(chosen, True, asking.done)[1])
    name = body.symbols.tables[type_.counts].name
    told = ins.Field(name, body.slot(type_), type_, ex.Const((), type_))
    answer = replace(opening.branches[0], target=0, fields=(told,), is_step=False)
    phrase = Phrase(
        Text({body.context.language: ()}), (choice.player, whole(chosen)), (PLAYER, type_)
    )
    body.emit(ins.Say(body.origin(at.place), phrase, answer=replace(opening, branches=(answer,))))
    result.set(chosen)
    body.mark(finished)
    return Typed(whole(result), type_)


def _naming(body: Body, prompt: Phrase | None, word: ex.Expr) -> Phrase:
    """The designer's prompt, followed by the word that this question is about."""
    if prompt is None:
        return worded(body, msg_in("story", "How much {what}?", what=marker(0)), typed(word))
    versions = {
        tag: (*parts, " (", len(prompt.arguments), ")")
        for tag, parts in prompt.text.versions.items()
    }
    arguments, types = (*prompt.arguments, word), (*prompt.types, word.type)
    return replace(prompt, text=Text(versions), arguments=arguments, types=types)


def fixed_number(body: Body, node: sx.Syntax, place: Place) -> ex.Expr:
    return body.fixed(Typed(body.expect(node, NUMBER), NUMBER), place)
