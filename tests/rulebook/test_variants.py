"""A variant's rulebook, and the book that a record carries."""

import pytest
from cli_support import run
from rulebook_support import book, duel, faults, read, variant

import ruleengine
from ruleengine.records import make_record, read_record, recorded_game, write_record
from ruleengine.rulebook import book_lines, book_of

ENGLISH = """
## A turn {#turn explains rounds}
Take {rounds|turn|turns}.
### Trading {#trade explains price}
Sell wood for two.
## Cards {#cards explains card}
The best is the {mine}.
{table card: name, gold, text}
## Winning {#richest}
Be rich.
"""
CHINESE = """
## 回合 {#turn}
共 {rounds} 轮。
### 交易 {#trade}
出售木材。
## 卡牌 {#cards}
{table card: name}
## 获胜 {#richest}
金币最多者获胜。
"""


@pytest.fixture
def folder(tmp_path):
    duel(tmp_path, ENGLISH, CHINESE)
    return tmp_path


def ids(game, *flags):
    return [section["id"] for section in book(game, *flags)["sections"]]


def test_a_variant_replaces_adds_and_removes_sections_in_every_language(folder):
    game = variant(
        folder,
        """
        rulebook: |
          Now with storms.
          ## Haggling {#trade}
          Sell clay.
          ## Storms {#storms after turn}
          It rains.
        remove: {rulebook: [richest]}
        """,
    )
    order = ["differences", "introduction", "turn", "trade", "storms", "cards", "aid"]
    assert ids(game) == ids(game, "--lang", "zh-Hans") == order
    assert (
        "What differs from Duel ---------------------- Now with storms. - Left out: Winning "
        "Haggling Sell clay. Storms It rains. The game"
    ) in read(game)
    chinese = read(game, "--lang", "zh-Hans")
    assert "共 2 轮" in chinese and "Sell clay." in chinese and "出售木材" not in chinese
    assert faults(game) == []


def test_the_book_opens_with_changed_numbers_and_rows(folder):
    game = variant(
        folder,
        """
        options: {rounds: 4}
        constants: {price: {clay: 9}}
        pieces: {card: {rows: [{id: mine, gold: 6, copies: 1}]}}
        add: {pieces: {card: {rows: [{id: inn, name: Inn, gold: 7}]}}}
        remove: {pieces: {card: {rows: [farm]}}}
        """,
    )
    opening = read(game).partition("The game")[0]
    for change in (
        "Rounds to play: 4 (instead of 2)",
        "Price, clay: 9 (instead of 3)",
        "Left out: Farm",
        "Mine, copies: 1 (instead of 4)",
        "Mine, gold: 6 (instead of 3)",
        "Inn 7",
    ):
        assert change in opening
    assert "Thief" not in opening and "wood" not in opening


@pytest.mark.parametrize(
    ("change", "section"),
    [
        ("steps: {selling: {change: {then: p.purse += 1}}}", "trade"),
        ("constants: {price: {wood: 5}}", "trade"),
        ("functions: {bonus(n): n}", "trade"),
        ("endings: {richest: {rank: [fewest: p.purse]}}", "richest"),
        ("pieces: {card: {rows: [{id: thief, effect: user.purse += 1}]}}", "cards"),
        ("pieces: {card: {rows: [{id: mine, cost: [clay]}]}}", "cards"),
        ("pieces: {card: {rows: [{id: thief, effect: user.purse += 1, text: Gain.}]}}", None),
        ("pieces: {card: {rows: [{id: mine, gold: 9}]}}", None),
        ("options: {rounds: 5}", None),
        ("steps: {selling: {after: {say: Sold.}}}", None),
        ("steps: {selling: {change: {prompt: Sell it}}}", None),
    ],
)
def test_check_warns_of_a_changed_rule_under_an_unchanged_section(folder, change, section):
    game = variant(folder, change + "\n")
    stale = [fault for fault in faults(game) if fault[1] == "stale-section"]
    assert stale == [("warning", "stale-section", "harder.yaml", 3)] * bool(section)
    if section:
        assert f"section `{section}`" in run("check", game, "--no-play").err
        vouched = variant(folder, f'{change}\nrulebook: "## Same {{#{section} unchanged}}"\n')
        assert "stale-section" not in [fault[1] for fault in faults(vouched)]
        assert "Same" not in read(vouched)


def test_a_variant_may_remove_what_the_bases_book_shows(folder):
    game = variant(folder, "remove: {pieces: {card: {rows: [mine]}}}\n")
    assert ("warning", "unknown-name", "duel.en.md", 6) in faults(game)
    assert run("check", game).status == 0
    assert "may not apply. The best is the ?. Name Gold" in read(game)


def test_naming_a_section_that_the_base_lacks_is_a_fault(folder):
    game = variant(folder, "remove: {rulebook: [trdae]}\n")
    assert faults(game) == [("error", "unknown-section", "harder.yaml", 3)]


def test_two_expansions_both_add_their_sections(folder):
    variant(folder, 'rulebook: "## Ice {#ice}\\nCold."\n', "ice")
    variant(folder, 'rulebook: "## Fire {#fire}\\nHot."\n', "fire")
    assert ids(variant(folder, "", "both", "[ice.yaml, fire.yaml]"))[-3:] == ["ice", "fire", "aid"]


def test_a_variant_of_a_game_with_no_book_changes_the_generated_one(tmp_path):
    duel(tmp_path)
    text = read(variant(tmp_path, 'rulebook: "## Market {#trade}\\nSell dearly."\n'))
    assert "You may draw a card" in text and "Market ...... Sell dearly." in text


def test_a_record_carries_the_book_and_the_rules_do_not(folder):
    path = variant(folder, 'options: {rounds: 3}\nrulebook: "## Ice {#ice}\\nCold."\n')
    game = ruleengine.load(path, options={"mine.gold": 8})
    write_record(make_record(game.start(seed=1)), folder / "game.json")
    printed = run("rules", path, "--set", "mine.gold=8").out.splitlines()

    (folder / "duel.en.md").write_text("Rewritten.", "utf-8")
    edited = ruleengine.load(path, options={"mine.gold": 8})
    assert edited.rules == game.rules and edited.rulebook != game.rulebook
    for file in (*folder.glob("*.md"), *folder.glob("*.yaml")):
        file.unlink()
    assert (
        book_lines(book_of(recorded_game(read_record(folder / "game.json")), None), 100) == printed
    )


def test_sections_without_ids_are_matched_by_title_and_by_place(tmp_path):
    duel(tmp_path, "## Drawing\nDraw one.\n## Selling\nSell.", "## 抽牌\n抽一张。\n## 出售\n卖。")
    game = variant(tmp_path, 'rulebook: "## Drawing\\nDraw two."\n')
    assert "Draw one." not in read(game)
    chinese = read(game, "--lang", "zh-Hans")
    assert "抽一张" not in chinese and "Draw two. 出售" in chinese


def test_a_variant_with_other_stand_ins_does_not_keep_the_bases_list(tmp_path):
    duel(tmp_path, "## Ours {#stand_ins}\nNothing is made up.")
    text = read(variant(tmp_path, "stand_in: The prices are guesses.\n"))
    assert "The prices are guesses." in text and "Nothing is made up." not in text
