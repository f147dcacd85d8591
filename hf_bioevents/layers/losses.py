"""Classification losses, as sums."""

import torch
from torch import Tensor, nn


def dice_loss(logits: Tensor, labels: Tensor, beta: float, smoothing: float) -> Tensor:
    """Self-adjusting Dice: q = (1 − p)^β p, and each class loses 1 − (2 Σqy + λ) / (Σq + Σy + λ).

    The sums run over the rows of `logits` [R, classes], which is what weighs a rare class like a
    common one. For β < 1 the gradient of (1 − p)^β is unbounded at p = 1, hence the clamp.
    """
    p = logits.float().softmax(-1)
    y = torch.zeros_like(p).scatter(-1, labels[:, None], 1.0)
    q = (1 - p).clamp(min=1e-6) ** beta * p
    return (1 - (2 * (q * y).sum(0) + smoothing) / ((q + y).sum(0) + smoothing)).sum()


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return nn.functional.cross_entropy(logits.float(), labels, reduction="sum")


def binary_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(
        logits.float(), targets.float(), reduction="sum"
    )
