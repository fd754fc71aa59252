import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import diagnostics, game

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.cli import main
from ruleengine.diagnostics import UsageError
from ruleengine.engine.lowlevel import operations
from ruleengine.lab.simulation import Plan, simulate

SHOP = """
    pieces:
      card: {rows: [{id: ant, cost: 1}, {id: bee, cost: 5}, {id: cat, cost: 5}]}
      coin: {rows: [{id: heads}, {id: tails}]}
    zones: {shop: card, cup: {holds: coin, seen_by: nobody}}
    state: {player.gold: 4}
    play: [shuffle(cup), buying]
    phases:
      buying:
        ask: players.first
        answers: {buy: {choose: {card: shop}}, wait: nothing}
    strategies:
      plan: PLAN
"""


def picks(plan, bot="plan"):
    rules = game(SHOP.replace("PLAN", plan))
    return {make_bot(bot, rules).choose(Seat(rules.start(seed), 0)).key for seed in range(40)}


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("[prefer: wait]", {"wait"}),
        ("[avoid: buy]", {"wait"}),
        ("[prefer: card.cost <= me.gold]", {"buy ant"}),
        ("[avoid: card == ant]", {"buy bee", "buy cat", "wait"}),
        ("[most: card.cost]", {"buy bee", "buy cat", "wait"}),
        ("[prefer: buy, fewest: card.cost]", {"buy ant"}),
        ("[{prefer: wait, if: me.gold > 4}, prefer: card == cat]", {"buy cat"}),
        ("[{prefer: wait, if: me.gold == 4}, prefer: card == cat]", {"wait"}),
        ("[prefer: card.cost > 9, {prefer: wait, question: buying}]", {"wait"}),
    ],
)
def test_preferences_narrow_in_order(plan, expected):
    assert picks(plan) == expected


def test_never_bars_an_id_but_leaves_an_only_answer():
    assert picks("[prefer: buy]", "never:ant+plan+never:bee") == {"buy cat"}
    assert picks("[prefer: wait]", "plan+never:wait") == {"wait"}


def test_a_strategy_that_reads_a_secret_only_guesses():
    rules = game(SHOP.replace("PLAN", "[{prefer: wait, if: cup.top == heads}, prefer: buy]"))
    bot, right = make_bot("plan", rules), 0
    for seed in range(200):
        state = rules.start(seed)
        waits = bot.choose(Seat(state, 0)).key == "wait"
        tops = operations.top(state.position, 1)
        right += waits == (state.position.faces[tops] == 0)
    assert 70 < right < 130


@pytest.mark.parametrize(
    ("plan", "told"),
    [
        ("[prefer: wiat]", "did you mean `wait`?"),
        ("[most: crad.cost]", "did you mean `card`?"),
        ("[most: card.cots]", "did you mean `cost`?"),
        ("[{prefer: wait, question: byuing}]", "did you mean `buying`?"),
        ("[{prefer: wait, if: roll(2) == 1}]", "may only read"),
    ],
)
def test_a_faulty_preference(plan, told):
    (fault,) = [d for d in diagnostics(SHOP.replace("PLAN", plan)) if d.severity == "error"]
    assert fault.place.line == 12
    assert told in str(fault)


@pytest.mark.parametrize(
    "name", ["pln", "never:atn", "random:3", "random+random", "no_such:Bot", ""]
)
def test_a_wrong_name(name):
    with pytest.raises(UsageError):
        make_bot(name, game(SHOP.replace("PLAN", "[prefer: wait]")))


def test_holding_at_twenty_beats_random_pig():
    found = simulate(ruleengine.load("pig"), Plan(30, 1, ("hold_at_20", "random"), rotate=True))
    assert found["bots"]["hold_at_20"]["win_share"] > 0.7


def test_a_record_cannot_name_python_to_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text("open('ran', 'w').close()\n")
    assert main(["play", "tic_tac_toe", "--bots", "random", "--record", "r.json"]) == 0
    record = json.loads(Path("r.json").read_text(encoding="utf-8"))
    del record["checksum"]
    Path("r.json").write_text(json.dumps({**record, "bots": ["bot.py:Bot", "random"]}))
    assert main(["play", "--resume", "r.json"]) == 2
    assert "--bots" in capsys.readouterr().err
    assert not Path("ran").exists()


def test_the_manual_s_examples(tmp_path, monkeypatch):
    docs = Path(__file__).parents[2] / "docs"
    page = "".join(
        (docs / name).read_text(encoding="utf-8") for name in ("strategies.md", "bots.md")
    )
    monkeypatch.chdir(tmp_path)
    for kind, name in (("yaml", "careful.yaml"), ("python", "last.py")):
        Path(name).write_text(re.search(rf"```{kind}\n(.*?)```", page, re.S)[1], encoding="utf-8")
    for command in re.findall(r"^\$ ruleengine (.*)", page, re.M):
        assert main(shlex.split(command)) == 0
