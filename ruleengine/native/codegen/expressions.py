"""Writes the C for expressions that give one value."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.native.codegen import searches
from ruleengine.native.codegen.bit_sets import has_member
from ruleengine.native.codegen.lists import ListWriter
from ruleengine.native.codegen.writer import number
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import COMPARISONS

_ARITHMETIC = {
    "+": "in_range((int64_t){} + {})",
    "-": "in_range((int64_t){} - {})",
    "*": "in_range((int64_t){} * {})",
    "//": "quotient({}, {})",
    "%": "modulo({}, {})",
    "min": "smaller({}, {})",
    "max": "larger({}, {})",
}
_FOLDS = {
    # The result's start, and the line for each item.
    "sum": ("0", "{result} += {body};"),
    "any": ("0", "if ({body}) {{ {result} = 1; break; }}"),
    "all": ("1", "if (!{body}) {{ {result} = 0; break; }}"),
    "first": ("NONE", "{result} = {body}; break;"),
    "min": ("NONE", "{result} = ({result} == NONE) | ({body} < {result}) ? {body} : {result};"),
    "max": ("NONE", "if ({body} > {result}) {result} = {body};"),
    "least": ("NONE", "if ({body} < {key}) {{ {result} = {item}; {key} = {body}; }}"),
    "most": ("NONE", "if ({body} > {key}) {{ {result} = {item}; {key} = {body}; }}"),
}
# Going through every item costs less than a branch that is mispredicted.
_UNBRANCHED = {
    "sum": "{result} += {body} & -({wanted} != 0);",
    "any": "{result} |= ({wanted} != 0) & ({body} != 0);",
    "all": "{result} &= ({wanted} == 0) | ({body} != 0);",
}
_LONGEST_UNBRANCHED = 9


class ExpressionWriter(ListWriter):
    """Writes the expressions of one routine: `value` for a single value, `items` for a list."""

    def value(self, node: ex.Expr) -> str:
        text: str = getattr(self, "_" + type(node).__name__.lower())(node)
        return text

    def condition(self, node: ex.Expr) -> str:
        """C for a value that decides what happens next."""
        return self.value(node)

    def _const(self, node: ex.Const) -> str:
        assert isinstance(node.value, int)
        return number(node.value)

    def _option(self, node: ex.Option) -> str:
        return f"s->options[{node.index}]"

    def _local(self, node: ex.Local) -> str:
        return self.bound.get(node.slot, f"l{node.slot}")

    def _address(self, node: ex.Address) -> str:
        return self.address_of(node, map(self.value, node.terms))

    def address_of(self, node: ex.Address, values: Iterable[str]) -> str:
        """`values` are the C for its terms."""
        pairs = zip(values, node.strides, strict=True)
        if self.unit.playouts:  # It cannot wrap, so it can be part of the processor's addressing.
            terms = (f"(int64_t){term} * {number(stride)}" for term, stride in pairs)
            return f"({' + '.join([number(node.offset), *terms])})"
        terms = (f"(uint32_t){term} * {number(stride)}" for term, stride in pairs)
        return f"((int32_t)({' + '.join([number(node.offset), *terms])}))"

    def _load(self, node: ex.Load) -> str:
        return f"s->table.values[{self.unit.word(node.variable, self.value(node.address))}]"

    def _lookup(self, node: ex.Lookup) -> str:
        if self.unit.playouts and isinstance(node.index, ex.Face):
            return f"{self.unit.by_piece(node.array)}[{self.value(node.index.piece)}]"
        name, length = self.unit.array(node.array)
        return f"{name}[within({self.value(node.index)}, {length})]"

    def _face(self, node: ex.Face) -> str:
        return f"FACES[within({self.value(node.piece)}, PIECES)]"

    def _where(self, node: ex.Where) -> str:
        return f"s->table.where[within({self.value(node.piece)}, PIECES)]"

    def _top(self, node: ex.Top) -> str:
        return f"top(s, {self.value(node.zone)})"

    def _length(self, node: ex.Length) -> str:
        return self.items(node.items).length

    def _need(self, node: ex.Need) -> str:
        value = self.kept(node.value)
        self.out.require(f"{value} != NONE")
        return value

    def _arithmetic(self, node: ex.Arithmetic) -> str:
        if node.op in ("+", "-") and isinstance(node.right, ex.Const):
            assert isinstance(node.right.value, int)
            return self._plus(node.left, node.right.value * (1 if node.op == "+" else -1))
        left = self.value(node.left)
        right = self._divisor(node.right) if node.op in ("//", "%") else self.value(node.right)
        return self.out.variable(_ARITHMETIC[node.op].format(left, right))

    def _plus(self, node: ex.Expr, amount: int) -> str:
        """Only one end of the range can be passed."""
        value = self.kept(node)
        if amount:
            end = "<= INT32_MAX" if amount > 0 else ">= -INT32_MAX"
            self.out.require(f"{value} {end} - {number(amount)}")
        return self.out.variable(f"{value} + {number(amount)}")

    def _divisor(self, node: ex.Expr) -> str:
        return self.value(node)

    def _compare(self, node: ex.Compare) -> str:
        assert node.op in COMPARISONS
        if node.left.type.is_list:
            both = ", ".join((*self.items(node.left), *self.items(node.right)))
            if node.op not in ("==", "!="):
                return f"(compare_items({both}) {node.op} 0)"
            return f"(same_items({both}) {node.op} 1)"
        return f"({self.value(node.left)} {node.op} {self.value(node.right)})"

    def _logic(self, node: ex.Logic) -> str:
        if ex.is_plain(node.right) and self._needs_no_guard(node.right):
            left, right = self.value(node.left), self.value(node.right)
            return f"(!!{left} {'&' if node.op == 'and' else '|'} !!{right})"
        result = self.out.variable(self.value(node.left))
        with self.out.under(f"if ({'' if node.op == 'and' else '!'}{result})"):
            self.out.line(f"{result} = {self.value(node.right)};")
        return result

    def _needs_no_guard(self, node: ex.Expr) -> bool:
        """Every index in it is in range by its type alone, whatever was tested before."""
        types = self.unit.program.routines[self.routine].locals
        for part in ex.walk(node):
            if isinstance(part, ex.Position | ex.Item | ex.Top | ex.Either | ex.Let):
                return False
            is_indexed = isinstance(part, ex.Address | ex.Lookup | ex.Face | ex.Where | ex.Contents)
            for index in ex.operands(part) if is_indexed else ():
                if isinstance(index, ex.Local):
                    if types[index.slot].optional or types[index.slot].base == "number":
                        return False
                    if types[index.slot].base == "piece" and self.unit.has_targets:
                        return False
                elif not isinstance(index, ex.Address | ex.Face):
                    return False
        return True

    def _not(self, node: ex.Not) -> str:
        return f"(!{self.value(node.value)})"

    def _either(self, node: ex.Either) -> str:
        result, test = self.out.variable("0"), self.condition(node.condition)
        for heading, arm in ((f"if ({test})", node.then), ("else", node.otherwise)):
            with self.out.under(heading):
                self.out.line(f"{result} = {self.value(arm)};")
        return result

    def _item(self, node: ex.Item) -> str:
        return f"item_at({', '.join(self.items(node.items))}, {self.value(node.position)})"

    def _position(self, node: ex.Position) -> str:
        if node.by_bits and isinstance(node.items, ex.Local) and node.items.slot in self.members:
            return has_member(self.members[node.items.slot], self.kept(node.item))
        is_short = self.unit.playouts and self.capacity(node.items) <= _LONGEST_UNBRANCHED
        function = "position_in_short" if is_short else "position_of"
        return f"{function}({self.value(node.item)}, {', '.join(self.items(node.items))})"

    def _let(self, node: ex.Let) -> str:
        return self.letting(node).value(node.body)

    def _search(self, node: ex.Search) -> str:
        return searches.value(self, node)

    def _call(self, node: ex.Call) -> str:
        return self.call(node)

    def _is_better_unbranched(self, node: ex.Fold) -> bool:
        if (
            node.bit_tests
            or node.op not in _UNBRANCHED
            or not ex.is_plain(node.condition, node.body)
        ):
            return False
        if node.condition is not None and not self._needs_no_guard(node.body):
            return False
        is_full = isinstance(node.source, ex.Const | ex.Lookup | ex.Range)
        longest = _LONGEST_UNBRANCHED * (1 if is_full else 4)
        return node.op == "sum" or self.capacity(node.source) <= longest

    def _fold(self, node: ex.Fold) -> str:
        out = self.out
        if node.op == "count" and self.has_bit_tests(node) and not self.other_tests(node):
            return out.variable(
                " + ".join(f"__builtin_popcountll({w})" for w in self.passing(node))
            )
        if node.op == "count":
            result = out.variable("0")
            with self.all_items(node) as (inner, _):
                out.line(f"{result} += {inner.value(self.other_tests(node) or ex.TRUE)} != 0;")
            return result
        if node.op == "first" and node.condition is None and ex.is_local(node.body, node.slot):
            items, length = self.items(node.source)
            out.spend(length if node.work is None else node.work)
            return out.variable(f"{length} ? {items}[0] : NONE")
        start, step = _FOLDS[node.op]
        result, key = out.variable(start, "int64_t" if node.op == "sum" else "int32_t"), ""
        if node.op in ("least", "most"):
            key = out.variable("INT64_MAX" if node.op == "least" else "INT64_MIN", "int64_t")
        if self._is_better_unbranched(node):
            with self.all_items(node) as (inner, _):
                wanted, body = inner.value(node.condition or ex.TRUE), inner.value(node.body)
                out.line(_UNBRANCHED[node.op].format(result=result, wanted=wanted, body=body))
        else:
            with self.kept_items(node, may_stop="break" in step) as (inner, item):
                body = inner.kept(node.body)
                out.line(step.format(result=result, item=item, key=key, body=body))
                if node.stop_at is not None:
                    out.line(f"if ({body} == {self.value(node.stop_at)}) break;")
        return out.variable(f"in_range({result})") if node.op == "sum" else result
