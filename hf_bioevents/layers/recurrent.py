"""Recurrent layers whose results do not depend on padding."""

from typing import ClassVar

import torch
from torch import Tensor, nn


def run_forward(cell: nn.RNNBase, inputs: Tensor) -> Tensor:
    """Run in the weights' own precision, since autocast breaks LSTMs on some processors."""
    with torch.autocast(inputs.device.type, enabled=False):
        return cell(inputs.to(next(cell.parameters()).dtype))[0]


class BiLSTM(nn.Module):
    """[B, N, D] -> [B, N, 2 × size].

    The backward direction reads each row reversed within its own length. That equals a packed
    bidirectional LSTM, and unlike one it can use the CPU's fused kernels.
    """

    cell: ClassVar[type[nn.LSTM | nn.GRU]] = nn.LSTM

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.ahead = self.cell(input_size, size, batch_first=True)
        self.back = self.cell(input_size, size, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(inputs), device=inputs.device)[:, None]
        position = torch.arange(inputs.shape[1], device=inputs.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - position, position)
        back = run_forward(self.back, inputs[rows, mirror])[rows, mirror]
        return torch.cat([run_forward(self.ahead, inputs), back], dim=-1)


class BiGRU(BiLSTM):
    cell = nn.GRU
