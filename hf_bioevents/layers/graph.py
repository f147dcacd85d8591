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
