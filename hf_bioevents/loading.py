"""Loads any of our models as a pipeline, without running code from its repository."""

from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedConfig

from .registry import MODELS, pipeline_class
from .resources import BUNDLED_MODEL
from .text.errors import InputError


def load(
    model: str | Path | None = None,
    *,
    device: str | int | torch.device | None = None,
    backend: str = "torch",
    batch_size: int | None = None,
    **hub_options: Any,
) -> Any:
    """The pipeline for a folder or Hub id, or for the bundled event model.

    Without a `device` it uses a GPU if there is one. `hub_options` are those of `from_pretrained`,
    such as `revision` and `token`.
    """
    name = str(BUNDLED_MODEL if model is None else model)
    device = _usable_device("cpu" if device is None and backend == "onnx" else device)
    try:
        settings, _ = PreTrainedConfig.get_config_dict(name, **hub_options)
        if (model_class := MODELS.get(settings.get("model_type"))) is None:
            raise InputError("it is no hf_bioevents model; train one with `bioevents train`.")
        loaded, report = model_class.from_pretrained(
            name, use_safetensors=True, output_loading_info=True, **hub_options
        )
        if missing := sorted(report["missing_keys"]):
            raise InputError(f"its weights lack {missing[0]}; copy or download it again.")
        processor = model_class.processor_class.from_pretrained(name, loaded.config, **hub_options)
        loaded.use_processor(processor)
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"Cannot load the model {name}: {error}") from error
    return pipeline_class(loaded)(
        loaded,
        task=loaded.pipeline_task,
        device=device,
        backend=backend,
        batch_size=batch_size,
    )


def _usable_device(device: str | int | torch.device | None) -> torch.device | None:
    if device is None:
        return None
    if str(device).lstrip("-").isdigit():
        device = "cpu" if int(str(device)) < 0 else f"cuda:{device}"
    try:
        return torch.empty(0, device=device).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"The device {device} cannot be used ({reason}); try cpu.") from None
