"""Combos and stalemates: answers that players can repeat for ever.

`search` plays games that are meant to assemble one, with `tastes` and `probe`. `repeating` tries
whether some answers really go on, `shortening` cuts the loop and the game before it, `culprit`
finds the line, and `telling` words it.
"""
