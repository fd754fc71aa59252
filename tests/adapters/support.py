import textwrap

from ruleengine.definition import bundled_games

BUNDLED = list(bundled_games())

UNBOUNDED = """
state:
  player.coins: 3
play:
  for: p in players
  do: {ask: p, choose: {amount: 1..p.coins}, then: p.coins += amount}
"""

ENDLESS = """
play:
  turns: p in players
  do: {ask: p, answers: {nod: nothing, wink: nothing}}
"""


def game_file(folder, text):
    path = folder / "game.yaml"
    text = textwrap.dedent(text).strip("\n") + "\nformat: 1\nname: Test\nplayers: 2\n"
    path.write_text(text, encoding="utf-8")
    return path
