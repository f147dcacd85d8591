"""An encoder's vectors from its last layer, or from a learnt mix of all."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence


class LayerMix(nn.Module):
    """ELMo's c = γ Σ_l softmax(w)_l h_l, over the embeddings and each layer."""

    def __init__(self, states: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(states))
        self.scale = nn.Parameter(torch.ones(1))

    def forward(self, states: Iterable[Tensor]) -> Tensor:
        shares = (self.scale * self.weights.softmax(0)).unbind()
        first, *rest = (
            share * state.to(share) for share, state in zip(shares, states, strict=True)
        )
        return sum(rest, first)


def read_layers(
    encoder: Any, mix: LayerMix | None, embedded: Tensor, mask: Tensor | None = None
) -> Tensor:
    """[B, P, D] -> [B, P, D]."""
    output = encoder(
        inputs_embeds=embedded, attention_mask=mask, output_hidden_states=mix is not None
    )
    return output[0] if mix is None else mix(output.hidden_states)


class StateCache:
    """A frozen encoder's states for each window, in half precision, up to `limit` bytes."""

    def __init__(self, limit: int) -> None:
        self._room = limit
        self._known: dict[tuple[int, ...], Tensor] = {}

    def states(
        self, input_ids: Tensor, mask: Tensor, encode: Callable[[Tensor, Tensor], Iterable[Tensor]]
    ) -> Tensor:
        """[layers, B, P, D]. `encode` gives each layer's states for some ids and their mask."""
        lengths = mask.sum(1).tolist()
        keys = [tuple(ids[:n]) for ids, n in zip(input_ids.tolist(), lengths, strict=True)]
        found = {key: self._known[key] for key in keys if key in self._known}
        if rows := [row for row, key in enumerate(keys) if key not in found]:
            longest = max(lengths[row] for row in rows)
            layers = encode(input_ids[rows, :longest], mask[rows, :longest])
            for row, states in zip(rows, torch.stack(list(layers), 2).half().cpu(), strict=True):
                found[keys[row]] = kept = states[: lengths[row]].clone()
                if kept.nbytes <= self._room and keys[row] not in self._known:
                    self._known[keys[row]] = kept
                    self._room -= kept.nbytes
        padded = pad_sequence([found[key] for key in keys], batch_first=True)
        return padded.to(input_ids.device).permute(2, 0, 1, 3)
