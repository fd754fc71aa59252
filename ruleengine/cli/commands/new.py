"""`new`: a small game or a variant, ready to change."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import extends, note, print_json, say
from ruleengine.cli.starter_words import starter_words
from ruleengine.cli.template_comments import COMMENTS
from ruleengine.diagnostics import DefinitionError, UsageError
from ruleengine.files import is_device_name, sync, sync_folder
from ruleengine.i18n import current_language, joined, msg, reason_of
from ruleengine.shell import command_line

if TYPE_CHECKING:
    from ruleengine.program.ir.model import Program

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"|?*\\]|^[.-]')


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
    parser.add_argument(
        "--workbook",
        action="store_true",
        help=help_text(msg("with --from: also write the game's cards as a workbook, to edit")),
    )
    add_common(parser, "json")


def run(arguments: Namespace) -> int:
    from ruleengine.definition import schema_path

    title, path = _title_and_path(arguments.name)
    if arguments.workbook and arguments.base is None:
        raise UsageError(msg("`--workbook` needs a game to start from: add `--from GAME`"))
    _refuse_existing([path])
    confirm = None
    if arguments.base is None:
        about = msg("Each turn, play a card or dig for a lucky one. The most points win.")
        text = _filled("game", name=_quoted(title), about=_quoted(str(about)), **starter_words())
        made = {path: text.encode()}
    elif arguments.workbook:
        made, confirm = _workbook_variant(title, path, arguments.base)
    else:
        made = {path: _variant(title, path, arguments.base).encode()}
    _refuse_existing(made)
    source = schema_path("game" if arguments.base is None else "variant")
    schema = path.with_name(source.name)
    # A copy beside the game keeps working when the folder is moved or sent to someone.
    if not os.path.lexists(schema):
        made[schema] = source.read_bytes()
    elif not schema.is_file() or schema.read_bytes() != source.read_bytes():
        note(
            msg(
                "{copy} is kept, but differs from this version's: {source}",
                copy=schema,
                source=source,
            )
        )
    _write_all(made, path.parent, confirm)
    workbook = path.with_suffix(".xlsx")
    if arguments.json:
        result = {"file": str(path), "schema": str(schema), "extends": arguments.base}
        if arguments.workbook:
            result |= {
                "workbook": str(workbook) if workbook in made else None,
                "files": list(map(str, made)),
            }
        print_json(result)
        return 0
    say(
        msg(
            "Wrote {path}. Keep {schema} beside it, for your editor's help.",
            path=path,
            schema=schema.name,
        )
    )
    if workbook in made:
        say(msg("Open {path}, change its cells, and save it.", path=workbook))
        kept = (file.relative_to(path.parent) for file in made if file not in (path, schema))
        others = list(dict.fromkeys(file.parts[0] for file in kept))
        say(msg("Keep these beside it too: {files}", files=joined(others)))
    print()
    say("  " + command_line(["ruleengine", "play", str(path)]))
    say("  " + command_line(["ruleengine", "check", str(path), "--watch"]))
    return 0


def _refuse_existing(paths: Iterable[Path]) -> None:
    for path in filter(os.path.lexists, paths):
        raise UsageError(msg("`{path}` exists already: choose another name", path=path))


def _write_all(made: dict[Path, bytes], folder: Path, confirm: Callable[[], None] | None) -> None:
    """Creates every file, and never replaces one. If that or `confirm` fails, all is undone."""
    path = folder
    try:
        with ExitStack() as undo:
            for parent in dict.fromkeys(each for path in made for each in reversed(path.parents)):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(parent.rmdir)
            for path, data in made.items():
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(data)
                    sync(file)
            if confirm:
                confirm()
            undo.pop_all()
        sync_folder(folder)
    except OSError as fault:
        failure = msg(
            "cannot write `{path}`: {reason}",
            path=fault.filename or path,
            reason=reason_of(fault),
        )
        raise UsageError(failure) from None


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
    stem = f"_{stem}" if is_device_name(stem) else stem
    return title, Path(folder, stem + (suffix or ".yaml"))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _filled(template: str, **values: str) -> str:
    text = (files("ruleengine.cli") / "templates" / f"{template}.yaml").read_text("utf-8")
    return Template(text).substitute(COMMENTS, **values).rstrip("\n") + "\n"


def _about(base: Program) -> str:
    """The variant's `about`, as YAML: in each of the base's languages, if it has several."""
    tags = base.languages if len(base.languages) > 1 else (current_language(),)
    texts = {t: msg("A variant of {title}.", title=base.title.plain(t)).text(t) for t in tags}
    return json.dumps(texts if len(tags) > 1 else texts[tags[0]], ensure_ascii=False)


def _variant(title: str, path: Path, base_name: str) -> str:
    from ruleengine.cli.variant_examples import examples
    from ruleengine.definition import read_game, read_game_text
    from ruleengine.language import Compiler, check, player_counts

    base = read_game(base_name)
    values = {"name": _quoted(title), "about": _about(Compiler(base).program())}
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


def _workbook_variant(
    title: str, path: Path, base_name: str
) -> tuple[dict[Path, bytes], Callable[[], None] | None]:
    """The variant, its workbook and any file of translations; and a check for once they exist."""
    from ruleengine.cli.workbook.contents import Contents
    from ruleengine.cli.workbook.pictures import KeptPictures
    from ruleengine.cli.workbook.round_trip import check_round_trip
    from ruleengine.cli.workbook.variant import sheet_lines, translations_file
    from ruleengine.cli.workbook.writer import workbook_bytes
    from ruleengine.definition import board_tables, read_game
    from ruleengine.language import Compiler

    base = read_game(base_name)
    program = Compiler(base).program(optimise=False)
    pictures = KeptPictures(base, program, path.parent)
    contents = Contents(pictures.game, program, board_tables(base.root), pictures.columns)
    for table in contents.left_out:
        note(
            msg(
                "`{table}` has no sheet: its rows are worked out from the options, the number of "
                "players or another table.",
                table=table,
            )
        )
    if not contents.sheets:
        note(msg("{game} has no rows to put in a workbook, so none is written.", game=base.name))
        return {path: _variant(title, path, base_name).encode()}, None
    workbook, named = path.with_suffix(".xlsx"), extends(base_name, path.parent)
    made = {workbook: workbook_bytes(contents.sheets)} | pictures.copies
    if contents.texts.translations:
        between = path.with_suffix(".translations.yaml")
        made[between], named = translations_file(contents, named).encode(), between.name
    text = _filled(
        "variant",
        name=_quoted(title),
        about=_about(program),
        base=_quoted(named),
        examples=sheet_lines(contents, pictures.game, workbook.name),
    )
    return {path: text.encode()} | made, partial(check_round_trip, program, path)
