"""The report's section on choices: forced questions, and answers never or always taken."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import msg, msg_in
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report.figures import (
    PlayerCountReport,
)

_MOST_LISTED = 12


def choices_blocks(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    level = count.levels[0]
    choices, bots = level.choices, level.summary.bots
    if choices.forced is None:
        return
    yield Paragraph(
        msg("{figure} of questions have only one answer.", figure=words.inline(choices.forced))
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
                msg_in("heading", "{what}: {n}", what=title, n=len(points)),
                [Points(points)],
                "folded",
            )
    for title, names in (
        (msg("Answers never chosen"), never_taken),
        (msg("Answers always chosen"), always_taken),
        (msg_in("report", "All answers"), list(choices.taken)),
    ):
        rows = [
            [_answer_cell(words, name), words.measured("shared", choices.taken[name], 0)]
            for name in names[: common.MOST_ROWS]
        ]
        heading = words(msg_in("heading", "{what}: {n}", what=title, n=len(names)))
        if rows:
            yield Group(
                heading, [TableBlock(["", words(msg("Chosen when offered"))], rows)], "folded"
            )
    rows = [
        [words.question(name), words.measured("shared", figure, 0)]
        for name, figure in choices.forced_by_question.items()
    ]
    yield Group(
        msg("How often each question has only one answer"),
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
            words.names(answers[:_MOST_LISTED] + ["…"] * (len(answers) > _MOST_LISTED)),
            words.question(question),
        )
        for question, answers in grouped.items()
    ]
