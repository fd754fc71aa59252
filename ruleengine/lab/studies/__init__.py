"""Studies of several settings of a game: `compare`, `sweep` and `tune`."""
