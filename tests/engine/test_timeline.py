"""A timeline gives back every state of a game, in memory that grows no faster than the game."""

import asyncio
import random
import tracemalloc

import pytest

import ruleengine
from ruleengine.cli.terminal.match import Match
from ruleengine.engine import timeline
from ruleengine.engine.timeline import Timeline
from ruleengine.records import make_record, replay_steps
from ruleengine.web.tables.replaying import replayed

DECK = """
format: 1
name: Deck
players: 2
pieces:
  card: {every: {rank: 1..%d}}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
play:
  - shuffle(deck)
  - turns: p in players
    do:
      - ask: p
        answers:
          draw: move(deck.top, p.hand)
          take: move(deck.top, p.hand)
      - win(p) if count(deck) == 0
"""


@pytest.fixture
def sparse(monkeypatch):
    """Even a small game keeps few checkpoints."""
    monkeypatch.setattr(timeline, "_SMALL", 0)
    monkeypatch.setattr(timeline, "_WORDS_PER_ANSWER", 20)
    monkeypatch.setattr(timeline, "_RECENT", 2)


def random_states(game, most=40):
    states, chooser = [game.start(1)], random.Random(1)
    while not states[-1].is_over and len(states) < most:
        states.append(state := states[-1].clone())
        seat = chooser.choice(state.to_act)
        state.apply(seat, chooser.choice(state.legal_actions(seat)))
    return states


def contents(state):
    parts = [
        (p.future_key(), p.unsettled, p.turns, p.knowledge.pools, id(p.log), p.oracle)
        for p in state.position.with_forks()
    ]
    return parts, state.answers, state.disclosures


@pytest.mark.parametrize("name", ["pig", "kungfu_hedgehog", "kungfu_king"])
def test_each_state_comes_back_as_it_was(sparse, name):
    game = ruleengine.load(name)
    played = random_states(game)
    other_seed = {**make_record(played[-1]), "seed": 2}  # So the record decides every draw.
    for states in (played, list(replay_steps(other_seed, game))):
        line = Timeline(states)
        assert line[0] is states[0] and line[-1] is states[-1]
        assert sum(a is not b for a, b in zip(line, states, strict=True)) > len(states) / 3
        assert list(map(contents, reversed(line))) == list(map(contents, reversed(states)))
        branch = line.first(len(states) // 2)
        assert branch[-1] is branch[-1] and len(line) == len(states)
        assert contents(branch[-1]) == contents(states[len(branch) - 1])


def test_undo_goes_back_past_what_is_held(sparse):
    match = Match([ruleengine.load("tic_tac_toe").start(1)], ["human", "human"])
    views = []
    for _ in range(5):
        views.append(match.state.view(None))
        (seat,) = match.state.to_act
        match.answer(seat, match.state.legal_actions(seat)[0])
    while views:
        match.undo(match.state.to_act[0])
        assert match.state.view(None) == views.pop()


def in_the_terminal(file):
    match = Match([ruleengine.load(file).start(1)], ["random", "random"])
    tracemalloc.start()
    while match.move_bot():
        pass
    return match


def at_a_web_table(file):
    game = ruleengine.load(file)
    state = game.start(1)
    while not state.is_over:
        state.apply(state.to_act[0], "draw")
    tracemalloc.start()
    return asyncio.run(replayed(make_record(state), game))


@pytest.mark.parametrize("play", [in_the_terminal, at_a_web_table])
def test_twice_the_deck_takes_about_twice_the_memory(tmp_path, monkeypatch, play):
    monkeypatch.setattr(timeline, "_SMALL", 0)  # So that a short deck counts as large.
    held = []
    for cards in (150, 300):
        (file := tmp_path / f"deck{cards}.yaml").write_text(DECK % cards)
        try:
            kept = play(file)
            held.append(tracemalloc.get_traced_memory()[0])
        finally:
            tracemalloc.stop()
        assert kept
    assert held[1] < 2.5 * held[0]
