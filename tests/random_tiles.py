"""Games in which random tiles are laid, turned, moved and taken away."""

import yaml

LATTICES = {
    "squares": {"kind": "squares"},
    "pointy": {"kind": "hexes"},
    "flat": {"kind": "hexes", "top": "flat"},
}


def rows(chance, segments):
    """One word is common, so that tiles often fit."""
    found = []
    for n in range(5):
        sides = chance.choices(["road", "town"], [5, 1], k=segments)
        parts = [f"{word}{chance.randint(1, 2)}" for word in sides]
        found.append({"id": f"tile_{n}", "copies": 3, "sides": sides, "parts": parts})
    return found


def game(chance):
    lattice = chance.choice(sorted(LATTICES))
    outline = {"grows": True} if chance.random() < 0.8 else {"size": 4}
    board = {**LATTICES[lattice], **outline, "tiles": "tile"}
    whose = chance.choice(["", ", p"])
    board |= {"per": "player"} if whose else {}
    board |= chance.choice([{}, {"match": "a == b or a == town"}])
    tiles = rows(chance, (4 if lattice == "squares" else 6) * chance.randint(1, 3))
    tiles[0]["middle"] = "well"
    turn = [
        "let t = pile.top if pile and roll(4) > 1 else choose(p, tiles_laid)",
        {
            "ask": "p",
            "choose": {"spot": f"frontier(places{whose})", "turn": "turns(t)"},
            "where": f"fits(t, spot, turn{whose})",
            "optional": True,
            "then": f"lay(t, spot, turn{whose})",
            "else": "continue",
        },
        "choose(p, t.parts).guard = p; rotate(t, roll(9) - 5) if roll(4) == 1",
        "let way = straight[roll(count(straight))]",
        "found = t.place.neighbours + ray(t.place, way) + step(t.place, directions, 2)",
        f"found += group(t.place, c in places if tile_at(c{whose}))",
        "total += count(f.guard) + count(f.tiles) * f.open_sides for f in features(parts)",
        "total += position(x.kind) + count(x.sides) * count(x.neighbours) for x in t.parts",
        "total += 1 if facing(t, way) == facing(t, way, 1)",
        "move(t, pile) if roll(8) == 1 and count(tiles_laid) > 1",
    ]
    rules = {
        "boards": {"place": board},
        "pieces": {"tile": {"rows": tiles}},
        "zones": {"pile": {"holds": "tile", "seen_by": "nobody"}},
        "state": {"found": "list of place", "total": 0, "part.guard": "no player"},
        "score": "total",
        "functions": {"tiles_laid()": "[t in tiles if t.place]"},
        "play": [
            "shuffle(pile)",
            f"lay(pile.top, frontier(places{whose}).first, 0{whose}) for p in players"
            if whose
            else "lay(pile.top, frontier(places).first)",
            {"repeat": 10, "do": {"for": "p in players", "do": turn}},
        ],
    }
    return yaml.safe_dump(rules, sort_keys=False, width=1000)
