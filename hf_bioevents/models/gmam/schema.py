"""The event types that the training data asks about."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...text.document import Document
from ...text.errors import InputError


def learn_schema(corpora: Mapping[str, Sequence[Document]]) -> dict[str, Any]:
    if len(corpora) > 1:
        raise InputError("GMAM trains on one corpus; leave out `auxiliary`.")
    ((name, documents),) = corpora.items()
    answered = {subject.event_type for document in documents for subject in document.subjects}
    if not answered:
        raise InputError(f"{name} has no subjects to learn from; see docs/gmam.md for the forms.")
    asked = {query.event_type for document in documents for query in document.queries}
    learnt = {"event_types": sorted(answered), "subjectless_types": sorted(asked - answered)}
    return {"corpora": [{"name": name, **learnt}]}


class Schema:
    """A type that never had a subject in training is known, but has no id and gets no subject."""

    def __init__(self, saved: Mapping[str, Any]) -> None:
        (corpus,) = saved["corpora"]
        self.event_types: list[str] = corpus["event_types"]
        self.type_ids = {name: index for index, name in enumerate(self.event_types)}
        self.known: list[str] = sorted(self.event_types + corpus["subjectless_types"])

    def complaint(self, unknown: Sequence[str]) -> str:
        return (
            f"The model does not know the event type {', '.join(map(repr, unknown))}; it knows "
            f"{', '.join(self.known)}."
        )
