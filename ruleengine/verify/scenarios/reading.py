"""Reads a designer's scenarios, and checks their steps and expressions with the game."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruleengine.definition import Document, plain, read_game, read_yaml, validate
from ruleengine.diagnostics import DefinitionError, Place, UsageError, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import entries, get, items, scalar, text_at
from ruleengine.i18n import msg, problem
from ruleengine.language import Compiler, Extras, Probe, with_cells
from ruleengine.program.ir.model import Program
from ruleengine.verify.watchable import watchable_program


@dataclass(frozen=True)
class Placement:
    """Pieces for a zone: all that it holds, bottom first, or else its top ones, top first."""

    zone: Probe
    pieces: tuple[Scalar, ...]
    on_top: bool
    place: Place


@dataclass(frozen=True)
class Line:
    """One entry of a script. `word` is a check's name, or the seat that answers."""

    word: str
    node: Node
    place: Place
    probes: dict[str, tuple[Probe, list[Probe]]]
    routine: int | None = None


@dataclass
class Scenario:
    name: str
    place: Place
    rules: tuple[str, ...]
    seed: int
    dice: tuple[str, ...]
    cards: list[list[Placement]]
    """For each zone, the top of each of its shuffles."""
    before: int | None
    settings: list[int | Placement]
    start: int | None
    script: list[Line]
    program: Program = field(init=False)
    """The game, then the routines of each scenario with these players and options."""


def scenario_path(game: Document) -> Path | None:
    """`scenarios/NAME.yaml`, in the game's folder."""
    return game.path.parent / "scenarios" / game.path.name if game.path else None


def find_scenarios(target: str | os.PathLike[str]) -> tuple[Document, Path]:
    """The game and its scenario file, from the name or path of either."""
    path = Path(target)
    root = read_yaml(path)[0] if path.is_file() else None
    if get(root, "scenarios") is None:
        game = read_game(target)
        found = scenario_path(game)
        assert found is not None
        return game, found
    named = get(root, "game")
    beside = path.parent / scalar(named).text if named else path.parent.parent / path.name
    try:
        return read_game(scalar(named).text if named and not beside.is_file() else beside), path
    except UsageError as fault:
        place = named.place if named else Place(str(path))
        message = problem("unknown-game", "{reason}", reason=fault.args[0])
        raise error(place, message, msg("say which game these test, with `game: PATH`")) from None


def read_scenarios(
    game: Document, path: Path, players: int | None = None, options: dict[str, Any] | None = None
) -> list[Scenario]:
    return ScenarioFile(path, players, options).compile(game)


class ScenarioFile:
    """Read once, to be compiled with any version of its game."""

    def __init__(
        self, path: Path, players: int | None = None, options: dict[str, Any] | None = None
    ) -> None:
        """`players` and `options` apply where the file does not give its own."""
        self.players, self.options = players, options or {}
        self._root, _ = read_yaml(path)
        if faults := validate(self._root, "scenarios"):
            raise DefinitionError(*faults)
        listed = entries(get(self._root, "scenarios"))
        self._written = {key.text: (key, node) for key, node in listed}

    def _setting(self, name: str) -> tuple[int | None, tuple[tuple[str, Any], ...]]:
        node = self._written[name][1]
        count = get(node, "players") or get(self._root, "players")
        chosen = dict(self.options)
        for source in (self._root, node):
            chosen.update({k.text: plain(value) for k, value in entries(get(source, "options"))})
        return plain(count) if count else self.players, tuple(sorted(chosen.items()))

    def groups(self, names: Iterable[str] | None = None) -> list[list[str]]:
        """The names of the scenarios that share a player count and options, and so a program."""
        found: dict[object, list[str]] = {}
        for name in self._written if names is None else names:
            found.setdefault(self._setting(name), []).append(name)
        return list(found.values())

    def compile(self, game: Document, names: Iterable[str] | None = None) -> list[Scenario]:
        """The scenarios named, or else all, in that order.

        Coverage can watch their programs.
        """
        names, before = list(self._written if names is None else names), get(self._root, "before")
        scenarios: dict[str, Scenario] = {}
        for group in self.groups(names):
            players, options = self._setting(group[0])
            try:
                changed, chosen = with_cells(game, players, dict(options))
                compiler = Compiler(changed, players, chosen)
            except UsageError as fault:
                message = problem("bad-scenario-setup", "{reason}", reason=fault.args[0])
                raise error(self._written[group[0]][0].place, message) from None
            for name in group:
                scenarios[name] = _scenario(compiler.extras, *self._written[name], before)
            program = watchable_program(compiler)
            for name in group:
                scenarios[name].program = program
        return [scenarios[name] for name in names]


def _scenario(extras: Extras, key: Scalar, node: Node, usual_before: Node | None) -> Scenario:
    start = get(node, "start")
    before = get(node, "before") or (usual_before if start else None)
    return Scenario(
        name=key.text,
        place=key.place,
        rules=tuple(scalar(rule).text for rule in items(get(node, "rule"))),
        seed=int(text_at(node, "seed") or 0),
        dice=tuple(scalar(die).text for die in items(get(node, "dice"))),
        cards=[_shuffles(extras, *entry) for entry in entries(get(node, "cards"))],
        before=extras.steps(before) if before else None,
        settings=[_setting(extras, *entry) for entry in entries(get(node, "set"))],
        start=extras.steps(start) if start else None,
        script=[
            _line(extras, *entry) for line in items(get(node, "script")) for entry in entries(line)
        ],
    )


def _shuffles(extras: Extras, key: Scalar, value: Node) -> list[Placement]:
    zone = extras.value(key)
    is_several = any(isinstance(item, Sequence) for item in items(value))
    return [
        Placement(zone, tuple(map(scalar, items(pieces))), True, key.place)
        for pieces in (items(value) if is_several else [value])
    ]


def _setting(extras: Extras, key: Scalar, value: Node) -> int | Placement:
    on_top = key.text.endswith(".top")
    target = extras.value(Scalar(key.text.removesuffix(".top"), key.place))
    if target.type is None:
        return target.routine
    if target.type.base == "zone":
        return Placement(target, tuple(map(scalar, items(value))), on_top, key.place)
    return extras.assignment(key, value)


def _is_idle(word: str, node: Node) -> bool:
    """Whether a line of a script is empty. Only `asked`, `winners` and `legal` may list none."""
    if isinstance(node, Mapping):
        return not node.entries or (word != "legal" and not all(map(items, node.entries.values())))
    return word not in ("asked", "winners") and not items(node)


def _line(extras: Extras, key: Scalar, node: Node) -> Line:
    if key.text == "run":
        return Line(key.text, node, key.place, {}, extras.steps(node))
    if _is_idle(key.text, node):
        if len(key.text) == 1:
            raise error(
                key.place, problem("empty-answer", "this `{seat}` gives no answer", seat=key.text)
            )
        raise error(key.place, problem("empty-check", "this `{key}` checks nothing", key=key.text))
    probes = {}
    if key.text == "expect":
        probes = {scalar(test).text: extras.test(scalar(test)) for test in items(node)}
    elif key.text in ("knows", "does_not_know") and isinstance(node, Mapping):
        named = (scalar(item) for listed in node.entries.values() for item in items(listed))
        probes = {secret.text: extras.secret(secret) for secret in named}
    return Line(key.text, node, key.place, probes)
