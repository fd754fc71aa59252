"""Checks that a program is well formed, as LLVM's verifier does. Tests run it on every stage.

A failure is a bug in the compiler or in a pass, never in a game. The checks are: each operand has
the type that its use needs; each stated type agrees with the operands or the declaration; every
slot, routine, variable, array and jump target exists; only pure routines are called from
expressions; and no routine runs off its end.

Two things that the IR does not record are taken on trust. `Item`, `Top` and the folds that pick an
item are not assumed to give `none`, since lowering often knows that they cannot. A `Local` may be
read as not `none` although its slot can be, as it is after a test.
"""

from __future__ import annotations

from collections.abc import Sequence, Sized

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type, join


class InvalidProgram(Exception):
    """Names the routine and the instruction that are malformed, and says how."""


def verify(program: Program) -> None:
    """Raises `InvalidProgram` at the first thing that is wrong."""
    for routine in program.routines:
        checker = _InstructionChecker(program, routine)
        if not routine.code or ins.falls_through(routine.code[-1]):
            raise InvalidProgram(f"`{routine.name}` runs off its end")
        for index, instruction in enumerate(routine.code):
            try:
                checker.check(instruction)
            except InvalidProgram as fault:
                where = f"`{routine.name}`, {type(instruction).__name__} {index}"
                raise InvalidProgram(f"{instruction.place}: {where}: {fault}") from None
    read = [
        program.score,
        program.lead,
        *(c.routine for c in (*program.invariants, *program.possible)),
    ]
    for number in (program.setup, program.main, *read):
        if number is not None:
            _exists(number, program.routines, "routine")
            is_pure = program.routines[number].is_pure
            _require(is_pure or number not in read, f"routine {number} must be pure")


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise InvalidProgram(complaint)


def _exists(index: int, among: Sized, what: str) -> None:
    _require(0 <= index < len(among), f"there is no {what} {index}")


def _flat(type_: Type) -> Type:
    """To the core, a list of lists is a list in which `NONE` may occur."""
    return replace(type_, nested=False)


def _fit(found: Type, wanted: Type) -> None:
    if join(_flat(found), _flat(wanted)) != _flat(wanted):
        raise InvalidProgram(f"expected {wanted}, but found {found}")


def _common(first: Type, second: Type) -> Type:
    both = join(_flat(first), _flat(second))
    if both is None:
        raise InvalidProgram(f"{first} and {second} have no common type")
    return both


class _ExpressionChecker:
    def __init__(self, program: Program, slots: Sequence[Type]) -> None:
        self.program, self.slots = program, slots
        self.present: frozenset[int] = frozenset()
        """The locals that a test around the expression has shown not to be `NONE`."""

    def slot(self, slot: int) -> Type:
        _exists(slot, self.slots, "local")
        return self.slots[slot]

    def expect(self, node: ex.Expr | None, wanted: Type) -> None:
        if node is not None:
            _fit(self.type_of(node), wanted)

    def scalar(self, node: ex.Expr) -> Type:
        """One value that is not `none`, such as an index or a key."""
        found = self.type_of(node)
        _fit(found, found.item.sure)
        return found

    def listed(self, node: ex.Expr) -> Type:
        found = self.type_of(node)
        _fit(found, found.listed)
        return found

    def variable(self, index: int, address: ex.Expr) -> Type:
        _exists(index, self.program.variables, "variable")
        family = self.program.variables[index]
        self.expect(address, NUMBER)
        if isinstance(address, ex.Const):
            _require(address.value in family.slots, f"the address is outside `{family.name}`")
        return family.type

    def callee(self, number: int, arguments: tuple[ex.Expr, ...]) -> ins.Routine:
        _exists(number, self.program.routines, "routine")
        routine = self.program.routines[number]
        _require(len(arguments) == routine.parameters, "the number of arguments is wrong")
        for argument, wanted in zip(arguments, routine.locals, strict=False):
            self.expect(argument, wanted)
        return routine

    def type_of(self, node: ex.Expr) -> Type:
        """Checks the expression, and gives the type that its operands show it to have."""
        found = self._infer(node)
        _require(found.is_list == node.type.is_list, f"{found} is stated to be {node.type}")
        return found

    def _infer(self, node: ex.Expr) -> Type:
        match node:
            case ex.Const(value=value):
                _require(isinstance(value, tuple) == node.type.is_list, f"{node} is mistyped")
                has_none = NONE in (value if isinstance(value, tuple) else (value,))
                _require(node.type.optional or not has_none, f"{node} is mistyped")
            case ex.Option():
                _exists(node.index, self.program.option_values, "option")
            case ex.Local():
                _common(self.slot(node.slot), node.type)
                return node.type.sure if node.slot in self.present else node.type
            case ex.Address():
                _require(len(node.terms) == len(node.strides), "each term needs a stride")
                for term in node.terms:
                    self.scalar(term)
            case ex.Load():
                _fit(self.variable(node.variable, node.address), node.type)
            case ex.Lookup():
                _exists(node.array, self.program.arrays, "array")
                self.scalar(node.index)
                for entry in self.program.arrays[node.array][:1]:
                    _require(isinstance(entry, tuple) == node.type.is_list, "the array is mistyped")
            case ex.Face():
                self.expect(node.piece, Type("piece", node.table))
                return NUMBER if self.program.tables[node.table].owned else Type("row", node.table)
            case ex.Where():
                self.expect(node.piece, Type("piece", node.table))
            case ex.Contents() | ex.Top():
                self.expect(node.zone, Type("zone", node.table))
                return node.type.sure
            case ex.Length():
                self.listed(node.items)
            case ex.Need():
                found = self.type_of(node.value)
                _fit(found, found.item)
                return found.sure
            case ex.Arithmetic("max", left, ex.Const()):  # A table's key, with `NONE` the lowest.
                found = self.type_of(left)
                _fit(found, found.item)
            case ex.Arithmetic():
                self.scalar(node.left)
                self.scalar(node.right)
            case ex.Compare(op="==" | "!="):
                _common(self.type_of(node.left), self.type_of(node.right))
            case ex.Compare() if node.left.type.is_list:
                both = _common(self.listed(node.left), self.listed(node.right))
                _require(both.base != "piece" and not both.optional, "these lists have no order")
            case ex.Compare():
                sides = self.scalar(node.left), self.scalar(node.right)
                if sides[1] != NUMBER:  # Any value can be tested against a bound.
                    _require(_common(*sides).base != "piece", "a piece's number has no order")
            case ex.Logic() | ex.Not():
                for operand in ex.operands(node):
                    self.expect(operand, BOOL)
            case ex.Either():
                return self._either(node)
            case ex.MakeList():
                found = Type("unknown")
                for item in node.items:
                    found = _common(found, self.type_of(item))
                return found.listed
            case ex.Range():
                self.expect(node.low, NUMBER)
                self.expect(node.high, NUMBER)
            case ex.Concat():
                return _common(self.listed(node.left), self.listed(node.right))
            case ex.Item():
                self.expect(node.position, NUMBER)
                return self.listed(node.items).item
            case ex.Position():
                _common(self.type_of(node.item), self.listed(node.items).item)
            case ex.Let():
                found, outside = self.type_of(node.value), self.present
                _fit(found, self.slot(node.slot))
                self.present = outside if found.optional else outside | {node.slot}
                found, self.present = self.type_of(node.body), outside
                return found
            case ex.Fold():
                return self._fold(node)
            case ex.Kernel():
                for operand in node.lists:
                    self.listed(operand)
            case ex.Search():
                self._search(node)
            case ex.Call():
                routine = self.callee(node.routine, node.arguments)
                _require(routine.is_pure, f"`{routine.name}` is called, but is not pure")
                _require(routine.returns is not None, f"`{routine.name}` gives no value")
                _fit(routine.returns or node.type, node.type)
            case ex.Pickup():
                return self.listed(node.pieces)
            case _:
                raise InvalidProgram(f"{type(node).__name__} is not an expression")
        return node.type

    def _either(self, node: ex.Either) -> Type:
        """`x >= 0 and ...` shows that `x` is not `NONE`, which is below every bound."""
        outer = self.present
        match node.condition:
            case ex.Logic("and", ex.Compare(">=", ex.Local(slot), ex.Const(0))):
                self.present = outer | {slot}
        self.expect(node.condition, BOOL)
        then = self.type_of(node.then)
        self.present = outer
        return _common(then, self.type_of(node.otherwise))

    def _search(self, node: ex.Search) -> None:
        places = self.slot(node.slot)
        _require(places.base in ("row", "number"), f"{places} is not a place")
        for listed in filter(None, (node.starts, node.goals, node.links)):
            self.expect(listed, places.maybe.listed)
        self.expect(node.condition, BOOL)
        self.expect(node.cost, NUMBER)
        self.expect(node.limit, NUMBER)
        self.expect(node.link_costs, NUMBER.listed)

    def _fold(self, node: ex.Fold) -> Type:
        source = self.listed(node.source)
        _fit(source.item, self.slot(node.slot))
        self.expect(node.condition, BOOL)
        match node.op:
            case "flat":
                return self.listed(node.body)
            case "list" | "first":
                found = self.type_of(node.body)
                _fit(found, found.item)
                return replace(found, is_list=node.op == "list")
            case "sort" | "least" | "most":
                _require(self.scalar(node.body).base != "piece", "a piece's number is no key")
                return replace(source, is_list=node.op == "sort")
            case "min" | "max":
                return self.scalar(node.body)
        self.expect(node.body, node.type)
        return node.type


class _InstructionChecker(_ExpressionChecker):
    def __init__(self, program: Program, routine: ins.Routine) -> None:
        super().__init__(program, routine.locals)
        self.routine = routine

    def check(self, step: ins.Instruction) -> None:
        for target in ins.targets(step):
            _exists(target, self.routine.code, "jump target")
        if isinstance(step, ins.Show | ins.Narrow | ins.Disclose | ins.Roll | ins.Say):
            self.expect(step.audience, PLAYER.listed)
        match step:
            case ins.SetLocal():
                self.expect(step.value, self.slot(step.slot))
            case ins.Store():
                self.expect(step.value, self.variable(step.variable, step.address))
            case ins.JumpUnless() | ins.Assert():
                self.expect(step.condition, BOOL)
            case ins.Switch():
                self.scalar(step.value)
            case ins.Next():
                _fit(self.slot(step.items), self.slot(step.slot).listed)
                _fit(self.slot(step.cursor), NUMBER)
            case ins.Invoke():
                returns = self.callee(step.routine, step.arguments).returns
                if step.result is not None:
                    _require(returns is not None, "the routine gives no value")
                    _fit(returns or NUMBER, self.slot(step.result))
            case ins.Return():
                returns = self.routine.returns
                _require((step.value is None) == (returns is None), f"it must give {returns}")
                self.expect(step.value, returns or NUMBER)
            case ins.Move():
                table = self.scalar(step.zone).table
                self.expect(step.zone, Type("zone", table))
                self.expect(step.piece, Type("piece", table))
                self.expect(step.position, NUMBER)
                self.expect(step.knowers, NUMBER)
            case ins.Shuffle():
                _require(self.scalar(step.zone).base == "zone", "only a zone can be shuffled")
            case ins.Show():
                found = self.type_of(step.pieces)
                _fit(found, Type("piece", found.table, is_list=True))
            case ins.Narrow():
                found = self.type_of(step.pieces)
                _fit(found, Type("piece", found.table, is_list=True))
                _require(self.type_of(step.values).is_list, "it needs a value for each face")
            case ins.Disclose():
                self.variable(step.variable, step.address)
            case ins.Roll():
                _exists(step.die, self.program.dice, "die")
                self.expect(step.outcomes, step.type.listed)
                _fit(step.type.erased, self.slot(step.slot))
            case ins.Ask():
                self._question(step)
            case ins.Fork():
                self.expect(step.players, PLAYER.listed)
                _fit(PLAYER, self.slot(step.slot))
                _require(isinstance(self.routine.code[step.target], ins.Join), "it has no `Join`")
            case ins.End():
                _exists(step.ending, self.program.endings, "ending")
                self.expect(step.winners, PLAYER.listed)
                for numbers in (step.scores, step.payoffs):
                    self.expect(numbers, NUMBER.listed)
                for metric in step.metrics:
                    self.expect(metric, NUMBER)
        phrase = step.phrase if isinstance(step, ins.Say) else None
        if phrase := step.prompt if isinstance(step, ins.Ask) else phrase:
            for argument, wanted in zip(phrase.arguments, phrase.types, strict=True):
                self.expect(argument, wanted)

    def _question(self, step: ins.Ask) -> None:
        self.expect(step.player, PLAYER)
        for branch in step.branches:
            self.expect(branch.condition, BOOL)
            self.expect(branch.where, BOOL)
            for part in ex.operands(branch.wide) if branch.wide else ():
                self.expect(part, part.type)
            for field in branch.fields:
                self.expect(field.source, field.type.listed)
                _fit(field.type, self.slot(field.slot))
