"""What `report`, `compare`, `sweep` and `tune` share: their flags, their run and their output."""

from __future__ import annotations

import hashlib
import json
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ruleengine.cli import lab_outputs, streams
from ruleengine.cli.arguments import ENGINES, add_common, at_least, help_text
from ruleengine.cli.common import note, print_json, progress_bar
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import (
    msg,
    msg_in,
    plural,
    reason_of,
)

if TYPE_CHECKING:
    from ruleengine.lab.pages.blocks import Page
    from ruleengine.lab.planning.budget import Request
    from ruleengine.lab.playing.runs import Run
    from ruleengine.lab.playing.store import RunStore
    from ruleengine.lab.studies.sweep import GameSetup

_STEPS_IN_THE_BAR = 1000
_SECONDS_A_STOPPED_RUN_IS_KEPT = 30 * 24 * 3600
_CHANGE_NO_GAME = (
    "run",
    "jobs",
    "cluster",
    "out",
    "page",
    "csv",
    "json",
    "lang",
    "asked_lang",
    "afresh",
    "keep",
    "records",
    "more",
)


def add_flags(parser: ArgumentParser) -> None:
    add_common(parser)
    add = parser.add_argument
    add(
        "--seconds",
        type=at_least(1),
        default=60,
        metavar="S",
        help=help_text(msg("roughly, on two cores (60)")),
    )
    add(
        "--games",
        type=at_least(2),
        metavar="N",
        help=help_text(msg("games in each series, in place of a time")),
    )
    add(
        "--bots",
        metavar="B,...",
        help=help_text(msg("one for all seats, or one each (the best that fit the time)")),
    )
    add(
        "--max-answers",
        type=at_least(1),
        metavar="N",
        help=help_text(msg("cut a game off after this many")),
    )
    add("--csv", type=Path, metavar="FILE", help=help_text(msg("write a row for each game")))
    add(
        "--jobs",
        type=at_least(1),
        metavar="J",
        help=help_text(msg("processes to use (one for each core)")),
    )
    add(
        "--cluster", metavar="ADDRESS", help=help_text(msg("play on this Dask scheduler's workers"))
    )
    add("--engine", choices=ENGINES, default="auto", help=help_text(msg("see simulate")))
    add(
        "--keep",
        type=Path,
        metavar="FILE",
        help=help_text(msg("keep the games here, for a longer run to reuse")),
    )
    add(
        "--afresh", action="store_true", help=help_text(msg("do not resume a run that was stopped"))
    )


def request(arguments: Namespace) -> Request:
    """The budget that the flags ask for."""
    from ruleengine.lab.planning.budget import Request
    from ruleengine.program.limits import ANSWERS_PER_GAME

    if (arguments.max_answers or 0) > ANSWERS_PER_GAME:
        raise UsageError(msg("--max-answers can be at most {most:,}", most=ANSWERS_PER_GAME))
    return Request(arguments.seconds, arguments.games, arguments.bots, arguments.max_answers)


def rules(arguments: Namespace, game: str, more: Sequence[tuple[str, str]] = ()) -> GameSetup:
    """Reads a game file, with the flags' settings and any `more` options or cells."""
    from ruleengine.definition import read_game
    from ruleengine.lab.studies.sweep import GameSetup
    from ruleengine.language import with_cells

    settings = dict([*arguments.set, *more])
    document, options = with_cells(read_game(game), arguments.players, settings)
    return GameSetup(document, arguments.players, options, arguments.lang)


@contextmanager
def running(arguments: Namespace, studied: Sequence[GameSetup], page: Path | None) -> Iterator[Run]:
    """Opens the store and the workers, and gives the run that uses them.

    The games stay on disk until the block finishes, so a stopped command can be resumed.
    """
    from ruleengine.engine import fresh_seed
    from ruleengine.lab.playing.batches import processes
    from ruleengine.lab.playing.cluster import cluster
    from ruleengine.lab.playing.runs import Run
    from ruleengine.workers import usable_cores

    inputs = [file for each in studied for file in each.files]
    inputs += map(Path, getattr(arguments, "records", None) or ())
    lab_outputs.check(page, arguments.csv, arguments.keep, inputs)
    with ExitStack() as stack:
        store, scratch = _store(arguments, studied)
        stack.callback(store.close)
        if store.notice:
            note(store.notice)
        if store.seed is not None and arguments.seed in (None, store.seed):
            note(msg("Going on with the games that were saved for seed {seed}.", seed=store.seed))
        seeds = (seed for seed in (arguments.seed, store.seed, fresh_seed()) if seed is not None)
        store.seed = seed = next(seeds)
        jobs = arguments.jobs or usable_cores()
        workers = stack.enter_context(
            cluster(arguments.cluster) if arguments.cluster else processes(jobs)
        )
        run = Run(seed, store, workers, arguments.engine)
        try:
            yield run
        except lab_outputs.NotWritten as failure:
            if not (scratch or arguments.keep):
                raise
            raise UsageError(
                msg("the games are saved for the next try, but {failure}", failure=failure.args[0])
            ) from None
        except UsageError:
            if scratch and not run.total:
                stack.close()
                scratch.unlink(missing_ok=True)
            raise
    if scratch and not run.is_stopped and not streams.lost_output(sys.stdout):
        scratch.unlink(missing_ok=True)


@contextmanager
def showing_progress(run: Run) -> Iterator[None]:
    """Shows the run's progress bar during the block, and says when training first starts."""

    def announce(bots: int) -> None:
        note(plural("Training {n} bot by self-play.", "Training {n} bots by self-play.", bots))
        run.on_training = lambda bots: None

    with progress_bar(msg_in("progress", "Playing"), _STEPS_IN_THE_BAR) as progress:
        run.progress = lambda share: progress(int(share * _STEPS_IN_THE_BAR))
        run.on_training = announce
        yield


def _store(arguments: Namespace, studied: Sequence[GameSetup]) -> tuple[RunStore, Path | None]:
    """Opens `--keep`, or else a cache file named by a hash of the flags and the rules.

    Also returns the path to delete once the run is complete, if there is one.
    """
    from ruleengine.database import remove_database
    from ruleengine.document.nodes import plain
    from ruleengine.files import cache_folder
    from ruleengine.lab.playing.store import RunStore

    if arguments.keep:
        if arguments.afresh:
            raise UsageError(
                msg("--afresh would throw away the games in --keep: name another file")
            )
        return RunStore(arguments.keep), None
    flags = {name: value for name, value in vars(arguments).items() if name not in _CHANGE_NO_GAME}
    call = json.dumps([flags, [plain(each.document.root) for each in studied]], default=str)
    path = cache_folder() / "runs" / f"{hashlib.sha256(call.encode()).hexdigest()[:24]}.run"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for old in path.parent.glob("*.run"):
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _SECONDS_A_STOPPED_RUN_IS_KEPT:
                    remove_database(old)
        return RunStore(path, is_scratch=True, afresh=arguments.afresh), path
    except (OSError, UsageError) as failure:
        note(
            msg("This run cannot be resumed if it is stopped: {reason}.", reason=reason_of(failure))
        )
        return RunStore(), None


def finish(
    arguments: Namespace,
    run: Run,
    page: Page,
    file: Path | None,
    results: dict[str, Any],
    more_rows: Sequence[dict[str, object]] = (),
    outputs: lab_outputs.Outputs | None = None,
) -> int:
    """Writes the page and the CSV, prints the summary or the JSON, and returns the exit status.

    The status is 130 after Ctrl-C, 1 if a rule failed in any game, and otherwise 0. If a file
    cannot be written, it raises `NotWritten` last of all, so `running` keeps the games.
    """
    from ruleengine.cli.lab_summary import print_summary
    from ruleengine.lab.measuring.export import write_csv
    from ruleengine.lab.pages.rendering import html
    from ruleengine.native.engines import handed_back_notice

    outputs = outputs or lab_outputs.Outputs(is_complete=not run.is_stopped)
    if file:
        outputs.page(file, html(page))
    if arguments.csv:
        outputs.csv(arguments.csv, lambda out: write_csv(run, out, more_rows))
    if arguments.json:
        heading = {"seed": run.seed, "games": run.total, "complete": not run.is_stopped}
        everything = {**heading, "skill": run.skill, **results}
        print_json(json.loads(json.dumps(everything, default=asdict)))
    else:
        print_summary(page)
    sys.stdout.flush()
    if run.skill and run.skill.reason == "no_compiler":
        note(msg("Bots cannot be trained without C, so `{bots}` played.", bots=run.skill.bots))
    if run.handed_back:
        note(handed_back_notice(run.handed_back))
    if run.has_outdated_games:
        note(
            msg("Some saved games were not used: an earlier release read these rules differently.")
        )
    outputs.tell()
    return 130 if run.is_stopped else 1 if run.met_a_fault else 0
