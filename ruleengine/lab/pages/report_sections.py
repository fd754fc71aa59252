"""The balance report's sections: one for each question, with a card for each player count."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measures import Summary
from ruleengine.lab.pages import charts, common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, TableBlock
from ruleengine.lab.pages.choices_section import choices_blocks
from ruleengine.lab.pages.winning_section import winning_blocks
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report import (
    Duel,
    PlayerCountReport,
    Report,
    StrengthLevel,
)
from ruleengine.lab.tracing import STAGES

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
            return common.section(words, title, about, Paragraph(if_empty, "fine"))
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
            choices_blocks,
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
            *winning_blocks(words, report),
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
                "Bots are not people. {random} picks any legal answer, and {mcts} tries N "
                "imagined games before each answer, knowing only what its seat knows. Trust "
                "most what holds for both. Games that were cut off or stopped by a fault are "
                "counted as that, and are left out of all other figures. An edge that could be "
                "detected is one that would be found four times in five.",
                random=words.bots(["random"]),
                mcts=words.bots(["mcts:N"]),
            ),
        ),
    ]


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
            yield Paragraph(verdict, "fine")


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
        yield charts.curves(stages, lines, axis, 1 / count.players)
        yield table


def _skill(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    if count.ladder:
        labels, axis = [words.bots([duel.bot]) for duel in count.ladder], words.axis("seat")
        lines = {_heading(words, count.ladder[0]): [duel.share for duel in count.ladder]}
        mark = count.levels[-1].summary.even_share
        yield charts.intervals(labels, lines, axis, mark)
        yield _duels(words, count.ladder)
    if count.strategies:
        yield Group(msg_in("report", "Strategies"), [_duels(words, count.strategies)], "plain")


def _heading(words: PageWording, duel: Duel) -> str:
    return (
        words(msg("Wins against {bots}", bots=words.bots([duel.others])))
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
    rows = [
        [words.bots([bot]), *(cell(found.get((bot, other))) for other in others)] for bot in bots
    ]
    return TableBlock(["", *others], rows)


def _metrics(words: PageWording, count: PlayerCountReport) -> Iterator[Block]:
    table = common.figure_table(words, _columns(words, count), ["metric"], flagged=True)
    if table.rows:
        yield table
