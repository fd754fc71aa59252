"""Writes the Python that works out an expression."""

from __future__ import annotations

from collections.abc import Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ruleengine.diagnostics import Place
from ruleengine.engine import faults
from ruleengine.engine.codegen.writer import Writer
from ruleengine.engine.runtime import operations as table
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS, NONE
from ruleengine.program.limits import CALL_DEPTH, LARGEST_NUMBER, LIST_LENGTH, WORK_PER_TURN
from ruleengine.program.passes.peepholes import best_possible, is_copy

if TYPE_CHECKING:
    from ruleengine.engine.runtime.machine import Machine

# Python limits how deeply one function may nest blocks and brackets.
_DEEPEST_BLOCK = 12
_LONGEST_VALUE = 150
DEEPEST_INLINING = 4
_MOST_GROUPED = 256
# Python compares small numbers faster, so a test against a large one comes second.
_LARGEST_QUICK = 2**30 - 1


class Evaluator:
    """`value` gives Python that cannot fail. Whatever can is written on lines before it."""

    def __init__(
        self,
        machine: Machine,
        out: Writer,
        bound: Mapping[int, str] | None = None,
        inlined: int = 0,
    ) -> None:
        self.machine, self.program, self.out = machine, machine.program, out
        self.bound = dict(bound or {})
        """The locals that are Python variables here, not entries of the frame."""
        self.inlined = inlined

    def value(self, node: ex.Expr) -> str:
        if self.out.depth > _DEEPEST_BLOCK:
            return self._in_own_function(node)
        text: str = getattr(self, "_" + type(node).__name__.lower())(node)
        return self.out.keep(text) if len(text) > _LONGEST_VALUE else text

    def kept(self, node: ex.Expr) -> str:
        return self.out.keep(self.value(node))

    def spend(self, amount: str | int, place: Place) -> None:
        self.out.line(f"s.work -= {amount}")
        self.out.fail_if("s.work < 0", faults.OutOfWork, place)

    def _in_own_function(self, node: ex.Expr) -> str:
        names = {slot: f"p{slot}" for slot in self.bound}
        inner = Writer(*names.values())
        inner.line(f"return {Evaluator(self.machine, inner, names, self.inlined).value(node)}")
        arguments = ", ".join(("s", "f", *self.bound.values()))
        return self.out.keep(f"{self.out.object(inner.finish())}({arguments})")

    def _const(self, node: ex.Const) -> str:
        return self.out.object(node.value) if isinstance(node.value, tuple) else _number(node.value)

    def _option(self, node: ex.Option) -> str:
        return _number(self.program.option_values[node.index])

    def _local(self, node: ex.Local) -> str:
        return self.bound.get(node.slot) or f"f[{node.slot}]"

    def _address(self, node: ex.Address) -> str:
        pairs = zip(map(self.value, node.terms), node.strides, strict=True)
        terms = [term if stride == 1 else f"{term} * {stride}" for term, stride in pairs]
        return f"({' + '.join([_number(node.offset), *terms])})"

    def _load(self, node: ex.Load) -> str:
        return f"s.values[{self.value(node.address)}]"

    def _lookup(self, node: ex.Lookup) -> str:
        return f"{self.out.object(self.program.arrays[node.array])}[{self.value(node.index)}]"

    def _face(self, node: ex.Face) -> str:
        return f"s.faces[{self.value(node.piece)}]"

    def _where(self, node: ex.Where) -> str:
        return f"s.where[{self.value(node.piece)}]"

    def _contents(self, node: ex.Contents) -> str:
        if not node.ordered or node.table not in self.machine.layout.kinds_in_piles:
            return f"s.zones[{self.value(node.zone)}]"
        zone = self.kept(node.zone)
        self.out.line(f"if {zone} in s.unsettled: {self.out.object(table.settle)}(s, {zone})")
        return f"s.zones[{zone}]"

    def _top(self, node: ex.Top) -> str:
        return self.out.keep(f"{self.out.object(table.top)}(s, {self.value(node.zone)})")

    def _length(self, node: ex.Length) -> str:
        return f"len({self.value(node.items)})"

    def _need(self, node: ex.Need) -> str:
        value = self.kept(node.value)
        self.out.fail_if(
            f"{value} < 0 and {value} == {NONE}", faults.Fault, node.place, node.message
        )
        return value

    def _arithmetic(self, node: ex.Arithmetic) -> str:
        assert node.op in ARITHMETIC
        if node.op in ("min", "max"):
            left, right = self.kept(node.left), self.kept(node.right)
            return f"({left} if {left} {'<' if node.op == 'min' else '>'} {right} else {right})"
        left = self.value(node.left)
        if node.op in ("//", "%"):
            right = self.kept(node.right)
            self.out.fail_if(f"{right} == 0", faults.Fault, node.place, "this divides by zero")
            return f"({left} {node.op} {right})"
        return self._in_range(
            self.out.keep(f"{left} {node.op} {self.value(node.right)}"), node.place
        )

    def _in_range(self, number: str, place: Place) -> str:
        beyond = f"not {-LARGEST_NUMBER} <= {number} <= {LARGEST_NUMBER}"
        is_large = f"{number} > {_LARGEST_QUICK} or {number} < {-_LARGEST_QUICK}"
        self.out.fail_if(f"({is_large}) and {beyond}", faults.overflow, place)
        return number

    def _compare(self, node: ex.Compare) -> str:
        assert node.op in COMPARISONS
        if isinstance(found := node.left, ex.Position) and node.right == ex.Const(0):
            if node.op in (">", "!="):
                return f"({self.value(found.item)} in {self.value(found.items)})"
            if node.op in ("<=", "=="):
                return f"({self.value(found.item)} not in {self.value(found.items)})"
        return f"({self.value(node.left)} {node.op} {self.value(node.right)})"

    def _logic(self, node: ex.Logic) -> str:
        if node.op == "and":
            return self._either(ex.Either(node.left, node.right, ex.FALSE))
        return self._either(ex.Either(node.left, ex.TRUE, node.right))

    def _not(self, node: ex.Not) -> str:
        return f"(not {self.value(node.value)})"

    def _either(self, node: ex.Either) -> str:
        out, test = self.out, self.value(node.condition)
        with out.aside() as then_lines:
            then = self.value(node.then)
        with out.aside() as otherwise_lines:
            otherwise = self.value(node.otherwise)
        if not then_lines and not otherwise_lines:
            return f"({then} if {test} else {otherwise})"
        result = out.name()
        arms = ((f"if {test}", then_lines, then), ("else", otherwise_lines, otherwise))
        for heading, lines, value in arms:
            with out.under(heading):
                out.lines += lines
                out.line(f"{result} = {value}")
        return result

    def _makelist(self, node: ex.MakeList) -> str:
        return f"({''.join(self.value(item) + ', ' for item in node.items)})"

    def _range(self, node: ex.Range) -> str:
        return f"tuple({self._span(node)})"

    def _span(self, node: ex.Range) -> str:
        span = self.out.keep(f"range({self.value(node.low)}, {self.value(node.high)} + 1)")
        self.out.line(f"s.work -= len({span}) >> 4")
        return self._short_enough(span, node.place)

    def _concat(self, node: ex.Concat) -> str:
        joined = self.out.keep(f"{self.value(node.left)} + {self.value(node.right)}")
        return self._short_enough(joined, node.place)

    def _short_enough(self, items: str, place: Place) -> str:
        self.out.fail_if(f"len({items}) > {LIST_LENGTH}", faults.too_long, place)
        return items

    def _item(self, node: ex.Item) -> str:
        items, position = self.kept(node.items), self.kept(node.position)
        return f"({items}[{position} - 1] if 0 < {position} <= len({items}) else {NONE})"

    def _position(self, node: ex.Position) -> str:
        item, items = self.kept(node.item), self.kept(node.items)
        return f"({items}.index({item}) + 1 if {item} in {items} else 0)"

    def _let(self, node: ex.Let) -> str:
        bound = {**self.bound, node.slot: self.kept(node.value)}
        return Evaluator(self.machine, self.out, bound, self.inlined).value(node.body)

    def _fold(self, node: ex.Fold) -> str:
        out, items = self.out, self._looked_at(node)
        if is_copy(node):
            return f"tuple({items})" if isinstance(node.source, ex.Range) else items
        start, step, finish = _FOLDS[node.op]
        result, item = out.name(), out.name()
        out.line(f"{result} = {start}")
        if node.op in ("least", "most"):
            out.line(f"{result}_key = None")
        inner = Evaluator(self.machine, out, {**self.bound, node.slot: item}, self.inlined)
        with out.under(f"for {item} in {items}"):
            if node.condition is not None:
                out.line(f"if not {inner.value(node.condition)}: continue")
            body = inner.kept(node.body) if step.count("{body}") > 1 else inner.value(node.body)
            out.line(step.format(result=result, item=item, body=body))
            if bound := best_possible(node):
                out.line(f"if {body} == {self.value(bound)}: break")
            if node.op == "flat":
                self._short_enough(result, node.place)
        if node.op == "sum":
            return self._in_range(result, node.place)
        return out.keep(f"{out.object(finish)}({result})") if finish else result

    def _looked_at(self, node: ex.Fold) -> str:
        """Charges for a fold's source, and gives it, less any items known to fail the condition."""
        out, source = self.out, node.source
        items = self._span(source) if isinstance(source, ex.Range) else self.kept(source)
        if not isinstance(source, ex.Const) or not isinstance(source.value, tuple):
            self.spend(f"len({items})", node.place)
            return items
        self.spend(len(source.value), node.place)
        if len(source.value) > _MOST_GROUPED or not (grouped := self.machine.printed.groups(node)):
            return items
        key, groups = self.value(grouped[0]), out.object(dict(enumerate(grouped[1])))
        return (
            f"{groups}.get({key}, ()) if s.faces is {out.object(self.program.faces)} else {items}"
        )

    def _call(self, node: ex.Call) -> str:
        out, arguments = self.out, [self.kept(argument) for argument in node.arguments]
        if self.inlined < DEEPEST_INLINING and (memo := self.machine.remembered(node.routine)):
            return out.keep(f"{out.object(memo)}({', '.join(['s', 'f', *arguments])})")
        short = self.machine.short_result(node.routine)
        if short is not None and self.inlined < DEEPEST_INLINING:
            return Evaluator(self.machine, out, dict(enumerate(arguments)), self.inlined + 1).value(
                short
            )
        self.spend(WORK_PER_TURN, node.place)
        out.line("s.depth += 1")
        out.fail_if(f"s.depth > {CALL_DEPTH}", faults.too_deep, node.place)
        if direct := self.machine.direct(node.routine):
            result = out.keep(f"{out.object(direct)}({', '.join(['s', 'f', *arguments])})")
        else:
            blank = out.object(self.machine.blank_frame(node.routine)[len(arguments) :])
            run, entry = out.object(self.machine.run_pure), self.machine.entries[node.routine]
            result = out.keep(f"{run}(s, [{', '.join(arguments)}] + {blank}, {entry})")
        out.line("s.depth -= 1")
        return result


def _number(value: int) -> str:
    return str(int(value)) if value >= 0 else f"({int(value)})"


def _by_key(pairs: list[tuple[int, int]]) -> tuple[int, ...]:
    return tuple(item for _, item in sorted(pairs, key=itemgetter(0)))


_BEST = (
    "if {{result}}_key is None or {{body}} {} {{result}}_key:"
    " {{result}}, {{result}}_key = {{item}}, {{body}}"
)
_FOLDS: dict[str, tuple[object, str, Any]] = {
    # The result's start, the line for each item, and what finishes it.
    "list": ("[]", "{result}.append({body})", tuple),
    "flat": ("()", "{result} += {body}", None),
    "sort": ("[]", "{result}.append(({body}, {item}))", _by_key),
    "sum": (0, "{result} += {body}", None),
    "count": (0, "{result} += 1", None),
    "any": (False, "if {body}: {result} = True; break", None),
    "all": (True, "if not {body}: {result} = False; break", None),
    "first": (NONE, "{result} = {body}; break", None),
    "min": (NONE, f"if {{result}} == {NONE} or {{body}} < {{result}}: {{result}} = {{body}}", None),
    "max": (NONE, "if {body} > {result}: {result} = {body}", None),
    "least": (NONE, _BEST.format("<"), None),
    "most": (NONE, _BEST.format(">"), None),
}
