"""Reads `score` and `endings` again, to explain a result: `rules`, over `parts` and `labels`."""
