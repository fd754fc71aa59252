"""Bounds that every game keeps, well above what real games need."""

LARGEST_NUMBER = 2**31 - 1
PIECES = 20_000
CREATED_TOKENS = 20
"""How many pieces of a row with `copies: 0` can be created, unless `reserve` says otherwise."""
CREATED_COPIES = 8
"""Likewise for any other row."""
SLOTS = 200_000
"""Zones, and separately state values, counting one for each owner."""
LIST_LENGTH = 20_000
ITEMS_TO_MELD = 64
"""Among which runs, or the best split into melds, are found: one bit each in a machine word."""
MELD_SEARCH_STEPS = 500_000
ANSWERS_PER_QUESTION = 20_000
WIDE_ANSWERS = LARGEST_NUMBER - ANSWERS_PER_QUESTION
"""Of a question with a wide number, which lists only some."""
CALL_DEPTH = 100
DEPTH_PER_CALL = 5
"""Depth inside expressions is counted in fifths of a call, as some calls count for less."""
ANSWERS_PER_GAME = 50_000
WORK_BETWEEN_ANSWERS = 2_000_000
"""Each item that an expression looks at costs 1."""
SET_SEARCH_DISCOUNT = 10
"""The search for the next picks of a set may do this many times as much work."""
WORK_PER_TURN = 20
"""The cost of one turn of a loop, one call or one skipped question."""
