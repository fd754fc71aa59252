"""`list`: the bundled games and variants."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ruleengine.cli.arguments import add_common
from ruleengine.cli.common import print_json, print_table
from ruleengine.diagnostics import DefinitionError
from ruleengine.i18n import (
    msg_in,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_common(parser, "players", "json")


def run(arguments: Namespace) -> int:
    from ruleengine.definition import bundled_games

    games, status = [], 0
    for name, path in bundled_games().items():
        try:
            game = _described(name, path, arguments.lang)
        except DefinitionError as fault:
            print(fault, file=sys.stderr)
            status = 1
            continue
        if arguments.players is None or arguments.players in game["players"]:
            games.append(game)
    if arguments.json:
        print_json({"games": games})
        return status
    columns = (msg_in("column", "players"), msg_in("column", "about"))
    print_table((msg_in("column", "game"), *columns), [_row(g) for g in games if not g["extends"]])
    if variants := [_row(game) for game in games if game["extends"]]:
        print()
        print_table((msg_in("column", "variant"), *columns), variants)
    return status


def _described(name: str, path: Path, lang: str | None) -> dict[str, Any]:
    from ruleengine.definition import read_game, read_yaml
    from ruleengine.document.nodes import entries_of, items_of, text_of
    from ruleengine.language import player_counts
    from ruleengine.sheet.texts import Texts

    root = read_game(path).root
    texts = Texts(root, lang)
    extends = items_of(entries_of(read_yaml(path)[0]).get("extends"))
    return {
        "game": name,
        "title": texts.text(root.entries["name"]),
        "players": list(player_counts(root)[0]),
        "about": texts.text(root.entries.get("about")),
        "extends": Path(text_of(extends[0])).stem if extends else None,
        "file": str(path),
    }


def _row(game: dict[str, Any]) -> tuple[str, str, str]:
    from ruleengine.language import has_gaps

    counts = game["players"]
    is_range = len(counts) > 1 and not has_gaps(counts)
    players = f"{counts[0]}-{counts[-1]}" if is_range else ", ".join(map(str, counts))
    about = game["title"]
    if game["about"]:
        about = str(msg_in("sheet", "{label}: {text}", label=about, text=game["about"]))
    return game["game"], players, about
