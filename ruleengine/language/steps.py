"""Steps written as YAML: lists, branches, loops and simultaneous play."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence
from ruleengine.language import endings, expressions, names, questions, statements, texts
from ruleengine.language.body import Body, Loop
from ruleengine.language.catalog import Reported, Typed, scalar, text_at
from ruleengine.language.coercion import coerce, is_present
from ruleengine.language.operators import negate
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, PLAYER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_steps


def lower(body: Body, node: Node | None) -> None:
    """Lowers steps in the current scope. A faulty one is reported, and the rest go on."""
    if isinstance(node, Sequence):
        for item in node.items:
            lower(body, item)
    elif isinstance(node, Broken):
        body.lost_names = True
    elif isinstance(node, Scalar):
        line(body, node)
    elif node is not None:
        with body.catalog.reporting(), body.in_step(node.place, text_at(node, "id")):
            _mapping(body, node)


def line(body: Body, node: Scalar, start: int = 0, end: int | None = None) -> None:
    with body.catalog.reporting():
        try:
            parsed = parse_steps(node, start, end)
        except DefinitionError:
            body.lost_names |= "let " in node.text
            raise
        for statement in parsed:
            with body.catalog.reporting():
                statements.lower(body, statement)


def block(body: Body, node: Node | None) -> None:
    with body.scope():
        lower(body, node)


def condition(body: Body, node: Node) -> ex.Expr:
    """A faulty condition is reported here, so that the steps it governs are still checked."""
    with body.catalog.reporting():
        return expressions.condition(body, expressions.read(node))
    return ex.TRUE


def clause(node: Node) -> sx.Clause:
    syntax = expressions.read(node)
    found = sx.as_clause(syntax)
    if found is None:
        hint = (
            f"write it like `p in {syntax.at.text if isinstance(syntax, sx.Name) else 'players'}`"
        )
        raise error(syntax.at.place, "this needs a name for each item, `in`, and a list", hint)
    return found


def _mapping(body: Body, node: Mapping) -> None:
    keys = node.entries
    head = next((key for key in _HEADS if key in keys), None)
    if "if" not in keys:
        if head is None:
            raise error(node.place, "this step does nothing")
        _HEADS[head](body, node)
        return
    place, done = keys["if"].place, body.label()
    with body.when(condition(body, keys["if"]), place, "if"), body.scope():
        if head is not None:
            _HEADS[head](body, node)
            return
        lower(body, keys.get("then"))
        if "else" in keys:
            body.emit(ins.Jump(body.origin(place), done))
    block(body, keys.get("else"))
    body.mark(done)


def _for(body: Body, node: Mapping) -> None:
    with statements.each(body, clause(node.entries["for"])):
        lower(body, node.entries["do"])


def _while(body: Body, node: Mapping) -> None:
    loop, test = Loop(body.label(), body.label()), node.entries["while"]
    body.mark(loop.again)
    body.emit(ins.JumpUnless(body.origin(test.place, "loop"), condition(body, test), loop.done))
    _loop_body(body, node, loop, test)


def _repeat(body: Body, node: Mapping) -> None:
    loop, times = Loop(body.label(), body.label()), scalar(node.entries["repeat"])
    place, left = times.place, None
    if times.text != "forever":
        with body.catalog.reporting():
            count = expressions.expect(body, expressions.read(times), NUMBER)
            left = body.store(Typed(count, NUMBER), place)
    body.mark(loop.again)
    if left is not None:
        body.emit(ins.JumpUnless(body.origin(place), ex.Compare(">", left, ex.Const(0)), loop.done))
        body.emit(
            ins.SetLocal(
                body.origin(place), left.slot, ex.Arithmetic("-", left, ex.Const(1), place)
            )
        )
    _until(body, node, loop)
    _loop_body(body, node, loop, times)


def _until(body: Body, node: Mapping, loop: Loop) -> None:
    if until := node.entries.get("until"):
        body.emit(
            ins.JumpUnless(
                body.origin(until.place, "loop"), negate(condition(body, until)), loop.done
            )
        )


def _loop_body(body: Body, node: Mapping, loop: Loop, head: Node) -> None:
    with body.inside(loop):
        block(body, node.entries["do"])
    body.emit(ins.Jump(body.origin(head.place), loop.again))
    body.mark(loop.done)


@contextmanager
def rounds(body: Body, node: Mapping, head: str) -> Iterator[tuple[Typed, ins.Instruction]]:
    """Goes round a list until a whole lap is idle.

    Gives the item whose turn it is, and the instruction that says this turn was not idle.
    """
    each = clause(node.entries[head])
    place, loop = each.at.place, Loop(body.label(), body.label())
    source = expressions.items(body, each.source)
    items = body.store(source, place)
    cursor, idle = (body.store(Typed(ex.Const(0), NUMBER), place) for _ in range(2))
    lap, advance = body.label(), body.label()
    body.code += [ins.Jump(body.origin(place), loop.again), lap]
    body.code += [
        ins.SetLocal(body.origin(place), cursor.slot, ex.Const(0)),
        ins.Jump(body.origin(place), advance),
    ]
    body.mark(loop.again)
    _until(body, node, loop)
    body.emit(
        ins.JumpUnless(body.origin(place), ex.Compare("<", idle, ex.Length(items)), loop.done)
    )
    with body.scope(), body.inside(loop):
        slot = body.bind(each.name.name, source.type.item)
        body.code += [advance, ins.Next(body.origin(place), items.slot, cursor.slot, slot, lap)]
        body.emit(
            ins.SetLocal(
                body.origin(place), idle.slot, ex.Arithmetic("+", idle, ex.Const(1), place)
            )
        )
        if each.condition is not None:
            test = expressions.condition(body, each.condition)
            body.emit(ins.JumpUnless(body.origin(place, "filter"), test, loop.again))
        busy = ins.SetLocal(body.origin(place), idle.slot, ex.Const(0))
        yield Typed(body.read(slot), source.type.item), busy
    body.code += [ins.Jump(body.origin(place), loop.again), loop.done]


def _turns(body: Body, node: Mapping) -> None:
    with rounds(body, node, "turns") as (_, busy):
        body.emit(busy)
        lower(body, node.entries["do"])


def _together(body: Body, node: Mapping) -> None:
    each = clause(node.entries["together"])
    place, join = each.at.place, body.label()
    listed = sx.Comprehension(each.at, each.name, (each,))
    players = coerce(body, expressions.value(body, listed), PLAYER.listed, each.source.at)
    with body.scope(), body.inside(None):
        body.emit(
            ins.Fork(
                body.origin(place, "action"), players.expr, body.bind(each.name.name, PLAYER), join
            )
        )
        lower(body, node.entries["do"])
    body.code += [join, ins.Join(body.origin(place))]


def _say(body: Body, node: Mapping) -> None:
    announced = "announce" in node.entries
    text = node.entries["announce" if announced else "say"]
    to = node.entries.get("to")
    audience = names.players(body, expressions.read(to)) if to else None
    phrase = texts.phrase(body, text)
    if announced:
        for argument, type_ in zip(phrase.arguments, phrase.types, strict=True):
            if type_.base == "piece":
                pieces = argument if type_.is_list else ex.MakeList((argument,))
                if type_.optional:
                    each = body.local(type_.item)
                    pieces = ex.Fold("list", pieces, each.slot, is_present(each), each, text.place)
                body.emit(
                    ins.Show(body.origin(text.place, "action"), pieces, audience, unnoticed=True)
                )
    body.emit(ins.Say(body.origin(text.place, "action"), phrase, audience, announced))


def _end(body: Body, node: Mapping) -> None:
    name = scalar(node.entries["end"])
    endings.end(body, name.text, name.place)


def _ask(body: Body, node: Mapping) -> None:
    try:
        questions.ask(body, node)
    except (DefinitionError, Reported):
        body.lost_names = True
        raise


_HEADS: dict[str, Callable[[Body, Mapping], None]] = {
    "ask": _ask,
    "react": lambda body, node: questions.react(body, node),
    "for": _for,
    "while": _while,
    "repeat": _repeat,
    "turns": _turns,
    "together": _together,
    "say": _say,
    "announce": _say,
    "end": _end,
    "do": lambda body, node: lower(body, node.entries["do"]),
}
