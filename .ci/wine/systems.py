"""The same wheel on Linux and on Windows, as `.ci/windows` has installed it."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path, PureWindowsPath

HOME = Path(os.environ["RULEENGINE_WINE"])
PATIENCE = 1800
_TARGET = "x86_64-windows-gnu"
_USUAL = {"LANGUAGE": "en", "PYTHONDONTWRITEBYTECODE": ""}
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def windows_path(path):
    return str(PureWindowsPath("Z:", path))


class System:
    """Runs commands in `folder`, with every stream a pipe."""

    def __init__(self, folder, program, python, environment):
        self.folder, self.program, self.python = folder, program, python
        self.environment = os.environ | _USUAL | environment

    def start(self, *command, **environment):
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment | environment, **PIPES
        )

    def run(self, *command, status=0, typed="", **environment):
        """Its output and its error output, which must be UTF-8."""
        with self.start(*command, **environment) as process:
            try:
                streams = process.communicate(typed.encode(), PATIENCE)
            finally:
                process.kill()
        out, err = (stream.decode().replace("\r\n", "\n") for stream in streams)
        assert process.returncode == status and "Traceback" not in err, out + err
        return out, err

    def __call__(self, call, **options):
        return self.run(*self.program, *call.split(), **options)

    def json(self, call, **options):
        """The two systems' maths libraries differ in the last digit of an interval."""
        text = self(f"{call} --json", **options)[0]
        return without_times(json.loads(text, parse_float=lambda number: round(float(number), 9)))


def without_times(data):
    if isinstance(data, dict):
        return {key: without_times(value) for key, value in data.items() if "second" not in key}
    return list(map(without_times, data)) if isinstance(data, list) else data


def linux(folder, cache):
    program = [HOME / "linux/bin/ruleengine"]
    return System(folder, program, [sys.executable], {"RULEENGINE_CACHE": str(cache)})


def windows(folder, cache, compiler):
    wine = "/usr/lib/wine/wine64"  # Debian's `wine` prints advice about 32 bits.
    environment = {
        "RULEENGINE_CACHE": windows_path(cache),
        "PYTHONPATH": windows_path(Path(__file__).with_name("stand_in")),
        "ZIG_REQUESTS": windows_path(compiler.requests),
    }
    program, python = HOME / "windows/Scripts/ruleengine.exe", HOME / "windows/python.exe"
    return System(folder, [wine, program], [wine, python], environment)


class CrossCompiler:
    """Carries out the stand-in's calls with Linux's Zig. `calls` holds the arguments of each."""

    def __init__(self, requests):
        self.requests, self.calls = requests, []
        self.closed = threading.Event()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        while not self.closed.wait(0.05):
            for request in self.requests.glob("*.request"):
                folder, arguments = json.loads(request.read_text("ascii"))
                drive, *rest = PureWindowsPath(folder).parts
                folder = HOME.joinpath("prefix/dosdevices", drive[:2].lower(), *rest)
                self.calls.append(arguments)
                request.write_text(json.dumps(self._compile(folder, arguments)), "ascii")
                request.rename(request.with_suffix(".reply"))

    def _compile(self, folder, arguments):
        steps = [(folder, arguments)]
        if "-o" in arguments:
            # Linked apart, or Zig would spend minutes on its libraries for each set of `-m` flags.
            at = arguments.index("-o") + 1
            compiling = [*arguments[:at], "built.obj", *arguments[at + 1 :], "-c"]
            compiling.remove("-shared")
            linking = ["cc", "-O2", "-shared", "-o", folder / arguments[at], folder / "built.obj"]
            steps = [(folder, compiling), (HOME, linking)]
        for place, step in steps:
            command = [sys.executable, "-P", "-m", "ziglang", *step, "-target", _TARGET]
            try:
                done = subprocess.run(command, cwd=place, capture_output=True, text=True)
            except OSError as fault:  # The command that asked has ended, and its folder is gone.
                return 1, str(fault)
            if done.returncode:
                break
        return done.returncode, done.stdout + done.stderr
