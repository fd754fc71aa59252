"""The page of `compare --vary`: each value against the game as it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.i18n import msg, msg_in
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points, Verdict
from ruleengine.lab.pages.bots_section import bots_note
from ruleengine.lab.pages.comparison_page import comparison_verdict, from_to, worth_telling
from ruleengine.lab.pages.sweep_page import sweep_page
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.studies.comparison import Change, Comparison
from ruleengine.lab.studies.sweep import GridPoint

_CHANGES_IN_THE_SUMMARY = 4
_NAMED_IN_THE_TITLE = 2


def variations_page(
    words: PageWording,
    run: Run,
    points: Sequence[GridPoint],
    found: dict[str, Comparison],
    stand_ins: int,
    request: Request,
) -> Page:
    """`found` has each comparison under its settings in words. `points` are for the charts."""
    before = next(iter(found.values())).a
    rows = {words(msg("As it is")): before} | {name: each.b for name, each in found.items()}
    about = msg(
        "Each setting is compared with the game as it is: {basis} for each. A change counts "
        "only if new games confirm it.",
        basis=common.basis(words, before),
    )
    summary: list[Block] = [
        _verdict(words, found, request),
        *(Group(name, list(_findings(words, each)), "plain") for name, each in found.items()),
        Paragraph(about, "fine"),
        *common.unfinished(words, rows),
        *common.cautions(run, stand_ins),
        bots_note(words, run, before),
    ]
    kinds = common.SEATS + common.OUTCOMES + common.THE_REST
    table = common.section(
        msg("Side by side"),
        msg("Under each figure is its 95% interval."),
        Group("", [common.figure_table(words, rows, kinds)]),
    )
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Comparison"), run),
        words.lang,
        summary,
        [table, *sweep_page(words, run, points, stand_ins, request).sections],
    )


def _with_verdict(found: Comparison, verdict: str) -> list[Change]:
    return [change for change in worth_telling(found) if change.verdict == verdict]


def _verdict(words: PageWording, found: dict[str, Comparison], request: Request) -> Verdict:
    verdicts = {
        name: comparison_verdict(words, each, request)
        for name, each in found.items()
        if _with_verdict(each, "changed")
    }
    if verdicts:
        title = msg("The game plays differently with {settings}.", settings=words.listed(verdicts))
        if len(verdicts) > _NAMED_IN_THE_TITLE:
            title = msg(
                "{n} of the {total} settings change how the game plays.",
                n=len(verdicts),
                total=len(found),
            )
        text = common.sentences(
            *(
                msg("With {setting}: {result}", setting=name, result=v.point.title)
                for name, v in verdicts.items()
            )
        )
        advice = msg("Choose a setting, and check it with `report`.")
        return Verdict(Point(text, title=title, advice=advice), "neutral")
    if any(_with_verdict(each, "cannot_tell") for each in found.values()):
        title = msg("Cannot tell yet whether any of these settings matters.")
        advice = common.sentences(
            common.play_more(request), msg("Or try values that are further apart.")
        )
        return Verdict(Point(common.MAY_BE_CHANCE, title=title, advice=advice), "unsure")
    return Verdict(
        Point("", title=msg("None of these settings makes a noticeable difference.")), "neutral"
    )


def _findings(words: PageWording, found: Comparison) -> Iterator[Block]:
    def listed(changes: Sequence[Change]) -> str:
        return words.names(words.measure(change.measure) for change in changes)

    sure, unsure = _with_verdict(found, "changed"), _with_verdict(found, "cannot_tell")
    if sure:
        yield Points(
            [Point(from_to(words, found, change)) for change in sure[:_CHANGES_IN_THE_SUMMARY]]
        )
    if rest := sure[_CHANGES_IN_THE_SUMMARY:]:
        yield Paragraph(msg("Also changed: {measures}.", measures=listed(rest)))
    if len(unsure) > _CHANGES_IN_THE_SUMMARY:
        seats = [change for change in unsure if change.measure.startswith(("seat.", "team."))]
        if widest := max(seats, key=lambda change: abs(change.difference.value), default=None):
            yield Paragraph(
                msg(
                    "Cannot tell yet for {n} figures. Of the wins, this moved most: {what}, {gap}.",
                    n=len(unsure),
                    what=words.measure(widest.measure),
                    gap=words.inline(widest.difference, True, signed=True),
                )
            )
        else:
            yield Paragraph(msg("Cannot tell yet for {n} figures.", n=len(unsure)))
    elif unsure:
        yield Paragraph(msg("Cannot tell yet: {measures}.", measures=listed(unsure)))
    elif not sure:
        yield Paragraph(msg("{sentence}.", sentence=msg("No noticeable change")))
