"""The tasks that run on a Dask worker, which loads the model once and keeps it."""

import threading
import warnings
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch
from distributed import get_worker

from ..text.errors import InputError
from .engines import ModelChoice
from .shards import Shard, annotate_shard

# A worker's threads take turns at its one model, which computes on all of their cores.
_TURN = threading.Lock()


def fingerprint(choice: ModelChoice, run: str) -> str:
    with _TURN:
        return str(_pipeline(choice, run).fingerprint)


def annotate(choice: ModelChoice, run: str, expected: str, shard: Shard) -> tuple[Shard, list[str]]:
    """The annotated shard, and the warnings that it gave."""
    with _TURN, warnings.catch_warnings(record=True) as caught:
        torch.set_num_threads(get_worker().state.nthreads)
        pipe = _pipeline(choice, run)
        if pipe.fingerprint != expected:
            raise InputError(
                f"The worker at {get_worker().address} has another model or backend than the "
                "others; give all the same --model files, and name a --backend."
            )
        result = annotate_shard(pipe, shard, choice.options)
    return result, [str(warning.message) for warning in caught]


@lru_cache(maxsize=1)
def _pipeline(choice: ModelChoice, run: str) -> Any:
    """`run` makes a worker that outlives a run read the model's files afresh for the next."""
    worker = get_worker()
    torch.set_num_threads(worker.state.nthreads)
    if choice.device == "cuda" and str(worker.name).isdecimal() and torch.cuda.is_available():
        choice = replace(choice, device=f"cuda:{int(worker.name) % torch.cuda.device_count()}")
    return choice.load()
