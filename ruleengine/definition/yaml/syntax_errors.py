"""Explains a YAML syntax error by what the designer most likely typed."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import yaml

from ruleengine.definition import limits
from ruleengine.definition.yaml import traps
from ruleengine.definition.yaml.events import events
from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.i18n import msg, problem

_DASHES = re.compile(r" *(?:- +)*")
_KEY = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"'\[{#](?:(?! #).)*?) *:(?:[ \t]+|$)""")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|(?<!\w)'[^']*'""")
_COMMENT = re.compile(r"\s+#(?:\s.*)?$")
_OPENERS = {
    "{": traps.STARTS_WITH_BRACE,
    "[": problem("needs-quotes", "YAML reads a value that starts with `[` as a list"),
    "*": problem(
        "needs-quotes", "YAML reads a value that starts with `*` as a reference to an anchor"
    ),
    "&": problem("needs-quotes", "YAML reads a value that starts with `&` as an anchor"),
    "- ": problem(
        "needs-quotes", "YAML reads `- ` as the start of a list, which needs a line of its own"
    ),
    **{
        char: problem("needs-quotes", "a value cannot start with `{char}`", char=char)
        for char in "|>%@`,]}"
    },
    "? ": problem("needs-quotes", "a value cannot start with `{char}`", char="?"),
}
_LOOK_BACK = 30


@dataclass(frozen=True, slots=True)
class Explanation:
    diagnostic: Diagnostic
    repair: str | None = None
    """A harmless stand-in for the faulty line, so that the rest of the file can be read."""


def explain(fault: Any, lines: list[str], file: str) -> Explanation:
    """`fault` is PyYAML's error. It often points past the line that caused it."""
    last = max(0, len(lines) - 1)
    mark = fault.problem_mark or fault.context_mark
    number = min(mark.line, last)
    context = fault.context or ""
    if "nesting" in fault.problem:
        message = problem(
            "over-limit",
            "this is nested deeper than the limit of {limit} levels",
            limit=limits.NESTING,
        )
        return Explanation(Diagnostic(Place(file, number + 1, 1, lines[number]), message))
    in_value = any(word in context for word in ("flow", "quoted", "simple key"))
    opened = min(fault.context_mark.line, last) if in_value else number
    above = range(number - 1, max(-1, number - _LOOK_BACK), -1)
    previous = next((at for at in above if lines[at].strip()[:1] not in ("", "#")), number)
    if _is_left_of_a_picture(lines, number):
        message = problem(
            "picture-indent", "no line of a picture can start further left than its first line"
        )
        hint = msg("start the first line with dots, which stand for gaps")
        return Explanation(Diagnostic(Place(file, number + 1, 1, lines[number]), message, hint))
    if "quoted" in context and "escape" not in fault.problem:
        suspects = [opened]
    elif "flow" in context:
        suspects = [number] if opened == number and not _stays_open(lines[number]) else []
    else:
        suspects = [opened, previous] if "mapping values" in fault.problem else [opened]
    for at in suspects:
        if found := _explain_line(Place(file, at + 1, 1, lines[at])):
            return found
    here = Place(file, number + 1, mark.column + 1 if mark.line <= last else 1, lines[number])
    if in_value:
        start = Place(file, opened + 1, fault.context_mark.column + 1, lines[opened])
        return Explanation(_unfinished(context, start, here))
    for at in above:
        if _unclosed_quote(lines[at]):
            return _explain_line(Place(file, at + 1, 1, lines[at])) or _misaligned(here)
    if _is_valid(lines[number].lstrip()):
        return _misaligned(here, lines[previous] if previous != number else "")
    hint = msg("if this is text, put it in quotes")
    return Explanation(
        Diagnostic(here, problem("unreadable-yaml", "YAML cannot read this line"), hint)
    )


def _is_left_of_a_picture(lines: list[str], number: int) -> bool:
    """YAML takes the margin of a block of text from its first line."""

    def margin(line: str) -> int:
        return len(line) - len(line.lstrip())

    own = margin(lines[number])
    head = next(
        (line for line in reversed(lines[:number]) if line.strip() and margin(line) <= own), ""
    )
    return bool(re.match(r" *picture: *\|", head)) and margin(head) < own


def _is_valid(text: str) -> bool:
    try:
        return all(True for _ in events(text[:2000]))
    except (yaml.YAMLError, ValueError):
        return False


def _stays_open(line: str) -> bool:
    bare = _QUOTED.sub("", line[:2000])
    return sum(map(bare.count, "[{")) > sum(map(bare.count, "]}"))


def _split(line: str) -> tuple[int, int]:
    """The columns where the key and the value start. They are equal when there is no key."""
    dashes = _DASHES.match(line)
    start = dashes.end() if dashes else 0
    key = _KEY.match(line[:1000], start)
    return start, key.end() if key else start


def _unclosed_quote(line: str) -> bool:
    value = line[_split(line)[1] :]
    return value[:1] in ("'", '"') and value.count(value[0]) == 1


def _explain_line(place: Place) -> Explanation | None:
    line = place.source
    start, split = _split(line)
    value = _COMMENT.sub("", line[split : split + 2000]).rstrip()

    def at(column: int, width: int = 1) -> Place:
        return replace(place, column=column + 1, width=width)

    stand_in = f"{line[:start]}line{place.line}:"
    head = line[start : start + 1000]
    if found := traps.UNSPACED_KEY.match(head):
        if gap := re.match(f"[{traps.ODD_SPACES}]", head[found.end() :]):
            return Explanation(traps.lookalike(at(start + found.end()), gap[0]), stand_in)
        return Explanation(traps.missing_space(at(start + found.end() - 1), found[1]), stand_in)
    if found := traps.WIDE_KEY.match(head) or re.match(f"-?([－–—•＃{traps.ODD_SPACES}])", head):
        return Explanation(traps.lookalike(at(start + found.start(1)), found[1]), stand_in)
    if re.match(r"-[^\s-]", head):
        return Explanation(
            Diagnostic(
                at(start),
                problem("missing-space", "`-` needs a space after it"),
                msg("add a space"),
            )
        )
    if not value or _is_valid(f"key: {value}"):
        return None
    return Explanation(_explain_value(value, at(split, len(value))), f"{line[:split]}x")


def _explain_value(value: str, place: Place) -> Diagnostic:
    hint = traps.quote_hint(value)
    if value[0] == "!":
        return traps.tag_fault(place, value)
    if value[0] in "\"'":
        if value.count(value[0]) == 1:
            return Diagnostic(
                place,
                problem("unclosed-quote", "this quote is never closed"),
                msg("end it with {mark}", mark=value[0]),
            )
        if _QUOTED.fullmatch(value) and "\\" in value:
            message = problem("bad-escape", "in double quotes, `\\` starts a special character")
            return Diagnostic(
                place, message, msg("use single quotes: {quoted}", quoted=traps.quoted(value[1:-1]))
            )
        return Diagnostic(
            place, problem("needs-quotes", "the text goes on after its closing quote"), hint
        )
    if value[0] in "[{" and (inside := _inside_brackets(value, place)):
        return inside
    for opener, message in _OPENERS.items():
        if f"{value} ".startswith(opener):
            return Diagnostic(place, message, hint)
    if (colon := f"{value} ".find(": ")) >= 0:
        place = replace(place, column=place.column + colon, width=1)
        hint = msg("{hint}; if it is another key, give it a line of its own", hint=hint)
        return Diagnostic(
            place, problem("needs-quotes", "YAML reads this colon as the end of another key"), hint
        )
    return Diagnostic(place, problem("unreadable-yaml", "YAML cannot read this value"), hint)


def _inside_brackets(value: str, place: Place) -> Diagnostic | None:
    """A fault within `[...]` or `{...}`, unless the brackets only begin a longer text."""
    bare = _QUOTED.sub(lambda found: "_" * len(found[0]), value)
    depth = 0
    for index, char in enumerate(bare):
        depth += (char in "[{") - (char in "]}")
        if depth == 0 and bare[index + 1 :].strip(" ]}"):
            return None

    def at(index: int) -> Place:
        return replace(place, column=place.column + index, width=1)

    if found := re.search(r"，(?=\s*\w+:)|：(?=\s*[\[{])|[］】｝]$", bare):
        return traps.lookalike(at(found.start()), found[0])
    if found := re.search(r"[^\s:,\[{] *([\[{])|[\]}] *([^\s,\]}])", bare):
        message = problem(
            "needs-quotes",
            "inside `[...]` or `{{...}}`, a bracket or brace ends the value before it",
        )
        hint = msg("put that value in quotes, or add the comma that is missing")
        return Diagnostic(at(found.end() - 1), message, hint)
    if depth:
        unmatched = (
            problem("unmatched-bracket", "this `{mark}` is never closed", mark=value[0])
            if depth > 0
            else problem("unmatched-bracket", "this `{mark}` is closed twice", mark=value[0])
        )
        return Diagnostic(at(0), unmatched, msg("make the brackets match"))
    hint = msg("separate the entries with commas, and put any text with `:` or `,` in quotes")
    return Diagnostic(
        place, problem("unreadable-yaml", "YAML cannot read what is in these brackets"), hint
    )


def _unfinished(context: str, start: Place, here: Place) -> Diagnostic:
    if "simple key" in context:
        hint = msg("write `key: value`, or start a list item with `- `; check the indentation too")
        return Diagnostic(start, problem("unreadable-yaml", "this line has no `key:`"), hint)
    if "quoted" in context:
        hint = msg("close the quote, and use single quotes around text that has a `\\`")
        return Diagnostic(
            start, problem("unclosed-quote", "YAML cannot find the end of this quoted text"), hint
        )
    if start.source[start.column - 1 : start.column] not in ("[", "{"):
        hint = msg("close any `[` or `{{` before this, and put text with punctuation in quotes")
        return Diagnostic(
            here, problem("unreadable-yaml", "a value is missing inside brackets"), hint
        )
    hint = msg(
        "close it, separate its entries with commas, and put text with punctuation in quotes"
    )
    opener = start.source[start.column - 1]
    return Diagnostic(
        start,
        problem(
            "unmatched-bracket",
            "this `{opener}` is still open at line {line}",
            opener=opener,
            line=here.line,
        ),
        hint,
    )


def _misaligned(here: Place, above: str = "") -> Explanation:
    start = len(here.source) - len(here.source.lstrip())
    hint = msg("keys of one thing start in the same column, and so do the dashes of one list")
    if above.strip() and ":" not in above:
        hint = msg("{hint}; or a colon is missing from the line above", hint=hint)
    place = replace(here, column=start + 1)
    return Explanation(
        Diagnostic(
            place,
            problem("bad-indentation", "this line does not line up with those above it"),
            hint,
        )
    )
