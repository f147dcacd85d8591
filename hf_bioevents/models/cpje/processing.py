"""Between documents and CPJE's tensors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from ...text.document import Document
from ...text.syntax import Parse, Parser
from ...text.windows import Window, WordIndex
from ..processing import DocumentProcessor, pad, table
from .annotations import AnnotationBuilder
from .assembly import assemble
from .configuration import CPJEConfig
from .consistency import unify_entity_types
from .gold import GoldEncoder
from .graph import Edge, Graph, Node
from .mentions import GIVEN, TRIGGER
from .schema import UNKNOWN_TYPE, Schema, learn_schema


@dataclass(frozen=True, slots=True)
class Example:
    """A window with its given entities or, for training, with its gold graph and `tags`."""

    window: Window
    parse: Parse | None
    entities_given: bool
    entity_ids: list[str]  # of the given entities, which are the graph's first nodes
    graph: Graph
    tags: list[int] | None = None
    corpus: int = 0

    def __len__(self) -> int:
        return len(self.window.input_ids)


class CPJEProcessor(DocumentProcessor):
    config_class = CPJEConfig
    learn_schema = staticmethod(learn_schema)

    def __init__(self, config: Any, tokenizer: Any) -> None:
        super().__init__(config, tokenizer)
        self.schema = Schema(config.schema)

    @cached_property
    def parser(self) -> Parser:
        return Parser(self.config.stanza_language, self.config.stanza_package)

    def _parse(self, document: Document) -> tuple[list[Window], Sequence[Parse | None]]:
        windows = self.cut(document)
        if not self.config.needs_stanza:
            return windows, [None] * len(windows)
        return windows, self.parser.parse(document.text, [window.words for window in windows])

    def encode(self, document: Document) -> list[Example]:
        document = document.as_input()
        windows, parses = self._parse(document)
        examples = [
            Example(window, parse, not document.raw, [], Graph())
            for window, parse in zip(windows, parses, strict=True)
        ]
        index = WordIndex(windows)
        for entity in document.entities:
            if found := index.locate(entity.start, entity.end):
                window, first, last = found
                type_ = self.schema.entity_ids.get(entity.type, UNKNOWN_TYPE)
                examples[window].graph.nodes.append(Node(first, last, type_, GIVEN))
                examples[window].entity_ids.append(entity.id)
        self.warn_of_unknown_types(document, self.schema.entity_ids)
        return examples

    def encode_gold(
        self, document: Document, tally: Counter[str], corpus: int = 0
    ) -> list[Example]:
        windows, parses = self._parse(document)
        gold = GoldEncoder(document, windows, self.schema, self.config.max_entity_words, tally)
        parts = zip(windows, parses, gold.entity_ids, gold.graphs, gold.tags, strict=True)
        return [
            Example(window, parse, True, ids, graph, tags, corpus)
            for window, parse, ids, graph, tags in parts
        ]

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        batch: dict[str, Any] = self.collate_windows([example.window for example in examples])
        nodes = [(row, *node[:4]) for row, e in enumerate(examples) for node in e.graph.nodes]
        batch["nodes"] = table(nodes, 5)
        batch["entities_given"] = torch.tensor([example.entities_given for example in examples])
        if parses := [example.parse for example in examples if example.parse]:
            batch["pos_ids"] = pad([parse.tags for parse in parses])
            batch["heads"] = pad([parse.heads for parse in parses], -1)
        if examples[0].tags is not None:
            batch["labels"] = _labels(examples)
        return batch

    def unbatch(self, output: Any, size: int) -> list[Graph]:
        graphs = [Graph() for _ in range(size)]
        places = []
        for (row, *node), scores in zip(
            output.nodes.tolist(), output.node_scores.tolist(), strict=True
        ):
            places.append((graphs[row], len(graphs[row].nodes)))
            graphs[row].nodes.append(Node(*node, *scores))
        edges = zip(output.edges.tolist(), output.edge_scores.tolist(), strict=True)
        for (trigger, filler, role), scores in edges:
            graph, local = places[trigger]
            graph.edges.append(Edge(local, places[filler][1], role, *scores))
        siblings = zip(output.siblings.tolist(), output.sibling_scores.tolist(), strict=True)
        for (trigger, a, b), score in siblings:
            graph, local = places[trigger]
            graph.together[local, places[a][1], places[b][1]] = score
        return graphs

    def decode(
        self,
        document: Document,
        examples: Sequence[Example],
        predictions: Sequence[Graph],
        **options: Any,
    ) -> Document:
        """`threshold` overrides the config's `event_threshold`."""
        threshold = options.get("threshold", self.config.event_threshold)
        builder = AnnotationBuilder(
            document.as_input(), self.schema, self.config.modifier_threshold
        )
        for example, graph in zip(examples, predictions, strict=True):
            events = assemble(graph, self.schema, threshold, self.config.max_events_per_trigger)
            builder.add(example.window.words, example.entity_ids, graph, events)
        found = builder.document()
        return unify_entity_types(found) if self.config.unify_entity_types else found

    def reencode(self, document: Document, tally: Counter[str]) -> Document:
        """What a faultless model would predict: the gold, encoded and decoded again."""
        examples = self.encode_gold(document, tally)
        return self.decode(document, examples, [example.graph for example in examples])


def _labels(examples: Sequence[Example]) -> dict[str, Tensor]:
    edges, modifiers, siblings = [], [], []
    base = 0
    for example in examples:
        graph = example.graph
        loops = [
            Edge(index, index, 0, 1.0, node.negated, node.speculated)
            for index, node in enumerate(graph.nodes)
            if node.kind == TRIGGER
        ]
        for edge in graph.edges + loops:
            edges.append((base + edge.trigger, base + edge.filler, edge.role))
            modifiers.append((edge.negated, edge.speculated))
        for (trigger, a, b), together in graph.together.items():
            siblings.append((base + trigger, base + a, base + b, together))
        base += len(graph.nodes)
    return {
        "corpus": torch.tensor([example.corpus for example in examples]),
        "tags": pad([example.tags or [] for example in examples]),
        "edges": table(edges, 3),
        "modifiers": table(modifiers, 2, torch.float),
        "siblings": table(siblings, 4),
    }
