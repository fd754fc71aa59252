"""A failing game as data, and how it is replayed, shrunk, diagnosed and reported."""
