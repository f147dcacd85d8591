"""Finds entities and triggers, the nodes of a window's graph.

Nodes are rows of one tensor for the whole batch: window, first word, last word, type, kind.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ...layers.corpus_output import CorpusOutput
from ...layers.words import running_sums
from .schema import Schema

GIVEN, FOUND, TRIGGER = range(3)


def make_nodes(row: Tensor, first: Tensor, last: Tensor, type_: Tensor, kind: int) -> Tensor:
    return torch.stack([row, first, last, type_, torch.full_like(row, kind)], dim=1)


class EntityTagger(nn.Module):
    """Types every span of up to W words, so entities can nest.

    logits = Out(GELU(A h_first + B h_last + C mean(h) + width embedding)); class 0 is no entity.
    """

    def __init__(self, config: Any, schema: Schema, input_size: int) -> None:
        super().__init__()
        self.project = nn.Linear(input_size, 3 * config.span_size)
        self.width = nn.Embedding(config.max_entity_words, config.span_size)
        self.output = CorpusOutput(config.span_size, schema.uses_entity)

    def forward(self, words: Tensor, mask: Tensor, corpus: Tensor | None) -> tuple[Tensor, Tensor]:
        """[B, N, D] -> logits [B, N, W, types] by first word and width, and which spans exist."""
        most = self.width.num_embeddings

        def ahead(values: Tensor) -> Tensor:  # [B, N, H] -> [B, N, W, H]
            return nn.functional.pad(values, (0, 0, 0, most - 1)).unfold(1, most, 1).transpose(2, 3)

        first, last, inner = self.project(words).chunk(3, dim=-1)
        sums = running_sums(inner)
        sizes = torch.arange(1.0, most + 1, device=words.device)[:, None]
        # In place, since these are the largest tensors of the heads.
        hidden = (ahead(sums[:, 1:]) - sums[:, :-1, None]).div_(sizes).to(first.dtype)
        hidden = hidden.add_(first[:, :, None]).add_(ahead(last)).add_(self.width.weight)
        return self.output(nn.functional.gelu(hidden), corpus), ahead(mask[..., None])[..., 0]


def decode_entities(
    probabilities: Tensor, wanted: Tensor, threshold: float
) -> tuple[Tensor, Tensor]:
    """Nodes and scores from [B, N, W, types], among the spans and types that are `wanted`.

    A span gives way to a likelier one that overlaps it, unless one lies inside the other and both
    are likelier than not.
    """
    probabilities = probabilities[..., 1:] * wanted
    row, first, width = (probabilities.sum(-1) > threshold).nonzero().unbind(1)
    if not len(row):
        return make_nodes(row, row, row, row, FOUND), probabilities.new_zeros(0)
    score, type_ = probabilities[row, first, width].max(-1)
    last = first + width
    overlap = (row[:, None] == row) & (first[:, None] <= last) & (first <= last[:, None])
    holds = (first[:, None] <= first) & (last <= last[:, None])
    both_stand = (holds | holds.T) & (score > 0.5)[:, None] & (type_[:, None] != type_)
    keep = ~(overlap & ~both_stand & (score > score[:, None])).any(1)
    return make_nodes(row, first, last, type_ + 1, FOUND)[keep], score[keep]


def decode_triggers(
    probabilities: Tensor, mask: Tensor, label_types: Tensor, threshold: float
) -> tuple[Tensor, Tensor]:
    """Nodes and scores from BIO probabilities [B, N, 2L + 1].

    `label_types` [L, types] says which event types each label holds. A trigger gives a node for
    each type of its label, scored by that type's highest probability over its words.
    """
    begin, inside = probabilities[..., 1::2], probabilities[..., 2::2]
    label = (begin + inside).argmax(-1)
    active = mask & (1 - probabilities[..., 0] > threshold)
    follows = nn.functional.pad(active[:, :-1] & (label[:, :-1] == label[:, 1:]), (1, 0))
    continues = active & follows & (inside > begin).gather(-1, label[..., None])[..., 0]
    starts = active & ~continues
    row, first = starts.nonzero().unbind(1)
    last = (active & ~nn.functional.pad(continues[:, 1:], (0, 1))).nonzero()[:, 1]

    by_type = (begin + inside)[active] @ label_types.to(probabilities.dtype)
    trigger_of_word = (starts[active].cumsum(0) - 1)[:, None].expand_as(by_type)
    scores = by_type.new_zeros(len(row), by_type.shape[1])
    scores = scores.scatter_reduce(0, trigger_of_word, by_type, "amax")
    trigger, type_ = label_types[label[row, first]].nonzero().unbind(1)
    nodes = make_nodes(row[trigger], first[trigger], last[trigger], type_, TRIGGER)
    return nodes, scores[trigger, type_].clamp(max=1)
