"""Reads Markdown into blocks. Live values go in after parsing, so they are never read as markup."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.tree import SyntaxTreeNode

from ruleengine.rulebook.model import (
    Aside,
    Block,
    Diagram,
    Heading,
    Line,
    Listing,
    Paragraph,
    Run,
    Table,
)

Insert = str | tuple[Block, ...]
# These two are not characters, and no text file may hold them.
_SLOT = re.compile("\ufffe([0-9]+)\uffff")
_LINKS = ("https://", "http://", "mailto:", "#")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


def slot(number: int) -> str:
    """What stands in Markdown for the insert of that number."""
    return f"\ufffe{number}\uffff"


def without_slots(text: str) -> str:
    return text.replace("\ufffe", "").replace("\uffff", "")


def comments(text: str) -> Iterator[tuple[int, int]]:
    """Where each `<!-- comment -->` starts and ends."""
    return (found.span() for found in _COMMENT.finditer(text, 0, text.rfind("-->") + 3))


def _is_wide(char: str) -> bool:
    return char != "" and unicodedata.east_asian_width(char) in "WF"


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside `**注意：**`, which Chinese does not have."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and (_is_wide(before) or _is_wide(after)):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def headings(text: str) -> Iterator[tuple[int, int, int, str]]:
    """Each heading outside lists and quotes: its level, first line, next line and content."""
    tokens = _parser().parse(text)
    for token, inner in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield int(token.tag[1]), token.map[0], token.map[1], inner.content


def blocks(text: str, inserts: Sequence[Insert] = ()) -> tuple[Block, ...]:
    return _Reader(inserts).blocks(SyntaxTreeNode(_parser().parse(text)))


def inline(text: str, inserts: Sequence[Insert] = ()) -> Line:
    return _Reader(inserts).line(SyntaxTreeNode(_parser().parseInline(text)))


class _Reader:
    def __init__(self, inserts: Sequence[Insert]) -> None:
        self._inserts = inserts

    def blocks(self, parent: SyntaxTreeNode) -> tuple[Block, ...]:
        return tuple(block for node in parent.children for block in self._block(node))

    def _block(self, node: SyntaxTreeNode) -> Iterator[Block]:
        match node.type:
            case "paragraph":
                alone = _SLOT.fullmatch(node.children[0].content)
                if alone and not isinstance(insert := self._inserts[int(alone[1])], str):
                    yield from insert
                elif runs := self.line(node):
                    yield Paragraph(runs)
            case "heading":
                yield Heading(self.line(node))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                if items := tuple(filter(None, map(self.blocks, node.children))):
                    yield Listing(items, start)
            case "blockquote":
                yield Aside(self.blocks(node))
            case "fence" | "code_block":
                yield Diagram(self._filled(node.content.rstrip("\n")))
            case "table":
                rows = (row for part in node.children for row in part.children)
                head, *body = (tuple(map(self.line, row.children)) for row in rows)
                yield Table(head, tuple(body))

    def line(self, parent: SyntaxTreeNode) -> Line:
        runs = [run for run in self._runs(parent, False, False, "") if run.text]
        joined: list[Run] = []
        for at, run in enumerate(runs):
            text = run.text
            if text == "\r":
                before = runs[at - 1].text[-1] if at else ""
                after = runs[at + 1].text[0] if at + 1 < len(runs) else ""
                text = "" if _is_wide(before) or _is_wide(after) else " "
            style = run.bold, run.italic, run.link
            if joined and (joined[-1].bold, joined[-1].italic, joined[-1].link) == style:
                text = joined.pop().text + text
            joined.append(Run(text, *style))
        return tuple(joined)

    def _runs(self, parent: SyntaxTreeNode, bold: bool, italic: bool, link: str) -> Iterator[Run]:
        """A carriage return stands for the end of a line in the file."""
        for node in parent.children:
            if node.type in ("softbreak", "hardbreak"):
                yield Run("\r" if node.type == "softbreak" else "\n", bold, italic, link)
            elif node.type in ("text", "text_special", "code_inline"):
                yield Run(self._filled(node.content), bold, italic, link)
            else:
                yield from self._runs(
                    node,
                    bold or node.type == "strong",
                    italic or node.type == "em",
                    _address(node) if node.type == "link" else link,
                )

    def _filled(self, text: str) -> str:
        def insert(found: re.Match[str]) -> str:
            value = self._inserts[int(found[1])]
            return value if isinstance(value, str) else ""

        return _SLOT.sub(insert, text)


def _address(link: SyntaxTreeNode) -> str:
    address = str(link.attrs["href"])
    if address.startswith("#"):
        return unquote(address)
    return address if address.lower().startswith(_LINKS) else ""
