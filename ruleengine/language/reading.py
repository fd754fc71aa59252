"""Reads a document's expressions and names, and raises what is wrong with them."""

from __future__ import annotations

from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.document.nodes import Node
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import line_parser
from ruleengine.syntax import steps as st
from ruleengine.syntax.parser import RESERVED, is_name


def fault_of(invalid: sx.InvalidExpression | st.Invalid) -> DefinitionError | Reported:
    """What to raise on meeting syntax that could not be parsed."""
    return DefinitionError(*invalid.diagnostics) if invalid.diagnostics else Reported()


def read_expression(node: Node) -> sx.Syntax:
    """The expression in a scalar, or the list that a YAML list of them spells."""
    found = line_parser.expression(node)
    if isinstance(found, sx.InvalidExpression):
        raise fault_of(found)
    return found


def check_name(name: str, place: Place) -> None:
    if name in RESERVED:
        raise error(
            place,
            problem(
                "reserved-word",
                "`{name}` is a word of the language, and cannot be a name",
                name=name,
            ),
        )
    if not is_name(name):
        hint = msg("a name is letters, digits and `_`, and does not start with a digit")
        raise error(place, problem("invalid-name", "`{name}` cannot be a name", name=name), hint)
