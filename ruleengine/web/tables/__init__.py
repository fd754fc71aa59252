"""The games in progress: their rules, seats and moves, and how they are saved."""
