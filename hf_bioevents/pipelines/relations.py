"""The `bio-relation-extraction` pipeline."""

from .base import DocumentPipeline


class RelationExtractionPipeline(DocumentPipeline):
    """Finds entities, unless they are given, and the relations between them.

    `threshold` is the lowest score of a relation to return; the model's config has the default.
    """
