"""Games in which a marker moves about a board of a random outline, in every way that there is."""

import yaml

_ON_A_GRID = [
    "[step(at, way)]",
    "[step(at, way, n)]",
    "step(at, directions)",
    "step(at, [way, turned(way, n)], n)",
    "jumps(at, 2, 1)",
    "ray(at, opposite(way))",
    "before_first(c in ray(at, [way, turned(way, 1)]) if c.is_seen)",
    "up_to_first(c in ray(at, straight) if c.is_seen)",
    "up_to_first(c in at.neighbours if not c.is_seen)",
    "between(at, other)",
    "ray(at, direction_to(at, other)) if direction_to(at, other) else []",
    "border(at.adjacent)",
    "[c for d in at.sides for c in side(places, d)]",
    "[place[at.row, at.column]]",
    "[c for line in lines(at, 2) for c in line]",
    "[c for e in at.edges for c in other_end(e, e.ends.first).places]",
    "edge_between(at, other).places if other in at.adjacent else []",
]
_ON_A_TRACK = ["[ahead(at, n)]", "[behind(at, steps_to(at, other))]", "passed(at, n)"]
_ON_A_MAP = ["[other_end(r, at) for r in at.routes]", "[r.to for r in routes_between(at, other)]"]
KINDS = ("squares", "hexes", "track", "loop", "map")


def _declaration(chance, kind):
    if kind in ("track", "loop"):
        return {"size": chance.randint(1, 9)}, {}, [*_ON_A_TRACK, "between(at, other)"]
    if kind == "map":
        towns = [f"town_{n}" for n in range(5)]
        pairs = (chance.sample(towns, 2) for _ in range(8))
        routes = [{"from": a, "to": b, "one_way": chance.random() < 0.3} for a, b in pairs]
        tables = {"place": {"rows": [{"id": town} for town in towns]}, "route": {"rows": routes}}
        return {"routes": "route"}, tables, _ON_A_MAP
    size = chance.choice([4, 14])  # The larger is too large for a table of every two places.
    lines = (
        " " * (y % 2 * (kind == "hexes")) + " ".join(chance.choices("x.", [4, 1], k=size))
        for y in range(size)
    )
    return {"picture": "\n".join(lines), "edges": "edge", "corners": "corner"}, {}, _ON_A_GRID


def game(chance, kind):
    board, tables, forms = _declaration(chance, kind)
    steps = ["let other = places[roll(count(places))]", "let n = roll(9) - 5"]
    if forms is _ON_A_GRID:
        steps.append("let way = directions[roll(count(directions))]")
    for form in forms:
        steps += [
            f"found = [c for c in ({form}) if c != none]",
            "total += position(c) for c in found",
        ]
    steps.append("at = choose(players.first, distinct(at.adjacent + other)); at.is_seen = true")
    state = {"at": "places.first", "found": "list of place", "total": 0, "place.is_seen": False}
    rules = {
        "boards": {"place": {"kind": kind, **board}},
        "tables": tables,
        "state": state,
        "play": {"repeat": 30, "do": steps},
    }
    return yaml.safe_dump(rules, sort_keys=False, width=1000)
