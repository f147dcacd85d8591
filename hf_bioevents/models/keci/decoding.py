"""From KECI's final guesses to entities and relations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from torch import Tensor

from ...knowledge.store import Concept
from ...text.dict_form import free_ids
from ...text.document import Document, Entity, Link, Relation
from .examples import Example
from .schema import Schema

Guess = tuple[int, float]  # a label and its chance

# Pairs that score less are never kept, whatever the threshold.
_LOWEST_SCORE = 0.01
_SENTINEL = -1


@dataclass(frozen=True, slots=True)
class Prediction:
    """By span: its likeliest type, and the candidate that it attended to most."""

    entities: dict[int, Guess]
    attended: dict[int, Guess] = field(default_factory=dict)
    relations: dict[tuple[int, int], Guess] = field(default_factory=dict)


def split_output(output: Any) -> list[Prediction]:
    kept = output.kept.tolist()

    def best(chances: Tensor, first_label: int) -> list[dict[int, Guess]]:
        scores, labels = chances.max(-1)
        rows = zip(kept, (labels + first_label).tolist(), scores.tolist(), strict=True)
        return [
            {span: (k, p) for span, k, p in zip(*row, strict=True) if span >= 0} for row in rows
        ]

    parts = [best(output.entities[..., 1:], 1)]
    if output.attention is not None:
        parts.append(best(output.attention, _SENTINEL))
    predictions = [Prediction(*row) for row in zip(*parts, strict=True)]
    scores, types = output.relations[..., 1:].max(-1)
    likely = scores > _LOWEST_SCORE
    found = likely.nonzero().tolist(), types[likely].tolist(), scores[likely].tolist()
    for (row, head, tail), type_, score in zip(*found, strict=True):
        predictions[row].relations[kept[row][head], kept[row][tail]] = type_ + 1, score
    return predictions


class Decoder:
    """Gathers the annotations of one document, window by window."""

    def __init__(
        self, document: Document, schema: Schema, config: Any, concepts: Sequence[Concept]
    ) -> None:
        self._input, self._schema, self._config, self._concepts = document, schema, config, concepts
        taken = {entity.id for entity in document.entities}
        self._entity_ids, self._relation_ids = free_ids("T", taken), free_ids("R", taken)
        self._entities = list(document.entities)
        self._relations: list[Relation] = []

    def add(self, example: Example, prediction: Prediction, threshold: float) -> None:
        on_span = self._add_entities(example, prediction) if self._input.raw else example.entities
        for (a, b), (type_, score) in sorted(prediction.relations.items()):
            if score < threshold or (self._config.symmetric and a > b):
                continue
            name = self._schema.relation_types[type_]
            for head, tail in product(on_span.get(a, ()), on_span.get(b, ())):
                if self._schema.allows(name, head.type, tail.type):
                    id_, (first, second) = next(self._relation_ids), self._schema.roles[name]
                    self._relations.append(
                        Relation(id_, name, head.id, tail.id, round(score, 6), first, second)
                    )

    def document(self) -> Document:
        entities, relations = tuple(self._entities), tuple(self._relations)
        return Document(self._input.text, self._input.id, entities, relations=relations)

    def _add_entities(self, example: Example, prediction: Prediction) -> dict[int, list[Entity]]:
        words, spans, on_span = example.window.words, list(example.spans), {}
        for span, (type_, score) in sorted(prediction.entities.items()):
            if score >= self._config.entity_threshold:
                start, end = words[spans[span][0]][0], words[spans[span][1]][1]
                entity = Entity(
                    next(self._entity_ids),
                    self._schema.entity_types[type_],
                    start,
                    end,
                    self._input.text[start:end],
                    given=False,
                    score=round(score, 6),
                    links=self._links(example, span, prediction),
                )
                on_span[span] = [entity]
                self._entities.append(entity)
        return on_span

    def _links(self, example: Example, span: int, prediction: Prediction) -> tuple[Link, ...]:
        candidate, weight = prediction.attended.get(span, (_SENTINEL, 1.0))
        if candidate == _SENTINEL:
            return ()
        concept = self._concepts[example.nodes[example.candidates[span][candidate]]]
        database, identifier = concept.id.split(":", 1) if ":" in concept.id else ("KB", concept.id)
        return (Link(database, identifier, concept.name, score=round(weight, 6)),)
