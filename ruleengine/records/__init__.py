"""Records for Python users: reads and checks a file here, and leaves the rest to the engine."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator, validators

from ruleengine.definition import from_data, schema_path
from ruleengine.diagnostics import Place, UsageError, error
from ruleengine.engine import Game
from ruleengine.loading import build
from ruleengine.program.ir.model import FORMAT
from ruleengine.records.replaying import (
    HUMAN,
    Parted,
    Record,
    chance_of,
    checksum,
    make_record,
    record_text,
    replay,
    replay_steps,
    write_record,
)

__all__ = [
    "HUMAN",
    "Parted",
    "Record",
    "chance_of",
    "make_record",
    "read_record",
    "record_text",
    "recorded_game",
    "replay",
    "replay_steps",
    "write_record",
]

_RECORD_BYTES = 100_000_000


def read_record(path: str | os.PathLike[str]) -> Record:
    """A record of the right shape and checksum. Only replaying it shows that it is true."""
    place = Place(os.fspath(path))
    return parse_record(_read_bytes(Path(path), place), place)


def parse_record(content: bytes, place: Place) -> Record:
    record = _parse_json(content, place)
    if not isinstance(record, dict) or not record.keys() & {"answers", "rules"}:
        raise error(place, "this is not a record of a game", "`play --record FILE` writes one")
    if isinstance(version := record.get("format"), int) and version > FORMAT:
        message = f"this record has format {version}, and the newest known is format {FORMAT}"
        raise error(place, message, "it needs a newer ruleengine")
    if breach := next(_record_validator().iter_errors(record), None):
        part = breach.json_path.removeprefix("$").removeprefix(".")
        detail = breach.message if len(breach.message) < 100 else "it has the wrong form"
        raise error(place, f"this record is damaged{part and f' at `{part}`'}: {detail}")
    if "checksum" in record and record["checksum"] != checksum(record):
        hint = "if the edit is yours, remove `checksum` to use the record as it stands"
        raise error(place, "this record has been changed since it was written", hint)
    if record.get("bots") is not None and len(record["bots"]) != record["players"]:
        raise error(place, "this record is damaged at `bots`: it needs one name for each seat")
    return record


def recorded_game(
    record: Record,
    file: str = "<record>",
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> Game:
    """The rules that the record holds. `options` replace the recorded ones of the same name."""
    document = replace(from_data(record["rules"], f"{file} (rules)"), name=record["game"])
    lang = lang or record.get("lang")
    try:
        game = build(document, record["players"], record["options"], lang, format=record["format"])
    except UsageError as fault:
        raise error(Place(file), f"this record is damaged: {fault}") from None
    if not options:
        return game
    return build(
        document, record["players"], {**record["options"], **options}, lang, format=record["format"]
    )


def _read_bytes(path: Path, place: Place) -> bytes:
    if not os.path.isfile(path):
        raise UsageError(f"there is no file `{path}`")
    try:
        if path.stat().st_size > _RECORD_BYTES:
            raise error(place, f"this is over the limit of {_RECORD_BYTES:,} bytes for a record")
        return path.read_bytes()
    except OSError as fault:
        raise UsageError(f"cannot read `{path}`: {fault.strerror}") from None


def _parse_json(content: bytes, place: Place) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as fault:
        place, reason = Place(place.file, fault.lineno, fault.colno), fault.msg.removesuffix(" at")
    except (ValueError, RecursionError):
        reason = "it cannot be read as JSON"
    raise error(place, f"this is not a record, or it is damaged or cut short ({reason})")


def _record_validator() -> Any:
    """To JSON Schema `1.0` is an integer, but it cannot serve as a seat or a seed."""
    types = Draft7Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    exact = validators.extend(Draft7Validator, type_checker=types)  # type: ignore[no-untyped-call]
    schema = json.loads(schema_path("record").read_text(encoding="utf-8"))
    del schema["$schema"]
    return exact(schema)
