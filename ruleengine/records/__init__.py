"""Records: a game as JSON data that stands alone, with its rules, answers and draws."""

from ruleengine.engine import chance_of
from ruleengine.records.reading import parse_record, read_record, recorded_game
from ruleengine.records.replaying import Parted, replay, replay_steps
from ruleengine.records.writing import (
    HUMAN,
    Record,
    make_record,
    record_text,
    under_one_set_of_rules,
    write_record,
)

__all__ = [
    "HUMAN",
    "Parted",
    "Record",
    "chance_of",
    "make_record",
    "parse_record",
    "read_record",
    "record_text",
    "recorded_game",
    "replay",
    "replay_steps",
    "under_one_set_of_rules",
    "write_record",
]
