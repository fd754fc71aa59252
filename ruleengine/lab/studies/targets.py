"""What a designer wants of a game, such as `seats <= 28%`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Game
from ruleengine.i18n import joined, msg
from ruleengine.lab.measuring.measures import Summary, is_share, names
from ruleengine.lab.statistics import Figure

_FORM = re.compile(r"\s*([^\s<>=]+)\s*(<=|>=|≤|≥|<|>)\s*(-?[0-9]+(?:\.[0-9]+)?)\s*(%?)\s*")
_TEAM = re.compile(r"team\.[A-Z]+(\+[A-Z]+)+")
_GROUPS = ("seat", "ending")
_UNKNOWN_MISS = 10.0


@dataclass(frozen=True)
class Target:
    measure: str
    at_least: bool
    bound: float
    is_named: bool = True
    """False for one of a group, such as `endings`."""

    def miss(self, value: float) -> float:
        """How far a value is on the wrong side of the bound. It is negative on the right side.

        The unit is 10 points for a share, and otherwise a fifth of the bound.
        """
        scale = 0.1 if is_share(self.measure) else max(abs(self.bound), 1) / 5
        return (self.bound - value if self.at_least else value - self.bound) / scale


@dataclass(frozen=True)
class Result:
    target: Target
    figure: Figure | None
    verdict: Literal["met", "missed", "cannot_tell"]


def read_targets(texts: Sequence[str], game: Game) -> list[Target]:
    return [target for text in texts for target in _read(text, names(game))]


def _read(text: str, measures: list[str]) -> Iterator[Target]:
    if not (found := _FORM.fullmatch(unicodedata.normalize("NFKC", text))):
        raise UsageError(
            msg('cannot read the target `{text}`: write it like "seats <= 28%"', text=text)
        )
    name, sign, number, percent = found.groups()
    groups = {f"{kind}s": [m for m in measures if m.startswith(f"{kind}.")] for kind in _GROUPS}
    groups |= {measure: [measure] for measure in measures}
    if _TEAM.fullmatch(name):  # Only games show who the teams are, so `applicable` checks it.
        groups[name] = [name]
    if name not in groups:
        whole = [measure for measure in measures if measure.partition(".")[2] == name]
        hint = msg("did you mean `{name}`?", name=whole[0]) if whole else suggestion(name, groups)
        raise UsageError(
            msg("there is no measure `{name}`: {hint}", name=name, hint=hint or joined(groups))
        )
    for measure in groups[name]:
        bound = float(number) / (100 if percent else 1)
        if is_share(measure) and not 0 <= bound <= 1:
            raise UsageError(
                msg(
                    "in `{text}`, `{name}` is a share: give it from 0% to 100%",
                    text=text,
                    name=name,
                )
            )
        if percent and not is_share(measure):
            raise UsageError(
                msg("in `{text}`, `{name}` is not a share: leave out the %", text=text, name=name)
            )
        yield Target(measure, sign[0] in ">≥", bound, measure == name)


def applicable(targets: Sequence[Target], as_it_is: Summary) -> list[Target]:
    """Drops the endings that a group target covers but the present options rule out.

    It does so only if they leave at least two endings. Raises `UsageError` for an unknown team.
    """
    teams = [name for name in as_it_is.figures if _TEAM.fullmatch(name)]
    for name in (target.measure for target in targets if _TEAM.fullmatch(target.measure)):
        if name not in teams and as_it_is.finished:
            hint = suggestion(name, teams) or msg("no seats were found to play as a team")
            raise UsageError(msg("there is no measure `{name}`: {hint}", name=name, hint=hint))
    endings = {name for name in as_it_is.figures if name.startswith("ending.")}
    if len(endings.difference(as_it_is.ruled_out)) < 2:
        return list(targets)
    return [t for t in targets if t.is_named or t.measure not in as_it_is.ruled_out]


def shortfall(targets: Sequence[Target], summary: Summary, as_it_is: Summary) -> float:
    """0 if every target is met with a standard error to spare, and every game finished.

    A trial has too few trainings to show their spread, so the error is then that of `as_it_is`.
    """
    total = _UNKNOWN_MISS * (1 - summary.finished / max(1, summary.games))
    for target in targets:
        if figure := summary.figures.get(target.measure):
            usual = as_it_is.figures.get(target.measure) if summary.trainings else None
            error = (usual or figure).error
            ends = figure.value - error, figure.value + error
            total += max(0, *map(target.miss, ends))
        else:
            total += _UNKNOWN_MISS
    return total


def judge(target: Target, summary: Summary) -> Result:
    """A target is met or missed only if the whole interval is on one side of its bound."""
    if (figure := summary.figures.get(target.measure)) is None:
        return Result(target, None, "cannot_tell")
    best, worst = sorted(map(target.miss, (figure.low, figure.high)))
    return Result(target, figure, "met" if worst <= 0 else "missed" if best > 0 else "cannot_tell")
