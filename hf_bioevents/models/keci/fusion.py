"""Steps 4 and 5 of the paper: the background graph's node vectors, and a span's use of them."""

import copy
from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn

from ...layers.graph import RelationalConvolution
from .spans import feed_forward

_DEFINITION_BATCH = 32


class DefinitionEncoder(nn.Module):
    """A frozen copy of the pretrained encoder, which reads each node's definition once."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = copy.deepcopy(encoder).requires_grad_(False).eval()
        self._known: dict[int, Tensor] = {}

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    @torch.no_grad()
    def forward(self, node_ids: Tensor, pieces: Tensor) -> Tensor:
        """The mean vector of each row of `pieces` [C, P], which is padded with -1."""
        ids, lengths = node_ids.tolist(), (pieces >= 0).sum(1).tolist()
        new = {id_: row for row, id_ in enumerate(ids) if id_ not in self._known}
        order = sorted(new.values(), key=lengths.__getitem__)
        for start in range(0, len(order), _DEFINITION_BATCH):
            rows = order[start : start + _DEFINITION_BATCH]
            batch = pieces[rows, : lengths[rows[-1]]]
            mask = batch >= 0
            states = self.encoder(input_ids=batch.clamp(min=0), attention_mask=mask.long())[0]
            means = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
            self._known.update(zip((ids[row] for row in rows), means.float().cpu(), strict=True))
        vectors = [self._known[id_] for id_ in ids]
        found = torch.stack(vectors) if ids else torch.zeros(0, self.encoder.config.hidden_size)
        return found.to(pieces.device)


class KnowledgeFusion(nn.Module):
    """A span attends over its candidates n_j and a sentinel c = FFNN(h), scored by FFNN([h ; ·]).

    A node starts as [graph embedding ; encoded definition], and a relational GCN updates it.
    """

    def __init__(self, config: Any, encoder: Any) -> None:
        super().__init__()
        size = config.span_size
        # Each relation, with that of a concept to its type, in both directions.
        relations = 2 * (1 + len(config.knowledge["relations"]))
        self.definitions = DefinitionEncoder(encoder)
        self.start = nn.Linear(config.graph_embedding_size + encoder.config.hidden_size, size)
        self.layers = nn.ModuleList(
            RelationalConvolution(size, relations, config.knowledge_bases)
            for _ in range(config.knowledge_layers)
        )
        self.project = nn.Sequential(nn.Linear(size, size), nn.LayerNorm(size))
        self.sentinel = feed_forward(size, size, size, config.dropout)
        self.score = feed_forward(2 * size, size, 1, 0.0)

    def forward(
        self, spans: Tensor, candidates: Tensor, graph: Mapping[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """f [B, K, H], and the weights [B, K, 1 + M], the sentinel's first.

        `candidates` [B, K, M] are rows of the graph's nodes, or -1.
        """
        definitions = self.definitions(graph["node_ids"], graph["node_definitions"])
        start = torch.cat([graph["node_vectors"], definitions], dim=-1)
        nodes = self.start(start.to(self.start.weight.dtype))
        for layer in self.layers:
            nodes = layer(nodes, graph["node_edges"])
        nodes = nn.functional.pad(self.project(nodes), (0, 0, 0, 1))  # A last row, for -1.

        options = torch.cat([self.sentinel(spans)[:, :, None], nodes[candidates]], dim=2)
        scores = self.score(torch.cat([spans[:, :, None].expand_as(options), options], dim=-1))
        absent = nn.functional.pad(candidates < 0, (1, 0))
        weights = scores[..., 0].masked_fill(absent, -torch.inf).softmax(-1)
        return (weights[..., None] * options).sum(2), weights
