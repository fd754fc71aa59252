"""Builds the wheel from the sdist, installs it outside the checkout, and runs every command.

The commands run in the C locale, from a folder with a space and Chinese in its name, where any
text that ruleengine reads or writes without naming an encoding is an error.
`--installed PYTHON` runs them on an installation that exists already.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import urllib.request
import venv
import zipfile
from pathlib import Path

from ruleengine.cli import COMMANDS
from ruleengine.programs import find_program

ROOT = Path(__file__).resolve().parent.parent
IN_THE_WHEEL = {
    "ruleengine": "ruleengine",
    "games": "ruleengine/_bundled/games",
    "schemas": "ruleengine/_bundled/schemas",
}
STRICT_ENCODINGS = """import warnings
warnings.filterwarnings("error", category=EncodingWarning, module="ruleengine")
"""
LAB = "--games 4 --seconds 1 --bots random --seed 1 --jobs 1 --engine interpreter"
# Each call, and words from its output.
CALLS = {
    "--version": "ruleengine ",
    "list --lang zh": "功夫刺猬",
    "new mine": "Wrote mine.yaml",
    "new longer --from pig": "Wrote longer.yaml",
    "new cards --from kungfu_hedgehog --workbook --lang zh": "cards.xlsx",
    "check mine.yaml cards.yaml wreckers_cove kungfu_king_high_honour --no-play": "cove: ok",
    # A generated book would have neither sentence, so these show that the written ones are found.
    "rules kungfu_hedgehog --lang zh": "猜下一張牌是什麼",
    "rules wreckers_cove": "Each player runs a band of wreckers",
    "rules kungfu_hedgehog --technical": "Stand-ins",
    "play kungfu_hedgehog --lang zh --bots random --seed 1 --record game.json": "功夫刺蝟",
    "replay game.json": "功夫刺蝟",
    "simulate kuhn_poker --games 20 --bots mcts:5 --jobs 2 --engine native": "native",
    "train kuhn_poker --seconds 0.2": "has learnt",
    "explore kuhn_poker": "30 ways",
    "test kungfu_hedgehog_pack_leader": " passed, 0 failed",
    "verify mine.yaml --games 5 --seed 1": "no error found",
    f"report kuhn_poker --lang zh --out report.html --csv games.csv {LAB}": "Kuhn",
    "play kuhn_poker --bots human --record people.json": "Kuhn",
    f"report kuhn_poker --records people.json {LAB}": "People, today",
    f"compare pig longer.yaml --set goal=10 --keep pig.run {LAB}": "8 games",
    f"sweep pig --vary goal=10,12 {LAB}": "goal",
    f"tune pig --vary goal=10..12 --target length<=80 --trials 2 --out tuned.yaml {LAB}": "goal",
    "export kuhn_poker --pdf kuhn.pdf": "4 cards",
    "export kuhn_poker --images faces --tts save": "index.csv",
}


def require(holds, message):
    if not holds:
        sys.exit(f"check_wheel: {message}")


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, **options)
    out, err = (text.decode("utf-8", "replace") for text in (done.stdout, done.stderr))
    is_clean = not done.returncode and "Traceback" not in err
    require(is_clean, f"{' '.join(map(str, command))} gave {done.returncode}\n{out}{err}")
    return out


def tracked(*paths):
    require(git := find_program("git"), "git is not installed")
    return set(output(git, "ls-files", "-z", *paths, cwd=ROOT).split("\0")) - {""}


def require_same(name, held, wanted):
    lacking, extra = sorted(wanted - held), sorted(held - wanted)
    require(held == wanted, f"the {name} lacks {lacking}, and has these untracked files: {extra}")


def build(folder):
    output(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    with tarfile.open(sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    require_same("sdist", held - {"PKG-INFO"}, tracked(":!.ci"))
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    wanted = {to + f.removeprefix(top) for top, to in IN_THE_WHEEL.items() for f in tracked(top)}
    require_same("wheel", held, wanted)
    return wheel


def install(wheel, folder):
    """The dependencies are borrowed from this Python. Its own ruleengine is not."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    python = Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"), "locale")
    return python


def check_commands(python, scratch):
    folder = scratch / "my 游戏"
    folder.mkdir()
    (scratch / "sitecustomize.py").write_text(STRICT_ENCODINGS, "ascii")
    environment = os.environ | {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONWARNDEFAULTENCODING": "1",
        "PYTHONPATH": str(scratch),
        "RULEENGINE_CACHE": str(folder / "cache"),
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    options = {"cwd": folder, "env": environment}
    home = output(python, "-c", "import ruleengine; print(ruleengine.__file__)", **options)
    require(str(ROOT) not in home, f"this is the checkout's own copy: {home}")
    untried = set(COMMANDS) - {call.split()[0] for call in CALLS} - {"serve"}
    require(not untried, f"add a call for {untried}")
    program = python.with_name("ruleengine")
    for call, words in CALLS.items():
        print(f"ruleengine {call}", flush=True)
        said = output(program, *call.split(), **options)
        require(words in said, f"`{call}` did not say `{words}`:\n{said}")
    require("<svg" in (folder / "report.html").read_text("utf-8"), "the report has no chart")
    check_serve(program, options)


def check_serve(program, options):
    call = [program, "serve", "kungfu_hedgehog", "--port", "0", "--tables", "tables", "--json"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(url):
        with direct.open(url, timeout=60) as reply:
            return reply.read().decode("utf-8")

    with subprocess.Popen(call, stdout=subprocess.PIPE, **options) as server:
        try:
            require(line := server.stdout.readline(), "`serve` did not start")
            links = json.loads(line)
            parts = re.findall(r'"(/static/[^"]+)"', fetch(links["host"]))
            require(parts, "the page names no script or style")
            for part in parts:
                require(fetch(f"http://127.0.0.1:{links['port']}{part}"), f"{part} is empty")
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--installed", type=Path, metavar="PYTHON")
    python = parser.parse_args().installed
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        python = python or install(build(scratch / "dist"), scratch / "environment")
        check_commands(python.absolute(), scratch)
    print(f"All {len(COMMANDS)} commands work outside the checkout.")


if __name__ == "__main__":
    main()
