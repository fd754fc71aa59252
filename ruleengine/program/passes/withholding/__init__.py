"""Makes a game in which one seat can be made to go without one row, for the lab's experiments.

The seat and the row are options, so one C build serves every experiment. The seat may neither take
the piece nor play it, and the row's code does nothing for it. Until that first makes a difference,
the game is the very same as the real one, answer for answer.

Each game's metrics are followed by the `Mark`s of what the seat did with each row.
"""

from ruleengine.program.passes.withholding.ledger import Mark, Subject
from ruleengine.program.passes.withholding.rewriting import Withholding, withholding

__all__ = ["Mark", "Subject", "Withholding", "withholding"]
