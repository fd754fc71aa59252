"""`elif`, constants, sorting by several keys, and the order of pieces."""

import itertools

import helpers
import pytest

from ruleengine import RuleFault
from ruleengine.language import Compiler
from ruleengine.program.ir.verifier import verify


def score(text, seed=1, **settings):
    verify(Compiler(helpers.document(text)).program())
    return helpers.game(text, **settings).start(seed).scores[0]


def errors(text):
    return [fault for fault in helpers.diagnostics(text) if fault.severity == "error"]


@pytest.mark.parametrize(("start", "expected"), [(9, 1), (5, 2), (2, 3), (0, 4)])
@pytest.mark.parametrize("dash", ["-", " "])
def test_only_the_first_true_branch_runs(start, expected, dash):
    text = f"""
        state: {{n: {start}, taken: 0}}
        play:
          - if: n > 8
            then: taken = taken * 10 + 1
          - elif: n > 4
            then: taken = taken * 10 + 2
          - elif: n > 1
            then: taken = taken * 10 + 3
          {dash} else: taken = taken * 10 + 4
        score: taken
    """
    assert score(text) == expected


def test_a_later_test_is_not_asked_once_a_branch_is_taken():
    text = """
        state: {n: 0}
        play: [{if: n == 0, then: n = 5}, {elif: agrees(players.first), then: n = 6}]
        score: n
    """
    assert score(text) == 5


MAPS = """
    options: {bonus: 1}
    constants:
      limit: base * count(players) + bonus
      base: 3
      prizes: [5, 3, 1]
      price: {wood: 2, clay: base}
      gold: {2: 10, -1: 8}
      rent: {wood: {1: 4, 2: 9}, clay: {1: 6}}
      needs: {hut: [wood, wood], wall: [clay]}
      next: {wood: clay, clay: stone, stone: none}
    enums: {resource: [wood, clay, stone]}
    pieces: {building: {rows: [{id: hut, size: base, copies: base}, {id: wall, size: limit}]}}
    zones: {box: building}
    state: {r: clay, n: 2, "track[1..base]": 1}
    play: nothing
    score: SCORE
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("limit", 7),
        ("prizes[n] + sum(prizes)", 12),
        ("price[wood] * 10 + price[r]", 23),
        ("price.clay", 3),
        ("sum(price[x] for x in resources if x in price)", 5),
        ("gold[count(players)] + gold[n - 3]", 18),
        ("gold[count(players) + 1] if count(players) > 2 else 0", 0),
        ("rent[wood][n] * 10 + rent[r, n - 1]", 96),
        ("sum(price[x] for b in box for x in needs[b])", 15),
        ("price[needs[wall][1]]", 3),
        ("position(next[r]) + (10 if next[next[r]] == none else 0)", 13),
        ("sum(b.size for b in box) + track[3]", 17),
        ("sum(price for price in prizes)", 9),
    ],
)
def test_reading_constants(expression, expected):
    assert score(MAPS.replace("SCORE", expression)) == expected


def test_a_constant_follows_the_options():
    assert score(MAPS.replace("SCORE", "limit"), options={"bonus": 4}) == 10


@pytest.mark.parametrize("expression", ["price[next[r]]", "gold[n + 1]", "rent[r][n]"])
def test_a_key_that_is_missing_in_play_is_a_fault_at_its_line(expression):
    with pytest.raises(RuleFault) as caught:
        score(MAPS.replace("SCORE", expression))
    (fault,) = caught.value.diagnostics
    assert (fault.code, fault.place.line) == ("missing-key", 16)


@pytest.mark.parametrize(
    ("right", "wrong", "code", "line", "told"),
    [
        ("price[r]", "price[stone]", "missing-key", 16, "`wood`, `clay`"),
        ("price[r]", "rent[clay][2]", "missing-key", 16, "`1`"),
        ("price[r]", "price[wod]", "unknown-name", 16, "`wood`"),
        ("price[r]", "prise[r]", "unknown-name", 16, "`price`"),
        ("price[r]", "price[n]", "type-mismatch", 16, "`resource`"),
        ("price[r]", "price", "map-without-key", 16, "`price[wood]`"),
        ("price[r]", "rent[r]", "map-without-key", 16, "`rent[wood][1]`"),
        ("wood: 2, clay", "wood: 2, caly", "unknown-key", 6, "`clay`"),
        ("wood: 2, clay: base", "oak: 2, ash: 3", "unknown-key", 6, "`enums`"),
        ("clay: base", "clay: true", "type-mismatch", 6, "a number"),
        ("clay: base", "clay: n", "not-constant", 6, "before the game"),
        ("clay: {1: 6}", "clay: 6", "uneven-map", 8, "2 keys"),
        ("base: 3", "base: limit", "circular-constant", 4, "from itself"),
        ("play: nothing", "play: price[r] = 1", "not-assignable", 15, "`state`"),
        ("play: nothing", "play: let base = 1", "duplicate-name", 15, "already"),
    ],
)
def test_a_faulty_constant(right, wrong, code, line, told):
    (fault,) = errors(MAPS.replace("SCORE", "price[r]").replace(right, wrong))
    assert (fault.code, fault.place.line) == (code, line)
    assert told in f"{fault.message} {fault.hint}"


ROWS = [(1, 2, "red"), (2, 1, "blue"), (3, 2, "red"), (4, 2, "blue"), (5, 1, "red"), (6, 1, "blue")]
KEYS = {
    "c.size": lambda row: row[1],
    "-c.size": lambda row: -row[1],
    "c.colour": lambda row: row[2] == "blue",
    "-c.colour": lambda row: row[2] == "red",
    "-(c.n > 2)": lambda row: row[0] <= 2,
}


@pytest.mark.parametrize("names", [*itertools.permutations(KEYS, 2), tuple(KEYS)[::-2]][::2])
def test_several_keys_sort_as_tuples_do(names):
    rows = ", ".join(f"{{id: c{n}, n: {n}, size: {s}, colour: {c}}}" for n, s, c in ROWS)
    keyed = f"[{', '.join(names)}] for c in pile if c.n != 5"
    text = f"""
        enums: {{colour: [red, blue]}}
        pieces: {{card: {{rows: [{rows}]}}}}
        zones: {{pile: card}}
        state: {{n: 0}}
        play:
          - let order = sorted_by({keyed}) + with_least({keyed}) + with_most({keyed})
          - n = n * 10 + c.n for c in order
        score: n
    """
    kept = [row for row in ROWS if row[0] != 5]

    def key(row):
        return [KEYS[name](row) for name in names]

    expected = [*sorted(kept, key=key), min(kept, key=key), max(kept, key=key)]
    assert str(score(text)) == "".join(str(row[0]) for row in expected)


PIECES = """
    pieces:
      card: {per: player, rows: [{id: low, n: 1, copies: 2}, {id: mid, n: 2}, {id: high, n: 3}]}
    zones: {deck: {holds: card, seen_by: nobody}}
    state: {n: 0}
    play:
      - shuffle(deck)
      - STEP
    score: n
"""


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("n = n * 10 + c.n for c in sorted(deck)", 11112233),
        ("n = n * 10 + c.n for c in sorted_by(-c for c in deck)", 33221111),
        ("n = min(deck).n * 10 + max(c in deck if c != high).n", 12),
        ("n = count(a for a in deck for b in deck if a < b)", 4 * 2 + 4 * 2 + 2 * 2),
        ("n = count(a for a in deck for b in deck if (a >= b) != (a.n >= b.n))", 0),
        ("n = count(c in deck if c > low and high > c)", 2),
        ("n = max(first(deck, low), first(deck, high), first(deck, mid)).n", 3),
        ("n = position(min(high, mid))", 2),
        ("n = position(max(deck)) - position(first(deck, high))", 0),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_pieces_are_ordered_by_their_rows_and_copies_are_level(step, expected, seed):
    assert score(PIECES.replace("STEP", step), seed) == expected


@pytest.mark.parametrize(
    "step",
    [
        "n = 1 if deck.top < 3",
        "n = 1 if deck < deck.top",
        "n = sorted_by([c.n, deck] for c in deck)[1].n",
        "n = with_most([] for c in deck).n",
    ],
)
def test_what_has_no_order_is_refused(step):
    assert [fault.code for fault in errors(PIECES.replace("STEP", step))] == ["type-mismatch"]


def test_the_cells_of_a_grid_are_a_list():
    text = """
        grids: {cell: {columns: 3, rows: 2}}
        play: nothing
        score: count(c in cells if cells[position(c)] == c) + (10 if cells[7] == none else 0)
    """
    assert score(text) == 16
