"""Long work that ends is played by both engines, and what never ends is named."""

import json
import sys

import helpers
import pytest
from native_support import needs_compiler

from ruleengine.cli import main
from ruleengine.engine import RuleFault
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.playing.simulation import Plan, simulate
from ruleengine.native import game as native_game
from ruleengine.native.game import FAULTED, NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program import limits

pytestmark = needs_compiler

RULES = """
grids: {{cell: {{columns: 26, rows: 26}}}}
state: {{x: 0, cell.wet: false}}
functions:
  flood(c): [c.wet = true, x += 1, flood(n) for n in c.adjacent if not n.wet]
  spread(c, seen):
    - let found = seen + [c]
    - found = spread(n, found) for n in c.adjacent if n not in found
    - return found
  down(n): 0 if n == 0 else 1 + down(n - 1)
  slowly(n): [let k = 0, {{while: k < n, do: k += 1}}, return k]
play:
  - {step}
score: x
endings: {{over: {{rank: [most: x]}}}}
"""
SKIMMED = "count(n in 1..{} if any(c.row + n > x for c in cells))"
"""Each item is charged for the whole board, but looks at one cell."""


def rules(step):
    return helpers.game(RULES.format(step=step))


def summary(game, engine):
    return simulate(game, Plan(1, 1, ("random",) * 2, engine=engine))


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("flood(a1)", 676),
        ("x = count(spread(a1, []))", 676),
        ("x = down(x + 1999)", 1999),
        (f"x = {SKIMMED.format(20000)}\n  - x += sum(slowly(n) for n in 1..150)", 20000 + 11325),
    ],
)
def test_long_work_that_ends_is_played_and_stays_in_c(step, expected):
    game, usual = rules(step), sys.getrecursionlimit()
    for engine in ("interpreter", "native"):
        found = summary(game, engine)
        assert (found["seats"][0]["mean_score"], found["handed_back"]) == (expected, 0)
    assert sys.getrecursionlimit() == usual


@pytest.mark.parametrize(
    ("step", "code"),
    [
        (f"{{while: x == 0, do: let y = {SKIMMED.format(300)}}}", "endless-loop"),
        ("x = slowly(x + 1000000)", "endless-loop"),
        ("x = down(x - 1)", "calls-too-deep"),
        (f"x -= {SKIMMED.format(20000)} for k in 1..9", "too-much-work"),
    ],
)
def test_both_engines_stop_at_a_limit(step, code):
    game, usual = rules(step), sys.getrecursionlimit()
    with pytest.raises(RuleFault) as raised:
        game.start(1)
    assert raised.value.diagnostics[0].code == code
    assert NativeGame(game.program).start(1)[1] == FAULTED
    whole_games = NativeGame(game.program, playouts=True)
    assert Playouts(whole_games, 1, range(1), may_grow=False).unfinished() == [0]
    assert sys.getrecursionlimit() == usual


def test_nearly_as_many_variables_as_the_limit_can_be_set_up():
    game = helpers.game("state: {'x[1..400, 1..490]': 3}\nplay: win(players.first) if x[9, 9] == 3")
    assert 400 * 490 * limits.WORK_PER_TURN > limits.USUAL_WORK
    position = game.machine.new_position(1, tracked=False)
    assert position.values.count(3) == 196_000


def test_games_that_c_hands_back_are_counted_and_told(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(native_game, "MORE_ROOM", {})
    text = "state: {log: [0]}\nplay: {repeat: 300, do: log += 1}\n"
    (path := tmp_path / "long.yaml").write_text(f"format: 1\nname: Long\nplayers: 2\n{text}")
    command = ["simulate", str(path), "--games", "3", "--engine", "native"]
    assert main(command) == 0
    assert "3 games were too large for C" in capsys.readouterr().out
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["handed_back"] == 3
    numbers = []
    play(Match(("random",) * 2, 1), "native", helpers.game(text), range(2), numbers)
    assert numbers == [0, 1]
