"""Scenarios, properties and coverage: evidence that the rules say what was meant."""
