"""The games and schemas that ship with the package."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def _data_folder(name: str) -> Path:
    # Some other package's `games` folder may sit beside an installed wheel.
    in_checkout = (_PACKAGE.parent / "schemas" / "game.schema.json").is_file()
    return _PACKAGE.parent / name if in_checkout else _PACKAGE / "_bundled" / name


def bundled_games() -> dict[str, Path]:
    """Each bundled game by its name, and then each bundled variant."""
    games = _data_folder("games")
    return {
        path.stem: path
        for folder in (games, games / "variants")
        for path in sorted(folder.glob("*.yaml"))
    }


def bundled_rulebook(name: str) -> Path | None:
    """The book that a bundled game or variant calls `name`, for a copy of that game's file."""
    books = _data_folder("games") / "rulebooks"
    known = {
        f"{up}rulebooks/{path.name}": path for path in books.glob("*.md") for up in ("", "../")
    }
    return known.get(name)


def schema_path(name: str) -> Path:
    """The file of a schema, named as `game` or as `game.schema.json`."""
    return _data_folder("schemas") / f"{name.removesuffix('.schema.json')}.schema.json"
