"""The report's section on what goes with winning, and its barring experiments."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.i18n import msg
from ruleengine.lab.measures import command
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report import (
    Association,
    Duel,
    Report,
    word_of,
)
from ruleengine.lab.tracing import is_answer

_IN_THE_CHART = 10


def winning_blocks(words: PageWording, report: Report) -> Iterator[Block]:
    tables = [table for table in report.associations if table]
    if not tables:
        yield Paragraph(msg("No card or answer varied enough to compare."), "fine")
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
        rows = [
            charts.Row(("★ " if name in starred else "") + words.thing(name), figures)
            for name, *figures in zip(names, *lines.values(), strict=True)
        ]
        chart = charts.ranked(rows, axis, list(lines))
        folds = [_evidence(words, report, at, t) for at, t in enumerate(report.associations) if t]
        yield Group(
            "",
            [
                chart,
                Paragraph(
                    msg(
                        "★ stands after allowing for the many comparisons. "
                        "The rest may well be chance."
                    ),
                    "fine",
                ),
                *folds,
            ],
        )
    yield Group(msg("The real experiment"), list(_experiment(words, report)))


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
        for found in table[: common.MOST_ROWS]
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
        msg(
            "To learn whether something causes wins, bar one bot from choosing it. Give the"
            " report --bar ID, or run this for more games."
        ),
        "fine",
    )
    flags = "--games", "1000", "--rotate", "--bots", bots
    yield Paragraph(command("simulate", words.game, *flags), "code")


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
