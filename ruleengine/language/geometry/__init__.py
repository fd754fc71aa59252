"""The shapes of boards, as plain numbers. Nothing here reads a game."""
