"""The page of `tune`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measuring.measures import is_share
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    Point,
    TableBlock,
    Verdict,
)
from ruleengine.lab.pages.bots_section import bots_note, bots_section
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.runs import Run
from ruleengine.lab.studies.targets import Result, Target
from ruleengine.lab.studies.tuning import Tuning
from ruleengine.shell import command_line

_TRIALS_SHOWN = 10


def _target(words: PageWording, target: Target) -> str:
    bound = f"{target.bound * 100:g}%" if is_share(target.measure) else f"{target.bound:g}"
    return f"{words.measure(target.measure)} {'≥' if target.at_least else '≤'} {bound}"


def _outcome(result: Result) -> Message:
    if result.verdict == "cannot_tell":
        return msg("cannot tell yet")
    return msg_in("verdict", "met") if result.verdict == "met" else msg_in("verdict", "missed")


def _verdict(words: PageWording, found: Tuning, request: Request, variant: Path | None) -> Verdict:
    best, text = "", common.sentences()
    if found.trials:
        best = words.settings(found.trials[0].settings)
        text = msg("The best of {n} tried: {settings}.", settings=best, n=len(found.trials))
    if found.confirmation is None or variant is None:
        return Verdict(
            Point(text, title=msg("The search was stopped before it had an answer.")), "unsure"
        )
    if found.is_confirmed:
        title = msg("Your targets are met with {settings}.", settings=best)
        if found.trials[0].settings == found.defaults:
            title = msg("The game already meets your targets.")
        advice = msg(
            "This setting is saved as a variant. To check the rest of its balance, run a report:"
        )
        code = command_line(["ruleengine", "report", str(variant)])
        return Verdict(Point(text, title=title, advice=advice, code=code), "good")
    if found.confirmation.finished < found.confirmation.games:
        title = msg("With the best setting, some games do not finish.")
        return Verdict(Point(text, title=title), "bad")
    if any(result.verdict == "missed" for result in found.results):
        title = msg("No setting was found that meets all your targets.")
        advice = msg("Try more values with --vary, more --trials, or an easier target.")
        return Verdict(Point(text, title=title, advice=advice), "bad")
    title = msg("Cannot tell yet whether your targets are met.")
    return Verdict(Point(text, title=title, advice=common.play_more(request)), "unsure")


def tuning_page(
    words: PageWording,
    run: Run,
    found: Tuning,
    targets: Sequence[Target],
    stand_ins: int,
    request: Request,
    variant: Path | None,
) -> Page:
    """`variant` is the file that was written, if one was."""
    summary: list[Block] = [_verdict(words, found, request, variant)]
    if confirmed := found.confirmation:
        basis = common.basis(words, confirmed)
        rows = [
            [
                _target(words, result.target),
                words.cell(result.figure, is_share(result.target.measure)),
                words(_outcome(result)),
            ]
            for result in found.results
        ]
        summary.append(
            TableBlock([words(msg_in("report", "Target")), words(msg("In new games")), ""], rows)
        )
        about = msg("The best setting was tested again in new games: {basis}.", basis=basis)
        summary.append(Paragraph(about, "fine"))
    played = {words.settings(found.defaults): found.as_it_is}
    played |= {words.settings(trial.settings): trial.summary for trial in found.trials}
    summary += common.unfinished(
        words, played | ({words(msg("In new games")): confirmed} if confirmed else {})
    )
    if left_out := [words.measure(t.measure) for t in targets if t not in found.targets]:
        text = msg(
            "Left out of `endings`, because it is not possible with the present options: "
            "{measures}. To aim for it, give a target for `ending.NAME`.",
            measures=words.names(left_out),
        )
        summary.append(Paragraph(text, "warning"))
    if run.is_stopped:
        summary.append(Paragraph(msg("No variant was written."), "warning"))
    summary += common.cautions(run, stand_ins)
    summary.append(bots_note(words, run, found.as_it_is))
    tried = {
        words.settings(trial.settings): trial.summary for trial in found.trials[:_TRIALS_SHOWN]
    }
    kinds = ["team"] * any(common.is_of_kind(target.measure, "seat") for target in targets)
    kinds += [target.measure.partition(".")[0] for target in targets] + ["cut_off", "fault"]
    table = Group("", [common.settings_table(words, tried, kinds)])
    sections = [
        common.section(
            msg("The best settings"),
            msg(
                "These settings were picked for their good figures, so some of that is luck. "
                "Trust the figures at the top, which come from new games."
            ),
            Paragraph(common.SAME_DEALS, "fine"),
            table,
        ),
        bots_section(words, run, found.as_it_is),
    ]
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Tuning"), run),
        words.lang,
        summary,
        sections,
    )
