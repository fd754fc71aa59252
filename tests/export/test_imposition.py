"""Where pieces go on sheets of paper."""

import math
import random
from collections import Counter
from itertools import combinations

import pytest

from ruleengine.export.model import Size
from ruleengine.export.pdf.imposition import Batch, Box, impose, per_sheet, reverse_side
from ruleengine.export.sizes import PAPERS

A4, LETTER = PAPERS["a4"], PAPERS["letter"]
QUARTER_INCH = 6.35


def overlap(a, b, slack=1e-3):
    across = a.x + slack < b.x + b.width and b.x + slack < a.x + a.width
    return across and a.y + slack < b.y + b.height and b.y + slack < a.y + a.height


def grown(box, by):
    return Box(box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by)


@pytest.mark.parametrize(
    ("size", "bleed", "on_a4", "on_letter"),
    [
        ((63, 88), 0, 9, 9),
        ((63.5, 88.9), 0, 9, 9),
        ((88, 63), 0, 9, 9),
        ((63, 88), 3, 8, 6),
        ((44, 63), 0, 18, 18),
        ((70, 120), 0, 4, 4),
        ((280, 190), 0, 1, 0),
        ((200, 290), 0, 0, 0),
    ],
)
def test_a_sheet_holds_the_most_that_fit(size, bleed, on_a4, on_letter):
    batch = Batch(Size(*size), (), bleed=bleed)
    assert (per_sheet(batch, A4), per_sheet(batch, LETTER)) == (on_a4, on_letter)


@pytest.mark.parametrize("seed", range(12))
def test_any_mix_is_all_there_inside_the_margins_and_clear_of_the_marks(seed):
    chance = random.Random(seed)
    paper, bleed = chance.choice([A4, LETTER]), chance.choice([0, 3])
    batches = [
        Batch(
            Size(chance.uniform(12, 120), chance.uniform(12, 120)),
            [number] * chance.randint(1, 20),
            chance.random() < 0.3,
            bleed,
        )
        for number in range(4)
    ]
    sheets = impose(batches, paper)
    assert Counter(each.piece for sheet in sheets for each in sheet.pieces) == Counter(
        piece for batch in batches for piece in batch.pieces
    )
    for sheet in sheets:
        inked = [grown(each.box, bleed) for each in sheet.pieces]
        assert not any(overlap(a, b) for a, b in combinations(inked, 2))
        for each, box in zip(sheet.pieces, inked, strict=True):
            size = batches[each.piece].size
            sides = (size.height, size.width) if each.turn else (size.width, size.height)
            assert each.box[2:] == pytest.approx(sides)
            right, below = paper.width - box.x - box.width, paper.height - box.y - box.height
            assert min(box.x, box.y, right, below) > QUARTER_INCH - 1e-3
        for x1, y1, x2, y2 in (*sheet.marks, *sheet.partings):
            assert not any(overlap(Box(x1, y1, x2 - x1, y2 - y1), box) for box in inked)


def test_tokens_fill_the_room_that_the_last_cards_leave():
    cards, tokens = Batch(Size(63, 88), [0] * 12), Batch(Size(20, 20), [1] * 60)
    assert [len(sheet.pieces) for sheet in impose([cards, tokens], A4)] == [9, 63]


def test_a_deck_s_last_sheet_is_cut_where_the_full_ones_are():
    full, last = impose([Batch(Size(63, 88), range(11))], LETTER)
    assert [each.box for each in last.pieces] == [each.box for each in full.pieces[:2]]


def test_a_turned_card_s_back_is_turned_the_other_way():
    (sheet,) = impose([Batch(Size(63, 88), [0], bleed=3)], A4)
    (front,), (back,) = sheet.pieces, reverse_side(sheet, A4).pieces
    assert (front.turn, back.turn) == (90, -90)
    assert (front.box.x, back.box.x + back.box.width) == pytest.approx((14, 196))


@pytest.mark.parametrize("points_up", [True, False])
def test_a_straight_cut_along_a_hexagon_s_edge_goes_through_no_other(points_up):
    side = 22
    across = side * math.sqrt(3)
    size = Size(across, 2 * side) if points_up else Size(2 * side, across)
    (sheet,) = impose([Batch(size, range(19), is_hexagon=True)], A4)
    centres = [(x + width / 2, y + height / 2) for _, (x, y, width, height), _ in sheet.pieces]
    assert {round(each.box.height) for each in sheet.pieces} == {2 * side}
    for angle in map(math.radians, (0, 60, 120)):
        along = [x * math.cos(angle) + y * math.sin(angle) for x, y in centres]
        edges = [middle + half for middle in along for half in (-across / 2, across / 2)]
        assert all(abs(edge - middle) > across / 2 - 1e-3 for edge in edges for middle in along)


def test_tokens_stay_together_where_scattering_them_saves_no_paper():
    cards, tokens = Batch(Size(63, 88), [0] * 6), Batch(Size(20, 20), [1] * 60)
    assert [len(sheet.pieces) for sheet in impose([cards, tokens], A4)] == [6, 60]


def test_tokens_go_beside_a_short_last_row_if_that_saves_a_sheet():
    cards, tokens = Batch(Size(63, 88), [0] * 7), Batch(Size(20, 20), [1] * 20)
    assert [len(sheet.pieces) for sheet in impose([cards, tokens], A4)] == [27]
