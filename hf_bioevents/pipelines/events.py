"""The `bio-event-extraction` pipeline."""

from typing import Any

from ..text.errors import InputError
from .base import DocumentPipeline

# What `transformers.pipeline` passes on after using it to load the model.
_LOADING_OPTIONS = {"local_files_only", "cache_dir", "force_download"}


class EventExtractionPipeline(DocumentPipeline):
    """Finds entities, unless they are given, and nested events.

    `threshold` is the lowest score of an event to return; the model's config has the default.
    """

    def _sanitize_parameters(
        self, threshold: float | None = None, **others: Any
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := others.keys() - _LOADING_OPTIONS:
            raise InputError(f"An event model takes no {', '.join(sorted(unknown))}; leave it out.")
        if threshold is not None and not 0 < threshold <= 1:
            raise InputError(f"The threshold is {threshold}; make it above 0 and at most 1.")
        return {}, {}, {} if threshold is None else {"threshold": threshold}
