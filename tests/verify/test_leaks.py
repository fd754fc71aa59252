"""How leaks are searched for, and which line is named. Lines come from the games' texts."""

from random import Random

import pytest
from helpers import document

from ruleengine.language import Compiler
from ruleengine.loading import game_of
from ruleengine.verify import Budget, verify
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.counterexamples.playthrough import Playthrough, TracedGame
from ruleengine.verify.leaks.counterfactuals import Counterfactual, Counterfactuals
from ruleengine.verify.watchable import watchable_program


def leak(text, games=60):
    [found] = verify(document(text), 1, Budget(games=games)).findings
    assert found.kind == "leak"
    return found


def line(place):
    return place.source.strip()


GOALS = """
    players: 2
    pieces:
      goal: {rows: [{id: a, n: 1}, {id: b, n: 2}, {id: c, n: 3}, {id: d, n: 4}, {id: e, n: 5}]}
    zones:
      deck: {holds: goal, seen_by: nobody}
      player.hand: {holds: goal, seen_by: owner}
    state:
      player.hits: 0
    play:
      - shuffle(deck); deal(deck, p.hand) for p in players
      - for: p in players
        do:
          - {ask: p, choose: {k: 1..5}}
          - for: g in p.hand if g.n == k
            do:
              - FIRST
          - SECOND
      - {ask: players.first, choose: {last: 1..2}}
"""


def goals(first, second="nothing"):
    return GOALS.replace("FIRST", first).replace("SECOND", second)


def test_narration_that_names_a_secret_is_blamed_and_not_the_test_before_it():
    found = leak(goals('say: "You have reached {g.n}."'))
    assert found.diagnostic.code == "leak-by-narration"
    assert line(found.diagnostic.place).startswith("- say")


def test_the_test_is_blamed_when_the_words_are_harmless():
    found = leak(goals('say: "{p} has reached a goal."'))
    assert line(found.diagnostic.place).startswith("- for: g")


def test_a_variable_that_holds_only_secrets_is_named_as_the_cause():
    found = leak(goals("nothing", "p.hits += 1 if p.hand.top.n == k"))
    assert line(found.diagnostic.place).startswith("- p.hits += 1")
    assert line(found.cause) == "player.hits: 0"
    assert "`seen_by`" in str(found)


@pytest.mark.parametrize(("other", "is_cause"), [("p.hits = 0", True), ("p.hits += k", False)])
def test_a_variable_that_also_follows_open_play_is_meant_to_be_public(other, is_cause):
    found = leak(goals("nothing", f"{other}; p.hits += p.hand.top.n"))
    assert (found.cause is not None) == is_cause


DRAFT = """
    players: 2
    pieces:
      card:
        rows: [{id: a}, {id: b}, {id: c}, {id: d}, {id: e}, {id: f}, {id: g}, {id: h}, {id: i}]
    zones:
      deck: {holds: card, seen_by: nobody}
      shown: card
      player.hand: {holds: card, seen_by: owner}
      player.kept: {holds: card, seen_by: owner}
    play:
      - shuffle(deck); let p = players.first
      - deal(deck, shown, 2); deal(deck, p.hand, 4)
      - {ask: players.last, choose: {n: 1..2}}
      - move(shown, p.hand)
      - move(choose_some(p, p.hand, 0, 6, "Keep which?"), p.kept)
      - {ask: players.last, choose: {m: 1..2}}
"""


def draft():
    """A game in which the first player keeps three cards of six."""
    rules = document(DRAFT)
    traced = TracedGame(game_of(rules, watchable_program(Compiler(rules, 2, {})), None))
    picks = [Pick(0), Pick(1), Pick(1), Pick(1), Pick(-1)]
    return Playthrough(traced, Plan(Setup(2), 1, picks, {})).follow()


def test_with_other_cards_a_player_picks_as_many():
    run = draft()
    assert run.state.to_act == [1]
    for seed in range(2, 12):
        twin = Counterfactual(
            Playthrough(run.traced, Plan(Setup(2), seed, (), {})), None, Random(seed)
        )
        for each in run.rounds[1:]:
            twin.play_round(each.asked)
        assert twin.run.state.view(1) == run.state.view(1)


def test_cards_that_were_seen_and_then_mixed_in_are_not_dealt_again():
    run = draft()
    maker, chance, redealt = Counterfactuals(run), run.chance(), 0
    for seed in range(40):
        other = maker.start(len(run.rounds) - 1, seed, False).run.plan.chance
        depths = {draw.depth for draw in chance if other[draw] != chance[draw]}
        if len(depths) > 2:  # A swap of two is made blindly.
            redealt += 1
            assert not depths & {1, 2}
    assert redealt


def test_to_see_which_copy_another_player_picks_for_a_set_is_no_leak():
    text = """
        players: 2
        pieces: {card: {every: {n: 1..2}, copies: 4}}
        zones:
          deck: {holds: card, seen_by: nobody}
          discard: card
          player.hand: {holds: card, seen_by: others}
        play:
          - shuffle(deck); deal(deck, p.hand, 4) for p in players
          - for: p in players + players
            do: move(choose(p, subsets(p.hand, 1, 1)), discard)
    """
    assert verify(document(text), 1, Budget(games=60)).findings == []
