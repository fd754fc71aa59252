"""The report's sections on people's games: one for each version of the rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ruleengine.i18n import Message, msg, msg_in, plural
from ruleengine.lab.pages import common, people_notes, people_tables
from ruleengine.lab.pages.blocks import Block, Group, Page, Paragraph, Point, Points, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playtests.bot_games import MOST_VERSIONS
from ruleengine.lab.playtests.figures import FEWEST_FOR_A_FINDING, regulars
from ruleengine.lab.playtests.study import PeopleReport, VersionReport

_NAMED = 8
_DIFFERENCES_SHOWN = 12


def with_people(page: Page, words: PageWording, report: PeopleReport) -> Page:
    """The report's page, with people's games before the bots'."""
    gathered = report.gathered
    sections = [_version_section(words, each) for each in report.versions]
    if gathered.changed:
        sections.append(people_notes.changed_section(words, gathered.changed))
    if gathered.left_out:
        sections.append(people_notes.left_out_section(gathered.left_out))
    overview = Group(msg("People's games"), list(_overview(words, report)), "plain")
    rest = Paragraph(msg("The page (--out) and --json have every figure and every note."), "fine")
    return replace(
        page,
        summary=[*page.summary, overview],
        sections=[*sections, *page.sections],
        also_printed=[*map(_compact, sections), rest],
    )


def _compact(block: Block) -> Block:
    """For the terminal, which has no small print: each cell of a table on one line."""
    if isinstance(block, Group):
        return replace(block, blocks=[_compact(inner) for inner in block.blocks])
    if isinstance(block, TableBlock):
        rows = [[" · ".join(cell.split("\n")) for cell in row] for row in block.rows]
        return replace(block, rows=rows)
    return block


def _overview(words: PageWording, report: PeopleReport) -> Iterator[Block]:
    gathered = report.gathered
    games = gathered.games
    yield Paragraph(
        msg(
            "Games: {games:,}. Finished: {finished:,}. Notes: {notes:,}. Files left out: {out:,}.",
            games=len(games),
            finished=sum(game.is_finished for game in games),
            notes=sum(len(game.notes) for game in games),
            out=len(gathered.left_out),
        )
    )
    yield Points(
        [Point(_finding(words, each), title=_title(words, each)) for each in report.versions]
    )
    caution = msg(
        "The same people playing again are not a new sample. These figures describe these "
        "players, and for players in general every range is too narrow."
    )
    named = [
        msg_in("interval", "{main} ({aside})", main=name, aside=words.games(count))
        for name, count in regulars(games).items()
    ]
    who = msg(
        "Who played: {names}.", names=words.names(named[:_NAMED] + ["…"] * (len(named) > _NAMED))
    )
    yield Paragraph(common.sentences(caution, who if named else ""), "fine")
    if gathered.unseated:
        unseated = plural(
            "{n:,} record does not say who played. Every seat in it is counted as a person.",
            "{n:,} records do not say who played. Every seat in them is counted as a person.",
            gathered.unseated,
        )
        yield Paragraph(unseated, "warning")


def _title(words: PageWording, report: VersionReport) -> Message:
    game, usual = report.game, words.game.options
    options = {name: value for name, value in game.options.items() if usual.get(name) != value}
    setting = words.listed(filter(None, (words.players(game.players), words.settings(options))))
    if report.number:
        return msg("People, other rules {n}: {setting}", n=report.number, setting=setting)
    return msg("People, today's rules: {setting}", setting=setting)


def _finding(words: PageWording, report: VersionReport) -> Message:
    figures, own = report.figures, PageWording(report.game)
    if not figures.finished:
        return msg("No game was finished, so there are only notes and thinking times.")
    count = plural("{n:,} finished game.", "{n:,} finished games.", figures.finished)
    differing = [own.measure(name) for name, each in figures.measures.items() if each.differs]
    if answers := sum(each.differs for each in figures.picks):
        picked = plural(
            "how often {n:,} answer is picked", "how often {n:,} answers are picked", answers
        )
        differing.append(words(picked))
    if figures.finished < FEWEST_FOR_A_FINDING:
        told = msg("That is too few to conclude anything, so read the figures as examples.")
    elif not report.bots:
        told = msg("No bots played these rules.")
    elif differing:
        told = msg(
            "They differ clearly from the bots' games in: {what}.", what=words.listed(differing)
        )
    else:
        told = msg("No difference from the bots' games is clear, but one may have been missed.")
    return common.sentences(count, told)


def _version_section(words: PageWording, report: VersionReport) -> Group:
    own = PageWording(report.game)
    tables = _cards(
        (msg("Lengths, winners and scores"), people_tables.results(own, report)),
        (msg("Cards and answers that people picked"), people_tables.picks(own, report)),
    )
    rest = _cards(
        (msg("Slow questions"), people_tables.slow_questions(own, report)),
        (msg_in("playtest", "Ratings"), people_notes.ratings(own, report.games)),
        (msg_in("playtest", "Notes"), people_notes.notes(own, report.games)),
    )
    return common.section(
        *(_title(words, report), _basis(own, report)),
        *_cards((msg("What differs from today's rules"), _differences(words, report))),
        *(Group("", tables, "grid"), *rest, people_notes.games_list(own, report.games)),
    )


def _cards(*titled: tuple[Message, Iterator[Block]]) -> list[Group]:
    """A card for each that has something to show."""
    return [Group(title, blocks) for title, made in titled if (blocks := list(made))]


def _basis(words: PageWording, report: VersionReport) -> Message:
    figures, bots = report.figures, report.bots
    parts = [_finding(words, report)]
    if unfinished := figures.games - figures.finished:
        parts.append(
            plural(
                "{n:,} game is unfinished. Only its notes and thinking times count.",
                "{n:,} games are unfinished. Only their notes and thinking times count.",
                unfinished,
            )
        )
    if figures.repeated_deals:
        parts.append(
            plural(
                "{n:,} game repeats the deal of another, so it adds less than a new game.",
                "{n:,} games repeat the deal of another, so they add less than new games.",
                figures.repeated_deals,
            )
        )
    if bots:
        basis = words.basis(bots.summary.finished, bots.summary.bots)
        parts.append(
            msg("The bots' figures are from {basis}, with the same rules and options.", basis=basis)
        )
    elif figures.finished:
        parts.append(
            msg(
                "There are no bots' figures for them. Bots play at most {n} further versions, "
                "and only those that --bots suits.",
                n=MOST_VERSIONS,
            )
        )
    return common.sentences(*parts)


def _differences(words: PageWording, report: VersionReport) -> Iterator[Block]:
    if not report.number:
        return
    caution = msg("These games were not played by today's rules, so they are kept apart.")
    yield Paragraph(caution, "warning")
    if report.game.name != words.game.name:
        yield Paragraph(msg("Their game file was called “{name}”.", name=report.game.name))
    points = [Point(text) for text in report.differences]
    yield from people_notes.first_few(points, _DIFFERENCES_SHOWN, Points)
