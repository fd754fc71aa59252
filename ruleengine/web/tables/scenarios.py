"""A position, written as a scenario. It is run before it is handed over, so it is known to pass."""

from __future__ import annotations

import tempfile
from itertools import product
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from ruleengine.definition import Document, bundled_games, plain, read_yaml
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import (
    Game,
    State,
    legal_keys,
    scenario_chance,
    scenario_numbers,
)
from ruleengine.files import replacing
from ruleengine.i18n import msg
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify import ScenarioFile, run_all, scenario_path
from ruleengine.web.refusals import Refusal, cannot_write
from ruleengine.web.tables.game_file import GameFile
from ruleengine.web.tables.settings import checked_name

Data = dict[str, Any]
_LONGEST_NAME = 200
_HEAD = "scenarios:\n"


async def text(game_file: GameFile, state: State, name: str, lang: str | None) -> str:
    """A scenario file that holds only this position, for the rules that it is played by."""
    name = _title(name, lang)
    entry = await game_file.in_thread(
        lambda: _entry(game_file.document_of(state.game), state, name)
    )
    return (
        _dumped({"game": _game_named(game_file, state.game)}, False) + _HEAD + indent(entry, "  ")
    )


def _game_named(game_file: GameFile, game: Game) -> str:
    """What `game:` must say for the game to be found from whichever folder a download lands in."""
    if game.name != game_file.document.name:  # An opened record of another game.
        return game.name if game.name in bundled_games() else f"{game.name}.yaml"
    return game.name if game_file.is_bundled else str(game_file.path.absolute())


async def save(game_file: GameFile, state: State, name: str, lang: str | None) -> Path:
    """Adds the position to the game's scenarios, and leaves the rest of that file as it is."""
    if game_file.is_bundled:
        raise Refusal(
            "invalid", msg("A bundled game's files are left alone: download the scenario.")
        )
    path = scenario_path(game_file.document)
    assert path is not None
    try:
        await game_file.in_thread(_add, game_file.document, state, _title(name, lang), path)
    except OSError as fault:
        raise cannot_write(path, fault) from None
    return path


def _title(name: str, lang: str | None) -> str:
    return checked_name(name, _LONGEST_NAME) or msg("A position from the table").text(lang)


def _add(document: Document, state: State, name: str, path: Path) -> None:
    old = _HEAD
    before: Data = {"scenarios": {}}
    if path.exists():
        before = plain(read_yaml(path)[0])
        ScenarioFile(path)
        old = path.read_bytes().decode("utf-8", "replace")
        if name in before["scenarios"]:
            raise Refusal(
                "invalid", msg("`{path}` already has a scenario of that name.", path=path)
            )
    new = _inserted(old, _entry(document, state, name))
    try:
        after, passes = _tried(document, new, name)
        del after["scenarios"][name]
    except (DefinitionError, KeyError):
        after, passes = {}, False
    if after != before or not passes or "\ufffd" in old:
        raise Refusal(
            "invalid",
            msg("It cannot be added to `{path}` as that is laid out: download it.", path=path),
        )
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as file:
        file.write(new)


def _inserted(old: str, entry: str) -> str:
    """The file's text with the entry after its last scenario, in its own indentation and EOLs."""
    lines = old.removesuffix("\n").split("\n")
    try:
        root: Any = yaml.compose(old, yaml.BaseLoader)
    except yaml.YAMLError:
        return old
    keys = [key for key, _ in root.value]
    at = [key.value for key in keys].index("scenarios")
    listed = root.value[at][1]
    depth = listed.value[0][0].start_mark.column if listed.value else 2
    end = keys[at + 1].start_mark.line if at + 1 < len(keys) else len(lines)
    added = ("\n" if listed.value else "") + indent(entry, " " * depth)
    lines[end:end] = [line + "\r" * ("\r\n" in old) for line in added.splitlines()]
    return "\n".join(lines) + "\n"


def _tried(document: Document, content: str, name: str) -> tuple[Data, bool]:
    """The file as data, and whether that scenario passes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scenarios.yaml")
        path.write_bytes(content.encode())
        results = run_all(ScenarioFile(path).compile(document, [name]))
        return plain(read_yaml(path)[0]), not any(faults for _, faults in results)


def _entry(document: Document, state: State, name: str) -> str:
    """The scenario as YAML, with as many checks as pass: some values have no name to check by."""
    if state.earlier:
        message = msg(
            "The rules changed during this game, and a scenario has one set of rules. "
            "Download the record instead, or start a new game."
        )
        raise Refusal("invalid", message)
    start = {"players": state.game.players, "options": state.game.settings, "seed": state.seed}
    answers = [{seat_letter(seat): action.key} for seat, action in state.answers]
    # Spelt-out chance keeps the deal when cards are added to the game.
    for chance, values in product((scenario_chance(state), {}), (_values(state), [])):
        script = [*answers, *_checks(state), *({"expect": value} for value in values)]
        written = {key: value for key, value in {**start, **chance}.items() if value != {}}
        head = _dumped({name: {**written, "script": []}}).removesuffix(" []\n")
        entry = head + "\n" + indent("".join(_line(line) for line in script), "    ")
        try:
            if _tried(document, _HEAD + indent(entry, "  "), name)[1]:
                return entry
        except DefinitionError:
            continue
    raise Refusal("invalid", msg("The game file's rules do not lead to this position."))


def _dumped(data: object, flow: bool | None = None) -> str:
    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=flow, width=10**6
    )


def _line(line: Data) -> str:
    is_plain = not any(isinstance(value, list | dict) for value in line.values())
    return _dumped([line], False if is_plain else None)


def _checks(state: State) -> list[Data]:
    if state.winners is not None:
        winners = list(map(seat_letter, state.winners))
        return [{"ending": state.ending}, {"winners": winners}, {"scores": state.scores}]
    legal = {seat_letter(s): legal_keys(state, s) for s in state.to_act}
    return [{"asked": list(legal)}, {"legal": legal}]


def _values(state: State) -> list[str]:
    """An expectation for each number on the table and in front of each player."""
    if len(state.to_act) == 1 and len(state.legal_actions(state.to_act[0])) == 1:
        return []  # A script would take that answer before it checked anything.
    return [f"{name} == {value}" for name, value in scenario_numbers(state).items()]
