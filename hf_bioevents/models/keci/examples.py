"""A window as KECI reads it: its spans, their candidate concepts, and any gold."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...text.document import Document, Entity
from ...text.windows import Window, WordIndex
from .schema import Schema

WordSpan = tuple[int, int]


@dataclass(slots=True)
class Example:
    """A span is known by its index in `spans`, and `candidates` are places in `nodes`."""

    window: Window
    spans: dict[WordSpan, int]
    entities: dict[int, list[Entity]] = field(default_factory=dict)  # given or gold
    relations: dict[tuple[int, int], int] | None = None  # gold
    candidates: dict[int, list[int]] = field(default_factory=dict)
    hints: list[tuple[int, int, int]] = field(default_factory=list)  # first word, last, type
    nodes: list[int] = field(default_factory=list)
    edges: list[tuple[int, int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.window.input_ids)


def enumerate_spans(window: Window, max_words: int) -> dict[WordSpan, int]:
    count = len(window.words)
    spans = ((a, b) for a in range(count) for b in range(a, min(a + max_words, count)))
    return {span: index for index, span in enumerate(spans)}


def place_entities(
    examples: Sequence[Example], entities: Iterable[Entity]
) -> dict[str, tuple[int, int]]:
    """Put each entity on a span, a new one if it is long, and give its example and span by id."""
    index, places = WordIndex([example.window for example in examples]), {}
    for entity in entities:
        if found := index.locate(entity.start, entity.end):
            example = examples[found[0]]
            span = example.spans.setdefault(found[1:], len(example.spans))
            example.entities.setdefault(span, []).append(entity)
            places[entity.id] = found[0], span
    return places


def place_gold(
    examples: Sequence[Example],
    document: Document,
    schema: Schema,
    symmetric: bool,
    tally: Counter[str],
) -> None:
    tally.update(entities=len(document.entities), relations=len(document.relations))
    if document.events:
        tally["events: this model predicts none"] += len(document.events)
    sizes = [len(example.spans) for example in examples]
    places = place_entities(examples, (e for e in document.entities if e.type in schema.entity_ids))
    for entity in document.entities:
        if entity.id not in places:
            tally["entities: an unknown type, or no word in the span"] += 1
            continue
        number, span = places[entity.id]
        if span >= sizes[number]:
            tally["entities: longer than `max_entity_words`, so usable only when given"] += 1
        elif examples[number].entities[span][0] is not entity:
            tally["entities: on another's span, so usable only when given"] += 1

    labels: list[dict[tuple[int, int], int]] = [{} for _ in examples]
    for relation in document.relations:
        head, tail = places.get(relation.head), places.get(relation.tail)
        type_ = schema.relation_ids.get(relation.type)
        if head is None or tail is None or type_ is None:
            tally["relations: an unknown type, or an end that is no usable entity"] += 1
        elif head[0] != tail[0]:
            tally["relations: the ends lie in different sentences"] += 1
        elif labels[head[0]].setdefault((head[1], tail[1]), type_) != type_:
            tally["relations: the pair has another relation too"] += 1
        elif symmetric:
            labels[head[0]][tail[1], head[1]] = type_
    for example, relations in zip(examples, labels, strict=True):
        example.relations = relations
