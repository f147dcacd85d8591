"""Between documents and KECI's tensors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ...text.document import Document
from ..processing import DocumentProcessor, pad, table
from .background import Background
from .configuration import KECIConfig
from .decoding import Decoder, Prediction, split_output
from .examples import Example, enumerate_spans, place_entities, place_gold
from .schema import Schema, learn_schema


class KECIProcessor(DocumentProcessor):
    config_class = KECIConfig
    learn_schema = staticmethod(learn_schema)

    def __init__(self, config: Any, tokenizer: Any) -> None:
        super().__init__(config, tokenizer)
        self.schema = Schema(config.schema, config.symmetric)
        self.background: Background | None = None
        self._definition = lru_cache(maxsize=1 << 15)(self._tokenize_definition)

    def read_own_files(self, name: str, hub_options: Mapping[str, Any]) -> None:
        if self.config.use_knowledge:
            self.background = Background.read(name, self.config, hub_options)

    def save_pretrained(self, folder: str | Path) -> None:
        super().save_pretrained(folder)
        if self.background:
            self.background.save(Path(folder))

    def encode(self, document: Document) -> list[Example]:
        document = document.as_input()
        self.warn_of_unknown_types(document, self.schema.entity_ids)
        examples = self._examples(document)
        place_entities(examples, document.entities)
        return examples

    def encode_gold(
        self, document: Document, tally: Counter[str], corpus: int = 0
    ) -> list[Example]:
        examples = self._examples(document)
        place_gold(examples, document, self.schema, self.config.symmetric, tally)
        return examples

    def _examples(self, document: Document) -> list[Example]:
        most = self.config.max_entity_words
        examples = [Example(window, enumerate_spans(window, most)) for window in self.cut(document)]
        if self.background:
            linker, graph = self.background.linker, self.background.graph
            defined = linker.abbreviations(document.text)
            for example in examples:
                found = linker.link(document.text, example.window.words, most, defined)
                example.nodes, example.edges = graph.around(c for cs in found.values() for c in cs)
                place = {node: index for index, node in enumerate(example.nodes)}
                for span, concepts in found.items():
                    example.candidates[example.spans[span]] = [place[c] for c in concepts]
                    example.hints += [(*span, type_) for type_ in graph.type_numbers(concepts)]
        return examples

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        batch: dict[str, Any] = self.collate_windows([example.window for example in examples])
        ends = [pad([[span[side] for span in e.spans] for e in examples]) for side in (0, 1)]
        batch["spans"] = torch.stack(ends, dim=-1)
        batch["span_states"] = pad(
            [[1 + (span in e.entities) for span in range(len(e.spans))] for e in examples]
        )
        if self.background:
            batch |= self._collate_graph(self.background, examples, batch["span_states"].shape)
        if examples[0].relations is not None:
            entities, relations = torch.zeros_like(batch["span_states"]), []
            for row, example in enumerate(examples):
                for span, on_span in example.entities.items():
                    entities[row, span] = self.schema.entity_ids[on_span[0].type]
                relations += [(row, *pair, t) for pair, t in (example.relations or {}).items()]
            batch["labels"] = {"entities": entities, "relations": table(relations, 4)}
        return batch

    def _collate_graph(
        self, background: Background, examples: Sequence[Example], shape: torch.Size
    ) -> dict[str, Tensor]:
        """Each window keeps a graph of its own, so its result does not depend on the others."""
        candidates = torch.full((*shape, self.config.max_candidates), -1).numpy()
        nodes: list[int] = []
        edges = []
        for row, example in enumerate(examples):
            base = len(nodes)
            nodes += example.nodes
            for span, places in example.candidates.items():
                candidates[row, span, : len(places)] = [base + place for place in places]
            for head, tail, relation in example.edges:
                edges.append((base + head, base + tail, 2 * relation))
                edges.append((base + tail, base + head, 2 * relation + 1))
        node_ids = torch.tensor(nodes, dtype=torch.long)
        return {
            "candidates": torch.from_numpy(candidates),
            "hints": table([(row, *h) for row, e in enumerate(examples) for h in e.hints], 4),
            "node_ids": node_ids,
            "node_vectors": background.vectors[node_ids].float(),
            "node_definitions": pad([self._definition(background, node) for node in nodes], -1),
            "node_edges": table(edges, 3),
        }

    def _tokenize_definition(self, background: Background, node: int) -> list[int]:
        return self.cutter.opening(
            background.graph.describe(node), self.config.max_definition_pieces
        )

    def unbatch(self, output: Any, size: int) -> list[Prediction]:
        return split_output(output)

    def decode(
        self,
        document: Document,
        examples: Sequence[Example],
        predictions: Sequence[Prediction],
        **options: Any,
    ) -> Document:
        """`threshold` overrides the config's `relation_threshold`."""
        concepts = self.background.graph.concepts if self.background else ()
        decoder = Decoder(document.as_input(), self.schema, self.config, concepts)
        for example, prediction in zip(examples, predictions, strict=True):
            decoder.add(
                example, prediction, options.get("threshold", self.config.relation_threshold)
            )
        return decoder.document()
