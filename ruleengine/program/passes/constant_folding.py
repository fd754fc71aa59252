"""Works out what is known before play, and drops the tests and checks that cannot fail."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import BOOL, NONE, Type, Value
from ruleengine.program.ir.visitor import changed
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals, substituted


def fold_constants(program: Program) -> Program:
    return ConstantFolder(program).run()


class ConstantFolder(ScopedTransformer):
    def is_affected(self, step: ins.Instruction) -> bool:
        return self.is_hot(step)

    def _folded(self, node: ex.Expr) -> ex.Expr:
        node = self.generic_visit(node)
        simpler = self._simpler(node)
        if simpler is not node and isinstance(simpler, ex.Const):
            return _constant(simpler.value, node.type)
        if simpler.type.maybe == node.type.maybe:
            node = simpler
        if node.type.is_list or (span := self.span(node)).size != 1 or not span.is_safe:
            return node
        value = NONE if span.optional else bool(span.low) if node.type.base == "bool" else span.low
        return _constant(value, node.type)

    visit_local = visit_compare = visit_logic = visit_not = visit_either = visit_need = _folded
    visit_arithmetic = visit_length = visit_item = visit_fold = _folded

    def visit_let(self, node: ex.Let) -> ex.Expr:
        value = self.visit(node.value)
        if isinstance(value, ex.Const | ex.Local):
            return self.visit(substituted(node.body, {node.slot: value}))
        body = self.visit_in(self.spans.binding(node.slot, value, self.scope), node.body)
        if ex.is_local(body, node.slot) and body.type == value.type:
            return value
        if node.slot not in free_locals(body) and self.span(value).is_safe:
            return body
        return changed(node, value=value, body=body)

    def _simpler(self, node: ex.Expr) -> ex.Expr:
        match node:
            case ex.Either(ex.Const(holds)):
                return node.then if holds else node.otherwise
            case ex.Either(test, ex.Const(False), rest) if _are_tests(node.then, rest):
                return ex.Logic("and", _negated(test), rest)
            case ex.Logic(op, ex.Const(holds)):
                return node.right if bool(holds) == (op == "and") else node.left
            case ex.Logic(op, left, ex.Const(holds)):
                if bool(holds) == (op == "and"):
                    return left
                return node.right if self.span(left).is_safe else node
            case ex.Not(ex.Const(holds)):
                return ex.Const(not holds, node.type)
            case ex.Need(value) if not self.span(value).optional:
                if isinstance(value, ex.Local):
                    return replace(value, type=node.type)
                return node if value.type.optional else value
            case ex.Arithmetic("+" | "-", left, ex.Const(0)):
                return left
            case ex.Fold(condition=ex.Const(True)):
                return replace(node, condition=None)
            case ex.Item(ex.Const(tuple() as items), ex.Const(int() as at)):
                return ex.Const(items[at - 1] if 0 < at <= len(items) else NONE)
            case ex.Fold("first", ex.Const((first, *_)), slot, None) if ex.is_local(
                node.body, slot
            ):
                return ex.Const(first)
        return node


def _constant(value: Value, type_: Type) -> ex.Const:
    return ex.Const(value, type_ if type_.is_list else type_.maybe if value == NONE else type_.sure)


def _are_tests(*nodes: ex.Expr) -> bool:
    return all(node.type == BOOL for node in nodes)


def _negated(test: ex.Expr) -> ex.Expr:
    match test:
        case ex.Not():
            return test.value
        case ex.Compare("==" | "!="):
            return replace(test, op="==" if test.op == "!=" else "!=")
        case ex.Logic("or"):
            return ex.Logic("and", _negated(test.left), _negated(test.right))
    return ex.Not(test)
