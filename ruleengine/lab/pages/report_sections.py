"""The balance report's sections: one for each question, with a card for each player count."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measures import Summary, command
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Chart, Group, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report import (
    Association,
    Duel,
    PlayerCountReport,
    Report,
    StrengthLevel,
    word_of,
)
from ruleengine.lab.tracing import STAGES, is_answer

_IN_THE_CHART = 10
_MOST_LISTED = 12
_MOST_ROWS = 200
_HOW_IT_GOES = ("ending", "shared", "no_winner", "length", "score", "margin", "cut_off", "fault")


def report_sections(words: PageWording, report: Report) -> list[Group]:
    """Everything on the report's page below its findings."""

    def by_count(
        title: Message,
        about: Message,
        make: Callable[[PageWording, PlayerCountReport], Iterable[Block]],
        if_empty: Message | None = None,
    ) -> Group:
        cards = [Group(words.players(c.players), list(make(words, c))) for c in report.counts]
        if if_empty and not any(card.blocks for card in cards):
            return common.section(words, title, about, Paragraph(words(if_empty), "fine"))
        return common.section(words, title, about, Group("", cards, "grid"))

    summaries = {
        words.listed([words.players(count.players), name]): summary
        for count in report.counts
        for name, summary in _columns(words, count).items()
    }
    return [
        by_count(
            msg("Does a seat have an edge?"),
            msg(
                "A shared win is split equally, and a draw is nobody's. A dotted line is an "
                "even share."
            ),
            _seats,
        ),
        by_count(
            msg("How long, and how close?"),
            msg(
                "Length is the number of answers that the players give. The margin runs from a "
                "winner's score to the nearest loser's."
            ),
            _course,
        ),
        by_count(
            msg("Does the leader run away?"),
            msg(
                "A line that climbs early means that games are settled early. Games with a tie "
                "for the lead at that point are left out."
            ),
            _leader,
            msg(
                "The game does not say who leads, or its `lead` cannot be worked out in "
                "mid-game. Add a line such as `lead: p.gold`."
            ),
        ),
        by_count(
            msg("Do choices matter?"),
            msg(
                "An answer that bots always take, or never take, may be no real choice. One "
                "that is never offered may be a dead rule, or may be meant."
            ),
            _choices,
            msg("No finished game had a question."),
        ),
        common.section(
            words,
            msg("What goes with winning?"),
            msg(
                "This is association, not cause. A player who is ahead may simply be able to "
                "afford a card. Players are compared only within one seat and in games of like "
                "length, and a finding must stand after allowing for how many things were "
                "compared."
            ),
            *_winning(words, report),
        ),
        by_count(
            msg("Luck or skill?"),
            msg(
                "One bot takes each seat in turn, and all the others play alike. If thinking "
                "longer wins no more, luck decides the rest. Strategies from the game file meet"
                " in the same way."
            ),
            _skill,
            msg("There was no time for a ladder of bots. Give more --seconds."),
        ),
        by_count(
            msg("The game's own metrics"),
            msg("The mean in a game."),
            _metrics,
            msg("The game has no `metrics`."),
        ),
        common.examples(words, summaries),
        common.section(
            words,
            msg("How to read this"),
            msg(
                "Bots are not people. random picks any legal answer, and mcts:N tries N "
                "imagined games before each answer, knowing only what its seat knows. Trust "
                "most what holds for both. Games that were cut off or stopped by a fault are "
                "counted as that, and are left out of all other figures. An edge that could be "
                "detected is one that would be found four times in five."
            ),
        ),
    ]


def barred_result(words: PageWording, word: str, duel: Duel) -> str:
    """Says how a bot did when barred from `word`. Empty if too few games finished."""
    if duel.edge is None or duel.share is None:
        return ""
    verdict = msg("these games show no effect")
    if duel.edge.high < 0:
        verdict = msg("going without it costs wins")
    elif duel.edge.low > 0:
        verdict = msg("going without it gains wins")
    facts = {
        "word": word,
        "share": words.inline(duel.share),
        "edge": words.inline(duel.edge, signed=True),
        "players": words.players(duel.players),
        "basis": words.basis(duel.share.games, [duel.others]),
        "verdict": verdict,
    }
    if duel.players == 1:
        return words(
            msg(
                "A bot barred from `{word}` wins {share}, a change of {edge} ({players}, "
                "{basis}): {verdict}.",
                **facts,
            )
        )
    return words(
        msg(
            "A bot barred from `{word}` wins {share}, which is {edge} against each bot that"
            " is not ({players}, {basis}): {verdict}.",
            **facts,
        )
    )


def is_underpowered(level: StrengthLevel) -> bool:
    """Whether there were so few games that one seat winning all could still be chance."""
    return (level.smallest_edge or 0) > 1 - 1 / level.summary.players


def _columns(
    words: PageWording, count: PlayerCountReport, watched: bool = False
) -> dict[str, Summary]:
    summaries = (level.watched if watched else level.summary for level in count.levels)
    return {words.bots(summary.bots): summary for summary in summaries}


def _seats(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    columns = _columns(words, count)
    yield from common.shares_chart(words, columns, "seat")
    yield common.figure_table(words, columns, ["seat", "payoff"], flagged=True)
    for level in count.levels:
        if level.smallest_edge is not None:
            size, bots = f"{level.smallest_edge * 100:.1f}", words.bots(level.summary.bots)
            if any(edge.is_sure for edge in level.edges):
                verdict = msg("With {bots}, the seats differ by more than chance.", bots=bots)
            elif is_underpowered(level):
                verdict = msg(
                    "With {bots}, too few games were finished to rule out a seat edge of any size.",
                    bots=bots,
                )
            else:
                verdict = msg(
                    "With {bots}, no edge shows. One of {size} points would have.",
                    size=size,
                    bots=bots,
                )
            yield Paragraph(words(verdict), "fine")


def _course(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    yield from common.lengths_chart(words, _columns(words, count))
    yield common.figure_table(words, _columns(words, count), _HOW_IT_GOES, flagged=True)


def _leader(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    columns = _columns(words, count, watched=True)
    table = common.figure_table(words, columns, ["halfway_leader", "lead_changes"], flagged=True)
    if table.rows:
        stages, axis = (
            [f"{stage / STAGES:.0%}" for stage in range(1, STAGES)],
            words(msg("Wins of the leader, by how much is played")),
        )
        lines = dict(zip(columns, (level.leaders for level in count.levels), strict=True))
        yield Chart(axis, partial(charts.curves, stages, lines, axis, 1 / count.players))
        yield table


def _choices(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    level = count.levels[0]
    choices, bots = level.choices, level.summary.bots
    if choices.forced is None:
        return
    yield Paragraph(
        words(
            msg("{figure} of questions have only one answer.", figure=words.inline(choices.forced))
        )
    )
    yield Paragraph(words.basis(choices.forced.games, bots), "fine")
    never_taken = [name for name, figure in choices.taken.items() if figure.value == 0]
    always_taken = [name for name, figure in choices.taken.items() if figure.value == 1]
    never_asked = [Point(words.question(name)) for name in choices.never_asked]
    for title, points in (
        (msg("Questions never asked"), never_asked),
        (msg("Questions with answers never offered"), _by_question(words, choices.never_offered)),
    ):
        if points:
            yield Group(
                words(msg_in("heading", "{what}: {n}", what=title, n=len(points))),
                [Points(points)],
                "folded",
            )
    for title, names in (
        (msg("Answers never taken"), never_taken),
        (msg("Answers always taken"), always_taken),
        (msg_in("report", "All answers"), list(choices.taken)),
    ):
        rows = [
            [_answer_cell(words, name), words.measured("shared", choices.taken[name], 0)]
            for name in names[:_MOST_ROWS]
        ]
        heading = words(msg_in("heading", "{what}: {n}", what=title, n=len(names)))
        yield Group(
            heading,
            [TableBlock(["", words(msg("Taken when offered"))], rows)] if rows else [],
            "folded",
        )
    rows = [
        [words.question(name), words.measured("shared", figure, 0)]
        for name, figure in choices.forced_by_question.items()
    ]
    yield Group(
        words(msg("How often each question is forced")),
        [TableBlock(["", words(msg("Only one answer"))], rows)],
        "folded",
    )


def _answer_cell(words: PageWording, name: str) -> str:
    return f"{words.answer(name)}\n{words.question(name.partition('|')[0])}"


def _by_question(words: PageWording, names: Sequence[str]) -> list[Point]:
    grouped: dict[str, list[str]] = {}
    for name in names:
        grouped.setdefault(name.partition("|")[0], []).append(words.answer(name))
    return [
        Point(
            words.listed(answers[:_MOST_LISTED] + ["…"] * (len(answers) > _MOST_LISTED)),
            words.question(question),
        )
        for question, answers in grouped.items()
    ]


def _winning(words: PageWording, report: Report) -> Iterator[Block]:
    tables = [table for table in report.associations if table]
    if not tables:
        yield Paragraph(words(msg("No card or answer varied enough to compare.")), "fine")
    else:
        sure = [found for table in tables for found in table if found.is_sure]
        leading = sorted(sure, key=lambda found: -found.figure.least_size) + tables[0]
        names = list(dict.fromkeys(found.name for found in leading))[:_IN_THE_CHART]
        by_name = {words.bots(t[0].bots): {found.name: found for found in t} for t in tables}
        lines = {
            bots: [table[name].figure if name in table else None for name in names]
            for bots, table in by_name.items()
        }
        starred, axis = (
            {found.name for found in sure},
            words(msg("Wins of the seats that do it more than usual, less those of the rest")),
        )
        labels = [("★ " if name in starred else "") + words.thing(name) for name in names]
        chart = Chart(axis, partial(charts.intervals, labels, lines, axis, 0, wide=True))
        folds = [_evidence(words, report, at, t) for at, t in enumerate(report.associations) if t]
        yield Group(
            "",
            [
                chart,
                Paragraph(
                    words(
                        msg(
                            "★ stands after allowing for the many comparisons. "
                            "The rest may well be chance."
                        )
                    ),
                    "fine",
                ),
                *folds,
            ],
        )
    yield Group(words(msg("The real experiment")), list(_experiment(words, report)))


def _evidence(words: PageWording, report: Report, strength: int, table: list[Association]) -> Group:
    levels = [count.levels[strength] for count in report.counts]
    apart = levels if len(levels) > 1 else []
    headings = [
        f"{words.players(v.summary.players)}\n{words.games(v.watched.finished)}" for v in apart
    ]
    rows = [
        [
            words.thing(found.name)
            + (
                "\n" + words(msg("stands after allowing for the many comparisons"))
                if found.is_sure
                else ""
            ),
            f"{words.cell(found.figure, signed=True)}\n{words.games(found.figure.games)}",
            *(
                words.cell(part.figure if part else None, signed=True)
                for part in (level.associations.get(found.name) for level in apart)
            ),
        ]
        for found in table[:_MOST_ROWS]
    ]
    title = words(msg("All the figures, with {bots}", bots=words.bots(table[0].bots)))
    return Group(
        title, [TableBlock(["", words(msg("All player counts")), *headings], rows)], "folded"
    )


def _experiment(words: PageWording, report: Report) -> Iterator[Block]:
    for word, duel in report.barred.items():
        yield Paragraph(barred_result(words, word, duel))
    answers = (a.name for table in report.associations for a in table if is_answer(a.name))
    here = {name for level in report.counts[0].levels for name in level.associations}
    ids = (word_of(name) for name in answers if name in here and word_of(name).isidentifier())
    word = next(iter(report.barred), None) or next(ids, "ID")
    bot = report.counts[0].levels[0].summary.bots[0]
    bots = ",".join([f"{bot}+never:{word}"] + [bot] * (words.game.players - 1))
    yield Paragraph(
        words(
            msg(
                "To learn whether something causes wins, bar one bot from choosing it. Give the"
                " report --bar ID, or run this for more games."
            )
        ),
        "fine",
    )
    flags = "--games", "1000", "--rotate", "--bots", bots
    yield Paragraph(command("simulate", words.game, *flags), "code")


def _skill(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    if count.ladder:
        labels, axis = [duel.bot for duel in count.ladder], words.axis("seat")
        lines = {_heading(words, count.ladder[0]): [duel.share for duel in count.ladder]}
        mark = count.levels[-1].summary.even_share
        yield Chart(axis, partial(charts.intervals, labels, lines, axis, mark))
        yield _duels(words, count.ladder)
    if count.strategies:
        yield Group(
            words(msg_in("report", "Strategies")), [_duels(words, count.strategies)], "plain"
        )


def _heading(words: PageWording, duel: Duel) -> str:
    return (
        words(msg("Wins against {bots}", bots=duel.others))
        if duel.players > 1
        else words.axis("seat")
    )


def _duels(words: PageWording, duels: Sequence[Duel]) -> TableBlock:
    def cell(duel: Duel | None) -> str:
        text = words.measured("shared", duel.share if duel else None, 0)
        if duel and duel.unfinished:
            text += words(msg(", and {n} unfinished", n=duel.unfinished))
        if duel and duel.payoff:
            text += "\n" + words(
                msg("payoff {figure} over theirs", figure=words.inline(duel.payoff, False, True))
            )
        return text

    found = {(duel.bot, _heading(words, duel)): duel for duel in duels}
    bots, others = (list(dict.fromkeys(side)) for side in zip(*found, strict=True))
    rows = [[bot, *(cell(found.get((bot, other))) for other in others)] for bot in bots]
    return TableBlock(["", *others], rows)


def _metrics(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    table = common.figure_table(words, _columns(words, count), ["metric"], flagged=True)
    if table.rows:
        yield table
