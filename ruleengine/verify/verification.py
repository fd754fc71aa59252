"""All of `verify` for one game: the search, and then the culprit of each finding."""

from __future__ import annotations

from collections.abc import Mapping

from ruleengine.definition import Document
from ruleengine.language import option_specs
from ruleengine.verify.counterexamples.culprits import with_culprit
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.plans import Setup
from ruleengine.verify.fuzzing import fuzzer
from ruleengine.verify.fuzzing.budget import Budget

_SHORT_SEARCH = Budget(games=30, shrinks=False, is_native=False)


def verify(
    document: Document,
    seed: int,
    budget: Budget,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> fuzzer.Report:
    """Raises `UsageError` for players or options that the game does not allow."""

    def search(rules: Document, setup: Setup) -> list[Finding]:
        fixed: dict[str, object] = {
            name: spec.default for name, spec in option_specs(rules.root).items()
        }
        fixed |= dict(setup.options)
        return fuzzer.verify(rules, seed, _SHORT_SEARCH, setup.players, fixed).findings

    report = fuzzer.verify(document, seed, budget, players, options, lang)
    report.findings = [
        with_culprit(document, found, report.setups[0], lang, search) if report.setups else found
        for found in report.findings
    ]
    return report
