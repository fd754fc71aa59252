"""A result says why the game ended, who stands where, and what each score is made of."""

import re

import pytest
from helpers import diagnostics, game, play_randomly

import ruleengine
from ruleengine.definition import bundled_games

TABLE = """\
format: 1
name: Table
players: 3
state:
  player.gold: 0
  player.ships: 0
  player.debt: 0
"""
GRID = """\
format: 1
name: Grid
players: 2
grids:
  cell: {columns: 4, rows: 4}
state:
  cell.mark: no player
  winner: no player
functions:
  owns(p, line): all(c.mark == p for c in line)
  has_line(p): any(owns(p, line) for line in lines(cells, 3))
  finds_line(p):
    - for: line in lines(cells, 3)
      do: return true if owns(p, line)
    - return false
  judge(p, cell): win(p) if any(owns(p, line) for line in lines(cell, 3))
  note(p, cell): winner = p if any(owns(p, line) for line in lines(cell, 3))
play:
  turns: p in players
  do:
    - ask: p
      choose: {cell: c in cells if not c.mark}
    - cell.mark = p
"""


def finished(rest, **values):
    steps = "".join(
        f"  - (players.first + {seat}).{name} = {value}\n"
        for name, listed in values.items()
        for seat, value in enumerate(listed)
    )
    return game(f"{TABLE}play:\n{steps}{rest}").start(seed=1)


def played(rules, answers, seed=1):
    state = rules.start(seed=seed)
    for answer in answers.split():
        state.apply(state.to_act[0], answer)
    return state


def places(result):
    return [("ABCDEF"[each.seat], each.place) for each in result.standings]


def parts(result, seat):
    [standing] = [each for each in result.standings if each.seat == seat]
    return [(part.label, part.points) for part in standing.parts]


@pytest.mark.parametrize(
    "score",
    [
        "score: p.gold + 3 * p.ships - p.debt",
        "score: p.gold - (p.debt - 3 * p.ships)",
        "score: total(p)\nfunctions:\n  total(q): q.gold + 3 * q.ships - q.debt",
        "score: 0 if p.debt > 9 else p.gold + 3 * p.ships - p.debt",
        "score: p.total\nfunctions:\n  total(q):\n    - return 0 if q.debt > 9\n"
        "    - let ships = 3 * q.ships\n    - let all_told = q.gold + ships - q.debt\n"
        "    - return all_told",
        "score: {gold: p.gold, ships: 3 * p.ships, debt: -p.debt}",
    ],
    ids=["sum", "brackets", "function", "conditional", "steps", "named"],
)
def test_a_score_is_split_however_it_is_written(score):
    state = finished(score, gold=(5, 1, 0), ships=(2, 0, 0), debt=(4, 0, 0))
    assert state.scores == [7, 1, 0]
    assert dict(parts(state.explanation(None), 0)) == {"gold": 5, "ships": 6, "debt": -4}


def test_what_a_trigger_adds_to_a_score_is_a_part_too():
    rules = "score: p.gold + p.ships\ntriggers:\n  - {modify: score, to: value + 10}"
    result = finished(rules, gold=(5, 1, 0)).explanation(None)
    assert parts(result, 0) == [("gold", 5), ("ships", 0), ("other effects", 10)]


RANKED = """\
endings:
  harbour_shut:
    among: p.debt == 0
    rank:
      - most: p.gold
      - most: 12 // (1 - p.debt) + p.ships
        name: ships and shares
"""


def test_a_tie_break_is_named_only_when_it_decided():
    clear = finished(RANKED, gold=(1, 5, 3)).explanation(None)
    assert (places(clear), clear.notes) == ([("B", 1), ("C", 2), ("A", 3)], ())
    broken = finished(RANKED, gold=(5, 5, 3), ships=(1, 2, 9)).explanation(None)
    assert places(broken) == [("B", 1), ("A", 2), ("C", 3)]
    assert broken.notes == (
        "The tie for the win goes to the most ships and shares: B has 14, A has 13.",
    )
    shared = finished(RANKED, gold=(5, 3, 5)).explanation(None)
    assert (places(shared), shared.notes) == ([("A", 1), ("C", 1), ("B", 3)], ())
    assert shared.headline == "A, C share the win."


def test_a_player_who_cannot_win_is_told_why_and_is_not_ranked():
    result = finished(RANKED, gold=(9, 5, 3), debt=(1, 0, 0)).explanation(None)
    assert places(result) == [("B", 1), ("C", 2), ("A", None)]
    assert (result.standings[-1].remark, result.standings[-1].figures) == (
        "Cannot win: debt 1",
        ("",),
    )


@pytest.mark.parametrize(
    ("among", "headline", "expected"),
    [
        ("true", "Everyone wins together!", [1, 1, 1]),
        ("false", "Nobody wins.", [None, None, None]),
        ("p.gold > 0", "A, B win together!", [1, 1, None]),
    ],
)
def test_teams_and_co_operative_games(among, headline, expected):
    result = finished(f"endings:\n  over:\n    among: {among}", gold=(1, 1, 0)).explanation(None)
    assert (result.headline, [each.place for each in result.standings]) == (headline, expected)
    assert (result.headings, result.has_scores) == ((), False)


def test_a_folded_hand_is_shown_only_to_its_owner():
    state = played(ruleengine.load("kuhn_poker", players=3), "bet fold call")
    cards = [state.view(seat)["zones"][f"{'ABC'[seat]}.hand"]["pieces"] for seat in range(3)]
    for reader in (None, 0, 2):
        standings = {each.seat: each for each in state.explanation(reader).standings}
        assert (standings[1].figures[0], standings[1].remark) == ("", "Folded")
        assert [standings[seat].figures[0] for seat in (0, 2)] == [
            cards[seat][0]["label"] for seat in (0, 2)
        ]
    unseen = played(ruleengine.load("kuhn_poker"), "bet fold")
    assert unseen.explanation(1).headings == ("score",)
    assert unseen.explanation(0).headings == ("card", "score")
    assert unseen.explanation(1).notes == ("A wins 1 chip.",)


SECRETS = """\
format: 1
name: Secrets
players: 3
pieces:
  card: {every: {rank: 1..9}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  player.vow: {start: 0, seen_by: owner, values: 1..3}
  player.copy: {start: 0, shown: false}
  player.gold: 1
  lucky: no card
play:
  - lucky = deck.top
  - shuffle(deck)
  - deal(deck, p.hand) for p in players
  - p.vow = roll(3) for p in players
  - p.copy = p.hand.top.rank for p in players
endings:
  over:
    rank: [most: RANK]
    notes: [say: "The deck ends with {deck.top.rank}."]
score: p.gold + p.vow + (4 - p.vow) + 0 * p.hand.top.rank
"""


@pytest.mark.parametrize(
    "key", ["p.hand.top.rank", "p.copy", "p.vow", "1 if lucky in p.hand else 0"]
)
def test_games_that_a_spectator_cannot_tell_apart_are_explained_alike(key):
    rules, seen = game(SECRETS.replace("RANK", key)), {}
    for seed in range(25):
        state = rules.start(seed=seed)
        result = state.explanation(None)
        assert seen.setdefault(tuple(state.winners), result) == result
        assert not result.notes
        assert result.headings == ("score",)
        assert "?" not in {
            row.figures[0] for row in state.explanation(0, everything=True).standings
        }
    assert len(seen) < 25


@pytest.mark.parametrize(
    "ending",
    [
        "    - win(p) if any(all(c.mark == p for c in line) for line in lines(cell, 3))",
        "    - win(p) if has_line(p)",
        "    - win(p) if finds_line(p)",
        "    - judge(p, cell)",
        "    - win(p + 1) if has_line(p)",
        "    - let has_won = has_line(p)\n    - win(p) if has_won",
        "    - for: line in lines(cell, 3)\n      do: win(p) if owns(p, line)",
        "    - win(p) if count(line in lines(cell, 3) if owns(p, line)) > 0",
        "    - note(p, cell)\n    - win(winner) if winner",
        "    - break if has_line(p)\nendings:\n  line: {among: has_line(p)}",
        "    - note(p, cell)\n    - break if winner\nendings:\n  line: {among: p == winner}",
    ],
)
def test_the_winning_line_is_found_however_it_is_tested(ending):
    result = played(game(GRID + ending), "b1 a1 c2 a2 d3").explanation(None)
    assert [line.cells for line in result.lines] == [("b1", "c2", "d3")]


def test_two_lines_at_once_are_both_marked_and_a_draw_has_none():
    rules = ruleengine.load("tic_tac_toe")
    double = played(rules, "b1 b2 c1 c2 a2 b3 a3 c3").explanation(0)
    assert {line.cells for line in double.lines} == {("a1", "b1", "c1"), ("a1", "a2", "a3")}
    draw = played(rules, "a1 b2 c3 b1 b3 a3 c1 c2").explanation(0)
    assert (draw.headline, draw.lines, draw.headings) == ("Nobody wins.", (), ())


def test_five_discs_in_a_row_are_one_line():
    state = played(ruleengine.load("connect_four"), "1 1 2 2 4 4 5 5 3")
    assert [line.cells for line in state.explanation(0).lines] == [("a1", "b1", "c1", "d1", "e1")]


def variant(tmp_path, base, changes):
    (tmp_path / "variant.yaml").write_text(f"extends: {base}\n{changes}", encoding="utf-8")
    state = ruleengine.load(tmp_path / "variant.yaml").start(seed=1)
    list(play_randomly(state))
    return state.explanation(None)


def test_a_variant_loses_the_texts_of_the_rules_that_it_changes(tmp_path):
    reversed_ = "endings:\n  showdown:\n    rank: [fewest: p.hand.top.rank]"
    assert variant(tmp_path, "kuhn_poker", reversed_).sentences == (
        "The betting is over.",
        "The lowest rank of hand wins.",
    )
    for changes, is_kept in (
        ("options: {first_bonus: 9}", True),
        ("score: p.honour", False),
        ("functions:\n  honour_bonus: p.honour", False),
    ):
        notes = " ".join(variant(tmp_path, "kungfu_king", changes).notes)
        assert ("The most honour earns" in notes) == is_kept
    added = "add:\n  endings:\n    win: {say: Oink.}"
    assert variant(tmp_path, "pig", added).sentences == ("Oink.",)


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ('reason: "{treasure} is gone."', "unknown-name"),
        ("notes: [{if: p.gold > 0, say: Rich.}]", "unknown-name"),
        ("score: {gold: p.glod}", "unknown-member"),
    ],
)
def test_a_fault_in_an_endings_words_is_found_on_loading(ending, code):
    text = f"{TABLE}play: end over\nendings:\n  over:\n    {ending}\n"
    [fault] = [each for each in diagnostics(text) if each.severity == "error"]
    assert (fault.code, fault.place.line) == (code, 11)


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_explains_itself_in_words(name):
    state = ruleengine.load(name).start(seed=2)
    list(play_randomly(state))
    before = state.position.clone()
    result = state.explanation(None)
    assert (state.position.zones, state.position.values) == (before.zones, before.values)
    assert sorted(each.seat for each in result.standings) == list(range(state.game.players))
    assert [each.seat for each in result.standings if each.place == 1] == state.winners
    labels = [part.label for each in result.standings for part in each.parts]
    assert not re.search(
        r"[_(){}]|by the rule", " ".join([*result.sentences, *result.headings, *labels])
    )
    for each in result.standings:
        assert not each.parts or sum(part.points for part in each.parts) == state.scores[each.seat]
    for seat in range(state.game.players):
        assert state.sample(seat, seed=5).explanation(seat) == state.explanation(seat)


def test_shooting_the_moon_is_explained():
    text = bundled_games()["hearts"].read_text(encoding="utf-8")
    text = re.sub(r"(?m)^play:\n(  .*\n)+", "play:\n  - (players.first + 1).taken = 26\n", text)
    result = game(text).start(seed=1).explanation(None)
    assert [(each.seat, each.figures) for each in result.standings[:2]] == [
        (1, ("0",)),
        (0, ("26",)),
    ]
    assert [points for _, points in parts(result, 1)] == [26, -26]
    [note] = result.notes
    assert "shooting the moon" in note


def test_a_solo_game_has_no_places():
    rules = game("format: 1\nname: Solo\nplayers: 1\nplay: nothing\nscore: 7")
    [standing] = rules.start(seed=1).explanation(0).standings
    assert (standing.place, standing.figures) == (None, ("7",))
