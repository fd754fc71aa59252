"""Progress for work that is long enough to be worth telling even without a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ruleengine.cli.common import note, progress_bar
from ruleengine.i18n import Message, msg, msg_in

if TYPE_CHECKING:
    from ruleengine.bots.training import Training

_STEPS = 100


@contextmanager
def share_progress(label: Message) -> Iterator[Callable[[float], None]]:
    """Takes the share that is done. Without a terminal to draw on, it writes each quarter."""
    quarters = 0

    def show(share: float) -> None:
        nonlocal quarters
        draw(int(share * _STEPS))
        if int(4 * share) > quarters and not sys.stderr.isatty():
            quarters = int(4 * share)
            note(msg("{task}: {share:.0%}", task=label, share=quarters / 4))

    with progress_bar(label, _STEPS) as draw:
        yield show


@contextmanager
def training_progress(training: Training) -> Iterator[Callable[[float], None]]:
    note(
        msg(
            "The bot plays against itself for about {seconds:g} s. Ctrl-C stops it.",
            seconds=training.seconds,
        )
    )
    with share_progress(msg_in("progress", "Training")) as progress:
        yield progress
