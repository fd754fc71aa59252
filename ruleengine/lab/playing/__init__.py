"""Plays numbered games on the workers, and keeps their results."""
