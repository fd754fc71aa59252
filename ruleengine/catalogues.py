"""Brings the gettext catalogues up to date with the source.

python -m ruleengine.catalogues        after adding or changing a message
python -m ruleengine.catalogues de     starts `i18n/locales/de.po`, for a new language
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel.messages import Catalog, Message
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
_HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


class _ShortHeaderCatalog(Catalog):
    """Writes only the header fields that gettext uses. Babel fills the rest with placeholders."""

    def __iter__(self) -> Iterator[Message]:
        entries = super().__iter__()
        next(entries)
        fields = (f"{name}: {value}\n" for name, value in self.mime_headers if name in _HEADERS)
        yield Message("", "".join(fields))
        yield from entries


def template() -> Catalog:
    """Every message in the source, the page's scripts and the schemas, with its files."""
    found = Catalog(fuzzy=False)
    options = {"**.js": {"template_string": True, "parse_template_string": True}}
    for file, _, english, _, context in extract_from_dir(
        Path(__file__).parent, _READERS, options, _KEYWORDS
    ):
        found.add(english, locations=[(Path(file).as_posix(), 0)], context=context)
    for english in schema_texts():
        found.add(english, locations=[("schemas", 0)])
    return found


def update(path: Path, messages: Catalog) -> int:
    """Makes the file hold exactly `messages`, keeping the translations that it has for them.

    Returns how many are empty or fuzzy. Updating a file that is up to date changes no byte.
    """
    catalogue = _ShortHeaderCatalog(path.stem.replace("-", "_"), header_comment=f"# {path.stem}")
    if path.exists():
        with path.open("rb") as file:
            old = read_po(file)
        catalogue.header_comment, catalogue.mime_headers = old.header_comment, old.mime_headers
        for entry in old:
            if entry.id:
                catalogue[entry.id] = entry
    catalogue.update(messages, no_fuzzy_matching=True)
    with replacing_bytes(path) as file:
        write_po(
            file, catalogue, 100, sort_by_file=True, ignore_obsolete=True, include_lineno=False
        )
    return sum(entry.fuzzy or not any(entry.string or ()) for entry in catalogue)


def main(new_languages: Sequence[str]) -> None:
    messages, folder = template(), Path(LOCALES)
    for path in sorted({*folder.glob("*.po"), *(folder / f"{tag}.po" for tag in new_languages)}):
        print(f"{path.name}: {update(path, messages)} of {len(messages)} to translate")


if __name__ == "__main__":
    main(sys.argv[1:])
