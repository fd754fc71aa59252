"""A game's files, as one merged and schema-valid document that knows where each value came from."""

from ruleengine.definition.bundled import bundled_games, schema_path
from ruleengine.definition.files import YAML_SUFFIXES
from ruleengine.definition.mentions import Mentions
from ruleengine.definition.notes import Note, notes
from ruleengine.definition.reading import Document, from_data, read_game, read_game_text, read_yaml
from ruleengine.definition.schema.texts import schema_texts
from ruleengine.definition.schema.validation import validate
from ruleengine.definition.spreadsheets.cells import number_hint, range_fault
from ruleengine.definition.spreadsheets.headings import as_key
from ruleengine.definition.spreadsheets.ids import distinct_ids, implied_id
from ruleengine.definition.spreadsheets.report import REASONS, ListReport
from ruleengine.definition.spreadsheets.vocabulary import folded
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, plain

__all__ = [
    "REASONS",
    "YAML_SUFFIXES",
    "Broken",
    "Document",
    "ListReport",
    "Mapping",
    "Mentions",
    "Node",
    "Note",
    "Scalar",
    "Sequence",
    "as_key",
    "bundled_games",
    "distinct_ids",
    "folded",
    "from_data",
    "implied_id",
    "notes",
    "number_hint",
    "plain",
    "range_fault",
    "read_game",
    "read_game_text",
    "read_yaml",
    "schema_path",
    "schema_texts",
    "validate",
]
