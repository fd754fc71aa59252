"""A small game with pictures, each of one plain colour."""

import io

from PIL import Image

from ruleengine.art import Gallery
from ruleengine.definition import read_game
from ruleengine.loading import build

COLOURS = {"fox": (200, 90, 10), "owl": (60, 40, 150), "hare": (20, 150, 60), "back": (5, 30, 70)}
LIST = """\
name,copies,worth,text,picture
Fox,2,2,Gain 2 [gold].,art/fox.png
Owl,2,1,Pay [mana][mana] [sic].,art/owl.png
Hare,2,3,Run.,art/hare.png
"""
RULES = """\
format: 1
name: Wood
players: 2
pieces:
  card: {from: cards.csv}
zones:
  deck: {holds: card, seen_by: nobody}
  shown: card
  player.hand: {holds: card, seen_by: owner}
state: {player.points: 0}
play:
  - shuffle(deck); deal(deck, p.hand, 2) for p in players
  - for: p in players
    do:
      - move(choose(p, p.hand, "Play which for [gold]?"), shown); p.points += shown.top.worth
      - say: "{p} takes [gold]."
endings:
  last_card: {rank: [most: p.points]}
"""
ART = """\
icons: {gold: {symbol: coin, colour: orange}, mana: art/hare.png}
layout: {card: {back: art/back.png}}
"""


def paint(path, colour, size=(30, 20), mode="RGB", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new(mode, size, colour).save(path, **options)
    return path


def wood(folder, art=ART, cards=LIST, rules=RULES):
    for name, colour in COLOURS.items():
        paint(folder / "art" / f"{name}.png", colour)
    (folder / "cards.csv").write_text(cards, encoding="utf-8")
    (folder / "wood.yaml").write_text(rules + art, encoding="utf-8")
    return folder / "wood.yaml"


def pixels(data):
    return Image.open(io.BytesIO(data))


def colours(game, table="card"):
    """By each row's id, the colour of its picture. Under `back`, that of the kind's back."""
    program = build(read_game(game)).program
    index, ids = next((n, t.ids) for n, t in enumerate(program.tables) if t.name == table)
    gallery, hints = Gallery(program), program.hints
    keys = {
        word: getattr(hints.rows.get((index, n)), "picture", None) for n, word in enumerate(ids)
    }
    keys["back"] = getattr(hints.tables.get(index), "back", None)
    found = {word: gallery.picture(key) for word, key in keys.items()}
    return {word: pixels(each.data).getpixel((0, 0)) for word, each in found.items() if each}
