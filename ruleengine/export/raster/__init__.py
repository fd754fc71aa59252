"""Faces as PNG images."""

from ruleengine.export.raster.encoding import Pixels, png
from ruleengine.export.raster.renderer import MM_PER_INCH, PRINT_DPI, Renderer, Side, look

__all__ = ["MM_PER_INCH", "PRINT_DPI", "Pixels", "Renderer", "Side", "look", "png"]
