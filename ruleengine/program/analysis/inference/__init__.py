"""What every seat can conclude about hidden zones from the way the rules let play go.

The rules before a question are run on symbols (`evaluation`), which gives a formula (`formulas`)
for "this answer was allowed". Its atoms are public tests, and unknowns such as "some card in that
hand is a club". One card of a hidden zone, the probe, is kept apart from the rest. A face is ruled
out if the formula is false with that face on the probe, whatever the unknowns are (`deduction`).
`signals` says which turns of the rules everyone can see, so that nothing else is used.
"""
