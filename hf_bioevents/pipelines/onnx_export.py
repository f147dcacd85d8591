"""Turns an encoder into an ONNX graph with int8 weights.

ONNX Runtime's own dynamic quantisation picks one scale for a whole batch, which makes a sentence's
result depend on its neighbours. Here each word piece gets its own scale instead.
"""

import copy
import io
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..layers.mixing import LayerMix, read_layers

# Part of the cache's key. Raise it when the graph changes.
GRAPH_VERSION = 1
# Processors without VNNI add two products in 16 bits, so 2 × 255 × weight must stay below 2^15.
_WEIGHT_RANGE = 64


class _Unpadded(nn.Module):
    def __init__(self, encoder: Any, mix: LayerMix | None) -> None:
        super().__init__()
        self.mix = mix and copy.deepcopy(mix).float()
        self.encoder = copy.deepcopy(encoder).float()
        self.encoder.set_attn_implementation("eager")

    def forward(self, embedded: Tensor) -> Tensor:
        return read_layers(self.encoder, self.mix, embedded)


def export_int8(encoder: Any, mix: LayerMix | None = None) -> bytes:
    """A graph from "embedded" [B, P, D], without padding, to "vectors"."""
    onnx = import_module("onnx")
    module = _Unpadded(encoder, mix).eval()
    table = module.encoder.get_input_embeddings().weight.detach()
    seeded = torch.Generator().manual_seed(0)
    sample = table[torch.randint(len(table), (16, 24), generator=seeded)]
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The tracer remarks on every shape check.
        torch.onnx.export(
            module,
            (sample,),
            stream,  # type: ignore[arg-type]
            input_names=["embedded"],
            output_names=["vectors"],
            dynamic_axes={name: {0: "batch", 1: "pieces"} for name in ("embedded", "vectors")},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    _quantize(onnx, model, sample.numpy())
    return model.SerializeToString()


def _typical_sizes(onnx: Any, model: Any, names: list[str], sample: Any) -> dict[str, Any]:
    """The root mean square of each feature of the named values, on the sample."""
    probe = copy.deepcopy(model)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = open_session(probe.SerializeToString())
    values = session.run(names, {"embedded": sample})
    return {
        name: np.sqrt(np.square(value).reshape(-1, value.shape[-1]).mean(0))
        for name, value in zip(names, values, strict=True)
    }


def open_session(graph: bytes) -> Any:
    """A session that runs on its caller's thread, and that several threads may share."""
    runtime = import_module("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _quantize(onnx: Any, model: Any, sample: Any) -> None:
    """Replace each x W by s · round(x / (c s)) round(c W / w) · w.

    s is a scale for each row of x, and w one for each column of W. c evens out the few features of
    x that are always large (SmoothQuant), which would otherwise leave few levels for the rest.
    """
    graph, make = model.graph, onnx.helper.make_node
    weights = {t.name: onnx.numpy_helper.to_array(t) for t in graph.initializer if len(t.dims) == 2}

    def is_linear(node: Any) -> bool:
        return node.op_type == "MatMul" and node.input[1] in weights

    def constant(name: str, value: Any) -> str:
        graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    inputs = list(dict.fromkeys(node.input[0] for node in graph.node if is_linear(node)))
    sizes = _typical_sizes(onnx, model, inputs, sample)
    evening = {x: np.sqrt(np.maximum(size / np.median(size), 1)) for x, size in sizes.items()}
    zero, one = constant("int8.zero", np.uint8(128)), constant("int8.one", np.float32(1))
    step, tiny = (
        constant("int8.step", np.float32(1 / 127)),
        constant("int8.tiny", np.float32(1e-20)),
    )

    def quantize_rows(x: str) -> Iterator[Any]:
        yield make("Mul", [x, constant(f"{x}.c", 1 / evening[x])], [f"{x}.even"])
        yield make("Abs", [f"{x}.even"], [f"{x}.abs"])
        yield make("ReduceMax", [f"{x}.abs"], [f"{x}.max"], axes=[-1])
        yield make("Max", [f"{x}.max", tiny], [f"{x}.top"])
        yield make("Mul", [f"{x}.top", step], [f"{x}.s"])
        yield make("Reciprocal", [f"{x}.s"], [f"{x}.inverse"])
        yield make("Mul", [f"{x}.even", f"{x}.inverse"], [f"{x}.levels"])
        yield make("QuantizeLinear", [f"{x}.levels", one, zero], [f"{x}.q"])

    nodes, pending = [], set(inputs)
    for node in graph.node:
        if not is_linear(node):
            nodes.append(node)
            continue
        x, y = node.input[0], node.output[0]
        if x in pending:
            pending.remove(x)
            nodes += quantize_rows(x)
        weight = weights[node.input[1]] * evening[x][:, None]
        scale = np.maximum(np.abs(weight).max(0), 1e-20) / _WEIGHT_RANGE
        levels = constant(f"{y}.W", np.round(weight / scale).astype(np.int8))
        operands = [f"{x}.q", levels, one, constant(f"{y}.w", scale), zero]
        nodes.append(make("MatMulIntegerToFloat", operands, [f"{y}.rows"], domain="com.microsoft"))
        nodes.append(make("Mul", [f"{y}.rows", f"{x}.s"], [y]))

    used = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in used]
    for field, items in ((graph.node, nodes), (graph.initializer, kept)):
        del field[:]
        field.extend(items)
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
