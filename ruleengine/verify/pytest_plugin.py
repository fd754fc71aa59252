"""Lets pytest collect `scenarios/*.yaml`, with one test for each scenario.

Pytest imports this in every project, so the engine is imported only once such a file is found.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ruleengine.verify.scenarios.reading import Scenario

_SCENARIOS_KEY = re.compile(rb"^(?:\xef\xbb\xbf)?scenarios *:", re.MULTILINE)
_NAMES_A_GAME = re.compile(rb"^(?:\xef\xbb\xbf)?game *:", re.MULTILINE)
_GAME_KEY = re.compile(rb"^(?:\xef\xbb\xbf)?(?:play|extends) *:", re.MULTILINE)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Other tools have scenario files too, so ours must have a game beside it, or name one."""
    if file_path.suffix not in (".yaml", ".yml"):
        return None
    text = _read(file_path)
    if not _SCENARIOS_KEY.search(text):
        return None
    beside = file_path.parent.name == "scenarios" and _read(file_path.parents[1] / file_path.name)
    if (beside and _GAME_KEY.search(beside)) or (_NAMES_A_GAME.search(text) and b"script" in text):
        return ScenariosFile.from_parent(parent, path=file_path)
    return None


class ScenariosFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from ruleengine.diagnostics import DefinitionError
        from ruleengine.verify.scenarios.reading import find_scenarios, read_scenarios

        try:
            scenarios = read_scenarios(*find_scenarios(self.path))
        except DefinitionError as fault:
            raise self.CollectError(str(fault)) from None
        for scenario in scenarios:
            yield ScenarioTest.from_parent(self, name=scenario.name, scenario=scenario)


class ScenarioTest(pytest.Item):
    def __init__(self, *, scenario: Scenario, **settings: Any) -> None:
        super().__init__(**settings)
        self.scenario = scenario
        self.extra_keyword_matches.update(scenario.rules)

    def runtest(self) -> None:
        from ruleengine.verify.scenarios.running import run_all

        for _, faults in run_all([self.scenario]):
            if faults:
                pytest.fail("\n".join(map(str, faults)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.place.line - 1, self.name
