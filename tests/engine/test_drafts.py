"""A seat's unsent answers: what is gathered and taken back, and that neither tells a secret."""

import pytest

import ruleengine
from ruleengine.engine.drafts import Draft, asked, sent_in_secret

BENCH = """\
format: 1
name: Bench
players: 2
enums:
  colour: [red, green, blue]
pieces:
  card: {every: {value: 1..12}}
  coin: {rows: [{id: copper, copies: 3}, {id: silver}]}
zones:
  deck: {holds: card, seen_by: nobody}
  discard: card
  player.hand: {holds: card, seen_by: owner}
  purse: coin
  bank: coin
state:
  pot: 0
  active: players.first
  memo: {start: 0, shown: false}
  player.code: {start: 0, values: 0..12, seen_by: owner}
functions:
  drop(p): move(choose(p, p.hand, "Which?"), discard)
play:
  - move(coins, purse); move(cards, deck); shuffle(deck); deal(deck, q.hand, 4) for q in players
  - q.code = q.hand.first.value for q in players
  - let p = players.first
  - let rival = players.last
  - STEPS
  - {ask: rival, prompt: Enough?}
  - win(p)
"""
DROP = "move(choose(p, p.hand), discard)"


@pytest.fixture
def bench(tmp_path):
    def load(*steps):
        path = tmp_path / "bench.yaml"
        path.write_text(BENCH.replace("STEPS", "\n  - ".join(steps)), encoding="utf-8")
        return ruleengine.load(path)

    return load


def picking(draft, *keys):
    for key in keys:
        draft = draft.pick(next(choice for choice in draft.choices if choice.key == key))
    return draft


def keys_of(actions):
    return [action.key for action in actions]


def all_seen(draft):
    """All that a draft shows, as the first answer is picked again and again."""
    seen = [draft.is_open]
    while draft.is_open:
        tip, table = draft.tip and asked(draft.tip, draft.seat), draft.table.view(draft.seat)
        seen.append((tip, table, keys_of(draft.choices), str(draft.progress), draft.can_send))
        if not draft.choices:
            break
        draft = draft.pick(next(iter(draft.choices)))
    return seen


@pytest.mark.parametrize(
    ("step", "count"),
    [
        (f"repeat: 3\n    do: {DROP}", "0 of 3"),
        ("repeat: 2\n    do: drop(p)", "0 of 2"),
        (f"while: count(p.hand) > 1\n    do: {DROP}", "0 of 3"),
        (f"repeat: p.code - p.code + 2\n    do: {DROP}", "0 of 2"),
        (f"while: sum(c.value for c in discard) < 10\n    do: {DROP}", "0 picked"),
        ("move(choose_some(p, p.hand, 2, 2), discard); deal(deck, p.hand, 2)", "0 of 2"),
        ("move(choose_some(p, p.hand, 0, 3), discard)", "0 of up to 3"),
        ("move(choose_some(p, p.hand, 1, 3), discard)", "0 of 1 to 3"),
        ("move(choose_some(p, rival.hand, 2, 2), p.hand)", "0 of 2"),
        ("pot = count(choose_some(p, colours, 0, 2))", "0 of up to 2"),
        ("repeat: 2\n    do: pot += choose(p, 1..3)", "0 of 2"),
    ],
)
def test_several_picks_are_counted_and_send_what_single_answers_would(bench, step, count):
    state = bench(step).start(seed=3)
    before, draft = state.view(0), Draft.start(state, 0)
    assert str(draft.progress) == count
    while draft.choices:
        draft = draft.pick(next(iter(draft.choices)))
    assert state.view(0) == before
    for action in draft.actions:
        state.apply(0, action)
    assert state.to_act == [1]


@pytest.mark.parametrize(
    "steps",
    [
        [DROP],
        [DROP, "pot = choose(p, 1..3)"],
        [f"repeat: 2\n    do: {DROP}; deal(deck, p.hand)"],
        [f"repeat: 2\n    do: {DROP}; pot += roll(6)"],
        [f"repeat: 2\n    do: {DROP}; look(p, deck.top)"],
        [f"repeat: 2\n    do: {DROP}; reveal(rival.code)"],
        [f"repeat: 2\n    do: {DROP}; pot = rival.code"],
        ["repeat: 2\n    do: move(choose(p, rival.hand), p.hand)"],
        ["for: q in players\n    do: drop(q)"],
        ["for: order in [1, 2]\n    do: drop(q) for q in [p]"],
        ["while: count(p.hand) > 1\n    do: drop(active); active += 2"],
        ["for: q in [p, p, rival] if pot < 9\n    do: pot += roll(2) * choose(q, 1..2)"],
    ],
)
def test_an_answer_that_ends_a_turn_or_shows_something_is_a_whole_move(bench, steps):
    assert not Draft.start(bench(*steps).start(seed=3), 0).is_open


@pytest.mark.parametrize(
    "steps",
    [
        [f"repeat: 3\n    do: {DROP}"],
        [f"repeat: 3\n    until: discard and deck.top.value > 8\n    do: {DROP}"],
        [f"repeat: 1 + rival.code % 3\n    do: {DROP}"],
        ["let n = 1 + deck.top.value % 3", f"repeat: n\n    do: {DROP}"],
        ["memo = 1 + rival.code % 3", f"while: count(discard) < memo\n    do: {DROP}"],
        ["move(choose_some(p, p.hand, 1, 1 + rival.code % 3), discard)"],
        ["move(choose_some(p, p.hand, 1 + rival.code % 3, 4), discard)"],
        ["let top = deck.top", f"repeat: 3\n    until: discard and top.value > 8\n    do: {DROP}"],
        ["drop(p)", "drop(p) if rival.code > 8"],
        ["if: rival.code > 8\n    then: drop(p); drop(p)\n    else: drop(p)"],
        [
            "let n = 1",
            "for: q in [rival, p]\n    do:\n"
            "      - {repeat: n, if: q == p, do: drop(q)}\n      - n = 1 + q.code % 3",
        ],
        [
            "together: q in players\n    do:\n"
            "      - q.code = choose(q, 1..2)\n"
            "      - q.code = choose(q, 3..4) if deck.top.value > 8"
        ],
        [
            "together: q in players\n    do:\n      repeat: 2\n"
            '      do: q.code = choose(q, 1..2, "Against {deck.top if q.code == 1 else none}?")',
        ],
    ],
)
def test_deals_that_a_seat_cannot_tell_apart_give_the_same_drafts(bench, steps):
    """Only the first four cards are dealt to the seat, and those are the same in each deal."""
    game, seen = bench(*steps), []
    for rest in ([5, 6, 7, 8, 9], [9, 8, 7, 6, 5], [10, 5, 6, 7, 12], [6, 5, 7, 8, 10]):
        order = [2, 3, 4, 11, *rest]
        state = game.start(seed=1, oracle=_Dealing(order))
        seen.append((state.view(0), all_seen(Draft.start(state, 0))))
    assert all(each == seen[0] for each in seen)


class _Dealing:
    def __init__(self, order):
        self.order = order

    def answer(self, draw, outcomes):
        wanted = str(self.order[draw.depth - 1]) if draw.depth <= len(self.order) else None
        return next((each for each in outcomes if each.rpartition("_")[2] == wanted), None)


def test_any_pick_can_be_taken_back_and_the_cards_stay_in_the_hand():
    state = ruleengine.load("hearts").start(seed=1)
    first, second, third, fourth, *_ = keys_of(state.legal_actions(0))
    draft = picking(Draft.start(state, 0), first, second)
    assert (str(draft.progress), draft.can_send) == ("2 of 3", False)
    with pytest.raises(ruleengine.IllegalAction):
        picking(draft, third).pick(state.legal_actions(0)[3])
    draft = picking(picking(draft, third).without(0), fourth)
    assert keys_of(draft.actions) == [second, third, fourth]
    assert draft.table.view(0) == state.view(0)


def test_a_card_that_pays_the_whole_price_is_a_whole_move(bench):
    game = bench(f"while: sum(c.value for c in discard) < 10\n    do: {DROP}")
    draft = Draft.start(game.start(seed=1, oracle=_Dealing([2, 3, 4, 11])), 0)
    assert [choice.key for choice in draft.choices if not draft.holds(choice)] == ["card_11"]


SPELLS = """\
format: 1
name: Spells
players: 2
pieces:
  card: {every: {value: 1..6}}
  spell:
    fields: {cast(user): "shed(user, this.amount)"}
    rows: [{id: gust, amount: 2}, {id: gale, amount: 3}]
zones: {row: card, discard: card, book: {holds: spell, seen_by: nobody}, shown: spell}
functions:
  shed(p, n): move(choose_some(p, row, 0, n), discard)
play:
  - move(cards, row); move(spells, book); shuffle(book)
  - let drawn = book.top
  - move(drawn, WHERE) if count(row) > 1
  - drawn.cast(players.first)
  - win(players.first)
"""


@pytest.mark.parametrize(("where", "is_counted"), [("shown", True), ("book", False)])
def test_a_cards_own_number_is_counted_only_if_the_card_is_seen(tmp_path, where, is_counted):
    (tmp_path / "spells.yaml").write_text(SPELLS.replace("WHERE", where), encoding="utf-8")
    game = ruleengine.load(tmp_path / "spells.yaml")
    counts = {str(Draft.start(game.start(seed=seed), 0).progress) for seed in range(8)}
    assert counts == ({"0 of up to 2", "0 of up to 3"} if is_counted else {"None"})


def test_copies_are_picked_one_at_a_time(bench):
    ask = '{ask: p, choose: {c: purse}, optional: true, then: "move(c, bank)", else: break}'
    state = bench(f"repeat: 4\n    do: {ask}").start(seed=1)
    draft = picking(Draft.start(state, 0), "copper", "copper")
    assert "copper" in keys_of(draft.choices)
    assert "copper" not in keys_of(picking(draft, "copper").choices)


@pytest.mark.parametrize(("then", "count"), [("nothing", "0 of up to 1"), ("roll(6)", "None")])
def test_picking_until_one_stops_is_confirmed_even_when_one_pick_is_all(bench, then, count):
    steps = f'["move(c, bank)", "{then}"]'.replace("roll", "let die = roll")
    ask = f"{{ask: p, choose: {{c: purse}}, optional: true, then: {steps}, else: break}}"
    state = bench(f"while: count(bank) < 1\n    do: {ask}").start(seed=1)
    assert str(Draft.start(state, 0).progress) == count


def test_a_changed_secret_choice_keeps_the_later_ones():
    state = ruleengine.load("kungfu_king").start(seed=1)
    draft = picking(Draft.start(state, 0), "emei", "stay", "wudang", "shaolin")
    assert (str(draft.progress), draft.can_send) == ("3 of up to 3", True)
    draft = draft.without(0)
    assert asked(draft.tip, 0).subject.id == "baji"
    assert keys_of(picking(draft, "huashan").actions) == ["huashan", "stay", "wudang", "shaolin"]


def test_the_last_seat_to_choose_sees_nothing_of_the_others_before_it_sends():
    drafts = []
    for theirs in ("emei", "stay"):
        states = [ruleengine.load("kungfu_king", players=2).start(seed=1)]
        while 1 in states[-1].to_act:
            states.append(states[-1].clone())
            states[-1].apply(1, theirs)
        assert sent_in_secret(states, 0) == []
        assert {pick.action.key for pick in sent_in_secret(states, 1)} == {theirs}
        drafts.append(all_seen(Draft.start(states[-1], 0)))
    assert drafts[0] == drafts[1] and len(drafts[0]) > 3
