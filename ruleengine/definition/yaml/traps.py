"""Text that is valid YAML, but does not mean what its author thought."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ruleengine.definition.files import character_name
from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import Message, msg, problem
from ruleengine.syntax.brackets import unclosed

PROSE_KEYS = frozenset(
    {"about", "announce", "label", "name", "prompt", "reading", "rule", "say", "show", "stand_in"}
    | {"text", "translations", "labels", "description", "flavor", "flavour", "note", "notes"}
    | {"reason", "wins", "excluded"}
)
"""Under these keys, punctuation belongs to a sentence and is left alone."""

STARTS_WITH_BRACE = problem(
    "needs-quotes", "YAML reads a value that starts with `{{` as keys and values"
)

LOOKALIKES = dict(zip("：，、［］【】｛｝“”„‘’－–—•＃", ':,,[][]{}"""\'\'----#', strict=True))
ODD_SPACES = "\u00a0\u1680\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff"

UNSPACED_KEY = re.compile(r"([^\W\d][\w.-]*(?:\([\w, ]*\)|\[[\w, ]*\])?):(?!//)(?=[^ \t])")
WIDE_KEY = re.compile(r"[\w.()\[\], -]+(：)")
ODD_GAP = re.compile(rf"(?:-|[^:]*:)?([{ODD_SPACES}])")
_WIDE_OPENER = re.compile(r"([“„‘［｛]|【(?=.*】$)|[－–—•](?= ))")
_WIDE_COMMA = re.compile("([，、])")
_WIDE_PAIR = re.compile(r"(，)\s*\w+[：:]")
_TRAILING_SPACE = re.compile(f"([{ODD_SPACES}])$")
_TIGHT_COMMENT = re.compile(r"\s+(#)(?!#*(?:\s|$))")


@dataclass(frozen=True, slots=True)
class Context:
    """Where an unquoted scalar stands, which decides what counts as a trap in it."""

    in_brackets: bool
    in_list: bool
    is_key: bool
    is_prose: bool


def quoted(text: str) -> str:
    """`text` as it must be typed for YAML to leave it alone."""
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def quote_hint(text: str) -> Message:
    example = quoted(text if len(text) <= 70 else f"{text[:40]} ... {text[-20:]}")
    return msg("put the whole text in quotes: {example}", example=example)


def lookalike(place: Place, char: str) -> Diagnostic:
    if char in LOOKALIKES:
        plain = LOOKALIKES[char]
        hint = (
            msg(
                "type `{plain}` and a space instead; if it is part of a text, put the "
                "whole text in straight quotes",
                plain=plain,
            )
            if plain in ":,-"
            else msg(
                "type `{plain}` instead; if it is part of a text, put the whole text in "
                "straight quotes",
                plain=plain,
            )
        )
        return Diagnostic(
            place,
            problem(
                "lookalike-character",
                "{character} is not YAML's `{plain}`",
                character=character_name(char),
                plain=plain,
            ),
            hint,
        )
    message = problem(
        "lookalike-character", "{character} is not a space to YAML", character=character_name(char)
    )
    return Diagnostic(place, message, msg("delete it, and use ordinary spaces"))


def missing_space(place: Place, key: str) -> Diagnostic:
    message = problem("missing-space", "`{key}:` needs a space after the colon", key=key)
    return Diagnostic(place, message, msg("add a space: `{key}: ...`", key=key))


def tag_fault(place: Place, tag: str) -> Diagnostic:
    if tag.startswith(("tag:", "!!")):
        return Diagnostic(
            place, problem("yaml-tag", "YAML tags (`!!...`) are not allowed"), msg("delete the tag")
        )
    hint = msg("write `not` instead; if this is text, put it in quotes")
    return Diagnostic(place, problem("yaml-tag", "YAML drops a `!` at the start of a value"), hint)


def cut_by_comment(file: str, number: int, line: str, end: int) -> Iterator[Diagnostic]:
    """Looks at what follows an unquoted value that stops at column `end`."""
    if found := _TIGHT_COMMENT.match(line, end):
        place = Place(file, number, found.start(1) + 1, line, width=len(line) - found.start(1))
        hint = msg("put the whole text in quotes, or add a space after the `#` if it is a comment")
        yield Diagnostic(
            place,
            problem("cut-by-comment", "`#` starts a comment, so the rest is ignored"),
            hint,
            "warning",
        )


def scalar_traps(scalar: Scalar, context: Context) -> Iterator[Diagnostic]:
    """The first trap, if any, that an unquoted scalar has fallen into."""
    text, place = scalar.text, scalar.place
    if not text.isascii() and (found := _misplaced_lookalike(scalar, context)):
        yield lookalike(scalar.place_at(*found.span(1)), found[1])
    elif context.in_brackets and _splits_a_call(text):
        hint = msg("inside `[...]` or `{{...}}`, put the whole expression in quotes")
        yield Diagnostic(
            place,
            problem("split-by-comma", "a comma splits `{text}, ...)` in two", text=text),
            hint,
        )
    elif context.is_prose and not context.is_key:
        return
    elif (found := UNSPACED_KEY.match(text)) and _could_be_key(scalar, context):
        yield missing_space(scalar.place_at(found.end() - 1, found.end()), found[1])
    elif text in ("True", "TRUE", "False", "FALSE") and not context.is_key:
        hint = msg(
            "write `{word}`, or {quoted} if you mean the word",
            word=text.lower(),
            quoted=quoted(text),
        )
        yield Diagnostic(
            place, problem("capital-truth", "`{text}` must be in small letters", text=text), hint
        )


def _splits_a_call(text: str) -> bool:
    """Whether a `(` outside quotes is left open."""
    return text.count("(") > text.count(")") and any(text[at] == "(" for at in unclosed(text))


def _could_be_key(scalar: Scalar, context: Context) -> bool:
    if context.in_brackets:
        return context.is_key or context.in_list
    place = scalar.place
    return not context.is_key and not place.source[: place.column - 1].strip(" -")


def _misplaced_lookalike(scalar: Scalar, context: Context) -> re.Match[str] | None:
    text = scalar.text
    if found := ODD_GAP.match(text):
        in_sentence = context.is_prose or (context.is_key and ":" not in found[0])
        if found.start(1) == 0 and (context.is_key or not context.is_prose):
            return found
        if not in_sentence:
            return found
    if context.is_prose:
        return None
    found = _WIDE_OPENER.match(text) or _TRAILING_SPACE.search(text)
    if not found and _could_be_key(scalar, context):
        found = WIDE_KEY.match(text)
    if not found and context.in_brackets:
        found = (_WIDE_COMMA if context.in_list or context.is_key else _WIDE_PAIR).search(text)
    return found


def swallowed_items(file: str, lines: list[str], first: int, last: int) -> Iterator[Diagnostic]:
    """Looks at the further lines of an unquoted list item, from index `first` to `last`."""
    for number, line in enumerate(lines[first : last + 1], first + 1):
        if line.lstrip().startswith("- "):
            message = problem(
                "bad-indentation",
                "this item is indented too far, so YAML joins it to the one above",
            )
            hint = msg("line up the dashes; to subtract, put the `-` at the end of the line above")
            yield Diagnostic(Place(file, number, line.index("-") + 1, line), message, hint)
