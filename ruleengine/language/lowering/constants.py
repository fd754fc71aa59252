"""The `constants` section: numbers, lists, and maps such as `price[wood]`.

A constant is worked out when it is first used, so the order of the sections does not matter. A map
becomes a dense array with one dimension for each level of keys.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from typing import Any, cast

from ruleengine.diagnostics import DefinitionError, did_you_mean, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries
from ruleengine.i18n import msg, plural, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import coerce, mismatch, sure
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import ConstantMap, Typed, literal, typed
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value, join
from ruleengine.syntax import expressions as sx


def resolve(context: Context, name: str) -> Typed | ConstantMap:
    constant = context.symbols.constants[name]
    if constant.is_open:
        raise error(
            constant.key.place,
            problem("circular-constant", "`{name}` is worked out from itself", name=name),
        )
    if constant.value is None and name not in context.report.poisoned:
        constant.is_open = True
        with context.report.recovering(name):
            if isinstance(constant.node, Mapping):
                constant.value = _map(context, name, constant.node)
            else:
                constant.value = literal(*evaluation.value(context, constant.node))
        constant.is_open = False
    if constant.value is None:
        raise Reported
    return constant.value


def map_named(body: Body, node: sx.Syntax) -> ConstantMap | None:
    """The map that the node names, if it is a name that nothing in scope hides."""
    if not isinstance(node, sx.Name) or node.name not in body.symbols.constants:
        return None
    if body.scope_of(node.name) or not isinstance(body.symbols.constants[node.name].node, Mapping):
        return None
    body.symbols.used.add((None, node.name))
    return cast(ConstantMap, resolve(body.context, node.name))


def _leaves(node: Node, path: tuple[Scalar, ...]) -> Iterator[tuple[tuple[Scalar, ...], Node]]:
    if not isinstance(node, Mapping):
        yield path, node
    elif not node.entries:
        raise error(node.place, problem("empty-map", "this map has no keys"))
    for key, inner in entries(node):
        yield from _leaves(inner, (*path, key))


def _map(context: Context, name: str, node: Mapping) -> ConstantMap:
    leaves = list(_leaves(node, ()))
    depth = len(leaves[0][0])
    values: dict[tuple[str, ...], Value] = {}
    type_: Type | None = None
    for path, leaf in leaves:
        if len(path) != depth:
            message = problem(
                "uneven-map",
                "every value of `{name}` must be under the same number of keys",
                name=name,
            )
            raise error(
                leaf.place,
                message,
                plural("the first is under {n} key", "the first is under {n} keys", depth),
            )
        syntax = read_expression(leaf)
        body = context.body("", leaf.place)
        found = body.stepless(syntax, type_.maybe if type_ and type_.base == "row" else None)
        value = evaluation.evaluate(context, found.expr, leaf.place)
        has_none = NONE in (value if isinstance(value, tuple) else (value,))
        own = found.type.maybe if has_none else found.type.sure
        if (wider := join(type_ or own, own)) is None:
            raise mismatch(context, syntax.at, own, type_ or own)
        type_, values[tuple(key.text for key in path)] = wider, value
    assert type_ is not None
    levels = zip(*(path for path, _ in leaves), strict=True)
    return ConstantMap(name, tuple(_key_types(context, keys) for keys in levels), values, type_)


def _is_number(key: str) -> bool:
    return re.fullmatch(r"-?[0-9]{1,9}", key) is not None


def _key_types(context: Context, keys: tuple[Scalar, ...]) -> tuple[Type, ...]:
    """Most of the keys decide what they all should be, so that a misspelt one is blamed."""
    symbols = context.symbols

    def types_of(key: Scalar) -> list[Type]:
        if context.report.is_poisoned(key.text) and key.text not in symbols.words:
            raise Reported
        tables = symbols.words.get(key.text, ())
        return [NUMBER] if _is_number(key.text) else [Type("row", table) for table in tables]

    votes = Counter(type_ for key in keys for type_ in types_of(key))
    if fitting := tuple(type_ for type_, count in votes.items() if count == len(keys)):
        return fitting
    if context.report.has_lost_ids:
        raise Reported
    if not votes:
        hint = did_you_mean(keys[0].text, symbols.words) or msg("list the keys under `enums`")
        message = problem("unknown-key", "`{key}` is neither an id nor a number", key=keys[0].text)
        raise error(keys[0].place, message, hint)
    ((usual, _),) = votes.most_common(1)
    odd = next(key for key in keys if usual not in types_of(key))
    message = problem(
        "unknown-key",
        "`{key}` is not {type}, as the other keys are",
        key=odd.text,
        type=symbols.describe(usual),
    )
    ids = symbols.tables[usual.table].ids if usual != NUMBER else []
    raise error(odd.place, message, suggestion(odd.text, ids))


def _key(
    body: Body, found: ConstantMap, level: int, node: sx.Syntax
) -> tuple[Typed, dict[str, int]]:
    """A key's value, and the value of each key that the map has at that level."""
    types = found.key_types[level]
    key = body.value(node, types[0])
    type_ = next((t for t in types if t.table == key.type.table), types[0])
    written = dict.fromkeys(path[level] for path in found.values)
    words = body.symbols.words
    known = {k: int(k) if type_ == NUMBER else words[k][type_.table] for k in written}
    return coerce(body, key, type_.maybe if key.type.optional else type_, node.at), known


def has_key(body: Body, found: ConstantMap, node: sx.Syntax) -> ex.Expr:
    """`key in map`, as the key's position among the outermost keys, or 0."""
    key, known = _key(body, found, 0, node)
    return ex.Position(key.expr, ex.Const(tuple(known.values()), key.type.sure.listed))


def needs_keys(found: ConstantMap, at: sx.Span) -> DefinitionError:
    example = found.name + "".join(f"[{key}]" for key in next(iter(found.values)))
    message = problem(
        "map-without-key", "`{text}` is a map, and needs a key in [brackets]", text=at.text
    )
    return error(at.place, message, msg("write it like `{example}`", example=example))


def entry(body: Body, node: sx.Syntax) -> Typed | None:
    """The value of `map[a]`, `map[a][b]`, `map[a, b]` or `map.a`, or `None` for anything else."""
    head, keys = node, list[sx.Syntax]()
    while isinstance(head, sx.Subscript | sx.Member):
        keys[:0] = head.indexes if isinstance(head, sx.Subscript) else [head.name]
        head = head.owner
    found = map_named(body, head) if keys else None
    if found is None or len(keys) > len(found.key_types):
        return None
    if len(keys) < len(found.key_types):
        raise needs_keys(found, node.at)
    levels = [_key(body, found, level, key) for level, key in enumerate(keys)]
    _check_written_keys(body, found, keys, levels)
    return _lookup(body, found, keys, levels, node.at)


def _check_written_keys(
    body: Body,
    found: ConstantMap,
    keys: list[sx.Syntax],
    levels: list[tuple[Typed, dict[str, int]]],
) -> None:
    """A key that is spelt out must be there. One that is worked out may be guarded by an `if`."""
    paths = list(found.values)
    for level, (node, (key, known)) in enumerate(zip(keys, levels, strict=True)):
        is_id = isinstance(node, sx.Name) and node.name not in body.symbols.constants
        if isinstance(key.expr, ex.Const) and (is_id or isinstance(node, sx.Number)):
            choices = [path[level] for path in paths]
            paths = [path for path in paths if known[path[level]] == key.expr.value]
            if not paths:
                message = problem(
                    "missing-key",
                    "`{name}` has no entry for `{text}`",
                    name=found.name,
                    text=node.at.text,
                )
                raise error(node.at.place, message, suggestion(node.at.text, choices))


def _lookup(
    body: Body,
    found: ConstantMap,
    keys: list[sx.Syntax],
    levels: list[tuple[Typed, dict[str, int]]],
    at: sx.Span,
) -> Typed:
    """An id indexes its dimension directly. A number does by its position among the keys."""
    terms: list[ex.Expr] = []
    dimensions: list[list[int | None]] = []
    for node, (key, known) in zip(keys, levels, strict=True):
        term = sure(key, node.at).expr
        if key.type.base == "number":
            terms.append(ex.Position(term, ex.Const(tuple(known.values()), NUMBER.listed)))
            dimensions.append([None, *known.values()])
        else:
            terms.append(term)
            dimensions.append(list(body.symbols.every(key.type)))
    values = {
        tuple(known[key] for key, (_, known) in zip(path, levels, strict=True)): value
        for path, value in found.values.items()
    }
    given = tuple(key.expr.value if isinstance(key.expr, ex.Const) else None for key, _ in levels)
    if given in values:
        return literal(values[cast(Any, given)], found.type)
    sizes = [len(dimension) for dimension in dimensions]
    if math.prod(sizes) > limits.SLOTS:
        message = problem(
            "map-too-large",
            "a map's keys can have at most {limit:,} combinations",
            limit=limits.SLOTS,
        )
        raise error(at.place, message)
    strides = tuple(math.prod(sizes[level + 1 :]) for level in range(len(sizes)))
    index = terms[0] if len(terms) == 1 else ex.Address(0, tuple(terms), strides)
    combinations = list(product(*dimensions))
    if len(combinations) > len(values):
        numbers: dict[Hashable, int] = {path: number for number, path in enumerate(values)}
        array = body.program.array(tuple(numbers.get(path, NONE) for path in combinations))
        message = problem(
            "missing-key",
            "there is no `{text}`: `{name}` has no entry for that key",
            text=at.text,
            name=found.name,
        )
        index = ex.Need(ex.Lookup(array, index, NUMBER.maybe), message, at.place)
        combinations = list(values)
    array = body.program.array(tuple(values[cast(Any, path)] for path in combinations))
    return typed(ex.Lookup(array, index, found.type))
