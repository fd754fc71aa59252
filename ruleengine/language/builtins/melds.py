"""Built-in functions that group items, find runs and sets, and split a hand into melds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ruleengine.diagnostics import error
from ruleengine.document.readers import entries, get
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import keys, nested
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import coerce, is_listlike, mismatch, unify
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.shorthands import with_lets
from ruleengine.program.ir.values import BOOL, NUMBER
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span, Syntax

T = TypeVar("T")


class _Items:
    """An argument `key for x in items if test`, or a list whose items are their own keys.

    What it gives holds inside `around`.
    """

    def __init__(self, body: Body, node: Syntax, wild: Syntax | None = None) -> None:
        self._body, self._at, self._place = body, node.at, node.at.place
        self._lets: list[tuple[int, ex.Expr]] = []
        self._name: str | None = None
        test = None
        if isinstance(node, sx.ListOf) and len(node.items) == 1:
            node = node.items[0] if isinstance(node.items[0], sx.Comprehension) else node
        if isinstance(node, sx.Comprehension):
            clause, *others = node.clauses
            if others:
                raise error(
                    others[0].at.place,
                    problem("several-for-clauses", "only one `for` can say what to pick from"),
                )
            self._name, test = clause.name.name, clause.condition
        source = node.clauses[0].source if isinstance(node, sx.Comprehension) else node
        found = body.items(source)
        if found.type.base in ("unknown", "zone", "text"):
            raise mismatch(body.context, source.at, found.type, msg("pieces, ids or numbers"))
        found = coerce(body, found, found.type.sure, source.at)
        self.type = found.type
        self._each = body.read(body.slot(found.type.item, self._name or ""))
        self._item = Lowered(source.at, source, typed(self._each))
        self.key: Syntax = node.item if isinstance(node, sx.Comprehension) else self._item
        items = found.expr
        if test is not None:
            items = self._filtered(items, self._lower(lambda: body.condition(test)))
        self.all = self.natural = self.let(Typed(items, self.type))
        self.wilds: ex.Expr = ex.Const(0)
        if wild is not None:
            self._put_wilds_last(wild)

    def _put_wilds_last(self, node: Syntax) -> None:
        body = self._body
        wild = body.value(node, self.type.item)
        if wild.type.base == "bool":
            hint = msg("name the wild ones, as in `[x in items if test]`")
            raise mismatch(body.context, node.at, wild.type, self.type, hint)
        op = "in" if is_listlike(body.context, wild.type) else "=="
        named = Lowered(node.at, node, typed(self.let(wild)))
        is_wild = body.stepless(sx.Binary(node.at, self._item, op, named), BOOL).expr
        wilds = self.let(Typed(self._filtered(self.all, is_wild), self.type))
        self.natural = self.let(Typed(self._filtered(self.all, ex.Not(is_wild)), self.type))
        self.all = self.let(Typed(ex.Concat(self.natural, wilds, self._place), self.type))
        self.wilds = ex.Length(wilds)

    def _filtered(self, items: ex.Expr, test: ex.Expr) -> ex.Expr:
        return ex.Fold("list", items, self._each.slot, test, self._each, self._place)

    def _lower(self, lower: Callable[[], T]) -> T:
        """Lowers something in which the `for`'s name is the item."""
        body = self._body
        with body.scope(), body.aside() as steps:
            if self._name:
                body.scopes[-1][self._name] = typed(self._each)
            found = lower()
        if steps:
            raise error(
                self._place,
                problem("steps-not-allowed", "a key may only read the game: no rolls or questions"),
                msg("work the values out in earlier steps"),
            )
        return found

    def let(self, value: Typed) -> ex.Expr:
        if isinstance(value.expr, ex.Local):
            return ex.Local(value.expr.slot, value.type)
        local = self._body.local(value.type)
        self._lets.append((local.slot, value.expr))
        return local

    def around(self, found: Typed) -> Typed:
        return Typed(with_lets(self._lets, found.expr), found.type)

    def written_keys(self) -> list[keys.Key]:
        return self._lower(lambda: keys.written(self._body, self.key))

    def warn_if_unkeyed(self, function: str, is_idle: Callable[[TableSymbol], bool]) -> None:
        """Pieces with no key count as their ids, which for some kinds cannot be what is meant."""
        if self._name is None and self.type.base == "piece":
            kind = self._body.symbols.tables[self.type.table]
            if len(_axes(kind)) > 1 and is_idle(kind):
                message = problem(
                    "no-key",
                    "`{function}` goes by the whole id of each `{kind}` here, and not by a column",
                    function=function,
                    kind=kind.name,
                )
                keys_ = [f"x.{axis}" for axis in _axes(kind)]
                key = f"[{', '.join(keys_)}]" if function == "runs" else keys_[-1]
                example = f"{key} for x in {self._at.text}"
                hint = msg("say what to go by, as in `{example}`", example=example)
                self._body.report.warn(self._place, message, hint)

    def costs(self) -> ex.Expr:
        if self._name is None and self.type.base != "number":
            hint = msg("say what each costs, as in `x.value for x in items` or `1 for x in items`")
            raise mismatch(self._body.context, self._at, self.type, NUMBER.listed, hint)
        return self.each(self._lower(lambda: self._body.expect(self.key, NUMBER)))

    def each(self, value: ex.Expr) -> ex.Expr:
        """The value for each item that is not wild. Lists are joined."""
        op: ex.FoldOp = "flat" if value.type.is_list else "list"
        return ex.Fold(op, self.natural, self._each.slot, None, value, self._place)

    def groups(self, found: list[keys.Key]) -> ex.Expr:
        """A number for each item that is not wild, which is equal just where the keys are."""
        if not found:
            return self.each(ex.Const(0))
        if len(found) == 1 and not found[0].value.type.is_list:
            return self.each(keys.number(found[0]))
        listed = keys.joined(self._body, found, self._place)
        return keys.ranks(self.natural, self._each.slot, listed, self._place)

    def sizes(self, node: Syntax, is_exact: bool = False) -> ex.Expr:
        """The least size, the greatest, and how many items are wild."""
        body = self._body
        size = body.value(node)
        if isinstance(size.expr, ex.Range):
            return ex.MakeList((size.expr.low, size.expr.high, self.wilds))
        if size.type.is_list:
            hint = msg("write a number, or a range such as `3..5`")
            raise mismatch(body.context, node.at, size.type, msg("a size"), hint)
        least = self.let(coerce(body, size, NUMBER, node.at))
        return ex.MakeList((least, least if is_exact else ex.Const(LIST_LENGTH), self.wilds))

    def found(self, op: ex.KernelOp, at: Span, *operands: ex.Expr) -> Typed:
        """The items at the positions that a kernel gives. There is none at 0, which ends a list."""
        index, type_ = self._body.local(NUMBER), self.type if op == "rest" else self.type.nest
        positions = ex.Kernel(op, operands, at.place)
        items = ex.Fold("list", positions, index.slot, None, ex.Item(self.all, index), at.place)
        return self.around(Typed(items, type_))


def _axes(kind: TableSymbol) -> list[str]:
    """The columns under `every`."""
    return [key.text for key, _ in entries(get(kind.node, "every"))] if kind.node else []


@built_in("keys(first, ...)")
def _keys(body: Body, at: Span, *values: Syntax) -> Typed:
    return keys.joined(body, [keys.key(body, value, is_listed=True) for value in values], at.place)


@built_in("group_by(key for x in items)")
def _group_by(body: Body, at: Span, keyed: Syntax) -> Typed:
    items = _Items(body, keyed)
    return items.found("groups", at, items.groups(items.written_keys()))


@built_in("combinations(items, size)")
def _combinations(body: Body, at: Span, listed: Syntax, size: Syntax) -> Typed:
    items = _Items(body, Lowered(listed.at, listed, body.value(listed)))
    return items.found("sets", at, items.groups([]), items.sizes(size, is_exact=True))


@built_in("sets(key for x in items, least, wild?)")
def _sets(body: Body, at: Span, keyed: Syntax, size: Syntax, wild: Syntax | None = None) -> Typed:
    items = _Items(body, keyed, wild)
    items.warn_if_unkeyed("sets", lambda kind: kind.copies[0] == 1)
    return items.found("sets", at, items.groups(items.written_keys()), items.sizes(size))


@built_in("runs(key for x in items, least, wild?)")
def _runs(body: Body, at: Span, keyed: Syntax, size: Syntax, wild: Syntax | None = None) -> Typed:
    items = _Items(body, keyed, wild)
    items.warn_if_unkeyed("runs", lambda _: True)
    *shared, last = items.written_keys()
    if last.value.type.base not in ("number", "row"):
        hint = msg("put what goes up by one last, as in `[x.suit, x.rank] for x in items`")
        raise mismatch(body.context, last.at, last.value.type, msg("a number or an id"), hint)
    if last.value.type.is_list:
        each = body.local(last.value.type.item)
        one = keys.number(last._replace(value=typed(each)))
        listed = ex.Fold("list", last.value.expr, each.slot, None, one, at.place)
        places = nested.closed(body, typed(listed), last.at).expr
    else:
        places = keys.number(last)
    return items.found("runs", at, items.groups(shared), items.each(places), items.sizes(size))


def _splitting(name: str, op: ex.KernelOp) -> None:
    @built_in(f"{name}(cost for x in items, melds)")
    def lower(body: Body, at: Span, priced: Syntax, melds: Syntax) -> Typed:
        items = _Items(body, priced)
        costs, lists = items.costs(), body.value(melds, items.type)
        if not lists.type.nested and lists.type.base != "unknown":
            hint = msg("`sets` and `runs` give such lists, and `+` joins them")
            raise mismatch(body.context, melds.at, lists.type, items.type.nest, hint)
        own = Typed(items.all, items.type)
        if lists.type.base == "row" and own.type.base == "piece":
            own = keys.ordinals(body, own, priced.at)
        like_own = literal((), own.type.nest)
        (_, candidates), _ = unify(body, [like_own, lists], [priced.at, melds.at])
        return items.found(op, at, own.expr, costs, candidates)


_splitting("best_melds", "split")
_splitting("left_over", "rest")
