"""Explains a finished game: `explaining`, over `ranking`, `winning_lines` and `hindsight`."""
