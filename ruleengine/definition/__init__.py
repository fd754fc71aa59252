"""A game's files, as one merged and schema-valid document that knows where each value came from."""

from ruleengine.definition.bundled import bundled_games, schema_path
from ruleengine.definition.reading import Document, from_data, read_game, read_game_text, read_yaml
from ruleengine.definition.schema import validate
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, plain

__all__ = [
    "Broken",
    "Document",
    "Mapping",
    "Node",
    "Scalar",
    "Sequence",
    "bundled_games",
    "from_data",
    "plain",
    "read_game",
    "read_game_text",
    "read_yaml",
    "schema_path",
    "validate",
]
