"""Workers on a Dask cluster. Its scheduler hands a lost worker's batches to another."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import joined, msg
from ruleengine.lab.playing.batches import Workers

_PATIENCE = 10
"""Seconds to wait for the scheduler, and then for a first worker."""


def _version() -> str | None:
    from importlib import metadata

    try:
        return metadata.version("ruleengine")
    except metadata.PackageNotFoundError:
        return None


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise UsageError(msg('--cluster needs Dask: `pip install ".[cluster]"`')) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as failure:
        raise UsageError(
            msg(
                "no Dask scheduler answers at `{address}`: {reason}",
                address=address,
                reason=str(failure),
            )
        ) from None
    with client:
        _check_workers(client)
        try:
            yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()))
        except (dask.KilledWorker, CancelledError) as failure:
            lost = msg(
                "the cluster lost a batch ({reason}): give the same command to go on",
                reason=type(failure).__name__,
            )
            raise UsageError(lost) from None


def _check_workers(client: Any) -> None:
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        raise UsageError(msg("the cluster has no workers")) from None
    versions = client.run(_version, on_error="return")
    if odd := [worker for worker, version in versions.items() if version != _version()]:
        raise UsageError(
            msg(
                "install ruleengine {version} on these workers: {workers}",
                version=_version(),
                workers=joined(odd),
            )
        )
