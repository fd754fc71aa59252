"""Functions, recursion, steps inside expressions, code columns and the steps that pick pieces."""

import helpers
import pytest

from ruleengine import RuleFault
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Scalar
from ruleengine.syntax import parser


def text(play, *functions, more=""):
    listed = "".join(f"\n  {function}" for function in functions)
    return (
        f"functions:\n  note(digit): n = n * 10 + digit{listed}\n"
        f"state: {{n: 0}}\nscore: n\nplay: |\n  let a = players.first; {play}\n{more}"
    )


def start(play, *functions, more=""):
    return helpers.game(text(play, *functions, more=more)).start(seed=1)


def result(play, *functions, more="", answers=()):
    state = start(play, *functions, more=more)
    for answer in answers:
        state.apply(state.to_act[0], answer)
    return state.scores[0]


def errors(*parts, **more):
    return [d for d in helpers.diagnostics(text(*parts, **more)) if d.severity == "error"]


@pytest.mark.parametrize(
    ("call", "functions", "expected"),
    [
        ("f(5)", ["f(k): 1 if k == 0 else k * f(k - 1)"], 120),
        ("f(10)", ["f(k): f(k - 1) + f(k - 2) if k > 1 else k"], 55),
        ("f(4)", ["f(k): return k + f(k - 1) if k > 0; return 0"], 10),
        ("f(4)", ["f(k): return 0 if k == 0; let rest = f(k - 1); return rest + k"], 10),
        ("sum(f(4))", ["f(k): f(k - 1) + k if k > 0 else list of number"], 10),
        ("sum(f(4))", ["f(k): f(k - 1) + k if k > 0 else []"], 10),
        ("f(3)", ["f(k): 1 + sum(f(j) for j in 1..k - 1)"], 4),
        ("f(3)", ["f(k): sum(f(j) + 1 for j in 0..k - 1)"], 7),
        ("f(3)", ["f(k): return 0 if k == 0; note(k); return f(k - 1) + 1"], 3),
        ("f(7)", ["f(k): g(k)", "g(k): 0 if k == 0 else 2 + f(k - 1)"], 14),
        ("g(7)", ["f(k): g(k)", "g(k): 0 if k == 0 else 2 + f(k - 1)"], 14),
        ("g(7)", ["f(k): h(k) + 1", "h(k): g(k)", "g(k): 0 if k == 0 else f(k - 1)"], 7),
        (
            "1 if even(6) and odd(3) and not even(5) else 0",
            ["even(k): k == 0 or odd(k - 1)", "odd(k): k != 0 and even(k - 1)"],
            1,
        ),
        ("1 if f(3) else 0", ["f(k): any(not f(j) for j in 0..k - 1)"], 1),
        ("1 if f(3) else 0", ["f(k): f(k - 1) or k == 2 if k > 0 else false"], 1),
    ],
)
def test_recursion_with_values(call, functions, expected):
    assert result(f"n = {call}", *functions) == expected


@pytest.mark.parametrize(
    ("call", "functions", "expected"),
    [
        ("down(3)", ["down(k): note(k); down(k - 1) if k > 1; note(k)"], 321123),
        ("ping(3)", ["ping(k): pong(k)", "pong(k): note(k); ping(k - 1) if k > 1"], 321),
        ("pong(3)", ["ping(k): pong(k)", "pong(k): note(k); ping(k - 1) if k > 1"], 321),
        ("down(3)", ["down(k): note(7) if k == 0 else down(k - 1)"], 7),
        ("down(3)", ["down(k): down(k - 1) if k > 0 else note(7)"], 7),
    ],
)
def test_recursion_without_values(call, functions, expected):
    assert result(call, *functions) == expected


def test_each_call_keeps_its_own_names_across_questions():
    ask = "f(p, k): return if k == 0; let x = choose(p, 1..3); f(p + 1, k - 1); note(x)"
    assert result("f(a, 3)", ask, answers=["1", "2", "3"]) == 321


def test_endless_recursion_is_a_located_fault():
    with pytest.raises(RuleFault) as caught:
        start("n = f(1)", "f(k): 0 if k == 0 else f(k + 1)")
    assert caught.value.diagnostics[0].place.line == 3


@pytest.mark.parametrize(
    "functions", [["f(k): f(k) + 1"], ["f(k): g(k) + 1", "g(k): f(k) + 1"], ["f(k): f(k)"]]
)
def test_recursion_with_no_way_out_is_refused(functions):
    assert errors("n = f(1)", *functions)


@pytest.mark.parametrize(
    ("play", "answers", "expected"),
    [
        ("note(1) if agrees(a) and agrees(a + 1) else note(2)", ["no"], 2),
        ("note(1) if agrees(a) and agrees(a + 1) else note(2)", ["yes", "yes"], 1),
        ("note(1) if agrees(a) or agrees(a + 1) else note(2)", ["yes"], 1),
        ("note(1) if n > 0 and agrees(a) else note(2)", [], 2),
        ("n = choose(a, 1..3) * 10 + choose(a, 4..6)", ["2", "5"], 25),
        ("n = choose(a, 1..3) if agrees(a) else 9", ["no"], 9),
        ("n = sum(choose(p, 1..3) for p in players)", ["2", "3"], 5),
        ("n = count(p in players if agrees(p))", ["no", "yes"], 1),
        ("n = may_choose(a, 1..3) or 9", ["pass"], 9),
        ("n = may_choose(a, 1..3) or choose(a, 4..6)", ["pass", "5"], 5),
        ("n = may_choose(a, 1..3) or choose(a, 4..6)", ["2"], 2),
        ("note(1) if any(agrees(p) for p in players)", ["yes"], 1),
        ("note(1) if all(agrees(p) for p in players) else note(2)", ["no"], 2),
        ("n = position(first(p in players if agrees(p)))", ["yes"], 1),
        ("n = position(first(p in players if agrees(p)))", ["no", "yes"], 2),
    ],
)
def test_steps_inside_an_expression_run_in_order_and_only_when_needed(play, answers, expected):
    assert result(play, answers=answers) == expected


CARDS = """
pieces:
  card:
    fields: {cost: 1, worth(k): this.cost, effect(p): nothing}
    rows:
      - {id: plain, copies: 2}
      - {id: gem, cost: 2, worth: this.cost * k, effect: note(4); note(this.worth(3))}
      - {id: echo, worth: gem.worth(k) + 1, effect: gem.effect(p); note(this.worth(1))}
      - {id: quiz, copies: 2, worth: 9, effect: {ask: p, choose: {x: 1..2}, then: note(x)}}
zones: {deck: card, hand: card, pile: card}
"""


@pytest.mark.parametrize(
    ("play", "answers", "expected"),
    [
        ("note(c.worth(2)) for c in deck", [], 114599),
        ("c.effect(a) for c in deck", ["2", "1"], 4646321),
        ("quiz.effect(a); note(quiz.worth(0))", ["2"], 29),
    ],
)
def test_each_row_has_its_own_code(play, answers, expected):
    assert result(play, more=CARDS, answers=answers) == expected


def test_a_fault_on_one_card_is_found_without_drawing_it():
    (fault,) = errors("deck.top.effect(a)", more=CARDS.replace("note(4)", "note(p.lfe)"))
    assert "no `lfe`" in str(fault.message)
    assert "id: gem" in text("", more=CARDS).splitlines()[fault.place.line - 1]


def test_a_row_must_give_the_type_of_its_column():
    (fault,) = errors("n = deck.top.worth(1)", more=CARDS.replace("worth: 9", "worth: players"))
    assert "expected a number" in str(fault.message)


@pytest.mark.parametrize(
    ("play", "hand_deck_pile"),
    [
        ("deal_up_to(deck, hand, 9)", 600),
        ("deal(deck, pile, 4); deal_up_to(deck, hand, 2, pile)", 204),
        ("deal(deck, pile, 4); deal_up_to(deck, hand, 3, pile)", 330),
        ("deal(deck, pile, 4); deal_up_to(deck, hand, 9, pile)", 600),
        ("deal(deck, hand); deal_up_to(deck, hand, -1, pile)", 150),
    ],
)
def test_deal_up_to_reshuffles_only_when_it_must(play, hand_deck_pile):
    counts = "; note(count(z)) for z in [hand, deck, pile]"
    assert result(play + counts, more=CARDS) == hand_deck_pile


def test_choose_some_offers_what_is_left_and_done_once_there_are_enough():
    state = start("move(choose_some(a, deck, 2, 4), hand); n = count(hand)", more=CARDS)
    assert helpers.keys(state, 0) == ["plain", "gem", "echo", "quiz"]
    state.apply(0, "plain")
    assert helpers.keys(state, 0) == ["plain", "gem", "echo", "quiz"]
    state.apply(0, "plain")
    assert helpers.keys(state, 0) == ["gem", "echo", "quiz", "done"]
    state.apply(0, "done")
    assert state.scores[0] == 2


@pytest.mark.parametrize(
    ("call", "answers", "expected"),
    [
        ("[1, 2, 3], 0, 2", ["3", "1"], 31),
        ("[5, 5, 6], 2, 2", ["5", "5"], 55),
        ("[1, 2], 3, 3", ["2"], 21),
        ("[1, 2], -1, -1", [], 0),
    ],
)
def test_choose_some_stops_at_its_limit_or_when_nothing_is_left(call, answers, expected):
    assert result(f"note(x) for x in choose_some(a, {call})", answers=answers) == expected


SHIPS = """
pieces:
  ship: {rows: [{id: sloop, size: 3}, {id: barge, size: 8}]}
  crate: {}
zones: {sea: ship, quay: crate, ship.cargo: crate}
"""


def test_host_is_the_piece_that_a_piece_rides_on():
    play = "let c = quay.top; note(1) if not host(c); move(c, barge.cargo); note(c.host.size)"
    assert result(play, more=SHIPS) == 18


def test_host_needs_one_kind_of_host():
    (fault,) = errors("n = host(sloop).size", more=SHIPS)
    assert "holder" in str(fault.hint)
    (fault,) = errors(
        "let s = host(quay.top)", more=SHIPS.replace("sea:", "'bay[1..2]': crate, sea:")
    )
    assert "a number or a `ship`" in str(fault.message)


def test_one_answer_chooses_at_most_eight_things():
    fields = ", ".join(f"x{number}: 1..2" for number in range(9))
    (fault,) = helpers.diagnostics(f"play: {{ask: players.first, choose: {{{fields}}}}}")
    assert "at most 8" in str(fault.message)


@pytest.mark.parametrize("play", ["return", "return if n == 0", "return 3"])
def test_return_cannot_leave_play(play):
    (fault,) = errors(play)
    assert "`end NAME`" in str(fault.hint)


def test_announce_reveals_a_piece_that_might_have_been_none():
    state = helpers.game(
        """
        pieces: {card: {every: {value: 1..9}}}
        zones: {deck: {holds: card, seen_by: nobody}, pile: card}
        play:
          - shuffle(deck)
          - announce: "{deck.top} and {pile.top}"
          - choose(players.first, 1..2)
        """
    ).start(seed=1)
    samples = [state.sample(0, seed).position for seed in range(10)]
    assert len({sample.faces[sample.zones[0][-1]] for sample in samples}) == 1


def test_notes_and_invariants_can_be_translated():
    found = helpers.diagnostics(
        """
        about: Hello
        play: {reading: Ours, do: nothing}
        invariants: {all is well: true}
        translations: {de: {Hello: Hallo, Ours: Unsere, all is well: alles gut, Stray: Falsch}}
        """
    )
    assert len(found) == 1
    assert found[0].place.source[found[0].place.column - 1 :].startswith("Stray")


def test_the_lines_of_a_large_game_are_parsed_once():
    lines = [Scalar(f"n += {number}", Place("test.yaml")) for number in range(2500)]
    for line in lines:
        parser.parse_steps(line)
    misses = parser._tree.cache_info().misses
    parser.parse_steps(lines[0])
    assert parser._tree.cache_info().misses == misses
