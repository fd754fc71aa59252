"""The generated C as Windows libraries, their cache, and the processes around them."""

import shutil

import pytest
from systems import HOME, windows_path

NATIVE = "--seed 1 --engine native --jobs 1"
RULES = """\
format: 1
name: Deep
players: 2
grids: {cell: {columns: 26, rows: 26}}
state: {x: 0, cell.wet: false}
functions:
  flood(c): [c.wet = true, x += 1, flood(n) for n in c.adjacent if not n.wet]
  down(n): 0 if n == 0 else 1 + down(n - 1)
%s
play:
  - %s
score: x
endings: {over: {rank: [most: x]}}
"""


@pytest.mark.parametrize(
    "call",
    [
        "kungfu_hedgehog --games 300 --bots random",
        "reversi --games 50 --bots random",  # Its bit boards need all 64 bits.
        "kuhn_poker --games 50 --bots mcts:20,greedy",
    ],
)
def test_c_plays_as_on_linux(windows, linux, call):
    found = windows.json(f"simulate {call} {NATIVE}")
    assert found["engine"] == "native" and found == linux.json(f"simulate {call} {NATIVE}")


def test_a_profile_reads_the_running_line(windows):
    assert "pig.yaml:" in windows(f"simulate pig --games 10 --profile {NATIVE}")[0]


def test_the_deepest_recursion_fits_on_the_stack(windows):
    (windows.folder / "deep.yaml").write_text(RULES % ("", "flood(a1)\n  - x += down(x + 1300)"))
    for engine in ("native", "interpreter"):
        found = windows.json(f"simulate deep.yaml --games 1 --seed 1 --engine {engine}")
        assert (found["seats"][0]["mean_score"], found["handed_back"]) == (676 + 1976, 0)


def test_lists_that_would_overflow_the_stack_go_to_the_interpreter(windows, linux):
    """Each of 12 nested calls holds 240 KB. That fits on Linux."""
    lists = ", ".join(f"let {name} = [k + n for k in 1..20000]" for name in "abc")
    total = "sum(a) % 7 + sum(b) % 7 + sum(c) % 7"
    functions = [f"  f{n}(n): [{lists}, 'return f{n + 1}(n + 1) + {total}']" for n in range(12)]
    functions = "\n".join([*functions, "  f12(n): n"]).replace("let", "'let").replace("0]", "0]'")
    for system in (windows, linux):
        (system.folder / "long.yaml").write_text(RULES % (functions, "x = f0(x)"))
    found, expected = (s.json(f"simulate long.yaml --games 1 {NATIVE}") for s in (windows, linux))
    assert (found["handed_back"], expected["handed_back"]) == (1, 0)
    assert found["seats"] == expected["seats"]


def test_a_rule_that_fails_in_c_is_reported(windows, linux):
    for system in (windows, linux):
        (system.folder / "zero.yaml").write_text(RULES % ("", "x = 1 % down(x)"))
    call = f"simulate zero.yaml --games 3 {NATIVE}"
    said = windows(call, status=1)[1]
    assert "zero.yaml:11" in said and said == linux(call, status=1)[1]


def test_a_loaded_library_stays_and_does_not_stop_the_others_being_dropped(windows, tmp_path):
    code = """if True:
        import ctypes, os
        from ruleengine.files import cache_folder
        from ruleengine.native import cache
        source = "__declspec(dllexport) int answer(void) { return %d; }"
        first = cache.load(source % 1)
        os.utime(first._name, (0, 0))
        unused = cache_folder() / ("0" * 24 + "-" + "0" * 24 + ".dll")
        unused.write_bytes(b"")
        cache.ENTRIES_KEPT = 1
        second = cache.load(source % 2)
        # As when two processes race, and the other one has loaded the entry already.
        again = cache._compiled(cache_folder(), cache._key(source % 2), source % 2, ())
        print(first.answer(), second.answer(), again.answer(), unused.exists())
        print(*{entry.suffix for entry in cache_folder().iterdir()})
    """
    said = windows.run(*windows.python, "-c", code, RULEENGINE_CACHE=windows_path(tmp_path / "c"))
    assert said[0] == "1 2 2 False\n.dll\n"


def test_a_broken_compiler_costs_one_line_and_is_not_tried_again(windows, compiler, tmp_path):
    broken = {
        "RULEENGINE_CACHE": windows_path(tmp_path / "c"),
        "RULEENGINE_CFLAGS": "-no-such-flag",
    }
    call = "simulate pig --games 3000 --seed 1 --jobs 1 --json"
    assert '"interpreter"' in windows(call, **broken)[0]
    calls = len(compiler.calls)
    out, err = windows(call, **broken)
    assert '"interpreter"' in out and len(compiler.calls) == calls
    assert err.startswith("Using the interpreter") and len(err.splitlines()) == 1


def test_a_plain_install_has_zig(windows):
    code = "from ruleengine.native.compilers import compilers; print(*next(compilers())[1:])"
    assert windows.run(*windows.python, "-c", code, PYTHONPATH="")[0] == "-P -m ziglang cc\n"
    assert (HOME / "windows/Lib/site-packages/ziglang/zig.exe").exists()


def test_nothing_in_the_games_folder_is_run(windows, tmp_path):
    mark = "open('ran', 'w')\n"
    for name in ("ziglang.py", "yaml.py", "random.py"):
        (windows.folder / name).write_text(mark)
    for name in ("cc.bat", "gcc.cmd"):
        (windows.folder / name).write_text(f"echo > {windows_path(tmp_path)}\\ran\n")
    shutil.copy(HOME / "windows/python.exe", windows.folder / "clang.exe")
    own = {"RULEENGINE_CACHE": windows_path(tmp_path / "c")}
    call = [*windows.python, "-m", "ruleengine", "simulate", "--engine", "native"]
    assert "native" in windows.run(*call, "pig", "--games", "9", "--jobs", "2", **own)[0]
    for name in ("cc", "clang"):
        err = windows.run(*call, "kuhn_poker", status=2, RULEENGINE_CC=name, **own)[1]
        assert "there is no C compiler" in err
    assert not list(tmp_path.rglob("ran"))


def test_a_background_job_may_import_numpy_and_is_stopped_cleanly(windows):
    (windows.folder / "job.py").write_text(
        "import subprocess, sys, tempfile\n"
        "def job(tell):\n"
        "    import numpy\n"
        "    with tempfile.TemporaryDirectory(dir='.'):\n"
        "        waiting = [sys.executable, '-c', 'import time; time.sleep(600)']\n"
        "        with subprocess.Popen(waiting, stdout=subprocess.PIPE) as child:\n"
        "            tell(int(numpy.arange(4).sum()))\n"
        "            child.stdout.read()\n"
    )
    code = (
        "import job; from ruleengine.background import Background\n"
        "work = Background(job.job); news = work.results(); print(next(news)); work.stop()"
    )
    out, _ = windows.run(*windows.python, "-B", "-c", code, PYTHONPATH=windows_path(windows.folder))
    assert out == "6\n" and not list(windows.folder.glob("tmp*"))
