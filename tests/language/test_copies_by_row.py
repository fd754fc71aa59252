"""`copies` as an expression that reads the row."""

import helpers

GAME = """
enums: {colour: [red, blue]}
pieces:
  card:
    every: {colour: colours, rank: 1..3}
    copies: %s
    except: [{id: blue_3, copies: this.rank + 4}]
zones: {deck: card}
play: win(players.first)
"""


def counts(copies):
    faces = helpers.game(GAME % copies).program.faces
    return [faces.count(row) for row in range(6)]


def test_each_row_works_out_its_own_number():
    assert counts("3 if this.rank == 1 else 1 if this.rank == 3 else 2") == [3, 2, 1, 3, 2, 7]
    assert counts("count(players) if this.colour == red else 0") == [2, 2, 2, 0, 0, 7]
    assert counts("5 if this == red_2 else 1") == [1, 5, 1, 1, 1, 7]


def test_one_mistake_is_one_error():
    for copies in ("0 - this.rank", "this.rnak", "this.copies", "rank"):
        faults = [d for d in helpers.diagnostics(GAME % copies) if d.severity == "error"]
        assert [fault.place.line for fault in faults] == [5]


def test_a_bare_column_is_told_what_to_write():
    assert "`this.rank`" in str(helpers.diagnostics(GAME % "4 - rank")[0].hint)
