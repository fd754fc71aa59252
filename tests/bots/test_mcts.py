"""Positions whose best answer follows from the rules."""

import pytest
from helpers import game

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.bots.mcts_tree import rough_log
from ruleengine.diagnostics import UsageError

BOTH = pytest.mark.parametrize("bot", ["greedy", "mcts:100"])


def chosen(bot, state, seat=None):
    seat = state.to_act[0] if seat is None else seat
    return make_bot(bot, state.game, "interpreter").choose(Seat(state, seat)).key


def choices(bot, rules, answers="", seeds=4):
    found = set()
    for seed in range(seeds):
        state = rules.start(seed)
        for answer in answers.split():
            state.apply(state.to_act[0], answer)
        found.add(chosen(bot, state))
    return found


@BOTH
def test_a_win_is_taken_at_once(bot):
    assert choices(bot, ruleengine.load("connect_four"), "1 7 1 7 1 6") == {"1"}


def test_a_loss_is_blocked():
    assert choices("mcts:400", ruleengine.load("connect_four"), "1 7 1 7 1") == {"1"}


def test_a_corner_opening_is_met_in_the_centre():
    """Every other reply loses by force, which only a search several moves deep can see."""
    assert choices("mcts:3000", ruleengine.load("tic_tac_toe"), "a1", seeds=1) == {"b2"}


@BOTH
def test_the_worst_card_folds_and_the_best_calls(bot):
    rules, found = ruleengine.load("kuhn_poker", players=2), {}
    for seed in range(20):
        state = rules.start(seed)
        state.apply(0, "bet")
        position = state.position
        (card,) = position.zones[position.layout.zone_viewers.index(0b10)]
        found.setdefault(position.faces[card], set()).add(chosen(bot, state))
    assert (found[0], found[2]) == ({"fold"}, {"call"})


@BOTH
@pytest.mark.parametrize(("rank", "best"), [("most", "3"), ("fewest", "1")])
def test_the_score_may_count_either_way(bot, rank, best):
    rules = game(f"""
        state: {{player.points: 2}}
        play: {{ask: first(players), choose: {{n: 1..3}}, then: first(players).points = n}}
        endings: {{over: {{rank: [{rank}: p.points]}}}}
        score: p.points
    """)
    assert choices(bot, rules) == {best}


@BOTH
def test_a_point_goes_to_a_partner_when_that_wins(bot):
    rules = game("""
        players: 4
        state: {player.points: 0}
        functions:
          partner(p): others(p)[2]
        play: {ask: first(players), choose: {q: others(first(players))}, then: q.points += 1}
        endings: {over: {rank: [most: p.points + partner(p).points]}}
        score: p.points
    """)
    assert choices(bot, rules) == {"C"}


def test_chips_count_for_more_than_how_often_they_are_won():
    rules = game("""
        state: {player.chips: 0}
        play:
          ask: first(players)
          answers:
            sure: first(players).chips = 1000
            gamble: first(players).chips = 90000 if roll(1..3) == 1 else 0
        endings: {over: {rank: [most: p.chips]}}
        payoff: p.chips
    """)
    assert choices("mcts:200", rules) == {"gamble"}


def test_others_are_not_thought_to_see_a_secret():
    """B guesses A's secret answer one time in four, so hiding beats a draw."""
    rules = game("""
        state:
          player.spot: {start: 1, seen_by: owner, values: 1..4}
        play:
          - let a = first(players)
          - {ask: a, answers: {draw: win(players), hide: nothing}}
          - {ask: a, secret: true, choose: {n: 1..4}, then: a.spot = n}
          - {ask: players.last, choose: {m: 1..4}, then: win(players.last if m == a.spot else a)}
    """)
    assert choices("mcts:300", rules, seeds=8) == {"hide"}


@BOTH
def test_a_dominant_answer_is_found_in_simultaneous_play(bot):
    rules = game("""
        state: {player.bid: 0}
        play: {together: p in players, do: {ask: p, choose: {n: 1..2}, then: p.bid = n}}
        endings: {over: {rank: [most: p.bid]}}
    """)
    state = rules.start(1)
    assert [chosen(bot, state, seat) for seat in (0, 1)] == ["2", "2"]


@BOTH
def test_only_allowed_answers_are_given(bot):
    assert "1" not in choices(f"{bot}+never:1", ruleengine.load("connect_four"), "1 7 1 7 1 6")


@BOTH
def test_a_fault_met_in_thought_is_told_once_and_avoided(bot, caplog):
    rules = game("""
        state: {share: 0}
        play:
          - ask: first(players)
            answers: {divide: share = 1 // share, lose: win(last(players)), wait: nothing}
          - win(first(players))
    """)
    assert choices(bot, rules) == {"wait"}
    (line,) = caplog.messages
    assert line.startswith("test.yaml:4:")
    assert "while thinking" in line


def test_a_search_that_only_meets_faults_gives_up():
    rules = game("""
        state: {share: 0}
        play: {ask: first(players), choose: {n: 1..2}, then: share = n // share}
    """)
    found = make_bot("mcts:100000", rules, "interpreter").tally(Seat(rules.start(1), 0))
    assert sum(found.visits) < 100


def test_greedy_takes_no_number():
    with pytest.raises(UsageError, match="takes no number"):
        make_bot("greedy:5", ruleengine.load("pig"))


def test_the_logarithm_is_exact_at_powers_of_two_and_straight_between():
    assert [rough_log(n) / 65536 for n in (1, 2, 3, 4, 6, 1024)] == [0, 1, 1.5, 2, 2.5, 10]
