"""Applies a variant to the game that it extends."""
