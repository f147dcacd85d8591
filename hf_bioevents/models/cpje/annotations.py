"""Turns the graphs and assembled events of a document's windows into annotations with ids."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from ...text.dict_form import free_ids
from ...text.document import Argument, Document, Entity, Event, Trigger
from ...text.segmentation import Span
from .assembly import Assembled
from .graph import Edge, Graph, Node
from .mentions import FOUND
from .schema import Schema


class AnnotationBuilder:
    def __init__(self, document: Document, schema: Schema, modifier_threshold: float) -> None:
        self._input, self._schema, self._modifier_threshold = document, schema, modifier_threshold
        taken = {entity.id for entity in document.entities}
        self._mention_ids, self._event_ids = free_ids("T", taken), free_ids("E", taken)
        self._entities = list(document.entities)
        self._events: list[Event] = []

    def add(
        self,
        words: Sequence[Span],
        given_ids: Sequence[str],
        graph: Graph,
        events: Sequence[Assembled],
    ) -> None:
        """Add one window. Its `events` come inner ones first."""

        def span(node: Node) -> tuple[int, int, str]:
            start, end = words[node.first][0], words[node.last][1]
            return start, end, self._input.text[start:end]

        entity_ids = dict(enumerate(given_ids))
        for index, node in enumerate(graph.nodes):
            if node.kind == FOUND:
                entity_ids[index] = id_ = next(self._mention_ids)
                type_ = self._schema.types[node.type]
                self._entities.append(Entity(id_, type_, *span(node), False, _round(node.score)))

        triggers = {
            index: Trigger(next(self._mention_ids), *span(graph.nodes[index]))
            for index in sorted({event.trigger for event in events})
        }
        # Ids follow the text and not the scores, which differ in their last digits between batches.
        places: dict[Assembled | None, tuple[object, ...]] = {None: ()}
        for event in events:
            fillers = ((edge.filler, places[inner]) for edge, inner in event.arguments)
            places[event] = (event.trigger, *fillers)
        ids = {event: next(self._event_ids) for event in sorted(events, key=places.__getitem__)}

        for event, id_ in ids.items():
            node = graph.nodes[event.trigger]
            arguments, seen = [], Counter[int]()
            for edge, inner in sorted(event.arguments, key=lambda argument: argument[0].role):
                seen[edge.role] += 1
                number = str(seen[edge.role]) if seen[edge.role] > 1 else ""
                ref = entity_ids[edge.filler] if inner is None else ids[inner]
                arguments.append(Argument(self._schema.roles[edge.role] + number, ref))
            cues: Sequence[Edge | Node] = [edge for edge, _ in event.arguments] or [node]
            self._events.append(
                Event(
                    id_,
                    self._schema.types[node.type],
                    triggers[event.trigger],
                    tuple(arguments),
                    negated=fmean(cue.negated for cue in cues) > self._modifier_threshold,
                    speculated=fmean(cue.speculated for cue in cues) > self._modifier_threshold,
                    score=_round(event.score),
                )
            )

    def document(self) -> Document:
        source = self._input
        return Document(source.text, source.id, tuple(self._entities), tuple(self._events))


def _round(score: float) -> float:
    return round(score, 6)
