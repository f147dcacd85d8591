"""Steps 3 to 5 of the paper, and the attentions that it compares them with.

Shapes: R rows (a window under a question), N words, Q questions, U units, H = 2 × `gru_size`.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ...text.errors import InputError


class BilinearAttention(nn.Module):
    """out_t = Σ_k softmax_k(tanh(h_tᵀ W h_k + b)) h_k, over the places that `mask` keeps."""

    def __init__(self, size: int, bias: bool) -> None:
        super().__init__()
        self.weight = nn.Linear(size, size, bias=False)
        self.bias = nn.Embedding(1, 1) if bias else None

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        scores = states @ self.weight(states).transpose(1, 2)
        if self.bias is not None:
            scores = scores + self.bias.weight
        return scores.tanh().masked_fill(~mask[:, None], -torch.inf).softmax(-1).to(states) @ states


class PlainAttention(nn.Module):
    """Every attention takes h [R, N, H], each word's unit [R, N] and each row's question [R]."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.sentence = BilinearAttention(2 * config.gru_size, bias=False)

    def forward(self, states: Tensor, units: Tensor, question: Tensor) -> Tensor:
        return self.sentence(states, units >= 0)


class MultiHeadAttention(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        size, self._heads = 2 * config.gru_size, config.attention_heads
        if self._heads < 1 or size % self._heads:
            raise InputError(
                f"`attention_heads` must divide twice the `gru_size`, which is {size}."
            )
        self.project = nn.Linear(size, 3 * size)
        self.output = nn.Linear(size, size)

    def forward(self, states: Tensor, units: Tensor, question: Tensor) -> Tensor:
        parts = self.project(states).unflatten(-1, (3, self._heads, -1)).permute(2, 0, 3, 1, 4)
        mask = (units >= 0)[:, None, None]
        query, key, value = parts.unbind()
        mixed = nn.functional.scaled_dot_product_attention(query, key, value, attn_mask=mask)
        return self.output(mixed.transpose(1, 2).flatten(2))


class GatedAttention(PlainAttention):
    """cr = G ⊙ sh + (1 − G) ⊙ dh, with G = σ(W [sh ; dh] + b).

    sh attends over a window's words, and dh over the units of the question's whole section.
    """

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        size = 2 * config.gru_size
        self.document = BilinearAttention(size, bias=True)
        self.gate = nn.Linear(2 * size, size)

    def forward(self, states: Tensor, units: Tensor, question: Tensor) -> Tensor:
        within = super().forward(states, units, question)
        across = self.document(*unit_vectors(states, units, question))
        across = across[question[:, None], units.clamp(min=0)]
        gate = self.gate(torch.cat([within, across], dim=-1)).sigmoid()
        return gate * within + (1 - gate) * across


def unit_vectors(states: Tensor, units: Tensor, question: Tensor) -> tuple[Tensor, Tensor]:
    """[forward state at a unit's last word ; backward state at its first] [Q, U, H], and a mask."""
    padded = nn.functional.pad(units, (1, 1), value=-1)
    lasts, firsts = ((units >= 0) & (units != other) for other in (padded[:, 2:], padded[:, :-2]))
    ahead, back = states.chunk(2, dim=-1)
    places = question[:, None].expand_as(units)[firsts], units[firsts]
    mask = lasts.new_zeros(int(question.max()) + 1, int(units.max()) + 1)
    mask[places] = True
    vectors = states.new_zeros(*mask.shape, states.shape[-1])
    return vectors.index_put(places, torch.cat([ahead[lasts], back[firsts]], dim=-1)), mask


ATTENTION_CLASSES = {
    "plain": PlainAttention,
    "multi-head": MultiHeadAttention,
    "gated": GatedAttention,
}
