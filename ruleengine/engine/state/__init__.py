"""A game in progress as plain data: the position, chance, events and who knows what."""
