"""Graph convolutions."""

import torch
from torch import Tensor, nn


class GatedTreeConvolution(nn.Module):
    """h′_v = ReLU(Σ_u g_uv (W_K h_u + b_K)), with the gate g_uv = σ(v_K · h_u + d_K).

    The kind K of an edge is along an arc, against it, or a self-loop.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.message = nn.Linear(size, 3 * size)
        self.gate = nn.Linear(size, 3)

    def forward(self, words: Tensor, heads: Tensor) -> Tensor:
        """`words` is [B, N, D]. `heads` is [B, N], with -1 for the root and for padding."""
        messages = (
            self.message(words).unflatten(-1, (3, -1)) * self.gate(words).sigmoid()[..., None]
        )
        along, against, loop = messages.unbind(2)
        position = torch.arange(words.shape[1], device=words.device)
        arcs = (heads[..., None] == position).to(along.dtype)  # [B, dependent, head]
        return torch.relu(arcs @ along + arcs.transpose(1, 2) @ against + loop)


class SoftRelationConvolution(nn.Module):
    """A bidirectional GCN over spans whose relations are known only as probabilities r.

    forward_i = Σ_j Σ_k r_ij[k] (W_k h_j + b_k); backward uses r_ji and its own weights;
    h′ = h + W ReLU([forward ; backward]) + b.
    """

    def __init__(self, size: int, relation_types: int) -> None:
        super().__init__()
        self.message = nn.Linear(size, 2 * relation_types * size)
        self.update = nn.Linear(2 * size, size)

    def forward(self, spans: Tensor, relations: Tensor) -> Tensor:
        """`spans` is [B, K, D], and `relations` [B, K, K, types], with zeros for padding."""
        ahead, back = self.message(spans).unflatten(-1, (2, relations.shape[-1], -1)).unbind(2)
        relations = relations.to(ahead.dtype)
        forward = torch.einsum("bijk,bjkd->bid", relations, ahead)
        backward = torch.einsum("bjik,bjkd->bid", relations, back)
        return spans + self.update(torch.cat([forward, backward], dim=-1).relu())


class RelationalConvolution(nn.Module):
    """v′_i = ReLU(U v_i + Σ_k mean over neighbours j by relation k of U_k v_j).

    Each U_k is a mix of a few shared bases, as in Schlichtkrull et al.'s R-GCN, because a
    knowledge base has dozens of relations and most are rare.
    """

    def __init__(self, size: int, relation_types: int, bases: int) -> None:
        super().__init__()
        self.own = nn.Linear(size, size)
        self.bases = nn.Linear(size, bases * size, bias=False)
        self.mix = nn.Embedding(relation_types, bases)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        """`nodes` is [C, D], and `edges` [E, 3]: source, target, relation."""
        source, target, relation = edges.unbind(1)
        group = target * self.mix.num_embeddings + relation
        _, member, sizes = group.unique(return_inverse=True, return_counts=True)
        weights = self.mix(relation) / sizes[member, None]
        bases = self.bases(nodes).unflatten(-1, (self.mix.embedding_dim, nodes.shape[1]))
        own = self.own(nodes)
        messages = (bases[source] * weights[..., None]).sum(1).to(own.dtype)
        return own.index_add(0, target, messages).relu()
