"""A game's files, as one merged and schema-valid document that knows where each value came from."""

from ruleengine.definition.bundled import bundled_games, schema_path
from ruleengine.definition.files import YAML_SUFFIXES
from ruleengine.definition.notes import Note, notes
from ruleengine.definition.reading import Document, from_data, read_game, read_game_text, read_yaml
from ruleengine.definition.schema.texts import schema_texts
from ruleengine.definition.schema.validation import validate
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, plain

__all__ = [
    "YAML_SUFFIXES",
    "Broken",
    "Document",
    "Mapping",
    "Node",
    "Note",
    "Scalar",
    "Sequence",
    "bundled_games",
    "from_data",
    "notes",
    "plain",
    "read_game",
    "read_game_text",
    "read_yaml",
    "schema_path",
    "schema_texts",
    "validate",
]
