"""Faces as PNG images."""

from ruleengine.export.raster.renderer import PRINT_DPI, Renderer, Side, look, side

__all__ = ["PRINT_DPI", "Renderer", "Side", "look", "side"]
