"""Between word pieces, words and spans of words.

Shapes: B windows, P pieces, N words, M spans, D features.
"""

import torch
from torch import Tensor, nn


def pool_words(pieces: Tensor, word_ids: Tensor, word_count: int) -> Tensor:
    """The mean of each word's pieces: [B, P, D] -> [B, N, D]."""
    members = word_ids[:, None, :] == torch.arange(word_count, device=pieces.device)[:, None]
    weights = members / members.sum(-1, keepdim=True).clamp(min=1)
    return weights.to(pieces.dtype) @ pieces


def spread_words(words: Tensor, word_ids: Tensor) -> Tensor:
    """Each piece gets its word's vector, and special pieces get zero: [B, N, D] -> [B, P, D]."""
    rows = torch.arange(len(words), device=words.device)[:, None]
    return words[rows, word_ids.clamp(min=0)] * (word_ids >= 0)[..., None]


def running_sums(words: Tensor) -> Tensor:
    """[B, N, D] -> [B, N + 1, D], where row k is the sum of the first k words."""
    return nn.functional.pad(words.float().cumsum(1), (0, 0, 1, 0))


class RangePool:
    """Mean and maximum over many ranges of words, each in constant time.

    A range is [start, stop) in the window `row`, all [M]. An empty range gives zero.
    """

    def __init__(self, words: Tensor) -> None:
        self._words = words

    def mean(self, row: Tensor, start: Tensor, stop: Tensor) -> Tensor:
        sums = running_sums(self._words)
        stop = torch.maximum(start, stop)
        means = (sums[row, stop] - sums[row, start]) / (stop - start).clamp(min=1)[:, None]
        return means.to(self._words.dtype)

    def max(self, row: Tensor, start: Tensor, stop: Tensor) -> Tensor:
        """A sparse table: level j holds the maximum of the 2^j words from each position."""
        count = self._words.shape[1]
        levels = [self._words]
        for level in range(count.bit_length() - 1):
            levels.append(torch.maximum(levels[-1], levels[-1].roll(-(1 << level), dims=1)))
        table = torch.stack(levels)
        size = (stop - start).clamp(min=1)
        powers = 2 ** torch.arange(1, len(levels), device=size.device)
        height = (size[:, None] >= powers).sum(-1)
        left = table[height, row, start.clamp(max=count - 1)]
        right = table[height, row, (stop - 2**height).clamp(min=0)]
        return torch.maximum(left, right) * (stop > start)[:, None]


class DistanceEmbedding(nn.Embedding):
    """The direction from one span to another, and roughly how many words lie between them."""

    STEPS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36)

    def __init__(self, size: int) -> None:
        super().__init__(2 * len(self.STEPS) + 1, size)

    def embed(self, words_between: Tensor, offset: Tensor) -> Tensor:
        """`words_between` is negative for spans that overlap. Only `offset`'s sign counts."""
        steps = torch.tensor(self.STEPS, device=offset.device)
        bucket = torch.bucketize(words_between + 1, steps, right=True)
        return self(len(steps) + bucket * offset.sign())


class SpanMarks(nn.Module):
    """A BIO embedding of typed spans. A word under several spans gets the sum of theirs."""

    def __init__(self, type_count: int, size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(2 * type_count, size)

    def forward(self, spans: Tensor, shape: torch.Size) -> Tensor:
        """`spans` is [M, 4+]: window, first word, last word, type. The result is [B, N, size]."""
        row, first, last, kind = spans[:, :4].unbind(1)
        position = torch.arange(shape[1], device=spans.device)
        span, word = (
            ((first[:, None] <= position) & (position <= last[:, None])).nonzero().unbind(1)
        )
        marks = self.embedding(2 * kind[span] + (word > first[span]))
        flat = marks.new_zeros(shape.numel(), marks.shape[1])
        return flat.index_add(0, row[span] * shape[1] + word, marks).view(*shape, -1)
