"""A game's files, as one merged and schema-valid document that knows where each value came from."""

from ruleengine.definition.art import PICTURE_NAME, ArtSource, PictureColumn
from ruleengine.definition.boards import board_tables
from ruleengine.definition.bundled import bundled_games, schema_path
from ruleengine.definition.files import YAML_SUFFIXES, read_bytes
from ruleengine.definition.mentions import Mentions
from ruleengine.definition.notes import Note, notes
from ruleengine.definition.reading import Document, from_data, read_game, read_game_text, read_yaml
from ruleengine.definition.rulebooks import BookPart, BookSource
from ruleengine.definition.schema.texts import schema_texts
from ruleengine.definition.schema.validation import validate
from ruleengine.definition.spreadsheets.amounts import as_amounts, declares_amounts
from ruleengine.definition.spreadsheets.cells import (
    list_value,
    number_hint,
    range_fault,
    whole_number,
)
from ruleengine.definition.spreadsheets.headings import as_key
from ruleengine.definition.spreadsheets.ids import distinct_ids, implied_id
from ruleengine.definition.spreadsheets.report import REASONS, ListReport
from ruleengine.definition.spreadsheets.vocabulary import cell_word, column_named, folded
from ruleengine.definition.variants.cells import TYPED, CellChange, cell_variant
from ruleengine.definition.variants.differences import Difference, differences
from ruleengine.definition.variants.edits import Edit, step_addresses
from ruleengine.document.nodes import Broken, Mapping, Node, Scalar, Sequence, plain

__all__ = [
    "PICTURE_NAME",
    "REASONS",
    "TYPED",
    "YAML_SUFFIXES",
    "ArtSource",
    "BookPart",
    "BookSource",
    "Broken",
    "CellChange",
    "Difference",
    "Document",
    "Edit",
    "ListReport",
    "Mapping",
    "Mentions",
    "Node",
    "Note",
    "PictureColumn",
    "Scalar",
    "Sequence",
    "as_amounts",
    "as_key",
    "board_tables",
    "bundled_games",
    "cell_variant",
    "cell_word",
    "column_named",
    "declares_amounts",
    "differences",
    "distinct_ids",
    "folded",
    "from_data",
    "implied_id",
    "list_value",
    "notes",
    "number_hint",
    "plain",
    "range_fault",
    "read_bytes",
    "read_game",
    "read_game_text",
    "read_yaml",
    "schema_path",
    "schema_texts",
    "step_addresses",
    "validate",
    "whole_number",
]
