"""A finding in words: what it comes to, its figures, and what to try next."""

from __future__ import annotations

from dataclasses import replace
from math import ceil

from ruleengine.i18n import Message, msg
from ruleengine.lab.measuring.measures import command
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import Point
from ruleengine.lab.pages.strength_section import piece_point
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.report.figures import Report
from ruleengine.lab.report.findings import WIN_RATES, Finding
from ruleengine.lab.statistics import NOTICEABLE_SHARE


def finding_point(words: PageWording, found: Finding, report: Report) -> Point:
    point = _stated(words, found, report)
    if found.standing == "unconfirmed":
        point = Point(point.text, title=_doubt(words, found))
    elif not found.is_main:
        point = replace(point, title=msg("In random play: {finding}", finding=point.title))
    flag = common.VARIES if found.changes_with_bots else ""
    return replace(point, fine=common.sentences(*_evidence(words, found), point.fine), flag=flag)


def _doubt(words: PageWording, found: Finding) -> Message:
    match found.kind:
        case "seat_ahead" | "seat_behind":
            return msg(
                "{side}: cannot tell yet whether it wins a fair share.",
                side=words.side(found.subject),
            )
        case "runaway":
            return msg("Cannot tell yet whether games are decided too early.")
        case "no_winner":
            return msg("Cannot tell yet whether too many games have no winner.")
        case "shared":
            return msg("Cannot tell yet whether too many games end in a tie.")
    return msg("Cannot tell yet whether this is real.")


def _evidence(words: PageWording, found: Finding) -> list[Message]:
    """Which games the figure comes from, and what other games said."""
    basis = words.basis(found.figure.games, found.bots)
    if found.kind in ("luck", "skill", "skill_payoff"):
        basis = words.games(found.figure.games)
    if found.players:
        basis = words.listed([words.players(found.players), basis])
    said = [msg("{sentence}.", sentence=basis)]
    if found.standing == "unconfirmed" or (found.confirmation and found.kind not in WIN_RATES):
        said.append(common.confirmed(found.standing != "unconfirmed"))
    if found.also:
        said.append(msg("Also with {counts} players.", counts=words.names(found.also)))
    if (other := found.other_figure) and (other.value or found.figure.value):
        bots = words.bots(found.other_bots)
        said.append(msg("With {bots}: {figure}.", bots=bots, figure=words.inline(other)))
    return said


def _stated(words: PageWording, found: Finding, report: Report) -> Point:
    figure = words.inline(found.figure)
    match found.kind:
        case "dominant_piece" | "dead_piece" | "weak_piece":
            return piece_point(words, found, report)
        case "fault" | "cut_off":
            return _unfinished(found, figure, report)
        case "seat_ahead" | "seat_behind":
            return _seat(words, found, figure)
        case "rare_ending" | "unseen_ending" | "shifting_ending":
            return _ending(words, found, figure)
        case "luck" | "skill" | "skill_payoff":
            return _skill(words, found, figure)
        case "seldom_taken" | "nearly_always_taken":
            return _choice(words, found, figure)
    return _outcome(words, found, figure)


def _tuning(words: PageWording, found: Finding, target: str) -> str:
    """The command that looks for options which meet the target, if there are options to vary."""
    game = words.game_for(found.players)
    specs = game.rules.get("options", {}).values()
    can_vary = any(
        isinstance(spec, dict) and ("values" in spec or {"min", "max"} <= set(spec))
        for spec in specs
    )
    return command("tune", game, "--target", target) if can_vary else ""


def _or_tune(advice: Message, code: str) -> Message:
    offer = msg("Or let `tune` look for better options:")
    return common.sentences(advice, offer) if code else advice


def _unfinished(found: Finding, figure: str, report: Report) -> Point:
    levels = (level for c in report.counts if c.players == found.players for level in c.levels)
    summaries = (games.summary for level in levels for games in (level, level.fresh) if games)
    examples = (e for summary in summaries for e in summary.examples if e.why == found.kind)
    code = next((example.code for example in examples), "")
    if found.kind == "fault":
        return Point(
            msg("A faulty rule stops {figure} of games.", figure=figure),
            title=msg("A rule has an error."),
            advice=msg("Fix this first. The command plays one of those games again."),
            code=code,
        )
    return Point(
        msg("{figure} of games were cut off at the length limit.", figure=figure),
        title=msg("Some games do not end."),
        advice=msg(
            "Watch one with this command. If it is only a long game, raise the limit with "
            "--max-answers."
        ),
        code=code,
    )


def _seat(words: PageWording, found: Finding, figure: str) -> Point:
    even, side = found.even_share or 0, words.side(found.subject)
    is_small = abs(found.figure.value - even) < NOTICEABLE_SHARE
    if found.kind == "seat_ahead":
        title = msg("{side} wins too often.", side=side)
        if is_small:
            title = msg("{side} has a small advantage.", side=side)
        advice = msg("Try giving the others a better start.")
    else:
        title = msg("{side} wins too rarely.", side=side)
        if is_small:
            title = msg("{side} has a small disadvantage.", side=side)
        advice = msg("Try giving it a better start.")
    text = msg(
        "It wins {figure} of games. A fair share is {even}.",
        figure=figure,
        even=words.even(even, found.sides),
    )
    if not found.is_main:
        return Point(text, title=title)
    if is_small:
        return Point(
            text, title=title, advice=msg("A difference this small may not need a change.")
        )
    target = f"seats <= {even + NOTICEABLE_SHARE:.0%}"
    if found.kind == "seat_behind":
        target = f"seats >= {even - NOTICEABLE_SHARE:.0%}"
    code = _tuning(words, found, target) if found.sides == found.players else ""
    return Point(text, title=title, advice=_or_tune(advice, code), code=code)


def _ending(words: PageWording, found: Finding, figure: str) -> Point:
    ending = words.word(found.subject)
    text = msg("{figure} of games end this way.", figure=figure)
    if found.kind == "shifting_ending":
        title = msg("Skilled play leads to the ending “{ending}” more often.", ending=ending)
        return Point(text, title=title)
    title = msg("The ending “{ending}” is rare.", ending=ending)
    if found.kind == "unseen_ending":
        title = msg("No game reached the ending “{ending}”.", ending=ending)
        return Point(msg("That is fine if it is only meant for very unusual games."), title=title)
    code = _tuning(words, found, f"ending.{found.subject} >= 10%")
    advice = msg("If you want it more often, make it easier to reach.")
    return Point(text, title=title, advice=_or_tune(advice, code), code=code)


def _skill(words: PageWording, found: Finding, figure: str) -> Point:
    if found.kind == "skill_payoff":
        gain = words.inline(found.figure, as_share=False, signed=True)
        text = msg(
            "In each game, a skilled bot's payoff is {gain} compared with a random player's.",
            gain=gain,
        )
        return Point(text, title=msg("Skill matters."))
    text = msg(
        "Against random players, a skilled bot wins {figure} of games. A fair share is {even}.",
        figure=figure,
        even=words.even(found.even_share or 0, found.sides),
    )
    if found.kind == "skill":
        return Point(text, title=msg("Skill matters."))
    advice = msg("If you want more skill, let players know more before they choose.")
    return Point(text, title=msg("Luck matters much more than skill."), advice=advice)


def _choice(words: PageWording, found: Finding, figure: str) -> Point:
    """The title names no answer: a card that is shunned at one question may be good at another."""
    text = msg(
        "At the question “{question}”, bots choose “{answer}” {figure} of the times that they can.",
        question=words.question(found.subject.partition("|")[0]),
        answer=words.answer(found.subject),
        figure=figure,
    )
    if found.kind == "seldom_taken":
        return Point(text, title=msg("An answer is almost never chosen."))
    return Point(text, title=msg("A question almost always gets the same answer."))


def _outcome(words: PageWording, found: Finding, figure: str) -> Point:
    match found.kind:
        case "no_winner":
            return Point(
                msg("Nobody wins in {figure} of games.", figure=figure),
                title=msg("Many games have no winner."),
                advice=msg("If you do not want so many, add a rule that picks a winner."),
            )
        case "shared":
            return Point(
                msg("The win is shared in {figure} of games.", figure=figure),
                title=msg("Many games end in a tie."),
                advice=msg("If you do not want so many, add a tie-breaker to the ending's `rank`."),
            )
        case "forced":
            return Point(
                msg("{figure} of questions have only one answer.", figure=figure),
                title=msg("Players often have no choice."),
            )
        case "together":
            return Point(
                "", title=msg("The players win together in {figure} of games.", figure=figure)
            )
        case "alone":
            return Point("", title=msg("The player wins {figure} of games.", figure=figure))
    assert found.kind == "runaway", found.kind
    even = found.even_share or 0
    code = _tuning(words, found, f"halfway_leader <= {ceil(50 * (1 + even))}%")
    return Point(
        msg(
            "Whoever leads halfway wins {figure} of games. A fair share is {even}.",
            figure=figure,
            even=words.even(even, found.sides),
        ),
        title=msg("Games are decided too early."),
        advice=_or_tune(msg("Try making the later turns worth more."), code),
        code=code,
    )
