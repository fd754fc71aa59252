"""The one folder in which the host finds the records of people's games."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ruleengine.diagnostics import DefinitionError
from ruleengine.records import Record, read_record, write_record
from ruleengine.records.playtests import people, playtest_of, with_playtest
from ruleengine.web.refusals import cannot_write, report
from ruleengine.web.tables.notebook import game_id, sitting_of


def playtests_folder(tables_file: Path) -> Path:
    return tables_file.with_name(f"{tables_file.stem}-playtests")


def is_provisional(file: Path) -> bool:
    """Whether it is the record of an unfinished game that `collect` will replace or remove."""
    return file.resolve().match("*-playtests/table-*-unfinished.json")


def collect(tables_file: Path, table: int, records: Sequence[Record]) -> None:
    """Brings the files of one sitting up to date. `records` are its games, as published.

    Each finished game has a file. Until there is one, the first game has, if a note is shared.
    A failure is only reported, since the tables file has it all.
    """
    folder = playtests_folder(tables_file)
    unfinished = folder / f"table-{table}-{sitting_of(records[0], table)}-unfinished.json"
    files = {folder / f"table-{table}-{game_id(r, table)}.json": r for r in records if r["result"]}
    if not files and playtest_of(records[0]).notes:
        files = {unfinished: records[0]}
    try:
        for file, record in files.items():
            playtest = playtest_of(record)
            if people(record) or playtest.notes or playtest.ratings or file.exists():
                folder.mkdir(0o700, exist_ok=True)
                write_record(_as_first_written(record, file), file)
        if unfinished not in files:
            unfinished.unlink(missing_ok=True)
    except OSError as fault:
        report(cannot_write(folder, fault).message)


def _as_first_written(record: Record, file: Path) -> Record:
    """A late note must not credit a finished game to the rules or the bots that came after it."""
    with suppress(DefinitionError):
        if record["result"] and (first := read_record(file))["answers"] == record["answers"]:
            return with_playtest(first, playtest_of(record))
    return record
