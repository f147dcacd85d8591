"""Each task's entity types, relation types and their combinations, learnt from its corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...text.document import Document
from ...text.errors import InputError
from ..signatures import learn_relation_types
from .variants import encoders_by_task

# The one class of binary labels, where a corpus has several relation types.
RELATED = "Related"

# A relation type, and whether its head is the later entity.
Label = tuple[str, bool]


def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
    learnt = []
    for name, documents in corpora.items():
        labels = set()
        for document in documents:
            span = {entity.id: (entity.start, entity.end) for entity in document.entities}
            between = (r for r in document.relations if r.head in span and r.tail in span)
            labels |= {(r.type, span[r.head] > span[r.tail]) for r in between}
        learnt.append(learn_relation_types(name, documents) | {"labels": sorted(map(list, labels))})
    return {"corpora": learnt}


@dataclass(frozen=True)
class Task:
    """`outputs` gives the place of each of its labels among its head's, where 0 is no relation."""

    name: str
    encoders: list[str]
    head: int
    outputs: dict[Label, int]
    roles: Mapping[str, list[str]]
    entity_types: frozenset[str]
    pairs: frozenset[frozenset[str]]

    def allows(self, one: str, other: str) -> bool:
        """Whether training related these entity types. An unknown one may pair with any."""
        return frozenset((one, other)) in self.pairs or not {one, other} <= self.entity_types


class Schema:
    def __init__(self, config: Any) -> None:
        corpora, self.binary = config.schema["corpora"], config.classes == "binary"
        readers = encoders_by_task(config.variant, len(corpora))
        corpora, pooled = corpora[: len(readers)], config.variant == "gem"
        own = [self._labels(corpus) for corpus in corpora]
        heads = [sorted({label for labels in own for label in labels})] if pooled else own
        self.head_sizes = [2 if self.binary else 1 + len(labels) for labels in heads]
        self.tasks = []
        for number, (corpus, labels) in enumerate(zip(corpora, own, strict=True)):
            head = 0 if pooled else number
            outputs = {
                label: 1 if self.binary else 1 + heads[head].index(label) for label in labels
            }
            pairs = frozenset(frozenset(signature[1:]) for signature in corpus["signatures"])
            roles = {} if self.binary else corpus["roles"]
            types = frozenset(corpus["entity_types"])
            self.tasks.append(
                Task(corpus["name"], readers[number], head, outputs, roles, types, pairs)
            )
        names = sorted({name for task in self.tasks for name in task.entity_types})
        # 0 is no entity, and 1 is one of an unknown type.
        self.entity_ids = {name: index for index, name in enumerate(names, 2)}

    def _labels(self, corpus: Mapping[str, Any]) -> list[Label]:
        if not self.binary:
            return [(type_, backward) for type_, backward in corpus["labels"]]
        first, *others = corpus["relation_types"]
        return [(RELATED if others else first, False)]

    def task_number(self, name: str | None) -> int:
        names = [task.name for task in self.tasks]
        if name is not None and name not in names:
            raise InputError(f"The model has no task {name!r}; choose from {', '.join(names)}.")
        return 0 if name is None else names.index(name)
