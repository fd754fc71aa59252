"""How much a game's files may hold. Each limit is far above what a real game needs."""

YAML_BYTES = 4_000_000
NESTING = 50
VALUES = 400_000
ALIASED_VALUES = 50_000
EXTENDS_DEPTH = 16
CARD_LIST_BYTES = 10_000_000
WORKBOOK_UNPACKED_BYTES = 40_000_000
CARD_LIST_ROWS = 20_000
CARD_LIST_COLUMNS = 200
CARD_LISTS = 64
RULEBOOK_BYTES = 1_000_000
FAULTS = 200
"""Reports are cut off after this many messages."""
