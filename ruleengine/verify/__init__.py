"""Evidence that the rules say what was meant: scenarios, coverage, mutation testing and fuzzing.

Other packages import these names. Each is loaded on first use, since pytest imports this package
in every project and the fuzzer needs Hypothesis, which is slow to import.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ruleengine.verify.counterexamples.findings import Finding, Note
    from ruleengine.verify.coverage.collector import Coverage
    from ruleengine.verify.fuzzing.budget import Budget
    from ruleengine.verify.fuzzing.fuzzer import Report
    from ruleengine.verify.mutation.runner import Judge, MutationReport, Verdict, try_mutants
    from ruleengine.verify.scenarios.reading import (
        ScenarioFile,
        find_scenarios,
        read_scenarios,
        scenario_path,
    )
    from ruleengine.verify.scenarios.running import run_all
    from ruleengine.verify.trials import play_trials
    from ruleengine.verify.verification import verify

__all__ = [
    "Budget",
    "Coverage",
    "Finding",
    "Judge",
    "MutationReport",
    "Note",
    "Report",
    "ScenarioFile",
    "Verdict",
    "find_scenarios",
    "play_trials",
    "read_scenarios",
    "run_all",
    "scenario_path",
    "try_mutants",
    "verify",
]

_NAMES_BY_MODULE = {
    "counterexamples.findings": ("Finding", "Note"),
    "coverage.collector": ("Coverage",),
    "fuzzing.budget": ("Budget",),
    "fuzzing.fuzzer": ("Report",),
    "mutation.runner": ("Judge", "MutationReport", "Verdict", "try_mutants"),
    "scenarios.reading": ("ScenarioFile", "find_scenarios", "read_scenarios", "scenario_path"),
    "scenarios.running": ("run_all",),
    "trials": ("play_trials",),
    "verification": ("verify",),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
