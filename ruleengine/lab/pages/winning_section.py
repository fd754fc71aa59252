"""The report's section on what goes with winning, and its barring experiments."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.i18n import msg
from ruleengine.lab.measuring.duels import Duel
from ruleengine.lab.measuring.measures import command
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playing.tracing import is_answer
from ruleengine.lab.report.figures import (
    Association,
    Report,
    word_of,
)

_IN_THE_CHART = 10


def winning_blocks(words: PageWording, report: Report) -> Iterator[Block]:
    """Only what fresh games confirmed is drawn. The rest is in folded tables."""
    tables = [table for table in report.associations if table]
    sure = [found for table in tables for found in table if found.is_sure]
    sure.sort(key=lambda found: -found.figure.least_size)
    blocks: list[Block] = [Paragraph(msg("These games gave no clear hints."), "fine")]
    if names := list(dict.fromkeys(found.name for found in sure))[:_IN_THE_CHART]:
        figures = [{found.name: found.figure for found in table} for table in tables]
        rows = [charts.Row(words.thing(n), [table.get(n) for table in figures]) for n in names]
        axis = msg("Extra wins of the players who do this often, in percentage points")
        blocks = [charts.ranked(rows, axis, [words.bots(table[0].bots) for table in tables])]
    blocks += [_evidence(words, report, at, t) for at, t in enumerate(report.associations) if t]
    yield Group("", blocks)
    yield Group(msg("Test an answer"), list(_experiment(words, report)))


def _evidence(words: PageWording, report: Report, strength: int, table: list[Association]) -> Group:
    levels = [count.levels[strength] for count in report.counts]
    apart = levels if len(levels) > 1 else []
    headings = [
        f"{words.players(v.summary.players)}\n{words.games(v.watched.finished)}" for v in apart
    ]
    rows = [
        [
            words.thing(found.name)
            + ("\n" + words(msg("confirmed in new games")) if found.is_sure else ""),
            f"{words.cell(found.figure, signed=True)}\n{words.games(found.figure.games)}",
            *(
                words.cell(part.figure if part else None, signed=True)
                for part in (level.associations.get(found.name) for level in apart)
            ),
        ]
        for found in table[: common.MOST_ROWS]
    ]
    title = words(
        msg("All the figures with {bots}, in percentage points", bots=words.bots(table[0].bots))
    )
    return Group(
        title, [TableBlock(["", words(msg("All player counts")), *headings], rows)], "folded"
    )


def _experiment(words: PageWording, report: Report) -> Iterator[Block]:
    if report.barred:
        yield Points([barred_point(words, word, duel) for word, duel in report.barred.items()])
    answers = (a.name for table in report.associations for a in table if is_answer(a.name))
    here = {name for level in report.counts[0].levels for name in level.associations}
    ids = (word_of(name) for name in answers if name in here and word_of(name).isidentifier())
    word = next((word for word in ids if word not in (*report.barred, "yes", "no")), "ID")
    yield Paragraph(
        msg(
            "To learn whether an answer causes wins, forbid it to one bot, and see if that bot "
            "wins less. Name the answer with --bar:"
        ),
        "fine",
    )
    yield Paragraph(command("report", words.game, "--bar", word), "code")


def barred_point(words: PageWording, word: str, duel: Duel) -> Point:
    """Says how a bot did when it could not choose `word`."""
    answer, edge = words.word(word), duel.edge
    title = msg("Cannot tell yet whether “{answer}” helps.", answer=answer)
    if edge is None or duel.share is None:
        return Point(msg("Too few games were finished."), title=title)
    if duel.verdict == "worse":
        title = msg("“{answer}” helps a player to win.", answer=answer)
    elif duel.verdict == "better":
        title = msg("A player does better without “{answer}”.", answer=answer)
    elif duel.verdict == "no_effect":
        title = msg("“{answer}” makes little or no difference.", answer=answer)
    text = msg(
        "A bot that may not choose it wins {share} of games. That is {edge} compared with a "
        "bot that may.",
        share=words.inline(duel.share),
        edge=words.inline(edge, signed=True),
    )
    basis = words.listed(
        [words.players(duel.players), words.basis(duel.share.games, [duel.others])]
    )
    fine = [msg("{sentence}.", sentence=basis)]
    if duel.payoff:
        gain = words.inline(duel.payoff, as_share=False, signed=True)
        fine.append(msg("Bots play for the payoff, and its payoff changes by {gain}.", gain=gain))
    if duel.confirmation:
        fine.append(common.confirmed(duel.verdict in ("better", "worse")))
    return Point(text, common.sentences(*fine), title=title)
