"""Determinization: filling in, at random, all that one seat does not know.

`dealer` does the dealing. `sampling` makes a whole state with it, for `State.sample`, and
`information_set` makes the many bare positions that a search plays out.
"""
