"""Coverage-guided fuzzing: which games `verify` plays, and what it checks in them."""
