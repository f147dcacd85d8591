"""Strict precision, recall and F1 of entities and relations."""

from hf_bioevents.scoring.metric import DocumentMetric
from hf_bioevents.scoring.relations import score_relations


class RelationF1(DocumentMetric):
    """Strict precision, recall and F1 of entities and of the relations between them.

    `compute` also takes `symmetric` and `typed`.
    """

    score = staticmethod(score_relations)
