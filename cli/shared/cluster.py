"""`--scheduler`: running a command's tasks on a Dask cluster."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import click

from fca.errors import InputError
from fca.extras import require

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CONNECT_SECONDS = 10

scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address."
)


class Workers(NamedTuple):
    executor: Executor | None
    n_jobs: int


@contextmanager
def workers(scheduler: str | None, n_jobs: int) -> Iterator[Workers]:
    """The cluster's executor and its number of threads; without a scheduler, no executor."""
    if scheduler is None:
        yield Workers(None, n_jobs)
        return
    distributed = require("distributed", "cluster", "--scheduler")
    warnings.filterwarnings("ignore", "Sending large graph")  # tasks carry their tables on purpose
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}; check the address.") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise InputError(f"The cluster at {scheduler} has no workers; start some first.")
        try:
            yield Workers(client.get_executor(pure=False), n_jobs if n_jobs > 0 else threads)
        except distributed.KilledWorker as error:
            raise InputError(
                f"One task killed several workers at {scheduler}; give them more memory."
            ) from error
