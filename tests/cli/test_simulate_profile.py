"""`simulate --profile` finds the one line of a game that does nearly all its work."""

import json
import re

import pytest
from native_support import needs_compiler

from ruleengine.cli import main
from ruleengine.lab.playing import profiles

GAME = """format: 1
name: Sieve
players: 2
state: {x: 0}
functions:
  slow(n): count(k in 1..9000 if k * n % 7 == x)
play:
  - x = roll(6)
  - x = slow(x) + 1
  - win(players.first) if x > 0
"""


@pytest.mark.parametrize("engine", ["interpreter", pytest.param("native", marks=needs_compiler)])
def test_the_busy_line_comes_first(engine, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(profiles, "SAMPLES", 60)
    (path := tmp_path / "sieve.yaml").write_text(GAME)
    command = ["simulate", str(path), "--games", "1", "--engine", engine, "--profile"]
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["profile"]
    first = found["lines"][0]
    assert (found["engine"], first["file"], first["line"]) == (engine, str(path), 6)
    shares = [line["share"] for line in found["lines"]]
    assert sum(shares) + found["outside_the_rules"] == pytest.approx(1)
    assert main(command) == 0
    assert re.search(r"% +sieve.yaml:6 +slow\(n\): count", capsys.readouterr().out)
