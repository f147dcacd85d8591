"""Pairs each gold document with its prediction."""

import warnings
from collections.abc import Iterable, Sequence

from ..text.document import Document
from ..text.errors import InputError


def pair_documents(
    gold: Iterable[Document], predicted: Iterable[Document]
) -> list[tuple[Document, Document]]:
    """By id, or by position if some document has none. A missing prediction is an empty one."""
    gold, predicted = list(gold), list(predicted)
    ids = [document.id for document in gold], [document.id for document in predicted]
    if ids[0] == ids[1] or None in ids[0] or None in ids[1]:
        if len(gold) != len(predicted):
            raise InputError(
                f"There are {len(gold)} gold documents and {len(predicted)} predicted ones, and "
                "not all have ids; give each an id, or give both in the same order."
            )
        pairs = list(zip(gold, predicted, strict=True))
    else:
        pairs = _pair_by_id(gold, predicted)
    for number, (truth, guess) in enumerate(pairs, 1):
        # White space at the end moves no offset.
        if truth.text.rstrip() != guess.text.rstrip():
            raise InputError(
                f"Document {truth.id or number}: the gold and the predicted text differ, so "
                "their offsets cannot be compared; predict on the gold text."
            )
    return pairs


def _pair_by_id(gold: list[Document], predicted: list[Document]) -> list[tuple[Document, Document]]:
    truths, guesses = _by_id(gold, "gold"), _by_id(predicted, "predicted")
    missing = [id_ for id_ in truths if id_ not in guesses]
    extra = [id_ for id_ in guesses if id_ not in truths]
    if truths and guesses and len(extra) == len(guesses):
        raise InputError(
            f"No predicted document ({_some(extra)}) has the id of a gold one "
            f"({_some(missing)}); check that both are the same split."
        )
    if missing:
        warnings.warn(
            f"No prediction for {len(missing)} of {len(truths)} gold documents "
            f"({_some(missing)}); their annotations count as missed.",
            stacklevel=3,
        )
    if extra:
        warnings.warn(
            f"No gold for {len(extra)} of {len(guesses)} predicted documents "
            f"({_some(extra)}); they are not scored.",
            stacklevel=3,
        )
    return [(truth, guesses.get(id_, Document(truth.text, id_))) for id_, truth in truths.items()]


def _by_id(documents: list[Document], side: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in documents:
        if document.id in by_id:
            raise InputError(
                f"Two {side} documents have the id {document.id}; remove or rename one."
            )
        by_id[str(document.id)] = document
    return by_id


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:3]) + (", ..." if len(ids) > 3 else "")
