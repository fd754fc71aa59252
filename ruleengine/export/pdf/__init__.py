"""The print-and-play file."""

from ruleengine.export.pdf.document import PrintAndPlay, is_export, print_and_play
from ruleengine.export.pdf.sheets import PrintSettings

__all__ = ["PrintAndPlay", "PrintSettings", "is_export", "print_and_play"]
