"""Follows `extends` to the other files of a game, and merges them."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from ruleengine.definition import checks, files, limits
from ruleengine.definition.bundled import bundled_games
from ruleengine.definition.rulebooks import BookLoader
from ruleengine.definition.schema.validation import schema_faults
from ruleengine.definition.spreadsheets.loader import ListLoader
from ruleengine.definition.variants.edits import Address, edits_of, step_addresses
from ruleengine.definition.variants.expansions import combine
from ruleengine.definition.variants.layers import Layer, Stack
from ruleengine.definition.variants.merge import apply_variant
from ruleengine.definition.variants.step_edits import is_in_steps
from ruleengine.definition.variants.texts import in_every_script, stale_texts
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

_MOST_BASES = 40


class Sources:
    """Gathers the files of one game, and what is wrong with them."""

    def __init__(self, on_file: Callable[[Path], None] | None = None) -> None:
        self._on_file = on_file
        self.files: list[Path] = []
        self.diagnostics: list[Diagnostic] = []
        self.variants: dict[str, str] = {}
        self.folders: dict[str, str] = {}
        """For each file, as places call it: the folder of the game or variant that brought it."""
        self.stack: Stack | None = None
        """How `game` made its result."""
        self._chain: list[str] = []
        self._stacks: dict[str, Stack] = {}
        self.lists = ListLoader(self._need, self.diagnostics)
        self.books = BookLoader(self._need)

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
        self.stack = stack = self._stack(node, path)
        if stack.layers:
            self.diagnostics += stale_texts([layer.base for layer in stack.layers], stack.game)
        return stack.game

    def _stack(self, node: Node, path: Path) -> Stack:
        game = self.books.taken_from(checks.game_mapping(node), path)
        if "extends" not in game.entries:
            first_list = len(self.files)
            game = self.lists.with_lists(game, path, [game])
            self._own_files(path, first_list)
            return Stack(game, (), game)
        # Faults in the variant's steps are found again after the merge, where they can be `Broken`.
        faults = [
            fault.diagnostic
            for fault in schema_faults(game, "variant")
            if not is_in_steps(game, fault.path)
        ]
        if faults:
            raise DefinitionError(*faults)
        below = self._bases(game, path)
        base = below.game
        added, first_list = game.entries.get("add"), len(self.files)
        owners = [base, game, *items_of(added)]
        game = self.lists.with_lists(game, path, owners, replacing=True)
        if isinstance(added, Mapping):
            game = game.with_entry(game.key("add"), self.lists.with_lists(added, path, owners))
        own_files = self._own_files(path, first_list)
        self.variants |= dict.fromkeys(own_files, path.stem)
        layer = Layer(in_every_script(base, game), base, frozenset(below.layers), own_files)
        merged, faults = apply_variant(base, layer.variant)
        self.diagnostics += faults
        checks.within_limits(merged)
        return Stack(below.bottom, (*below.layers, layer), merged)

    def _own_files(self, path: Path, first_list: int) -> tuple[str, ...]:
        """The game or variant, and the card lists that have just been read for it."""
        own = tuple(map(str, (path, *self.files[first_list:])))
        self.folders |= dict.fromkeys(own, os.path.realpath(path.parent))
        return own

    def _bases(self, variant: Mapping, path: Path) -> Stack:
        """All that the variant extends, combined in order. Each file is read and applied once."""
        names = items_of(variant.entries["extends"])
        self._chain.append(os.path.realpath(path))
        stacks = [self._base(name, path) for name in names]
        self._chain.pop()
        bottom = stacks[0].bottom
        for name, stack in zip(names, stacks, strict=True):
            if stack.bottom is not bottom:
                message = problem(
                    "different-bases",
                    "`{name}` is built on {base}, but `{first}` is built on {first_base}",
                    name=text_of(name),
                    base=stack.bottom.place.file,
                    first=text_of(names[0]),
                    first_base=bottom.place.file,
                )
                raise error(name.place, message, msg("combine only variants of the same game"))
        layers = tuple(dict.fromkeys(layer for stack in stacks for layer in stack.layers))
        if whole := next((stack for stack in stacks if stack.layers == layers), None):
            return whole
        steps: dict[str, Address] = {}
        for game in (bottom, *(s.game for s in stacks)) if "steps" in variant.entries else ():
            steps = step_addresses(game) | steps
        game, faults = combine(bottom, layers, edits_of(variant, steps))
        self.diagnostics += faults
        checks.within_limits(game)
        return Stack(bottom, layers, game)

    def _base(self, name: Node, variant: Path) -> Stack:
        path = self._base_path(name, variant)
        real = os.path.realpath(path) if os.path.isfile(path) else str(path)
        if real not in self._stacks:
            if len(self._stacks) >= _MOST_BASES:
                message = problem(
                    "over-limit", "a game can extend at most {limit} files", limit=_MOST_BASES
                )
                raise error(name.place, message)
            self._stacks[real] = self._stack(self.parse_file(path, name.place), path)
        return self._stacks[real]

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
