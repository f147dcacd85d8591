"""KECI's settings. The defaults suit a small encoder."""

from typing import Any

from ..configuration import DocumentModelConfig


class KECIConfig(DocumentModelConfig):
    """docs/keci.md explains each setting."""

    model_type = "keci"

    # Of the knowledge base that the model was built with: its digest, relations and type count.
    knowledge: dict[str, Any] | None = None

    use_knowledge: bool = True
    use_knowledge_hints: bool = True
    use_span_gcn: bool = True
    use_pair_context: bool = True
    symmetric: bool = False

    span_size: int = 256
    max_entity_words: int = 10
    keep_ratio: float = 0.5
    span_gcn_layers: int = 2
    knowledge_layers: int = 3
    knowledge_bases: int = 4
    graph_embedding_size: int = 32
    max_candidates: int = 4
    max_definition_pieces: int = 48
    dropout: float = 0.2
    piece_dropout: float = 0.05

    entity_threshold: float = 0.5
    relation_threshold: float = 0.4

    def departures(self) -> list[str]:
        found = {
            "No knowledge base: context only.": not self.use_knowledge,
            "A dictionary linker in place of MetaMap.": self.use_knowledge,
            "The relational GCN's weights are mixes of shared bases.": self.use_knowledge,
            "The encoder's input also marks the linked spans with their semantic types.": (
                self.use_knowledge and self.use_knowledge_hints
            ),
            "The encoder's input also has each word's shape.": True,
            "No span GCN.": not self.use_span_gcn,
            "A pair also has its distance and the words between.": self.use_pair_context,
            "Spans are runs of words, not of word pieces.": True,
            "Training keeps gold spans through pruning.": True,
            "Training has no first epoch on entities alone.": True,
        }
        return [departure for departure, applies in found.items() if applies]
