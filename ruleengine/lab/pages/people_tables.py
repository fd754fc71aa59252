"""People's figures as tables. A count comes before its share, since the games are few."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.lab.measuring.measures import is_share
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, TableBlock
from ruleengine.lab.pages.people_notes import first_few
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playtests.figures import Measured, Picked
from ruleengine.lab.playtests.study import VersionReport
from ruleengine.lab.statistics import Figure

_ROWS_SHOWN = 10
_KINDS = ("length", "team", "seat", "shared", "no_winner", "ending", "score", "margin", "payoff")
_BOTS = msg_in("playtest", "Bots")
_PEOPLE = msg_in("playtest", "People")


def _number(value: float) -> str:
    return f"{value:z,.1f}".removesuffix(".0")


def _out_of(words: PageWording, hits: float, chances: int, figure: Figure | None) -> str:
    count = words(msg("{hits} of {chances:,}", hits=_number(hits), chances=chances))
    return f"{count}\n{words.inline(figure)}" if figure else count


def _spread(words: PageWording, least: float, most: float) -> str:
    if least == most:
        return ""
    return "\n" + words(msg("least {least}, most {most}", least=_number(least), most=_number(most)))


def _table(words: PageWording, report: VersionReport, rows: Sequence[Sequence[str]]) -> TableBlock:
    """Each row is a label, people's cell and the bots' cell."""
    headings = ["", f"{words(_PEOPLE)}\n{words.games(report.figures.finished)}"]
    if bots := report.bots:
        headings.append(f"{words(_BOTS)}\n{words.bots(bots.summary.bots)}")
    return TableBlock(headings, [row[: len(headings)] for row in rows])


def _label(words: PageWording, text: str, differs: bool) -> str:
    finding = words(msg("differs clearly from the bots"))
    return f"{text}\n{finding}" if differs else text


def results(words: PageWording, report: VersionReport) -> Iterator[Block]:
    figures, rows = report.figures, []
    if not figures.finished:
        return
    if minutes := figures.minutes:
        cell = _number(minutes.median) + _spread(words, minutes.least, minutes.most)
        timed = plural(
            "the median of {n:,} timed game", "the median of {n:,} timed games", minutes.count
        )
        rows.append([f"{words(msg('Minutes of thinking'))}\n{words(timed)}", cell, "–"])
    order = {kind: at for at, kind in enumerate(_KINDS)}
    for name in sorted(figures.measures, key=lambda n: order.get(n.split(".")[0], len(order))):
        each = figures.measures[name]
        if _is_worth_a_row(name, each, report):
            label = _label(words, words.measure(name), each.differs)
            rows.append(
                [
                    label,
                    _people_cell(words, name, each),
                    words.cell(each.bots, is_share(name)),
                ]
            )
    yield _table(words, report, rows)
    if figures.with_bots:
        yield Paragraph(
            msg(
                "Bots had seats in {n:,} of these games, which affects every figure here.",
                n=figures.with_bots,
            ),
            "fine",
        )
    yield from _against_bots(words, report)
    averages = msg("A figure that is not a count of games is the average for one game.")
    yield Paragraph(common.sentences(averages, common.RANGES), "fine")


def _is_worth_a_row(name: str, each: Measured, report: VersionReport) -> bool:
    if is_share(name) and each.total and not name.startswith(("seat.", "ending.")):
        return True
    if report.bots and not (name.startswith("ending.") and 0 < each.total < each.games):
        return common.is_worth_a_row(name, [report.bots.summary])
    return name not in ("shared", "no_winner")


def _people_cell(words: PageWording, name: str, each: Measured) -> str:
    if is_share(name):
        return _out_of(words, each.total, each.games, each.people)
    spread = _spread(words, each.lowest, each.highest)
    if not each.people or not spread:
        return _number(each.total / each.games) + spread
    low = max(each.people.low, 0) if each.lowest >= 0 else each.people.low
    return words.inline(replace(each.people, low=low), as_share=False) + spread


def _against_bots(words: PageWording, report: VersionReport) -> Iterator[Block]:
    found = report.figures.against_bots
    if not found or not found.share or (report.bots and report.bots.summary.sides == 1):
        return
    wins = plural(
        "Against bots, people won {wins} of {n:,} game: {share}. A fair share is {even} wins.",
        "Against bots, people won {wins} of {n:,} games: {share}. A fair share is {even} wins.",
        found.games,
        wins=_number(found.wins),
        share=words.inline(found.share),
        even=_number(found.even_wins),
    )
    scores: Message | str = ""
    if found.people_score is not None and found.bots_score is not None:
        scores = msg(
            "In those games a person scored {people} on average, and a bot {bots}.",
            people=_number(found.people_score),
            bots=_number(found.bots_score),
        )
    yield Paragraph(common.sentences(wins, scores))


def picks(words: PageWording, report: VersionReport) -> Iterator[Block]:
    figures = report.figures
    if not figures.picks:
        return
    yield Paragraph(
        msg(
            "How often each was picked, of the times that it was on offer beside another answer. "
            "Only people's own answers count."
        )
    )

    def row(each: Picked) -> list[str]:
        question = words.question(each.answer.partition("|")[0])
        label = _label(words, f"{words.answer(each.answer)}\n{question}", each.differs)
        return [
            label,
            _out_of(words, each.picked, each.offered, each.people),
            words.cell(each.bots),
        ]

    ordered = sorted(figures.picks, key=lambda each: (not each.card, not each.differs))
    cards = [row(each) for each in ordered if each.card or each.differs]
    others = [row(each) for each in ordered if not (each.card or each.differs)]
    table = partial(_table, words, report)
    yield from first_few(cards or others, _ROWS_SHOWN, table)
    if cards and others:
        title = msg_in("heading", "{what}: {n}", what=msg("Other answers"), n=len(others))
        yield Group(title, [table(others)], "folded")
    if names := words.names(map(words.answer, figures.never_picked)):
        yield Paragraph(msg("On offer, but never picked by a person: {cards}.", cards=names))
    if names := words.names(map(words.answer, figures.never_offered)):
        yield Paragraph(msg("Never on offer to a person, so still untested: {cards}.", cards=names))


def slow_questions(words: PageWording, report: VersionReport) -> Iterator[Block]:
    rows = [
        [words.question(question), _number(each.median), _number(each.most), f"{each.count:,}"]
        for question, each in report.figures.questions.items()
    ]
    if not rows:
        yield Paragraph(
            msg("These records have no thinking times. The web table adds them when a game ends.")
        )
        return
    headings = [msg("Median seconds"), msg("Longest seconds"), msg("Times asked")]
    yield from first_few(rows, _ROWS_SHOWN, partial(TableBlock, ["", *map(words, headings)]))
    if untimed := sum(not game.thoughts for game in report.games):
        text = plural(
            "{n:,} game has no thinking times.", "{n:,} games have no thinking times.", untimed
        )
        yield Paragraph(text, "fine")
