"""The distance feature, from given triggers or from those that the model locates."""

import torch
from torch import Tensor, nn


class TriggerLocator(nn.Module):
    """a = softmax_k(u_typeᵀ c_k) over a window's words, and one more place for "not here"."""

    def __init__(self, types: int, size: int) -> None:
        super().__init__()
        self.types = nn.Embedding(types, size + 1)

    def forward(self, context: Tensor, type_ids: Tensor, mask: Tensor) -> Tensor:
        """`context` is [R, N, C]. The result is log a, [R, N + 1], with "not here" last."""
        vectors = self.types(type_ids)
        scores = (context @ vectors[:, :-1, None])[..., 0].float().masked_fill(~mask, -1e4)
        return torch.cat([scores, vectors[:, -1:].float()], dim=1).log_softmax(-1)


def trigger_weights(triggers: Tensor) -> Tensor:
    """The a that marked words [R, N] stand for: equal shares, or all on "not here"."""
    marks = torch.cat([triggers, ~triggers.any(1, keepdim=True)], dim=1).float()
    return marks / marks.sum(1, keepdim=True)


def distance_features(weights: Tensor, mask: Tensor) -> Tensor:
    """From a [R, N + 1] to [d_t ; a_t ; Σ a] for each word, [R, N, 3].

    d_t = Σ_k a_k tanh((t − k) / s), where s is the window's largest offset.
    """
    weights, position = weights[:, :-1], torch.arange(mask.shape[1], device=mask.device)
    largest = (mask.sum(1) - 1).clamp(min=1)[:, None, None]
    offsets = ((position[:, None] - position) / largest).tanh()
    distance = (offsets * weights[:, None]).sum(-1)
    return torch.stack([distance, weights, weights.sum(1, keepdim=True).expand_as(weights)], -1)
