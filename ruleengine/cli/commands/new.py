"""`new`: a small game or a variant, ready to change."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path
from string import Template

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import extends, note, print_json, say
from ruleengine.diagnostics import DefinitionError, UsageError
from ruleengine.i18n import (
    msg,
)
from ruleengine.shell import command_line

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"|?*\\]|^[.-]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help=help_text(msg("the game's name, or a path for its file"))
    )
    parser.add_argument(
        "--from",
        dest="base",
        metavar="GAME",
        help=help_text(msg("start a variant of this: {game}", game=GAME)),
    )
    add_common(parser, "json")


def run(arguments: Namespace) -> int:
    from ruleengine.definition import schema_path

    title, path = _title_and_path(arguments.name)
    if os.path.lexists(path):
        raise UsageError(msg("`{path}` exists already: choose another name", path=path))
    if arguments.base is None:
        kind, text = "game", _filled("game", name=_quoted(title))
    else:
        kind, text = "variant", _variant(title, path, arguments.base)
    schema = path.with_name(schema_path(kind).name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
        _copy_schema(schema_path(kind), schema)
    except OSError as fault:
        failure = msg(
            "cannot write `{path}`: {reason}", path=fault.filename or path, reason=fault.strerror
        )
        raise UsageError(failure) from None
    if arguments.json:
        print_json({"file": str(path), "schema": str(schema), "extends": arguments.base})
        return 0
    say(
        msg(
            "Wrote {path}. Keep {schema} beside it, for your editor's help.",
            path=path,
            schema=schema.name,
        )
    )
    print()
    say("  " + command_line(["ruleengine", "play", str(path)]))
    say("  " + command_line(["ruleengine", "check", str(path), "--watch"]))
    return 0


def _title_and_path(name: str) -> tuple[str, Path]:
    """Splits `NAME` into the game's title and a path that is valid on every system."""
    from ruleengine.definition import YAML_SUFFIXES

    if any(
        unicodedata.category(c) in ("Cc", "Cs", "Cn", "Zl", "Zp") or c == "\ufffd" for c in name
    ):
        raise UsageError(msg("a game's name is one line of ordinary text"))
    folder, title = os.path.split(name.strip())
    stem, dot, suffix = title.rpartition(".")
    title, suffix = (
        (stem, dot + suffix) if f"{dot}{suffix}".lower() in YAML_SUFFIXES else (title, "")
    )
    if not title.strip(". "):
        raise UsageError(msg("give the game a name"))
    stem = _NOT_IN_FILE_NAMES.sub("_", title)
    stem = f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem
    return title, Path(folder, stem + (suffix or ".yaml"))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _filled(template: str, **values: str) -> str:
    text = (files("ruleengine.cli") / "templates" / f"{template}.yaml").read_text("utf-8")
    return Template(text).substitute(values).rstrip("\n") + "\n"


def _variant(title: str, path: Path, base_name: str) -> str:
    from ruleengine.cli.variant_examples import examples
    from ruleengine.definition import read_game, read_game_text
    from ruleengine.language import Compiler, check, player_counts

    base = read_game(base_name)
    base_title = Compiler(base).program().title.plain(None)
    about = msg("A variant of {title}.", title=base_title)
    values = {"name": _quoted(title), "about": _quoted(str(about))}
    # The new file's folder may not exist yet, so examples are tried beside the base.
    assert base.path is not None
    beside_base = str(base.path.with_name(f"{base.path.stem} variant.yaml"))
    trial = _filled("variant", **values, base=_quoted(base.path.name), examples="")
    players = player_counts(base.root)[1]

    def faults(lines: str) -> set[object]:
        """Two problems are equal if they have the same code and arguments, wherever they are."""
        return {d.message for d in check(read_game_text(trial + lines, beside_base), players)}

    inherited = faults("")

    def passes(lines: str) -> bool:
        try:
            return faults(lines) <= inherited
        except DefinitionError:
            return False

    named = _quoted(extends(base_name, path.parent))
    return _filled("variant", **values, base=named, examples=examples(base, passes))


def _copy_schema(source: Path, copy: Path) -> None:
    """A copy beside the game keeps working when the folder is moved or sent to someone."""
    try:
        with copy.open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError:
        if not copy.is_file() or copy.read_bytes() != source.read_bytes():
            note(
                msg(
                    "{copy} is kept, but differs from this version's: {source}",
                    copy=copy,
                    source=source,
                )
            )
