"""Carries a position from one program to an edited one, by names and never by numbers.

Records repeat this when they are replayed, so what it does is part of their format:
`docs/rule_changes.md` specifies it.
"""
