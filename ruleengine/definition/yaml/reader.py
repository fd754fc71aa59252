"""YAML text to located nodes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import yaml

from ruleengine.definition import files, limits
from ruleengine.definition.yaml import syntax_errors, traps
from ruleengine.definition.yaml.events import events
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error, limited
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, is_empty, items_of
from ruleengine.document.spans import WholeLocator, YamlLocator
from ruleengine.i18n import Message, Problem, msg, problem

_INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
_WORDS = {"true": True, "false": False, "": None, "null": None, "~": None}
_ODD_INDENT = re.compile(rf"( *)([\t{traps.ODD_SPACES}])[\s{traps.ODD_SPACES}]*")
_BLOCK_HEADER = re.compile(r"[:-] +[|>][-+0-9]* *(?:#.*)?$")
_ANCHOR = re.compile(r"&\S+\s+(?=[^\s#])")
_MOST_REPAIRS = 20
_FILES_KEPT, _MOST_BYTES_KEPT = 16, 100_000


def parse_bytes(data: bytes, file: str) -> tuple[Node, list[Diagnostic]]:
    """As `parse`. A base that several variants extend, or a game read again, is parsed once."""
    parsing = _decoded_once if len(data) <= _MOST_BYTES_KEPT else _decoded
    node, diagnostics = parsing(data, file)
    return node, list(diagnostics)


def _decoded(data: bytes, file: str) -> tuple[Node, list[Diagnostic]]:
    hint = msg("in your editor, choose Save As and the encoding UTF-8")
    return parse(files.decode(data, file, hint), file)


_decoded_once = lru_cache(_FILES_KEPT)(_decoded)


def parse(text: str, file: str) -> tuple[Node, list[Diagnostic]]:
    """The document, with its warnings and errors. Raises if there is no document to give."""
    text = files.tidy(text, file)
    if found := re.search("[\u2028\u2029]", text):
        message = problem(
            "forbidden-character",
            "{character} is an invisible line break",
            character=files.character_name(found[0]),
        )
        raise error(files.place_in(file, text, found.start()), message, msg("delete it"))
    lines = text.split("\n")
    if faults := _check_indentation(lines, file):
        raise DefinitionError(*limited(faults))
    composer = _Composer(lines, file)
    try:
        return composer.document(), composer.diagnostics
    except yaml.MarkedYAMLError as fault:
        raise DefinitionError(*_syntax_faults(fault, lines, file)) from None
    except DefinitionError as fault:
        raise DefinitionError(*limited([*composer.diagnostics, *fault.diagnostics])) from None


def _check_indentation(lines: list[str], file: str) -> list[Diagnostic]:
    """Finds tabs and look-alike spaces in margins. Drops those of blank and comment lines."""
    faults = []
    text_margin: int | None = None
    for number, line in enumerate(lines):
        margin = len(line) - len(line.lstrip(" "))
        if text_margin is not None and (margin > text_margin or not line):
            continue
        if found := _ODD_INDENT.match(line):
            if line[found.end() :][:1] in ("", "#"):
                lines[number] = line[found.end() :]
                continue
            place = Place(file, number + 1, found.end(1) + 1, line)
            message = problem(
                "bad-indentation",
                "{character} cannot be used to indent",
                character=files.character_name(found[2]),
            )
            faults.append(Diagnostic(place, message, msg("indent with ordinary spaces")))
        elif line.strip():
            text_margin = margin if _BLOCK_HEADER.search(line[:1000]) else None
    return faults


def _syntax_faults(fault: Any, lines: list[str], file: str) -> list[Diagnostic]:
    """Explains each syntax error in turn, for as long as the faulty lines can be patched."""
    patched = list(lines)
    faults: dict[int, Diagnostic] = {}
    for _ in range(_MOST_REPAIRS):
        found = syntax_errors.explain(fault, patched, file)
        line = found.diagnostic.place.line
        # After a patch, a vague complaint may be the patch's own doing.
        if line in faults or (faults and found.repair is None):
            break
        faults[line] = found.diagnostic
        if found.repair is None or len(lines) > limits.VALUES // 50:
            break
        patched[line - 1] = found.repair
        try:
            _Composer(patched, file).document()
            break
        except yaml.MarkedYAMLError as later:
            fault = later
        except DefinitionError:
            break
    return list(faults.values())


@dataclass(frozen=True, slots=True)
class _Anchored:
    node: Node
    size: int
    height: int


class _Composer:
    def __init__(self, lines: list[str], file: str) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._lines = lines
        self._file = file
        self._events: Iterator[Any] = events("\n".join(lines))
        self._anchors: dict[str, _Anchored | None] = {}
        self._unused: dict[str, Place] = {}
        self._size = 0
        self._aliased = 0
        self._deepest = 0

    def document(self) -> Node:
        root: Node = Scalar(None, Place(self._file))
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0, traps.Context(False, False, False, False))
                if not is_empty(root) and not is_empty(node):
                    message = problem(
                        "second-document",
                        "`---` starts a second document, and a file holds only one",
                    )
                    raise error(self._place(event), message, msg("delete this line"))
                root = root if is_empty(node) else node
        for name, place in self._unused.items():
            message = problem(
                "unused-anchor",
                "YAML reads `&{name}` as an anchor, and drops it from the value",
                name=name,
            )
            hint = msg("if it is part of the text, put the whole text in quotes")
            self.diagnostics.append(Diagnostic(place, message, hint, "warning"))
        return root

    def _place(self, event: Any) -> Place:
        start, end = event.start_mark, event.end_mark
        number = min(start.line, len(self._lines) - 1)
        source = self._lines[number]
        stop = end.column if end.line == start.line else len(source)
        width = max(1, stop - start.column)
        return Place(self._file, number + 1, start.column + 1, source, width=width)

    def _fault(self, place: Place, message: Problem, hint: Message | None = None) -> None:
        self.diagnostics.append(Diagnostic(place, message, hint))

    def _grow(self, size: int, depth: int, place: Place) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            raise error(
                place,
                problem(
                    "over-limit",
                    "this is nested deeper than the limit of {limit} levels",
                    limit=limits.NESTING,
                ),
            )
        if self._size > limits.VALUES:
            raise error(
                place,
                problem(
                    "over-limit",
                    "the file is over the limit of {limit:,} values",
                    limit=limits.VALUES,
                ),
            )

    def _node(self, event: Any, depth: int, context: traps.Context) -> Node:
        place = self._place(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place, depth)
        size, deepest = self._size, self._deepest
        self._deepest = 0
        self._grow(1, depth, place)
        if event.tag is not None:
            self.diagnostics.append(traps.tag_fault(place, event.tag))
        if event.anchor:
            self._anchors[event.anchor] = None
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, place, context)
        elif isinstance(event, yaml.SequenceStartEvent):
            inner = traps.Context(bool(event.flow_style), True, False, context.is_prose)
            items = [self._node(item, depth + 1, inner) for item in self._members()]
            node = Sequence(items, place)
        else:
            node = self._mapping(place, depth, bool(event.flow_style), context.is_prose)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(node, self._size - size, self._deepest - depth)
        self._deepest = max(self._deepest, deepest)
        return node

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, name: str, place: Place, depth: int) -> Node:
        if name not in self._anchors:
            message = problem(
                "unknown-alias",
                "YAML reads `*{name}` as a reference, but no `&{name}` comes before it",
                name=name,
            )
            self._fault(place, message, msg("if this is text, put it in quotes"))
            return Scalar(f"*{name}", place)
        anchored = self._anchors[name]
        if anchored is None:
            raise error(
                place,
                problem(
                    "endless-alias",
                    "`*{name}` is used inside `&{name}`, so it would never end",
                    name=name,
                ),
            )
        self._unused.pop(name, None)
        self._aliased += anchored.size
        if self._aliased > limits.ALIASED_VALUES:
            raise error(
                place,
                problem(
                    "over-limit",
                    "aliases repeat more than the limit of {limit:,} values",
                    limit=limits.ALIASED_VALUES,
                ),
            )
        self._grow(anchored.size, depth + anchored.height, place)
        return anchored.node

    def _scalar(self, event: Any, place: Place, context: traps.Context) -> Scalar:
        text, end = event.value, event.end_mark
        self._size += len(text) // 100
        if event.anchor and text:
            self._unused[event.anchor] = place
            if not (found := _ANCHOR.match(place.source, place.column - 1)):
                return Scalar(text if event.style else _typed(text, context), place, WholeLocator())
            skipped = len(found[0])
            place = replace(place, column=place.column + skipped, width=place.width - skipped)
        if event.style:
            if event.style == '"' and not text.isascii():
                text = unicodedata.normalize("NFC", text)
            return Scalar(text, place, YamlLocator(self._lines, event.style, end.line))
        locator = YamlLocator(self._lines, "", end.line) if end.line >= place.line else None
        scalar = Scalar(_typed(text, context), place, locator)
        if event.tag is None and isinstance(scalar.value, str):
            self.diagnostics += traps.scalar_traps(scalar, context)
        if locator and context.in_list and not context.is_prose:
            self.diagnostics += traps.swallowed_items(self._file, self._lines, place.line, end.line)
        if end.line < len(self._lines):
            line = self._lines[end.line]
            self.diagnostics += traps.cut_by_comment(self._file, end.line + 1, line, end.column)
        return scalar

    def _mapping(self, place: Place, depth: int, in_brackets: bool, is_prose: bool) -> Mapping:
        mapping = Mapping({}, place)
        merged: list[Node] = []
        as_key = traps.Context(in_brackets, False, True, is_prose)
        previous: Node | None = None
        for event in self._members():
            key = self._node(event, depth + 1, as_key)
            name = key.text if isinstance(key, Scalar) else ""
            prose = name in traps.PROSE_KEYS or (is_prose and name not in _STRUCTURE)
            after = next(self._events)
            value = self._node(after, depth + 1, traps.Context(in_brackets, False, False, prose))
            if is_empty(value) and not getattr(after, "value", True):
                value = Scalar(None, key.place, WholeLocator())
                if in_brackets and isinstance(previous, Scalar) and not is_empty(previous):
                    self._check_split(previous, key.place, event.end_mark)
            previous = value
            if not isinstance(key, Scalar):
                hint = msg("if the line is text, put all of it in quotes")
                self._fault(
                    key.place, problem("needs-quotes", "a key cannot start with `[` or `{{`"), hint
                )
            elif name == "<<" and not getattr(event, "style", None):
                merged += items_of(value)
            elif name in mapping.entries:
                first = mapping.keys[name].place.line
                message = problem(
                    "repeated-key",
                    "`{name}` is given twice, on line {first} and on line {line}",
                    name=name,
                    first=first,
                    line=key.place.line,
                )
                self._fault(
                    key.place, message, msg("keep one; each item of a list starts with `- `")
                )
            else:
                mapping.entries[name] = value
                mapping.keys[name] = key if key.value == name else replace(key, value=name)
        for source in merged:
            self._merge(source, mapping)
        return mapping

    def _check_split(self, before: Scalar, place: Place, end: Any) -> None:
        """In `{text: Draw, then discard}`, YAML takes `then discard` for a key with no value."""
        rest = "".join(self._lines[end.line : end.line + 1])[end.column : end.column + 80]
        reported = self.diagnostics and self.diagnostics[-1].place.line == place.line
        if not rest.lstrip().startswith(":") and not reported:
            message = problem(
                "split-by-comma",
                "inside `{{...}}`, this comma ends the value `{text}`",
                text=before.text,
            )
            hint = msg("put the whole value in quotes, or write `key: value` after the comma")
            self._fault(place, message, hint)

    def _merge(self, source: Node, mapping: Mapping) -> None:
        if not isinstance(source, Mapping):
            self._fault(
                source.place,
                problem("bad-merge", "`<<` merges only keys and values, as in `<<: *name`"),
            )
            return
        for name, value in source.entries.items():
            mapping.entries.setdefault(name, value)
            mapping.keys.setdefault(name, source.key(name))


# A thing may itself be called `note` or `label`; the keys inside it are still not prose.
_STRUCTURE = frozenset({"rows", "fields", "every", "values", "start", "do", "choose"})


def _typed(text: str, context: traps.Context) -> str | int | bool | None:
    if context.is_key:
        return text
    if _INTEGER.fullmatch(text):
        # A card may be called `+2` or `007`.
        return text if context.is_prose and str(int(text)) != text else int(text)
    return _WORDS.get(text, text)
