"""What a page is made of. All text in it is plain, and is escaped where it is written out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ruleengine.i18n import Message
from ruleengine.lab.pages.charts import Chart

Text: TypeAlias = Message | str
"""A message is worded in the page's `lang` when the page is written or printed."""
Tone = Literal["bad", "good", "unsure", "neutral"]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    tone: str = "plain"
    """Or `fine` for small print, `warning`, or `code` for what must be kept as it is."""


@dataclass(frozen=True)
class Point:
    text: Text
    fine: Text = ""
    flag: Text = ""
    code: str = ""
    """A command to copy, perhaps after the fault that it shows."""
    title: Text = ""
    """What it comes to, in a few words and with no figures."""
    advice: Text = ""
    """What to try next."""


@dataclass(frozen=True)
class Verdict:
    """The answer to the designer's question. Its title is the largest text on the page."""

    point: Point
    tone: Tone


@dataclass(frozen=True)
class Points:
    items: Sequence[Point]


@dataclass(frozen=True)
class TableBlock:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A cell's further lines are small print, such as its interval."""


@dataclass(frozen=True)
class Group:
    title: Text
    blocks: Sequence[Block]
    form: str = "card"
    """Or `folded`, `section`, or `grid` for cards side by side."""


Block: TypeAlias = Verdict | Paragraph | Points | TableBlock | Chart | Group


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    lang: str
    summary: Sequence[Block]
    """The terminal shows only this, and `also_printed`."""
    sections: Sequence[Group]
    also_printed: Sequence[Block] = ()
    """Such as some of the sections. Of a folded group, the terminal gives only the title."""
