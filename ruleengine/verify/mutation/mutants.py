"""Every small change to what a designer wrote: a comparison, a number, a sign, a dropped step."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from msgspec import structs

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError, Place
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    bare_name,
    entries_of,
    is_empty,
    items_of,
    text_of,
)
from ruleengine.language.families import is_counter
from ruleengine.language.tables import BUILT_IN_COLUMNS
from ruleengine.language.triggers import _ONE_LINE as ONE_LINE_TRIGGER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_steps

_OPERATORS = {
    ">": ">=",
    ">=": ">",
    "<": "<=",
    "<=": "<",
    "==": "!=",
    "!=": "==",
    "in": "not in",
    "not in": "in",
    "and": "or",
    "or": "and",
    "+": "-",
    "-": "+",
    "*": "+",
    "//": "*",
    "%": "//",
    "+=": "-=",
    "-=": "+=",
    "*=": "+=",
}
_TRUTHS = {"true": "false", "false": "true"}
_CELL_TRUTHS = {**_TRUTHS, "yes": "no", "no": "yes"}
_STEP_KEYS = ("do", "then", "else")
_CLAUSE_KEYS = ("for", "together", "turns", "react")
_VALUE_KEYS = ("if", "while", "repeat", "until", "ask", "where", "choose")


@dataclass(frozen=True, eq=False)
class Mutant:
    place: Place
    change: str
    """In the designer's words: "`>` became `>=`"."""
    old: Node
    new: Node

    def applied(self, game: Document) -> Document:
        root = self._swapped(game.root)
        assert isinstance(root, Mapping)
        return replace(game, root=root.without("layout"))  # A hint must not reject a mutant.

    def _swapped(self, node: Node) -> Node:
        """Aliases share a node, so all change together, as they would in the file."""
        if node is self.old:
            return self.new
        if isinstance(node, Sequence):
            return Sequence([self._swapped(item) for item in node.items], node.place)
        if isinstance(node, Mapping):
            return replace(node, entries={k: self._swapped(v) for k, v in node.entries.items()})
        return node


def mutants(game: Document) -> list[Mutant]:
    """By file and line, for a game that loads. Narration and the designer's claims are left be."""
    found = {(id(m.old), text_of(m.new)): m for m in _sections(game.root.entries)}
    return sorted(found.values(), key=lambda m: (m.place.file, m.place.line, m.place.column))


def _sections(top: dict[str, Node]) -> Iterator[Mutant]:
    def section(name: str) -> list[Node]:
        return list(entries_of(top.get(name)).values())

    for option in section("options"):
        yield from _option(option)
    for table in section("tables") + section("pieces"):
        yield from _table(entries_of(table))
    for variable in section("state"):
        is_long_form = isinstance(variable, Mapping)
        yield from _values(entries_of(variable).get("start") if is_long_form else variable)
    for body in (*section("functions"), *section("phases"), top["play"]):
        yield from _steps(body)
    yield from _triggers(top.get("triggers"))
    for part in section("grids") + section("endings"):
        for key in ("columns", "rows", "among", "rank", "score"):
            yield from _values(entries_of(part).get(key))
    metrics = (metric for metric in section("metrics") if not is_counter(metric))
    for formula in (top.get("score"), top.get("payoff"), *metrics):
        yield from _values(formula)


def _option(option: Node) -> Iterator[Mutant]:
    default = entries_of(option).get("default", option)
    values = [v for v in items_of(entries_of(option).get("values")) if isinstance(v, Scalar)]
    if not values:
        yield from _cell(default)
    for value, following in zip(values, values[1:] + values[:1], strict=True):
        if value.text == text_of(default) != following.text:
            change = f"`{value.text}` became `{following.text}`"
            yield Mutant(default.place, change, default, Scalar(following.value, default.place))


def _table(table: dict[str, Node]) -> Iterator[Mutant]:
    code = {bare_name(name) for name in entries_of(table.get("fields")) if "(" in name}
    yield from _values(table.get("copies"))
    for axis in entries_of(table.get("every")).values():
        yield from _cell(axis) if isinstance(axis, Sequence) else _values(axis)
    for row in (table.get("fields"), *items_of(table.get("rows"))):
        for name, cell in entries_of(row).items():
            if name == "triggers":
                yield from _triggers(cell)
            elif name == "copies":
                yield from _values(cell)
            elif bare_name(name) in code:
                yield from _steps(cell)
            elif name not in BUILT_IN_COLUMNS:
                yield from _cell(cell)


def _parts(node: Node | None) -> list[Node]:
    return node.items if isinstance(node, Sequence) else list(entries_of(node).values())


def _cell(node: Node) -> Iterator[Mutant]:
    """Data, in which only numbers and yes-or-no values change."""
    for part in _parts(node):
        yield from _cell(part)
    if not isinstance(node, Scalar):
        return
    others: list[Scalar] = []
    if type(node.value) is int:
        others = [Scalar(node.value + step, node.place) for step in (1, -1)]
    elif isinstance(node.value, bool):
        others = [Scalar(not node.value, node.place)]
    elif opposite := _CELL_TRUTHS.get(node.text.lower()):
        others = [Scalar(opposite, node.place)]
    for other in others:
        place = node.place_at(0, len(node.text))
        yield Mutant(place, f"`{node.text}` became `{other.text}`", node, other)


def _values(node: Node | None, is_clause: bool = False) -> Iterator[Mutant]:
    """An expression, or a list or mapping of them."""
    for part in _parts(node):
        yield from _values(part, is_clause)
    if isinstance(node, Scalar) and not isinstance(node.value, str):
        yield from _cell(node)
    elif isinstance(node, Scalar):
        for syntax in _parsed(node):
            yield from _within((sx.as_clause(syntax) if is_clause else None) or syntax)


def _parsed(node: Scalar, start: int = 0, end: int | None = None) -> list[sx.Syntax]:
    try:
        return parse_steps(node, start, end)
    except DefinitionError:  # Nothing reads it, or the game would not have loaded.
        return []


def _triggers(listed: Node | None) -> Iterator[Mutant]:
    for trigger in items_of(listed):
        keys = entries_of(trigger)
        yield from _values(keys.get("when"))
        yield from _values(keys.get("to"))
        yield from _steps(keys.get("do"))
        if not isinstance(trigger, Scalar):
            continue
        for line in re.finditer(r"\S[^\n]*", trigger.text):
            if match := ONE_LINE_TRIGGER.fullmatch(trigger.text, *line.span()):
                for test in _parsed(trigger, *match.span("when")) if match["when"] else ():
                    yield from _within(test)
                for action in _parsed(trigger, *match.span("action")):
                    yield from _within(action) if match["modify"] else _statement(action)


def _steps(node: Node | None) -> Iterator[Mutant]:
    if isinstance(node, Sequence):
        for item in node.items:
            yield from _steps(item)
    elif isinstance(node, Scalar) and not isinstance(node.value, str):
        yield from _cell(node)
    elif isinstance(node, Scalar):
        for statement in _parsed(node):
            yield from _statement(statement)
    elif isinstance(node, Mapping) and not _only_narrates(node):
        for head in ("ask", "react", "end"):
            if head in node.entries:
                change = f"this `{head}` step was dropped"
                yield Mutant(node.key(head).place, change, node, Scalar("nothing", node.place))
        yield from _step_parts(node)


def _step_parts(node: Mapping) -> Iterator[Mutant]:
    """Of a step, or of one of a question's answers."""
    for key, part in node.entries.items():
        if key in _STEP_KEYS:
            yield from _steps(part)
        elif key in (*_VALUE_KEYS, *_CLAUSE_KEYS):
            yield from _values(part, key in (*_CLAUSE_KEYS, "choose"))
    for answer in entries_of(node.entries.get("answers")).values():
        yield from _step_parts(answer) if isinstance(answer, Mapping) else _steps(answer)


def _only_narrates(node: Node) -> bool:
    if isinstance(node, Scalar):
        return is_empty(node) or all(map(_is_narration, _parsed(node)))
    if isinstance(node, Mapping):
        inner = (node.entries[key] for key in _STEP_KEYS if key in node.entries)
        return not node.entries.keys() & {"ask", "react", "end"} and all(map(_only_narrates, inner))
    return all(map(_only_narrates, _parts(node)))


def _is_narration(step: sx.Syntax | None) -> bool:
    match step:
        case sx.Conditional():
            return _is_narration(step.then) and _is_narration(step.otherwise or step.then)
        case sx.Comprehension():
            return _is_narration(step.item)
    return isinstance(step, sx.Call) and step.callee.at.text == "say"


def _statement(step: sx.Syntax) -> Iterator[Mutant]:
    if _is_narration(step) or step.at.text == "nothing":
        return
    if not isinstance(step, sx.Let):
        words = textwrap.shorten(step.at.text, 60, placeholder=" ...")
        yield _edit(step.at, "nothing", f"`{words}` was dropped")
    yield from _within(step)


def _edit(at: sx.Span, text: str, change: str = "") -> Mutant:
    old = at.scalar
    new = Scalar(old.text[: at.start] + text + old.text[at.end :], old.place)
    return Mutant(at.place, change or f"`{at.text}` became `{text}`", old, new)


def _between(left: sx.Syntax, right: sx.Syntax) -> sx.Span:
    gap = structs.replace(left.at, start=left.at.end, end=right.at.start)
    start = gap.end - len(gap.text.lstrip())
    return structs.replace(gap, start=start, end=start + len(gap.text.strip()))


def _within(node: sx.Syntax | sx.Clause) -> Iterator[Mutant]:
    match node:
        case sx.Number():
            yield from (_edit(node.at, str(node.value + step)) for step in (1, -1))
        case sx.Name() if node.name in _TRUTHS:
            yield _edit(node.at, _TRUTHS[node.name])
        case sx.Unary():
            sign = structs.replace(node.at, end=node.at.start + len(node.op))
            yield _edit(sign, "", f"`{node.op}` was dropped")
        case sx.Binary() if node.op in _OPERATORS:
            yield _edit(_between(node.left, node.right), _OPERATORS[node.op])
        case sx.Assign() if node.op in _OPERATORS:
            yield _edit(_between(node.target, node.value), _OPERATORS[node.op])
    for field in node.__struct_fields__:
        value = getattr(node, field)
        for part in value if isinstance(value, tuple) else (value,):
            if hasattr(part, "at"):
                yield from _within(part)
