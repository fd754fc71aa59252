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

from ruleengine.cli.arguments import GAME_HELP, add_common
from ruleengine.cli.common import extends, note, print_json
from ruleengine.diagnostics import DefinitionError, UsageError, printable

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"|?*\\]|^[.-]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the game's name, or a path for its file")
    parser.add_argument(
        "--from", dest="base", metavar="GAME", help=f"start a variant of this: {GAME_HELP}"
    )
    add_common(parser, "json")


def run(arguments: Namespace) -> int:
    from ruleengine.definition import schema_path

    title, path = _title_and_path(arguments.name)
    if os.path.lexists(path):
        raise UsageError(f"`{path}` exists already: choose another name")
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
        raise UsageError(f"cannot write `{fault.filename or path}`: {fault.strerror}") from None
    if arguments.json:
        print_json({"file": str(path), "schema": str(schema), "extends": arguments.base})
        return 0
    typed = str(path) if re.fullmatch(r"[\w./\\-]+", str(path)) else f'"{path}"'
    print(printable(f"Wrote {path}. Keep {schema.name} beside it, for your editor's help."))
    print(printable(f"\n  ruleengine play {typed}\n  ruleengine check {typed} --watch"))
    return 0


def _title_and_path(name: str) -> tuple[str, Path]:
    """The file gets a name that any system can hold, so that it can be shared."""
    from ruleengine.definition.files import YAML_SUFFIXES

    if any(
        unicodedata.category(c) in ("Cc", "Cs", "Cn", "Zl", "Zp") or c == "\ufffd" for c in name
    ):
        raise UsageError("a game's name is one line of ordinary text")
    folder, title = os.path.split(name.strip())
    stem, dot, suffix = title.rpartition(".")
    title, suffix = (
        (stem, dot + suffix) if f"{dot}{suffix}".lower() in YAML_SUFFIXES else (title, "")
    )
    if not title.strip(". "):
        raise UsageError("give the game a name")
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
    values = {"name": _quoted(title), "about": _quoted(f"A variant of {base_title}.")}
    # The new file's folder may not exist yet, so examples are tried beside the base.
    assert base.path is not None
    beside_base = str(base.path.with_name(f"{base.path.stem} variant.yaml"))
    trial = _filled("variant", **values, base=_quoted(base.path.name), examples="")
    players = player_counts(base.root)[1]

    def faults(lines: str) -> set[str]:
        return {str(d.message) for d in check(read_game_text(trial + lines, beside_base), players)}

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
            note(f"{copy} is kept, but differs from this version's: {source}")
