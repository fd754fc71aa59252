"""The balance report's page, and the verdict at its top."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.budget import Request
from ruleengine.lab.findings import Finding
from ruleengine.lab.measures import Summary
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points, Verdict
from ruleengine.lab.pages.finding_points import finding_point
from ruleengine.lab.pages.report_sections import report_sections, seats_sentence
from ruleengine.lab.pages.winning_section import barred_point
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report import Report
from ruleengine.lab.runs import Run

_CLEAR_EDGE = 0.1
"""A report that could miss a seat's edge of this size cannot call a game fair."""
_FEWEST_GAMES = 100


def report_page(
    words: PageWording,
    run: Run,
    report: Report,
    findings: Sequence[Finding],
    stand_ins: int,
    request: Request,
) -> Page:
    problems, notes, doubts = (
        [finding_point(words, found, report) for found in findings if found.standing == standing]
        for standing in ("problem", "note", "unconfirmed")
    )
    seats = _seats(words, report, findings, request)
    if problems:
        verdict = Verdict(problems.pop(0), "bad")
    elif alone := [found for found in findings if found.kind == "alone"]:
        verdict = Verdict(finding_point(words, alone[0], report), "neutral")
        notes.remove(verdict.point)
    else:
        verdict, seats = _without_a_problem(seats, report, bool(doubts), request), None
    if seats:
        notes.insert(0, seats)
    tried = [barred_point(words, word, duel) for word, duel in report.barred.items()]
    lists = (
        (msg("Other problems"), problems),
        (msg("Cannot tell yet"), doubts),
        (msg("Also good to know"), notes),
        (msg("Playing without an answer"), tried),
    )
    summary: list[Block] = [
        verdict,
        *(Group(title, [Points(points)], "plain") for title, points in lists if points),
        *_beside_wins(words, report),
        *common.cautions(words, run, stand_ins),
        Paragraph(common.RANGES, "fine"),
    ]
    sections = report_sections(words, report)
    subtitle = common.subtitle(words, msg_in("report", "Balance report"), run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _smallest_edge(report: Report) -> float | None:
    """At the worst player count. None if the main bots' games say nothing about the seats."""
    sizes = (count.levels[0].smallest_edge for count in report.counts)
    return max(filter(None, sizes), default=None)


def _seats(
    words: PageWording, report: Report, findings: Sequence[Finding], request: Request
) -> Point | None:
    """What can be said of the seats, if no finding is about them."""
    size = _smallest_edge(report)
    if size is None or any(f.kind.startswith("seat") and f.is_main for f in findings):
        return None
    levels = (count.levels[0] for count in report.counts)
    text = seats_sentence(words, max(levels, key=lambda level: level.smallest_edge or 0))
    if size <= _CLEAR_EDGE:
        return Point(text, title=msg("The seats look fair."))
    title = msg("Cannot tell yet whether the seats are fair.")
    return Point(text, title=title, advice=common.play_more(request, (2 * size / _CLEAR_EDGE) ** 2))


def _without_a_problem(
    seats: Point | None, report: Report, has_doubts: bool, request: Request
) -> Verdict:
    if seats and (_smallest_edge(report) or 0) > _CLEAR_EDGE:
        return Verdict(seats, "unsure")
    if min(count.levels[0].summary.finished for count in report.counts) < _FEWEST_GAMES:
        title = msg("Too few games were played to judge this game.")
        return Verdict(Point("", title=title, advice=common.play_more(request)), "unsure")
    text = common.sentences(seats.title, seats.text) if seats else ""
    if has_doubts:
        title = msg("No problem is certain, but some results need more games.")
        return Verdict(Point(text, title=title, advice=common.play_more(request)), "unsure")
    title = msg("No balance problem was found.")
    advice = msg("Bots are not people, so test it with real players next.")
    return Verdict(Point(text, title=title, advice=advice), "good")


def _beside_wins(words: PageWording, report: Report) -> Iterator[Paragraph]:
    """Notes for when the seats' wins alone would mislead: mixed bots, payoffs or no questions."""
    summaries = [count.levels[0].summary for count in report.counts]

    def by_seat(summary: Summary, kind: str) -> Message:
        figures = [
            f"{name.partition('.')[2]} {words.inline(figure, kind == 'seat', kind != 'seat')}"
            for name, figure in summary.figures.items()
            if name.startswith(f"{kind}.")
        ]
        basis = words.basis(summary.finished, summary.bots)
        players = words.players(summary.players)
        return msg(
            "{players}, {basis}: {figures}.",
            players=players,
            basis=basis,
            figures=words.listed(figures),
        )

    if mixed := [by_seat(s, "seat") for s in summaries if s.has_mixed_bots and s.finished]:
        caution = msg(
            "The seats have different bots, so their wins cannot show whether the seats are fair."
        )
        yield Paragraph(common.sentences(caution, *mixed), "fine")
    if payoffs := [by_seat(s, "payoff") for s in summaries if "payoff.A" in s.figures]:
        caution = msg(
            "Bots play for this game's `payoff`, so the seat that wins most often may not do best. "
            "Here is each seat's average payoff."
        )
        yield Paragraph(common.sentences(caution, *payoffs), "fine")
    if {length for summary in summaries for length in summary.lengths} == {0}:
        yield Paragraph(msg("No finished game had a question."), "fine")
