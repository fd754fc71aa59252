"""Writes a syntax tree back as document nodes.

A step is written over the mapping that it came from, so it keeps its `id`, notes, texts and
switches, and only its expressions and the steps inside it are replaced. Whatever did not change
is given back as the very node that was parsed, with its place.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of, is_empty
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import line_parser, steps
from ruleengine.syntax.printer import expression_text, statement_text, trigger_text


def unparse(tree: sx.SyntaxNode, old: Node) -> Node:
    """The node for a body, a list of triggers or an expression that takes the place of `old`."""
    if isinstance(tree, steps.TriggerList):
        return _joined(_triggers(tree), old)
    if isinstance(tree, steps.Step):
        return _joined(step_items(tree), old)
    return _expression(tree, old)  # type: ignore[arg-type]


def step_items(step: steps.Step) -> list[Node]:
    """The list items that spell a step: several for a `Block`, or for an `If` with `elif`."""
    source = step.source
    if isinstance(step, steps.Line) and isinstance(source, Scalar):
        if all(inner.is_inline for inner in step.steps):
            text = statement_text(step)
            is_same = text == statement_text(line_parser.line(source))
            return [source if is_same else _scalar(text, source)]
    elif isinstance(source, sx.Span):
        return [_scalar(statement_text(step), source)]
    if isinstance(step, steps.Block):
        return [item for inner in step.steps for item in _nested(inner)]
    assert not isinstance(source, sx.Span)
    if isinstance(step, steps.If):
        return [_guarded(step)] if step.is_guard else _branches(step)
    return [_over(source, _parts(step))]


def _nested(step: steps.Step) -> list[Node]:
    """A list inside a list stays one, so that the schema can still object to it."""
    if type(step) is steps.Block and isinstance(step.source, Sequence) and not step.is_part:
        return [unparse(step, step.source)]
    return step_items(step)


def _parts(step: steps.Step) -> dict[str, object]:
    match step:
        case steps.Do():
            return {"do": step.body}
        case steps.For():
            return {"for": step.each, "do": step.body}
        case steps.While():
            return {"while": step.test, "do": step.body}
        case steps.Repeat():
            times = step.times or Scalar("forever", step.place_of("repeat"))
            return {"repeat": times, "until": step.until, "do": step.body}
        case steps.Turns():
            return {"turns": step.each, "until": step.until, "do": step.body}
        case steps.Together():
            return {"together": step.each, "do": step.body}
        case steps.Ask():
            return {"ask": step.player, **_question(step)}
        case steps.React():
            return {"react": step.each, **_question(step)}
        case steps.Say():
            return {"announce" if step.is_announcement else "say": step.text, "to": step.audience}
        case steps.End() if step.ending.text:
            return {"end": step.ending}
    return {}


def _question(step: steps.Question) -> dict[str, object]:
    parts: dict[str, object] = {"prompt": step.prompt, "else": step.otherwise}
    listed = step.entry("answers")
    if listed is None:
        return parts | _choosing(step.answers[0]) | {"then": step.answers[0].body}
    answers: dict[str, object] = dict.fromkeys(entries_of(listed))
    answers |= {answer.name.text: _answer(answer) for answer in step.answers}
    return parts | {"answers": _over(listed, answers)}


def _answer(answer: steps.Answer) -> Node:
    source = answer.source
    assert not isinstance(source, sx.Span)
    if isinstance(source, Mapping):
        return _over(source, {"if": answer.condition, **_choosing(answer), "do": answer.body})
    if is_empty(source) and not answer.body.steps:
        return source
    body = unparse(answer.body, source)
    # Here a lone mapping would be read as the answer's own keys.
    return Sequence([body], source.place) if isinstance(body, Mapping) else body


def _choosing(answer: steps.Answer) -> dict[str, object]:
    parts: dict[str, object] = {"where": answer.where}
    for key, bindings in (("choose", answer.choices), ("range", answer.ranges)):
        if old := answer.entry(key):
            new = {binding.name.text: binding.value for binding in bindings}
            parts[key] = _over(old, dict.fromkeys(entries_of(old)) | new)
    return parts


def _guarded(step: steps.If) -> Node:
    (arm,) = step.arms
    inner = arm.body.steps
    assert isinstance(step.source, Mapping)
    if len(inner) == 1 and inner[0].source is step.source:
        return _over(step.source, {"if": arm.test, **_parts(inner[0])})
    kept = ("if", "id", *steps.NOTE_KEYS)
    bare = step.source.without(*(key for key in step.source.entries if key not in kept))
    return _over(bare, {"if": arm.test, "then": Sequence(step_items(arm.body), step.place)})


def _branches(step: steps.If) -> list[Node]:
    items: list[Node] = []
    for arm in step.arms:
        source = arm.source
        assert isinstance(source, Mapping)
        if arm.test is None and not items:
            items += step_items(arm.body)
        elif arm.test is None and arm.is_part:
            items[-1] = _over(items[-1], {"else": unparse(arm.body, source.entries["else"])})
        elif arm.test is None:
            items.append(_over(source, {"else": arm.body}))
        else:
            key, other = ("elif", "if") if items else ("if", "elif")
            parts: dict[str, object] = {key: arm.test, "then": arm.body}
            if key not in source.entries:
                parts[other] = None
            if not any(a.test is None and a.source is source for a in step.arms):
                parts["else"] = None
            items.append(_over(source, parts))
    return items


def _triggers(listed: steps.TriggerList) -> list[Node]:
    items: list[Node] = []
    for _, grouped in groupby(listed.triggers, lambda t: id(t.at.scalar if t.is_inline else t)):
        first, *rest = grouped
        if isinstance(first.source, sx.Span):
            old, text = first.source.scalar, _lines([first, *rest])
            is_same = text == _lines(line_parser.triggers(old))
            items.append(old if is_same else Scalar(text, old.place))
        elif isinstance(first, steps.Trigger):
            action = {"to": first.value} if first.timing == "modify" else {"do": first.body}
            items += [_over(first.source, {"when": first.when, **action})] * (1 + len(rest))
        else:
            items += [first.source] * (1 + len(rest))
    return items


def _lines(triggers: Iterable[steps.Trigger | steps.Invalid]) -> str:
    return "\n".join(map(trigger_text, triggers))


def _over(source: Node, parts: dict[str, object]) -> Node:
    """The mapping with these entries, each a tree, a document node, or None to take it away."""
    if not isinstance(source, Mapping):
        return source
    entries = dict(source.entries)
    for key, part in parts.items():
        old = entries.get(key)
        if part is None:
            entries.pop(key, None)
        elif isinstance(part, sx.SyntaxNode):
            if old or not isinstance(part, steps.Block) or part.steps:
                entries[key] = unparse(part, old or Scalar(None, source.place))
        elif isinstance(part, Node) and part != old:
            entries[key] = part
    if entries.keys() == source.entries.keys() and _same(entries.values(), source.entries.values()):
        return source
    keys = {name: key for name, key in source.keys.items() if name in entries}
    return Mapping(entries, source.place, keys)


def _joined(items: list[Node], old: Node) -> Node:
    if isinstance(old, Sequence):
        return old if _same(items, old.items) else Sequence(items, old.place)
    return items[0] if len(items) == 1 else Sequence(items, old.place)


def _same(new: Iterable[Node], old: Iterable[Node]) -> bool:
    return list(map(id, new)) == list(map(id, old))


def _expression(tree: sx.Syntax | sx.Clause, old: Node) -> Node:
    if isinstance(tree, sx.InvalidExpression):
        return old
    parse = line_parser.clause if isinstance(tree, sx.Clause) else line_parser.expression
    if tree == parse(old):
        return old
    if isinstance(tree, sx.ListOf) and isinstance(old, Sequence):
        return Sequence([_expression(item, item.at.scalar) for item in tree.items], old.place)
    return _scalar(expression_text(tree), old)


def _scalar(text: str, old: Node | sx.Span) -> Scalar:
    """As YAML would read the text: a number or a truth value, if it is one."""
    if text.isascii() and text.removeprefix("-").isdecimal():
        return Scalar(int(text), old.place)
    return Scalar({"true": True, "false": False}.get(text, text), old.place)
