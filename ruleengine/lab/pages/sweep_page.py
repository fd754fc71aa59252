"""The page of `sweep`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import msg, msg_in
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
)
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.runs import Run
from ruleengine.lab.sweep import GridPoint

_LINES_IN_A_CHART = 6


def sweep_page(words: PageWording, run: Run, points: Sequence[GridPoint], stand_ins: int) -> Page:
    rows = {words.settings(point.settings): point.summary for point in points}
    bots = words.bots(points[0].summary.bots)
    counts = {point.summary.players for point in points}
    about = words(msg("Each row is played by {bots} bots, on matched seeds.", bots=bots))
    if len(counts) == 1:
        about = words(msg("{sentence}.", sentence=words.players(*counts))) + " " + about
    tables = [
        common.settings_table(words, rows, kinds)
        for kinds in (common.SEATS, common.OUTCOMES, common.THE_REST)
    ]
    summary: list[Block] = [
        Paragraph(about, "fine"),
        *(table for table in tables if len(table.headings) > 1),
        *common.unfinished(words, rows),
        *common.cautions(words, run, stand_ins),
    ]
    sections = [common.figures_section(words, *_trends(words, points))]
    sections.append(common.examples(words, rows))
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Sweep"), run),
        words.lang,
        summary,
        sections,
    )


def _trends(words: PageWording, points: Sequence[GridPoint]) -> Iterator[Group]:
    """Along the last setting, for each combination of the others."""
    axis = list(points[0].settings)[-1]
    runs: dict[str, list[GridPoint]] = {}
    for point in points:
        fixed = {name: value for name, value in point.settings.items() if name != axis}
        runs.setdefault(words.settings(fixed), []).append(point)
    for others, along in list(runs.items())[: 2 * _LINES_IN_A_CHART]:
        labels = [words.value(point.settings[axis]) for point in along]
        measures = dict.fromkeys(name for point in along for name in point.summary.figures)
        cards = []
        for kind in ("seat", "ending", "length"):
            shown = [name for name in measures if name.partition(".")[0] == kind]
            lines = {
                words.word(name.partition(".")[2]) or words.bots(along[0].summary.bots): [
                    point.summary.figures.get(name) for point in along
                ]
                for name in shown[:_LINES_IN_A_CHART]
            }
            if lines:
                title = words.axis(kind)
                chart = charts.curves(labels, lines, words.option(axis), None, kind != "length")
                cards.append(Group(f"{title} {others}".strip(), [chart]))
        yield Group("", cards, "grid")
