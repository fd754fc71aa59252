"""The syntax tree of a game's code, with its parser, its visitor and its transformer.

The nodes are in `steps` and `expressions`. A loaded document has a `GameCode`, which parses each
body once however often it is asked for:

    from ruleengine.syntax import NodeTransformer, steps, walk

    code = document.code
    body = code.parser.block(node)         # also .triggers(node) and .expression(node)
    body.value()                           # the expression, if the body is only one

    for site in code.sites:                # all steps and triggers, each with its owner
        for node in walk(code.tree(site)):
            if isinstance(node, steps.Ask):
                print(site.section, site.name, node.id, node.place)

    class Silence(NodeTransformer):
        def visit_Say(self, node):
            return None                    # or a node, or a list of nodes

    root = code.transformed(Silence())     # a new document root; the old one is unchanged

Parsing never raises. What cannot be read is a `steps.Invalid` or an
`expressions.InvalidExpression`, which holds its diagnostics.
"""

from ruleengine.syntax import expressions, steps
from ruleengine.syntax.expressions import SyntaxNode
from ruleengine.syntax.game_code import BUILT_IN_COLUMNS, TABLE_SECTIONS, GameCode, Site
from ruleengine.syntax.printer import statement_text
from ruleengine.syntax.step_parser import OutlineParser, Parser
from ruleengine.syntax.steps import NOTE_KEYS
from ruleengine.syntax.unparser import step_items, unparse
from ruleengine.syntax.visitor import NodeTransformer, NodeVisitor, children, walk

__all__ = [
    "BUILT_IN_COLUMNS",
    "NOTE_KEYS",
    "TABLE_SECTIONS",
    "GameCode",
    "NodeTransformer",
    "NodeVisitor",
    "OutlineParser",
    "Parser",
    "Site",
    "SyntaxNode",
    "children",
    "expressions",
    "statement_text",
    "step_items",
    "steps",
    "unparse",
    "walk",
]
