"""The `payments` section: what a player can pay a cost with."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ruleengine.document.nodes import Node, Scalar, bare_name
from ruleengine.document.readers import entries, get, text_at
from ruleengine.language.lowering.body import Context
from ruleengine.language.reading import read_expression
from ruleengine.syntax import expressions as sx


@dataclass(frozen=True, eq=False)
class Entry:
    key: Scalar
    node: Node

    @property
    def name(self) -> str:
        return bare_name(self.key.text)

    @property
    def at(self) -> sx.Span:
        return sx.Span(self.key, 0, len(self.key.text))

    def has(self, key: str) -> bool:
        return get(self.node, key) is not None

    def expression(self, key: str) -> sx.Syntax | None:
        written = get(self.node, key)
        return None if written is None else read_expression(written)


class Source(Entry):
    @property
    def goods(self) -> sx.Syntax:
        found = self.expression("spend") or self.expression("use") or self.expression("one_of")
        assert found is not None
        return found

    @property
    def is_free_amount(self) -> bool:
        return self.has("use") and not any(map(self.has, ("for", "price", "do")))

    @property
    def is_used_up(self) -> bool:
        """Whether it matters which of its supplies is drawn on, whatever the price."""
        return self.has("spend") or self.has("do")


class Payment(Entry):
    @property
    def sources(self) -> list[Source]:
        return [Source(key, node) for key, node in entries(get(self.node, "sources"))]

    @property
    def asks(self) -> bool:
        return text_at(self.node, "ask") != "false"


def payments(context: Context) -> Iterator[Payment]:
    return (Payment(key, node) for key, node in context.section("payments"))
