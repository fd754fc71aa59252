"""The interpreter turns instructions into Python. No text from a game may get into that."""

import ast

from helpers import game, play_randomly

from ruleengine.engine.codegen.writer import Writer

MARKED = """
    enums: {zzside: [zzleft, zzright]}
    pieces:
      zzcard: {rows: [{id: zzace, name: "zz'); import os #", zzworth: 2, copies: 2}]}
    zones: {zzdeck: zzcard, player.zzhand: zzcard}
    state: {player.zzgold: 0}
    invariants: {"zz'\\"": true}
    functions:
      zzsum(zzp): sum(zzc.zzworth for zzc in zzp.zzhand)
    play:
      for: zzp in players
      do:
        - {ask: zzp, prompt: "zz{zzdeck.top}", choose: {zzchoice: zzsides}}
        - deal(zzdeck, zzp.zzhand); zzp.zzgold += zzsum(zzp) // roll(1)
    score: p.zzgold
"""


def test_no_name_or_text_from_the_game_reaches_the_source(monkeypatch):
    sources, finish = [], Writer.finish

    def spy(writer):
        sources.append("\n".join(writer.lines))
        return finish(writer)

    monkeypatch.setattr(Writer, "finish", spy)
    *_, state = play_randomly(game(MARKED).start(1))
    assert state.scores == [2, 2]
    assert len(sources) > 5
    for source in sources:
        assert "zz" not in source
        constants = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
        assert all(value is None or isinstance(value, int) for value in constants)


def test_nesting_deeper_than_python_allows():
    nested = "sum(x0 + x21 for x0 in 1..3)"
    for depth in range(1, 22):
        nested = f"sum({nested} for x{depth} in 1..1)"
    state = game(f"players: 1\nplay: nothing\nscore: {nested}").start(1)
    assert state.scores == [(1 + 2 + 3) + 3 * 1]
