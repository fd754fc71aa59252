"""From a game's name or text to one merged, valid document."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from ruleengine.definition import checks, files, limits, yaml_reader
from ruleengine.definition.bundled import bundled_games
from ruleengine.definition.data import to_nodes
from ruleengine.definition.nodes import Mapping, Node
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, UsageError, suggest


@dataclass(frozen=True, slots=True)
class Document:
    root: Mapping
    """Variants are merged and card lists are inlined, so no other file is needed."""
    name: str
    path: Path | None
    files: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]
    """Warnings, and the errors of the steps that are `Broken` in `root`."""


def read_game(game: str | os.PathLike[str]) -> Document:
    """Reads the file at a path, or the bundled game of that name."""
    path = Path(game)
    if not os.path.isfile(path):
        bundled = bundled_games()
        if os.fspath(game) not in bundled:
            hint = suggest(path.stem, bundled)
            raise UsageError(f"there is no game or file `{game}`" + (f": {hint}" if hint else ""))
        path = bundled[os.fspath(game)]
    node, diagnostics = _parse_file(path)
    return _finish(node, diagnostics, path.stem, path)


def read_game_text(text: str, file: str = "<text>") -> Document:
    node, diagnostics = yaml_reader.parse(text, file)
    return _finish(node, diagnostics, Path(file).stem, None)


def from_data(data: object, name: str) -> Document:
    return _finish(to_nodes(data, name), [], name, None)


def _parse_file(path: Path) -> tuple[Node, list[Diagnostic]]:
    data = files.read_bytes(path, files.YAML_SUFFIXES, limits.YAML_BYTES, Place(str(path)))
    return yaml_reader.parse_bytes(data, str(path))


def read_yaml(path: str | os.PathLike[str]) -> tuple[Node, list[Diagnostic]]:
    """Any YAML file, with its warnings. Errors are raised."""
    node, diagnostics = _parse_file(Path(path))
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise DefinitionError(*diagnostics)
    return node, diagnostics


def _finish(node: Node, diagnostics: list[Diagnostic], name: str, path: Path | None) -> Document:
    root, faults = checks.check(checks.settle_switches(checks.game_mapping(node)))
    if root is None or any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise DefinitionError(*diagnostics, *faults)
    return Document(root, name, path, (path,) if path else (), (*diagnostics, *faults))
