import io
import json
import re
import shutil
import sys
import textwrap
from pathlib import Path

import pytest
from rich.cells import cell_len

import ruleengine
from ruleengine.cli import main
from ruleengine.cli.terminal.menu import Menu
from ruleengine.lab.playing.simulation import play_out

SECRET_COUNTS = """
    state:
      player.luck: {start: 0, seen_by: owner, values: 0..9}
    play:
      - players.first.luck = roll([LUCK])
      - together: p in players
        do: {repeat: p.luck, do: {ask: p, prompt: "Secret word?", choose: {word: 1..2}}}
      - {ask: players.last, prompt: "Last word?", choose: {word: 1..2}}
      - win(players.first)
"""


class Interrupted(io.StringIO):
    def readline(self, size=-1):
        if line := super().readline(size):
            return line
        raise KeyboardInterrupt


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def call(command, *typed, status=0, keyboard=io.StringIO):
        monkeypatch.setattr(sys, "stdin", keyboard("".join(f"{line}\n" for line in typed)))
        assert main(command.split()) == status
        return "".join(capsys.readouterr())

    return call


def write_game(text, name="Test"):
    head = f"format: 1\nname: {name}\nplayers: 2\n"
    Path("g.yaml").write_text(head + textwrap.dedent(text), encoding="utf-8")


def record(file):
    return json.loads(Path(file).read_bytes())


def answers(file, seat=0):
    return [given["answer"] for given in record(file)["answers"] if given["seat"] == seat]


@pytest.mark.parametrize("name", ["kungfu_hedgehog", "hearts"])
def test_bots_play_the_game_that_the_lab_plays(run, name):
    played = json.loads(run(f"play {name} --bots random --seed 7 --json --record r.json"))
    game = ruleengine.load(name)
    outcome, decisions = play_out(game, 7, ("random",) * game.players)
    assert (played["scores"], played["decisions"]) == (list(outcome.scores), decisions)
    assert json.loads(run("replay r.json --json")) == played


def against_random(players):
    return "--bots human" + ",random" * (players - 1)


def test_plain_search_is_still_an_opponent(run):
    run("play kuhn_poker --bots human,mcts --seed 1 --record r.json", "bet")
    assert record("r.json")["bots"] == ["human", "mcts"]
    assert len(answers("r.json", seat=1)) == 1


@pytest.mark.parametrize(
    ("name", "bots"), [("kungfu_hedgehog", "random,random"), ("hearts", "random,mcts:2,random")]
)
def test_resuming_gives_the_same_game_as_never_stopping(run, name, bots):
    run(f"play {name} --bots human,{bots} --seed 3 --record whole.json", *"1" * 9)
    run(f"play {name} --bots human,{bots} --seed 3 --record parts.json", "1")
    run("play --resume parts.json", *"1" * 5, "quit")
    run(f"play {name} --resume parts.json", *"1" * 3)
    assert len(answers("whole.json")) == 9
    assert record("parts.json") == record("whole.json")


def test_undo_leaves_no_trace_even_across_a_save(run):
    run(f"play connect_four --seed 2 {against_random(2)} --record whole.json", *"1234")
    run(
        f"play connect_four --seed 2 {against_random(2)} --record undone.json",
        "1",
        "7",
        "undo",
        "2",
        "6",
        "5",
    )
    run("play --resume undone.json", "undo", "undo", "3", "4")
    assert record("undone.json") == record("whole.json")


@pytest.mark.parametrize(
    ("call", "typed", "refusal"),
    [
        ("pig --bots human", ["roll"], "rolled or revealed"),
        ("liars_dice --set dice_each=5 --bots human,random", ["bid 1 1"], "has secrets"),
        ("liars_dice --bots human", ["", "bid 1 1", ""], "has secrets"),
        ("goofspiel --bots human", ["", "1", ""], "has secrets"),
    ],
)
def test_undo_lets_nobody_peek(run, call, typed, refusal):
    assert refusal in run(f"play {call} --seed 1 --record r.json", *typed, "undo")
    assert len(answers("r.json")) == 1


def test_a_secret_answer_can_be_taken_back_until_the_join(run):
    run(f"play hearts --seed 1 {against_random(4)} --record r.json", "1", "2", "undo")
    assert len(answers("r.json")) == 1


def test_a_number_means_that_number_when_a_column_is_full(run):
    shown = run("play connect_four --bots human --record r.json", *"111111", "1", "3")
    assert "`1` is not one of the answers" in shown
    assert answers("r.json") == ["1", "1", "1", "3"]


@pytest.mark.parametrize(
    ("labels", "typed", "meant"),
    [
        (["0", "1", "2", "pass"], "2", "2"),
        (["0", "1", "2", "pass"], "4", None),
        (["0", "1", "2", "pass"], "a", "pass"),
        (["bid 2", "bid 3", "bid 4"], "３", "bid 3"),
        (["bid 2", "bid 3", "bid 4"], "1", None),
        (["5", "a", "b"], "a", "a"),
        (["Roll", "stop"], "2", "stop"),
        (["Roll", "stop"], " roll ", "Roll"),
        (["two of clubs", "two of hearts"], "hearts", "two of hearts"),
        (["two of clubs", "two of hearts"], "two", None),
    ],
)
def test_what_typing_means(labels, typed, meant):
    menu = Menu([ruleengine.Action("q", label, label) for label in labels])
    found = menu.exact(typed) or menu.partial(typed)
    assert (found and found.label) == meant


@pytest.mark.parametrize(("keyboard", "status"), [(io.StringIO, 0), (Interrupted, 130)])
def test_stopping_saves_to_a_fresh_file_and_keeps_the_seed_quiet(run, keyboard, status):
    Path("tic_tac_toe-1.json").write_text("mine", encoding="utf-8")
    shown = run(
        f"play tic_tac_toe --seed 86421 {against_random(2)}", "b2", keyboard=keyboard, status=status
    )
    assert "ruleengine play --resume tic_tac_toe-2.json" in shown
    assert answers("tic_tac_toe-2.json") == ["b2"]
    assert "86421" not in shown + run("replay tic_tac_toe-2.json --json")


def test_a_finished_game_shows_its_grid_and_its_seed(run):
    shown = run("play tic_tac_toe --bots human --seed 86421", "a1", "a2", "b1", "b2", "c1")
    assert re.search(r"3 +· +· +·\s+2 +B +B +·\s+1 +\[A\] +\[A\] +\[A\]\s+Game over.*A wins", shown)
    assert "Seed: 86421" in shown
    assert "Pass the keyboard" not in shown


def test_the_next_person_cannot_tell_how_many_questions_the_last_had(run):
    seen_by_b = set()
    for luck in (1, 3):
        write_game(SECRET_COUNTS.replace("LUCK", str(luck)))
        shown = run("play g.yaml --bots human --record r.json", "", *"1" * luck, "", "", "undo")
        assert shown.count("Secret word?") == luck
        seen_by_b.add(shown[shown.index("Pass the keyboard to B") :])
    assert len(seen_by_b) == 1
    assert "nothing to decide" in seen_by_b.pop()


def test_screen_and_scrollback_are_erased_between_people(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = run("play kuhn_poker --bots human --seed 1", "", "1", "")
    _, for_b, after = shown.split("\x1b[2J\x1b[H\x1b[3J")
    assert "Pass the keyboard to B" in for_b.splitlines()[0]
    assert "--resume" in after


def test_a_seat_is_shown_its_own_cards_alone(run):
    state = ruleengine.load("hearts").start(1)
    shown = run(f"play hearts --seed 1 {against_random(4)}", "table", "story", "why", "help")
    for seat in range(4):
        for card in state.view(seat)["zones"][f"{'ABCD'[seat]}.hand"]["pieces"]:
            assert (card["label"] in shown) == (seat == 0)


@pytest.mark.parametrize(
    ("name", "lang", "word"),
    [
        ("kungfu_king", "en", "help"),
        ("kungfu_king", "zh", "帮助"),
        ("kungfu_hedgehog", "zh", "說明"),
    ],
)
def test_a_whole_game_fits_80_columns(run, name, lang, word):
    shown = run(f"play {name} --players 4 {against_random(4)} --lang {lang} --seed 41", *"1" * 300)
    assert word in shown
    assert shown.rstrip().endswith("41")
    drawn = [line for line in shown.splitlines() if "  " in line.removeprefix("  ") or "──" in line]
    assert max(map(cell_len, drawn)) == 80


def test_pieces_on_a_grid_big_piles_and_remembered_cards(run):
    write_game("""
        grids: {cell: {columns: 2, rows: 1}}
        pieces:
          man: {per: player, rows: [{id: pawn}]}
          card: {every: {value: 1..30}}
        zones:
          player.reserve: man
          cell.men: man
          deck: {holds: card, seen_by: nobody}
          heap: card
        state: {man.damage: 2}
        play:
          - shuffle(deck); deal(deck, heap, 20); look(players.first, deck.top)
          - move(players.last.reserve, cells.last.men)
          - {ask: players.first, choose: {c: cells}}
          - win(players.first)
    """)
    shown = run("play g.yaml")
    assert re.search(r"1 +· +B:pawn \[damage: 2\]", shown)
    assert re.search(r"deck: \d+ \(remembered, no. 1 from the top\), 9 hidden", shown)
    assert re.search(r"heap: 20, with \d+ on top", shown)


def test_a_games_text_is_neither_markup_nor_escapes(run):
    write_game(
        r"""
        about: "[red]about\e[2J"
        play: [{ask: players.first, prompt: "[/b] :smile:", choose: {n: 1..2}}, win(players.first)]
        """,
        name='"[/x]"',
    )
    shown = run("play g.yaml --record r.json", "[/typo]", "rules", "1") + run("replay r.json")
    assert all(text in shown for text in ("[/x]", "[red]about", "[/b] :smile:", "[/typo]"))
    assert "\x1b" not in shown


def test_a_rule_fault_keeps_the_record(run):
    write_game("""
        state: {total: 0}
        play:
          repeat: forever
          do: [{ask: players.first, choose: {n: 0..1}}, total += 1 // n]
    """)
    shown = run("play g.yaml", "1", "1", "0", status=1)
    assert "g.yaml:8:" in shown
    assert answers("g-1.json") == ["1", "1"]


def test_only_a_record_is_ever_overwritten(run):
    write_game("play: [{ask: players.first, choose: {n: 1..2}}, win(players.first)]")
    rules = Path("g.yaml").read_bytes()
    assert "not a record" in run("play g.yaml --record g.yaml", status=2)
    assert "not a record" in run("play g.yaml", "save g.yaml")
    assert Path("g.yaml").read_bytes() == rules


def test_endless_nonsense_from_a_pipe_ends(run):
    assert run("play pig", *["y"] * 1000).count("not one of the answers") == 100


@pytest.mark.parametrize(
    "call",
    [
        "play",
        "play pig --json",
        "play pig --bots hunam",
        "play pig --record no/such/folder.json",
        "play hearts --resume r.json",
        "play --resume r.json --seed 2",
        "play --resume r.json --set goal=50",
        "replay r.json --seat 2",
        "replay missing.json",
    ],
)
def test_a_wrong_call_is_refused(run, call):
    run("play pig --seed 1 --record r.json")
    assert run(call, status=2).startswith(f"ruleengine {call.split()[0]}: ")


def test_replay_tells_a_secret_only_to_its_seat(run):
    run("play liars_dice --seed 1 --record r.json")
    rolls = [run(f"replay r.json{flag}").count("dice are now") for flag in ("", " --seat 0")]
    assert rolls == [0, 1]


def test_replay_says_where_changed_rules_part(run):
    rules = """
        options: {most: {default: 3, min: 1, max: 9}}
        state: {total: 0}
        play:
          - repeat: 3
            do: [{ask: players.first, choose: {n: 1..most}}, total += n]
          - win(players.first)
    """
    write_game(rules)
    run("play g.yaml --record r.json", *"123")
    assert "still legal" in run("replay r.json --set most=4")
    assert json.loads(run("replay r.json --set most=2 --json", status=1))["parted"]["after"] == 2
    write_game(rules.replace("total += n", "total += n * n").replace("default: 3", "default: 2"))
    shown = run("replay r.json --game g.yaml", status=1)
    assert "first differs after 2 answers: `total` was 3 and is now 5" in shown
    assert "part from the record after 2 answers" in shown
    assert "A wins" in run("replay r.json")


RELEASE = Path(__file__).parents[1] / "compatibility" / "release1"


@pytest.mark.parametrize("name", ["twin_guards", "secret_limit", "sweep_up"])
def test_a_format_1_record_keeps_its_meaning_in_replay_and_resume(run, name):
    """Format 2 asks other questions in these games, so their old answers would not fit."""
    shutil.copy(RELEASE / "corrected" / f"{name}.yaml", "g.yaml")
    shutil.copy(RELEASE / "records" / f"{name}.json", "whole.json")
    whole = record("whole.json")
    replayed = json.loads(run("replay whole.json --game g.yaml --json"))
    assert (replayed["scores"], replayed["parted"]) == (whole["result"]["scores"], None)

    part = {**whole, "answers": whole["answers"][:1], "result": None}
    del part["checksum"]
    Path("part.json").write_text(json.dumps(part), encoding="utf-8")
    run("play --resume part.json --bots human", "", whole["answers"][1]["answer"])
    resumed = record("part.json")
    assert [resumed[key] for key in ("format", "answers", "result")] == [
        1,
        whole["answers"],
        whole["result"],
    ]

    run("play g.yaml --bots random --record new.json")
    assert record("new.json")["format"] == 2


def test_the_terminal_speaks_the_language_of_the_games_texts(run):
    write_game("""
        language: zh-Hant
        play: [{ask: players.first, choose: {n: 1..2}}, win(players.first)]
    """)
    assert "種子：5" in run("play g.yaml --seed 5 --record r.json", "1")
    assert "在座：A（玩家）、B（電腦·深思型）。" in run("replay r.json")
    assert "該檔案不是對局紀錄" in run("play g.yaml --record g.yaml", status=2)


@pytest.mark.parametrize("word", ["a long way", "很长的路，"])
def test_a_long_line_of_the_story_wraps_under_its_indent(run, monkeypatch, word):
    monkeypatch.setenv("FORCE_COLOR", "1")
    write_game(f"play: [say: 'Round {{1}} begins.', say: '{' '.join([word] * 12)}']")
    lines = [line for line in run("play g.yaml").splitlines() if word[2:4] in line]
    wrapped = [line for line in lines if "\x1b" not in line]
    assert len(wrapped) == 2
    assert all(line.startswith("  ") and cell_len(line) <= 80 for line in wrapped)
