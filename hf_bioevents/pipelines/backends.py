"""The ways to run a model's encoder."""

import hashlib
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from ..text.errors import InputError

# From embedded pieces [B, P, D] and their mask [B, P] to the pieces' vectors.
EncoderRun = Callable[[Tensor, Tensor], Tensor]


def choose_backend(name: str, model: Any) -> tuple[str, EncoderRun]:
    if name not in ("auto", "torch", "onnx"):
        raise InputError(f"There is no backend {name!r}; use torch, onnx or auto.")

    def run(embedded: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast("cuda", torch.float16, enabled=embedded.is_cuda):
            return model.run_encoder(embedded, mask).to(embedded.dtype)

    return "torch", run


def weights_digest(module: nn.Module) -> str:
    digest = hashlib.sha256()
    for name, tensor in module.state_dict().items():
        digest.update(name.encode())
        digest.update(tensor.cpu().contiguous().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()
