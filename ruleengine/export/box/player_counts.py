"""Makes one box that serves every player count, from the components of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from ruleengine.export.box.versions import digest
from ruleengine.export.model import Component
from ruleengine.i18n import msg_in
from ruleengine.language import describe_counts
from ruleengine.program.ir.values import seat_letter


def for_all_counts(by_count: Mapping[int, Sequence[Component]], lang: str) -> list[Component]:
    """A copy that only some counts use says so on its front, unless its owner's colour does."""
    alike: dict[str, dict[str, dict[int, Component]]] = defaultdict(lambda: defaultdict(dict))
    for count in sorted(by_count, reverse=True):
        for piece in by_count[count]:
            alike[piece.id][digest([piece.front, piece.back, piece.size])][count] = piece
    found: list[Component] = []
    for looks in alike.values():
        for pieces in looks.values():
            if next(iter(pieces.values())).kind or len(looks) > 1:
                found += _marked(pieces, sorted(by_count), lang)
                continue
            most = max(pieces.values(), key=lambda piece: piece.copies)
            enough = max(piece.copies - piece.optional for piece in pieces.values())
            found.append(replace(most, optional=most.copies - enough))
    return found


def _marked(pieces: dict[int, Component], allowed: list[int], lang: str) -> Iterator[Component]:
    sample, done = next(iter(pieces.values())), 0
    seat = sample.front["seat"]
    possible = [n for n in allowed if not seat or seat["letter"] in map(seat_letter, range(n))]
    for copies in sorted({piece.copies for piece in pieces.values()}):
        counts = sorted(count for count, piece in pieces.items() if piece.copies >= copies)
        piece, done = replace(sample, copies=copies - done), copies
        if counts == possible:
            yield piece
            continue
        tag, told = ",".join(map(str, counts)), describe_counts(counts)
        if counts == allowed[-len(counts) :]:
            tag, told = f"{counts[0]}+", msg_in("on a card", "{n}+ players", n=counts[0])
        yield replace(piece.noted(told.text(lang)), id=f"{piece.id}@{tag}")


def is_marked(piece: Component) -> bool:
    return "@" in piece.id
