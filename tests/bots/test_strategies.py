import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import diagnostics, game

import ruleengine
from ruleengine.bots import Seat, make_bot, seat_bots
from ruleengine.cli import main
from ruleengine.diagnostics import UsageError
from ruleengine.engine.lowlevel import operations
from ruleengine.lab.playing.simulation import Plan, simulate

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


ERRAND = """
    pieces:
      pawn: {per: player, rows: [{id: big, name: Big, size: 3}, {id: small, name: Small, size: 1}]}
      card: {rows: [{id: ace}, {id: two}]}
    zones: {player.home: pawn, pile: card}
    play:
      - let b = first(b for b in players.first.home if b == big)
      - let theirs = first(b for b in players.last.home if b == big)
      - QUESTION
    strategies: {plan: PLAN}
"""
SEND = '{ask: players.first, prompt: "Send {b.name}?", choose: {n: 1..3}, optional: stay}'


def errand(question, bot, plan="[]"):
    rules = game(ERRAND.replace("QUESTION", question).replace(" {plan: PLAN}", plan_of(plan)))
    return {make_bot(bot, rules).choose(Seat(rules.start(seed), 0)).key for seed in range(30)}


def plan_of(plan):
    return " {}" if plan == "[]" else f" {{plan: {plan}}}"


@pytest.mark.parametrize(
    ("question", "word", "expected"),
    [
        (SEND, "big", {"stay"}),
        (SEND, "small", {"1", "2", "3", "stay"}),
        (SEND.replace("b.name", "b"), "big", {"stay"}),
        (SEND.replace("b.name", "theirs"), "big", {"1", "2", "3", "stay"}),
        (SEND.replace("b.name", "b.size"), "big", {"1", "2", "3", "stay"}),
        (SEND.replace(", optional: stay", ""), "big", {"1", "2", "3"}),
        ('let sure = agrees(players.first, "Use {b}?")', "big", {"no"}),
        ('{ask: players.first, prompt: "Take {pile.top}?"}', "two", {"no"}),
        ('{ask: players.first, prompt: "{players.last} has {pile.top}?"}', "two", {"yes", "no"}),
        (
            '{ask: players.first, prompt: "{b}?", answers: {use: shuffle(pile), keep: nothing}}',
            "big",
            {"keep"},
        ),
        (
            '{ask: players.first, prompt: "On {pile.top}?", choose: {card: pile}, optional: true}',
            "two",
            {"ace", "pass"},
        ),
    ],
)
def test_never_declines_a_question_that_is_about_the_piece(question, word, expected):
    assert errand(question, f"never:{word}") == expected


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("[avoid: b == big]", {"stay"}),
        ("[prefer: pawn == big]", {"1", "2", "3"}),
        ("[{prefer: stay, if: b.size > 2}]", {"stay"}),
        ("[prefer: n == b.size]", {"3"}),
    ],
)
def test_a_strategy_names_what_the_prompt_shows(plan, expected):
    assert errand(SEND, "plan", plan) == expected


def test_a_strategy_cannot_name_what_the_prompt_keeps_back():
    with pytest.raises(ruleengine.DefinitionError, match="names no answer"):
        errand(SEND.replace("b.name", "b.size"), "plan", "[avoid: b == big]")


def test_a_never_that_can_bar_nothing_is_told(caplog):
    rules = game(SHOP.replace("PLAN", "[prefer: wait]"))
    seat_bots("never:ant+never:wait", rules)
    assert not caplog.messages
    seat_bots("never:heads,random+never:71", rules)
    told = [re.search("`(.*?)` bars nothing", line)[1] for line in caplog.messages]
    assert told == ["never:heads", "never:71"]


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
