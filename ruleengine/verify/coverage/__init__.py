"""Rule coverage: which phases, steps, branches, answers and endings have happened."""
