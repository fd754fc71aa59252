"""The blocks that every study's page has."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ruleengine.lab import statistics
from ruleengine.lab.measures import Summary
from ruleengine.lab.pages import charts
from ruleengine.lab.pages.blocks import Block, Chart, Group, Paragraph, Point, Points, Table
from ruleengine.lab.pages.wording import Words
from ruleengine.lab.runs import Run

_NAMED = 6


def subtitle(words: Words, kind: str, run: Run) -> str:
    return words("subtitle", kind=words(kind), games=words.games(run.total), seed=run.seed)


def cautions(words: Words, run: Run, stand_ins: int) -> Iterator[Paragraph]:
    if run.is_stopped:
        yield Paragraph(words("stopped"), "warning")
    if stand_ins:
        yield Paragraph(words("stand_ins", n=stand_ins), "warning")


def unfinished(words: Words, summaries: Mapping[str, Summary]) -> Iterator[Block]:
    """One warning for the games that were cut off, and one for those that a fault stopped."""
    for status in ("fault", "cut_off"):
        counts = {n: s.faults if status == "fault" else s.cut_off for n, s in summaries.items()}
        if hit := [name for name, count in counts.items() if count]:
            first, games = summaries[hit[0]], words.games(sum(counts.values()))
            where = words.listed(hit[:_NAMED] + ["…"] * (len(hit) > _NAMED))
            text = words(f"some_{status}", games=games, where=where, limit=f"{first.limit:,}")
            yield Paragraph(text, "warning")
            for example in [e for e in first.examples if e.why == status][:1]:
                yield Paragraph(example.code, "code")


def figure_table(
    words: Words, columns: Mapping[str, Summary], kinds: Sequence[str], flagged: bool = False
) -> Table:
    """The measures of those kinds. If `flagged`, marks the rows on which two columns differ."""
    summaries = list(columns.values())
    rows = [
        name
        for name in dict.fromkeys(name for summary in summaries for name in summary.figures)
        if name.partition(".")[0] in kinds and is_worth_a_row(name, summaries)
    ]
    rows.sort(key=lambda name: kinds.index(name.partition(".")[0]))
    pairs = [[summary.figures.get(name) for summary in summaries[:2]] for name in rows]
    gaps = [statistics.p_of_gap(p[0], p[-1]) if p[0] and p[-1] else 1.0 for p in pairs]
    return Table(
        ["", *(f"{name}\n{words.games(summary.finished)}" for name, summary in columns.items())],
        [
            [
                words.measure(name) + (f"\n{words('varies')}" if flagged and differs else ""),
                *(words.measured(name, s.figures.get(name), s.finished) for s in summaries),
            ]
            for name, differs in zip(rows, statistics.survivors(gaps), strict=True)
        ],
    )


def is_worth_a_row(name: str, summaries: Sequence[Summary]) -> bool:
    if name.startswith("ending."):
        return any(n.startswith("ending.") and n != name for s in summaries for n in s.figures)
    if name not in ("shared", "no_winner", "cut_off", "fault"):
        return True
    return any(name in s.figures and s.figures[name].value for s in summaries)


def shares_chart(words: Words, columns: Mapping[str, Summary], kind: str) -> Iterator[Chart]:
    """Seats get a line at the even share, if draws leave that about the same for all columns."""
    evens = [summary.even_share for summary in columns.values()]
    mark = evens[0] if kind == "seat" and max(evens) - min(evens) < 0.01 else None
    every = (name for summary in columns.values() for name in summary.figures)
    rows = [name for name in dict.fromkeys(every) if name.startswith(f"{kind}.")]
    if len(rows) > 1:
        lines = {n: [summary.figures.get(row) for row in rows] for n, summary in columns.items()}
        labels, axis = [words.measure(row) for row in rows], words(f"axis_{kind}")
        yield Chart(axis, partial(charts.intervals, labels, lines, axis, mark))


def lengths_chart(words: Words, columns: Mapping[str, Summary]) -> Iterator[Chart]:
    if lines := {name: summary.lengths for name, summary in columns.items() if summary.lengths}:
        yield Chart(words("axis_length"), partial(charts.histogram, lines, words("axis_length")))


def examples(words: Words, summaries: Mapping[str, Summary]) -> Group:
    folds = []
    for name, summary in summaries.items():
        points = [
            Point(words(f"example_{e.why}", n=e.value), code=e.code) for e in summary.examples
        ]
        if points:
            folds.append(Group(name, [Points(points)], "folded"))
    return section(words, "examples", Group("", folds))


def section(words: Words, name: str, *blocks: Block) -> Group:
    return Group(words(name), [Paragraph(words(f"{name}_about")), *blocks], "section")
