"""A rulebook as lines for a terminal, wrapped by the width that its letters take on a screen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from ruleengine.diagnostics import printable
from ruleengine.i18n import msg_in
from ruleengine.i18n.width import display_width, wrap
from ruleengine.rulebook.model import (
    Aside,
    Block,
    Book,
    Diagram,
    Heading,
    Line,
    Listing,
    Paragraph,
    Section,
    Table,
)

SCREEN_LINES = 24
_SCREEN_COLUMNS = 80
_NARROWEST = 20
_GAP = "  "


def book_lines(book: Book, width: int) -> list[str]:
    return [*underlined(book.title, "="), "", *section_lines(book.sections, width)]


def section_lines(sections: Iterable[Section], width: int) -> list[str]:
    lines: list[str] = []
    for section in sections:
        if section.title:
            lines += [*underlined(section.title, "." if section.depth else "-"), ""]
        if section.blocks:
            lines += [*_blocks(section.blocks, width, section.lang), ""]
    return lines[:-1]


def screen_lines(*sections: Section) -> int:
    """How many lines the sections take on a terminal of the usual width."""
    return len(section_lines(sections, _SCREEN_COLUMNS))


def underlined(title: str, rule: str) -> tuple[str, str]:
    title = printable(" ".join(title.split()))
    return title, rule * display_width(title)


def _blocks(
    blocks: Iterable[Block], width: int, lang: str, is_tight: bool = False
) -> Iterator[str]:
    for number, block in enumerate(blocks):
        if number and not is_tight:
            yield ""
        yield from _block(block, max(width, _NARROWEST), lang)


def _block(block: Block, width: int, lang: str) -> Iterator[str]:
    match block:
        case Paragraph() | Heading():
            yield from _wrapped(_text(block.runs), width)
        case Listing():
            for number, item in enumerate(block.items, block.start or 0):
                lead = "- " if block.start is None else f"{number}. "
                yield from _led(lead, _blocks(item, width - len(lead), lang, is_tight=True))
        case Aside():
            yield from (f"| {line}".rstrip() for line in _blocks(block.blocks, width - 2, lang))
        case Diagram():
            yield from (f"  {line}" for line in printable(block.text.expandtabs(4)).split("\n"))
        case Table():
            yield from _table(block, width, lang)


def _text(runs: Line) -> str:
    """A web link is followed by its address."""
    text = ""
    for run, following in zip_longest(runs, runs[1:]):
        text += run.text
        is_last = following is None or following.link != run.link
        if is_last and run.link[:1] not in ("", "#") and run.link != run.text:
            text += f" <{run.link}>"
    return printable(text.replace("\t", " "))


def _wrapped(text: str, width: int) -> list[str]:
    return [line for part in text.split("\n") for line in wrap(part, width)]


def _led(lead: str, lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield ((" " * len(lead) if number else lead) + line).rstrip()


def _table(table: Table, width: int, lang: str) -> Iterator[str]:
    """Columns if they fit, and otherwise a list with an item for each row."""
    head, *body = rows = [[_text(cell) for cell in row] for row in (table.headings, *table.rows)]
    columns = list(zip(*rows, strict=True))
    widths = [max(1, *map(display_width, column)) for column in columns]
    least = [min(full, _least_width(column)) for full, column in zip(widths, columns, strict=True)]
    room = width - len(_GAP) * (len(widths) - 1)
    if sum(least) > room:
        for first, *others in body:
            facts = (
                msg_in("sheet", "{label}: {text}", label=label, text=text).text(lang)
                for label, text in zip(head[1:], others, strict=True)
                if text
            )
            yield from _led("- ", (ln for t in (first, *facts) for ln in _wrapped(t, width - 2)))
        return
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
    for row in (*([head, ["-" * each for each in widths]] if any(head) else []), *body):
        cells = (_wrapped(cell, each) for cell, each in zip(row, widths, strict=True))
        for parts in zip_longest(*cells, fillvalue=""):
            padded = (p + " " * (w - display_width(p)) for p, w in zip(parts, widths, strict=True))
            yield _GAP.join(padded).rstrip()


def _least_width(column: tuple[str, ...]) -> int:
    """A heading may wrap at any space, but a cell needs room for a few words."""
    heading = max(map(display_width, column[0].split()), default=1)
    return max(heading, min(_NARROWEST, max(map(display_width, column[1:]), default=1)))
