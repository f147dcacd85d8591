"""An output layer for training on several corpora at once."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

_RULED_OUT = -1e4


class CorpusOutput(nn.Module):
    """logits = (W + W_c) x for corpus c, over just the labels that c uses.

    No label is mapped to another. Each corpus has its own layer W_c, and labels of the same name
    also share W, so that a small corpus gains from what a large one has seen.
    """

    def __init__(self, input_size: int, uses: Sequence[Sequence[bool]]) -> None:
        """`uses[c][k]` says whether corpus c has label k. Corpus 0 is the main one."""
        super().__init__()
        self.shared = nn.Linear(input_size, len(uses[0]))
        own = [nn.Linear(input_size, len(row)) for row in uses] if len(uses) > 1 else []
        self.own: Any = nn.ModuleList(own)
        self.uses = nn.Buffer(torch.tensor(uses, dtype=torch.bool))

    def forward(self, inputs: Tensor, corpus: Tensor | None = None) -> Tensor:
        """[R, ..., D] -> [R, ..., labels]. `corpus` is [R], or None for the main corpus."""
        if not self.own:
            return self.shared(inputs)
        weights = torch.stack([self.shared.weight + layer.weight for layer in self.own])
        biases = torch.stack([self.shared.bias + layer.bias for layer in self.own])
        biases = biases.masked_fill(~self.uses, _RULED_OUT)
        if corpus is None:
            return nn.functional.linear(inputs, weights[0], biases[0])
        logits = nn.functional.linear(inputs, weights.flatten(0, 1), biases.flatten())
        rows = torch.arange(len(corpus), device=corpus.device)
        return logits.unflatten(-1, biases.shape).movedim(-2, 1)[rows, corpus]
