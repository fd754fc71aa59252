"""Prints an expression, a statement or a trigger as one line that parses to the same tree."""

from __future__ import annotations

from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps

# How tightly each form binds, as in `grammar.lark`.
_LINE, _CHOICE, _OR, _AND, _NOT, _COMPARE, _RANGE, _SUM, _PRODUCT, _SIGN, _ATOM = range(11)
_BINDING = {
    "or": _OR,
    "and": _AND,
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in", "not in"), _COMPARE),
    "..": _RANGE,
    **dict.fromkeys(("+", "-"), _SUM),
    **dict.fromkeys(("*", "//", "%"), _PRODUCT),
}


def expression_text(node: sx.Syntax | sx.Clause, at_least: int = _LINE) -> str:
    """Adds brackets wherever a changed operator would otherwise bind differently."""
    text, binding = _expression(node)
    return text if binding >= at_least else f"({text})"


def _expression(node: sx.Syntax | sx.Clause) -> tuple[str, int]:
    text = expression_text
    match node:
        case sx.Number():
            return str(node.value), _ATOM if node.value >= 0 else _SIGN
        case sx.Name():
            return node.name, _ATOM
        case sx.Words():
            return " ".join(name.name for name in node.names), _ATOM
        case sx.Quantity():
            return f"{node.count.value} {node.word.name}", _ATOM
        case sx.Group():
            return f"({text(node.inner)})", _ATOM
        case sx.ListOf():
            return f"[{', '.join(map(text, node.items))}]", _ATOM
        case sx.Member():
            return f"{text(node.owner, _ATOM)}.{node.name.name}", _ATOM
        case sx.Call():
            return f"{text(node.callee, _ATOM)}({', '.join(map(text, node.arguments))})", _ATOM
        case sx.Subscript():
            return f"{text(node.owner, _ATOM)}[{', '.join(map(text, node.indexes))}]", _ATOM
        case sx.Unary(op="not"):
            return f"not {text(node.operand, _NOT)}", _NOT
        case sx.Unary():
            return f"{node.op}{text(node.operand, _SIGN)}", _SIGN
        case sx.Binary():
            binding = _BINDING[node.op]
            left = text(node.left, binding + (binding in (_COMPARE, _RANGE)))
            return f"{left} {node.op} {text(node.right, binding + 1)}", binding
        case sx.Conditional():
            rest = f" else {text(node.otherwise, _CHOICE)}" if node.otherwise else ""
            return f"{text(node.then, _OR)} if {text(node.condition, _OR)}{rest}", _CHOICE
        case sx.Clause():
            test = f" if {text(node.condition, _OR)}" if node.condition else ""
            return f"{node.name.name} in {text(node.source, _OR)}{test}", _LINE
        case sx.Comprehension():
            clauses = "".join(f" for {text(clause)}" for clause in node.clauses)
            return text(node.item, _CHOICE) + clauses, _LINE
    return node.at.text, _ATOM


def statement_text(step: steps.Step) -> str:
    """For the steps that have a one-line form. Raises ValueError for any other."""
    text = expression_text
    match step:
        case steps.Line():
            return "; ".join(map(statement_text, step.steps)) or "nothing"
        case steps.Block(steps=()):
            return "nothing"
        case steps.Block(steps=(only,)):
            is_bracketed = not step.is_part and isinstance(
                only, steps.Action | steps.If | steps.For
            )
            return f"({statement_text(only)})" if is_bracketed else statement_text(only)
        case steps.If(arms=(steps.Arm(test=test) as first, *rest)) if test and len(rest) < 2:
            if not rest or rest[0].test is None:
                otherwise = f" else {statement_text(rest[0].body)}" if rest else ""
                return f"{statement_text(first.body)} if {text(test, _OR)}{otherwise}"
        case steps.For():
            clauses, inner = [step.each], step.body
            while len(inner.steps) == 1 and isinstance(loop := inner.steps[0], steps.For):
                clauses, inner = [*clauses, loop.each], loop.body
            return statement_text(inner) + "".join(f" for {text(each)}" for each in clauses)
        case steps.Assign():
            lasting = f" until end of {step.until.text}" if step.until else ""
            return f"{text(step.target)} {step.op} {text(step.value, _CHOICE)}{lasting}"
        case steps.Let():
            return f"let {step.name.name} = {text(step.value)}"
        case steps.Return():
            return f"return {text(step.value)}" if step.value else "return"
        case steps.End():
            return f"end {step.ending.text}"
        case steps.Keyword():
            return step.word
        case steps.Action():
            return text(step.expression)
        case steps.Invalid(source=sx.Span() as at):
            return at.text
    raise ValueError(f"this {type(step).__name__} cannot be written on one line")


def trigger_text(trigger: steps.Trigger | steps.Invalid) -> str:
    if isinstance(trigger, steps.Invalid):
        return statement_text(trigger)
    words = ["instead of" if trigger.timing == "instead" else trigger.timing, trigger.event.text]
    if trigger.zones:
        words += ["in", ", ".join(zone.text for zone in trigger.zones)]
    if trigger.when:
        words += ["when", expression_text(trigger.when)]
    if trigger.value:
        words += ["to", expression_text(trigger.value)]
    if trigger.body:
        words += ["do", statement_text(trigger.body)]
    return " ".join(words)
