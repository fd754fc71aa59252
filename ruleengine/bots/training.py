"""Which training a bot's name means, and where its policy is kept once it is trained."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ruleengine.bots.levels import level_of
from ruleengine.diagnostics import UsageError
from ruleengine.files import cache_folder, replacing_bytes
from ruleengine.i18n import msg
from ruleengine.native.recent import Identity, Recent
from ruleengine.program.ir.model import Program

if TYPE_CHECKING:  # The C back end is slow to import, and most commands need none of it.
    from ruleengine.native.learning.policy import Policy

DEFAULT_SECONDS = 30.0
DEFAULT_SEED = 1
FEWEST_SECONDS, MOST_SECONDS = 0.001, 36_000.0
_FILES_KEPT = 300
_POLICIES_REMEMBERED = 64
_PROGRAMS_REMEMBERED = 64
_TRAINING = re.compile(r"([0-9]{1,5}(?:\.[0-9]{1,3})?)s(?:\.([0-9]{1,20}))?")


class Training(NamedTuple):
    """With the rules, it decides the policy. Its seconds are counted in work, not by the clock."""

    seconds: float
    seed: int

    def __str__(self) -> str:
        return f"{self.seconds:.3f}".rstrip("0").rstrip(".") + f"s.{self.seed % 2**64}"

    @classmethod
    def parse(cls, text: str) -> Training | None:
        found = _TRAINING.fullmatch(text)
        if not found or not FEWEST_SECONDS <= float(found[1]) <= MOST_SECONDS:
            return None
        return cls(float(found[1]), int(found[2] or DEFAULT_SEED))


_policies: Recent[Policy] = Recent(_POLICIES_REMEMBERED)
_digests: Recent[str] = Recent(_PROGRAMS_REMEMBERED)


def training_of(name: str, program: Program) -> Training | None:
    """The training that a bot needs, if any. A game's own strategy named `trained` needs none."""
    part = next(filter(lambda part: is_trained(part, program), name.split("+")), None)
    if part is None:
        return None
    _, is_exact, text = part.strip().partition("@")
    if not is_exact:
        return usual_training(program)
    if training := Training.parse(text):
        return training
    raise UsageError(
        msg("in `{name}`, expected seconds and a seed after the @, such as `8s.3`", name=name)
    )


def exact_name(name: str, program: Program) -> str:
    """`trained` as `trained@30s.1`, which means the same bot on any machine."""
    return with_trained_part(
        name, program, lambda part: part if "@" in part else f"{part}@{usual_training(program)}"
    )


def with_trained_part(name: str, program: Program, other: Callable[[str], str]) -> str:
    """The bot's name, with what `other` gives in place of the part that needs a training."""
    parts = name.split("+")
    return "+".join(other(part.strip()) if is_trained(part, program) else part for part in parts)


def is_trained(part: str, program: Program) -> bool:
    """Whether one part of a bot's name, between its `+` signs, needs a training."""
    if level_of(part, program):
        return True
    is_strategy = any(strategy.name == part.strip() for strategy in program.strategies)
    return re.split("[:@]", part.strip())[0] == "trained" and not is_strategy


def usual_training(program: Program) -> Training:
    """The one that `train` last made for these rules, or else the default."""
    with suppress(OSError, ValueError):
        if chosen := Training.parse(_file(program, "usual").read_text("ascii")):
            return chosen
    return Training(DEFAULT_SECONDS, DEFAULT_SEED)


def choose_usual(program: Program, training: Training) -> None:
    """Raises `OSError` if the cache folder cannot be written to."""
    _write(_file(program, "usual"), str(training).encode("ascii"))


def is_ready(program: Program, training: Training) -> bool:
    return _kept(program, training) is not None


def policy_for(
    program: Program, training: Training, progress: Callable[[float], None] | None = None
) -> Policy:
    """From memory or the cache folder, or else trained now. Raises `Unavailable`."""
    from ruleengine.native.engines import arena_game
    from ruleengine.native.learning.self_play import train

    policy = _kept(program, training)
    if policy is None:
        exact = Training.parse(str(training)) or training
        policy = train(arena_game(program), *exact, progress)
        save(program, training, policy)
    adopt(program, training, policy)
    return policy


def save(program: Program, training: Training, policy: Policy) -> None:
    """Puts a policy in the cache folder, if that can be written to."""
    with suppress(OSError):
        _write(_file(program, str(training)), policy.weights)


def adopt(program: Program, training: Training, policy: Policy) -> None:
    """Keeps a policy in this process's memory, as the result of that training of that program."""
    _policies.put(_file(program, str(training)).name, policy)


def _kept(program: Program, training: Training) -> Policy | None:
    from ruleengine.native.learning.policy import Policy

    file = _file(program, str(training))
    if _policies.get(file.name) is None:
        with suppress(OSError):
            if (stored := Policy(file.read_bytes())).is_whole:
                adopt(program, training, stored)
                file.touch()
    return _policies.get(file.name)


def _file(program: Program, what: str) -> Path:
    from ruleengine.native.learning.self_play import recipe

    key = Identity(program)
    digest = _digests.get(key) or _digests.put(key, sha256(recipe(program)).hexdigest()[:24])
    return cache_folder() / "trained" / f"{digest}-{what}"


def _write(file: Path, content: bytes) -> None:
    """Also drops the policies that were used longest ago, but none that `train` made the usual."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing_bytes(file) as draft:
        draft.write(content)
    with suppress(OSError):
        chosen = {
            note.name.removesuffix("usual") + note.read_text("ascii", "replace")
            for note in file.parent.glob("*-usual")
        }
        others = (path for path in file.parent.glob("*-*s.*") if path.name not in chosen)
        for old in sorted(others, key=lambda path: path.stat().st_mtime)[:-_FILES_KEPT]:
            old.unlink()
