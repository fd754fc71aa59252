"""Parses document nodes to steps and triggers. It never raises, even on an unvalidated document.

A key that is missing reads as empty and a key that does not belong is passed over: reporting
those is the schema's job.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Literal, TypeVar, cast

from msgspec.structs import replace

from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import (
    Broken,
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_of,
    is_empty,
    items_of,
    text_of,
)
from ruleengine.document.readers import entries
from ruleengine.i18n import msg, problem
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import line_parser, steps
from ruleengine.syntax.parser import parse_expression

HEADS = (
    "ask",
    "react",
    "for",
    "while",
    "repeat",
    "turns",
    "together",
    "say",
    "announce",
    "end",
    "do",
)
"""The keys that say what kind of step a mapping is. The first that it has decides."""

_TIMINGS: tuple[Literal["after", "instead", "modify"], ...] = ("after", "instead", "modify")
_Tree = TypeVar("_Tree")


class Parser:
    """Remembers each result by the identity of its node, so that nothing is parsed twice."""

    def __init__(self) -> None:
        self._known: dict[tuple[Hashable, int], tuple[Node, object]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # Identities mean nothing in another process.

    def block(self, node: Node) -> steps.Block:
        """A body: a list of steps, one step, or one expression (see `Block.value`)."""
        return self._once("block", node, self._block)

    def triggers(self, node: Node) -> steps.TriggerList:
        """What is under a `triggers` key."""
        return self._once("triggers", node, self._triggers)

    def expression(self, node: Node) -> sx.Syntax:
        """One expression, or a YAML list of them as a `ListOf`."""
        return self._once("expression", node, self._expression)

    def embedded(self, text: Scalar, start: int, end: int) -> sx.Syntax:
        """The expression in a part of a text. Raises `DefinitionError` if it is not one."""
        return self._once((start, end), text, lambda node: parse_expression(node, start, end))

    def _once(self, kind: Hashable, node: Node, parse: Callable[[Any], _Tree]) -> _Tree:
        key = kind, id(node)
        if key not in self._known:
            self._known[key] = node, parse(node)  # Holding the node keeps its identity its own.
        return cast(_Tree, self._known[key][1])

    def _block(self, node: Node) -> steps.Block:
        if isinstance(node, Scalar):
            return self._line(node)
        found: list[steps.Step] = []
        for item in items_of(node):
            if key := steps.branch_key(item):
                assert isinstance(item, Mapping)
                self._add_branch(found, item, key)
            elif isinstance(item, Mapping):
                found.append(self._once("step", item, self._step))
            elif isinstance(item, Broken):
                found.append(steps.Invalid(may_define_names=True, source=item))
            else:
                found.append(self.block(item))
        return steps.Block(tuple(found), source=node, is_part=not isinstance(node, Sequence))

    def _add_branch(self, found: list[steps.Step], item: Mapping, key: str) -> None:
        """Joins an `elif` or `else` item to the `If` that ends `found`, if it can be joined."""
        last = found[-1] if found else None
        if isinstance(last, steps.If) and not last.is_guard and last.arms[-1].test is not None:
            found[-1] = replace(last, arms=(*last.arms, *self._arms(item, key, is_part=False)))
        elif isinstance(last, steps.Invalid):
            found.append(steps.Invalid(source=item))
        else:
            found.append(steps.Invalid((_stray_branch(last, item, key),), source=item))

    def _arms(self, node: Mapping, key: str, is_part: bool) -> list[steps.Arm]:
        arms = []
        if key != "else":
            test, then = self.expression(node.entries[key]), self._body(node, "then")
            arms.append(steps.Arm(test, then, source=node, is_part=is_part))
        if "else" in node.entries:
            otherwise = self._body(node, "else")
            arms.append(steps.Arm(None, otherwise, source=node, is_part=key != "else"))
        return arms

    def _step(self, node: Mapping) -> steps.Step:
        head = next((key for key in HEADS if key in node.entries), None)
        if head is not None:
            step = self._headed(node, head)
            if "if" not in node.entries:
                return step
            body = steps.Block((replace(step, is_part=True),), source=node, is_part=True)
            arm = steps.Arm(self.expression(node.entries["if"]), body, source=node, is_part=True)
            return steps.If((arm,), source=node)
        if "if" in node.entries:
            return steps.If(tuple(self._arms(node, "if", is_part=True)), source=node)
        fault = Diagnostic(node.place, problem("empty-step", "this step does nothing"))
        return steps.Invalid((fault,), source=node)

    def _headed(self, node: Mapping, head: str) -> steps.Step:
        value = node.entries[head]
        if head in ("ask", "react"):
            return self._question(node, head)
        if head in ("say", "announce"):
            return steps.Say(value, self._optional(node, "to"), head == "announce", source=node)
        if head == "end":
            return steps.End(_scalar(value), source=node)
        body, until = self._body(node, "do"), self._optional(node, "until")
        match head:
            case "for":
                return steps.For(self._clause(value), body, source=node)
            case "while":
                return steps.While(self.expression(value), body, source=node)
            case "repeat":
                times = None if text_of(value) == "forever" else self.expression(value)
                return steps.Repeat(times, until, body, source=node)
            case "turns":
                return steps.Turns(self._clause(value), until, body, source=node)
            case "together":
                return steps.Together(self._clause(value), body, source=node)
        return steps.Do(body, source=node)

    def _question(self, node: Mapping, head: str) -> steps.Question:
        keys = node.entries
        if "answers" in keys:
            answers = [self._answer(*pair, keys.get("say")) for pair in entries(keys["answers"])]
        else:
            name = Scalar("" if "choose" in keys else "yes", keys[head].place)
            answers = [self._answer(name, node, None, is_part=True)]
        shared: dict[str, Any] = {
            "source": node,
            "prompt": keys.get("prompt"),
            "answers": tuple(answers),
            "decline": _decline(node, head),
            "otherwise": self.block(keys["else"]) if "else" in keys else None,
            "look": text_of(keys.get("look")) == "true",
            "secret": text_of(keys.get("secret")) == "true",
        }
        if head == "ask":
            return steps.Ask(self.expression(keys[head]), **shared)
        return steps.React(self._clause(keys[head]), **shared)

    def _answer(
        self, name: Scalar, node: Node, say: Node | None, is_part: bool = False
    ) -> steps.Answer:
        keys = entries_of(node)
        is_steps = not isinstance(node, Mapping) and not is_empty(node)
        return steps.Answer(
            name,
            None if is_part else self._optional(node, "if"),
            self._bindings(keys.get("choose")),
            self._bindings(keys.get("range")),
            self._optional(node, "where"),
            keys.get("say", say),
            self.block(node) if is_steps else self._body(node, "then" if is_part else "do"),
            source=node,
            is_part=is_part,
        )

    def _triggers(self, node: Node) -> steps.TriggerList:
        found: list[steps.Trigger | steps.Invalid] = []
        for item in node.items if isinstance(node, Sequence) else [node]:
            if isinstance(item, Scalar):
                found += self._once("lines", item, self._trigger_lines)
            else:
                found.append(self._once("trigger", item, self._trigger))
        return steps.TriggerList(tuple(found), source=node, is_part=True)

    def _trigger(self, node: Node) -> steps.Trigger | steps.Invalid:
        keys = entries_of(node)
        timing = next((key for key in _TIMINGS if key in keys), None)
        if timing is None:
            return steps.Invalid(source=node)
        return steps.Trigger(
            timing,
            _scalar(keys[timing]),
            tuple(map(_scalar, items_of(keys.get("in")))),
            self._optional(node, "when"),
            None if timing == "modify" else self._body(node, "do"),
            self.expression(keys.get("to", Broken(node.place))) if timing == "modify" else None,
            source=node,
        )

    def _body(self, node: Node, key: str) -> steps.Block:
        found = entries_of(node).get(key)
        return self.block(found) if found else steps.Block((), source=Sequence([], node.place))

    def _optional(self, node: Node, key: str) -> sx.Syntax | None:
        found = entries_of(node).get(key)
        return self.expression(found) if found else None

    def _clause(self, node: Node) -> steps.Each:
        return self._once("clause", node, line_parser.clause)

    def _expression(self, node: Node) -> sx.Syntax:
        return line_parser.expression(node)

    def _line(self, node: Scalar) -> steps.Block:
        return line_parser.line(node)

    def _trigger_lines(self, node: Scalar) -> list[steps.Trigger | steps.Invalid]:
        return line_parser.triggers(node)

    def _bindings(self, node: Node | None) -> tuple[steps.Binding, ...]:
        return tuple(steps.Binding(key, self.expression(value)) for key, value in entries(node))


class OutlineParser(Parser):
    """Reads only what is written as YAML, which is all that ids, notes and variants need.

    It is much quicker, since it leaves each line of text as an `Unparsed` step, and each
    expression and one-line trigger as an invalid one with no diagnostics.
    """

    def _expression(self, node: Node) -> sx.InvalidExpression:
        return sx.InvalidExpression(sx.Span(_scalar(node), 0, 0), ())

    def _clause(self, node: Node) -> steps.Each:
        return self._expression(node)

    def _line(self, node: Scalar) -> steps.Block:
        return steps.Block((steps.Unparsed(source=node),), source=node, is_part=True)

    def _trigger_lines(self, node: Scalar) -> list[steps.Trigger | steps.Invalid]:
        return [steps.Invalid(source=node)]


def _scalar(node: Node) -> Scalar:
    return node if isinstance(node, Scalar) else Scalar("", node.place)


def _decline(node: Mapping, head: str) -> str | None:
    optional = text_of(node.entries.get("optional"))
    if optional not in ("", "true", "false", "yes", "no"):
        return optional
    if "choose" not in node.entries and "answers" not in node.entries:
        return "no"
    return "pass" if head == "react" or optional in ("true", "yes") else None


def _stray_branch(last: steps.Step | None, item: Mapping, key: str) -> Diagnostic:
    place = item.key(key).place
    if isinstance(last, steps.If) and not last.is_guard:
        late = problem("branch-after-else", "this `{key}` comes after an `else`", key=key)
        return Diagnostic(place, late, msg("an `if` has one `else`, which comes last"))
    hint = msg("put it straight after an `- if:` step that has `then:`, with its `-` lined up")
    if key == "else" and isinstance(last, steps.Question):
        hint = msg("delete the `-` before it, and line `else` up under its question")
    elif isinstance(last, steps.If):
        hint = msg("in the `if` step above, put what happens under `then:`")
    stray = problem("stray-branch", "this `{key}` does not follow an `if` with `then`", key=key)
    return Diagnostic(place, stray, hint)
