"""Step 6 of the paper: which node fills which role of which trigger.

Shapes: M nodes, Q pairs of a trigger and a node in its window, G edges, H = `pair_size`.
A trigger is paired with itself too. That pair has no role; it carries negation and speculation
for events without arguments.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ...layers.corpus_output import CorpusOutput
from ...layers.words import DistanceEmbedding, RangePool
from .mentions import TRIGGER
from .schema import Schema

_MOST_BETWEEN = 5


def candidate_pairs(nodes: Tensor) -> tuple[Tensor, Tensor]:
    """The trigger and the filler of each pair, both [Q]."""
    triggers = (nodes[:, 4] == TRIGGER).nonzero()[:, 0]
    trigger, filler = (nodes[triggers, :1] == nodes[:, 0]).nonzero().unbind(1)
    return triggers[trigger], filler


def sibling_pairs(trigger: Tensor) -> tuple[Tensor, Tensor]:
    """Every two edges of one trigger, from the sorted trigger of each edge, [G]."""
    index = torch.arange(len(trigger), device=trigger.device)
    later = torch.searchsorted(trigger, trigger, right=True) - index - 1
    first = index.repeat_interleave(later)
    rank = torch.arange(len(first), device=trigger.device) - (later.cumsum(0) - later)[first]
    return first, first + 1 + rank


class Gap(nn.Module):
    """What lies between two nodes: direction and distance, how many nodes, and which words."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.words = nn.Linear(input_size, size // 2)
        self.pooled = nn.Linear(2 * (size // 2), size)
        self.distance = DistanceEmbedding(size)
        self.crowd = nn.Embedding((_MOST_BETWEEN + 1) ** 2, size)

    def forward(self, words: Tensor, nodes: Tensor, one: Tensor, other: Tensor) -> Tensor:
        row, first, last, _, kind = nodes.unbind(1)
        start = torch.minimum(last[one], last[other]) + 1
        stop = torch.maximum(first[one], first[other])
        distance = self.distance.embed(stop - start, first[other] - first[one])

        begins = nodes.new_zeros(len(words), words.shape[1] + 1, 2)
        begins[row, first + 1, (kind == TRIGGER).long()] = 1
        before = begins.cumsum(1)
        between = (before[row[one], stop] - before[row[one], start]).clamp(0, _MOST_BETWEEN)
        crowd = between[:, 0] * (_MOST_BETWEEN + 1) + between[:, 1]

        pool, ranges = RangePool(self.words(words)), (row[one], start, stop)
        pooled = self.pooled(torch.cat([pool.mean(*ranges), pool.max(*ranges)], dim=-1))
        return pooled + distance + self.crowd(crowd)


class RoleClassifier(nn.Module):
    """A node is the mean of [O ; p] over its words. The paper's classifier is linear in the two.

    The contextual one computes e = GELU(A t + B f + W (U t ∘ V f) + gap) and guesses from it. It
    then guesses again, having seen the likely edges that leave or reach the same two nodes.
    """

    def __init__(self, config: Any, schema: Schema, node_size: int) -> None:
        super().__init__()
        size = config.pair_size
        self.contextual = config.pair_classifier == "contextual"
        pair_size = size if self.contextual else 2 * node_size
        self.output = CorpusOutput(pair_size, schema.uses_role)
        self.modifiers = nn.Linear(pair_size, 2)
        self.dropout = nn.Dropout(config.dropout)
        self.sibling_edge = nn.Linear(pair_size, size // 2)
        self.sibling_gap = Gap(config.fusion_size, size // 2)
        self.sibling_output = nn.Linear(size // 2, 1)
        if self.contextual:
            self.types = nn.Embedding(len(schema.types), config.tag_size)
            self.node = nn.Linear(node_size + config.tag_size, 4 * size)
            self.product = nn.Linear(size, size)
            self.gap = Gap(config.fusion_size, size)
            self.message = nn.Linear(size, size // 4)
            self.revise = nn.Linear(size + 4 * (size // 4), size)

    def forward(
        self,
        words: Tensor,
        vectors: Tensor,
        nodes: Tensor,
        pairs: tuple[Tensor, Tensor],
        corpus: Tensor | None,
    ) -> tuple[Tensor, list[Tensor]]:
        """The pairs' vectors, and the role logits [Q, roles] of each guess."""
        trigger, filler = pairs
        corpus = None if corpus is None else corpus[nodes[trigger, 0]]
        if not self.contextual:
            hidden = torch.cat([vectors[trigger], vectors[filler]], dim=-1)
            return hidden, [self.output(hidden, corpus)]

        a, b, u, v = self.node(torch.cat([vectors, self.types(nodes[:, 3])], -1)).chunk(4, -1)
        hidden = a[trigger] + b[filler] + self.product(u[trigger] * v[filler])
        hidden = self.dropout(gelu(hidden + self.gap(words, nodes, trigger, filler)))
        first_guess = self.output(hidden, corpus)

        likely = (1 - first_guess.detach().float().softmax(-1)[:, 0]) * (trigger != filler)
        message = self.message(hidden) * likely[:, None].to(hidden.dtype)
        nothing = message.new_zeros(len(nodes), message.shape[1])
        leaving = nothing.index_add(0, trigger, message)
        reaching = nothing.index_add(0, filler, message)
        rivals = [leaving[trigger] - message, reaching[filler] - message]
        around = torch.cat([*rivals, leaving[filler], reaching[trigger]], dim=-1).tanh()
        hidden = hidden + self.dropout(gelu(self.revise(torch.cat([hidden, around], dim=-1))))
        return hidden, [first_guess, self.output(hidden, corpus)]

    def together(
        self,
        words: Tensor,
        nodes: Tensor,
        edges: Tensor,
        filler: Tensor,
        siblings: tuple[Tensor, Tensor],
    ) -> Tensor:
        """The logit that two edges of a trigger are in one event, as in "A binds B".

        `edges` holds the edges' pair vectors and `filler` their fillers. The result is symmetric.
        """
        one, other = (self.sibling_edge(edges)[side] for side in siblings)
        a, b = (filler[side] for side in siblings)
        in_order = nodes[a, 1] <= nodes[b, 1]
        gap = self.sibling_gap(
            words, nodes, torch.where(in_order, a, b), torch.where(in_order, b, a)
        )
        return self.sibling_output(gelu(one + other + one * other + gap))[:, 0]
