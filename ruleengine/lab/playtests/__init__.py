"""People's games, from their records, beside bots' games under the same rules."""
