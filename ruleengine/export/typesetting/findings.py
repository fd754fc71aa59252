"""Words what the `.typ` files found while they were typeset, each at its place in the game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ruleengine.diagnostics import Diagnostic, Place, did_you_mean
from ruleengine.export.typesetting.fonts import what_to_install
from ruleengine.i18n import joined, msg, problem

_LONGEST_QUOTE = 30
_MOST_CHARACTERS = 5
_MOST_LACKING = 5
"""With no Chinese font every card lacks characters, and a few of them tell the whole story."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A card, a board or a book, with all the characters in it."""

    place: Place
    name: str
    characters: set[str] = field(default_factory=set)


def diagnostics(
    found: Sequence[dict[str, Any]], subjects: Sequence[Subject], installed: Sequence[str]
) -> list[Diagnostic]:
    """Each once, however many copies were printed."""
    lacking = {finding["character"] for finding in found if finding["kind"] == "character"}
    faults = list(_lacking(lacking, subjects))
    for finding in found:
        if finding["kind"] == "small":
            faults.append(_too_small(subjects[finding["place"] or 0], finding))
        elif finding["kind"] == "font":
            faults.append(
                _no_such_font(subjects[finding["place"] or 0].place, finding["font"], installed)
            )
    return list(dict.fromkeys(faults))


def _lacking(lacking: set[str], subjects: Sequence[Subject]) -> Iterator[Diagnostic]:
    """After the first few subjects, only one that lacks a character of its own is worth telling."""
    told: set[str] = set()
    count = 0
    for subject in (*subjects[1:], subjects[0]):
        own = sorted(lacking & subject.characters)
        if not own or (told.issuperset(own) and not subject.name) or count == _MOST_LACKING:
            continue
        told.update(own)
        count += 1
        shown = [f"`{each}` (U+{ord(each):04X})" for each in own[:_MOST_CHARACTERS]]
        characters = joined(shown if len(own) <= _MOST_CHARACTERS else [*shown, "…"])
        message = problem(
            "no-font", "no font on this computer has {characters}", characters=characters
        )
        if subject.name:
            message = problem(
                "no-font",
                "`{name}` cannot be printed, because no font on this computer has {characters}",
                name=subject.name,
                characters=characters,
            )
        yield Diagnostic(subject.place, message, what_to_install(own))


def _too_small(subject: Subject, finding: dict[str, Any]) -> Diagnostic:
    start = " ".join(finding["start"].split())
    message = problem(
        "text-too-small",
        "`{start}` fits only at {size} pt, and text under {least} pt is hard to read",
        start=start if len(start) <= _LONGEST_QUOTE else f"{start[:_LONGEST_QUOTE]}…",
        size=f"{finding['size']:.1f}",
        least=f"{finding['least']:g}",
    )
    if subject.name and subject.name != start:
        message = problem(
            "text-too-small", "on `{name}`, {fault}", name=subject.name, fault=message
        )
    hint = msg("nothing is cut off. Shorten the text, or give it more room with a larger `size`")
    return Diagnostic(subject.place, message, hint, "warning")


def _no_such_font(place: Place, font: str, installed: Sequence[str]) -> Diagnostic:
    message = problem(
        "unknown-font", "the font `{font}` is not installed, so the usual one is used", font=font
    )
    hint = did_you_mean(font, installed) or msg(
        "install it, or put its file in a folder called `fonts`, beside the game's file"
    )
    return Diagnostic(place, message, hint, "warning")
