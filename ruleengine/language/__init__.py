"""The compiler's front end: checks a game's names and types, and lowers it to a program.

Other packages import only this module. Inside, each folder imports only those after it:
`cells`, `declarations`, `builtins`, `lowering`, `builders`, `symbols`.
"""

from ruleengine.language.builtins import BUILT_IN
from ruleengine.language.cells.names import names_a_cell, without_number
from ruleengine.language.cells.setting import Cells, with_cells
from ruleengine.language.cells.values import Cell
from ruleengine.language.compiler import Compiler, check
from ruleengine.language.declarations.meant_loops import PIECES, SCORE, meant_loops
from ruleengine.language.declarations.players import describe_counts, has_gaps, player_counts
from ruleengine.language.declarations.settings import (
    OptionSpec,
    Setting,
    option_specs,
)
from ruleengine.language.lowering.endings import is_counter
from ruleengine.language.printed import Formula, Printed
from ruleengine.language.scenario_code import Extras, Probe
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.syntax import BUILT_IN_COLUMNS

__all__ = [
    "BUILT_IN",
    "BUILT_IN_COLUMNS",
    "PIECES",
    "SCORE",
    "Cell",
    "Cells",
    "Compiler",
    "Extras",
    "Formula",
    "OptionSpec",
    "Printed",
    "Probe",
    "Setting",
    "TableSymbol",
    "check",
    "describe_counts",
    "has_gaps",
    "is_counter",
    "meant_loops",
    "names_a_cell",
    "option_specs",
    "player_counts",
    "with_cells",
    "without_number",
]
