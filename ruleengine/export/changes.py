"""What must be printed, and what must be taken out, to bring an earlier export up to date.

Components are matched by what is printed on them, so a new id or a new order changes nothing.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple, replace

from ruleengine.diagnostics import UsageError
from ruleengine.export.box.versions import digest, face_digest, front_digest
from ruleengine.export.manifest import Entry, Manifest
from ruleengine.export.model import POKER, Board, Component, Inventory, Size
from ruleengine.export.parts import PART_OF_FORM
from ruleengine.export.sizes import size_in_words
from ruleengine.i18n import Message, best_language, msg, plural
from ruleengine.rulebook.model import AID, Book

_MOST_LISTED = 5
"""When all of a group is to be taken out and it has more entries than this, they are not listed."""


class Changes(NamedTuple):
    box: Inventory
    """Only what is to be printed."""
    manifest: Manifest
    """All that is on the table afterwards."""
    to_take_out: list[Entry]
    texts: set[str]
    """Those of `rules` and `aids` that differ from the printed ones."""
    told: list[Message]

    @property
    def is_empty(self) -> bool:
        return not (self.box.components or self.box.boards or self.to_take_out or self.texts)


def manifest_of(
    box: Inventory,
    card_size: Size | None,
    save_ink: bool,
    book: Book | None,
    parts: Collection[str],
) -> Manifest:
    texts = {"rules": book.sections, "aids": book.with_inner(AID)} if book else {}
    return Manifest(
        game=box.name,
        title=box.base_title,
        lang=box.lang,
        card_size=astuple(card_size or POKER),
        save_ink=save_ink,
        entries=tuple(_entry(each, box) for each in _things(box)),
        texts={part: digest(sections) for part, sections in texts.items() if part in parts},
    )


def _things(box: Inventory) -> list[Component | Board]:
    return [*box.components, *box.boards]


def _entry(thing: Component | Board, box: Inventory) -> Entry:
    size = float(thing.size.width), float(thing.size.height)
    if isinstance(thing, Board):
        face = face_digest(thing.face, box.icons)
        return Entry("boards", thing.name, thing.name, "", thing.copies, size, face)
    return Entry(
        PART_OF_FORM[thing.form],
        box.groups[thing.group],
        thing.name,
        thing.front["version"],
        thing.copies,
        size,
        front_digest(thing, box.icons),
        face_digest(thing.back, box.icons) if thing.hides_its_front else "",
        not thing.kind,
    )


def check_comparable(earlier: Manifest, now: Manifest, path: Path) -> None:
    """Raises `UsageError` unless pieces of the one can join those of the other."""
    if earlier.game != now.game and earlier.title != now.title:
        raise UsageError(
            msg(
                "`{path}` is an export of {other}, and not of {game}.",
                path=path,
                other=earlier.title,
                game=now.title,
            )
        )
    fronts = {entry.front for entry in earlier.entries}
    is_alike = any(entry.front in fronts for entry in now.entries)
    if earlier.lang != now.lang and not (is_alike and best_language(now.lang, [earlier.lang])):
        raise UsageError(
            msg(
                "`{path}` is in another language. Add `--lang {lang}`, or leave out --since to "
                "export everything.",
                path=path,
                lang=earlier.lang,
            )
        )
    if earlier.card_size != now.card_size and any(e.size == now.card_size for e in now.entries):
        width, height = earlier.card_size
        raise UsageError(
            msg(
                "the cards in `{path}` are {size} mm. Add `--card-size {flag}`, or leave out "
                "--since to export everything.",
                path=path,
                size=size_in_words(Size(width, height)),
                flag=f"{width:g}x{height:g}",
            )
        )


def changes(
    box: Inventory, now: Manifest, earlier: Manifest, parts: Collection[str], has_backs: bool
) -> Changes:
    """`now` is the manifest of `box`, which holds only those `parts`. The others stay as they are.

    Without `has_backs`, a new back is no reason to print a piece again.
    """

    def look(entry: Entry) -> Hashable:
        return entry.part, entry.size, entry.front, has_backs and entry.back

    old = [entry for entry in earlier.entries if entry.part in parts]
    stock: Counter[Hashable] = Counter()
    for entry in old:
        stock[look(entry)] += entry.copies
    groups = {entry.group for entry in old}
    missing: list[Component | Board] = []
    held: list[Entry] = []
    for thing, entry in zip(_things(box), now.entries, strict=True):
        kept = min(stock[look(entry)], entry.copies)
        stock[look(entry)] -= kept
        optional = thing.optional if isinstance(thing, Component) and entry.group in groups else 0
        if kept < entry.copies - optional:
            missing.append(replace(thing, copies=entry.copies - kept))
            kept = entry.copies
        held += [replace(entry, copies=kept)] if kept else []
    looks = {(entry.group, entry.name): look(entry) for entry in now.entries}
    to_take_out: list[Entry] = []
    for entry in reversed(old):
        if left := min(stock[look(entry)], entry.copies):
            stock[look(entry)] -= left
            is_replaced = looks.get((entry.group, entry.name), look(entry)) != look(entry)
            is_spare = entry.is_supply and not is_replaced
            (held if is_spare else to_take_out).append(replace(entry, copies=left))
    to_take_out.reverse()
    texts = {part for part, text in now.texts.items() if earlier.texts.get(part, text) != text}
    others = (entry for entry in earlier.entries if entry.part not in parts)
    after = replace(now, entries=(*held, *others), texts={**earlier.texts, **now.texts})
    told = [*_reasons(to_take_out, now, earlier), *_take_out(to_take_out, old)]
    partial = replace(
        box,
        components=tuple(each for each in missing if isinstance(each, Component)),
        boards=tuple(each for each in missing if isinstance(each, Board)),
        dice=(),
    )
    return Changes(partial, after, to_take_out, texts, told)


def _reasons(out: Sequence[Entry], now: Manifest, earlier: Manifest) -> Iterator[Message]:
    """Why pieces are printed again though their version marks are the same."""
    current = {entry.front: entry for entry in now.entries}
    pairs = [(entry, current[entry.front]) for entry in out if entry.front in current]
    for group in dict.fromkeys(old.group for old, new in pairs if old.size != new.size):
        yield msg("The size has changed, so these are printed again: {group}.", group=group)
    for group in dict.fromkeys(old.group for old, new in pairs if old.back != new.back):
        yield msg("The back has changed, so these are printed again: {group}.", group=group)
    if earlier.save_ink != now.save_ink:
        yield msg(
            "Only one of the two exports has --save-ink, so players can tell the new cards from "
            "the old."
        )


def _take_out(out: Sequence[Entry], old: Sequence[Entry]) -> Iterator[Message]:
    by_group: dict[str, list[Entry]] = defaultdict(list)
    totals: Counter[str] = Counter()
    for entry in out:
        by_group[entry.group].append(entry)
    for entry in old:
        totals[entry.group] += entry.copies
    for group, entries in by_group.items():
        if len(entries) > _MOST_LISTED and sum(e.copies for e in entries) == totals[group]:
            yield msg("Take out all the old ones of these: {group}.", group=group)
            continue
        for entry in entries:
            if not entry.version:
                yield msg("Take out the old board: {name}.", name=entry.name)
                continue
            yield plural(
                "From {group}, take out {n} copy of {name}, marked {version}.",
                "From {group}, take out {n} copies of {name}, marked {version}.",
                entry.copies,
                group=group,
                name=entry.name,
                version=entry.version,
            )
