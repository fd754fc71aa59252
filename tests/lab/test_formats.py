"""Games that were kept under record format 1, in a run that goes on under today's format."""

from contextlib import closing

import pytest
from cli_support import write_game

from ruleengine.definition import read_game
from ruleengine.lab.playing.matches import Match
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.playing.store import RunStore
from ruleengine.loading import build

# With a low card there is one answer. Format 1 skips the question, and format 2 always asks it.
SECRET = """
    pieces: {card: {every: {value: 1..9}}}
    zones: {deck: {holds: card, seen_by: nobody}, player.hand: {holds: card, seen_by: owner}}
    state: {player.score: 0}
    play:
      - shuffle(deck); deal(deck, players.first.hand)
      - let limit = 1
      - limit = 2 if players.first.hand.top.value == 9
      - players.first.score += choose(players.first, 1..limit, "How much?")
"""
PLAIN = """
    state: {player.score: 0}
    play: players.first.score += choose(players.first, 1..6, "How many?")
"""
KEPT, WANTED = 4, 6


@pytest.mark.parametrize(
    ("rules", "stored", "is_outdated"), [(PLAIN, WANTED, False), (SECRET, KEPT, True)]
)
def test_kept_games_are_reused_only_if_the_rules_mean_the_same(
    tmp_path, rules, stored, is_outdated
):
    document, match = read_game(write_game(tmp_path / "g.yaml", rules)), Match(("random",) * 2, 1)
    old = Series("", build(document, format=1), match, KEPT)
    new = Series("", build(document), match, WANTED)
    with closing(RunStore()) as store:
        Run(1, store, engine="interpreter").play([old])
        run = Run(1, store, engine="interpreter")
        run.play([new])
        assert [game.answers for game in run.games(new)] == [1] * WANTED
        assert (store.count(old.key), run.has_outdated_games) == (stored, is_outdated)


FOLLOWING = """
    pieces: {card: {every: {value: 1..6}}}
    zones:
      deck: {holds: card, seen_by: nobody}
      trick: card
      player.hand: {holds: card, seen_by: owner}
    play:
      - shuffle(deck); deal(deck, p.hand, 3) for p in players
      - for: p in players
        do: move(choose(p, [c in p.hand if c.value > 4] or p.hand), trick)
    score: sum(c.value for c in p.hand)
"""


@pytest.mark.parametrize(
    ("rules", "bot", "is_outdated"),
    [(FOLLOWING, "mcts:2", True), (FOLLOWING, "random", False), (PLAIN, "mcts:2", False)],
)
def test_games_kept_by_bots_that_inferred_nothing_are_not_carried_on(
    tmp_path, rules, bot, is_outdated
):
    game = build(read_game(write_game(tmp_path / "g.yaml", rules)))
    old, new = (Series("", game, Match((bot, bot), 1), games) for games in (KEPT, WANTED))
    vars(old)["has_better_guesses"] = False
    with closing(RunStore()) as store:
        Run(1, store, engine="interpreter").play([old])
        run = Run(1, store, engine="interpreter")
        run.play([new])
        assert store.count(old.key) == (KEPT if is_outdated else WANTED)
        assert (store.count(new.key), run.has_outdated_games) == (WANTED, is_outdated)
