"""The YAML that goes with a workbook."""

from __future__ import annotations

import json
import textwrap
from typing import Any

import yaml

from ruleengine.cli.workbook.contents import Contents
from ruleengine.i18n import Message, msg


def comment(message: Message, indent: str = "") -> str:
    lines = textwrap.wrap(str(message), 96 - len(indent), break_long_words=False)
    return "".join(f"{indent}# {line}\n" for line in lines)


def sheet_lines(contents: Contents, game: dict[str, Any], workbook: str) -> str:
    """The lines of a variant that take each table's rows from its sheet in the file `workbook`."""
    about = msg(
        "The rows are in {file}. Change a cell, or add or delete a row, and save.", file=workbook
    )
    text, section = "\n" + comment(about), None
    removed: dict[str, dict[str, list[str]]] = {}
    for sheet in contents.sheets:
        if sheet.section != section:
            text += f"{(section := sheet.section)}:\n"
        source = _yaml({sheet.table: {"from": workbook, "sheet": sheet.title}})
        text += textwrap.indent(source, "  ")
        table = game[sheet.section][sheet.table]
        if "every" in table:
            removed.setdefault(sheet.section, {})[sheet.table] = [
                key for key in ("every", "except") if key in table
            ]
        if "stand_in" in table:
            how = msg("These are stand-ins. Once the real values are in, delete the `# ` below.")
            text += comment(how, "    ") + "    # stand_in: []\n"
    if removed:
        why = msg("The sheet lists the rows that `every` used to make.")
        text += "\n" + comment(why) + _yaml({"remove": removed})
    return text


def translations_file(contents: Contents, base: str) -> str:
    """A variant of `base` that holds the other languages of the workbook's texts.

    It is a file apart so that the designer's own variant stays short, and so that a translation
    which an edit has left unused is not reported there.
    """
    about = msg(
        "The workbook's texts in the game's other languages. A text that you change there is "
        "shown as you typed it, in every language. You need not edit this file."
    )
    extends = f"extends: {json.dumps(base, ensure_ascii=False)}\n"
    return comment(about) + extends + _yaml({"translations": contents.texts.translations})


def _yaml(data: object) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10_000)
