"""The `bio-relation-classification` pipeline."""

from typing import Any

from ..text.errors import InputError
from .base import DocumentPipeline


class RelationClassificationPipeline(DocumentPipeline):
    """Finds the relations between given entities.

    `task` names the corpus whose relations are wanted, if not the main one. `return_attention` adds
    to each relation Att-MAM's weight for each task. `threshold` is a relation's lowest score.
    """

    def _sanitize_parameters(
        self,
        threshold: float | None = None,
        task: str | None = None,
        return_attention: bool | None = None,
        **others: Any,
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        _, _, decoding = super()._sanitize_parameters(threshold, **others)
        number = self.model.schema.task_number(task)
        if return_attention and (number > 0 or self.model.attention is None):
            raise InputError("Only Att-MAM's main task has attention weights; do not ask for them.")
        if return_attention is not None:
            decoding["return_attention"] = return_attention
        return {} if task is None else {"task": task}, {}, decoding
