"""What annotates shards: a model in this process, or one on each worker of a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from transformers.utils.logging import set_tqdm_hook

from ..loading import load
from .shards import Shard, annotate_shard


@dataclass(frozen=True)
class ModelChoice:
    """All that a process needs to load the pipeline and call it."""

    model: str | None = None
    device: str | None = None
    backend: str = "auto"
    batch_size: int | None = None
    event_type: str | None = None
    task: str | None = None

    @property
    def options(self) -> dict[str, str]:
        options = {"event_type": self.event_type, "task": self.task}
        return {name: value for name, value in options.items() if value is not None}

    def load(self) -> Any:
        # Loading takes a moment and needs no bar. Downloads keep theirs.
        previous = set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
        try:
            pipe = load(
                self.model, device=self.device, backend=self.backend, batch_size=self.batch_size
            )
        finally:
            set_tqdm_hook(previous)
        # An option that the pipeline refuses must show before any output is touched.
        list(pipe.annotate([], **self.options))
        return pipe


class Engine(Protocol):
    fingerprint: str

    def annotate(self, shards: Iterable[Shard]) -> Iterator[Shard]:
        """The shards in order, with only a few of them in memory at a time."""


class InProcess:
    def __init__(self, choice: ModelChoice) -> None:
        self.pipe = choice.load()
        self.options = choice.options
        self.fingerprint: str = self.pipe.fingerprint

    def annotate(self, shards: Iterable[Shard]) -> Iterator[Shard]:
        return (annotate_shard(self.pipe, shard, self.options) for shard in shards)
