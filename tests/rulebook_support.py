"""A small game to write rulebooks for."""

import textwrap

from cli_support import run, write_game

DUEL = """
name: Duel
about: Draw cards, and have the most gold.
players: {min: 2, max: 3, default: 2}
options:
  rounds: {default: 2, min: 1, max: 5, about: Rounds to play}
  storms: false
constants:
  price: {wood: 2, clay: 3}
enums:
  good: [wood, clay]
pieces:
  card:
    start: deck
    fields: {gold: 0, cost: list of good, effect(user): nothing}
    rows:
      - {id: farm, name: Farm, copies: 12, gold: 1, cost: [wood]}
      - {id: mine, name: Mine, copies: 4, gold: 3, cost: [wood, clay, wood]}
      - id: thief
        name: Thief
        text: Rob another player.
        effect:
          - let victim = choose(user, others(user), "Rob whom?")
          - victim.purse = 0
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state:
  player.purse: 0
play:
  - shuffle(deck)
  - id: each_round
    repeat: rounds
    do: turn(p) for p in players
  - end: richest
phases:
  turn(p):
    - about: You may draw a card, and then you may trade.
      do: gather(p) if agrees(p, "Draw one of the {count(deck)} cards?")
    - trade(p)
  trade(p):
    id: selling
    ask: p
    prompt: Sell wood for {price[wood]}?
    then: p.purse += price[wood] + bonus(count(players)) - (1 if storms else 0)
functions:
  bonus(n): 10 - n
  gather(p):
    - let c = deck.top
    - move(c, p.hand)
    - p.purse += c.gold + count(c.cost)
    - c.effect(p)
endings:
  richest:
    rank:
      - most: p.purse
      - fewest: count(p.hand)
translations:
  zh-Hans: {Farm: 农场, Mine: 矿山, Thief: 小偷, wood: 木材, clay: 黏土, cost: 费用}
"""


def duel(folder, english=None, chinese=None):
    """Writes the game, with a book in each language that is given."""
    books = {"en": english, "zh-Hans": chinese}
    for tag, text in books.items():
        if text is not None:
            (folder / f"duel.{tag}.md").write_text(textwrap.dedent(text).lstrip(), "utf-8")
    named = ", ".join(f"{tag}: duel.{tag}.md" for tag, text in books.items() if text is not None)
    return write_game(folder / "duel.yaml", DUEL + (f"rulebook: {{{named}}}" if named else ""))


def variant(folder, text, name="harder", base="duel.yaml"):
    path = folder / f"{name}.yaml"
    path.write_text(f"extends: {base}\nname: {name}\n{textwrap.dedent(text).lstrip()}", "utf-8")
    return path


def read(game, *flags):
    """The printed book, with each run of spaces and line ends as one space."""
    result = run("rules", game, *flags)
    assert result.status == 0, result.err
    return " ".join(result.out.split())


def book(game, *flags):
    return run("rules", game, "--json", *flags).json["rulebook"]


def faults(game):
    """Each as its severity, code, file name and line."""
    found = run("check", game, "--no-play", "--json").json["games"][0]["faults"]
    return [
        (f["severity"], f["code"], f["file"].replace("\\", "/").rpartition("/")[2], f["line"])
        for f in found
    ]
