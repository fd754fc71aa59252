"""Which language a command speaks: from `--lang`, the user's locale and its games."""

from __future__ import annotations

from argparse import Namespace
from contextlib import suppress
from typing import TYPE_CHECKING

from ruleengine.i18n.negotiation import chinese_script, chinese_tags, is_chinese, one_script
from ruleengine.i18n.user_locale import user_language

if TYPE_CHECKING:
    from pathlib import Path  # Importing it would slow `--help`.

_GAME_ARGUMENTS = ("game", "games", "a", "b", "base")
_RECORD_ARGUMENTS = ("file", "resume")


def wanted_language(asked: str | None) -> str | None:
    """`--lang`, or else the user's language. A plain `zh` takes a Chinese locale's script."""
    if not asked:
        return user_language()
    if is_chinese(asked) and not chinese_script(asked):
        return chinese_script(user_language()) or asked
    return asked


def spoken_language(wanted: str | None, arguments: Namespace) -> str | None:
    """The wanted language. For Chinese, it is the one script that suits the command's games."""
    if wanted is None or not is_chinese(wanted):
        return wanted
    games = [_tags_of_game(game) for game in _values(arguments, _GAME_ARGUMENTS)]
    records = [_tags_of_record(file) for file in _values(arguments, _RECORD_ARGUMENTS)]
    return one_script(wanted, games or records)


def _values(arguments: Namespace, names: tuple[str, ...]) -> list[str]:
    given = filter(None, (getattr(arguments, name, None) for name in names))
    return [str(one) for value in given for one in (value if isinstance(value, list) else [value])]


def _tags_of_game(game: str) -> list[str]:
    """Never raises, since the command reports any fault. A faulty game's sound files count."""
    from ruleengine.definition import YAML_SUFFIXES, plain, read_game, read_yaml
    from ruleengine.diagnostics import DefinitionError

    paths: list[Path] = []
    with suppress(DefinitionError):
        return chinese_tags([plain(read_game(game, paths.append).root)])
    files = []
    for path in reversed(paths):
        if path.suffix in YAML_SUFFIXES:
            with suppress(DefinitionError):
                files.append(plain(read_yaml(path)[0]))
    return chinese_tags(files)


def _tags_of_record(file: str) -> list[str]:
    from ruleengine.diagnostics import DefinitionError
    from ruleengine.records import read_record

    with suppress(DefinitionError):
        return chinese_tags([read_record(file)["rules"]])
    return []
