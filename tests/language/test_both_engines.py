"""Constant maps, several sort keys and the order of pieces mean the same in C."""

import helpers
from native_support import needs_compiler, play_in_step

from ruleengine.native.engines import native_game
from ruleengine.program.ir.verifier import verify

GAME = """
    constants:
      rent: {red: {1: 4, 2: 9, 3: 1}, blue: {1: 6, 2: 2, 3: 5}}
      bonus: {red: [1, 2], blue: [7]}
    enums: {colour: [red, blue, green]}
    pieces: {card: {every: {colour: [red, blue], value: 1..3}, copies: 2}}
    zones: {deck: {holds: card, seen_by: nobody}, player.hand: {holds: card, seen_by: owner}}
    state: {player.score: 0}
    play:
      - shuffle(deck); deal(deck, p.hand, 5) for p in players
      - turns: p in players if p.hand
        do:
          - let ranked = sorted_by([-c.colour, c.value > 1, -c] for c in p.hand)
          - let pick = choose(p, ranked - max(p.hand) or ranked)
          - if: pick > deck.top
            then: p.score += rent[pick.colour][pick.value]
          - elif: pick == with_most([c.value, c.colour] for c in p.hand)
            then: p.score += sum(bonus[pick.colour])
          - else: p.score -= abs(position(pick) - 3)
          - move(pick, deck)
"""


@needs_compiler
def test_the_engines_agree():
    game = helpers.game(GAME)
    verify(game.program)
    native = native_game(game.program, "native")
    assert all(play_in_step(game, native, seed) for seed in range(5))
