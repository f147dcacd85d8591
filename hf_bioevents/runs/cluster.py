"""Shards on Dask distributed. The scheduler gives a lost worker's shards to another."""

import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import torch
from distributed import Client, KilledWorker, LocalCluster
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from ..text.errors import InputError
from . import worker
from .engines import ModelChoice
from .shards import Shard

_CONNECT_SECONDS = 20
_SHARDS_AHEAD = 3  # for each worker thread


class OnCluster:
    """Only this process reads the input and writes the output; only the workers load the model."""

    def __init__(self, client: Client, choice: ModelChoice) -> None:
        if choice.model and Path(choice.model).exists():
            choice = replace(choice, model=str(Path(choice.model).resolve()))
        self.client = client
        self.arguments = (choice, uuid4().hex)
        self.fingerprint: str = self._submit(worker.fingerprint).result()

    def annotate(self, shards: Iterable[Shard]) -> Iterator[Shard]:
        pending: deque[Any] = deque()
        warned: set[str] = set()

        def oldest() -> Shard:
            shard, messages = pending.popleft().result()
            for message in sorted(set(messages) - warned):
                warnings.warn(message, stacklevel=1)
            warned.update(messages)
            return shard

        for shard in shards:
            pending.append(self._submit(worker.annotate, self.fingerprint, shard))
            # Counted anew each time, because workers come and go.
            threads = sum(self.client.nthreads().values())
            while len(pending) > _SHARDS_AHEAD * max(threads, 1):
                yield oldest()
        while pending:
            yield oldest()

    def _submit(self, task: Callable[..., object], *arguments: object) -> Any:
        return self.client.submit(task, *self.arguments, *arguments, pure=False)


@contextmanager
def on_cluster(
    choice: ModelChoice, workers: int | None, scheduler: str | None, say: Callable[[str], None]
) -> Iterator[OnCluster]:
    """Start `workers` processes on this machine, or join the cluster of `scheduler`."""
    with ExitStack() as stack:
        target = scheduler or stack.enter_context(_local_cluster(workers or 1))
        try:
            client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {scheduler} ({error}); "
                "start one, and give its address as tcp://HOST:PORT."
            ) from None
        stack.callback(client.close)
        if scheduler and not client.nthreads():
            say(f"Waiting for a worker to join {scheduler}.")
        try:
            yield OnCluster(client, choice)
        except KilledWorker:
            raise InputError(
                "Several workers died on the same shard, most likely for lack of memory; "
                "give them more, or lower --batch-size, and run the command again."
            ) from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise InputError(
                "The Dask scheduler has gone; start it and run the command again."
            ) from None


def _local_cluster(workers: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=max(torch.get_num_threads() // workers, 1),
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        # Dask serves health checks even with no dashboard, by default on every interface.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        # Dask cannot spill a model, so a limit would only pause the worker for good.
        memory_limit=0,
        silence_logs=logging.ERROR,
    )
