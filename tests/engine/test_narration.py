"""The engine's own sentences, and the labels that a game gives its names."""

import pytest
from helpers import diagnostics, game, play_randomly

import ruleengine
from ruleengine.engine.story import lines_since

CARDS = """
pieces: {card: {rows: [{id: ace}, {id: king}, {id: queen}, {id: jack}]}}
zones:
  deck: {holds: card, seen_by: nobody}
  pile: card
  player.hand: {holds: card, seen_by: owner}
"""


def told(rules, *answers, seat=0, lang=None):
    state = game(rules, lang=lang).start(1)
    for answer in answers:
        state.apply(state.to_act[0], answer)
    return state.story(seat)[: -1 if state.is_over else None]


def steps(state, *lines):
    return f"state: {{{state}}}\nplay:\n  - let p = players.first\n" + "".join(
        f"  - {line}\n" for line in lines
    )


@pytest.mark.parametrize(
    ("state", "step", "sentences"),
    [
        ("player.coins: 4", "p.coins += 1", ["A gains 1 coin, and now has 5."]),
        ("player.berries: 4", "p.berries -= 1", ["A loses 1 berry, and now has 3."]),
        ("player.coins: 4", "p.coins = 9", ["A now has 9 coins."]),
        ("player.gold: 4", "p.gold += 3", ["A's gold goes up by 3, to 7."]),
        ("player.taken: 0", "p.taken += 1", ["A's taken total is now 1."]),
        ("player.coins: 4", "p.coins += 1; p.coins -= 1", []),
        (
            "player.lives: 2",
            "q.lives -= 1 for q in players",
            ["Each player loses 1 life, and now has 1."],
        ),
        ("turns_left: 4", "turns_left -= 1", ["The number of turns left is now 3."]),
        ("leader: no player", "leader = p + 1", ["B is now the leader."]),
        ("active: no player", "active = p", ["A is now the active player."]),
        ("player.folded: false", "p.folded = true", ["A is now folded."]),
        ("player.can_fly: true", "p.can_fly = false", ["A can no longer fly."]),
        ("storm: false", "storm = true", ["“Storm” now applies."]),
        ("tally: {start: 0, shown: false}", "tally += 1", []),
    ],
)
def test_each_kind_of_change_has_its_sentence(state, step, sentences):
    assert told(steps(state, step)) == sentences


def test_cells_are_taken_turned_and_moved_between():
    rules = "grids: {cell: {columns: 3, rows: 1}}\n" + steps(
        "cell.disc: no player",
        "b1.disc = p + 1",
        "{ask: p, choose: {c: cells}, then: [b1.disc = p, c.disc = p]}",
        "{ask: p, then: [a1.disc = none, c1.disc = p]}",
    )
    assert told(rules, "a1", "yes") == [
        "B takes b1.",
        "A takes a1.",
        "A takes b1 from B.",
        "A says yes.",
        "A goes from a1 to c1.",
    ]


def test_a_deal_round_the_table_is_one_sentence_each_and_names_only_what_was_seen():
    rules = CARDS + "play: [shuffle(deck), {repeat: 2, do: 'deal(deck, p.hand) for p in players'}]"
    one, other = (
        piece["id"] for piece in game(rules).start(1).view(0)["zones"]["A.hand"]["pieces"]
    )
    assert told(rules) == [
        "The deck is shuffled.",
        f"A draws {one} and {other} from the deck.",
        "B draws 2 cards from the deck.",
    ]
    assert told(rules, seat=None)[1:] == ["A and B each get 2 cards from the deck."]


def test_a_pick_is_told_by_its_move_or_else_by_itself():
    rules = CARDS + steps(
        "",
        "move(deck, p.hand)",
        "move(choose(p, p.hand), pile)",
        "let target = choose(p, p.hand)",
    )
    assert told(rules, "jack", "king")[1:] == ["A adds jack to the pile.", "A chooses king."]
    assert told(rules, "jack", "king", seat=1)[1:] == [
        "A adds jack to the pile.",
        "A chooses a card.",
    ]


def test_a_say_takes_the_place_of_the_change_that_it_tells_of_and_of_no_other():
    rules = steps(
        "player.coins: 5, pot: 0",
        "let rent = 2",
        "p.coins -= rent; (p + 1).coins -= 1; pot += 3",
        'say: "{p} pays {rent} in rent."',
    )
    assert told(rules) == [
        "B loses 1 coin, and now has 4.",
        "The pot is now 3.",
        "A pays 2 in rent.",
    ]


def test_a_say_about_a_roll_does_not_hide_what_came_of_it():
    rules = steps(
        "player.coins: 5", "let die = roll(1)", 'say: "{p} rolls {die}."', "p.coins += die"
    )
    assert told(rules) == ["A rolls 1.", "A gains 1 coin, and now has 6."]


def test_a_secret_answer_does_not_decide_what_the_others_are_told():
    rules = steps("pot: 0", "{ask: p, choose: {n: 1..2}, secret: true}", "pot = 2")
    assert told(rules, "1", seat=1) == told(rules, "2", seat=1) == ["The pot is now 2."]


def test_a_value_that_was_secret_is_not_given_away_by_its_change():
    rules = steps(
        "player.coins: {start: 0, seen_by: owner, values: 0..9}",
        "{ask: p, choose: {n: 1..2}, secret: true, then: p.coins = n}",
        "p.coins = 7",
    )
    assert told(rules, "1", seat=1) == told(rules, "2", seat=1)


LABELLED = (
    steps(
        "player.vp: 1, player.ko: false",
        "{ask: p, answers: {go: {choose: {x: 1..2, y: 1..2}}, xchg: {choose: {q: players}}}}",
        "p.vp += 1; p.ko = true",
    )
    + """
labels:
  vp: {name: victory points, one: victory point}
  ko: {if_true: "{p} is knocked out."}
  xchg: swap with
translations: {de: {vp: Siegpunkte, "{p} is knocked out.": "{p} ist k. o."}}
"""
)


def test_labels_reach_the_table_the_answers_and_the_story():
    state = game(LABELLED).start(1)
    assert state.view(0)["values"]["A.vp"]["label"] == "victory points"
    assert [str(a) for a in state.legal_actions(0)][3:] == ["go 2, 2", "swap with A", "swap with B"]
    assert state.observe(0).question.answers[-1].parts[0].field.label == "player"
    assert told(LABELLED, "xchg B") == [
        "A chooses to swap with B.",
        "A gains 1 victory point, and now has 2.",
        "A is knocked out.",
    ]


def test_a_translated_name_comes_before_a_label_in_another_language():
    _, gain, flag = told(LABELLED, "xchg B", lang="de")
    assert "1 Siegpunkte" in gain and flag == "A ist k. o."


def test_a_script_may_still_name_an_answer_by_its_bare_words():
    assert told(LABELLED, "go x 1, y 2") == told(LABELLED, "go 1, 2") == told(LABELLED, "go 1 2")


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("coinz: money", "unused-label"),
        ("coins: {if_true: Rich.}", "label-not-a-flag"),
        ('storm: {if_true: "{coins} are lost."}', "value-in-label"),
    ],
)
def test_a_wrong_label_is_reported_where_it_is(label, code):
    rules = steps("coins: 0, storm: false", "coins += 1; storm = coins > 0")
    (fault,) = diagnostics(rules + f"labels:\n  {label}\n")
    assert (fault.code, fault.place.line) == (code, 6)


def test_a_turn_opens_when_another_player_acts():
    rules = "play: [{for: p in players, do: {repeat: 2, do: {ask: p, then: let d = roll(1)}}}]"
    state = game(rules).start(1)
    for seat in (0, 0, 1):
        state.apply(seat, "yes")
    assert [line.turn for line in lines_since(state, 0, None)] == [0, None, None, None, 1, None]


def test_a_variant_that_changes_a_payment_is_told_with_no_false_reason(tmp_path):
    (path := tmp_path / "flat.yaml").write_text("extends: kungfu_hedgehog\nfunctions: {result: -7}")
    *_, end = play_randomly(ruleengine.load(path).start(1))
    payments = [line for line in end.story(0) if " pays " in line]
    assert payments and not any(":" in line for line in payments)


def test_a_variant_may_turn_a_labelled_flag_into_a_number(tmp_path):
    head = "format: 1\nname: Gale\nplayers: 2\nlabels: {storm: {if_true: A storm rises.}}\n"
    rules = "state: {storm: false}\nplay: [storm = true, win(players.first)]\n"
    (tmp_path / "gale.yaml").write_text(head + rules, encoding="utf-8")
    changes = "remove: {state: [storm]}\nadd: {state: {storm: 0}}\n"
    changes += "play: [storm = 2, win(players.first)]\n"
    (path := tmp_path / "force.yaml").write_text("extends: gale.yaml\n" + changes, encoding="utf-8")
    assert ruleengine.load(path).start(1).view(0)["values"]["storm"]["value"] == 2
