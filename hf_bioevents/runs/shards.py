"""The unit of work: consecutive records that are annotated, saved and retried together."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..formats.inputs import InputFile, read_input
from ..formats.records import Record
from ..text.document import Document
from ..text.errors import InputError

# With the limit on records, this bounds a shard's memory and the work that a kill can lose.
SHARD_CHARACTERS = 250_000


class Item(NamedTuple):
    """A record, the name of its file, and the bytes of input read so far."""

    record: Record
    source: str
    position: int


@dataclass
class Shard:
    """`sources` names the file of each document, and `faults` has a line for each bad record."""

    documents: list[Document] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    position: int = 0

    @property
    def records(self) -> int:
        return len(self.documents) + len(self.faults)


def read_items(files: Sequence[InputFile], given_entities: bool) -> Iterator[Item]:
    before, warned = 0, False
    for file in files:
        for record, position in read_input(file, given_entities):
            if given_entities and not warned and isinstance(record, Document) and record.raw:
                warned = True
                warnings.warn(
                    f"{file.name}: no entities are given for {record.id}, so they are predicted, "
                    "there and wherever else none are given.",
                    stacklevel=1,
                )
            yield Item(record, file.name, before + position)
        before += file.path.stat().st_size


def cut_shards(items: Iterable[Item], size: int) -> Iterator[Shard]:
    shard, characters = Shard(), 0
    for record, source, position in items:
        shard.position = position
        if isinstance(record, Document):
            shard.documents.append(record)
            shard.sources.append(source)
            characters += len(record.text)
        else:
            shard.faults.append(str(record))
        if shard.records >= size or characters >= SHARD_CHARACTERS:
            yield shard
            shard, characters = Shard(), 0
    if shard.records:
        yield shard


def annotate_shard(pipe: Any, shard: Shard, options: dict[str, str]) -> Shard:
    """A document that the pipeline refuses becomes a fault, and the others go on."""
    result = replace(shard, documents=[], sources=[], faults=list(shard.faults))
    for document, source in zip(shard.documents, shard.sources, strict=True):
        try:
            pipe.check(document)
        except InputError as error:
            result.faults.append(f"{source}: {error}")
        else:
            result.documents.append(document)
            result.sources.append(source)
    return replace(result, documents=list(pipe.annotate(result.documents, **options)))
