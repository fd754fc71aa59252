"""One book for every player count, for paper, where a number cannot follow the table."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from msgspec.structs import replace

from ruleengine.definition import Document
from ruleengine.i18n import msg, speaking
from ruleengine.language import describe_counts, player_counts
from ruleengine.rulebook.book import rulebook
from ruleengine.rulebook.generated import counts_sentence
from ruleengine.rulebook.model import (
    Aside,
    Block,
    Book,
    Line,
    Listing,
    Paragraph,
    Run,
    Section,
    Table,
    line,
    paragraph,
)

T = TypeVar("T", bound=Hashable)

_SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])(?![」』”）])")
_NUMBER_WORDS = {
    2: "two|两|兩|二|双|雙",
    3: "three|三",
    4: "four|四",
    5: "five|五",
    6: "six|六",
    7: "seven|七",
    8: "eight|八",
}


def book_for_every_count(
    document: Document, options: Mapping[str, object] | None = None, lang: str | None = None
) -> Book:
    """What is the same for all counts is said once. The rest is said for each, under its name."""
    counts, usual = player_counts(document.root)
    books = {count: rulebook(document, count, options, lang) for count in counts}
    ids: list[str] = []
    for book in books.values():
        at = 0
        for section in book.sections:
            if section.id not in ids:
                ids.insert(at, section.id)
            at = ids.index(section.id) + 1
    sections = (_section({n: book.section(id) for n, book in books.items()}) for id in ids)
    return replace(books[usual], sections=tuple(sections))


def _section(versions: Mapping[int, Section | None]) -> Section:
    first = next(filter(None, versions.values()))
    counts = list(versions)
    with speaking(first.lang):
        general = paragraph(counts_sentence(counts))
        blocks = {
            count: tuple(
                general if block == paragraph(counts_sentence(counts, count)) else block
                for block in (section.blocks if section else ())
            )
            for count, section in versions.items()
        }
        return replace(first, blocks=tuple(_blocks(blocks)))


def _stretches(versions: Mapping[int, Sequence[T]]) -> Iterator[T | dict[int, tuple[T, ...]]]:
    """In order: each item that all the versions have, and what each has between two of those."""
    shared = list(next(iter(versions.values())))
    for items in versions.values():
        matches = SequenceMatcher(None, shared, items, autojunk=False).get_matching_blocks()
        shared = [item for at, _, size in matches for item in shared[at : at + size]]
    done = dict.fromkeys(versions, 0)
    for item in (*shared, None):
        between = {}
        for count, items in versions.items():
            end = len(items) if item is None else items.index(item, done[count])
            between[count], done[count] = tuple(items[done[count] : end]), end + 1
        if any(between.values()):
            yield between
        if item is not None:
            yield item


def _blocks(versions: Mapping[int, Sequence[Block]]) -> Iterator[Block]:
    for stretch in _stretches(versions):
        if not isinstance(stretch, dict):
            yield stretch
        elif len({len(blocks) for blocks in stretch.values()}) == 1:
            for alike in zip(*stretch.values(), strict=True):
                yield from _block(dict(zip(stretch, alike, strict=True)))
        else:
            yield from _side_by_side(stretch)


def _block(versions: Mapping[int, Block]) -> Iterator[Block]:
    paragraphs = {n: each for n, each in versions.items() if isinstance(each, Paragraph)}
    lists = {n: each for n, each in versions.items() if isinstance(each, Listing)}
    tables = {n: each for n, each in versions.items() if isinstance(each, Table)}

    def match(found: Mapping[int, T], shape: Callable[[T], Hashable]) -> bool:
        return len(found) == len(versions) and len(set(map(shape, found.values()))) == 1

    if len(paragraphs) == len(versions):
        yield from _paragraph(paragraphs)
    elif match(lists, lambda each: (each.start, len(each.items))):
        items = zip(*(each.items for each in lists.values()), strict=True)
        merged = (tuple(_blocks(dict(zip(lists, item, strict=True)))) for item in items)
        yield replace(lists[min(lists)], items=tuple(merged))
    elif match(tables, lambda each: (each.headings, *map(len, each.rows))):
        rows = (
            tuple(_cell(dict(zip(tables, cells, strict=True))) for cells in zip(*row, strict=True))
            for row in zip(*(each.rows for each in tables.values()), strict=True)
        )
        yield replace(tables[min(tables)], rows=tuple(rows))
    else:
        yield from _side_by_side({count: (block,) for count, block in versions.items()})


def _paragraph(versions: Mapping[int, Paragraph]) -> Iterator[Block]:
    runs: Line = ()
    for stretch in _stretches({n: list(_sentences(each.runs)) for n, each in versions.items()}):
        if not isinstance(stretch, dict):
            runs += stretch
            continue
        yield from [Paragraph(runs)] if runs else []
        runs = ()
        said = _by_counts({count: sum(sentences, ()) for count, sentences in stretch.items()})
        yield Aside(tuple(_labelled(counts, words) for counts, words in said))
    yield from [Paragraph(runs)] if runs else []


def _sentences(runs: Line) -> Iterator[Line]:
    """The last gets a space after it too, so that it equals the same sentence in mid-paragraph."""
    if runs and runs[-1].text.endswith((".", "!", "?")):
        runs = (*runs[:-1], replace(runs[-1], text=f"{runs[-1].text} "))
    sentence: list[Run] = []
    for run in runs:
        *ended, rest = _SENTENCE_END.split(run.text)
        for words in ended:
            yield (*sentence, replace(run, text=words))
            sentence = []
        sentence += [replace(run, text=rest)] if rest else []
    yield from [tuple(sentence)] if sentence else []


def _cell(versions: Mapping[int, Line]) -> Line:
    if len(set(versions.values())) == 1:
        return next(iter(versions.values()))
    lines = ((*line(_label(counts)), *runs, Run("\n")) for counts, runs in _by_counts(versions))
    return sum(lines, ())[:-1]


def _side_by_side(versions: Mapping[int, tuple[Block, ...]]) -> Iterator[Block]:
    for counts, blocks in _by_counts(versions):
        if isinstance(first := blocks[0], Paragraph):
            yield Aside((_labelled(counts, first.runs), *blocks[1:]))
        else:
            yield Aside((_labelled(counts, ()), *blocks))


def _by_counts(versions: Mapping[int, T]) -> Iterator[tuple[list[int], T]]:
    """Each version that is not empty, after the counts that have it."""
    counts: dict[T, list[int]] = {}
    for count, version in versions.items():
        counts.setdefault(version, []).append(count)
    return ((those, version) for version, those in counts.items() if version)


def _label(counts: Sequence[int]) -> str:
    return str(msg("{players}: ", players=describe_counts(counts)))


def _labelled(counts: Sequence[int], runs: Line) -> Paragraph:
    if len(counts) == 1 and _opens_with_count("".join(run.text for run in runs), counts[0]):
        return Paragraph(runs)
    return Paragraph((*line(_label(counts), bold=True), *runs))


def _opens_with_count(text: str, count: int) -> bool:
    """Whether it starts like `With two players, …` or `2 人游戏…`, and so needs no label."""
    number = f"({count}|{_NUMBER_WORDS.get(count, count)})"
    english = rf"(with|for) (only )?{number} players[,:]|in an? {number}[- ]player game"
    chinese = rf"在?{number} ?(人|[名位个個]玩家)(游戏|遊戲|局|时|時)"
    return bool(re.match(rf"\s*({english}|{chinese})", text, re.IGNORECASE))
