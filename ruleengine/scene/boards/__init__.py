"""Boards as the page draws them: their shapes, and what stands on each place."""
