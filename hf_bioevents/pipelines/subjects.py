"""The `event-subject-extraction` pipeline."""

from collections.abc import Mapping
from typing import Any

from ..models.gmam.schema import Schema
from ..text.document import Document
from ..text.errors import InputError
from .base import DocumentPipeline


class SubjectExtractionPipeline(DocumentPipeline):
    """Finds who events are about.

    `event_type` is a type or a list of them. Without it, a dict's own `event_type` or `queries` are
    asked, and else every type that the model knows. `threshold` is a subject's lowest score.
    """

    input_keys = (*DocumentPipeline.input_keys, "queries")

    def _sanitize_parameters(
        self, threshold: float | None = None, event_type: Any = None, **others: Any
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        _, _, decoding = super()._sanitize_parameters(threshold, **others)
        asked = {} if event_type is None else {"event_types": self._known_types(event_type)}
        return asked, {}, decoding | asked

    def _known_types(self, event_type: Any) -> list[str]:
        several = isinstance(event_type, list | tuple) and event_type
        names, schema = list(several or [event_type]), Schema(self.model.config.schema)
        if unknown := [name for name in names if name not in schema.known]:
            raise InputError(schema.complaint(unknown))
        return names

    def _read(self, item: Any) -> Document:
        if isinstance(item, Mapping) and item.get("event_type") is not None:
            asked = [{"event_type": name} for name in self._known_types(item["event_type"])]
            item = {**item, "queries": [*(item.get("queries") or ()), *asked]}
        return super()._read(item)
