"""Steps as sentences. Expressions stay as written, since any paraphrase would be less exact."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    bare_name,
    entries_of,
    items_of,
    plain,
    text_of,
)
from ruleengine.sheet.model import Item
from ruleengine.sheet.texts import Texts, code
from ruleengine.sheet.words import WORDS
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_steps

_LOOPS: tuple[str, ...] = ("for", "while", "together", "repeat", "turns")


def written(node: Node | None) -> str:
    """An expression, or a list of values."""
    if isinstance(node, Scalar):
        return code(node.text)
    return code(f"[{', '.join(text_of(item) or 'none' for item in items_of(node))}]")


class Prose:
    def __init__(self, root: Mapping, texts: Texts) -> None:
        self._texts, self._say = texts, texts.say
        phases, functions = (entries_of(root.entries.get(key)) for key in ("phases", "functions"))
        self._own_names = {bare_name(name) for name in (*phases, *functions)}
        self._counters = _counters(root)
        self.names_a_winner = False
        """Whether any step put into words so far was a `win`."""

    def steps(self, node: Node | None) -> list[Item]:
        """Counting for a metric is no rule, so it is left out unless it is all that happens."""
        for hidden in (self._counters, set()):
            if items := [item for step in items_of(node) for item in self._step(step, hidden)]:
                return items
        return []

    def definition(self, heading: str, body: Node) -> Item:
        """A phase, a function or a column of steps. One plain expression is given as it stands."""
        if isinstance(body, Scalar):
            first, *rest = parse_steps(body)
            if not rest and not self._is_step(first):
                return Item(self._texts.described(heading, [code(body.text)]))
        if entries_of(body).keys() & {"do", "if", *_LOOPS} == {"do"}:
            return self._texts.item(heading, body, self.steps(entries_of(body)["do"]))
        return Item(heading, tuple(self.steps(body)))

    def triggers(self, node: Node | None) -> Iterator[Item]:
        for trigger in items_of(node):
            if not (keys := entries_of(trigger)):
                yield from (Item(code(line)) for line in text_of(trigger).splitlines() if line)
                continue
            timing = next(key for key in ("after", "instead", "modify") if key in keys)
            parts = [self._say(timing, written(keys[timing]))]
            parts += [self._say("in", written(keys["in"]))] if "in" in keys else []
            parts += [self._say("only_if", written(keys["when"]))] if "when" in keys else []
            result = [Item(self._say("result", written(keys["to"])))] if "to" in keys else []
            head = self._say("pair", self._say("comma").join(parts), "").strip()
            yield self._texts.item(head, trigger, result or self.steps(keys["do"]))

    def _step(self, step: Node, hidden: set[str]) -> list[Item]:
        if isinstance(step, Scalar):
            return [
                item
                for line in parse_steps(step)
                if not (isinstance(line, sx.Assign) and line.target.at.text in hidden)
                for item in self._statement(line)
            ]
        keys = entries_of(step)
        is_question = "ask" in keys or "react" in keys
        items = [self._question(keys)] if is_question else self._unguarded(keys)
        if "if" in keys:
            items = [under(self._say("if", written(keys["if"])), items)]
            if "else" in keys and not is_question:
                items.append(under(self._say("else"), self.steps(keys["else"])))
        notes = self._texts.item("", step)
        if items and (notes.about or notes.rule):
            about = f"{notes.about} {items[0].about}".strip()
            rule = ", ".join(filter(None, (notes.rule, items[0].rule)))
            items[0] = replace(items[0], about=about, rule=rule)
        return items

    def _unguarded(self, keys: dict[str, Node]) -> list[Item]:
        for loop in _LOOPS:
            if loop in keys:
                name = "forever" if loop == "repeat" and text_of(keys[loop]) == "forever" else loop
                name += "_until" if "until" in keys else ""
                head = self._say(name, written(keys[loop]), written(keys.get("until")))
                return [under(head, self.steps(keys["do"]))]
        if "end" in keys:
            return [Item(self._say("end", self._texts.heading(text_of(keys["end"]))))]
        if told := keys.get("say") or keys.get("announce"):
            name = "tell" if "to" in keys else "say"
            return [Item(self._say(name, self._texts.text(told), written(keys.get("to"))))]
        return self.steps(keys.get("then") or keys.get("do"))

    def _question(self, keys: dict[str, Node]) -> Item:
        kind = "ask" if "ask" in keys else "react"
        head = self._say(kind, written(keys[kind]))
        head = self._say("pair", head, self._texts.text(keys.get("prompt"))).strip()
        items = self._choices(keys)
        for switch in ("look", "optional", "secret"):
            if _is_on(keys.get(switch)):
                items.append(Item(self._say(switch)))
        for name, answer in entries_of(keys.get("answers")).items():
            parts = entries_of(answer)
            guard = [self._say("only_if", written(parts["if"]))] if "if" in parts else []
            label = self._say("comma").join([self._say("answer", self._texts.name(name)), *guard])
            inside = [*self._choices(parts), *self.steps(parts.get("do") if parts else answer)]
            items.append(self._texts.item(label, answer, inside))
        then = self.steps(keys.get("then"))
        may_pass = kind == "react" or _is_on(keys.get("optional"))
        if then and ("choose" not in keys or may_pass):
            then = [under(self._say("chosen" if "choose" in keys else "agreed"), then)]
        items += then
        if "else" in keys:
            items.append(under(self._say("declined"), self.steps(keys["else"])))
        return Item(head, tuple(items))

    def _choices(self, keys: dict[str, Node]) -> list[Item]:
        picks = entries_of(keys.get("choose")).items()
        lines = [self._say("choose", code(name), written(source)) for name, source in picks]
        lines += [self._say("where", written(keys["where"]))] if "where" in keys else []
        return [Item(line) for line in lines]

    def _is_step(self, line: sx.Syntax) -> bool:
        """Whether it is surely something to do. A call to the game's own function may be a sum."""
        match line:
            case sx.Conditional():
                return self._is_step(line.then)
            case sx.Comprehension():
                return self._is_step(line.item)
            case sx.Call():
                return self._built_in(line) is not None
        return isinstance(line, sx.Assign | sx.Let | sx.Return) or line.at.text == "nothing"

    def _built_in(self, call: sx.Call) -> str | None:
        name = f"{call.callee.at.text}/{len(call.arguments)}"
        return name if name in WORDS and call.callee.at.text not in self._own_names else None

    def _statement(self, line: sx.Syntax) -> list[Item]:
        match line:
            case sx.Conditional():
                head = self._say("if", code(line.condition.at.text))
                items = [under(head, self._statement(line.then))]
                if line.otherwise:
                    items.append(under(self._say("else"), self._statement(line.otherwise)))
                return items
            case sx.Comprehension():
                items = self._statement(line.item)
                for each in reversed(line.clauses):
                    if each.condition:
                        items = [under(self._say("if", code(each.condition.at.text)), items)]
                    source = code(f"{each.name.name} in {each.source.at.text}")
                    items = [under(self._say("for", source), items)]
                return items
            # A trailing `for`, or an `if` with no `else`, governs the whole step.
            case sx.Assign(value=sx.Comprehension() as loop):
                return self._statement(
                    structs.replace(loop, item=structs.replace(line, value=loop.item))
                )
            case sx.Assign(value=sx.Conditional(otherwise=None) as guard):
                return self._statement(
                    structs.replace(guard, then=structs.replace(line, value=guard.then))
                )
            case sx.Return(value=sx.Conditional(otherwise=None) as guard):
                return self._statement(
                    structs.replace(guard, then=structs.replace(line, value=guard.then))
                )
        return [Item(self._sentence(line))]

    def _sentence(self, line: sx.Syntax) -> str:
        match line:
            case sx.Assign():
                return self._say(line.op, code(line.target.at.text), code(line.value.at.text))
            case sx.Let():
                return self._say("let", code(line.name.name), code(line.value.at.text))
            case sx.Return(value=None):
                return self._say("return")
            case sx.Return(value=value) if value:
                return self._say("result", code(value.at.text))
            case sx.Name(name="break" | "continue" | "nothing"):
                return self._say(line.name)
            case sx.Words(names=(sx.Name(name="end"), ending)):
                return self._say("end", self._texts.heading(ending.name))
            case sx.Call(callee=sx.Name(name="say"), arguments=(sx.Quoted() as text,)):
                return self._say("say", self._texts.translated(text.at.text[1:-1]))
            case sx.Call() if name := self._built_in(line):
                self.names_a_winner |= name == "win/1"
                return self._say(name, *(code(argument.at.text) for argument in line.arguments))
        is_own = bare_name(line.at.text) in self._own_names
        return self._say("do", self._texts.heading(line.at.text) if is_own else code(line.at.text))


def _counters(root: Mapping) -> set[str]:
    """The metrics that the rules only ever add to."""
    rules = json.dumps(plain(root.without("metrics", "translations", "layout")), ensure_ascii=False)
    return {
        name
        for name in entries_of(root.entries.get("metrics"))
        if not re.search(rf"{re.escape(name)}(?!\w|\s*\+=)", rules)
    }


def _is_on(switch: Node | None) -> bool:
    return text_of(switch) not in ("", "false", "no")


def under(head: str, steps: Iterable[Item]) -> Item:
    """A single plain step goes on the same line as its condition or loop."""
    items = tuple(steps)
    if len(items) == 1 and not items[0].items:
        text = items[0].text
        gap = " " if head.endswith(":") else ""
        return replace(items[0], text=f"{head}{gap}{text[:1].lower()}{text[1:]}")
    return Item(head, items)
