"""Amounts in expressions: `2 wood + 1 clay`, their operators, and one word's count."""

from __future__ import annotations

from ruleengine.diagnostics import error, suggestion
from ruleengine.document.nodes import Mapping
from ruleengine.document.readers import entries
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import constants, counts
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce, mismatch, sure
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, NUMBER, Type
from ruleengine.syntax import expressions as sx


def word_hint(hint: Type | None) -> Type | None:
    """Where an amount is expected, an id that two tables share is one of its words."""
    return Type("row", hint.counts) if hint and hint.is_amount else hint


def goods_of(body: Body, word: str) -> Type | None:
    """The table that an id counts in. An enum comes before the pieces that are named after it."""
    tables = list(body.symbols.words.get(word, ()))
    tables = [index for index in tables if not body.symbols.tables[index].is_kind] or tables
    return Type("row", tables[0]) if len(tables) == 1 else None


def quantity(body: Body, node: sx.Quantity, hint: Type | None) -> Typed:
    """`2 wood`. The word is an id even where a variable has the same name."""
    name, place = node.word.name, node.word.at.place
    tables = body.symbols.words.get(name, {})
    hint = word_hint(hint)
    word: Typed | None
    if (
        found := hint
        if hint and hint.base == "row" and hint.table in tables
        else goods_of(body, name)
    ):
        word = literal(tables[found.table], found.sure.item)
    elif tables or body.scope_of(name):
        word = body.value(node.word)
    elif body.report.is_poisoned(name) or body.report.has_lost_ids:
        raise Reported
    else:
        word = None
    if word is None or word.type.base != "row" or word.type.is_list:
        near = None
        if hint and hint.base == "row" and word is None:
            near = suggestion(name, body.symbols.tables[hint.table].ids)
        raise error(
            place,
            problem("unexpected-token", "did not expect `{word}` here", word=name),
            near or msg("an operator or a comma is missing before it"),
        )
    return _scaled(body, "*", of(body, word, node.word.at), body.value(node.count), node.count.at)


def of(body: Body, value: Typed, at: sx.Span, wanted: Type | None = None) -> Typed:
    """The value as an amount: of the `wanted` type, or else of its own ids."""
    if wanted is None and not value.type.is_amount:
        if value.type.table < 0:
            hint = msg("say of what, as in `2 wood`; a plain number is changed with `+=` and `-=`")
            noun = msg("an amount, or a list of ids")
            raise mismatch(
                body.context, at, value.type, noun, hint if value.type == NUMBER else None
            )
        table = body.symbols.tables[value.type.table]
        named = {goods_of(body, word) for word in table.ids} if value.type.base != "row" else set()
        goods = named.pop() if len(named) == 1 else None
        wanted = counts.type_for(body.context, goods.table if goods else table.index, at.place)
    return coerce(body, value, wanted or value.type, at)


def operand(body: Body, node: sx.Syntax, wanted: Type | None = None) -> Typed:
    """A value that is to be used as an amount. A constant map, such as `{wood: 2}`, will do."""
    if found := constants.map_named(body, node):
        written = body.symbols.constants[found.name].node
        if len(found.key_types) == 1 and found.type == NUMBER and isinstance(written, Mapping):
            scopes, body.scopes = body.scopes, [{}]
            try:
                return from_mapping(body, written, wanted)
            finally:
                body.scopes = scopes
    return body.value(node, word_hint(wanted))


def beside(body: Body, node: sx.Syntax, other: Type) -> Typed:
    """An operator's right operand, where the left one has the type `other`."""
    return operand(body, node, other) if other.is_amount else body.value(node, other)


def read(body: Body, node: sx.Syntax, wanted: Type | None = None) -> Typed:
    return of(body, operand(body, node, wanted), node.at, wanted)


def from_mapping(body: Body, written: Mapping, wanted: Type | None = None) -> Typed:
    """`{wood: 2, clay: 1}`, as YAML writes it."""
    keys = [key for key, _ in entries(written)]
    if wanted is None:
        tables = [set(body.symbols.words.get(key.text, ())) for key in keys]
        shared = set.intersection(*tables) if tables else set()
        if not (found := shared or next((each for each in tables if each), set())):
            message = problem("untyped-value", "say what this will hold")
            raise error(written.place, message, msg("list the keys under `enums`"))
        wanted = counts.type_for(body.context, min(found), written.place)
    table = body.symbols.tables[wanted.counts]
    numbers: counts.Counts = [ex.ZERO] * len(table.ids)
    for key, node in entries(written):
        if key.text not in table.ids:
            raise body.symbols.not_an_id(key, table)
        syntax = read_expression(node)
        number = body.stepless(syntax, NUMBER)
        numbers[table.ids.index(key.text)] = _not_negative(body, number, syntax.at)
    return Typed(counts.made(numbers, wanted), wanted)


def _not_negative(body: Body, number: Typed, at: sx.Span) -> ex.Expr:
    message = problem(
        "negative-amount", "an amount cannot have less than 0 of anything: `{text}`", text=at.text
    )
    if (value := counts.known(number.expr)) is not None:
        if value < 0:
            raise error(at.place, message, msg("to take some away, use `-`"))
        return number.expr

    def checked(held: Typed) -> ex.Expr:
        is_sound = ex.Compare(">=", held.expr, ex.ZERO)
        return ex.Need(
            ex.Either(is_sound, held.expr, ex.Const(NONE, NUMBER.maybe)), message, at.place
        )

    return body.once(number, checked)


def _scaled(body: Body, op: str, amount: Typed, number: Typed, at: sx.Span) -> Typed:
    factor = Typed(_not_negative(body, coerce(body, number, NUMBER, at), at), NUMBER)

    def scale(each: counts.Counts, by: Typed) -> ex.Expr:
        return counts.made([counts.combine(op, n, by.expr, at.place) for n in each], amount.type)

    scaled = body.once(factor, lambda by: counts.opened(body, amount, lambda each: scale(each, by)))
    return Typed(scaled, amount.type)


def _is_words(type_: Type) -> bool:
    return type_.is_amount or (type_.base == "row" and not type_.nested)


def arithmetic(body: Body, node: sx.Binary, left: Typed, right: Typed) -> Typed | None:
    """The result, if the operands make it an amount. `-` takes only what is there."""
    first, second = node.left.at, node.right.at
    if node.op in ("+", "-") and (left.type.is_amount or right.type.is_amount):
        type_ = left.type if left.type.is_amount else right.type
        both = of(body, left, first, type_), of(body, right, second, type_)
        return counts.each_word(body, node.op, *both, node.at.place)
    is_ids = isinstance(left.expr, ex.Const) and isinstance(right.expr, ex.Const)
    if node.op == "+" and is_ids and left.type == right.type == Type("row", left.type.table):
        return counts.each_word(
            body, "+", of(body, left, first), of(body, right, second), node.at.place
        )
    if node.op == "*" and left.type.sure == NUMBER and _is_words(right.type):
        return _scaled(body, "*", of(body, right, second), left, first)
    if (node.op == "*" and _is_words(left.type)) or (node.op == "//" and left.type.is_amount):
        return _scaled(body, node.op, of(body, left, first), right, second)
    return None


def comparison(body: Body, node: sx.Binary, left: Typed, right: Typed) -> ex.Expr | None:
    """The test, if the operands are amounts. `a >= b` says that `a` has all of `b`.

    Pieces against a list of other ids, as in `p.hand >= [wood, clay]`, are amounts too.
    """
    type_ = next((side.type for side in (left, right) if side.type.is_amount), None)
    for held, listed in ((left.type, right.type), (right.type, left.type)):
        is_pieces = held.base == "zone" or (held.base == "piece" and held.is_list)
        is_words = listed.base == "row" and listed.is_list and listed.table != held.table
        if is_pieces and is_words and node.op not in ("==", "!="):
            type_ = counts.type_for(body.context, listed.table, node.at.place)
    if type_ is None:
        return None
    left, right = of(body, left, node.left.at, type_), of(body, right, node.right.at, type_)
    if node.op in ("==", "!="):
        return ex.Compare(node.op, left.expr, right.expr)
    more, less = (left, right) if node.op in (">", ">=") else (right, left)
    if node.op in (">=", "<="):
        return counts.covers(body, more, less)

    def exceeds(a: Typed, b: Typed) -> ex.Expr:
        return ex.Logic("and", counts.covers(body, a, b), ex.Compare("!=", a.expr, b.expr))

    return body.once(more, lambda a: body.once(less, lambda b: exceeds(a, b)))


def count_of(body: Body, amount: Typed, word: sx.Syntax) -> Typed:
    """`cost[wood]` and `count(cost, wood)`."""
    wanted = Type("row", amount.type.counts)
    found = body.value(word, wanted)
    row = coerce(body, sure(found, word.at), wanted, word.at).expr
    return Typed(counts.count_of(body, amount, row, word.at.place), NUMBER)
