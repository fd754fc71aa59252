"""`create`, `copy`, `transform` and `destroy`, and the reserve that they use."""

import json
import textwrap
from collections import Counter

import helpers
import pytest

from ruleengine import RuleFault
from ruleengine.engine.changes import carried_on, what_changed
from ruleengine.program.ir.verifier import verify


def table(play, kind="", more="", zones=""):
    return (
        f"pieces:\n  card:\n    {kind}\n    rows:\n"
        "      - {id: bear, size: 3}\n"
        "      - {id: wolf, size: 2}\n"
        "      - {id: owl, size: 1}\n"
        "      - {id: rat, size: 1, copies: 0}\n"
        "zones:\n"
        "  board: card\n"
        "  deck: {holds: card, seen_by: nobody}\n"
        "  player.hand: {holds: card, seen_by: owner}\n"
        "  player.field: card\n"
        f"  {zones}\n"
        "state: {card.life: this.size}\n"
        "play:\n"
        "  - let a = players.first; let b = players.last\n"
        f"{textwrap.indent(textwrap.dedent(play).strip(), '  ')}\n"
        "  - {ask: b}\n"
        f"{textwrap.dedent(more).strip(chr(10))}\n"
    )


def started(*parts, seed=1, **more):
    game = helpers.game(table(*parts, **more))
    verify(game.program)
    return game.start(seed=seed)


def said(*parts, **more):
    return [e["text"] for e in started(*parts, **more).history(0) if e["event"] == "say"]


def ids(state, zone):
    return [piece.face.id for piece in state.observe(None, everything=True).zones[zone].pieces]


def test_a_created_piece_is_fresh_and_a_copy_has_its_originals_variables():
    play = """
    - bear.life -= 1; copy(bear, board); create(bear, board); create(rat, board, 2)
    - say("{[c for c in board]}"); say("{[c.life for c in board]}")
    """
    assert said(play) == ["bear, wolf, owl, bear, bear, rat, rat", "2, 2, 1, 2, 3, 1, 1"]


def test_a_transformed_piece_keeps_its_place_its_riders_and_its_name_in_the_rules():
    play = """
    - let c = board[2]; c.life = 9; move(owl, c.gear)
    - transform(c, rat); say("{board[1]}, {board[2]} is {c} {c.life} {c.gear.top}")
    """
    assert said(play, zones="card.gear: card") == ["bear, rat is rat 1 owl"]


def test_a_destroyed_piece_comes_back_fresh_so_the_reserve_does_not_run_out():
    play = """
    - repeat: 5
      do: let c = create(rat, board); say("{c.life}"); c.life = 7; destroy(c)
    """
    assert said(play, "reserve: 2") == ["1"] * 5


def test_copies_may_have_its_default_under_fields():
    assert said('- say("{count(cards)}")', "fields: {copies: 2}") == ["6"]


def test_cards_lists_only_what_is_in_play():
    play = '- create(rat, deck); destroy(wolf); say("{count(cards)} {count(cards, rat)}")'
    assert said(play) == ["3 1"]


@pytest.mark.parametrize(("kind", "limit"), [("", 20), ("reserve: {rat: 3}", 3)])
def test_an_empty_reserve_is_a_fault_at_the_step_that_names_the_limit(kind, limit):
    assert len(ids(started(f"- create(rat, deck, {limit})", kind), "deck")) == limit
    text = table(f"- create(rat, deck, {limit + 1})", kind)
    with pytest.raises(RuleFault, match=f"another `rat`: the limit is {limit}.*reserve") as caught:
        helpers.game(text).start(seed=1)
    assert "create(rat" in text.splitlines()[caught.value.diagnostics[0].place.line - 1]


def test_only_the_rows_that_can_be_created_get_spares():
    more = "functions:\n  summon(what): create(what, board)"
    program = started("- summon(rat); summon(owl)", "reserve: 2", more).game.program
    assert {program.faces[piece] for piece in program.tables[0].pieces[3:]} == {2, 3}


def test_creating_and_destroying_set_off_move_triggers_but_transforming_does_not():
    more = 'triggers: after move do say("{piece}")'
    assert said("- create(rat, board); transform(wolf, owl); destroy(bear)", more=more) == [
        "rat",
        "bear",
    ]


def test_each_players_own_kind_is_created_for_the_zones_holder_or_a_named_player():
    play = (
        '- create(rat, b.field); create(rat, deck, a); say("{b.field.top.owner}{deck.top.owner}")'
    )
    assert said(play, "per: player") == ["BA"]


def test_inside_together_each_seat_creates_at_the_join():
    state = started("- {together: p in players, do: [{ask: p}, 'create(rat, p.field)']}")
    state.apply(1, "yes")
    state.apply(0, "yes")
    assert (ids(state, "A.field"), ids(state, "B.field")) == (["rat"], ["rat"])


def test_the_story_tells_it_and_nothing_shows_the_reserve():
    state = started("- bear.life = 1; create(rat, a.field, 2); transform(wolf, rat); destroy(bear)")
    assert state.story(1)[1:] == [
        "Rat ×2 are created in A's field.",
        "Wolf in the board becomes rat.",
        "Bear in the board is destroyed.",
    ]
    assert [*state.observe(None, everything=True).zones] == [
        *("board", "deck", "A.hand", "B.hand", "A.field", "B.field")
    ]
    assert "spare" not in json.dumps([state.view(1), state.history(1)])


DEALT = "- move(board, deck); shuffle(deck); deal(deck, a.hand)\n"


@pytest.mark.parametrize(
    "step",
    [
        "copy(a.hand.top, a.hand)",
        "copy(a.hand.top, deck)",
        "create(a.hand.top.id, a.hand)",
        "destroy(a.hand.top); create(bear, board)",
        "transform(a.hand.top, rat)",
        "transform(deck.top, a.hand.top.id)",
    ],
)
def test_another_player_learns_nothing_of_a_hidden_card(step):
    game = helpers.game(table(f"{DEALT}- {step}", "reserve: 2"))
    states = [game.start(seed=seed) for seed in range(8)]

    def seen_by_b(state):
        samples = [state.sample(1, seed=seed) for seed in range(3)]
        guesses = [[ids(sample, zone) for zone in ("A.hand", "deck")] for sample in samples]
        return json.dumps([state.view(1), state.history(1), state.story(1), guesses])

    assert len({ids(state, "deck")[0] for state in states}) > 1
    assert len(set(map(seen_by_b, states))) == 1


def test_a_sample_keeps_a_card_that_all_saw_created_and_no_other_spare():
    state = started("- move(board, deck); create(rat, deck); shuffle(deck)")
    samples = [state.sample(1, seed=seed) for seed in range(20)]
    for sample in samples:
        assert sorted(ids(sample, "deck")) == ["bear", "owl", "rat", "wolf"]
    assert len({ids(sample, "deck").index("rat") for sample in samples}) == 4


def test_a_sample_has_every_real_card_and_one_more_for_a_secret_copy():
    state = started(f"{DEALT}- copy(a.hand.top, deck); shuffle(deck)", "reserve: 3")
    extras = Counter()
    for seed in range(30):
        sample = state.sample(1, seed=seed)
        cards = Counter(ids(sample, "deck") + ids(sample, "A.hand"))
        assert set(cards) == {"bear", "owl", "wolf"}
        extras += cards - Counter(set(cards))
    assert (len(extras), extras.total()) == (3, 30)


def test_whoever_holds_the_original_knows_the_copy():
    state = started(f"{DEALT}- copy(a.hand.top, deck)")
    tops = [state.observe(seat).zones["deck"].pieces[-1].face for seat in (0, 1)]
    assert (tops[0].id, tops[1]) == (ids(state, "A.hand")[0], None)


def test_a_change_of_rules_keeps_created_pieces_and_tells_nothing_of_spares():
    play = "- create(bear, a.field); create(rat, a.field)"
    edited = table(play, "reserve: 3").replace("{id: bear,", "{id: bear, copies: 2,")
    state = carried_on(started(play), helpers.game(edited))
    assert (ids(state, "A.field"), ids(state, "board").count("bear")) == (["bear", "rat"], 2)
    assert what_changed(state) == ["Added to board: bear."]


def test_a_games_own_names_win():
    more = 'functions:\n  create(n): say("own {n}")\n  copy(n): n + 1\n  destroy: say("own")'
    assert said("- create(copy(1)); destroy; let transform = 1", more=more) == ["own 2", "own"]


@pytest.mark.parametrize(
    ("step", "kind", "code"),
    [
        ("create(rta, board)", "", "unknown-name"),
        ("create(rat, a)", "", "type-mismatch"),
        ("copy(rat, board)", "", "ambiguous-piece"),
        ("transform(board, rat)", "", "type-mismatch"),
        ("destroy(a)", "", "type-mismatch"),
        ("create(rat, board)", "reserve: {rta: 2}", "unknown-row"),
        ("create(rat, board)", "reserve: 20000", "too-many-pieces"),
    ],
)
def test_a_misuse_gets_one_error(step, kind, code):
    found = helpers.diagnostics(table(f"- {step}", kind))
    assert [each.code for each in found if each.severity == "error"] == [code]
