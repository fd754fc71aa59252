"""Writes the Python that works out an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from operator import itemgetter
from typing import Any

from ruleengine.diagnostics import Place
from ruleengine.engine import faults
from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.writer import Writer
from ruleengine.engine.operations import kernels, overtime, searches, table
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS, NONE
from ruleengine.program.limits import CALL_DEPTH, LARGEST_NUMBER, LIST_LENGTH, OVERTIME

# Python limits how deeply one function may nest blocks and brackets.
_DEEPEST_BLOCK = 12
_LONGEST_VALUE = 150
# Python compares small numbers faster, so a test against a large one comes second.
_LARGEST_QUICK = 2**30 - 1


def function_of(context: Context, node: ex.Expr, slots: Iterable[int] = ()) -> Callable[..., Any]:
    """The expression as a function of a position, a frame, and the locals in `slots`."""
    names = {slot: f"p{n}" for n, slot in enumerate(slots)}
    out = Writer(*names.values())
    out.line(f"return {ExpressionWriter(context, out, names).value(node)}")
    return out.finish()


class ExpressionWriter:
    """`value` gives Python that cannot fail. Whatever can is written on lines before it."""

    def __init__(
        self, context: Context, out: Writer, bound: Mapping[int, str] | None = None
    ) -> None:
        self.context, self.program, self.out = context, context.program, out
        self.bound = dict(bound or {})
        """The locals that are Python variables here, not entries of the frame.

        Under `~slot` is the list in which a `Let` with `once_in` keeps its value.
        """

    def value(self, node: ex.Expr) -> str:
        if self.out.depth > _DEEPEST_BLOCK:
            return self._in_own_function(node)
        text: str = getattr(self, "_" + type(node).__name__.lower())(node)
        return self.out.keep(text) if len(text) > _LONGEST_VALUE else text

    def kept(self, node: ex.Expr) -> str:
        """A name or a literal for the value, which may be used many times."""
        return self.out.keep(self.value(node))

    def spend(self, amount: str | int, place: Place, is_lap: bool = False) -> None:
        """Charges work, and fails at `place` if there is none left."""
        self.out.line(f"s.work -= {amount}")
        if is_lap:
            lap, where = self.out.object(overtime.lap), self.out.object(place)
            self.out.line(f"if s.work < {OVERTIME}: {lap}(s, {where})")
        else:
            self.out.fail_if("s.work < 0", faults.OutOfWork, place)

    def _in_own_function(self, node: ex.Expr) -> str:
        function = self.out.object(function_of(self.context, node, self.bound))
        return self.out.keep(f"{function}({', '.join(('s', 'f', *self.bound.values()))})")

    def _const(self, node: ex.Const) -> str:
        return self.out.object(node.value) if isinstance(node.value, tuple) else _number(node.value)

    def _option(self, node: ex.Option) -> str:
        return _number(self.program.option_values[node.index])

    def _local(self, node: ex.Local) -> str:
        return self.bound.get(node.slot) or f"f[{node.slot}]"

    def _address(self, node: ex.Address) -> str:
        pairs = zip(map(self.value, node.terms), node.strides, strict=True)
        terms = [term if stride == 1 else f"{term} * {stride}" for term, stride in pairs]
        offset = [_number(node.offset)] if node.offset or not terms else []
        return f"({' + '.join(offset + terms)})"

    def _load(self, node: ex.Load) -> str:
        return f"s.values[{self.value(node.address)}]"

    def _lookup(self, node: ex.Lookup) -> str:
        return f"{self.out.object(self.program.arrays[node.array])}[{self.value(node.index)}]"

    def _face(self, node: ex.Face) -> str:
        return f"s.faces[{self.value(node.piece)}]"

    def _where(self, node: ex.Where) -> str:
        return f"s.where[{self.value(node.piece)}]"

    def _contents(self, node: ex.Contents) -> str:
        if not node.ordered or node.table not in self.context.layout.kinds_in_piles:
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
            self.out.fail_if(f"{right} == 0", faults.division_by_zero, node.place)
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
        if isinstance(found := node.left, ex.Position) and _is_zero(node.right):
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
        self.out.fail_if(f"len({span}) > {LIST_LENGTH}", faults.too_long_range, node.place)
        return span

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
        if (cell := self.bound.get(~node.slot)) is None:
            bound = {**self.bound, node.slot: self.kept(node.value)}
        else:
            with self.out.under(f"if not {cell}"):
                self.out.line(f"{cell}.append({self.value(node.value)})")
            bound = {**self.bound, node.slot: self.out.keep(f"{cell}[0]")}
        return ExpressionWriter(self.context, self.out, bound).value(node.body)

    def _fold(self, node: ex.Fold) -> str:
        with self.out.at(node.place):
            return self._loop(node)

    def _loop(self, node: ex.Fold) -> str:
        out, items = self.out, self._charged_source(node)
        if node.is_copy:
            return f"tuple({items})" if isinstance(node.source, ex.Range) else items
        start, step, finish = _FOLDS[node.op]
        result, item = out.name(), out.name()
        out.line(f"{result} = {start}")
        if node.op in ("least", "most"):
            out.line(f"{result}_key = None")
        cells = {~each.slot: out.keep("[]") for each in ex.kept_in(node)}
        inner = ExpressionWriter(self.context, out, {**self.bound, **cells, node.slot: item})
        with out.under(f"for {item} in {items}"):
            if node.condition is not None:
                out.line(f"if not {inner.value(node.condition)}: continue")
            body = inner.kept(node.body) if step.count("{body}") > 1 else inner.value(node.body)
            out.line(step.format(result=result, item=item, body=body))
            if node.stop_at is not None:
                out.line(f"if {body} == {self.value(node.stop_at)}: break")
            if node.op == "flat":
                self._short_enough(result, node.place)
        if node.op == "sum":
            return self._in_range(result, node.place)
        return out.keep(f"{out.object(finish)}({result})") if finish else result

    def _charged_source(self, node: ex.Fold) -> str:
        """Charges for a fold, and gives its source."""
        source = node.source
        items = self._span(source) if isinstance(source, ex.Range) else self.kept(source)
        self.spend(f"len({items})" if node.work is None else node.work, node.place)
        return items

    def _kernel(self, node: ex.Kernel) -> str:
        out, lists = self.out, [self.kept(operand) for operand in node.lists]
        arguments = ", ".join((out.object(node.place), *lists))
        found = out.keep(f"{out.object(kernels.KERNELS[node.op])}({arguments})")
        self.spend(f"{found}[1]", node.place)
        return out.keep(f"{found}[0]")

    def _search(self, node: ex.Search) -> str:
        outer = {slot: name for slot, name in self.bound.items() if slot != node.slot}

        def rule(part: ex.Expr) -> searches.Rule:
            return function_of(self.context, part, (*outer, node.slot))

        parts = (node.condition, node.cost, node.link_costs)
        rules = [None if part is None else rule(part) for part in parts]
        search = getattr(searches.Searcher(node, rule(node.links), *rules), node.op)
        starts = self.kept(node.starts)
        goals = self.kept(node.goals) if node.goals else "()"
        limit = self.kept(node.limit) if node.limit else LARGEST_NUMBER
        self.spend(node.work, node.place)
        scope = ", ".join(("s", "f", *outer.values()))
        return self.out.keep(f"{self.out.object(search)}(({scope}), {starts}, {goals}, {limit})")

    def _call(self, node: ex.Call) -> str:
        out, arguments = self.out, [self.kept(argument) for argument in node.arguments]
        callee = self.program.routines[node.routine]
        cost, loops = callee.call_cost, self.context.loops
        if cost.work:
            self.spend(cost.work, node.place, loops.recurs(node))
        if cost.depth:
            out.line(f"s.depth += {cost.depth}")
            out.fail_if(f"s.depth > {CALL_DEPTH}", faults.too_deep, node.place)
        if node.discount > 1:
            work = out.keep("s.work")
            credit = out.keep(
                f"({work} > {OVERTIME}) * ({work} - {OVERTIME}) * {node.discount - 1}"
            )
            out.line(f"s.work += {credit}")
        if enters_loop := loops.enters_loop(node):
            laps = out.keep("s.overtime")
            out.line("s.overtime = None")
        is_deep = enters_loop and loops.is_recursive(node.routine)
        with out.under(f"with {out.object(overtime.DEEP_STACK)}") if is_deep else nullcontext():
            if self.context.watcher is None and (callee.formula or callee.memo):
                cell = out.object(self.context.function_cell(node.routine))
                result = out.keep(f"{cell}[0]({', '.join(['s', 'f', *arguments])})")
            else:
                result = self.run_in_frame(node.routine, arguments)
        if enters_loop:
            out.line(f"s.overtime = {laps}")
        if node.discount > 1:
            out.line(f"s.work = {work} + (s.work - {work} - {credit}) // {node.discount}")
        if cost.depth:
            out.line(f"s.depth -= {cost.depth}")
        return result

    def run_in_frame(self, routine: int, arguments: Sequence[str]) -> str:
        """Runs a pure routine's instructions in a new frame, and gives a name for the result."""
        context, out = self.context, self.out
        blank = out.object(context.blank_frame(routine)[len(arguments) :])
        run, entry = out.object(context.run_pure), context.entries[routine]
        return out.keep(f"{run}(s, [{', '.join(arguments)}] + {blank}, {entry})")


def _is_zero(node: ex.Expr) -> bool:
    return isinstance(node, ex.Const) and node.value == 0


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
