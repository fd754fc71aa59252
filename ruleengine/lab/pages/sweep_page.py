"""The page of `sweep`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measuring.contrasts import FAIRNESS, Contrast, contrasts, unfairness
from ruleengine.lab.measuring.measures import Summary, command, is_share
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    Point,
    Points,
    Verdict,
)
from ruleengine.lab.pages.bots_section import bots_note, bots_section
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.statistics import NOTICEABLE_SHARE
from ruleengine.lab.studies.sweep import GridPoint

_LINES_IN_A_CHART = 6
_MOST_TOLD = 4


def sweep_page(
    words: PageWording, run: Run, points: Sequence[GridPoint], stand_ins: int, request: Request
) -> Page:
    by_name = {words.settings(point.settings): point for point in points}
    rows = {name: point.summary for name, point in by_name.items()}
    about = common.SAME_DEALS
    if len(counts := {point.summary.players for point in points}) == 1:
        about = common.sentences(msg("{sentence}.", sentence=words.players(*counts)), about)
    found = [
        contrast
        for contrast in contrasts(rows)
        if common.is_worth_a_row(contrast.measure, list(rows.values()))
    ]
    moved = [_moved(words, rows, contrast) for contrast in found if contrast.measure != FAIRNESS]
    tables = [
        common.settings_table(words, rows, kinds)
        for kinds in (common.SEATS, common.OUTCOMES, common.THE_REST)
    ]
    summary: list[Block] = [
        _verdict(words, by_name, found, request),
        *(
            [Group(msg("What changes most"), [Points(moved[:_MOST_TOLD])], "plain")]
            if moved
            else []
        ),
        *(table for table in tables if len(table.headings) > 1),
        *common.unfinished(words, rows),
        *common.cautions(run, stand_ins),
        Paragraph(about, "fine"),
        bots_note(words, run, points[0].summary),
    ]
    sections = [common.figures_section(*_trends(words, points))]
    sections += [common.examples(rows), bots_section(words, run, points[0].summary)]
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Sweep"), run),
        words.lang,
        summary,
        sections,
    )


def _verdict(
    words: PageWording, points: Mapping[str, GridPoint], found: Sequence[Contrast], request: Request
) -> Verdict:
    """No fresh games confirm a sweep, so it says how things seem, and how to check."""
    rows = {name: point.summary for name, point in points.items()}
    if faulty := [setting for setting, summary in rows.items() if summary.faults]:
        title = msg("A rule has an error with {setting}.", setting=faulty[0])
        advice = msg("Fix this first. The command below plays one of those games again.")
        return Verdict(Point("", title=title, advice=advice), "bad")
    if len(rows) == 1:
        title = msg("Only one setting was played, so there is nothing to compare.")
        return Verdict(Point("", title=title, advice=msg("Give --vary several values.")), "neutral")
    if fairness := next((c for c in found if c.measure == FAIRNESS), None):
        best, worst = fairness.lowest, fairness.highest
        title = msg("The game seems fairest with {best}.", best=best)
        facts = (
            msg(
                "With {setting}: {result}",
                setting=name,
                result=common.least_fair(words, rows[name]),
            )
            for name in (best, worst)
        )
        advice = msg("To check that setting in new games, run a report on it.")
        code = _report_command(words, points[best])
        point = Point(common.sentences(*facts), title=title, advice=advice, code=code)
        return Verdict(point, "neutral")
    seats = _on_the_seats(rows.values())
    if not found:
        title = msg("Cannot tell these settings apart yet.")
        return Verdict(
            Point(
                common.sentences(common.MAY_BE_CHANCE, seats),
                title=title,
                advice=common.play_more(request),
            ),
            "unsure",
        )
    first = next((contrast for contrast in found if contrast.measure == "length"), found[0])
    title = msg(
        "The setting seems to change this figure: {what}.", what=words.measure(first.measure)
    )
    if first.measure == "length":
        title = msg("The setting seems to change how long games are.")
    text = common.sentences(_moved(words, rows, first).text, seats)
    advice = msg("Choose a setting from the tables, and check it with `report`.")
    return Verdict(Point(text, title=title, advice=advice), "neutral")


def _report_command(words: PageWording, point: GridPoint) -> str:
    flags = [
        word
        for name, value in point.settings.items()
        if name != "players"
        for word in ("--set", f"{name}={str(value).lower() if type(value) is bool else value}")
    ]
    is_same_count = point.summary.players == words.game.players
    return command("report", words.game, *flags) if is_same_count else ""


def _on_the_seats(summaries: Iterable[Summary]) -> Message | str:
    """For when no setting is known to be fairer than another."""
    sizes = [worst.size for summary in summaries if (worst := unfairness(summary))]
    if not sizes:
        return ""
    if all(size.high <= NOTICEABLE_SHARE for size in sizes):
        return msg("With every setting, everyone wins about a fair share.")
    if all(size.value - 3 * size.error > NOTICEABLE_SHARE for size in sizes):
        return msg("With every setting, the wins are shared unequally.")
    return msg("These games cannot tell which setting is fairest.")


def _moved(words: PageWording, rows: Mapping[str, Summary], contrast: Contrast) -> Point:
    name = contrast.measure
    low, high = (
        words.inline(rows[setting].figures[name], is_share(name))
        for setting in (contrast.lowest, contrast.highest)
    )
    return Point(
        msg(
            "{what}: from {low} with {lowest} to {high} with {highest}.",
            what=words.measure(name),
            low=low,
            lowest=contrast.lowest,
            high=high,
            highest=contrast.highest,
        )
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
            shown = [name for name in measures if common.is_of_kind(name, kind)]
            shown = [n for n in shown if common.is_worth_a_row(n, [p.summary for p in along])]
            lines = {
                words.word(name.partition(".")[2]) or words.bots(along[0].summary.bots): [
                    point.summary.figures.get(name) for point in along
                ]
                for name in shown[:_LINES_IN_A_CHART]
            }
            if lines:
                title = words.axis(kind)
                chart = charts.curves(labels, lines, words.option(axis), None, kind != "length")
                cards.append(Group(words.listed(filter(None, (title, others))), [chart]))
        yield Group("", cards, "grid")
