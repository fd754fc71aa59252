"""Tables that say how each question's answers are laid out, and what a trace calls their parts."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.program.analysis.prompts import may_be_background, subjects_of
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import Type

_NO_LABEL = -1
_NAMED_BASES = ("piece", "row", "number", "bool")


class Label(NamedTuple):
    """A question, an answer's name, a field, or a kind of piece, which has no `question`.

    With a `type`, the C pairs it with a value: a row's index, a number or a bool.
    """

    question: str | None
    branch: str | None = None
    field: str = ""
    type: Type | None = None
    is_banded: bool = False
    """It is a wide number, and the value stands for all that have as many digits."""


class Shapes:
    """The rows of the tables that `arena/shapes.h` declares. Label N is the Nth kind of piece."""

    def __init__(self, program: Program, questions: list[Ask]) -> None:
        tables = program.tables
        self._numbers = {Label(None, type=Type("row", n)): n for n in range(len(tables))}
        self._asks: list[tuple[int, ...]] = []
        self._branches: list[tuple[int, ...]] = []
        self._fields: list[tuple[int, ...]] = []
        self._subjects: list[tuple[int, ...]] = []
        self._rows: list[tuple[int, ...]] = [(len(table.ids),) for table in tables]
        for ask in questions:
            subjects = [subject for subject, _ in subjects_of(ask)]
            parts = len(self._branches), len(self._subjects), len(subjects)
            self._asks.append((self._number(Label(ask.id)), ask.look, *parts))
            self._subjects += [
                (each.type.table, each.type.base == "piece", may_be_background(ask, each))
                for each in subjects
            ]
            for branch in ask.branches:
                label = self._number(Label(ask.id, branch.name)) if branch.name else _NO_LABEL
                self._branches.append(
                    (label, len(self._fields), len(branch.fields), branch.declines)
                )
                for field in branch.fields:
                    base, label = field.type.base, _NO_LABEL
                    is_banded = bool(branch.wide and field is branch.fields[branch.wide.field])
                    if base in _NAMED_BASES:
                        named = Type("row" if base == "piece" else base, field.type.table)
                        label = self._number(
                            Label(ask.id, branch.name, field.name, named, is_banded)
                        )
                    self._fields.append((label, base == "piece", is_banded))
        self.labels = list(self._numbers)

    def _number(self, label: Label) -> int:
        return self._numbers.setdefault(label, len(self._numbers))

    def definitions(self) -> list[str]:
        return [
            f"#define MOST_ANSWER_FIELDS {max((row[2] for row in self._branches), default=0)}",
            _table("AskShape", "ASK_SHAPES", self._asks),
            _table("BranchShape", "BRANCH_SHAPES", self._branches),
            _table("FieldShape", "FIELD_SHAPES", self._fields),
            _table("SubjectShape", "SUBJECT_SHAPES", self._subjects),
            _table("KindShape", "KIND_SHAPES", self._rows),
        ]


def _table(kind: str, name: str, rows: list[tuple[int, ...]]) -> str:
    written = ", ".join(f"{{{', '.join(str(int(word)) for word in row)}}}" for row in rows)
    return f"static const {kind} {name}[] = {{{written or '{0}'}}};"
