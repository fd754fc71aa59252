"""Brings the gettext catalogues up to date with the source.

python -m ruleengine.catalogues        after adding or changing a message
python -m ruleengine.catalogues de     starts `i18n/locales/de.po`, for a new language
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from ruleengine.definition import schema_texts
from ruleengine.files import replacing_bytes
from ruleengine.i18n.catalogue import LOCALES

_READERS = [("**.py", "python"), ("**.js", "javascript")]
_KEYWORDS = {
    "msg": (1,),
    "plural": (1, 2),
    **dict.fromkeys(("msg_in", "msgIn", "problem"), ((1, "c"), 2)),
}


def template() -> Catalog:
    """Every message in the source, the page's scripts and the schemas, with its files."""
    found = Catalog(project="ruleengine", header_comment="# The program's own words.", fuzzy=False)
    options = {"**.js": {"template_string": True, "parse_template_string": True}}
    for file, _, english, _, context in extract_from_dir(
        Path(__file__).parent, _READERS, options, _KEYWORDS
    ):
        found.add(english, locations=[(Path(file).as_posix(), 0)], context=context)
    for english in schema_texts():
        found.add(english, locations=[("schemas", 0)])
    return found


def update(path: Path, messages: Catalog) -> int:
    """Adds new messages and drops those that are gone. Gives how many lack a translation."""
    if path.exists():
        with path.open("rb") as file:
            catalogue = read_po(file)
    else:
        catalogue = Catalog(
            path.stem.replace("-", "_"), header_comment=f"# {path.stem}", fuzzy=False
        )
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    with replacing_bytes(path) as file:
        write_po(
            file, catalogue, 100, sort_by_file=True, ignore_obsolete=True, include_lineno=False
        )
    return sum(not any(entry.string or ()) for entry in catalogue)


def main(new_languages: Sequence[str]) -> None:
    messages, folder = template(), Path(LOCALES)
    for path in sorted({*folder.glob("*.po"), *(folder / f"{tag}.po" for tag in new_languages)}):
        print(f"{path.name}: {update(path, messages)} of {len(messages)} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
