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
TRAIL_LINKS = 500
"""Among which the longest trail is found."""
TRAIL_SEARCH_STEPS = 500_000
ANSWERS_PER_QUESTION = 20_000
WIDE_ANSWERS = LARGEST_NUMBER - ANSWERS_PER_QUESTION
"""Of a question with a wide number, which lists only some."""
CALL_DEPTH = 2_000
"""Of steps, and separately inside one expression."""
ANSWERS_PER_GAME = 50_000
WORK_BETWEEN_ANSWERS = 100_000_000
"""Each item that an expression looks at costs 1."""
USUAL_WORK = 2_000_000
OVERTIME = WORK_BETWEEN_ANSWERS - USUAL_WORK
"""With less work left than this, each turn of an open loop and each recursive call is a lap."""
OVERTIME_LAPS = 5_000
"""More laps are an endless loop. Those inside an expression that has ended do not count."""
HEAVY_LAPS, HEAVY_LAPS_WORK = 50, 10_000_000
"""So are more than this many, if they have done this much work."""
SET_SEARCH_DISCOUNT = 10
"""The search for the next picks of a set may do this many times the usual work."""
WORK_PER_TURN = 20
"""The cost of one turn of a loop, one call or one skipped question."""
