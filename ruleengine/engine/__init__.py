"""The interpreter: state, steps, chance, knowledge, views and records."""
