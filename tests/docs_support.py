"""Reads the examples in the manual's pages."""

import re
import shlex
from pathlib import Path

from helpers import play_randomly

from ruleengine.language import player_counts
from ruleengine.loading import build

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(name, kind="yaml"):
    return re.findall(rf"```{kind}\n(.*?)```", page(name), re.S)


def commands(text):
    """The arguments of each line that starts with `$ ruleengine`."""
    return [shlex.split(line) for line in re.findall(r"^\$ ruleengine (.*)", text, re.M)]


def section(name, heading):
    """A page's text from that heading to the next one."""
    return re.search(rf"^#+ {heading}\n(.*?)(?=^#+ |\Z)", page(name), re.M | re.S)[1]


def tables(text):
    """Each Markdown table, as a list of rows that map its headings to their cells."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        headings, _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        found.append([dict(zip(headings, row, strict=True)) for row in rows])
    return found


def plays(document):
    for players in player_counts(document.root)[0]:
        game = build(document, players, lang="en")
        for seed in range(5):
            for state in play_randomly(game.start(seed), seed):
                state.view(0)
            assert state.story(0)[-1].startswith("Game over")
