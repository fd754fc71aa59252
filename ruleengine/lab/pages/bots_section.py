"""Which bots played a study, why those, and how they did against search."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.i18n import Message, joined, msg, plural, quoted
from ruleengine.lab.measuring.measures import Summary
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Block, Group, Paragraph, TableBlock
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.playing.skill import Skill


def bots_note(words: PageWording, run: Run, main: Summary) -> Paragraph:
    """The last lines of a summary. `main` is any summary of the main bots' games."""
    said = [*_who(words, main), *(_why(words, run.skill) if run.skill else ()), common.RANGES]
    return Paragraph(common.sentences(*said), "fine")


def _who(words: PageWording, main: Summary) -> Iterator[Message]:
    if main.has_mixed_bots:
        yield msg("The bots, from seat A on: {bots}.", bots=words.names(map(words.bot, main.bots)))
    elif main.bots[0] == "random":
        yield msg("Random play can miss what good players would find.")
    elif words.is_skilled(main.bots[0]):
        if main.bots[0].partition("@")[0] == "trained":
            yield msg("The skilled bots taught themselves this game.")
        else:
            yield msg("Each skilled bot is a {bot}.", bot=words.bot(main.bots[0]))
    if main.trainings > 1:
        yield msg(
            "The figures allow for the differences between {n} separate trainings.",
            n=main.trainings,
        )


def _why(words: PageWording, skill: Skill) -> Iterator[Message]:
    match skill.reason:
        case "no_compiler":
            yield msg("Bots that teach themselves need a C compiler, and none was found.")
        case "interpreter":
            yield msg("Bots that teach themselves are not used with --engine interpreter.")
        case "no_time":
            yield msg("There was no time for bots to teach themselves. More --seconds allows it.")
        case "name_taken":
            yield msg(
                "Self-taught bots are not used, because a strategy in the game is named `trained`."
            )
        case "search_won":
            yield msg("Self-taught bots were tried, but search played better in the time given.")
    checks = [(check.share, check) for check in skill.checks if check.share]
    if checks and skill.search:
        share, best = max(checks, key=lambda pair: pair[0].value - pair[1].even_share)
        even = f"{best.even_share:.0%}"
        yield msg(
            "Against the self-taught bots, with {players}, a {search} won {share} of games. "
            "An equal player would win {even}.",
            search=words.bot(skill.search),
            share=words.inline(share),
            players=words.players(best.players),
            even=even,
        )
        if len(checks) > 1:
            yield msg("That was its best result in {n} tests.", n=len(checks))
        if all(check.edge and check.edge.high < 0 for check in skill.checks):
            yield msg("So the self-taught bots are stronger.")
        elif skill.reason == "trained_held":
            yield msg("These games were too few to say which kind of bot is stronger.")


def bots_section(words: PageWording, run: Run, main: Summary) -> Group:
    blocks: list[Block] = [
        Paragraph(text)
        for text in (
            msg("In random play, a bot picks any legal answer."),
            msg(
                "A self-taught bot learns by playing many games against itself. Two trainings can "
                "learn different habits."
            ),
            msg(
                "A search bot imagines the rest of the game before each answer. Each imagined game "
                "is one try, and more tries make it stronger."
            ),
        )
    ]
    blocks.append(
        Paragraph(
            common.sentences(*_who(words, main), *(_why(words, run.skill) if run.skill else ()))
        )
    )
    if skill := run.skill:
        blocks += _checks(words, skill)
        names = (
            list(dict.fromkeys(main.bots))
            if main.has_mixed_bots
            else skill.exact_names(main.players)
        )
        text = plural(
            "To use the same bot in another command, give --bots this name: {names}",
            "To use the same bots in another command, give --bots one of these names: {names}",
            len(names),
            names=joined(quoted(names)),
        )
        blocks.append(Paragraph(text, "fine"))
    about = msg(
        "Bots are not people. Each knows only what its seat may know. Trust a result most if it "
        "holds for both skilled bots and random play."
    )
    return common.section(msg("Which bots played?"), about, Group("", blocks))


def _checks(words: PageWording, skill: Skill) -> Iterator[TableBlock]:
    if skill.checks:
        headings = msg("Search wins against self-taught bots"), msg("An equal player would win")
        rows = [
            [words.players(c.players), words.measured("shared", c.share, 0), f"{c.even_share:.0%}"]
            for c in skill.checks
        ]
        yield TableBlock(["", *map(words, headings)], rows)
