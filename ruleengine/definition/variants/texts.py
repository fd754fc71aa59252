"""Keeps a base's texts from contradicting what a variant has changed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ruleengine.definition.variants.rows import rows_at
from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of, plain, text_of
from ruleengine.document.paths import Path, matching, replaced
from ruleengine.i18n import msg, problem
from ruleengine.syntax import TABLE_SECTIONS

_NUMBER = re.compile(r"\{[^{}]*\}|(?<![0-9])(?<![0-9][.,])([0-9]+)(?![.,]?[0-9])")


def stale_texts(bases: list[Mapping], game: Mapping) -> Iterator[Diagnostic]:
    """A warning for each changed number that a name or text of its row still spells out.

    `bases` are the games that the variants were applied to, the lowest first.
    """
    for section in TABLE_SECTIONS:
        for path, _ in matching(game, f"{section}.*.rows"):
            address = tuple(map(str, path))
            earlier = [rows_at(base, address) for base in bases]
            for name, row in rows_at(game, address).items():
                for part in ("name", "text"):
                    text = row.entries.get(part)
                    versions = (rows[name] for rows in earlier if name in rows)
                    same = (old for old in versions if _is_kept(old.entries.get(part), text))
                    first = next(same, row)
                    if text is not None and first is not row:
                        yield from _stale(name, part, first, row)


def _is_kept(old: Node | None, text: Node | None) -> bool:
    """Whether the text is the base's own, or a card list's unedited copy of it."""
    if old is None or text is None:
        return False
    return old is text or (text.place.cell is not None and plain(old) == plain(text))


def _stale(name: str, part: str, old: Mapping, row: Mapping) -> Iterator[Diagnostic]:
    text = row.entries[part]
    written = " ".join(map(text_of, entries_of(text).values() or [text]))
    # A number that is also in the id, as in `round_3`, only tells the row from others.
    spelt = set(_NUMBER.findall(written)) - set(
        re.findall("[0-9]+", name if part == "name" else "")
    )
    for column, cell in row.entries.items():
        was = old.entries.get(column)
        if not (isinstance(was, Scalar) and type(was.value) is int) or column == "copies":
            continue
        is_shown = re.search(rf"\{{[^{{}}]*\b{re.escape(column)}\b", written)
        if was.text in spelt and text_of(cell) != was.text and not is_shown:
            message = problem(
                "stale-text",
                "`{column}` is no longer {old}, but the `{part}` of `{name}` still says {old}",
                column=column,
                old=was.text,
                part=part,
                name=name,
            )
            hint = msg(
                "give this row a new `{part}`, in which `{{this.{column}}}` can stand for the "
                "number; the old one is at {place}",
                part=part,
                column=column,
                place=str(text.place),
            )
            yield Diagnostic(cell.place, message, hint, "warning")


def in_every_script(base: Mapping, variant: Mapping) -> Mapping:
    """The variant, with each text that it rewords in one form of a language given for the others.

    Otherwise a new name in `zh-Hans` would leave readers of `zh-Hant` with the base's old one.
    """
    known = {tag: entries_of(texts) for tag, texts in _translations(base).items()}
    if not known:
        return variant
    own = dict(_translations(variant))
    language = text_of(variant.entries.get("language") or base.entries.get("language")) or "en"
    changes: dict[Path, Node] = {}
    for path, text in _tagged_texts(variant.without("translations"), language, ()):
        source = text_of(text.entries[language])
        for tag, new in text.entries.items():
            for other in _outdated(known, source, tag, new) if tag != language else ():
                if other not in text.entries and source not in entries_of(own.get(other)):
                    changes[path] = text = text.with_entry(Scalar(other, new.place), new)
    variant = replaced(variant, changes)
    for tag, texts in _translations(variant).items():
        for source, new in entries_of(texts).items():
            for other in _outdated(known, source, tag, new) if source in known.get(tag, ()) else ():
                into = own.get(other, Mapping({}, texts.place))
                if isinstance(into, Mapping) and source not in into.entries:
                    assert isinstance(texts, Mapping)
                    own[other] = into.with_entry(texts.key(source), new)
    if not own:
        return variant
    return variant.with_entry(Scalar("translations", variant.place), Mapping(own, variant.place))


def _translations(game: Mapping) -> dict[str, Node]:
    """Those of the file, whether or not they are under `add`."""
    added = entries_of(entries_of(game.entries.get("add")).get("translations"))
    return added | entries_of(game.entries.get("translations"))


def _outdated(known: dict[str, dict[str, Node]], source: str, tag: str, new: Node) -> list[str]:
    """The other forms of the tag's language whose translation of `source` is now out of date."""
    language = tag.partition("-")[0].lower()
    related = [
        other
        for other, texts in known.items()
        if other.partition("-")[0].lower() == language and source in texts
    ]
    if any(text_of(known[other][source]) == text_of(new) for other in related):
        return []
    return [other for other in related if other != tag]


def _tagged_texts(node: Node, language: str, path: Path) -> Iterator[tuple[Path, Mapping]]:
    if isinstance(node, Sequence):
        for index, item in enumerate(node.items):
            yield from _tagged_texts(item, language, (*path, index))
    elif isinstance(node, Mapping):
        if isinstance(node.entries.get(language), Scalar):
            yield path, node
        else:
            for key, inner in node.entries.items():
                yield from _tagged_texts(inner, language, (*path, key))
