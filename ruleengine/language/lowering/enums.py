"""Enums, which a section, an option, a column or a question can declare."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import problem
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.reading import check_name
from ruleengine.language.symbols.entries import TableSymbol


def add_enum(context: Context, name: str, place: Place, words: list[Scalar]) -> TableSymbol:
    check_ids(words)
    table = context.symbols.add_table(name, place, [word.text for word in words])
    table.labels = [texts.word_label(context, word) for word in table.ids]
    table.descriptions = [None] * len(words)
    return table


def check_ids(ids: list[Scalar]) -> None:
    seen: dict[str, Place] = {}
    for word in ids:
        check_name(word.text, word.place)
        if word.text in seen:
            raise error(
                word.place,
                problem(
                    "duplicate-name",
                    "`{name}` is listed already, at {where}",
                    name=word.text,
                    where=seen[word.text],
                ),
            )
        seen[word.text] = word.place
