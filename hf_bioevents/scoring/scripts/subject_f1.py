"""Precision, recall and F1 of event subjects."""

from hf_bioevents.scoring.metric import DocumentMetric
from hf_bioevents.scoring.subjects import score_subjects


class SubjectF1(DocumentMetric):
    """Micro precision, recall and F1 over (document, event type, subject string)."""

    score = staticmethod(score_subjects)
