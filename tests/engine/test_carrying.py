"""Going on under edited rules: what stands, what is new, and what is refused."""

import pytest
from engine.edited_games import HANDS, MARKET, TRIGGERS, bids, edited, give, market
from engine.playing import after, finish, ids
from helpers import game, keys

from ruleengine.bots import Seat, make_bot
from ruleengine.engine import CannotCarryOn, Fixed
from ruleengine.engine.changes import TableComparison, carried_on, newly_false, what_changed


def value(state, name, seat=None):
    return state.view(seat)["values"][name]["value"]


def test_a_used_card_keeps_what_it_did_and_does_the_new_thing_next():
    before = market("sell bee")
    state = carried_on(before, edited(MARKET, "worth: 2", "worth: 5", "+= 10", "+= 30"))
    give(state, "sell bee")
    assert (value(state, "A.gold"), value(state, "B.gold")) == (12, 35)
    assert value(give(before, "sell bee"), "B.gold") == 12, "the old state is untouched"


def test_the_story_keeps_its_old_words_and_marks_the_change():
    before = market("sell bee")
    state = carried_on(
        before, edited(MARKET, '"Done."', '"Next."', "id: bee,", "id: bee, name: wasp,")
    )
    give(state, "sell bee")
    for seat in (0, 1, None):
        old, story = before.story(seat), state.story(seat)
        assert story[: len(old) + 1] == [*old, "The rules changed here."]
        assert "wasp" in " ".join(story[len(old) :]) and story[-1] == "Next."
    assert state.story(0, since=before)[0] == "The rules changed here."


@pytest.mark.parametrize(
    ("changes", "gold"),
    [
        (("round * 100", "round * 7"), 200),  # What has been worked out stands.
        (("let stake", "let wager", "+= stake", "+= wager"), 200),
        (("    - let stake", "    - p.gold += 1\n    - let stake"), 200),  # Its turn has passed.
        (('    - say: "Done."', "    - p.gold += 1"), 201),
        (("+= stake", "+= stake + round"), 202),
        (("    - let stake", "    - let tip = round + 3\n    - let stake", "= stake", "= tip"), 5),
        (
            (
                "turn(p, round):",
                "turn(p, round, tip):",
                "round) for",
                "round, 9) for",
                "= stake",
                "= tip",
            ),
            9,
        ),
        (("    - ask: p\n", "    - if: p.gold < 1000\n      ask: p\n"), 200),
        (("        bet:", "        dance: nothing\n        bet:"), 200),
        (("endings:", "triggers:\n  - after turn do p.gold += 3\nendings:"), 203),
        (("1..3", "1..9"), 200),
    ],
)
def test_an_edit_inside_the_running_phase(changes, gold):
    state = carried_on(market("wait", "wait"), edited(MARKET, *changes))
    assert state.to_act == [0]
    assert value(give(state, "bet"), "A.gold") == gold
    assert give(state, "wait", "wait", "wait").is_over, "a loop that has begun keeps its list"


@pytest.mark.parametrize(
    ("changes", "code", "source"),
    [
        (
            ("    - let stake", "    - let had = p.gold\n    - let stake", "= stake", "= had"),
            "carry-value-unknown",
            "let had",
        ),
        (
            ("do: turn(p, round) for p in players", "do: say('x')"),
            "carry-step-missing",
            "for: round",
        ),
        (("for: round in 1..3", "let round = 1\n  - repeat: 3"), "carry-step-rewritten", "repeat"),
        (
            (
                "do: turn(p, round) for p in players",
                "do: {together: p in players, do: 'turn(p, round)'}",
                "move(c, table); ",
                "",
            ),
            "carry-together-changed",
            "together",
        ),
    ],
)
def test_what_cannot_be_carried_is_refused_at_its_line(changes, code, source):
    with pytest.raises(CannotCarryOn) as refused:
        carried_on(market("wait", "wait"), edited(MARKET, *changes))
    assert refused.value.message.code == code
    assert source in refused.value.place.source


def test_a_local_that_one_change_could_not_know_is_not_made_up_by_the_next():
    unused = ("    - let stake", "    - let had = p.gold\n    - let stake")
    state = carried_on(market("bet", "wait"), edited(MARKET, *unused))
    with pytest.raises(CannotCarryOn, match="`had`"):
        carried_on(state, edited(MARKET, *unused, "= stake", "= had"))


def test_new_pieces_are_shuffled_in_and_nobody_learns_where():
    rules = edited(MARKET, "      - {id: ant", "      - {id: asp, copies: 2}\n      - {id: ant")
    places = set()
    for seed in range(12):
        before = game(MARKET).start(seed)
        state = carried_on(before, rules)
        assert what_changed(state) == ["Added to deck: asp ×2."]
        assert ids(state, 0, "A.hand") == ids(before, 0, "A.hand")
        assert ids(state, 0, "deck") == [None] * 6
        deck = state.position.zones[0]
        places |= {deck.index(0), deck.index(1)}
        assert all(pool[0] and pool[1] for pool in state.position.knowledge.pools)
    assert places == set(range(6))


def test_a_card_that_was_looked_at_stays_on_top():
    text = MARKET.replace("  - for: round", "  - look(players.first, deck.top)\n  - for: round")
    for seed in range(8):
        before = game(text).start(seed)
        state = carried_on(before, edited(text, "ant, copies: 4", "ant, copies: 9"))
        assert ids(state, 0, "deck")[-1] == ids(before, 0, "deck")[-1] is not None
        assert ids(state, 1, "deck") == [None] * 9


def test_spare_copies_leave_the_deck_first_and_a_row_leaves_from_everywhere():
    before = market("sell bee")
    fewer = carried_on(before, edited(MARKET, "ant, copies: 4", "ant, copies: 2"))
    assert (ids(fewer, 0, "A.hand"), len(ids(fewer, 0, "deck"))) == (["ant"], 2)
    none = carried_on(before, edited(MARKET, MARKET.splitlines()[6] + "\n", ""))
    assert what_changed(none) == ["Taken out of the game: bee ×4."]
    assert (ids(none, 1, "table"), keys(none, 1)) == ([], ["sell ant", "bet", "wait"])
    assert value(none, "A.gold") == 12


def test_zones_and_variables_come_and_go():
    rules = edited(
        MARKET,
        *("  table: card\n", "  player.sold: card\n", "move(c, table)", "move(c, p.sold)"),
        *("  player.gold", "  luck: 7\n  player.gold"),
    )
    state = give(carried_on(market("sell bee"), rules), "sell ant")
    assert (value(state, "luck"), value(state, "A.gold")) == (7, 12)
    assert (ids(state, 0, "B.sold"), len(ids(state, 0, "deck"))) == (["ant"], 5)
    assert len(what_changed(state)) == 2


def test_a_zone_shows_and_hides_as_the_new_rules_say():
    state = carried_on(market(), edited(MARKET, "card, seen_by: owner", "card"))
    assert sorted(ids(state, 0, "B.hand")) == ["ant", "bee"]
    assert what_changed(state) == ["Who can see hand has changed."]


def test_a_value_on_a_piece_follows_its_print_until_play_changes_it():
    text = MARKET.replace("  player.gold", "  card.power: this.worth\n  player.gold")
    text = text.replace("p.gold += c.worth", "p.gold += c.power; c.power += 20")
    before = after(game(text), "sell bee", oracle=Fixed(HANDS))
    state = give(carried_on(before, edited(text, "worth: 2", "worth: 5")), "sell bee")
    table = state.view(0)["zones"]["table"]["pieces"]
    assert [next(iter(piece["values"].values()))["value"] for piece in table] == [22, 25]


def test_a_variable_cannot_be_left_holding_what_has_gone():
    text = MARKET.replace("  player.gold", "  liked: ant\n  player.gold")
    text = text.replace("  - for: round", "  - liked = bee\n  - for: round")
    rules = edited(text, text.splitlines()[6] + "\n", "", "  - liked = bee\n", "")
    with pytest.raises(CannotCarryOn, match="`liked`"):
        carried_on(game(text).start(1), rules)


def test_invariants_cannot_strand_the_game():
    claim = "invariants:\n  nobody is rich: all(p.gold < 9 for p in players)\nendings:"
    before = market("sell bee")
    state = carried_on(before, edited(MARKET, "endings:", claim))
    assert newly_false(before, state) == ["nobody is rich"]
    assert finish(state).is_over


PIKE = '      - {id: pike, triggers: ["after feast in shelf do total += 10"]}\n'
ELK = '      - {id: elk, triggers: ["after feast in shelf do total += 50000"]}\n'


@pytest.mark.parametrize(
    ("changes", "total"),
    [
        (('+= 10"', '+= 30"'), 1132),
        ((PIKE, ""), 1102),
        (("      - {id: owl", ELK + "      - {id: owl"), 1112),  # It was not there when they fired.
        ((PIKE, "", "      - {id: owl", PIKE + "      - {id: owl"), 1112),
    ],
)
def test_triggers_that_wait_their_turn_are_found_by_their_rows(changes, total):
    state = carried_on(game(TRIGGERS).start(1), edited(TRIGGERS, *changes))
    assert value(give(state, "2"), "total") == total


def test_a_question_that_is_left_with_one_answer_takes_it():
    rules = edited(TRIGGERS, '1..2)"]', '7..7)"]')
    assert value(carried_on(game(TRIGGERS).start(1), rules), "total") == 1117


def test_inside_together_each_seat_goes_on_from_where_it_is():
    before, state = bids()
    assert state.to_act == [1, 2]
    assert state.history(2) == [*before.history(2), {"event": "rules"}]
    assert [len(ids(state, 2, f"{p}.put")) for p in "ABC"] == [0, 0, 0]
    for seat, key in ((2, "2"), (1, "1"), (2, "3")):
        state.apply(seat, key)
    assert state.scores == [3, 31, 23]
    assert [len(ids(state, 2, f"{p}.put")) for p in "ABC"] == [1, 1, 1]


def test_a_carried_position_can_be_sampled_and_searched():
    _, state = bids()
    for seat in state.to_act:
        assert state.sample(seat, 3).view(seat) == state.view(seat)
        assert make_bot("mcts:20", state.game).choose(Seat(state, seat)).key in keys(state, seat)


@pytest.mark.parametrize(
    ("changes", "differ"),
    [
        (("worth: 2", "worth: 3"), True),
        (("{worth: 1", "{worth: 3"), False),  # No ant has been sold.
        (("ant, copies: 4", "ant, copies: 6"), False),
        (("  player.gold", "  luck: 7\n  player.gold"), False),
        (("p.hand, 2)", "p.hand, 3)"), True),
        (("p.gold += 10", "'p.gold += 10; look(p, deck.top)'"), True),
    ],
)
def test_whether_the_same_answers_give_another_table(changes, differ):
    again = after(edited(MARKET, *changes), "sell bee", oracle=Fixed(HANDS))
    assert TableComparison().differ(market("sell bee"), again) is differ
