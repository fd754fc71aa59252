"""A finished rulebook: plain text in a tree, never markup. `msgspec.to_builtins` gives its JSON."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

AID, INTRODUCTION, DIFFERENCES, STAND_INS = "aid", "introduction", "differences", "stand_ins"


class Run(Struct, frozen=True, omit_defaults=True):
    """A stretch of text in one style. A line feed in it breaks the line."""

    text: str
    bold: bool = False
    italic: bool = False
    link: str = ""
    """A web address, or `#` and a section's id."""


Line: TypeAlias = tuple[Run, ...]


class _Block(Struct, frozen=True, tag_field="kind", tag=str.lower):
    pass


class Paragraph(_Block, frozen=True):
    runs: Line


class Heading(_Block, frozen=True):
    """A heading inside a section."""

    runs: Line


class Listing(_Block, frozen=True):
    items: tuple[tuple[Block, ...], ...]
    start: int | None = None
    """The first item's number, or `None` for bullets."""


class Aside(_Block, frozen=True):
    """An example or a note, set apart from the rules."""

    blocks: tuple[Block, ...]


class Diagram(_Block, frozen=True):
    """Text whose spaces and lines are kept."""

    text: str


class Table(_Block, frozen=True):
    headings: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]


Block: TypeAlias = Paragraph | Heading | Listing | Aside | Diagram | Table


class Section(Struct, frozen=True):
    id: str
    """The same in every language."""
    title: str
    """Empty for the introduction."""
    blocks: tuple[Block, ...]
    lang: str
    depth: int = 0
    """How many sections it lies inside."""


class Book(Struct, frozen=True):
    game: str
    title: str
    players: int
    """The player count that its numbers are worked out for."""
    sections: tuple[Section, ...]
    questions: dict[str, str]
    """For each question's id, the id of the section that explains it."""

    def section(self, id: str | None) -> Section | None:
        return next((section for section in self.sections if section.id == id), None)

    def explaining(self, question: str | None) -> list[Section]:
        """The section behind a question, or else the aid."""
        found = self.section(self.questions.get(question or ""))
        return [found] if found and found.blocks else self.with_inner(found.id if found else AID)

    def with_inner(self, id: str | None) -> list[Section]:
        """A section and those inside it. Empty if there is no such section."""
        found: list[Section] = []
        for section in self.sections:
            if found and section.depth <= found[0].depth:
                break
            if found or section.id == id:
                found.append(section)
        return found


def line(text: object, bold: bool = False) -> Line:
    return (Run(str(text), bold),)


def paragraph(text: object) -> Paragraph:
    return Paragraph(line(text))


def bullets(texts: list[str]) -> Listing:
    return Listing(tuple((paragraph(text),) for text in texts))


def text_in(runs: Line) -> str:
    return "".join(run.text for run in runs)
