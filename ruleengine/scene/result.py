"""The reasons for a result, as the page shows them."""

from __future__ import annotations

from typing import Any

from msgspec import to_builtins

from ruleengine.engine.explanation import Explanation


def explained(explanation: Explanation) -> dict[str, Any]:
    """`marked` has the ids of the cells in winning lines. If each has a grid, it is a winner's."""
    owners = ["", *(f":{each.seat}" for each in explanation.standings if each.is_winner)]
    marked = [
        f"grid:{line.grid}{owner}/{cell}"
        for line in explanation.lines
        for owner in owners
        for cell in line.cells
    ]
    fields = ("headline", "sentences", "headings", "standings", "notes", "lines")
    return {name: to_builtins(getattr(explanation, name)) for name in fields} | {"marked": marked}
