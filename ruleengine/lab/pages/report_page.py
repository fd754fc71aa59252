"""The balance report's page, and the findings at its top."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.findings import Finding
from ruleengine.lab.measures import Summary
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points
from ruleengine.lab.pages.report_sections import is_underpowered, report_sections
from ruleengine.lab.pages.winning_section import barred_result
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report import Report, word_of
from ruleengine.lab.runs import Run


def report_page(
    words: PageWording, run: Run, report: Report, findings: Sequence[Finding], stand_ins: int
) -> Page:
    points = [_finding(words, found, report) for found in findings]
    summary: list[Block] = [
        Group(
            msg("What matters most"),
            [Points(points) if points else Paragraph(common.NOTHING_FOUND)],
            "plain",
        ),
        *_other_bars(words, report, findings),
        *_sensitivity(words, report),
        *_beside_wins(words, report),
        *common.cautions(words, run, stand_ins),
    ]
    sections = report_sections(words, report)
    subtitle = common.subtitle(words, msg_in("report", "Balance report"), run)
    return Page(words.game.title, subtitle, words.lang, summary, sections)


def _finding(words: PageWording, found: Finding, report: Report) -> Point:
    kind, code = found.kind, ""
    is_gap, is_payoff = kind in ("card", "answer"), kind == "skill_payoff"
    figure = words.inline(found.figure, not is_payoff, signed=is_gap or is_payoff)
    text = _headline(words, found, figure)
    text = text if found.is_main else msg("In random play: {finding}", finding=text)
    basis = words.basis(found.figure.games, found.bots)
    if kind in ("luck", "skill", "skill_payoff"):
        basis = words.games(found.figure.games)
    basis = words.listed([_counts(words, found, report), basis])
    fine: list[Message | str] = [msg("{sentence}.", sentence=basis)]
    if found.also:
        fine.append(msg("Also with {counts} players.", counts=words.listed(found.also)))
    if other := found.other_figure:
        basis, figure = (
            words.basis(other.games, found.other_bots),
            words.inline(other, signed=is_gap),
        )
        fine.append(msg("In {basis}: {figure}.", basis=basis, figure=figure))
    if is_gap and (barred := report.barred.get(word_of(found.subject))):
        fine.append(barred_result(words, word_of(found.subject), barred))
    if kind in ("fault", "cut_off"):
        levels = (level for c in report.counts if c.players == found.players for level in c.levels)
        example = next((e for lv in levels for e in lv.summary.examples if e.why == kind), None)
        code = example.code if example else ""
    return Point(
        text, common.sentences(*fine), common.VARIES if found.changes_with_bots else "", code
    )


def _headline(words: PageWording, found: Finding, figure: str) -> Message:
    """The sentence that states a finding. `figure` is its value and interval, in words."""
    subject, even = found.subject, words.even(found.even_share or 0, found.players or 1)
    if "|" in subject:
        subject = words.thing(subject)
    elif found.kind in ("rare_ending", "unseen_ending", "shifting_ending"):
        subject = words.word(subject)
    elif found.kind in ("luck", "skill", "skill_payoff"):
        subject = words.bots([subject])
    match found.kind:
        case "fault":
            return msg("A faulty rule stops {figure} of games.", figure=figure)
        case "cut_off":
            return msg(
                "{figure} of games were cut off at the length limit, which --max-answers raises.",
                figure=figure,
            )
        case "no_winner":
            return msg("Nobody wins in {figure} of games.", figure=figure)
        case "shared":
            return msg("The win is shared in {figure} of games.", figure=figure)
        case "forced":
            return msg("{figure} of questions have only one answer.", figure=figure)
        case "alone":
            return msg("A lone player wins {figure} of games.", figure=figure)
        case "runaway":
            return msg(
                "The leader runs away: whoever leads halfway wins {figure}, where an even share"
                " is {even}.",
                figure=figure,
                even=even,
            )
        case "seat_ahead":
            return msg(
                "Seat {subject} has an edge: it wins {figure}, where an even share is {even}.",
                subject=subject,
                figure=figure,
                even=even,
            )
        case "seat_behind":
            return msg(
                "Seat {subject} is at a disadvantage: it wins {figure}, where an even share is "
                "{even}.",
                subject=subject,
                figure=figure,
                even=even,
            )
        case "luck":
            return msg(
                "Luck rules: {subject} wins only {figure} against random players, where an even"
                " share is {even}.",
                subject=subject,
                figure=figure,
                even=even,
            )
        case "skill":
            return msg(
                "Skill counts: {subject} wins {figure} against random players, where an even "
                "share is {even}.",
                subject=subject,
                figure=figure,
                even=even,
            )
        case "skill_payoff":
            return msg(
                "Skill counts: the payoff of {subject}, less that of a random player at its "
                "table, is {figure} a game.",
                subject=subject,
                figure=figure,
            )
        case "rare_ending":
            return msg(
                "The ending “{subject}” is rare with these options: {figure} of games.",
                subject=subject,
                figure=figure,
            )
        case "unseen_ending":
            return msg(
                "These bots never reached the ending “{subject}”: {figure} of games. It may "
                "need other options.",
                subject=subject,
                figure=figure,
            )
        case "shifting_ending":
            return msg(
                "How games end depends on the players: these bots reach “{subject}” in {figure}"
                " of games.",
                subject=subject,
                figure=figure,
            )
        case "seldom_taken":
            return msg(
                "Bots shun {subject}: they take it {figure} of the times that they can.",
                subject=subject,
                figure=figure,
            )
        case "nearly_always_taken":
            return msg(
                "It is hardly a choice: bots take {subject} {figure} of the times that they can.",
                subject=subject,
                figure=figure,
            )
    # The rest are cards and answers.
    if found.figure.value > 0:
        return msg(
            "Winning goes with {subject}: {figure} of win share. This is association, not cause.",
            subject=subject,
            figure=figure,
        )
    return msg(
        "Losing goes with {subject}: {figure} of win share. This is association, not cause.",
        subject=subject,
        figure=figure,
    )


def _counts(words: PageWording, found: Finding, report: Report) -> str:
    """Words the player counts that a finding's games had."""
    counts = [
        count.players
        for count in report.counts
        if found.players == count.players
        or found.subject in count.levels[0 if found.is_main else -1].associations
    ]
    if len(counts) == 1:
        return words.players(*counts)
    if len(counts) == len(report.counts):
        return words(msg("All player counts"))
    return words(msg_in("report", "{counts} players", counts=words.listed(counts)))


def _other_bars(
    words: PageWording, report: Report, findings: Sequence[Finding]
) -> Iterator[Paragraph]:
    """The results of the barring experiments that no finding mentions."""
    told = {word_of(found.subject) for found in findings if found.kind in ("card", "answer")}
    for word, duel in report.barred.items():
        if word not in told and (text := barred_result(words, word, duel)):
            yield Paragraph(text, "fine")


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
        caution = msg("The seats have different bots, so their wins cannot show a seat's edge.")
        yield Paragraph(common.sentences(caution, *mixed), "fine")
    if payoffs := [by_seat(s, "payoff") for s in summaries if "payoff.A" in s.figures]:
        caution = msg(
            "Bots play for this game's `payoff`, so the seat that wins most often may not do best. "
            "Here is each seat's mean payoff."
        )
        yield Paragraph(common.sentences(caution, *payoffs), "fine")
    if {length for summary in summaries for length in summary.lengths} == {0}:
        yield Paragraph(msg("No finished game had a question."), "fine")


def _sensitivity(words: PageWording, report: Report) -> Iterator[Paragraph]:
    """The smallest seat edge that each bot strength could detect, at its worst player count."""
    edges = []
    for levels in zip(*(count.levels for count in report.counts), strict=True):
        if sizes := [level.smallest_edge for level in levels if level.smallest_edge]:
            size, bots = f"{max(sizes) * 100:.1f}", words.bots(levels[0].summary.bots)
            if any(map(is_underpowered, levels)):
                yield Paragraph(
                    msg(
                        "With {bots}, too few games were finished "
                        "to rule out a seat edge of any size.",
                        bots=bots,
                    ),
                    "fine",
                )
            else:
                edges.append(words(msg("{size} points with {bots}", size=size, bots=bots)))
    if edges:
        levels = tuple(level for count in report.counts for level in count.levels)
        is_even = not any(edge.is_sure for level in levels for edge in level.edges)
        text = msg(
            "The smallest seat edge that this report could detect is {edges}. "
            "A longer --seconds finds smaller ones.",
            edges=words.listed(edges),
        )
        if is_even:
            text = common.sentences(msg("No seat shows an edge."), text)
        yield Paragraph(text, "fine")
