"""Steps 1 and 2 of the paper: span vectors, and the classifier of pairs of them.

Shapes: B windows, N words, S spans, K kept spans, H = `span_size`.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ...layers.words import DistanceEmbedding, RangePool


def pick(values: Tensor, indices: Tensor) -> Tensor:
    """[B, S, ...] at [B, K] -> [B, K, ...]."""
    return values[torch.arange(len(values), device=values.device)[:, None], indices]


def feed_forward(inputs: int, hidden: int, outputs: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden, outputs)
    )


class SpanEncoder(nn.Module):
    """s = FFNN([first ; last ; attention-weighted sum ; width embedding]).

    The FFNN's first layer is linear, so it is applied to each word once and not to each span.
    """

    def __init__(self, config: Any, word_size: int) -> None:
        super().__init__()
        self.project = nn.Linear(word_size, 3 * config.span_size)
        self.attention = nn.Linear(word_size, 1, bias=False)
        self.width = nn.Embedding(config.max_entity_words, config.span_size)
        self.output = nn.Linear(config.span_size, config.span_size)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """`spans` is [B, S, 2], the first and the last word. The result is [B, S, H]."""
        first, last = spans.unbind(-1)
        starts, ends, values = self.project(words).chunk(3, dim=-1)
        position = torch.arange(words.shape[1], device=words.device)
        inside = (first[..., None] <= position) & (position <= last[..., None])
        weights = torch.where(inside, self.attention(words).transpose(1, 2), -torch.inf).softmax(-1)
        width = self.width((last - first).clamp(max=self.width.num_embeddings - 1))
        return self.output(gelu(pick(starts, first) + pick(ends, last) + weights @ values + width))


class PairContext(nn.Module):
    """The distance between two spans, and the maximum over the words between them."""

    def __init__(self, word_size: int, size: int) -> None:
        super().__init__()
        self.words = nn.Linear(word_size, size)
        self.distance = DistanceEmbedding(size)

    def forward(self, words: Tensor, spans: Tensor) -> Tensor:
        """[B, K, 2] -> [B, K, K, size]."""
        first, last = spans.unbind(-1)
        start = torch.minimum(last[:, :, None], last[:, None]) + 1
        stop = torch.maximum(first[:, :, None], first[:, None])
        row = torch.arange(len(words), device=words.device)[:, None, None].expand_as(start)
        between = RangePool(self.words(words)).max(row.flatten(), start.flatten(), stop.flatten())
        distance = self.distance.embed(stop - start, first[:, None] - first[:, :, None])
        return between.view_as(distance) + distance


class PairClassifier(nn.Module):
    """Relation logits from [s_i ; s_j ; s_i ∘ s_j]: [B, K, D] -> [B, K, K, labels]."""

    def __init__(self, input_size: int, size: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.ends = nn.Linear(input_size, 2 * size)
        self.product = nn.Linear(input_size, size)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, labels)

    def forward(self, spans: Tensor, context: Tensor | float) -> Tensor:
        head, tail = self.ends(self.dropout(spans)).chunk(2, dim=-1)
        product = self.product(spans[:, :, None] * spans[:, None])
        return self.output(gelu(head[:, :, None] + tail[:, None] + product + context))
