"""Every command on Windows. Where a seed decides the result, it must be the same as on Linux."""

import json
import re
import urllib.request

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageStat
from systems import PATIENCE, windows_path
from websockets.sync.client import connect

from ruleengine.cli import COMMANDS

LAB = "--games 20 --bots random --seed 1 --engine interpreter"
# Each call, and words from its output.
SAME_TEXT = {
    "list --lang zh": "功夫刺猬",
    "check kungfu_hedgehog --no-play": "hedgehog: ok",
    "rules kungfu_hedgehog --lang zh": "猜下一張牌是什麼",
    "explore kuhn_poker": "30 ways",
    "test kungfu_hedgehog_pack_leader": " passed, 0 failed",
}
SAME_DATA = [
    f"simulate hearts {LAB} --jobs 2",
    f"sweep pig --vary goal=10,12 {LAB} --jobs 1",
    f"tune pig --vary goal=10..12 --target length<=80 --trials 2 --out 调好.yaml {LAB} --jobs 1",
]


def test_no_command_is_left_out():
    own = {name.split("_")[1] for name in globals() if name.startswith("test_")}
    assert set(COMMANDS) <= own | {call.split()[0] for call in (*SAME_TEXT, *SAME_DATA)}


@pytest.mark.parametrize("call", SAME_TEXT)
def test_same_text(windows, linux, call):
    said = windows(call)[0]
    assert SAME_TEXT[call] in said and said == linux(call)[0]


@pytest.mark.parametrize("call", SAME_DATA)
def test_same_data(windows, linux, call):
    assert windows.json(call) == linux.json(call)


def test_new_games_are_checked_by_a_wildcard(windows):
    windows("new 甲")
    windows("new 乙 --from kungfu_hedgehog --workbook --lang zh")
    assert (windows.folder / "乙.xlsx").exists()
    said = windows("check *.yaml --no-play")[0]
    assert "甲.yaml: ok" in said and "乙.yaml: ok" in said


def test_play_a_game_and_replay_it(windows, linux):
    call = "play kungfu_hedgehog --lang zh --bots random --seed 1 --record 一局.json"
    # Rich draws its lines one column shorter on Windows.
    assert windows(call)[0].replace("─", "") == linux(call)[0].replace("─", "")
    theirs, ours = (
        json.loads((each.folder / "一局.json").read_bytes()) for each in (windows, linux)
    )
    assert theirs["answers"] == ours["answers"] != []


def test_replay_what_a_person_typed(windows, linux):
    for system in (windows, linux):
        system("play kuhn_poker --bots human,random --seed 1 --record 我.json", typed="1\n1\n")
    assert json.loads((windows.folder / "我.json").read_bytes())["result"]
    assert windows("replay 我.json")[0] == linux("replay 我.json")[0]


def test_report_writes_a_page_and_a_csv(windows, linux):
    for system in (windows, linux):
        system(f"report kuhn_poker --lang zh --out 报告.html --csv 对局.csv {LAB} --jobs 2")
    assert "<svg" in (windows.folder / "报告.html").read_text("utf-8")
    assert (windows.folder / "对局.csv").read_bytes() == (linux.folder / "对局.csv").read_bytes()


def test_compare_keeps_its_games_for_either_system(windows, linux):
    call = f"compare pig short.yaml {LAB} --jobs 1 --keep 记录.run"
    for system in (windows, linux):
        (system.folder / "short.yaml").write_text("extends: pig\noptions: {goal: {default: 20}}\n")
    found = windows.json(call)
    assert found == linux.json(call)
    (windows.folder / "记录.run").write_bytes((linux.folder / "记录.run").read_bytes())
    assert windows.json(call) == linux.json(call)


def test_verify_searches_in_c(windows, linux):
    call = "verify kuhn_poker --games 1000 --seed 1"
    found = windows.json(call)
    assert found["ok"] and found["games"][0]["tried"]["native_games"] > 0
    assert found == linux.json(call)


def test_train_learns_the_same_policy(windows, linux):
    for system in (windows, linux):
        assert "has learnt" in system("train kuhn_poker --seconds 0.2 --seed 1")[0]
    call = "simulate kuhn_poker --games 200 --seed 1 --bots trained,trained:8 --engine native"
    assert windows.json(f"{call} --jobs 2") == linux.json(f"{call} --jobs 1")


def test_export_in_three_forms(windows, linux):
    for system in (windows, linux):
        system("export kuhn_poker --pdf 试玩.pdf --images 图 --tts 桌 --lang zh")

    def pages(system):
        document = pypdfium2.PdfDocument(system.folder / "试玩.pdf")
        return ["".join(page.get_textpage().get_text_range().split()) for page in document]

    assert pages(windows) == pages(linux) and re.search("[一-鿿]", pages(windows)[0])
    faces = sorted((linux.folder / "图").glob("*.png"))
    assert len(faces) >= 3
    for face in faces:
        pair = (Image.open(f).convert("L") for f in (face, windows.folder / "图" / face.name))
        assert ImageStat.Stat(ImageChops.difference(*pair)).mean[0] < 1
    (save,) = (windows.folder / "桌").glob("*.json")
    sheets = re.findall(r'"FaceURL": ?("[^"]+")', save.read_text("utf-8"))
    folder = windows_path(windows.folder / "桌")
    assert sheets and all(json.loads(s).replace("/", "\\").count(folder) == 1 for s in sheets)


def test_a_closed_pipe_keeps_the_status(windows):
    (windows.folder / "bad.yaml").write_text("format: 1\nplay: 3\n")
    for call, status in (("rules kungfu_king --technical", 0), ("check bad.yaml", 1)):
        with windows.start(*windows.program, *call.split()) as process:
            process.stdout.close()
            err = process.stderr.read()
        assert process.returncode == status and b"Error" not in err, err


def test_a_csv_that_is_open_elsewhere_is_refused_before_the_run(windows):
    call = [*f"report kuhn_poker --out r.html --csv open.csv {LAB}".split()]
    (windows.folder / "open.csv").write_text("mine")
    # Like Excel, it lets others only read the file.
    holding = (
        "from _winapi import *; CreateFile('open.csv', GENERIC_WRITE, 1, 0, OPEN_EXISTING, 0, 0)"
        "; print(flush=True); input()"
    )
    with windows.start(*windows.python, "-c", holding) as excel:
        assert excel.stdout.readline()
        out, err = windows.run(*windows.program, *call, status=2)
    assert not out and "open.csv" in err
    assert (windows.folder / "open.csv").read_text() == "mine"


def test_serve_a_page_and_play_a_move(windows):
    for ending in (".css", ".js"):
        key = rf"HKCR\{ending}"
        windows.run(windows.python[0], "reg", "add", key, "/v", "Content Type", "/d", "a/b", "/f")
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    call = "serve tic_tac_toe --bots human,mcts:5 --pace 0 --port 0 --tables 牌桌 --json"
    with windows.start(*windows.python, "-m", "ruleengine", *call.split()) as server:
        try:
            links = json.loads(server.stdout.readline() or pytest.fail(str(server.stderr.read())))
            page = direct.open(links["host"], timeout=PATIENCE).read().decode()
            kinds = {
                direct.open(f"http://127.0.0.1:{links['port']}{part}").headers.get_content_type()
                for part in re.findall(r'"(/static/[^"]+\.(?:css|js))"', page)
            }
            assert kinds == {"text/css", "text/javascript"}
            with connect(f"ws{links['seats'][0][4:]}/socket", proxy=None) as socket:

                def asked(answers):
                    while True:
                        table = json.loads(socket.recv(PATIENCE))
                        if table.get("ask") and len(table["scene"]["answers"]) == answers:
                            return table

                table = asked(9)
                key = table["scene"]["answers"][0]["key"]
                socket.send(json.dumps({"type": "answer", "ask": table["ask"], "key": key}))
                assert key not in [answer["key"] for answer in asked(7)["scene"]["answers"]]
        finally:
            server.kill()
        assert b"Traceback" not in server.stderr.read()
