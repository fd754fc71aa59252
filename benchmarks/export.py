"""Seconds and peak memory of `export`, as the number of different cards grows.

python benchmarks/export.py
python benchmarks/export.py --cards 500 --decks chinese --outputs tts

Every card has its own name, three numbers, and one to four sentences. In the deck `pictures`, each
also has its own JPEG of 900 by 600 pixels, with a photograph's grain, and icons in its text. Each
figure is for the whole command, in a fresh process with an empty cache. Memory is the resident size
of that process and all its children, read every 10 ms.
"""

import argparse
import csv
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from PIL import Image

RULES = """\
format: 1
name: Many cards
language: {language}
players: 2
pieces:
  card: {{from: cards.csv, start: deck}}
zones:
  deck: {{holds: card, seen_by: nobody}}
  player.hand: {{holds: card, seen_by: owner}}
play:
  - shuffle(deck); deal(deck, p.hand, 5) for p in players
  - end: dealt
endings:
  dealt: {{rank: [most: sum(c.attack for c in p.hand)]}}
icons: {{gold: coin}}
layout:
  card: {{corner: cost, left: attack, right: health}}
"""
ENGLISH = (
    ("Harbour", "Silent", "Copper", "Wandering", "Northern", "Old"),
    ("Guard", "Lantern Keeper", "Merchant", "Fox", "Bridge", "Map Maker"),
    (
        "When you play this card, draw {n} cards and then discard one.",
        "Each other player with more than {n} {gold} gives you one.",
        "At the start of your turn, gain {n} {gold} if your hand is empty.",
        "This card cannot be attacked while you have {n} or more guards.",
        "Look at the top {n} cards of the deck, and put them back in any order.",
    ),
)
CHINESE = (
    ("港口", "沉默的", "青铜", "流浪", "北方", "年迈的"),
    ("守卫", "掌灯人", "商人", "狐狸", "石桥", "绘图师"),
    (
        "打出这张牌时，抽{n}张牌，然后弃掉一张。",
        "每位拥有超过{n}枚金币的其他玩家，都要给你一枚。",
        "你的回合开始时，如果没有手牌，获得{n}枚金币。",
        "只要你有至少{n}名守卫，这张牌就不能被攻击。",
        "查看牌库顶的{n}张牌，再按任意顺序放回。",
    ),
)
DECKS = ("english", "chinese", "pictures")
OUTPUTS = {"pdf": "cards.pdf", "images": "images", "tts": "tts"}


def write_game(folder: Path, deck: str, cards: int) -> Path:
    chance = random.Random(1)
    firsts, seconds, sentences = CHINESE if deck == "chinese" else ENGLISH
    space, gold = "" if deck == "chinese" else " ", "[gold]" if deck == "pictures" else "gold"
    rows = []
    for number in range(cards):
        text = chance.sample(sentences, chance.randint(1, 4))
        row = {
            "id": f"c{number}",
            "name": space.join([chance.choice(firsts), chance.choice(seconds), str(number)]),
            **{column: chance.randint(0, 9) for column in ("cost", "attack", "health")},
            "text": space.join(each.format(n=chance.randint(2, 9), gold=gold) for each in text),
        }
        if deck == "pictures":
            row["picture"] = f"{number}.jpg"
            picture(chance).save(folder / row["picture"], quality=85)
        rows.append(row)
    with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    game = folder / "many_cards.yaml"
    game.write_text(RULES.format(language="zh" if deck == "chinese" else "en"), encoding="utf-8")
    return game


def picture(chance: random.Random) -> Image.Image:
    """Patches of colour under a fine grain, which compress about as badly as a photograph."""
    patches, grain = (
        Image.frombytes("RGB", size, chance.randbytes(3 * size[0] * size[1])).resize(
            (900, 600), Image.Resampling.BILINEAR
        )
        for size in ((9, 6), (300, 200))
    )
    return Image.blend(patches, grain, 0.15)


def measure(game: Path, output: str) -> tuple[float, float, float, float]:
    """Seconds, processor seconds, peak megabytes, and megabytes written."""
    with tempfile.TemporaryDirectory() as scratch:
        written = Path(scratch, "written")
        written.mkdir()
        command = [sys.executable, "-m", "ruleengine", "export", game]
        command += [f"--{output}", written / OUTPUTS[output]]
        environment = {**os.environ, "RULEENGINE_CACHE": str(Path(scratch, "cache"))}
        start, peak, used = time.perf_counter(), 0, {}
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in tree))
                used |= {each.pid: sum(each.cpu_times()[:2]) for each in tree}
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"export --{output} failed")
        size = sum(file.stat().st_size for file in written.rglob("*") if file.is_file())
    return seconds, sum(used.values()), peak / 1e6, size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cards", type=int, nargs="+", default=[250, 500, 1000, 2000])
    parser.add_argument("--decks", choices=DECKS, nargs="+", default=DECKS)
    parser.add_argument("--outputs", choices=OUTPUTS, nargs="+", default=list(OUTPUTS))
    arguments = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    print("deck      output  cards  seconds  CPU seconds  ms a card  peak MB  MB written")
    for deck in arguments.decks:
        for cards in arguments.cards:
            with tempfile.TemporaryDirectory() as folder:
                game = write_game(Path(folder), deck, cards)
                for output in arguments.outputs:
                    seconds, cpu, peak, size = measure(game, output)
                    print(
                        f"{deck:<9} {output:<6} {cards:>6} {seconds:>8.1f} {cpu:>12.1f}"
                        f" {1000 * seconds / cards:>10.1f} {peak:>8.0f} {size:>11.1f}",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
