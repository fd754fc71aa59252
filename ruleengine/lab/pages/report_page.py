"""The balance report's page, and the verdict at its top."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measuring.measures import Summary, command
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points, Verdict
from ruleengine.lab.pages.bots_section import bots_note, bots_section
from ruleengine.lab.pages.finding_points import finding_point
from ruleengine.lab.pages.report_sections import report_sections, seats_sentence
from ruleengine.lab.pages.strength_section import strength_section, strength_summary
from ruleengine.lab.pages.winning_section import barred_point
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.report.figures import Report
from ruleengine.lab.report.findings import WIN_RATES, Finding
from ruleengine.lab.statistics import NOTICEABLE_SHARE

_CLEAR_EDGE = 0.05
"""A report that could miss a seat's edge of this size cannot call a game fair."""
_FEWEST_GAMES = 100
_MOST_TIMES = 30
"""How many times longer a run it ever advises."""


def report_page(
    words: PageWording,
    run: Run,
    report: Report,
    findings: Sequence[Finding],
    stand_ins: int,
    request: Request,
    bars: Sequence[str] = (),
) -> Page:
    """Of the answers that a bot went without, the summary tells only those in `bars`."""
    problems, notes, doubts = (
        [finding_point(words, found, report) for found in findings if found.standing == standing]
        for standing in ("problem", "note", "unconfirmed")
    )
    seats = _seats(words, report, findings, request)
    if problems:
        verdict = Verdict(problems.pop(0), "bad")
    elif alone := [found for found in findings if found.kind in WIN_RATES]:
        verdict = Verdict(finding_point(words, alone[0], report), "neutral")
        notes.remove(verdict.point)
    elif strongest := _clearly_strongest(words, report):
        verdict = Verdict(strongest, "neutral")
    else:
        verdict, seats = _without_a_problem(seats, report, bool(doubts), request), None
    if seats:
        (doubts if seats.tone == "unsure" else notes).insert(0, seats.point)
    tried = [
        barred_point(words, word, duel) for word, duel in report.barred.items() if word in bars
    ]
    lists = (
        (msg("Other problems"), problems),
        (msg("Cannot tell yet"), doubts),
        (msg("Also good to know"), notes),
        (msg("Playing without an answer"), tried),
    )
    main = report.counts[0].levels[0].summary
    summary: list[Block] = [
        verdict,
        *(Group(title, [Points(points)], "plain") for title, points in lists if points),
        *strength_summary(words, report),
        *_other_faults(words, run, findings),
        *_beside_wins(words, report),
        *common.cautions(run, stand_ins),
        bots_note(words, run, main),
    ]
    sections = [
        *strength_section(words, report),
        *report_sections(words, report),
        bots_section(words, run, main),
    ]
    subtitle = common.subtitle(words, msg_in("report", "Balance report"), run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _seats(
    words: PageWording, report: Report, findings: Sequence[Finding], request: Request
) -> Verdict | None:
    """What can be said of the seats or the teams, if no finding is about them."""
    levels = [count.levels[0] for count in report.counts if count.levels[0].edges]
    if not levels or any(f.kind.startswith("seat_") and f.is_main for f in findings):
        return None
    worst = max(levels, key=lambda level: level.smallest_edge or 1)
    text, size = seats_sentence(words, worst), worst.smallest_edge or 1
    are_teams = all(level.summary.teams for level in levels)
    is_even = all(edge.verdict == "even" for level in levels for edge in level.edges)
    if is_even:
        text = msg(
            "Each wins its fair share of games, to within {n:.0f} percentage points.",
            n=100 * NOTICEABLE_SHARE,
        )
    if is_even or size <= _CLEAR_EDGE:
        title = msg("The teams look fair.") if are_teams else msg("The seats look fair.")
        return Verdict(Point(text, title=title), "good")
    title = msg("Cannot tell yet whether the seats are fair.")
    if are_teams:
        title = msg("Cannot tell yet whether the teams are fair.")
    advice = common.play_more(request, min(_MOST_TIMES, 1.5 * (size / _CLEAR_EDGE) ** 2))
    return Verdict(Point(text, title=title, advice=advice), "unsure")


def _clearly_strongest(words: PageWording, report: Report) -> Point | None:
    """A piece whose interval is above all the others', though it is not flagged as too strong."""
    if len(report.pieces) < 2:
        return None
    first, second, *_ = report.pieces
    if first.effect.low <= max(0, *(piece.effect.high for piece in report.pieces[1:])):
        return None
    name, other = (words.answer(f"{piece.kind}|{piece.id}") for piece in (first, second))
    text = msg(
        "Its effect is {effect}. The next is {other}, with {other_effect}.",
        effect=words.inline(first.effect, signed=True),
        other=other,
        other_effect=words.inline(second.effect, signed=True),
    )
    title = msg("{name} is clearly the strongest piece.", name=name)
    advice = msg("If you did not mean that, make it weaker or harder to get.")
    return Point(text, title=title, advice=advice)


def _without_a_problem(
    seats: Verdict | None, report: Report, has_doubts: bool, request: Request
) -> Verdict:
    if seats and seats.tone == "unsure":
        return seats
    if min(count.levels[0].summary.finished for count in report.counts) < _FEWEST_GAMES:
        title = msg("Too few games were played to judge this game.")
        return Verdict(Point("", title=title, advice=common.play_more(request)), "unsure")
    text = common.sentences(seats.point.title, seats.point.text) if seats else ""
    if 2 * sum(piece.verdict == "cannot_tell" for piece in report.pieces) > len(report.pieces):
        title = msg("No problem was found, but most pieces need more games to be judged.")
        return Verdict(Point(text, title=title, advice=common.play_more(request)), "unsure")
    if has_doubts:
        title = msg("No problem is certain, but some results need more games.")
        return Verdict(Point(text, title=title, advice=common.play_more(request)), "unsure")
    title = msg("No balance problem was found.")
    advice = msg("Bots are not people, so test it with real players next.")
    return Verdict(Point(text, title=title, advice=advice), "good")


def _other_faults(words: PageWording, run: Run, findings: Sequence[Finding]) -> Iterator[Block]:
    """For a fault that only showed outside the games that the findings come from."""
    if run.met_a_fault and all(found.kind != "fault" for found in findings):
        text = msg("A faulty rule stopped some of the extra test games. This command looks for it:")
        yield Paragraph(text, "warning")
        yield Paragraph(command("verify", words.game), "code")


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
