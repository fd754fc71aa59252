"""The typed, lowered form of a game: plain frozen data that every back end reads."""
