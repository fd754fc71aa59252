"""A trained bot is shown what lies around a place."""

from collections import Counter

from helpers import game

from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.learning.feature_tables import feature_tables
from ruleengine.native.learning.surroundings import straight_lines, surroundings

ISLAND = """
boards: {hex: {kind: hexes, shape: hexagon, size: 3, edges: edge, corners: corner}}
state: {hex.dice: 0, corner.town: no player}
play: {ask: players.first, choose: {corner: corners}, then: corner.town = players.first}
"""


def test_an_island_s_parts_touch_as_they_do_on_the_table():
    program = game(ISLAND).program
    names = {table.name: number for number, table in enumerate(program.tables)}

    def touching(part, other):
        around = surroundings(program, names[part])
        return Counter(sum(near.table == names[other] for near in each) for each in around)

    assert touching("hex", "corner") == touching("hex", "edge") == {6: 19}
    assert touching("hex", "hex") == {6: 7, 4: 6, 3: 6}
    assert touching("corner", "hex") == {3: 24, 2: 12, 1: 18}
    assert touching("edge", "hex") == {2: 42, 1: 30}
    assert touching("edge", "corner") == {2: 72}
    assert len(list(straight_lines(program.tables[names["hex"]].board, 4))) == 3 * 4


def test_a_corner_s_features_read_the_hexes_and_corners_beside_it():
    sources = feature_tables(TranslationUnit(game(ISLAND).program, arena=True))[0]
    plain = ISLAND.replace("hex.dice: 0, ", "")
    fewer = feature_tables(TranslationUnit(game(plain).program, arena=True))[0]
    on_the_table, own, from_hexes, from_corners, from_edges = 19, 19, 2 * 42, 6 * 19, 6 * 19
    words_in_a_source = 9
    added = (len(sources) - len(fewer)) // words_in_a_source
    assert added == on_the_table + own + from_hexes + from_corners + from_edges
