"""The arena build: C in which bots play whole games, each from what its seat knows."""
