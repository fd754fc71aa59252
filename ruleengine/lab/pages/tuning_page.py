"""The page of `tune`."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.i18n import Message, msg, msg_in
from ruleengine.lab.measures import is_share
from ruleengine.lab.pages import common
from ruleengine.lab.pages.blocks import (
    Block,
    Group,
    Page,
    Paragraph,
    TableBlock,
)
from ruleengine.lab.pages.wording import PageWording
from ruleengine.lab.runs import Run
from ruleengine.lab.targets import Result, Target
from ruleengine.lab.tuning import Tuning

_TRIALS_SHOWN = 10


def _target(words: PageWording, target: Target) -> str:
    bound = f"{target.bound * 100:g}%" if is_share(target.measure) else f"{target.bound:g}"
    return f"{words.measure(target.measure)} {'≥' if target.at_least else '≤'} {bound}"


def _verdict(result: Result) -> Message:
    if result.verdict == "cannot_tell":
        return msg("cannot tell yet")
    return msg_in("verdict", "met") if result.verdict == "met" else msg_in("verdict", "missed")


def tuning_page(
    words: PageWording, run: Run, found: Tuning, targets: Sequence[Target], stand_ins: int
) -> Page:
    summary: list[Block] = []
    if found.trials:
        best = words.settings(found.trials[0].settings)
        summary.append(
            Paragraph(msg("The best of {n} tried: {settings}", settings=best, n=len(found.trials)))
        )
    if confirmed := found.confirmation:
        basis = common.basis(words, confirmed)
        rows = [
            [
                _target(words, result.target),
                words.cell(result.figure, is_share(result.target.measure)),
                words(_verdict(result)),
            ]
            for result in found.results
        ]
        summary.append(Paragraph(msg("Tested again on fresh seeds: {basis}.", basis=basis), "fine"))
        summary.append(
            TableBlock([words(msg_in("report", "Target")), words(msg("On fresh seeds")), ""], rows)
        )
    played = {words.settings(found.defaults): found.as_it_is}
    played |= {words.settings(trial.settings): trial.summary for trial in found.trials}
    summary += common.unfinished(
        words, played | ({words(msg("On fresh seeds")): confirmed} if confirmed else {})
    )
    if left_out := [words.measure(t.measure) for t in targets if t not in found.targets]:
        basis = words.basis(found.as_it_is.finished, found.as_it_is.bots)
        text = words(
            msg(
                "Left out of `endings`, as none of {basis} ended that way with the present "
                "options: {measures}. A target for `ending.NAME` brings one in.",
                measures=words.listed(left_out),
                basis=basis,
            )
        )
        summary.append(Paragraph(text, "warning"))
    if run.is_stopped:
        summary.append(Paragraph(msg("No variant was written."), "warning"))
    summary += common.cautions(words, run, stand_ins)
    tried = {
        words.settings(trial.settings): trial.summary for trial in found.trials[:_TRIALS_SHOWN]
    }
    kinds = [target.measure.partition(".")[0] for target in targets] + ["cut_off", "fault"]
    about = Paragraph(
        msg(
            "Each row is played by {bots} bots, on matched seeds.",
            bots=words.bots(found.as_it_is.bots),
        ),
        "fine",
    )
    table = Group("", [common.settings_table(words, tried, kinds)])
    sections = [
        common.section(
            words,
            msg("The best trials"),
            msg(
                "These figures flatter, because they were picked as the best. Trust the ones on"
                " fresh seeds."
            ),
            about,
            table,
        )
    ]
    return Page(
        words.game.title,
        common.subtitle(words, msg_in("report", "Tuning"), run),
        words.lang,
        summary,
        sections,
    )
