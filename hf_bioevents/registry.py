"""The models of this package, and their registration with transformers."""

from importlib import import_module
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .models.cpje.modeling import CPJEModel
from .resources import BUNDLED_MODEL

MODELS: dict[str, Any] = {model.config_class.model_type: model for model in (CPJEModel,)}


def pipeline_class(model: Any) -> Any:
    module, name = model.pipeline_class
    return getattr(import_module(f"{__package__}.{module}"), name)


def register() -> None:
    for model_type, model in MODELS.items():
        AutoConfig.register(model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)
        AutoProcessor.register(model.config_class, model.processor_class, exist_ok=True)
        PIPELINE_REGISTRY.register_pipeline(
            model.pipeline_task,
            pipeline_class(model),
            pt_model=AutoModel,
            default={"model": (str(BUNDLED_MODEL), "main")} if model is CPJEModel else None,
            type="text",
        )
