"""The sentences that the engine makes for what a game does not `say` itself."""
