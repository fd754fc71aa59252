"""Prints the summary of a lab page in the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from ruleengine.cli.common import print_table, say
from ruleengine.i18n import speaking
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    Point,
    Points,
    TableBlock,
    Verdict,
)

_LONGEST_RULE = 78


def print_summary(page: Page) -> None:
    say(f"{page.title}\n{page.subtitle}")
    with speaking(page.lang):
        _print([*page.summary, *page.also_printed])


def _print(blocks: Sequence[Block]) -> None:
    for block in blocks:
        if isinstance(block, Verdict):
            title, *rest = _lines(block.point)
            rule = "=" * min(cell_len(title), _LONGEST_RULE)
            say("\n".join(["", title, rule, *rest]))
        elif isinstance(block, Group) and block.form == "folded":
            say(f"[{block.title}]")
        elif isinstance(block, Group):
            if title := str(block.title):
                say(f"\n{title}")
            if block.form == "section":
                say("-" * min(cell_len(title), _LONGEST_RULE))
            _print(block.blocks)
        elif isinstance(block, Paragraph):
            gap = "" if block.tone in ("plain", "code") else "\n"
            say(f"{gap}{block.text}")
        elif isinstance(block, TableBlock):
            print()
            print_table(block.headings, block.rows)
        elif isinstance(block, Points):
            for number, point in enumerate(block.items, 1):
                say(f"{number:>2}. " + "\n    ".join(_lines(point)))


def _lines(point: Point) -> Iterator[str]:
    text = f"{point.text}{point.flag and f' [{point.flag}]'}"
    yield from filter(None, map(str, (point.title, text, point.fine, point.advice)))
    yield from (f"  {line}" for line in point.code.splitlines())
