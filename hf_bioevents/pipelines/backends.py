"""The ways to run a model's encoder: torch, or ONNX Runtime with int8 weights."""

import hashlib
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from huggingface_hub import constants
from torch import Tensor, nn

from ..text.errors import InputError
from .onnx_export import GRAPH_VERSION, export_int8, open_session

# From a processor's batch to its pieces' vectors, [B, P, D].
EncoderRun = Callable[[Mapping[str, Tensor]], Tensor]


def choose_backend(name: str, model: Any) -> tuple[str, EncoderRun]:
    """The backend's own name, and its function. "auto" is ONNX on a CPU, and torch elsewhere.

    A model on plain word vectors has no encoder to run, so its backend is always torch.
    """
    if name not in ("auto", "torch", "onnx"):
        raise InputError(f"There is no backend {name!r}; use torch, onnx or auto.")
    on_cpu = model.device.type == "cpu"
    if name == "onnx" and not on_cpu:
        raise InputError("The onnx backend runs on the CPU; choose that device, or torch.")
    if name != "torch" and on_cpu and model.encoder is not None:
        try:
            return "onnx", _onnx_run(model)
        except ImportError as error:
            raise InputError(f"{error}; run `pip install onnx onnxruntime`.") from error
        except Exception as error:  # Exporter and runtime fail in many ways on an unusual encoder.
            reason = str(error).partition("\n")[0]
            raise InputError(f"ONNX cannot run this encoder ({reason}); use torch.") from error

    def run(batch: Mapping[str, Tensor]) -> Tensor:
        with torch.autocast("cuda", torch.float16, enabled=batch["input_ids"].is_cuda):
            return model.read_pieces(batch).to(model.dtype)

    return "torch", run


def map_over_cores(job: Callable[[Any], Any], batches: Sequence[Any]) -> list[Any]:
    """Give each of torch's threads whole batches, which beats sharing out many small operations."""
    threads = torch.get_num_threads()
    if min(threads, len(batches)) < 2:
        return list(map(job, batches))
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(job, batches))
    finally:
        torch.set_num_threads(threads)


def weights_digest(module: nn.Module) -> str:
    digest = hashlib.sha256()
    for name, tensor in module.state_dict().items():
        digest.update(name.encode())
        digest.update(tensor.cpu().contiguous().flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()


def _onnx_run(model: Any) -> EncoderRun:
    session = open_session(_cached_graph(model.encoder, model.layer_mix))

    def run(batch: Mapping[str, Tensor]) -> Tensor:
        """Rows run in groups of one length.

        Padding changes the last bits of a sum, and rounding to int8 would magnify that.
        """
        embedded, mask = model.embed(batch), batch["attention_mask"]
        inputs, lengths = embedded.float().numpy(), mask.sum(1).numpy()
        vectors = torch.zeros(*mask.shape, model.encoder.config.hidden_size)
        for length in set(lengths.tolist()):
            rows = lengths == length
            (found,) = session.run(None, {"embedded": inputs[rows, :length]})
            vectors.numpy()[rows, :length] = found
        return vectors.to(embedded.dtype)

    return run


def _cached_graph(encoder: Any, mix: Any) -> bytes:
    """A file is named for the encoder and for its own content, so no wrong one is ever used."""
    digests = " ".join(weights_digest(part) for part in (encoder, mix) if part is not None)
    described = f"{GRAPH_VERSION} {digests} {encoder.config.to_json_string()}"
    key = hashlib.sha256(described.encode()).hexdigest()[:32]
    folder = Path(constants.HF_ASSETS_CACHE) / "hf_bioevents" / "onnx"

    def path_for(graph: bytes) -> Path:
        return folder / f"{key}-{hashlib.sha256(graph).hexdigest()[:32]}.onnx"

    for path in folder.glob(f"{key}-*.onnx"):
        if path_for(graph := path.read_bytes()) == path:
            return graph
    graph = export_int8(encoder, mix)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            (written := Path(scratch) / "graph").write_bytes(graph)
            written.replace(path_for(graph))
    except OSError as error:
        warnings.warn(f"The ONNX graph is not cached ({error}); set HF_HOME.", stacklevel=1)
    return graph
