"""The base of every `evaluate` module whose inputs are documents."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from inspect import getdoc
from typing import Any

import datasets
import evaluate

from ..formats.features import FEATURES
from ..text.dict_form import Row, from_dict, to_dict
from ..text.document import Document
from ..text.errors import InputError
from .pairing import pair_documents

_INPUTS = """
    predictions, references: documents in their dict form, such as pipeline results and dataset
        rows. Only `text` is needed, and a prediction without it takes its reference's.
"""


class DocumentMetric(evaluate.Metric, ABC):
    """A subclass sets `score`, and its docstring describes it."""

    @staticmethod
    @abstractmethod
    def score(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, Any]:
        """The scores. Further keyword arguments come from `compute`."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=getdoc(self),
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": FEATURES, "references": FEATURES}),
        )

    def add(self, *, prediction: Row | Document, reference: Row | Document) -> None:
        """Add one predicted document and its gold."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(
        self, *, predictions: Iterable[Row | Document], references: Iterable[Row | Document]
    ) -> None:
        """Add predicted documents and their gold."""
        gold = [_document(row) for row in _rows(references, "references")]
        by_id = {document.id: document for document in gold if document.id is not None}
        predicted = []
        for index, row in enumerate(_rows(predictions, "predictions")):
            if isinstance(row, Mapping) and row.get("text") is None and index < len(gold):
                row = {**row, "text": by_id.get(str(row.get("id")), gold[index]).text}
            predicted.append(_document(row))
        if len(gold) != len(predicted):
            # The two columns must be equally long.
            pairs = pair_documents(gold, predicted)
            gold, predicted = [truth for truth, _ in pairs], [guess for _, guess in pairs]
        super().add_batch(
            predictions=list(map(to_dict, predicted)), references=list(map(to_dict, gold))
        )

    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        """`from_dict` has checked the types, and the stock check refuses a null string."""

    def _compute(self, predictions: list[Row], references: list[Row], **options: Any) -> Any:
        return self.score(map(from_dict, references), map(from_dict, predictions), **options)


def _rows(rows: Iterable[Row | Document], name: str) -> Iterable[Row | Document]:
    if rows is None or isinstance(rows, Mapping | str | Document):
        raise InputError(f"{name} must be a list of documents; put a single one in [ ].")
    return rows


def _document(row: Row | Document) -> Document:
    return row if isinstance(row, Document) else from_dict(row)
