"""Encodes gold annotations as graphs, and counts what a graph cannot hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from ...text.document import Document, Event, inner_first
from ...text.windows import Window, WordIndex
from .graph import Edge, Graph, Node
from .mentions import FOUND, GIVEN, TRIGGER
from .schema import Schema

Place = tuple[int, int]  # window, node


class GoldEncoder:
    """After construction, `graphs` and `tags` hold each window's graph and BIO trigger tags."""

    def __init__(
        self,
        document: Document,
        windows: Sequence[Window],
        schema: Schema,
        max_entity_words: int,
        tally: Counter[str],
    ) -> None:
        self._schema, self._tally = schema, tally
        self._windows, self._index = windows, WordIndex(windows)
        self._places: dict[str, Place] = {}
        self.graphs = [Graph() for _ in windows]
        self.tags = [[0] * len(window.words) for window in windows]
        self.entity_ids: list[list[str]] = [[] for _ in windows]
        tally.update(entities=len(document.entities), events=len(document.events))
        if document.relations:
            tally["relations: this model predicts none"] += len(document.relations)
        self._add_entities(document, max_entity_words)
        self._add_triggers(document.events)
        self._add_edges(document.events)

    def _add_node(self, window: int, node: Node) -> Place:
        self.graphs[window].nodes.append(node)
        return window, len(self.graphs[window].nodes) - 1

    def _add_entities(self, document: Document, max_words: int) -> None:
        spans = set()
        for entity in sorted(document.entities, key=lambda entity: not entity.given):
            found = self._index.locate(entity.start, entity.end)
            if found is None or entity.type not in self._schema.entity_ids:
                why = "no word in the span" if found is None else "a type not seen in training"
                self._tally[f"entities: {why}"] += 1
                continue
            window, first, last = found
            if last - first >= max_words:
                self._tally[f"entities: over {max_words} words, so usable only when given"] += 1
            elif entity.fragments:
                self._tally["entities: discontinuous, so learnt with their gaps"] += 1
            elif found in spans:
                self._tally["entities: on another's span, so usable only when given"] += 1
            spans.add(found)
            node = Node(
                first, last, self._schema.entity_ids[entity.type], GIVEN if entity.given else FOUND
            )
            self._places[entity.id] = self._add_node(window, node)
            if entity.given:
                self.entity_ids[window].append(entity.id)

    def _add_triggers(self, events: Sequence[Event]) -> None:
        by_span = defaultdict(list)
        for event in events:
            found = self._index.locate(event.trigger.start, event.trigger.end)
            if found is None or event.type not in self._schema.event_ids:
                why = "no word in the trigger" if found is None else "a type not seen in training"
                self._tally[f"events: {why}"] += 1
            else:
                by_span[found].append(event)
        labels = self._schema.trigger_labels
        # Of overlapping triggers, BIO tags keep the shortest.
        for window, first, last in sorted(by_span, key=lambda span: (span[2] - span[1], span)):
            on_span = by_span[window, first, last]
            types = tuple(sorted({self._schema.event_ids[event.type] for event in on_span}))
            if any(self.tags[window][first : last + 1]):
                types = ()
            elif types not in labels:
                types = types[:1]
            if types:
                begin = 2 * labels.index(types) + 1
                self.tags[window][first : last + 1] = [begin] + [begin + 1] * (last - first)
            places = {t: self._add_node(window, Node(first, last, t, TRIGGER)) for t in types}
            for event in on_span:
                if place := places.get(self._schema.event_ids[event.type]):
                    self._places[event.id] = place
                else:
                    self._tally["events: the trigger overlaps another"] += 1

    def _add_edges(self, events: Sequence[Event]) -> None:
        """An event that loses an argument still teaches its trigger and its other arguments."""
        members: dict[Place, list[tuple[Event, set[int]]]] = defaultdict(list)
        roles: dict[Place, dict[int, int]] = defaultdict(dict)
        broken: set[str] = set()
        for event in inner_first(events):
            if (place := self._places.get(event.id)) is None:
                continue
            fillers, faults = set(), []
            for argument in event.arguments:
                role = self._schema.role_ids.get(argument.base_role)
                filler = self._places.get(argument.ref)
                if filler is None or argument.ref in broken:
                    faults.append("an argument is unusable itself")
                if filler is None:
                    continue
                if role is None:
                    faults.append("a role not seen in training")
                elif filler[0] != place[0]:
                    faults.append("an argument lies in another sentence")
                elif filler == place:
                    faults.append("an argument has the same trigger and type")
                elif roles[place].setdefault(filler[1], role) != role or filler[1] in fillers:
                    faults.append("one filler holds two roles")
                else:
                    fillers.add(filler[1])
            if faults:
                broken.add(event.id)
                self._tally[f"events: {faults[0]}"] += 1
            members[place].append((event, fillers))

        for (window, trigger), held in members.items():
            graph, role_of = self.graphs[window], roles[window, trigger]
            negated, speculated = _modifiers([event for event, _ in held])
            graph.nodes[trigger] = graph.nodes[trigger]._replace(
                negated=negated, speculated=speculated
            )
            for node, role in role_of.items():
                users = [event for event, fillers in held if node in fillers]
                graph.edges.append(Edge(trigger, node, role, 1.0, *_modifiers(users)))
            for a, b in combinations(sorted(role_of), 2):
                graph.together[trigger, a, b] = any({a, b} <= fillers for _, fillers in held)


def _modifiers(events: Sequence[Event]) -> tuple[float, float]:
    return fmean(e.negated for e in events), fmean(e.speculated for e in events)
