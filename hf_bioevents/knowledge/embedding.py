"""A knowledge base as a numbered graph, and TransE vectors for its nodes."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn

from .store import KnowledgeBase

_HAS_TYPE = 0
_BATCH = 4096


class KnowledgeGraph:
    """Nodes are the concepts in order, then the semantic types.

    Relation 0 joins a concept to its type, and the others are `relations`, counted from 1.
    """

    def __init__(self, knowledge: KnowledgeBase) -> None:
        self.concepts = concepts = knowledge.concepts
        self._type_definitions = {type_.id: type_.definition for type_ in knowledge.types}
        used = {name for concept in concepts for name in concept.types}
        self.types = sorted(used | self._type_definitions.keys())
        self.relations = sorted({t.type for t in knowledge.relations + knowledge.type_relations})

        self._type_nodes = {name: node for node, name in enumerate(self.types, len(concepts))}
        concept_nodes = {concept.id: node for node, concept in enumerate(concepts)}
        relation_ids = {name: number for number, name in enumerate(self.relations, 1)}
        self._stated: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for nodes, triples in (
            (concept_nodes, knowledge.relations),
            (self._type_nodes, knowledge.type_relations),
        ):
            for triple in triples:
                edge = nodes[triple.tail], relation_ids[triple.type]
                self._stated[nodes[triple.head]].append(edge)

    def __len__(self) -> int:
        return len(self.concepts) + len(self.types)

    def types_of(self, node: int) -> list[int]:
        names = self.concepts[node].types if node < len(self.concepts) else ()
        return [self._type_nodes[name] for name in names]

    def type_numbers(self, concepts: Iterable[int]) -> list[int]:
        """The concepts' types, each once, counted from 1. Without any, [0]."""
        nodes = {node for concept in concepts for node in self.types_of(concept)}
        return sorted(node - len(self.concepts) + 1 for node in nodes) or [0]

    def edges_from(self, node: int) -> list[tuple[int, int]]:
        """The tail and the relation of each edge."""
        return [(tail, _HAS_TYPE) for tail in self.types_of(node)] + self._stated.get(node, [])

    def around(self, concepts: Iterable[int]) -> tuple[list[int], list[tuple[int, int, int]]]:
        """The concepts with their types, and the edges among these by their places in that list."""
        nodes = list(dict.fromkeys(concepts))
        nodes += dict.fromkeys(type_ for node in nodes[:] for type_ in self.types_of(node))
        place = {node: index for index, node in enumerate(nodes)}
        return nodes, [
            (place[head], place[tail], relation)
            for head in nodes
            for tail, relation in self.edges_from(head)
            if tail in place
        ]

    def describe(self, node: int) -> str:
        """The name, and the definition if there is one."""
        if node < len(self.concepts):
            name, definition = self.concepts[node].name, self.concepts[node].definition
        else:
            name = self.types[node - len(self.concepts)]
            definition = self._type_definitions.get(name)
        return f"{name}: {definition}" if definition else name


def train_transe(graph: KnowledgeGraph, size: int, epochs: int = 20) -> Tensor:
    """Unit vectors [nodes, size] such that head + relation lies near tail (Bordes et al. 2013).

    A node without edges gets zeros. The result depends on the graph alone.
    """
    rows = [(head, *edge) for head in range(len(graph)) for edge in graph.edges_from(head)]
    triples = torch.tensor(rows, dtype=torch.long).view(-1, 3)
    seeded = torch.Generator().manual_seed(0)
    nodes = nn.Parameter(torch.randn(len(graph), size, generator=seeded) / size**0.5)
    relations = nn.Parameter(torch.zeros(1 + len(graph.relations), size))
    optimizer = torch.optim.Adagrad([nodes, relations], lr=0.1)

    def vectors(indices: Tensor) -> Tensor:
        return nn.functional.normalize(nn.functional.embedding(indices, nodes, sparse=True), dim=-1)

    with torch.enable_grad(), torch.sparse.check_sparse_tensor_invariants(False):
        for _ in range(epochs if rows else 0):
            for batch in triples[torch.randperm(len(triples), generator=seeded)].split(_BATCH):
                head, tail, relation = batch.unbind(1)
                # Another triple's tail is a harder rival than a random node.
                rival = tail[torch.randperm(len(tail), generator=seeded)]
                moved = vectors(head) + relations[relation]
                near, far = ((moved - vectors(end)).norm(dim=-1) for end in (tail, rival))
                optimizer.zero_grad()
                (1 + near - far).relu().sum().backward()
                optimizer.step()
    connected = torch.zeros(len(graph), 1).index_fill(0, triples[:, :2].flatten(), 1)
    return nn.functional.normalize(nodes.detach(), dim=-1) * connected
