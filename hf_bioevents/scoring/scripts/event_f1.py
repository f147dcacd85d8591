"""Whole-event precision, recall and F1, as the BioNLP shared tasks count them."""

from hf_bioevents.scoring.events import score_events
from hf_bioevents.scoring.metric import DocumentMetric


class EventF1(DocumentMetric):
    """Whole-event precision, recall and F1, as the BioNLP shared tasks count them.

    `compute` also takes `strict`, `core`, `bootstrap` and `seed`.
    """

    score = staticmethod(score_events)
