"""Reads a record from a file, checks its form, and builds the game that it holds."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator, validators

from ruleengine.definition import from_data, schema_path
from ruleengine.diagnostics import DefinitionError, Place, UsageError, error
from ruleengine.engine import Game
from ruleengine.i18n import Message, msg, problem, reason_of
from ruleengine.loading import build
from ruleengine.program.ir.model import FORMAT
from ruleengine.records.writing import Record, checksum

_RECORD_BYTES = 100_000_000
CHANGES_FORMAT = 2
"""The first format in which the rules may change during a game."""
_KEPT_GAMES = 32
_earlier_games: dict[str, Game] = {}


def read_record(path: str | os.PathLike[str]) -> Record:
    """A record of the right shape and checksum. Only replaying it shows that it is true."""
    place = Place(os.fspath(path))
    return parse_record(_read_bytes(Path(path), place), place)


def parse_record(content: bytes, place: Place) -> Record:
    """As `read_record`, from bytes. Raises `DefinitionError` at `place`."""
    record = _parse_json(content, place)
    if not isinstance(record, dict) or not record.keys() & {"answers", "rules"}:
        hint = msg("`play --record FILE` writes one")
        raise error(place, problem("not-a-record", "this is not a record of a game"), hint)
    if isinstance(version := record.get("format"), int) and version > FORMAT:
        message = problem(
            "record-too-new",
            "this record has format {format}, and the newest known is format {known}",
            format=version,
            known=FORMAT,
        )
        raise error(place, message, msg("it needs a newer ruleengine"))
    if breach := next(_record_validator().iter_errors(record), None):
        part = breach.json_path.removeprefix("$").removeprefix(".")
        raise _damaged(place, part, _breach_in_words(breach))
    if "checksum" in record and record["checksum"] != checksum(record):
        message = problem("record-edited", "this record has been changed since it was written")
        hint = msg("if the edit is yours, remove `checksum` to use the record as it stands")
        raise error(place, message, hint)
    if record.get("bots") is not None and len(record["bots"]) != record["players"]:
        raise _damaged(place, "bots", msg("it needs one name for each seat"))
    if "earlier_rules" in record:
        points = [stretch["until"] for stretch in record["earlier_rules"]]
        if record["format"] < CHANGES_FORMAT:
            raise _damaged(place, "", msg("it has the unknown key `{key}`", key="earlier_rules"))
        if points != sorted(points) or points[-1] > len(record["answers"]):
            detail = msg("each `until` must count answers that the record has, in rising order")
            raise _damaged(place, "earlier_rules", detail)
    _check_playtest(record, place)
    return record


def _check_playtest(record: Record, place: Place) -> None:
    """What the schema cannot say: that it fits this record's seats and answers."""
    playtest, answers = record.get("playtest", {}), len(record["answers"])
    if "names" in playtest and len(playtest["names"]) != record["players"]:
        raise _damaged(place, "playtest.names", msg("it needs one name for each seat"))
    seconds = playtest.get("seconds", [None] * answers)
    if len(seconds) != answers or any(math.isnan(each or 0) for each in seconds):
        raise _damaged(place, "playtest.seconds", msg("it needs a time or null for each answer"))
    for key in ("notes", "ratings"):
        for number, entry in enumerate(playtest.get(key, ())):
            part = f"playtest.{key}[{number}]"
            if entry.get("at", 0) > answers:
                raise _damaged(place, part, msg("`at` must count answers that the record has"))
            if ("seat" in entry) != (entry["by"] == "seat"):
                raise _damaged(place, part, msg("`by` and `seat` do not agree"))
            if entry.get("seat", 0) >= record["players"]:
                raise _damaged(place, part, msg("the game has no such seat"))


def recorded_game(
    record: Record,
    file: str = "<record>",
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> Game:
    """The record's latest rules. `options` replace the recorded ones of the same name."""
    for number in range(len(record.get("earlier_rules", ()))):
        earlier_game(record, number, file)  # So that a fault in them names the file.
    document = from_data(record["rules"], f"{file} (rules)", record.get("rulebook"))
    document = replace(document, name=record["game"])
    lang = lang or record.get("lang")
    try:
        game = build(document, record["players"], record["options"], lang, format=record["format"])
    except UsageError as fault:
        raise _damaged(Place(file), "", fault.args[0]) from None
    if not options:
        return game
    return build(
        document, record["players"], {**record["options"], **options}, lang, format=record["format"]
    )


def earlier_game(record: Record, number: int, file: str = "<record>") -> Game:
    """One of the record's `earlier_rules`. The latest few are kept, since a table replays often."""
    stretch = {k: v for k, v in record["earlier_rules"][number].items() if k != "until"}
    whole = {"game": record["game"], "players": record["players"], **stretch}
    key = json.dumps(whole)
    game = _earlier_games.pop(key, None) or recorded_game(whole, f"{file}: earlier_rules[{number}]")
    _earlier_games[key] = game
    for old in list(_earlier_games)[:-_KEPT_GAMES]:
        _earlier_games.pop(old, None)
    return game


def _read_bytes(path: Path, place: Place) -> bytes:
    if not os.path.isfile(path):
        raise UsageError(msg("there is no file `{path}`", path=str(path)))
    try:
        if path.stat().st_size > _RECORD_BYTES:
            message = problem(
                "record-too-large",
                "this is over the limit of {limit:,} bytes for a record",
                limit=_RECORD_BYTES,
            )
            raise error(place, message)
        return path.read_bytes()
    except OSError as fault:
        raise UsageError(
            msg("cannot read `{path}`: {reason}", path=str(path), reason=reason_of(fault))
        ) from None


def _parse_json(content: bytes, place: Place) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as fault:
        place = Place(place.file, fault.lineno, fault.colno)
    except (ValueError, RecursionError):
        pass
    message = problem(
        "record-not-json",
        "this is not a record, or it is damaged or cut short (it cannot be read as JSON)",
    )
    raise error(place, message)


def _damaged(place: Place, part: str, detail: Message) -> DefinitionError:
    if not part:
        return error(
            place, problem("record-damaged", "this record is damaged: {detail}", detail=detail)
        )
    message = problem(
        "record-damaged", "this record is damaged at `{part}`: {detail}", part=part, detail=detail
    )
    return error(place, message)


def _breach_in_words(breach: Any) -> Message:
    """Says in our own words, so in any language, how some data breaks the schema."""
    if breach.validator == "required":
        lacking = (key for key in breach.validator_value if key not in breach.instance)
        return msg("it lacks `{key}`", key=next(lacking))
    if breach.validator == "additionalProperties":
        unknown = (key for key in breach.instance if key not in breach.schema["properties"])
        return msg("it has the unknown key `{key}`", key=next(unknown)[:100])
    return msg("it has the wrong form")


def _record_validator() -> Any:
    """To JSON Schema `1.0` is an integer, but it cannot serve as a seat or a seed."""
    types = Draft7Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    exact = validators.extend(Draft7Validator, type_checker=types)  # type: ignore[no-untyped-call]
    schema = json.loads(schema_path("record").read_text(encoding="utf-8"))
    del schema["$schema"]
    return exact(schema)
