"""Pieces and answers give the values that differ from the printed ones, and no secret."""

import io

import pytest
from rich.console import Console

import ruleengine
from ruleengine.cli.terminal.table import TableDrawing
from ruleengine.definition import read_game_text
from ruleengine.loading import build

SHOP = """
format: 1
name: Shop
players: 2
pieces:
  ware: {rows: [{id: axe, cost: 5, edge: 2}, {id: bow, cost: 7, edge: 1}]}
  charm: {rows: [{id: coupon}, {id: dud, copies: 2}]}
zones:
  shop: ware
  deck: {holds: charm, seen_by: nobody}
  player.hand: {holds: charm, seen_by: owner}
state:
  ware.sharpness: {start: this.edge, shown: false}
  player.bid: {start: 0, values: 0..3, seen_by: owner}
  memo: {start: 0, shown: false}
triggers: ["modify cost when it == axe to value - (DISCOUNT)"]
play:
  - let a = players.first; shuffle(deck); deal(deck, a.hand, 1)
  - a.bid = 1 if coupon in a.hand else 2
  - memo = 1 if coupon in a.hand else 2
  - w.sharpness += SHARPEN for w in shop if w == bow
  - for: p in players
    do: {ask: p, choose: {w: x in shop if x.cost > 0 and x.sharpness > 0}}
"""


def shop(discount="0", sharpen="0"):
    text = SHOP.replace("DISCOUNT", discount).replace("SHARPEN", sharpen)
    return build(read_game_text(text, "shop.yaml")).start(seed=1)


def changed(state, seat):
    pieces = state.view(seat)["zones"]["shop"]["pieces"]
    return {
        name: (c["value"], c["printed"]) for p in pieces for name, c in p.get("changed", {}).items()
    }


def test_the_table_and_the_answers_give_changed_values_and_keys_stay():
    state = shop("1", "3")
    labels = ["axe [cost 4, printed 5]", "bow [edge 4, printed 1]"]
    assert changed(state, None) == {"cost": (4, 5), "edge": (4, 1)}
    assert [(a.key, a.label) for a in state.legal_actions(0)] == [
        *zip(["axe", "bow"], labels, strict=True)
    ]
    drawing = TableDrawing(state.game.program, 100, False).draw(state.observe(0), "AB", False)
    console = Console(width=100, file=io.StringIO())
    console.print(drawing)
    lines = [" ".join(line.split()) for line in console.file.getvalue().splitlines()]
    assert lines[1:3] == [f"shop {labels[0]} edge 2", f"{labels[1]} cost 7"]
    assert changed(shop(), 0) == {}


@pytest.mark.parametrize(
    ("discount", "seats"),
    [
        ("count(players.first.hand)", [0, 1]),
        ("1 + count(c in players.first.hand if c == coupon)", [0]),
        ("players.first.bid", [0]),
        ("1 if deck.top == coupon else 2", []),
        ("1 if coupon in players.last.hand + deck else 2", []),
        ("memo", []),
    ],
)
def test_a_modified_value_is_shown_only_to_those_who_see_all_that_it_reads(discount, seats):
    state = shop(discount)
    assert [seat for seat in (0, 1) if changed(state, seat)] == seats
    assert ("printed" in state.legal_actions(0)[0].label) == (0 in seats)
    state.apply(0, "axe")
    assert ("printed" in state.legal_actions(1)[0].label) == (1 in seats)


def test_a_working_value_that_a_secret_changed_is_not_shown():
    assert changed(shop(sharpen="(1 if deck.top == coupon else 2)"), 0) == {}


@pytest.mark.parametrize(
    ("show", "labels"),
    [
        ("", ["boar [damage 2, asleep]", "bear"]),
        ('show: "{this} {this.life - this.damage} left", ', ["boar [3 left]", "bear"]),
    ],
)
def test_an_answer_gives_the_variables_that_are_seen_on_its_piece(show, labels):
    text = f"""
format: 1
name: Pit
players: 1
pieces: {{beast: {{{show}rows: [{{id: boar, life: 5}}, {{id: bear, life: 6}}]}}}}
zones: {{pit: beast}}
state:
  beast.damage: 0
  beast.asleep: false
  beast.cursed: {{start: 0, values: 0..6, seen_by: nobody}}
  beast.memo: {{start: 7, shown: false}}
play:
  - pit.first.damage = 2; pit.first.asleep = true
  - b.cursed = roll(6) for b in pit
  - let target = choose(players.first, b in pit if b.cursed > 0 and b.memo > b.life)
"""
    state = build(read_game_text(text, "pit.yaml")).start(seed=1)
    assert [action.label for action in state.legal_actions(0)] == labels
    state.apply(0, "boar")


def test_mantis_is_offered_a_swapped_boxer_with_its_strength_now():
    state = ruleengine.load("kungfu_king", players=2).start(seed=1)
    place = state.legal_actions(0)[0].key
    wanted = {0: ("Mantis", "Drunken"), 1: ("Baji",)}
    while "Mantis?" not in (prompt := state.view(seat := state.to_act[0])["question"]["prompt"]):
        legal = state.legal_actions(seat)
        if prompt.startswith("Send"):
            state.apply(seat, place if prompt.split()[1] in wanted[seat] else "stay")
        else:
            state.apply(seat, legal[0])
    offered = state.legal_actions(0)[0]
    assert (offered.key, offered.label) == ("B.baji", "B's Baji [strength 1, printed 4]")
    state.apply(0, "B's Baji")
