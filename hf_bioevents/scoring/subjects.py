"""Scores of event subjects."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ..text.document import Document
from .counts import Counts, count_by_type, summarize
from .pairing import pair_documents


def score_subjects(gold: Iterable[Document], predicted: Iterable[Document]) -> dict[str, Any]:
    """Micro scores over (document, event type, subject string), with `macro_f1` and `by_type`.

    A string counts once, wherever it stands. Any subject of a type that has none is an error.
    """
    by_type: dict[str, list[Counts]] = defaultdict(list)
    for pair in pair_documents(gold, predicted):
        count_by_type(by_type, *({(s.event_type, s.text) for s in side.subjects} for side in pair))
    return summarize(by_type)
