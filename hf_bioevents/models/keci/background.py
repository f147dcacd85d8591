"""The knowledge that a KECI model carries: the base, its linker, and its nodes' graph vectors."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers.utils import cached_file

from ...knowledge.embedding import KnowledgeGraph, train_transe
from ...knowledge.linker import Linker
from ...knowledge.store import KnowledgeBase, read_knowledge, write_knowledge
from ...text.errors import InputError

_FOLDER = "knowledge"
_VECTORS = "vectors.safetensors"
_FILES = (
    "knowledge.json",
    "concepts.jsonl",
    "relations.jsonl",
    "types.jsonl",
    "type_relations.jsonl",
    _VECTORS,
)


class Background:
    def __init__(
        self, knowledge: KnowledgeBase, config: Any, vectors: Tensor | None = None
    ) -> None:
        """Without `vectors`, they are trained here."""
        self.knowledge = knowledge
        self.graph = KnowledgeGraph(knowledge)
        self.linker = Linker(knowledge.concepts, config.max_candidates)
        if vectors is None:
            vectors = train_transe(self.graph, config.graph_embedding_size).half()
        self.vectors = vectors

    @cached_property
    def summary(self) -> dict[str, Any]:
        """For the config: the numbering of nodes and relations that the weights depend on."""
        nodes = [concept.id for concept in self.graph.concepts] + self.graph.types
        digest = hashlib.sha256("\n".join(nodes).encode()).hexdigest()
        return {"digest": digest, "relations": self.graph.relations, "types": len(self.graph.types)}

    def save(self, model_folder: Path) -> None:
        write_knowledge(self.knowledge, model_folder / _FOLDER)
        save_file({"nodes": self.vectors}, model_folder / _FOLDER / _VECTORS)

    @classmethod
    def read(cls, name: str, config: Any, hub_options: Mapping[str, Any]) -> Self:
        """`name` is a model's folder or Hub id."""
        paths = [Path(cached_file(name, f"{_FOLDER}/{file}", **hub_options)) for file in _FILES]
        found = cls(read_knowledge(paths[0].parent), config, load_file(paths[-1])["nodes"])
        if found.summary != config.knowledge:
            raise InputError(
                f"{paths[0].parent} is not the knowledge base that the model was trained with; "
                "restore it, or train again."
            )
        return found
