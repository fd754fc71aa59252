"""Boards in the scene: their shapes, what stands on them, and what an answer points at."""

import math
from functools import cache
from itertools import combinations

import pytest
from board_page_games import ISLAND, MAP, SEAS, TILES

import ruleengine
from ruleengine.definition import read_game_text
from ruleengine.loading import build
from ruleengine.program.ir.hints import COLOURS
from ruleengine.scene.boards.map_layout import laid_out
from ruleengine.scene.boards.routes import route_lines
from ruleengine.scene.drawing import scene


@cache
def load(game):
    return build(read_game_text(game)) if "\n" in game else ruleengine.load(game)


def boards_of(drawn):
    things = [*drawn["table"]["middle"], *(t for p in drawn["players"] for t in p["things"])]
    return [thing for thing in things if thing["kind"] == "board"]


def places_of(drawn):
    found = (place for board in boards_of(drawn) for place in board["places"])
    return {place["id"].removeprefix("grid:"): place for place in found}


def opening(game, seat=0):
    return scene(load(game).start(seed=1), seat)


def men_of(place):
    return [(man["seat"], *man["symbols"]) for man in place.get("men", ())]


def test_chessmen_stand_on_light_and_dark_squares():
    drawn = opening("chess")
    places = {place["label"]: place for place in places_of(drawn).values()}
    assert (places["a1"]["dark"], places["h1"]["dark"]) == (True, False)
    assert [men_of(places[name]) for name in ("d1", "g8", "e4")] == [
        [(0, "queen")],
        [(1, "knight")],
        [],
    ]
    assert places["a8"]["at"][1] < places["a1"]["at"][1]
    moves = {tuple(part["target"] for part in answer["parts"][1:]) for answer in drawn["answers"]}
    assert len(moves) == 20
    assert (places["g1"]["id"], places["f3"]["id"]) in moves


def test_a_track_with_many_pieces_has_points_with_stacks():
    (board,) = boards_of(opening("backgammon"))
    stacks = {
        number: man["count"]
        for number, place in enumerate(board["places"], 1)
        for man in place.get("men", ())
        if man["seat"] == 0
    }
    assert (board["form"], stacks) == ("points", {24: 2, 13: 5, 8: 3, 6: 5})


def test_the_sides_of_a_board_take_their_directions_colours():
    (board,) = boards_of(opening("hex"))
    rims = {rim["label"]: rim for rim in board["rims"]}
    assert {name: rim["colour"] for name, rim in rims.items()} == {
        **dict.fromkeys(("north", "south"), COLOURS["red"]),
        **dict.fromkeys(("east", "west"), COLOURS["blue"]),
    }
    top = min(place["at"][1] for place in board["places"])
    assert all(y < top for line in rims["north"]["lines"] for _, y in line)


def test_an_island_has_ground_numbers_buildings_roads_and_a_marker():
    places = places_of(opening(ISLAND))
    wood = places["hex/b2"]
    assert (wood["title"], wood["symbols"], wood["numbers"]) == ("forest", ["tree"], ["8"])
    assert [man["told"] for man in wood["men"]] == [["robber"]]
    (town,) = [place for place in places.values() if place["role"] == "corner" and "men" in place]
    assert [(man["seat"], man["number"]) for man in town["men"]] == [(1, 2)]
    (road,) = [place for place in places.values() if place["role"] == "edge" and "men" in place]
    assert men_of(road) == [(0,)]
    assert town["at"] in road["line"]
    assert town["at"] in wood["outline"]


def test_a_direction_is_picked_on_the_next_place_that_way():
    (answer,) = opening(ISLAND)["answers"][:1]
    assert [part["target"] for part in answer["parts"]] == ["grid:hex/b2", "grid:hex/c2"]


def test_routes_have_their_lengths_and_colours_and_twins_lie_apart():
    places = places_of(opening(MAP))
    red, blue, ferry = (place for place in places.values() if place["role"] == "route")
    assert [(r["length"], r["colour"]) for r in (red, blue)] == [
        (3, COLOURS["red"]),
        (3, COLOURS["blue"]),
    ]
    assert math.dist(red["at"], blue["at"]) > 0.25
    assert ferry["one_way"]
    assert ferry["line"][-1] == places["town/cove"]["at"]


def test_a_ring_of_places_is_laid_out_as_a_ring():
    points = laid_out(8, [(n, (n + 1) % 8, 1) for n in range(8)])
    sides = [math.dist(points[n - 1], points[n]) for n in range(8)]
    assert max(sides) == pytest.approx(min(sides), rel=0.02)
    assert math.dist(points[0], points[4]) == pytest.approx(sides[0] / math.sin(math.pi / 8), 0.02)


def test_the_arms_of_a_star_and_places_with_no_route_do_not_overlap():
    points = laid_out(9, [(0, n, 1) for n in range(1, 7)])
    assert min(math.dist(*pair) for pair in combinations(points, 2)) > 0.5


def test_a_route_bends_round_a_place_that_it_passes():
    (line,) = route_lines([(0, 0), (2, 0), (4, 0)], [(0, 2)])
    assert min(math.dist(point, (2, 0)) for point in line) > 0.5


def test_a_board_of_another_player_shows_no_secret_and_is_picked_after_its_owner():
    seen = []
    for choice in (0, 1):
        state = load(SEAS).start(seed=1)
        state.apply(0, state.legal_actions(0)[choice])
        seen.append(scene(state, 1))
        assert men_of(places_of(scene(state, 0))[f"sea:0/{'ab'[choice]}1"]) == [(0, "anchor")]
    assert seen[0] == seen[1]
    assert places_of(seen[0])["sea:0/a1"]["hidden"]
    assert [part["target"] for part in seen[0]["answers"][0]["parts"]] == [
        "player:0",
        "grid:sea:0/a1",
    ]


def test_a_tile_is_laid_as_it_was_shown_and_the_board_grows_round_it():
    state = load(TILES).start(seed=1)
    before = scene(state, 0)
    assert len(before["answers"]) > 4
    for answer, action in zip(before["answers"], state.legal_actions(0), strict=True):
        spot, turn = answer["parts"]
        after = state.clone()
        after.apply(0, action)
        (board,) = boards_of(scene(after, 0))
        (place,) = [place for place in board["places"] if place["id"] == spot["target"]]
        assert (turn["on"], turn["art"]) == (place["id"], place["tile"])
        left, top, width, height = board["bounds"]
        assert all(
            left < x < left + width and top < y < top + height
            for each in board["places"]
            for x, y in each.get("outline", ())
        )


def test_a_road_runs_to_the_sides_that_it_has_as_it_lies():
    (place,) = [place for place in places_of(opening(TILES)).values() if place.get("tile")]
    (road,) = place["tile"]["lines"]
    # The bend is printed from north to east, and lies a quarter turn clockwise.
    assert road["path"].startswith("M50,0C")
    assert road["path"].endswith(" 0,50")
    assert place["told"] == ["north field", "east road", "south road", "west field"]
