"""Nested biomedical events from raw text, through the Hugging Face interfaces.

Importing the package registers its models with the Auto classes and its tasks with `pipeline`.
"""

from importlib import import_module
from typing import Any

from .loading import load
from .models.cpje.configuration import CPJEConfig
from .models.cpje.modeling import CPJEModel
from .models.cpje.processing import CPJEProcessor
from .models.gmam.configuration import GMAMConfig
from .models.gmam.modeling import GMAMModel
from .models.gmam.processing import GMAMProcessor
from .models.keci.configuration import KECIConfig
from .models.keci.modeling import KECIModel
from .models.keci.processing import KECIProcessor
from .models.multitask.configuration import MultiTaskRelationConfig
from .models.multitask.modeling import MultiTaskRelationModel
from .models.multitask.processing import MultiTaskRelationProcessor
from .pipelines.classification import RelationClassificationPipeline
from .pipelines.events import EventExtractionPipeline
from .pipelines.relations import RelationExtractionPipeline
from .pipelines.subjects import SubjectExtractionPipeline
from .registry import register as _register
from .text.dict_form import from_dict, to_dict
from .text.document import Document
from .text.errors import InputError

# These need `datasets`, `evaluate` or Jinja, so they are imported on first use.
_LAZY = {
    "FEATURES": "formats.features",
    "draw": "view.page",
    "load_corpus": "corpora.loading",
    "metric_path": "scoring.modules",
}

__all__ = [
    "CPJEConfig",
    "CPJEModel",
    "CPJEProcessor",
    "Document",
    "EventExtractionPipeline",
    "GMAMConfig",
    "GMAMModel",
    "GMAMProcessor",
    "InputError",
    "KECIConfig",
    "KECIModel",
    "KECIProcessor",
    "MultiTaskRelationConfig",
    "MultiTaskRelationModel",
    "MultiTaskRelationProcessor",
    "RelationClassificationPipeline",
    "RelationExtractionPipeline",
    "SubjectExtractionPipeline",
    "from_dict",
    "load",
    "to_dict",
    *_LAZY,
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)


_register()
