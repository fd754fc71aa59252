"""A server whose file is edited, whose bots dawdle, and which is killed."""

import contextlib
import signal
import sqlite3
import sys
import time

import psutil
import pytest
from cli_support import run
from web_support import ENVOYS, PATIENCE, Server, Tables, line_of

PLAYED = "A 0, B 0, A boast, B gamble, A 2, A north"
GATED_BOT = """\
import os, pathlib, time

HERE = pathlib.Path(__file__).parent

class Bot:
    def choose(self, seat):
        print("thinking")
        (HERE / "pid").write_text(str(os.getpid()))
        (HERE / "thinking").touch()
        while not (HERE / "gate").exists():
            time.sleep(0.02)
        if (HERE / "gate").read_text():
            raise SystemExit("no idea")
        return seat.actions[0]
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "envoys.yaml").write_text(ENVOYS, encoding="utf-8")
    (folder / "bot.py").write_text(GATED_BOT, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def server(home):
    game, folder = home / "envoys.yaml", home / "tables"
    with Server(game, "--bots", "human", folder=folder, fork=False) as running:
        yield running


@pytest.fixture
def tables(server):
    with contextlib.closing(Tables(server)) as opened:
        yield opened


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def save(home, table, text):
    """Waits until the table has heard of it. If the host is asked, the game is replayed."""

    def news(now):
        return now["edition"], now["notices"], now["host"]["offer"]

    before = news(table.host.synced())
    (home / "envoys.yaml").write_text(text, encoding="utf-8")
    if table.host.until(lambda now: news(now) != before)["host"]["offer"]:
        table.choose("replay")


def test_a_faulty_save_is_located_for_the_host_and_the_game_goes_on(home, tables):
    table = tables.new()
    table.play("A 0, B 0")
    save(home, table, ENVOYS.replace("p.gold += 1", "p.glod += 1"))
    (fault,) = table.host.table["host"]["faults"]
    assert (fault["line"], fault["hint"]) == (line_of("boast: p"), "did you mean `gold`?")
    table.play("A boast")
    assert table.page(0).table["notices"] == ["file_fault"]
    assert "glod" not in "".join(table.page(0).wire)
    save(home, table, ENVOYS.replace("p.gold += 1", "p.gold += 5"))
    assert (table.gold(), table.page(0).table["notices"]) == ([5, 0], [])
    save(home, table, ENVOYS)


def test_what_new_rules_do_not_allow_is_kept_and_comes_back(home, tables):
    table = tables.new(seed=987654321987)
    table.play(PLAYED)
    before = table.page(0).table["scene"]
    save(home, table, ENVOYS.replace("gamble:", "wager:"))
    assert (table.answers(), table.answers(kept=1)) == ("A 0, B 0, A boast", PLAYED)
    assert table.page(0).synced()["notices"] == ["parted"]
    assert "after 3 answers" not in "".join(table.page(0).wire + table.host.wire)
    assert table.everything()["parted"].startswith("after 3 answers")
    save(home, table, ENVOYS.replace("default: 2", "default: 1"))
    assert table.page(0).synced()["scene"]["result"]
    assert "987654321987" not in "".join(table.page(0).wire)
    save(home, table, ENVOYS)
    assert (table.answers(), table.page(0).synced()["scene"]) == (PLAYED, before)


def test_why_a_game_was_cut_short_is_still_told_after_a_restart(home, server, tables):
    table = tables.new()
    table.play(PLAYED)
    save(home, table, ENVOYS.replace("gamble:", "wager:"))
    why = table.everything()["parted"]
    server.kill()
    server.start()
    table = tables.at(table.links["host"])
    assert table.everything()["parted"] == why
    save(home, table, ENVOYS)
    assert (table.answers(), table.everything()["parted"]) == (PLAYED, None)


def test_playing_on_under_new_rules_leaves_the_old_game_kept(home, tables):
    table = tables.new()
    table.play(PLAYED)
    hand = table.page(0).table["scene"]["players"][0]["things"]
    more_cards = ENVOYS.replace("[{id: amber}", "[{id: agate, copies: 30}, {id: amber}")
    save(home, table, more_cards.replace("roll(6)", "6 // p.gold"))
    assert table.everything()["fault"]["line"] == line_of("gamble")
    table.play("B wait, A 2, A north")
    assert table.page(0).table["scene"]["players"][0]["things"] == hand
    save(home, table, ENVOYS)
    assert (table.answers(), table.answers(kept=1)) == (PLAYED.replace("gamble", "wait"), PLAYED)


def test_a_prompt_that_fails_is_shown_and_can_be_mended(home, tables):
    table = tables.new()
    save(home, table, ENVOYS.replace("How many errands?", "How many of {6 // p.gold}?"))
    assert table.page(0).until(lambda now: now["notices"])["notices"] == ["rule_fault"]
    assert table.everything()["fault"]["line"] == line_of("How many")
    table.host.synced()
    save(home, table, ENVOYS)
    table.play("A 0")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_move_that_cannot_be_saved_is_not_made(server, tables):
    table, process = tables.new(), psutil.Process(server.process.pid)
    page, usual = table.page(0), process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, usual[1]))
    reply = page.ask("answer", ask=page.table["ask"], key="1")
    process.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert (reply["reason"], table.answers(), len(page.wire)) == ("not_saved", "", 2)
    table.play("A 0")


def test_every_table_and_link_survives_being_killed(home, server, tables):
    first, second, links = tables.at(server.links["host"]), tables.new(rounds=3), server.links
    second.host.do("name", seat=1, name="李")
    second.play("A 1, B 0, A south")
    second.host.do("branch", at=0)
    second.play(PLAYED)
    first.page(1).answer("3")
    server.kill()
    seen, story = second.page(0).table, second.page(0).story
    (home / "envoys.yaml").write_text(f"# Edited meanwhile.\n{ENVOYS}", encoding="utf-8")
    assert server.start().links == links
    first, second = tables.at(links["host"]), tables.at(second.links["host"])
    assert (first.answers(), second.answers(kept=1)) == ("B 3", "A 1, B 0, A south")
    assert {**second.page(0).table, "story": None} == {**seen, "story": None}
    assert second.page(0).story == story
    second.play("A south, B 0, A boast")


def test_a_thinking_bot_blocks_nobody_and_ends_with_the_server(home, server, tables):
    earlier = tables.new()
    earlier.play("A 0, B 0, A boast")
    server.kill()
    (home / "envoys.yaml").write_text(ENVOYS.replace("+= 1", "+= 4"), encoding="utf-8")
    server.arguments += ["--bots", f"human,{home / 'bot.py'}:Bot"]
    slow = tables.at(server.start().links["host"])
    earlier = tables.at(earlier.links["host"])
    assert earlier.gold() == [1, 0]
    earlier.choose("replay")
    assert earlier.gold() == [4, 0]
    wait_until((home / "thinking").exists)
    slow.play("A 1, A north")
    other = tables.new(None, "greedy+never:blunder", seed=2, rounds=1)
    other.play("A 0, A wait")
    assert other.page(0).until(lambda now: now["seed"])["scene"]["result"]
    assert slow.answers() == "A 1, A north"

    (home / "draft").write_text("fail", encoding="utf-8")
    (home / "draft").replace(home / "gate")
    assert slow.page(0).until(lambda now: now["notices"])["notices"] == ["bot_fault"]
    assert "no idea" in slow.everything()["fault"]["message"]
    (home / "gate").write_text("", encoding="utf-8")
    slow.host.do("seat", seat=1, bot=slow.host.table["seats"][1]["bot"])
    slow.page(0).until(lambda now: now["ask"])
    for name in ("gate", "thinking"):
        (home / name).unlink()
    slow.play("A wait")
    wait_until((home / "thinking").exists)
    unseated = psutil.Process(int((home / "pid").read_text("utf-8")))
    bot = slow.host.table["seats"][1]["bot"]
    slow.host.do("seat", seat=1, bot=None)
    wait_until(lambda: not is_alive(unseated))
    (home / "thinking").unlink()
    slow.host.do("seat", seat=1, bot=bot)
    wait_until((home / "thinking").exists)
    psutil.Process(int((home / "pid").read_text("utf-8"))).kill()
    assert slow.page(0).until(lambda now: now["notices"])["notices"] == ["bot_fault"]
    assert "stopped" in slow.everything()["fault"]["message"]
    (home / "thinking").unlink()
    slow.host.do("seat", seat=1, bot=bot)
    wait_until((home / "thinking").exists)
    workers = psutil.Process(server.process.pid).children()
    server.kill()
    assert workers
    wait_until(lambda: not any(map(is_alive, workers)))
    server.start()


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_stops_it_quietly_and_a_newer_format_is_left_alone(home, server, tables):
    tables.new()
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(PATIENCE) == 0
    assert server.log.splitlines()[-1].startswith("Stopped.")
    file = server.folder / "envoys.tables"
    with contextlib.closing(sqlite3.connect(file)) as saved:
        saved.execute("PRAGMA user_version = 99")
    before, result = file.read_bytes(), run("serve", home / "envoys.yaml", "--tables", file.parent)
    assert (result.status, file.read_bytes()) == (2, before)
    assert "needs a newer ruleengine" in result.err
