"""Follows `extends` to the other files of a game, and merges them."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from ruleengine.definition import checks, files, limits
from ruleengine.definition.bundled import bundled_games
from ruleengine.definition.schema.validation import schema_faults
from ruleengine.definition.spreadsheets.loader import ListLoader
from ruleengine.definition.variants.merge import apply_variant
from ruleengine.definition.variants.step_edits import is_in_steps
from ruleengine.definition.yaml import reader as yaml_reader
from ruleengine.diagnostics import (
    DefinitionError,
    Diagnostic,
    Place,
    error,
    suggestion,
)
from ruleengine.document.nodes import (
    Mapping,
    Node,
    items_of,
    text_of,
)
from ruleengine.i18n import msg, problem


class Sources:
    """Gathers the files of one game, and what is wrong with them."""

    def __init__(self, on_file: Callable[[Path], None] | None = None) -> None:
        self._on_file = on_file
        self.files: list[Path] = []
        self.diagnostics: list[Diagnostic] = []
        self.variants: dict[str, str] = {}
        self._chain: list[str] = []
        self.lists = ListLoader(self._need, self.diagnostics)

    def _need(self, path: Path) -> None:
        self.files.append(path)
        if self._on_file:
            self._on_file(path)

    def parse_file(self, path: Path, named_at: Place) -> Node:
        self._need(path)
        data = files.read_bytes(path, files.YAML_SUFFIXES, limits.YAML_BYTES, named_at)
        node, diagnostics = yaml_reader.parse_bytes(data, str(path))
        self.diagnostics += diagnostics
        return node

    def game(self, node: Node, path: Path) -> Mapping:
        """The game that `node` describes, where `path` is the file that it came from."""
        game = checks.game_mapping(node)
        if "extends" not in game.entries:
            return self.lists.with_lists(game, path, [game])
        self._chain.append(os.path.realpath(path))
        # Faults in the variant's steps are found again after the merge, where they can be `Broken`.
        faults = [
            fault.diagnostic
            for fault in schema_faults(game, "variant")
            if not is_in_steps(game, fault.path)
        ]
        if faults:
            raise DefinitionError(*faults)
        base_path = self._base_path(game.entries["extends"], path)
        base = self.game(self.parse_file(base_path, game.entries["extends"].place), base_path)
        added, first_list = game.entries.get("add"), len(self.files)
        owners = [base, game, *items_of(added)]
        game = self.lists.with_lists(game, path, owners, replacing=True)
        if isinstance(added, Mapping):
            game = game.with_entry(game.key("add"), self.lists.with_lists(added, path, owners))
        self.variants |= {str(file): path.stem for file in (path, *self.files[first_list:])}
        merged, faults = apply_variant(base, game)
        self.diagnostics += faults
        checks.within_limits(merged)
        return merged

    def _base_path(self, extends: Node, variant: Path) -> Path:
        name, place = text_of(extends), extends.place
        if len(self._chain) > limits.EXTENDS_DEPTH:
            raise error(
                place,
                problem(
                    "over-limit",
                    "`extends` goes deeper than the limit of {limit}",
                    limit=limits.EXTENDS_DEPTH,
                ),
            )
        path = files.beside(variant, name, place)
        if not path.suffix:
            path = self._named_game(name, variant, place)
        if os.path.isfile(path) and os.path.realpath(path) in self._chain:
            raise error(
                place,
                problem(
                    "extends-itself",
                    "`{name}` leads back to this file, so it would extend itself",
                    name=name,
                ),
            )
        return path

    def _named_game(self, name: str, variant: Path, place: Place) -> Path:
        """A bundled game, or a file beside the variant that is named without its suffix."""
        bundled = bundled_games()
        nearby = [files.beside(variant, name + suffix, place) for suffix in files.YAML_SUFFIXES]
        local = next((path for path in nearby if os.path.isfile(path)), None)
        if name not in bundled:
            if local is None:
                for path in nearby:
                    self._need(path)
                hint = suggestion(name, bundled) or msg("give the path of a .yaml file")
                raise error(
                    place,
                    problem("missing-file", "there is no bundled game or file `{name}`", name=name),
                    hint,
                )
            return local
        known = (*self._chain, os.path.realpath(bundled[name]))
        if local is not None and os.path.realpath(local) not in known:
            message = problem(
                "shadowed-base",
                "this extends the bundled `{name}`, not the file `{other}` beside it",
                name=name,
                other=local.name,
            )
            hint = msg("for that file, write `extends: {name}`", name=local.name)
            self.diagnostics.append(Diagnostic(place, message, hint, "warning"))
        return bundled[name]
