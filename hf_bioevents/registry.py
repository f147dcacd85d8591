"""The models of this package, and their registration with transformers."""

from importlib import import_module
from typing import Any, NoReturn

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .models.cpje.modeling import CPJEModel
from .models.gmam.modeling import GMAMModel
from .models.keci.modeling import KECIModel
from .models.multitask.modeling import MultiTaskRelationModel
from .resources import BUNDLED_MODEL
from .text.errors import InputError

MODELS: dict[str, Any] = {
    model.config_class.model_type: model
    for model in (CPJEModel, KECIModel, GMAMModel, MultiTaskRelationModel)
}


class _NotBundled:
    """Stands where `pipeline` unpacks a task's default model, and says how to train one."""

    def __init__(self, recipe: str) -> None:
        self._recipe = recipe

    def __iter__(self) -> NoReturn:
        raise InputError(
            f"No model for this task is bundled. Train one with `bioevents train {self._recipe}`, "
            f'and load it with `hf_bioevents.load("runs/{self._recipe}")`.'
        )


_DEFAULTS = {
    "cpje": (str(BUNDLED_MODEL), "main"),
    "keci": _NotBundled("keci-ade"),
    "gmam": _NotBundled("gmam-mlee"),
    "multitask_relation": _NotBundled("att-mam-aimed"),
}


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
            default={"model": _DEFAULTS[model_type]},
            type="text",
        )
