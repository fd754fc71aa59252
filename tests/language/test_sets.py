"""Choosing a set: what is offered, what the others learn, and what a mistake says."""

import random
from collections import Counter
from functools import cache
from itertools import combinations

import helpers
import pytest
import random_sets
from cli_support import run
from helpers import keys
from native_support import FUZZ, goes_as, needs_compiler, play_in_step

from ruleengine.cli.terminal.match import Match
from ruleengine.engine import RuleFault
from ruleengine.engine.drafts import Draft
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify

TABLE = """
enums: {good: [wood, clay, ore]}
pieces:
  card: {rows: [{id: one, value: 1, copies: 3}, {id: two, value: 2}, {id: five, value: 5}]}
zones:
  deck: {holds: card, seen_by: nobody}
  table: card
  player.hand: {holds: card, seen_by: owner}
  player.kept: {holds: card, seen_by: owner}
state: {total: 0}
play:
  - let p = players.first
  - move(deck, p.hand)
"""
PAY = """
  - ask: p
    answers:
      pay:
        choose: {cards: "subsets(p.hand, 1, 3)"}
        where: sum(c.value for c in cards) in [2, 3, 7]
        do: move(cards, table)
      splurge:
        choose: {cards: "subsets(p.hand, 2)"}
        where: sum(c.value for c in cards) > 7
        do: move(cards, table)
      pass: nothing
  - {ask: players.last, then: nothing}
"""


@cache
def built(steps):
    game = helpers.game(TABLE + steps.lstrip("\n"))
    verify(game.program)
    verify(game.program.unoptimised)
    return game


def started(steps, *answers):
    state = built(steps).start(seed=1)
    for answer in answers:
        state.apply(0, answer)
    return state


def told(state, seat):
    return [event["answer"] for event in state.history(seat) if event["event"] == "answer"]


def test_random_conditions_offer_exactly_the_picks_of_legal_sets():
    chance, walks = random.Random(FUZZ), 0
    for _ in range(FUZZ or 2):
        answers, legal = {}, {}
        for name in "abcdefgh":
            (where, holds), fewest = random_sets.condition(chance), chance.randint(1, 3)
            most = chance.randint(fewest, 7)
            answers[name] = {"choose": {"s": f"subsets(hand, {fewest}, {most})"}, "where": where}
            subsets = (
                s for n in range(fewest, most + 1) for s in combinations(random_sets.HAND, n)
            )
            legal[name] = [Counter(card.id for card in s) for s in subsets if holds(s)]
        game = helpers.game(random_sets.game(answers))
        verify(game.program.unoptimised)
        for name in [*answers] * 3:
            state, picked = game.start(seed=0), Counter()
            while not state.is_over:
                wanted = {f"{name} {id_}" for s in legal[name] if s >= picked for id_ in s - picked}
                wanted |= {"done"} if picked in legal[name] else set()
                found = [key for key in keys(state, 0) if picked or key.startswith(f"{name} ")]
                assert sorted(found) == sorted(wanted), (answers[name], picked)
                if not found:
                    break
                state.apply(0, key := chance.choice(found))
                picked.update(key.split()[1:])
            assert picked in legal[name] or not legal[name]
            walks += picked.total() > 1
    assert walks > 10


@needs_compiler
def test_both_engines_agree_on_random_sets():
    chance = random.Random(FUZZ)
    sources = [
        {"s": "subsets(hand, 1, 4)"},
        {"n": "2..3", "s": "subsets(hand, n)", "who": "subsets(players)"},
        {"s": "[take(hand, 3), take(reversed(hand), 2), take(hand, 5)]"},
        {"ns": "subsets([1, 2, 2, 3], 0, 2)", "s": "subsets(hand, count(ns) + 1)"},
    ]
    for _ in range(FUZZ or 1):
        answers = {
            name: {"choose": choose, "where": random_sets.condition(chance)[0]}
            for name, choose in zip("abcd", sources, strict=True)
        }
        text = random_sets.game(answers, rounds=4)
        game, plain = helpers.game(text), helpers.game(text, optimise=False)
        native = NativeGame(game.program)
        assert all(play_in_step(game, native, seed) for seed in range(6))
        assert goes_as(game, plain, 0)


def test_an_answer_with_no_legal_set_is_not_offered_and_copies_are_one_pick():
    assert keys(started(PAY), 0) == ["pay one", "pay two", "pay five", "pass"]
    assert keys(started(PAY, "pay one", "pay one"), 0) == ["pay one", "pay five", "done"]


def test_a_pick_has_one_action_id_at_every_step():
    first, later = started(PAY), started(PAY, "pay five")
    assert first.action_id(0, "pay two") == later.action_id(0, "pay two")
    one_card = started("  - {ask: p, choose: {c: p.hand}, then: nothing}").game.action_count
    assert first.game.action_count == 2 * one_card + len(["pass", "done", "yes", "no"])


def test_the_others_learn_nothing_until_the_set_is_whole():
    before, during = started(PAY), started(PAY, "pay one", "pay one")
    for seat in (1, None):
        assert during.history(seat) == before.history(seat)
        assert during.observe(seat) == before.observe(seat)
    assert during.story(0) == before.story(0)
    assert during.history(0) != before.history(0)
    during.apply(0, "pay five")
    assert told(during, 0) == ["pay [one, one, five]"]
    assert told(during, 1) == ["pay [?, ?, ?]"]
    assert during.story(0, since=before) == ["A chooses to pay one ×2 and five."]


def test_another_seats_sample_holds_none_of_the_picks():
    states = [started(PAY, *picks) for picks in ([], ["pay five"], ["pay one", "pay one"])]
    samples = [state.sample(1, seed=4) for state in states]
    assert len({tuple(keys(sample, 0)) for sample in samples}) == 1
    assert len({sample.position.pc for sample in samples}) == 1
    assert samples[1].position.frame == samples[2].position.frame
    assert keys(states[1].sample(0, seed=4), 0) == keys(states[1], 0)


def test_a_secret_set_is_not_told():
    step = "  - {ask: p, secret: true, choose: {some: 'subsets(goods, 1, 2)'}, then: nothing}"
    state = started(step, "ore", "wood")
    assert (told(state, 0), told(state, 1)) == (["[wood, ore]"], [None])


def test_other_fields_come_before_and_after_and_never_lead_to_a_dead_end():
    step = """
  - ask: p
    choose: {price: 6..12, cards: "subsets(p.hand, 2)", change: 0..1, friend: players}
    where: sum(c.value for c in cards) == price + change and friend != p
    then: total = price * 10 + change
"""
    assert keys(started(step), 0) == ["6", "7"]
    assert keys(started(step, "7"), 0) == ["two", "five"]
    assert keys(started(step, "6", "five", "two"), 0) == ["1"]
    assert started(step, "6", "five", "two", "1", "B").view(0)["values"]["total"]["value"] == 61


def test_ids_may_repeat_and_a_pass_leaves_an_empty_set():
    step = """
  - ask: p
    choose: {some: "s in subsets([wood, clay, wood], 2) if wood in s", who: subsets(players)}
    optional: true
    then: nothing
  - total = 1 + count(some) + 10 * count(who)
"""
    assert keys(started(step, "wood"), 0) == ["wood", "clay"]
    assert keys(started(step, "clay"), 0) == ["wood"]
    totals = [
        started(step, *answers).view(0)["values"]["total"]["value"]
        for answers in (["pass"], ["wood", "wood", "done"], ["clay", "wood", "B", "A"])
    ]
    assert totals == [1, 3, 23]


def test_a_list_of_lists_is_picked_item_by_item_and_gives_the_list_as_written():
    step = "  - total = first(choose(p, [[3, 1], [1, 2, 3], [4], [2, 2]]))"
    assert keys(started(step), 0) == ["3", "1", "2", "4"]
    assert keys(started(step, "1", "3"), 0) == ["2", "done"]
    assert keys(started(step, "2"), 0) == ["3", "1", "2"]
    assert started(step, "1", "3", "done").view(0)["values"]["total"]["value"] == 3


def test_each_seat_picks_its_own_set_inside_together():
    step = """
  - move(take(p.hand, 2), players.last.hand)
  - together: q in players
    do: move(choose(q, subsets(q.hand, 2)), q.kept)
"""
    state = started(step, "five")
    state.apply(1, "one")
    assert (keys(state, 0), keys(state, 1)) == (["one", "two"], ["one"])
    assert keys(state.sample(0, seed=1), 0) == ["one", "two"]
    state.apply(0, "two")
    state.apply(1, "one")
    assert state.is_over
    assert (told(state, 0), told(state, 1)) == (["[two, five]"], ["[one, one]"])


def test_a_draft_takes_picks_in_any_order_and_gives_them_back():
    def picking(draft, key):
        return draft.pick(next(choice for choice in draft.choices if choice.key == key))

    draft = Draft.start(started(PAY), 0)
    assert draft.is_open and draft.closing.key == "pass"
    draft = picking(picking(draft, "pay five"), "pay one")
    assert not draft.can_send and str(draft.progress) == "2 picked"
    assert [action.key for action in picking(draft, "pay one").actions] == [
        "pay five",
        "pay one",
        "pay one",
    ]
    draft = picking(draft.without(0), "pay one")
    assert [action.key for action in draft.actions] == ["pay one", "pay one", "done"]
    assert draft.table.question(0).continues is False, "the picks are marked where they were"


def test_undo_in_the_terminal_takes_back_a_whole_set():
    match = Match([started(PAY)], ["human", "human"])
    for key in ("pay one", "pay one", "done"):
        match.answer(0, next(each for each in match.state.legal_actions(0) if each.key == key))
    match.undo(0)
    assert not match.moves


def twenty(where):
    return helpers.game(f"""
        pieces: {{card: {{every: {{rank: 1..20}}}}}}
        zones: {{hand: card, table: card}}
        play:
          ask: players.first
          choose: {{s: "subsets(hand, 1, 12)"}}
          where: {where}
          then: move(s, table)
    """)


@pytest.mark.parametrize(
    ("where", "after_20"),
    [
        ("max(c.rank for c in s) - min(c.rank for c in s) == count(s) - 1", range(9, 20)),
        ("sum(c.rank for c in s) >= 60", range(1, 20)),
        ("sum(c.rank for c in s) == 25", range(1, 6)),
    ],
)
def test_most_of_a_million_subsets_are_never_tried(where, after_20):
    state = twenty(where).start(seed=0)
    state.apply(0, "card_20")
    assert [key for key in keys(state, 0) if key != "done"] == [f"card_{n}" for n in after_20]


def test_too_many_sets_are_refused_by_name():
    with pytest.raises(RuleFault) as raised:
        twenty("any(n > s.last.rank for n in 1..9999) and s.first.rank > 20").start(seed=0)
    assert raised.value.diagnostics[0].code == "too-many-sets"
    assert "20,000,000" in str(raised.value)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("subsets(p.hand, 3, 1)", "impossible-sizes"),
        ("subsets(p.hand, wood)", "type-mismatch"),
        ("subsets(p.hand, roll(2))", "steps-not-allowed"),
        ("subsets([], 1)", "nothing-to-choose"),
    ],
)
def test_a_mistake_gives_one_error(source, code):
    step = f"  - {{ask: p, choose: {{s: '{source}'}}, then: total = count(s)}}"
    faults = [d for d in helpers.diagnostics(TABLE + step) if d.severity == "error"]
    assert [fault.code for fault in faults] == [code]


def test_subsets_is_also_a_list_of_lists():
    step = (
        "  - total = count(subsets(p.hand)) * 100 + count(s in subsets(1..5, 2, 3) if sum(s) == 6)"
    )
    assert started(step).view(0)["values"]["total"]["value"] == 2**5 * 100 + 3


def test_runs_with_copies_lose_no_pick():
    step = (
        "  - move(choose(p, runs(c.value for c in p.hand, 2) + group_by(c for c in p.hand)), table)"
    )
    assert keys(started(step), 0) == ["one", "two", "five"]
    assert sorted(keys(started(step, "one"), 0)) == ["one", "two"]
    assert told(started(step, "two", "one"), 0) == ["[one, two]"]


@pytest.mark.parametrize(
    ("choose", "answers", "whole"),
    [
        ("{s: 'subsets([left, right, up], 1..2)'}", ["up", "left"], "[left, up]"),
        ("{s: '[x in subsets(p.hand, 2) if five in x]'}", ["one", "five"], "[one, five]"),
        ("{s: 'subsets(p.hand, 1)', n: 1..5000000}", ["two", "4321000"], "[two] 4321000"),
    ],
)
def test_other_ways_to_write_a_set(choose, answers, whole):
    assert told(started(f"  - {{ask: p, choose: {choose}, then: nothing}}", *answers), 0) == [whole]


def test_a_set_is_picked_from_a_deck_after_one_look():
    step = """
  - move(p.hand, deck)
  - {ask: p, look: true, choose: {s: 'subsets(deck, 2)'}, then: nothing}
"""
    state = started(step, "five", "one")
    assert [event["event"] for event in state.history(0)].count("show") == 1
    assert told(state, 0) == ["[one, five]"]


def test_a_scenario_gives_a_set_on_one_line(tmp_path):
    def passes(script):
        (tmp_path / "s.yaml").write_text(f"game: g.yaml\nscenarios:\n  It:\n    script: {script}\n")
        return run("test", tmp_path / "s.yaml").status == 0

    (tmp_path / "g.yaml").write_text("format: 1\nname: G\nplayers: 2" + TABLE + PAY.lstrip("\n"))
    assert passes("[A: pay five one one, expect: count(table) == 3]")
    assert passes("[A: 'pay [one, one]', asked: B]")
    assert passes("[A: pay two, B: 'yes', expect: count(table) == 1]")
    assert not passes("[A: pay five one]")
    assert not passes("[A: pay five two one]")


def test_a_games_own_subsets_wins():
    step = "  - total = choose(p, subsets(3))\nfunctions:\n  subsets(n): 1..n"
    assert told(started(step, "2"), 0) == ["2"]
