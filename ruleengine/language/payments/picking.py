"""Asks a player for an amount: a unit at a time, or a number for each word."""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.i18n import Message, languages, msg_in
from ruleengine.language.lowering import counts, questions
from ruleengine.language.lowering.body import Body
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.texts import Phrase, Text
from ruleengine.program.ir.values import NUMBER, Type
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
    taken = ex.Fold("count", chosen, other.slot, ex.Compare("==", other, word), counts.ONE, place)
    has_more = ex.Compare(">", counts.count_of(body, among, word, place), taken)
    has_room = ex.Compare("<", ex.Length(chosen), choice.most)
    every = counts.every_word(body.context, among.type)
    offered = ex.Fold("list", every, word.slot, ex.Logic("and", has_room, has_more), word, place)
    again, done = body.label(), body.label()
    body.code += [again, ins.SetLocal(origin, left.slot, offered)]
    if not always_asks:
        body.emit(ins.JumpUnless(origin, ex.Compare(">", ex.Length(left), counts.ZERO), done))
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
    """Offers only the numbers with which the later words can still reach `fewest`."""
    place, context = at.place, body.context
    have = counts.worked_out(body, choice.among, place)
    table, most = body.symbols.tables[choice.among.type.counts], counts.known(choice.most)
    chosen: counts.Counts = []

    def less(number: ex.Expr, parts: counts.Counts) -> ex.Expr:
        return ex.Arithmetic(
            "max", ex.Arithmetic("-", number, counts.added(parts, place), place), counts.ZERO, place
        )

    for row, word in enumerate(counts.words(context, choice.among.type)):
        if have[row] == counts.ZERO:
            chosen.append(counts.ZERO)
            continue
        high = counts.combine("min", have[row], less(choice.most, chosen), place)
        low = counts.combine("min", less(choice.fewest, [*chosen, *have[row + 1 :]]), high, place)
        with body.scope():
            field = questions.field(body, table.ids[row], typed(ex.Range(low, high, place)), at)
        if most is not None:
            field = replace(field, bounds=(0, max(0, most)))
        branch = ins.Branch(body.action(place), "", body.label(), fields=(field,))
        name = questions.question_id(body, place, [branch])
        prompt = _naming(body, choice.prompt, word)
        body.code += [
            ins.Ask(body.action(place), name, choice.player, (branch,), prompt),
            branch.target,
        ]
        chosen.append(body.read(field.slot))
    return Typed(counts.made(chosen, choice.among.type), choice.among.type)


def _naming(body: Body, prompt: Phrase | None, word: ex.Const) -> Phrase:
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
