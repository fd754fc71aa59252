"""The last moment that decided something, and who played each piece, as lines of text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.text import Text

from ruleengine.cli.terminal.screen import seat_style, text
from ruleengine.engine.view import Glimpse, Moment, View, ZoneView
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import seat_letter


def moment_line(moment: Moment) -> Text:
    """Such as `Last trick: two of clubs (A), ace of clubs (B)`."""
    parts = [_joined(_by(_name(each), each.seat) for each in moment.pieces)]
    parts.append(_joined(text(f"[{die}]") for die in moment.dice))
    for seat in dict.fromkeys(share.seat for share in moment.values):
        own = (share for share in moment.values if share.seat == seat)
        parts.append(_by(_joined(text(f"{s.label} {s.value.text}".strip()) for s in own), seat))
    if not moment.pieces:  # Bare numbers do not say what they decided.
        parts.append(text(moment.said))
    title = text(msg_in("moment", "{title}: ", title=moment.title), "dim")
    return title + Text(" · ").join(part for part in parts if part)


def players_of(zone: ZoneView, view: View) -> list[int | None] | None:
    """Who played each of a shared zone's pieces. None unless every one was seen to arrive."""
    played = view.recent.played.get(zone.heading.key, ()) if view.recent else ()
    if not played or [each.face for each in played] != [piece.face for piece in zone.pieces]:
        return None
    return [None if each.face and each.face.owner == each.seat else each.seat for each in played]


def played_line(title: str, names: Sequence[Text], players: Sequence[int | None]) -> Text:
    pairs = zip(names, players, strict=True)
    label = text(msg_in("moment", "{title}: ", title=title), "dim")
    return label + _joined(_by(name, seat) for name, seat in pairs)


def _name(glimpse: Glimpse) -> Text:
    return text(glimpse.face.label if glimpse.face else msg_in("moment", "face down"))


def _by(what: Text, seat: int | None) -> Text:
    return what if seat is None else what + text(f" ({seat_letter(seat)})", seat_style(seat))


def _joined(parts: Iterator[Text]) -> Text:
    return text(msg_in("list", ", ")).join(parts)
