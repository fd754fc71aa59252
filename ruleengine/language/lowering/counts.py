"""How an amount is held in the core: a list with one count, never negative, for each word.

The number of words is fixed, so an operation is written out once for each. An amount that is built
in place stays a `MakeList`, and the next operation takes it apart again without building it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import cast

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.i18n import msg, one_of, problem, quoted
from ruleengine.language.lowering.body import Body, Context, Lowered
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, NONE, NUMBER, TEXT, Type, amount_of
from ruleengine.program.limits import LARGEST_NUMBER
from ruleengine.syntax import expressions as sx

MOST_WORDS = 100
Counts = list[ex.Expr]


def type_for(context: Context, table: int, place: Place) -> Type:
    """The type of an amount of the table's ids."""
    symbol = context.symbols.tables[table]
    if not 0 < len(symbol.ids) <= MOST_WORDS:
        message = problem(
            "over-limit",
            "an amount counts from 1 to {limit} different things, but `{name}` has {count}",
            limit=MOST_WORDS,
            name=symbol.name,
            count=len(symbol.ids),
        )
        raise error(place, message, msg("keep them in a list instead"))
    return amount_of(table)


def words(context: Context, amount: Type) -> list[ex.Const]:
    word = Type("row", amount.counts)
    return [ex.Const(row, word) for row in context.symbols.every(word)]


def every_word(context: Context, amount: Type) -> ex.Const:
    word = Type("row", amount.counts)
    return ex.Const(tuple(context.symbols.every(word)), word.listed)


def known(expr: ex.Expr) -> int | None:
    return expr.value if isinstance(expr, ex.Const) and isinstance(expr.value, int) else None


def made(counts: Sequence[ex.Expr], type_: Type) -> ex.Expr:
    values = [value for count in counts if (value := known(count)) is not None]
    if len(values) == len(counts):
        return ex.Const(tuple(values), type_)
    return ex.MakeList(tuple(counts))


def nothing(context: Context, amount: Type) -> Typed:
    return Typed(made([ex.ZERO] * len(words(context, amount)), amount), amount)


def opened(body: Body, amount: Typed, use: Callable[[Counts], ex.Expr]) -> ex.Expr:
    """The expression that `use` makes of the counts. It should read each of them at most once."""
    match amount.expr:
        case ex.Const(tuple() as values):
            return use([ex.Const(value) for value in values])
        case ex.MakeList(items):
            return use(list(items))
        case ex.Let() as let:
            return replace(let, body=opened(body, Typed(let.body, amount.type), use))
    places = range(1, len(words(body.context, amount.type)) + 1)
    return body.once(amount, lambda held: use([ex.Item(held.expr, ex.Const(n)) for n in places]))


def worked_out(body: Body, amount: Typed, place: Place) -> Counts:
    """Emits steps that put each count in a local, unless it is a constant."""
    expr = inner = amount.expr
    while isinstance(inner, ex.Let):
        inner = inner.body
    if not isinstance(expr, ex.Const | ex.MakeList):
        expr = body.store(amount, place)
    found = opened(body, Typed(expr, amount.type), lambda counts: ex.MakeList(tuple(counts)))
    assert isinstance(found, ex.MakeList)
    written = inner.items if isinstance(inner, ex.MakeList) else found.items
    return [
        given if isinstance(given, ex.Const) else body.store(Typed(count, NUMBER), place)
        for given, count in zip(written, found.items, strict=True)
    ]


def combine(op: str, left: ex.Expr, right: ex.Expr, place: Place) -> ex.Expr:
    """Arithmetic on two counts, less what is known already. `-` stops at 0."""
    first, second = known(left), known(right)
    if first is not None and second is not None and (second or op != "//"):
        result = max(0, ARITHMETIC[op](first, second))
        return (
            ex.Const(result) if result <= LARGEST_NUMBER else ex.Arithmetic(op, left, right, place)
        )
    match op, first, second:
        case ("+" | "max", 0, _) | ("*", 1, _):
            return right
        case ("+" | "-" | "max", _, 0) | ("*", _, 1):
            return left
        case ("*" | "min" | "-", 0, _) | ("*" | "min", _, 0):
            return ex.ZERO
    value = ex.Arithmetic(op, left, right, place)
    return ex.Arithmetic("max", value, ex.ZERO, place) if op == "-" else value


def each_word(body: Body, op: str, left: Typed, right: Typed, place: Place) -> Typed:
    def paired(firsts: Counts, seconds: Counts) -> ex.Expr:
        pairs = zip(firsts, seconds, strict=True)
        return made([combine(op, a, b, place) for a, b in pairs], left.type)

    return Typed(
        opened(body, left, lambda a: opened(body, right, lambda b: paired(a, b))), left.type
    )


def added(counts: Sequence[ex.Expr], place: Place) -> ex.Expr:
    if len(counts) < 2:
        return counts[0] if counts else ex.ZERO
    half = len(counts) // 2
    return combine("+", added(counts[:half], place), added(counts[half:], place), place)


def total(body: Body, amount: Typed, place: Place) -> ex.Expr:
    return opened(body, amount, lambda counts: added(counts, place))


def covers(body: Body, held: Typed, wanted: Typed) -> ex.Expr:
    """Whether `held` has at least as many of every word."""

    def every(tests: list[ex.Expr]) -> ex.Expr:
        if len(tests) < 2:
            return tests[0] if tests else ex.TRUE
        half = len(tests) // 2
        return ex.Logic("and", every(tests[:half]), every(tests[half:]))

    def test(have: Counts, need: Counts) -> ex.Expr:
        pairs = zip(have, need, strict=True)
        return every([ex.Compare(">=", a, b) for a, b in pairs if known(b) != 0])

    return opened(body, held, lambda a: opened(body, wanted, lambda b: test(a, b)))


def count_of(body: Body, amount: Typed, word: ex.Expr, place: Place) -> ex.Expr:
    """How many of one word, which is not `none`."""
    if (row := known(word)) is not None and isinstance(amount.expr, ex.Lookup):
        cells = cast("tuple[tuple[int, ...], ...]", body.program.arrays[amount.expr.array])
        column = tuple(cell[row] for cell in cells)
        return ex.Lookup(body.program.array(column), amount.expr.index, NUMBER)
    if row is not None:
        return opened(body, amount, lambda counts: counts[row])
    return ex.Item(amount.expr, ex.Arithmetic("+", word, ex.ONE, place))


def present(body: Body, amount: Typed, place: Place) -> Typed:
    """The words of which there is at least one."""
    word = body.local(Type("row", amount.type.counts))

    def listed(held: Typed) -> ex.Expr:
        has_some = ex.Compare(">", count_of(body, held, word, place), ex.ZERO)
        return ex.Fold(
            "list", every_word(body.context, held.type), word.slot, has_some, word, place
        )

    return Typed(body.once(amount, listed), word.type.listed)


def spelt_out(body: Body, amount: Typed, place: Place) -> Typed:
    """`2 wood + 1 clay` as `[wood, wood, clay]`."""
    word = body.local(Type("row", amount.type.counts))

    def listed(held: Typed) -> ex.Expr:
        times = ex.Range(ex.ONE, count_of(body, held, word, place), place)
        copies = ex.Fold("list", times, body.slot(NUMBER), None, word, place)
        return ex.Fold("flat", every_word(body.context, held.type), word.slot, None, copies, place)

    return Typed(body.once(amount, listed), word.type.listed)


def word_of(body: Body, thing: Typed, amount: Type, at: sx.Span) -> ex.Expr:
    """What a piece or a row counts as: its id, or its value in the column of such words."""
    table, goods = body.symbols.tables[thing.type.table], body.symbols.tables[amount.counts]
    if thing.type.sure == goods.row_type:
        return thing.expr
    types = {**table.column_types, **{name: each.type for name, each in table.columns.items()}}
    names = [name for name, type_ in types.items() if type_.sure == goods.row_type]
    if table is goods or goods.name in names:
        names = ["id" if table is goods else goods.name]
    if len(names) > 1:
        message = problem(
            "ambiguous-amount",
            "a `{table}` could count as its {columns}",
            table=table.name,
            columns=one_of(quoted(names)),
        )
        hint = msg("say which, by calling that column `{name}`", name=goods.name)
        raise error(at.place, message, hint)
    if not names or thing.type.base != "piece":
        raise not_an_amount(body.context, at, thing.type, amount)
    return body.value(
        sx.Member(at, Lowered(at, sx.Name(at, ""), thing), sx.Name(at, names[0]))
    ).expr


def not_an_amount(context: Context, at: sx.Span, found: Type, wanted: Type) -> DefinitionError:
    message = problem(
        "type-mismatch",
        "expected {wanted}, but `{text}` is {type}",
        wanted=context.symbols.describe(wanted),
        text=at.text,
        type=context.symbols.describe(found),
    )
    word = context.symbols.tables[wanted.counts].ids[0]
    hint = msg(
        "say of what, as in `2 {word}` or `n * {word}`; `count(...)` gives an amount's total",
        word=word,
    )
    if found.base == "text":
        name = context.symbols.tables[wanted.counts].name
        hint = msg("declare the column under `fields`, as `amount of {name}`", name=name)
    return error(at.place, message, hint if found.sure in (NUMBER, TEXT) else None)


def counted(body: Body, value: Typed, wanted: Type, at: sx.Span) -> Typed:
    """An amount, from a word, a piece, or a list of them. `none` counts as nothing."""
    found, every = value.type, words(body.context, wanted)
    if found == wanted:
        return value
    if found.base == "unknown":
        return nothing(body.context, wanted)
    if found.base not in ("row", "piece") or found.nested:
        raise not_an_amount(body.context, at, found, wanted)

    def tally(rows: int | tuple[int, ...]) -> tuple[int, ...]:
        listed = rows if isinstance(rows, tuple) else (rows,)
        return tuple(listed.count(row) for row in range(len(every)))

    if found.item.sure == every[0].type:
        if isinstance(value.expr, ex.Const):
            return typed(ex.Const(tally(value.expr.value), wanted))
        if isinstance(value.expr, ex.Lookup):
            cells = body.program.arrays[value.expr.array]
            array = body.program.array(tuple(map(tally, cells)))
            return typed(ex.Lookup(array, value.expr.index, wanted))
    elif found.base == "row":
        raise not_an_amount(body.context, at, found, wanted)
    item = body.local(found.item)
    source = value.expr if found.is_list else ex.MakeList((value.expr,))
    if found.base == "piece":
        is_there = ex.Compare("!=", item, ex.Const(NONE, item.type)) if found.optional else None
        word = word_of(body, typed(ex.Local(item.slot, item.type.sure)), wanted, at)
        source = ex.Fold("list", source, item.slot, is_there, word, at.place)
    each = body.local(every[0].type.maybe)

    def of_list(listed: Typed) -> ex.Expr:
        tests = (ex.Compare("==", each, word) for word in every)
        return made(
            [ex.Fold("count", listed.expr, each.slot, t, ex.ONE, at.place) for t in tests], wanted
        )

    def of_one(word: Typed) -> ex.Expr:
        return made(
            [ex.Either(ex.Compare("==", word.expr, w), ex.ONE, ex.ZERO) for w in every], wanted
        )

    if found.base == "row" and not found.is_list:
        return Typed(body.once(value, of_one), wanted)
    return Typed(body.once(Typed(source, each.type.listed), of_list), wanted)


def summed(
    body: Body, source: ex.Expr, slot: int, test: ex.Expr | None, each: Typed, place: Place
) -> Typed:
    """The sum of an amount over a list, which is gone through once for each word."""
    item = body.read(slot)
    kept = source if test is None else ex.Fold("list", source, slot, test, item, place)

    def sums(items: Typed) -> ex.Expr:
        parts = (count_of(body, each, word, place) for word in words(body.context, each.type))
        folds = [
            ex.ZERO if part == ex.ZERO else ex.Fold("sum", items.expr, slot, None, part, place)
            for part in parts
        ]
        return made(folds, each.type)

    return Typed(body.once(Typed(kept, item.type.listed), sums), each.type)
