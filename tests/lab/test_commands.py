import csv
import re
import shlex
import sqlite3
from html.parser import HTMLParser
from pathlib import Path

import pytest
from cli_support import run, write_game

import ruleengine

HERE = ("--jobs", 1, "--engine", "interpreter", "--seed", 1)
QUICK = ("--bots", "random", *HERE)
MARKUP = "<script>alert(1)</script> & $x^$ {{ 7*7 }}"

DICE = """
    name: {en: Dice, zh-Hans: 骰子}
    players: {min: 2, max: 3}
    options:
      handicap: {default: 4, min: 0, max: 6}
      rounds: {default: 2, min: 1, max: 3}
      jinx: false
    state: {player.score: 0}
    play:
      - players.first.score += handicap
      - repeat: rounds
        do:
          for: p in players
          do:
            ask: p
            answers: {one: p.score += roll(6), two: p.score += roll(3) + roll(3)}
      - players.last.score += 1 // (roll(4) - 1) if jinx
    metrics: {total: sum(p.score for p in players)}
    strategies: {single: [prefer: one], double: [prefer: two]}
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_game(tmp_path / "dice.yaml", DICE)


def rows_of(file):
    with open(file, encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


class Parsed(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(Path(file).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_a_report_covers_each_count_and_its_csv_adds_up():
    found = run("report", "dice.yaml", "--games", 24, "--csv", "g.csv", "--json", *QUICK).json
    assert [count["players"] for count in found["counts"]] == [2, 3]
    rows = rows_of("g.csv")
    assert len(rows) == found["games"]
    shares = [float(r["seat.A"]) for r in rows if (r["series"], r["players"]) == ("main", "3")]
    count = found["counts"][1]
    figure = count["levels"][0]["summary"]["figures"]["seat.A"]
    assert (figure["games"], figure["value"]) == (24, pytest.approx(sum(shares) / 24))
    assert [duel["bot"] for duel in count["ladder"]] == ["mcts:2", "mcts:8", "mcts:32"]
    assert len(count["strategies"]) == 4


@pytest.mark.parametrize("bots", ["random", "mcts:2"])
def test_an_unusual_game_s_command_plays_it_again(bots):
    flags = "--vary", "rounds=3", "--set", "handicap=1", "--bots", bots, "--games", 9, "--json"
    examples = run("sweep", "dice.yaml", *flags, *HERE).json["points"][0]["summary"]["examples"]
    widest = next(example for example in examples if example["why"] == "widest")
    scores = run(*shlex.split(widest["command"])[1:], "--json").json["scores"]
    assert abs(scores[0] - scores[1]) == widest["value"]


def test_a_game_s_text_stays_text():
    write_game(
        Path("=odd.yaml"),
        f"""
        name: "{MARKUP}"
        pieces:
          card:
            stand_in: Made up.
            rows: [{{id: odd, name: "<b>$a_$</b>", copies: 2}}, {{id: plain, copies: 2}}]
        zones: {{deck: card, player.hand: card}}
        play:
          - for: p in players
            do: {{ask: p, prompt: "<img src=x>", choose: {{c: deck}}, then: "move(c, p.hand)"}}
        endings: {{over: {{rank: [most: roll_free(p)]}}}}
        functions: {{roll_free(p): "count(p.hand, odd)"}}
        """,
    )
    result = run("report", "=odd.yaml", "--games", 60, "--out", "r.html", "--csv", "g.csv", *QUICK)
    page = Parsed("r.html")
    assert MARKUP in result.out
    assert MARKUP in page.text
    assert "getting <b>$a_$</b>" in page.text
    assert "stand-in values" in page.text
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "b", "link"}
    assert all(link.startswith("#") for link in page.links)
    assert {row["game"] for row in rows_of("g.csv")} == {"'=odd"}


def test_a_faulty_rule_is_counted_as_that_and_leads_the_findings():
    flags = "--set", "jinx=true", "--players", 2, "--games", 40, "--json"
    result = run("report", "dice.yaml", *flags, *QUICK)
    summary = result.json["counts"][0]["levels"][0]["summary"]
    assert (result.status, result.json["findings"][0]["kind"]) == (1, "fault")
    assert 0 < summary["faults"] == 40 - summary["figures"]["seat.A"]["games"]
    assert summary["figures"]["no_winner"]["value"] == 0
    assert summary["examples"][0]["fault"].startswith("dice.yaml:16:")
    assert "dice.yaml:16:" in run(*shlex.split(summary["examples"][0]["command"])[1:]).err


@pytest.mark.parametrize("engine", ["interpreter", "auto"])
def test_a_long_game_is_cut_off_and_is_no_draw(engine):
    flags = "--vary", "rounds=2,3", "--max-answers", 4, "--games", 5, "--csv", "g.csv"
    result = run("sweep", "dice.yaml", *flags, *QUICK, "--engine", engine)
    assert "The limit of 4 answers cut off 5 games (rounds=3)" in result.out
    statuses = {(row["series"], row["status"], row["ending"]) for row in rows_of("g.csv")}
    assert statuses == {("rounds=2", "finished", "end"), ("rounds=3", "cut_off", "")}


def test_a_report_in_which_no_game_finishes():
    flags = "--max-answers", 1, "--games", 4, "--out", "r.html", "--players", 2
    assert "were cut off" in run("report", "dice.yaml", *flags, *QUICK).out
    assert "were cut off" in Parsed("r.html").text


def test_compare_says_what_changed_and_what_it_cannot_tell():
    flags = "--change", "handicap=0", "--games", 60, "--out", "c.html"
    said = run("compare", "dice.yaml", *flags, *QUICK).out
    assert re.search(r"total: from \S+ to \S+, a change of -4\.0", said)
    assert re.search(r"It needs about [\d,]+ more games", said)
    assert "svg" in Parsed("c.html").tags


def test_a_sweep_plays_each_combination_in_chinese_too():
    flags = "--vary", "players", "--vary", "rounds=1..2", "--games", 4, *QUICK
    points = run("sweep", "dice.yaml", *flags, "--json").json["points"]
    lengths = [point["summary"]["figures"]["length"]["value"] for point in points]
    assert lengths == [2, 4, 3, 6]
    assert (
        "每局选择次数" in run("sweep", "dice.yaml", *flags, "--lang", "zh", "--out", "s.html").out
    )
    assert "骰子" in Parsed("s.html").text


def test_tune_writes_a_variant_that_meets_the_targets():
    targets = "--target", "seats <= 57%", "--target", "length >= 6"
    flags = "--vary", "handicap=0,2,4", "--vary", "rounds", "--games", 150, "--csv", "g.csv"
    result = run("tune", "dice.yaml", *targets, *flags, "--json", "--page", "t.html", *QUICK)
    assert (result.status, result.json["confirmed"]) == (0, True)
    assert ruleengine.load("dice_tuned.yaml").options == {"handicap": 0, "rounds": 3, "jinx": False}
    seeds = [{row["seed"] for row in rows_of("g.csv") if (row["series"] == "confirmation") is side}
             for side in (True, False)]  # fmt: skip
    assert len(seeds[0]) == 1200
    assert not seeds[0] & seeds[1]


def test_tune_says_when_a_target_is_out_of_reach():
    result = run("tune", "dice.yaml", "--target", "length > 9", "--games", 5, "--trials", 4, *QUICK)
    assert result.status == 1
    assert "missed" in result.out
    assert "Not confirmed" in Path("dice_tuned.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("report dice.yaml --out dice.yaml", "must end in .html"),
        ("report dice.yaml --out nowhere/r.html", "cannot write"),
        ("report dice.yaml --bar tow", "did you mean `two`?"),
        ("report dice.yaml --bots mtcs", "did you mean `mcts`?"),
        ("report dice.yaml --keep dice.yaml", "cannot keep a run"),
        ("compare dice.yaml", "name a second game"),
        ("compare dice.yaml hearts", "no number of players in common"),
        ("sweep dice.yaml --vary round", "did you mean `rounds`?"),
        ("sweep dice.yaml --vary rounds=1..9", "from 1 up to 3"),
        ("sweep dice.yaml --vary rounds=3..1", "smaller number first"),
        ("sweep dice.yaml --vary rounds --set rounds=2", "given twice"),
        ("sweep tic_tac_toe", "there are no options"),
        ("tune dice.yaml --target fair", "write it like"),
        ("tune dice.yaml --target seats<=28", "from 0% to 100%"),
        ("tune dice.yaml --target length<=28%", "leave out the %"),
        ("tune dice.yaml --target total<=28", "did you mean `metric.total`?"),
        ("tune dice.yaml --target length<=28 --out dice.yaml", "exists already"),
    ],
)
def test_a_wrong_call(call, message):
    before = Path("dice.yaml").read_bytes()
    result = run(*call.split(), *HERE)
    assert (result.status, result.out) == (2, "")
    assert message in result.err
    assert Path("dice.yaml").read_bytes() == before


def test_kept_games_serve_a_longer_run_but_not_changed_rules():
    def sweep(games, *flags):
        return run("sweep", "dice.yaml", "--games", games, "--json", *flags, *QUICK).json

    sweep(10, "--keep", "a.run")
    assert sweep(25, "--keep", "a.run") == sweep(25)
    write_game(Path("dice.yaml"), DICE.replace("roll(6)", "roll(8)"))
    assert sweep(25, "--keep", "a.run") == sweep(25)
    database = sqlite3.connect("a.run")
    assert database.execute("SELECT sum(stop - start) FROM batches").fetchone() == (100,)
    database.execute("PRAGMA user_version = 2")
    database.close()
    assert "needs a newer" in run("sweep", "dice.yaml", "--keep", "a.run").err


def test_each_ending_means_those_of_the_present_mode():
    flags = "--vary", "max_send=3", "--games", 20, "--target", "endings >= 1%"
    result = run("tune", "kungfu_hedgehog", *flags, *QUICK)
    assert result.status == 0
    assert "present options: Ending “match”" in result.out
