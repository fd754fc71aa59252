"""A position, written as a scenario. It is run before it is handed over, so it is known to pass."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from ruleengine.definition import Document, plain, read_yaml
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import State, Wording
from ruleengine.engine.lowlevel import describe, events, spot, zone_spot
from ruleengine.files import replacing
from ruleengine.program.ir.values import seat_letter
from ruleengine.verify.scenarios.reading import ScenarioFile, scenario_path
from ruleengine.verify.scenarios.running import run_all
from ruleengine.web.faults import Refusal
from ruleengine.web.rulebook import Rulebook
from ruleengine.web.settings import checked_name

Data = dict[str, Any]
_LONGEST_NAME = 200
_HEAD = "scenarios:\n"


async def text(rulebook: Rulebook, state: State, name: str) -> str:
    """A whole file, for the rules that the state is played by."""
    name = _title(name)
    entry = await rulebook.aside(lambda: _entry(rulebook.document_of(state.game), state, name))
    return _HEAD + indent(entry, "  ")


async def save(rulebook: Rulebook, state: State, name: str) -> Path:
    """Adds it to the game's scenarios, and leaves the rest of that file as it is."""
    if rulebook.is_bundled:
        raise Refusal("invalid", "A bundled game's files are left alone: download the scenario.")
    path = scenario_path(rulebook.document)
    assert path is not None
    try:
        await rulebook.aside(_add, rulebook.document, state, _title(name), path)
    except OSError as fault:
        raise Refusal("not_saved", f"Cannot write `{path}`: {fault.strerror}.") from None
    return path


def _title(name: str) -> str:
    return checked_name(name, _LONGEST_NAME) or "A position from the table"


def _add(document: Document, state: State, name: str, path: Path) -> None:
    old = _HEAD
    before: Data = {"scenarios": {}}
    if path.exists():
        before = plain(read_yaml(path)[0])
        ScenarioFile(path)
        old = path.read_bytes().decode("utf-8", "replace")
        if name in before["scenarios"]:
            raise Refusal("invalid", f"`{path}` already has a scenario of that name.")
    new = _inserted(old, _entry(document, state, name))
    try:
        after, passes = _tried(document, new, name)
        del after["scenarios"][name]
    except (DefinitionError, KeyError):
        after, passes = {}, False
    if after != before or not passes or "\ufffd" in old:
        raise Refusal(
            "invalid", f"It cannot be added to `{path}` as that is laid out: download it."
        )
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as file:
        file.write(new)


def _inserted(old: str, entry: str) -> str:
    """After the last scenario, with the file's own indentation and line ends."""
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
    """The fullest form that passes. Some zones and values have no name that a scenario can use."""
    start = {"players": state.game.players, "options": state.game.options, "seed": state.seed}
    answers = [{seat_letter(seat): action.key} for seat, action in state.answers]
    for chance, values in product((_chance(state), {}), (list(_values(state)), [])):
        script = [*answers, *_checks(state), *({"expect": value} for value in values)]
        written = {key: value for key, value in {**start, **chance}.items() if value != {}}
        head = _dumped({name: {**written, "script": []}}).removesuffix(" []\n")
        entry = head + "\n" + indent("".join(_line(line) for line in script), "    ")
        try:
            if _tried(document, _HEAD + indent(entry, "  "), name)[1]:
                return entry
        except DefinitionError:
            continue
    raise Refusal("invalid", "The game file's rules do not lead to this position.")


def _dumped(data: object, flow: bool | None = None) -> str:
    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=flow, width=10**6
    )


def _line(line: Data) -> str:
    is_plain = not any(isinstance(value, list | dict) for value in line.values())
    return _dumped([line], False if is_plain else None)


def _chance(state: State) -> Data:
    """Spelt out, so that the scenario keeps its deal when cards are added to the game."""
    position, wording = state.position, Wording(state.game.program)
    dice, piles = [], defaultdict[str, dict[int, list[str]]](dict)
    for event in events.since(position.log):
        if isinstance(event, events.Drawn) and event.draw.depth:
            zone = position.layout.zone_stream.index(event.draw.stream)
            shuffles = piles[wording.spot_key(zone_spot(position, zone))]
            shuffles.setdefault(event.draw.turn, []).append(event.outcome)
        elif isinstance(event, events.Drawn):
            dice.append(int(event.outcome) if event.outcome.isdecimal() else event.outcome)
    cards = {
        zone: turns[1] if max(turns) == 1 else [turns.get(n + 1, []) for n in range(max(turns))]
        for zone, turns in piles.items()
    }
    return {"dice": dice or {}, "cards": cards}


def _checks(state: State) -> list[Data]:
    if state.winners is not None:
        winners = list(map(seat_letter, state.winners))
        return [{"ending": state.ending}, {"winners": winners}, {"scores": state.scores}]
    legal = {seat_letter(s): [a.key for a in state.legal_actions(s)] for s in state.to_act}
    return [{"asked": list(legal)}, {"legal": legal}]


def _values(state: State) -> Iterator[str]:
    """The numbers on the table and in front of each player."""
    position, wording = state.position, Wording(state.game.program)
    if len(state.to_act) == 1 and len(state.legal_actions(state.to_act[0])) == 1:
        return  # A script would take that answer before it checked anything.
    for family in state.game.program.variables:
        is_simple = [axis.type.base for axis in family.axes] in ([], ["player"])
        if family.shown and is_simple and family.type.base == "number" and not family.type.is_list:
            for slot in family.slots:
                value = wording.key(
                    family.type, describe(position, family.type, position.values[slot])
                )
                yield f"{wording.spot_key(spot(position, family, slot))} == {value}"
